"""Why this answer: how much each given input moves it from the model's average soil."""

from collections.abc import Sequence
from math import inf

import numpy as np

from optim.arrays import Floats
from service.model.evaluator import Evaluator
from service.prediction.answer import Contributions
from service.soil.sample import Sample

_STEPS = 4
# What the phase relations completed is credited to the input that it came from.
_STAND_INS = {
    "void_ratio": "dry_density_g_cm3",
    "dry_density_g_cm3": "void_ratio",
    "wet_density_g_cm3": "void_ratio",
}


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


def explain(
    evaluator: Evaluator,
    inputs: Sequence[str],
    samples: Sequence[Sample],
    scaled: Floats,
    per_unit: float,
) -> list[Contributions | None]:
    """The contributions as factors. None where they are not all positive numbers, as when a
    `paper` model gives its average soil a negative value."""
    shares, start = contributions(evaluator, scaled), typical_output(evaluator)
    # The slope of the chord from the typical output to the row's keeps the product exact.
    change = shares.sum(axis=1)
    change = np.where(np.abs(change) < 1e-8, 1e-8, change)
    chord = (evaluator.logs(start + change) - evaluator.logs(start)) / change
    typical = float(np.exp(evaluator.logs(start)[0]) * per_unit)
    rows = zip(np.exp(shares * chord[:, None]).tolist(), np.isnan(scaled).tolist(), strict=True)

    explained: list[Contributions | None] = []
    for sample, (row, gaps) in zip(samples, rows, strict=True):
        factors: dict[str, float] = {}
        for name, factor, is_gap in zip(inputs, row, gaps, strict=True):
            if not is_gap:
                source = name if name in sample.values else _STAND_INS[name]
                factors[source] = factors.get(source, 1.0) * factor
        is_sound = all(0 < number < inf for number in (typical, *factors.values()))
        explained.append(Contributions(typical=typical, factors=factors) if is_sound else None)
    return explained
