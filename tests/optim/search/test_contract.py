"""What every optimizer in the registry must do."""

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from optim.search.minimize import minimize
from optim.search.registry import OPTIMIZERS, create_optimizer

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
every_optimizer = pytest.mark.parametrize("method", OPTIMIZERS)

LOWER = np.array([-5.1, 0.1, -30.0, 2.0])
UPPER = np.array([5.3, 0.7, -10.0, 9.0])
OPTIMUM = np.array([1.0, 0.5, -24.0, 3.5])


def bowl(x):
    return (((x - OPTIMUM) / (UPPER - LOWER)) ** 2).sum(axis=1)


class Watched:
    """An objective that remembers everything it was asked."""

    def __init__(self, f=bowl):
        self.f, self.asked, self.told = f, [], []

    def __call__(self, x):
        self.asked.append(np.array(x, dtype=float))
        self.told.append(self.f(self.asked[-1]))
        return self.told[-1]

    @property
    def points(self):
        return np.concatenate(self.asked)

    def stayed_within(self, lower=LOWER, upper=UPPER):
        return ((self.points >= lower) & (self.points <= upper)).all()


@every_optimizer
def test_returns_the_best_point_it_evaluated(method):
    f = Watched()
    result = minimize(f, LOWER, UPPER, method, population=12, iterations=40)
    values = np.concatenate(f.told)
    assert result.nfev == len(values) >= 12 * 40
    assert result.fun == values.min() < f.told[0].min()
    assert np.array_equal(result.x, f.points[values.argmin()])
    assert len(result.history) == 40
    assert result.history[0] == f.told[0].min()
    assert result.history[-1] == result.fun
    assert (np.diff(result.history) <= 0).all()


@every_optimizer
@pytest.mark.parametrize("direction", [1, -1])
def test_stays_in_the_box_when_the_optimum_is_outside(method, direction):
    f = Watched(lambda x: direction * x.sum(axis=1))
    minimize(f, LOWER, UPPER, method, population=12, iterations=60)
    assert f.stayed_within()


@every_optimizer
def test_one_seed_gives_one_run(method):
    def run(seed):
        f = Watched()
        minimize(f, LOWER, UPPER, method, population=10, iterations=15, seed=seed)
        return f.points

    assert np.array_equal(run(3), run(3))
    assert not np.array_equal(run(3)[:100], run(4)[:100])


@every_optimizer
@settings(max_examples=25)
@given(population=st.integers(1, 15), budget=st.integers(1, 150), dimensions=st.integers(1, 5))
def test_spends_its_budget_exactly(method, population, budget, dimensions):
    f, box = Watched(lambda x: np.abs(x - 0.3).sum(axis=1)), np.ones(dimensions)
    result = minimize(f, -box, box, method, population, iterations=2, max_evaluations=budget)
    assert result.nfev == len(f.points) == budget
    assert result.history[-1] == result.fun
    assert all(len(points) for points in f.asked)
    assert f.stayed_within(-box, box)


@every_optimizer
def test_a_budget_stretches_the_schedule_to_its_end(method):
    optimizer = create_optimizer(
        method, LOWER, UPPER, population=10, iterations=3, seed=0, max_evaluations=1000
    )
    while optimizer.evaluations < 500:
        optimizer.tell(bowl(optimizer.ask()))
    assert optimizer.progress == pytest.approx(0.51, abs=0.02)


@every_optimizer
@pytest.mark.parametrize("population", [1, 2, 3, 5, 7, 25])
def test_tiny_and_odd_populations(method, population):
    optimizer = create_optimizer(method, LOWER, UPPER, population=population, iterations=30, seed=0)
    assert population <= optimizer.population <= max(4, population + 1)
    assert len(optimizer.ask()) == optimizer.population
    f = Watched()
    while not optimizer.finished:
        optimizer.tell(f(optimizer.ask()))
    assert optimizer.iteration == 30
    assert f.stayed_within()


