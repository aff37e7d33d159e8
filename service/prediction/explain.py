"""Why this answer: how much each given input moves it from the model's average soil."""

import numpy as np

from optim.validation.arrays import Floats
from service.prediction.evaluator import Evaluator

_STEPS = 4


def typical_output(evaluator: Evaluator) -> Floats:
    return evaluator.outputs(evaluator.gaussian.mean[None, :])


def contributions(evaluator: Evaluator, scaled: Floats) -> Floats:
    """Integrated gradients of the equation's output, (rows, features); zero for a gap.

    The path from the average soil is a staircase that moves one input at a time, so each row sums
    exactly to its output less the typical one. The order flips at every step, which cancels its
    effect. Gaps are filled along the way, so what they add goes to the inputs they came from.
    """
    mean = evaluator.gaussian.mean
    point = np.where(np.isnan(scaled), np.nan, mean)
    stride = (scaled - mean) / _STEPS
    shares = np.zeros_like(scaled)
    before = typical_output(evaluator)
    order = np.flatnonzero(~np.isnan(scaled).all(axis=0))
    for _ in range(_STEPS):
        for feature in order:
            point[:, feature] += stride[:, feature]
            after = evaluator.outputs(evaluator.complete(point)[0])
            shares[:, feature] += after - before
            before = after
        order = order[::-1]
    return np.where(np.isnan(scaled), 0.0, shares)


def log_contributions(evaluator: Evaluator, scaled: Floats) -> tuple[float, Floats]:
    """The same in ln(answer), with the typical ln(answer) that they start from."""
    shares, start = contributions(evaluator, scaled), typical_output(evaluator)
    # The slope of the chord from the typical output to the row's keeps the sum exact.
    change = shares.sum(axis=1)
    change = np.where(np.abs(change) < 1e-8, 1e-8, change)
    chord = (evaluator.logs(start + change) - evaluator.logs(start)) / change
    return float(evaluator.logs(start)[0]), shares * chord[:, None]
