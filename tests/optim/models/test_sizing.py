"""A default model's size follows the data."""

import tracemalloc

import numpy as np
import pytest
from sklearn.datasets import make_friedman1
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.metrics import root_mean_squared_error

from optim import AnfisRegressor, AnnRegressor
from optim.models import cost, rows
from tests.support.regression import curved_rows, rmse

both = pytest.mark.parametrize("kind", [AnnRegressor, AnfisRegressor])
CURVED = curved_rows(200)


def smallest(kind):
    return kind(iterations=1).fit(CURVED.x, CURVED.y).settings_


@both
def test_a_default_matches_boosted_trees_on_friedmans_function(kind):
    seen, (x, y) = (make_friedman1(n, noise=1, random_state=n) for n in (500, 2000))
    trees = GradientBoostingRegressor(random_state=0).fit(*seen)
    model = kind(random_state=0).fit(*seen)
    error = root_mean_squared_error(y, model.predict(x))
    assert error < 1.05 * root_mean_squared_error(y, trees.predict(x))
    assert model.gain_.model_rmse == pytest.approx(error, rel=0.2)
    assert model.gain_.plane_rmse > 1.5 * model.gain_.model_rmse


def test_one_unlucky_size_does_not_end_the_growth():
    x, y = make_friedman1(500, noise=1, random_state=2)  # the second size is no better here
    assert AnnRegressor(random_state=2).fit(x, np.maximum(y, 0.5)).settings_.units >= 12


@both
def test_noise_keeps_the_smallest_model_and_shows_no_gain(kind):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(300, 8))
    model = kind(random_state=0).fit(x, x[:, 0] + rng.normal(size=300))
    assert model.settings_.penalty == smallest(kind).penalty
    assert model.gain_.model_rmse > 0.99 * model.gain_.plane_rmse


@both
def test_copies_of_a_row_in_one_group_do_not_pass_for_a_pattern(kind):
    noise = np.tile(np.random.default_rng(0).normal(size=(40, 4)), (6, 1))
    groups = np.tile(np.arange(40), 6)
    model = kind(random_state=0).fit(noise[:, 1:], noise[:, 0], np.full(240, 1 / 6), groups)
    assert model.settings_.penalty == smallest(kind).penalty
    assert model.gain_.model_rmse > noise[:, 0].std()


@both
@pytest.mark.parametrize("given", [{"population": 6}, {"max_evaluations": 500}, {"members": 1}])
def test_a_given_size_or_budget_is_not_outgrown(kind, given):
    model = kind(random_state=0, **given).fit(CURVED.x, CURVED.y)
    assert model.settings_.penalty == smallest(kind).penalty
    assert (model.gain_ is None) == ("members" in given)


@both
def test_a_default_grows_only_while_it_is_cheap(kind, monkeypatch):
    monkeypatch.setattr(cost, "_MOST_WORK_TO_GROW", 0)
    assert kind(random_state=0).fit(CURVED.x, CURVED.y).settings_.penalty == smallest(kind).penalty


def test_progress_only_rises_while_sizes_are_tried():
    fractions = []
    model = AnfisRegressor(members=4, random_state=0)
    model.fit(CURVED.x, CURVED.y, callback=lambda fraction, _: fractions.append(fraction))
    assert model.settings_.penalty < smallest(AnfisRegressor).penalty
    assert fractions == sorted(fractions)
    assert fractions[-1] == 1


CLASSICAL = pytest.mark.parametrize(
    "model",
    [
        AnfisRegressor("hybrid", "paper", rules=30, iterations=2, random_state=0),
        AnfisRegressor("hybrid", rules=30, members=1, iterations=2, random_state=0),
        AnnRegressor("lm", hidden=30, members=1, iterations=2, random_state=0),
    ],
)


@CLASSICAL
def test_rows_taken_in_parts_give_the_same_model(model, monkeypatch):
    many = curved_rows(1500)
    whole = rmse(model.fit(many.x, many.y, many.weights), many)
    monkeypatch.setattr(rows, "_NUMBERS_AT_ONCE", 20_000)
    assert rmse(model.fit(many.x, many.y, many.weights), many) == pytest.approx(whole, rel=1e-4)


@CLASSICAL
def test_memory_stays_within_its_estimate(model, monkeypatch):
    monkeypatch.setattr(rows, "_NUMBERS_AT_ONCE", 100_000)
    many = curved_rows(8000, 6)
    model.fit(many.x[:50], many.y[:50])  # compiles
    tracemalloc.start()
    model.fit(many.x, many.y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    estimate = cost.Cost(8000, 6, isinstance(model, AnfisRegressor), is_classical=True)
    assert peak < estimate.memory(model.settings_)