@every_optimizer
@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_undefined_fitness_is_the_worst(method, bad):
    f = Watched(lambda x: np.where(x[:, 0] < 0, bad, bowl(x)))
    result = minimize(f, LOWER, UPPER, method, population=12, iterations=40)
    assert result.x[0] >= 0
    assert result.fun == np.nanmin(np.concatenate(f.told)) < result.history[0]
    assert f.stayed_within()


@every_optimizer
@pytest.mark.parametrize("value", [0.0, 1.0, -1.0, np.nan, np.inf, -np.inf])
def test_equal_fitness_everywhere(method, value):
    f = Watched(lambda x: np.full(len(x), value))
    result = minimize(f, LOWER, UPPER, method, population=12, iterations=30)
    assert result.fun == (np.inf if np.isnan(value) else value)
    assert (f.points == result.x).all(axis=1).any()
    assert f.stayed_within()


@every_optimizer
@pytest.mark.parametrize("offset", [0.05, 1000])
def test_negative_fitness(method, offset):
    result = minimize(lambda x: bowl(x) - offset, LOWER, UPPER, method, 20, iterations=60)
    assert result.fun + offset < 0.6 * (result.history[0] + offset)


@every_optimizer
def test_start_points_lead_the_first_population(method):
    f = Watched()
    start = [OPTIMUM, UPPER + 1]
    result = minimize(f, LOWER, UPPER, method, population=8, iterations=5, start=start)
    assert np.allclose(f.points[:2], [OPTIMUM, UPPER])
    assert result.fun < 1e-12


@every_optimizer
def test_a_coordinate_can_be_fixed(method):
    f, lower = Watched(), np.array([*LOWER[:3], UPPER[3]])
    minimize(f, lower, UPPER, method, population=8, iterations=20)
    assert f.stayed_within(lower)


@every_optimizer
def test_the_callers_fitness_array_is_neither_kept_nor_changed(method):
    buffer = np.empty(100)

    def reusing(x):
        buffer[: len(x)] = bowl(x)
        view = buffer[: len(x)]
        view.flags.writeable = False
        return view

    plain, reused = (minimize(f, LOWER, UPPER, method, 10, 20) for f in (bowl, reusing))
    assert np.array_equal(plain.history, reused.history)


def test_the_callback_follows_each_iteration_and_can_end_the_run():
    seen = []

    def callback(iteration, best):
        seen.append(iteration)
        if iteration == 4:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        minimize(bowl, LOWER, UPPER, "abc", callback=callback)
    assert seen == [1, 2, 3, 4]


def test_ask_and_tell_keep_their_turns():
    optimizer = create_optimizer("pso", LOWER, UPPER, population=4, iterations=1, seed=0)
    with pytest.raises(RuntimeError, match="ask"):
        optimizer.tell(np.zeros(4))
    assert optimizer.ask() is optimizer.ask()
    with pytest.raises(ValueError, match="each of 4 points"):
        optimizer.tell(np.zeros((4, 1)))
    optimizer.tell([3, 2, 1, 4])
    assert (optimizer.finished, optimizer.best_fitness, optimizer.evaluations) == (True, 1, 4)
    with pytest.raises(RuntimeError, match="finished"):
        optimizer.ask()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"method": "ga"}, "Choose from: alo"),
        ({"lower": UPPER + 1}, "exceed"),
        ({"upper": UPPER * np.inf}, "finite"),
        ({"lower": LOWER[:2]}, "every coordinate"),
        ({"population": 0}, "population"),
        ({"iterations": 2.5}, "iterations"),
        ({"max_evaluations": 0}, "max_evaluations"),
        ({"start": [1, 2]}, "4 coordinates"),
        ({"start": OPTIMUM * np.nan}, "finite"),
    ],
)
def test_bad_arguments_are_named(change, message):
    with pytest.raises(ValueError, match=message):
        minimize(bowl, **{"lower": LOWER, "upper": UPPER, "method": "pso", **change})


def test_listing_the_optimizers_imports_none_of_them():
    code = "import sys, optim.search.registry; sys.exit(bool({'numba', 'cmaes'} & {*sys.modules}))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
