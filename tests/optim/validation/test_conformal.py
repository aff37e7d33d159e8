import numpy as np
import pytest

from optim.validation.conformal import conformal_quantiles, effective_rows, widening_slope


def test_equal_weights_give_the_split_conformal_rank():
    quantiles = conformal_quantiles(np.arange(19.0, 0, -1), np.ones(19), np.array([0.5, 0.9]), 19)
    assert quantiles.tolist() == [10, 18]


def test_a_new_error_is_covered_as_often_as_stated_even_with_few_rows():
    draws = np.random.default_rng(0).exponential(size=(3000, 20))
    limits = [conformal_quantiles(row[1:], np.ones(19), np.array([0.9]), 19)[0] for row in draws]
    assert np.mean(draws[:, 0] <= limits) == pytest.approx(0.9, abs=0.02)


def test_many_rows_of_few_groups_count_as_few():
    assert effective_rows(np.ones(900), np.arange(900) % 3) == 30
    assert effective_rows(np.ones(900), np.arange(900)) == 900


@pytest.mark.parametrize(("true", "found"), [(1.0, 1.0), (0.0, 0.1)])
def test_the_widening_follows_the_errors_but_is_never_zero(true, found):
    rng = np.random.default_rng(0)
    distances = rng.uniform(0, 2, 5000)
    errors = rng.laplace(0, 1 + true * distances)
    assert widening_slope(errors, distances, np.ones(5000)) == pytest.approx(found, rel=0.25)
