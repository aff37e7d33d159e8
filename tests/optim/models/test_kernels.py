"""The compiled fitness against the models' equations in plain float64."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from optim.models import fuzzy_problems, training
from optim.models.fuzzy_problems import PaperFuzzy, RobustFuzzy
from optim.models.network_problems import PaperNetwork, RobustNetwork
from optim.search.registry import create_optimizer
from tests.support.regression import curved_rows, rmse

# Row counts on both sides of a block and of a stretch; 33 inputs need a second tile.
any_rows = st.builds(
    curved_rows,
    st.sampled_from([1, 5, 31, 32, 33, 252, 513, 1100]),
    st.sampled_from([1, 2, 7, 12, 33]),
    st.integers(0, 99),
)
sizes = st.integers(1, 5)
penalties = st.sampled_from([1.0, 10.0, 1000.0])


def random_points(problem, count=3):
    return np.random.default_rng(0).uniform(-1, 1, (count, len(problem.bound))) * problem.bound


def fitness_of(problem, points):
    fitness = np.full(len(points), np.nan)
    problem.evaluate(points, fitness, 0)
    return fitness


def errors_of(problem, points):
    return [rmse(problem.model(point), problem.rows) for point in points]


def penalised(problem, model, penalty):
    return np.sqrt(rmse(model, problem.rows) ** 2 + penalty / problem.rows.weights.sum())


def squares(*arrays):
    return sum(np.sum(np.square(array)) for array in arrays)


@given(any_rows, sizes)
def test_network_error(rows, hidden):
    problem = PaperNetwork(rows, hidden)
    points = random_points(problem)
    np.testing.assert_allclose(fitness_of(problem, points), errors_of(problem, points), atol=2e-5)


@given(any_rows, sizes, penalties)
def test_hidden_layer_loss(rows, hidden, penalty):
    problem = RobustNetwork(rows, hidden, penalty)
    points = random_points(problem) / 4
    for point, fitness in zip(points, fitness_of(problem, points), strict=True):
        net = problem.model(point)
        size = penalty * squares(net.output_weights, net.linear_weights, net.output_bias)
        size += problem.hidden_penalty * squares(point)
        assert fitness == pytest.approx(penalised(problem, net, size), rel=1e-4)


@given(any_rows, sizes, st.sampled_from([1, 0.05]))
def test_fuzzy_error(rows, rules, reach):
    problem = PaperFuzzy(rows, rules, 3, np.random.default_rng(0))
    points = reach * random_points(problem)
    points[0, ::5] = 0  # raised to the least multiplier
    np.testing.assert_allclose(
        fitness_of(problem, points)[1:], errors_of(problem, points[1:]), rtol=1e-3, atol=1e-5
    )
    assert np.isfinite(fitness_of(problem, points)[0])


@given(any_rows, sizes, penalties)
def test_premise_loss(rows, rules, penalty):
    problem = RobustFuzzy(rows, rules, penalty, np.random.default_rng(0))
    points = random_points(problem)
    for point, fitness in zip(points, fitness_of(problem, points), strict=True):
        system = problem.model(point)
        size = penalty * squares(system.slopes, system.intercepts)
        size += problem.shift_penalty * squares(point)
        assert fitness == pytest.approx(penalised(problem, system, size), rel=1e-4)


def test_a_multiplier_of_zero_is_raised_alike_in_kernel_and_model():
    problem = PaperFuzzy(curved_rows(), 3, 40, np.random.default_rng(0))
    points = 1 - np.eye(len(problem.bound))
    np.testing.assert_allclose(fitness_of(problem, points), errors_of(problem, points), rtol=1e-5)


@pytest.mark.parametrize(
    ("method", "options"),
    [("lca", {}), ("lca", {"formation": "recent", "success_probability": 0.3}), ("abc", {})],
)
def test_remembered_rules_give_the_full_result_after_many_moves(method, options, monkeypatch):
    rows = curved_rows(100, 3)
    remembering = PaperFuzzy(rows, 4, 10, np.random.default_rng(0))
    monkeypatch.setattr(fuzzy_problems, "_MEMORY_BYTES", 0)
    forgetting = PaperFuzzy(rows, 4, 10, np.random.default_rng(0))
    assert (len(remembering._known), len(forgetting._known)) == (10, 0)
    box = remembering.bound
    search = create_optimizer(method, -box, box, population=10, iterations=2000, seed=0, **options)
    while not search.finished:
        points = search.ask().copy()
        fitness = fitness_of(remembering, points)
        assert (fitness == fitness_of(forgetting, points)).all()
        search.tell(fitness)
    np.testing.assert_allclose(fitness, errors_of(remembering, points), rtol=1e-4)


@pytest.mark.parametrize(
    "make",
    [
        lambda rows, rng: PaperNetwork(rows, 3),
        lambda rows, rng: RobustNetwork(rows, 3, 10),
        lambda rows, rng: PaperFuzzy(rows, 3, 101, rng),
        lambda rows, rng: RobustFuzzy(rows, 3, 10, rng),
    ],
)
def test_slicing_a_population_changes_no_bit(make, monkeypatch):
    monkeypatch.setattr(training, "_WORTH_A_THREAD", 1)
    problem = make(curved_rows(), np.random.default_rng(0))
    points = random_points(problem, 101)
    with ThreadPoolExecutor(3) as pool:
        sliced = training.evaluate_population(problem, points, pool, 3)
    assert (sliced == fitness_of(problem, points)).all()
    assert sliced[-1] == fitness_of(problem, points[-1:])[0]
