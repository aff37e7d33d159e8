import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from optim.validation.splits import group_folds, group_weights, mean_and_error


@given(st.lists(st.integers(0, 12), min_size=1, max_size=80), st.integers(2, 6))
def test_folds_keep_groups_whole_and_none_is_empty(groups, count):
    groups = np.array(groups)
    folds = group_folds(groups, count, np.random.default_rng(0))
    assert all(len(set(folds[groups == group])) == 1 for group in groups)
    assert set(folds) == set(range(min(count, len(set(groups)))))
    assert np.ptp(np.bincount(folds)) <= np.bincount(groups).max()


def test_a_large_group_weighs_more_in_all_but_less_for_each_row():
    weights = group_weights(np.array([0] * 9 + [1]))
    assert weights[0] < weights[9] < weights[:9].sum()
    assert weights.mean() == pytest.approx(1)


def test_repeating_rows_within_groups_does_not_shrink_the_standard_error():
    values = np.random.default_rng(0).normal(size=10)
    repeated = mean_and_error(values.repeat(7), np.ones(70), np.arange(10).repeat(7))
    assert repeated == pytest.approx((values.mean(), values.std(ddof=1) / np.sqrt(10)))
