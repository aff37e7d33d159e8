"""How much each given input moves a model's value from that of its average soil."""

from collections.abc import Callable

import numpy as np

from optim.arrays import Floats
from service.model.evaluator import Evaluator

_STEPS = 4


def contributions(
    evaluator: Evaluator, scaled: Floats, response: Callable[[Floats], Floats]
) -> Floats:
    """Integrated gradients of a response to the filled features, (rows, features); zero for a gap.

    The path from the average soil is a staircase that moves one input at a time, so each row sums
    exactly to its response less the typical one. The order flips at every step, which cancels its
    effect. Gaps are filled along the way, so what they add goes to the inputs they came from.
    """
    mean = evaluator.gaussian.mean
    point = np.where(np.isnan(scaled), np.nan, mean)
    stride = (scaled - mean) / _STEPS
    shares = np.zeros_like(scaled)
    before = response(mean[None, :])
    order = np.flatnonzero(~np.isnan(scaled).all(axis=0))
    for _ in range(_STEPS):
        for feature in order:
            point[:, feature] += stride[:, feature]
            after = response(evaluator.complete(point)[0])
            shares[:, feature] += after - before
            before = after
        order = order[::-1]
    return np.where(np.isnan(scaled), 0.0, shares)


def log_contributions(evaluator: Evaluator, scaled: Floats) -> tuple[float, Floats]:
    """ln of the average soil's value, and what each feature adds to it."""
    mean = evaluator.gaussian.mean[None, :]
    start = evaluator.outputs(mean)
    typical = float(evaluator.logs(mean, start)[0])
    if evaluator.equation.output == "log":
        return typical, contributions(evaluator, scaled, evaluator.logs)
    # The path may pass below zero, where there is no logarithm. The slope of the chord from the
    # typical output to the row's keeps the sum exact.
    shares = contributions(evaluator, scaled, evaluator.outputs)
    change = shares.sum(axis=1)
    change = np.where(np.abs(change) < 1e-8, 1e-8, change)
    chord = (evaluator.logs(evaluator.complete(scaled)[0], start + change) - typical) / change
    return typical, shares * chord[:, None]
