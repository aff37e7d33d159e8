import numpy as np
import pytest

from optim.validation.shrinkage import Spreads, fit_correction, nested_variances

SPREADS = Spreads(offset=0.3, slope=0.15, cluster=0.2, noise=0.4)


def offset(errors, clusters=None):
    clusters = np.arange(len(errors)) if clusters is None else np.array(clusters)
    return fit_correction(np.array(errors), np.zeros(len(errors)), clusters, SPREADS).offset


def test_more_tests_move_the_offset_further_but_never_past_them():
    offsets = [offset([0.6] * count) for count in (1, 2, 10, 200)]
    assert 0 < offsets[0] < 0.2
    assert offsets == sorted(offsets)
    assert 0.58 < offsets[-1] < 0.6


def test_tests_of_one_cluster_say_less_than_scattered_ones():
    assert offset([0.6] * 10, [0] * 10) < 0.8 * offset([0.6] * 10)


def test_a_shift_far_beyond_the_prior_is_followed_when_tests_agree():
    assert offset([2.5] * 5) > 2.3


def test_a_wild_test_moves_little():
    assert abs(offset([7.0])) < 0.25
    assert abs(offset([0.0] * 9 + [7.0])) < 0.1


def test_a_tilt_and_a_larger_scatter_are_found():
    rng = np.random.default_rng(0)
    positions = rng.normal(size=2000)
    errors = 0.2 * positions + rng.normal(0, 0.6, 2000)
    correction = fit_correction(errors, positions, np.arange(2000), SPREADS)
    assert correction.slope == pytest.approx(0.2, abs=0.05)
    assert correction.noise_scale == pytest.approx(0.6 / np.hypot(0.2, 0.4), rel=0.05)


def test_nested_variances_are_recovered():
    rng = np.random.default_rng(0)
    inner = np.arange(4000) // 4
    outer = inner // 5
    errors = rng.normal(0, 0.5, 200)[outer] + rng.normal(0, 0.3, 1000)[inner]
    found = nested_variances(errors + rng.normal(0, 0.6, 4000), outer, inner)
    assert np.sqrt(found) == pytest.approx([0.5, 0.3, 0.6], abs=0.06)


def test_without_groups_all_variance_is_noise():
    same = np.zeros(4, dtype=int)
    assert nested_variances(np.array([1.0, 1, 1, -1]), same, same) == (0, 0, 1)
