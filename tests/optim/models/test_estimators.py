"""One suite for every estimator, preset and trainer."""

import subprocess
import sys
import threading
from contextlib import suppress
from dataclasses import replace
from unittest import SkipTest

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.linear_model import LinearRegression
from sklearn.utils.estimator_checks import estimator_checks_generator

from optim import AnfisRegressor, AnnRegressor
from optim.models import training
from optim.search.registry import OPTIMIZERS
from tests.support.regression import curved_rows, rmse

SMALL = {"population": 20, "iterations": 100, "random_state": 0}
SEARCHED = {
    "alo-ann paper": AnnRegressor(preset="paper", hidden=2, **SMALL | {"population": 100}),
    "alo-ann robust": AnnRegressor(members=2, **SMALL),
    "lca-anfis paper": AnfisRegressor(preset="paper", rules=3, **SMALL),
    "lca-anfis robust": AnfisRegressor(members=2, **SMALL),
}
ALL = SEARCHED | {
    "ann paper": AnnRegressor("lm", "paper", iterations=30, random_state=0),
    "ann robust": AnnRegressor("lm", members=2, iterations=10, random_state=0),
    "anfis paper": AnfisRegressor("hybrid", "paper", rules=3, random_state=0),
    "anfis robust": AnfisRegressor("hybrid", members=2, random_state=0),
}
DEFAULTS = {"ann": AnnRegressor(random_state=0), "anfis": AnfisRegressor(random_state=0)}
ROWS = curved_rows()


def each(estimators):
    return pytest.mark.parametrize("estimator", estimators.values(), ids=estimators)


def fitted(estimator, rows=ROWS, **changes):
    return clone(estimator).set_params(**changes).fit(rows.x, rows.y, rows.weights, rows.groups)


@each(ALL)
def test_scikit_learns_checks(estimator):
    for instance, check in estimator_checks_generator(estimator):
        # Repeating a row changes the random draws, so it cannot equal a weight exactly.
        if "weight_equivalence" not in check.func.__name__:
            with suppress(SkipTest):  # the checks that need pandas or the array API
                check(instance)


@each(ALL)
def test_training_improves_on_its_start(estimator):
    model = fitted(estimator)
    assert model.start_fitness_ == model.history_[0] > model.history_[-1]
    assert (np.diff(model.history_) <= 0).all()


@each(SEARCHED)
def test_the_search_gives_a_better_model_than_its_first_population(estimator):
    rows, unseen = curved_rows(400), curved_rows(1000, seed=1)
    trained, start = (fitted(estimator, rows, iterations=count) for count in (1000, 1))
    assert rmse(trained, unseen) < 0.95 * rmse(start, unseen)


@each({name: each for name, each in SEARCHED.items() if "paper" in name})
def test_the_curve_ends_at_the_raw_models_training_error(estimator):
    rows = replace(ROWS, x=ROWS.x * [1, 100, 0.01, 5] + [3, 500, 0, -20], y=40 * ROWS.y + 100)
    model = fitted(estimator, rows)
    assert model.history_[-1] == pytest.approx(rmse(model, rows), rel=1e-4)


@each(DEFAULTS)
def test_units_do_not_change_a_robust_model(estimator):
    scale = np.array([1, 128, 1 / 64, 4])
    other = fitted(estimator, replace(ROWS, x=ROWS.x * scale + 1000, y=32 * ROWS.y - 7))
    expected = 32 * fitted(estimator).predict(ROWS.x) - 7
    np.testing.assert_allclose(other.predict(ROWS.x * scale + 1000), expected, atol=1)


@each(ALL)
def test_one_seed_gives_one_model_on_any_number_of_threads(estimator, monkeypatch):
    monkeypatch.setattr(training, "_WORTH_A_THREAD", 1)
    one = fitted(estimator)
    for n_jobs in (2, 5, -1):
        many = fitted(estimator, n_jobs=n_jobs)
        assert (many.predict(ROWS.x) == one.predict(ROWS.x)).all()
        assert (many.history_ == one.history_).all()
    assert (fitted(estimator, random_state=1).predict(ROWS.x) != one.predict(ROWS.x)).any()


@each(SEARCHED)
@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_any_optimizer_trains_it_on_an_exact_budget(estimator, optimizer):
    model = fitted(estimator, optimizer=optimizer, max_evaluations=301)
    assert model.n_evaluations_ == 301
    assert np.isfinite(model.predict(ROWS.x)).all()


@each(ALL)
def test_weights_decide_between_rows_that_disagree(estimator):
    x, y = np.vstack((ROWS.x, ROWS.x)), np.append(ROWS.y, ROWS.y + 4)
    model = clone(estimator).fit(x, y, np.repeat([9.0, 1.0], len(ROWS.y)))
    assert np.mean(model.predict(ROWS.x) - ROWS.y) == pytest.approx(0.4, abs=0.3)


