"""Equations 10 to 12 of the paper on ALO-ANN for shear strength."""

import math

import numpy as np
import pytest

from optim import AnnRegressor
from optim.models.levenberg import nguyen_widrow, unpack_network
from optim.models.network import Network
from optim.models.network_problems import PaperNetwork
from optim.models.rows import Rows
from tests.support.regression import curved_rows

PRINTED = Network(
    hidden_weights=np.array([
        [-0.5501, 0.4989, -0.7100, 0.5843, 0.5614, 0.1942, -0.6275, -0.6038, -0.1739, -0.4073],
        [-0.4067, -0.3411, 0.0191, 0.7350, -0.5237, 0.5284, -0.6897, 0.3148, 0.7124, -0.4960],
        [0.6531, -0.4407, 0.4758, 0.5773, 0.3957, 0.5426, -0.1231, -0.4806, -0.9090, -0.0235],
        [-0.4803, -0.3584, -0.3327, -0.2229, -0.3843, -0.1481, -1.0595, 0.3627, 0.6494, 0.5824],
        [0.5282, 0.7723, -0.5272, 0.0430, 0.6133, 0.0413, 0.4040, 0.2355, 0.0938, -0.9714],
    ]),
    hidden_bias=np.array([1.6445, 0.8222, 0.0, -0.8222, 1.6445]),
    output_weights=np.array([0.9537, -0.1273, 0.2687, -0.3042, -0.9837]),
    output_bias=0.7428,
    linear_weights=np.zeros(10),
)  # fmt: skip
# Table 1: depth, sand, loam, clay, moisture, wet density, LL, PL, PI, LI; strength in kgf/cm²
MEAN = np.array([16.21, 8.40, 54.01, 37.28, 48.47, 1.77, 54.47, 24.72, 29.75, 0.70])
LOWEST = np.array([1.0, 0.0, 20.0, 10.4, 17.1, 1.47, 21.4, 12.9, 6.6, 0.01])
HIGHEST = np.array([52.0, 57.3, 83.7, 63.9, 90.3, 2.15, 79.9, 35.9, 49.7, 1.73])
WEAKEST, STRONGEST = 0.08, 1.33


def as_printed(soil):
    sums = PRINTED.hidden_weights @ soil + PRINTED.hidden_bias
    a, b, c, d, e = (2 / (1 + math.exp(-2 * value)) - 1 for value in sums)
    return 0.9537 * a - 0.1273 * b + 0.2687 * c - 0.3042 * d - 0.9837 * e + 0.7428


def distance_from_nguyen_widrow(network):
    length = 1.4 * 5 ** (1 / 10)
    biases = length * np.linspace(-1, 1, 5) * np.sign(network.hidden_weights[:, 0])
    lengths = np.linalg.norm(network.hidden_weights, axis=1)
    return max(np.abs(lengths - length).max(), np.abs(network.hidden_bias - biases).max())


def test_forward_pass_and_kernel_follow_the_printed_equations():
    soils = np.random.default_rng(0).uniform(-1, 1, (50, 10))
    values = np.array([as_printed(soil) for soil in soils])
    np.testing.assert_allclose(PRINTED.predict(soils), values, atol=1e-12)

    layer = np.column_stack((PRINTED.hidden_weights, PRINTED.hidden_bias))
    point = np.concatenate((layer.ravel(), PRINTED.output_weights, [PRINTED.output_bias]))
    error = np.empty(1)
    PaperNetwork(Rows(soils, values, np.ones(50), np.arange(50)), 5).evaluate(point[None], error, 0)
    assert error[0] < 2e-6


def test_it_misses_the_papers_own_mean_strength_of_0_43_scaled_or_not():
    scaled = 2 * (MEAN - LOWEST) / (HIGHEST - LOWEST) - 1
    raw, from_scaled = PRINTED.predict(np.array([MEAN, scaled]))
    assert raw == pytest.approx(-0.49, abs=0.005)
    assert WEAKEST + (from_scaled + 1) / 2 * (STRONGEST - WEAKEST) == pytest.approx(1.22, abs=0.005)


def test_its_weights_are_an_untrained_start():
    start = unpack_network(nguyen_widrow(5, 10, np.random.default_rng(0)), 5, 10)
    assert distance_from_nguyen_widrow(start) < 1e-12
    assert distance_from_nguyen_widrow(PRINTED) < 1e-4  # the printed precision


@pytest.mark.parametrize("optimizer", ["alo", "lm"])
def test_a_trained_network_shows_no_such_pattern(optimizer):
    rows = curved_rows(252, 10)
    x = 2 * (rows.x - rows.x.min(axis=0)) / np.ptp(rows.x, axis=0) - 1
    trained = AnnRegressor(optimizer, "paper", population=20, iterations=20, random_state=0)
    assert distance_from_nguyen_widrow(trained.fit(x, rows.y).network_) > 0.1
