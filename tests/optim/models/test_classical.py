"""Fuzzy c-means, hybrid learning and Levenberg-Marquardt."""

from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from optim.models.clustering import cluster_premises, fuzzy_c_means
from optim.models.fuzzy import FuzzySystem
from optim.models.fuzzy_problems import PaperFuzzy
from optim.models.hybrid import hybrid_learning, premise_gradient, solve_consequents
from optim.models.levenberg import levenberg_marquardt, nguyen_widrow, unpack_network
from optim.models.network_problems import PaperNetwork
from tests.support.regression import curved_rows, rmse


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_fuzzy_c_means_finds_separate_clusters(rng):
    rows, places = curved_rows(300, 2), np.array([[-20.0, 0], [0, 30], [20, 0]])
    rows = replace(rows, x=rows.x + np.tile(places, (100, 1)))
    centres, memberships = fuzzy_c_means(rows, 3, rng)
    np.testing.assert_allclose(centres[centres[:, 0].argsort()], places, atol=0.4)
    np.testing.assert_allclose(memberships.sum(axis=0), 1)
    pull = memberships**2 * rows.weights
    np.testing.assert_allclose(centres, pull @ rows.x / pull.sum(axis=1)[:, None], atol=1e-4)


def test_the_untrained_system_is_linear_regression(rng):
    rows = replace(curved_rows(), weights=np.ones(150))
    problem = PaperFuzzy(rows, 5, 1, rng)
    plane = rows.design() @ np.linalg.lstsq(rows.design(), rows.y)[0]
    np.testing.assert_allclose(problem.model(problem.start(1, rng)[0]).predict(rows.x), plane)


def test_two_rules_blend_as_the_equations_say():
    centres, widths, slopes = np.array([[0.0], [2]]), np.array([[1.0], [2]]), np.array([[1.0], [3]])
    system = FuzzySystem(centres, widths, slopes, np.array([0.0, 1]))
    first, second = np.exp(-1 / 2), np.exp(-1 / 8)
    blend = (first * 1 + second * 4) / (first + second)
    # Far away every Gaussian underflows, and the wider rule must still answer.
    assert system.predict(np.array([[1.0], [1e4]])) == pytest.approx([blend, 30_001])


def test_the_premise_gradient_matches_finite_differences(rng):
    rows = curved_rows()
    system = solve_consequents(*cluster_premises(rows, 3, rng), rows, 1.0)
    direction = rng.normal(size=(2, *system.centres.shape))

    def half_squares(step):
        centres, widths = np.stack((system.centres, system.widths)) + step * direction
        moved = replace(system, centres=centres, widths=widths)
        return rmse(moved, rows) ** 2 * rows.weights.sum() / 2

    slope = (half_squares(1e-6) - half_squares(-1e-6)) / 2e-6
    assert np.vdot(premise_gradient(system, rows), direction) == pytest.approx(slope, rel=1e-5)


def test_hybrid_learning_lengthens_its_step_after_four_falls(rng):
    rows = curved_rows()
    epochs = list(islice(hybrid_learning(*cluster_premises(rows, 3, rng), rows, 0.0), 10))
    premises = [np.append(system.centres, system.widths) for system, _ in epochs]
    steps = np.linalg.norm(np.diff(premises, axis=0), axis=1)
    assert steps == pytest.approx([0.01] * 4 + [0.011] * 4 + [0.0121])
    assert epochs[-1][1] == pytest.approx(rmse(epochs[-1][0], rows))


def test_levenberg_marquardt_recovers_a_network_and_stops(rng):
    rows, truth = curved_rows(), nguyen_widrow(2, 4, rng)
    rows = replace(rows, y=unpack_network(truth, 2, 4).predict(rows.x))
    start = truth + rng.normal(0, 0.2, len(truth))
    steps = list(levenberg_marquardt(start, 2, rows, np.zeros(len(truth))))
    assert len(steps) < 30
    assert rmse(steps[-1][0], rows) < 1e-7


def test_validation_stops_levenberg_marquardt_on_noise(rng):
    epochs = list(islice(PaperNetwork(curved_rows(100, noise=0.5), 8).descend(rng), 1000))
    assert len(epochs) < 30
    assert epochs[-1][0] is epochs[-7][0] is not epochs[0][0]
