"""Search quality where the optimum is not at the origin, which flatters several algorithms."""

import numpy as np
import pytest

from optim.search.minimize import minimize
from optim.search.registry import OPTIMIZERS

BOX = np.full(8, 100.0)
SHIFT = np.random.default_rng(0).uniform(-50, 50, 8)
# The median error that each must reach. Random search at this budget gets about 3,000.
REACHES = {"sho": 1500, "da": 300, "hho": 10, "eho": 3000, "lca": 1}


def sphere(centre):
    return lambda x: ((x - centre) ** 2).sum(axis=1)


def median_error(method, centre):
    runs = [minimize(sphere(centre), -BOX, BOX, method, 30, 200, seed) for seed in range(3)]
    return np.median([run.fun for run in runs])


@pytest.mark.parametrize("method", OPTIMIZERS)
def test_approaches_a_shifted_optimum(method):
    assert median_error(method, SHIFT) < REACHES.get(method, 1e-3)


@pytest.mark.parametrize("method", ["sho", "hho", "eho"])
def test_documented_as_drawn_to_the_origin(method):
    assert median_error(method, SHIFT) > 10 * median_error(method, 0)


@pytest.mark.parametrize("method", ["lca", "pso", "abc", "ica", "cmaes"])
def test_moving_box_and_optimum_together_moves_the_run(method):
    offset = np.arange(8) * 37.0 - 90
    here = minimize(sphere(SHIFT), -BOX, BOX, method, 20, 15)
    there = minimize(sphere(SHIFT + offset), offset - BOX, offset + BOX, method, 20, 15)
    assert np.allclose(there.x - offset, here.x, atol=1e-2)


def test_cmaes_learns_a_rotated_narrow_valley():
    rotation = np.linalg.qr(np.random.default_rng(1).normal(size=(8, 8)))[0]

    def ellipsoid(x):
        return ((x - SHIFT) @ rotation) ** 2 @ np.logspace(0, 5, 8)

    assert minimize(ellipsoid, -BOX, BOX, "cmaes", 20, 300).fun < 1e-6


def test_cmaes_copes_with_a_problem_too_large_for_a_full_covariance():
    box, centre = np.ones(370), np.linspace(-0.5, 0.5, 370)
    result = minimize(sphere(centre), -box, box, "cmaes", 60, 200)
    assert result.fun < result.history[0] / 20
