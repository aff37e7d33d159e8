import numpy as np
import pytest

from optim.validation.variances import nested_variances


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
