import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import mahalanobis

from optim.validation.gaussian import Gaussian, fit_gaussian

COVARIANCE = np.array([[1, 0.8, 0.3], [0.8, 1, 0], [0.3, 0, 1]])


def draw(count, seed=0):
    return np.random.default_rng(seed).multivariate_normal([1, 2, 3], COVARIANCE, count)


def slope(fitted):
    return fitted.filling(np.array([True, False, False]))[0, 1]


def test_a_gap_gets_its_conditional_mean():
    filled = Gaussian(np.array([1.0, 2, 3]), COVARIANCE).fill(np.array([[3, np.nan, np.nan]]))
    np.testing.assert_allclose(filled, [[3, 2 + 0.8 * 2, 3 + 0.3 * 2]])


def test_distance_is_mahalanobis_over_the_given_features():
    whitening = Gaussian(np.zeros(3), COVARIANCE).whitening(np.array([True, False, True]))
    expected = mahalanobis([1, -2], [0, 0], np.linalg.inv(COVARIANCE[::2, ::2]))
    np.testing.assert_allclose(np.linalg.norm([1, 99, -2] @ whitening), expected)


def test_gaps_that_depend_on_another_feature_do_not_bias_the_fit():
    rows = draw(3000)
    rows[rows[:, 0] > 1.3, 1] = np.nan
    fitted = fit_gaussian(rows, np.ones(len(rows)))
    assert np.nanmean(rows[:, 1]) < 1.6
    np.testing.assert_allclose(fitted.mean, [1, 2, 3], atol=0.08)
    assert abs(slope(fitted) - 0.8) < 0.07


def test_wild_rows_do_not_bend_the_fit():
    rows = draw(500)
    rows[:5] = [15, -10, 3]
    assert np.polyfit(rows[:, 0], rows[:, 1], 1)[0] < 0
    assert abs(slope(fit_gaussian(rows, np.ones(500))) - 0.8) < 0.15


@given(st.integers(0, 1000), st.integers(2, 30), st.floats(0, 0.9))
def test_any_gaps_copies_and_constants_are_filled_with_numbers(seed, count, share):
    rng = np.random.default_rng(seed)
    rows = draw(count, seed)
    rows = np.column_stack([rows, rows[:, 0], np.ones(count)])
    rows[1:][rng.random(rows[1:].shape) < share] = np.nan
    filled = fit_gaussian(rows, rng.uniform(0.1, 1, count)).fill(rows)
    assert np.isfinite(filled).all()
    np.testing.assert_allclose(filled[~np.isnan(rows)], rows[~np.isnan(rows)], atol=1e-12)
