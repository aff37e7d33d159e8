"""The shortcuts that keep SHO and DA linear in the population, against the literal equations."""

import numpy as np
import pytest
from scipy.stats import ks_2samp

from optim.search.da import fly
from optim.search.sho import LARGE_CLUSTER, literal_scatter, summed_scatter


@pytest.mark.parametrize("scatter", [literal_scatter, summed_scatter])
@pytest.mark.parametrize("size", [LARGE_CLUSTER, 60])
def test_hyenas_scatter_as_the_equation_says(scatter, size):
    rng = np.random.default_rng(0)
    cluster = rng.normal([0, 2, -5], [1, 0.1, 3], (size, 3))
    x = np.tile([0.5, 2.0, 4.0], (10_000, 1))
    b, e = 2 * rng.random((size, *x.shape)), 2 * rng.random((size, *x.shape)) - 1
    expected = (e * np.abs(b * cluster[:, None] - x)).mean(axis=0)
    drawn = scatter(cluster, x, rng)
    assert drawn.std(axis=0) == pytest.approx(expected.std(axis=0), rel=0.03)
    assert ks_2samp(drawn, expected).statistic.max() < 0.025


def literal_flight(x, step, food, enemy, radius, limit, weights, rng):
    w, s, a, c, phi, e = weights
    alone = np.zeros(len(x), dtype=bool)
    for i, own in enumerate(x):
        near = (np.abs(x - own) <= radius).all(axis=1)
        near[i] = False
        separation, alignment, cohesion = 0, step[i], 0
        if near.sum() >= 2:
            separation = -(x[near] - own).sum(axis=0)
            alignment, cohesion = step[near].mean(axis=0), x[near].mean(axis=0) - own
        if (np.abs(food - own) <= radius).all():
            move = w * step[i] + s * separation + a * alignment + c * cohesion + phi * (food - own)
            move += e * (enemy + own) * (np.abs(enemy - own) <= radius).all()
        elif near.sum() >= 2:
            r = rng.random((len(own), 3)).T
            move = w * step[i] + r[0] * alignment + r[1] * cohesion + r[2] * separation
        else:
            move, alone[i] = 0, True
        step[i] = np.clip(move, -limit, limit)
        own += step[i]
    return alone


@pytest.mark.parametrize("radius", [0.4, 0.8, 1.6, 4.0])
def test_dragonflies_fly_as_the_equations_say(radius):
    rng = np.random.default_rng(1)
    swarm = rng.uniform(-1, 1, (2, 30, 3))
    food, enemy = rng.uniform(-1, 1, (2, 3))
    setting = (food, enemy, np.full(3, radius), np.full(3, 0.6), (0.7, 0.02, 0.1, 0.05, 0.4, 0.08))
    fast, literal = swarm.copy(), swarm.copy()
    alone = fly(*fast, *setting, np.random.default_rng(2))
    assert np.array_equal(alone, literal_flight(*literal, *setting, np.random.default_rng(2)))
    assert np.allclose(fast, literal)