@each(ALL)
@pytest.mark.filterwarnings("error")
def test_degenerate_rows_give_finite_models(estimator):
    x = np.column_stack((ROWS.x, ROWS.x[:, 0], np.full(150, 0.1), np.zeros(150)))
    for rows in (
        replace(ROWS, x=x, groups=np.zeros(150)),
        replace(ROWS, y=np.full(150, 0.3)),
        replace(ROWS, x=np.ones((150, 2))),
        replace(ROWS, y=ROWS.x[:, 0]),
        curved_rows(2),
    ):
        model = fitted(estimator, rows, iterations=5, penalty=0)
        assert np.isfinite(model.predict(rows.x + 1)).all()
        assert np.isfinite(model.history_).all()


@each(DEFAULTS)
def test_robust_learns_a_curve_that_a_plane_cannot(estimator):
    rows, unseen = curved_rows(400), curved_rows(1000, seed=1)
    plane = LinearRegression().fit(rows.x, rows.y)
    assert rmse(fitted(estimator, rows), unseen) < 0.5 * rmse(plane, unseen)


@each(DEFAULTS)
def test_robust_does_not_chase_the_noise_of_a_few_rows(estimator):
    unseen, ours, planes = curved_rows(1000, 10, seed=99, noise=1), [], []
    for rows in (curved_rows(30, 10, seed, noise=1) for seed in range(5)):
        ours.append(rmse(fitted(estimator, rows), unseen))
        planes.append(rmse(LinearRegression().fit(rows.x, rows.y, rows.weights), unseen))
    assert np.mean(ours) < np.mean(planes)


@each(DEFAULTS)
def test_robust_follows_a_trend_far_beyond_its_rows(estimator):
    rows = curved_rows(300, noise=0.3)
    far = np.array([[-40.0, 0, 0, 0], [-10, 0, 0, 0], [10, 0, 0, 0], [40, 0, 0, 0]])
    np.testing.assert_allclose(fitted(estimator, rows).predict(far), far[:, 0] + 0.8, rtol=0.25)


def test_bags_keep_groups_whole_and_use_each_equally():
    rows = replace(ROWS, groups=np.arange(150) % 11)
    bags = rows.bags(8, np.random.default_rng(0))
    assert (np.sum(bags, axis=0) == 6).all()
    assert all(set(rows.groups[bag]).isdisjoint(rows.groups[~bag]) for bag in bags)


@each(ALL)
def test_the_callback_ends_with_the_whole_curve_on_the_callers_thread(estimator):
    calls = []
    model = clone(estimator).fit(
        ROWS.x, ROWS.y, callback=lambda *call: calls.append((*call, threading.current_thread()))
    )
    fraction, curve, thread = calls[-1]
    assert (fraction, thread) == (1, threading.current_thread())
    assert (curve == model.history_).all()


@each(DEFAULTS)
def test_a_callback_that_raises_stops_every_thread(estimator):
    def cancel(fraction, curve):
        raise InterruptedError(fraction)

    before = threading.active_count()
    endless = clone(estimator).set_params(population=2000, iterations=20_000, n_jobs=2)
    with pytest.raises(InterruptedError) as raised:
        endless.fit(ROWS.x, ROWS.y, callback=cancel)
    assert raised.value.args[0] < 0.5
    assert threading.active_count() == before


@each(DEFAULTS)
@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({"preset": "best"}, "preset"),
        ({"optimizer": "adam"}, "optimizer"),
        ({"members": 0}, "members"),
        ({"population": 2.5}, "population"),
        ({"max_evaluations": 0}, "max_evaluations"),
        ({"penalty": -1}, "penalty"),
        ({"penalty": np.nan}, "penalty"),
        ({"penalty": 1, "preset": "paper"}, "penalty"),
        ({"n_jobs": 0}, "n_jobs"),
        ({"optimizer": "lca", "optimizer_options": {"formation": "old"}}, "formation"),
    ],
)
def test_a_bad_parameter_is_named(estimator, changes, named):
    with pytest.raises((ValueError, TypeError), match=named):
        fitted(estimator, **changes)


def test_groups_must_match_the_rows():
    with pytest.raises(ValueError, match="groups"):
        AnnRegressor().fit(ROWS.x, ROWS.y, groups=["a", "b"])


def test_the_forward_passes_import_no_heavy_library():
    script = (
        "import sys, optim.models.fuzzy, optim.models.network, optim.models.presets;"
        "print({'numba', 'sklearn', 'scipy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
