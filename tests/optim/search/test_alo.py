import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from optim.compiled.draws import new_stream
from optim.search.alo import Walks, keep_fittest, move_ants, shrink_ratio
from optim.search.minimize import minimize


def literal_shares(shape, t, length, rng):
    steps = 2 * rng.integers(2, size=(*shape, length), dtype=np.int8) - 1
    walks = np.concatenate((np.zeros((*shape, 1), np.int8), steps), axis=-1).cumsum(axis=-1)
    return (walks[..., t - 1] - walks.min(axis=-1)) / np.ptp(walks, axis=-1)


def literal_ants(antlions, fitness, lower, upper, t, length, rng):
    """The paper's steps, with a new walk for every coordinate."""

    def walk(centres):
        s1, s2 = rng.choice([-1, 1], (2, len(centres), 1)) / shrink_ratio(t / length)
        c, d = centres + s1 * lower, centres + s2 * upper
        return c + (d - c) * literal_shares(centres.shape, t, length, rng)

    picked = rng.choice(len(fitness), len(fitness), p=1 / fitness / (1 / fitness).sum())
    elite = np.broadcast_to(antlions[fitness.argmin()], antlions.shape)
    return np.clip((walk(antlions[picked]) + walk(elite)) / 2, lower, upper)


def pooled_shares(count, t, length, rng):
    walks = Walks(count, length, rng)
    for _ in range(t - 1):
        shares = walks.step()
    return shares


def alike(a, b):
    return stats.ks_2samp(np.round(a, 9), np.round(b, 9)).pvalue > 1e-3


@pytest.mark.parametrize(("t", "length"), [(2, 2), (2, 100), (33, 64), (50, 100), (100, 100)])
def test_pooled_walks_have_the_literal_distribution(t, length):
    rng = np.random.default_rng(0)
    assert alike(pooled_shares(20_000, t, length, rng), literal_shares((20_000,), t, length, rng))


@pytest.mark.parametrize("t", [3, 12, 70])
def test_ants_are_distributed_as_the_literal_walk_places_them(t):
    rng, length = np.random.default_rng(t), 100
    lower, upper = np.array([-4.0, -1.0, 0.0]), np.array([4.0, 3.0, 2.0])
    window = 1 / shrink_ratio(t / length)
    antlions = 1 + window * rng.uniform(-1, 1, (4000, 3))
    fitness = 0.05 + (antlions[:, 0] - antlions[:, 0].min()) / window
    ants, shares = np.empty_like(antlions), pooled_shares(2051, t, length, rng)
    move_ants(ants, antlions, fitness, shares, lower, upper, window, new_stream(rng))
    literal = literal_ants(antlions, fitness, lower, upper, t, length, rng)
    # The sum and the difference show how the coordinates depend on each other.
    for direction in (*np.eye(3), [1, 1, 1], [1, -2, 0]):
        assert alike(ants @ direction, literal @ direction)


def test_whole_runs_end_as_well_as_literal_ones():
    box, centre, population, length = np.full(6, 10.0), np.linspace(-5, 4, 6), 12, 50

    def sphere(x):
        return ((x - centre) ** 2).sum(axis=1)

    def literal_run(rng):
        antlions = rng.uniform(-box, box, (population, len(box)))
        for t in range(2, length + 1):
            ants = literal_ants(antlions, sphere(antlions), -box, box, t, length, rng)
            both = np.vstack((antlions, ants))
            antlions = both[sphere(both).argsort()[:population]]
        return sphere(antlions)[0]

    pooled = [minimize(sphere, -box, box, "alo", population, length, s).fun for s in range(80)]
    literal = [literal_run(np.random.default_rng(s)) for s in range(80)]
    assert stats.mannwhitneyu(pooled, literal).pvalue > 0.01


def test_the_window_shrinks_by_the_papers_schedule():
    ratios = [shrink_ratio(progress) for progress in (0.1, 0.2, 0.5, 0.6, 0.8, 0.92, 1)]
    assert ratios == pytest.approx([1, 21, 51, 601, 8001, 92_001, 1_000_001])


@given(st.integers(2, 20), st.integers(0, 1000))
def test_the_best_of_antlions_and_ants_survive(count, seed):
    rounds = np.random.default_rng(seed).integers(-9, 30, (4, count)).astype(float)
    fitness, antlions = rounds[0].copy(), rounds[0, :, None].copy()
    heap = fitness.argsort()[::-1].copy()
    for ant_fitness in rounds[1:]:
        keep_fittest(antlions, fitness, heap, ant_fitness[:, None].copy(), ant_fitness)
    assert sorted(fitness) == sorted(rounds.ravel())[:count]
    assert (antlions[:, 0] == fitness).all()
