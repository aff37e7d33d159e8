"""Held-out predictions for every pattern of inputs → a model's intervals."""

from math import floor

import numpy as np

from optim.arrays import Floats, Integers
from optim.validation import conformal
from optim.validation.shrinkage import nested_variances
from optim.validation.splits import group_weights
from service.errors import InvalidInput
from service.model.inputs import MOISTURE_COLUMN
from service.model.intervals import Intervals, Scatter, Widening
from service.training.rows import TrainingRows

_COVERAGES = (
    *(0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.875, 0.9),
    *(0.925, 0.95, 0.96, 0.97, 0.975, 0.98, 0.99, 0.995, 0.999),
)
# Filling a gap adds some doubt, even where the held-out errors are too noisy to show it.
_LEAST_COST_OF_A_GAP = 1.01
_NARROWEST, _WIDEST = 1e-3, 20.0


def fit_intervals(
    table: TrainingRows, groups: Integers, predicted: Floats, patterns: Integers
) -> Intervals:
    """`predicted` is (patterns, rows), and NaN for a row that was never held out. `patterns`
    is each row's own."""
    with np.errstate(all="ignore"):
        errors = np.log(predicted / table.measured)
    # A value at or below zero is refused when served, so no interval has to cover it.
    answered = np.isfinite(errors[-1])
    if answered.sum() < 2:
        detail = "The model gave no positive value on held-out tests. Use the robust preset."
        raise InvalidInput("training_failed", detail)
    errors, groups = np.clip(errors[:, answered], -_WIDEST, _WIDEST), groups[answered]
    errors = np.where(np.isnan(errors), errors[-1], errors)
    weights = group_weights(groups)

    # Moisture is the one input that every sample has, so no gap can change this distance.
    wetness = np.log(table.matrix[answered, MOISTURE_COLUMN])
    centre = float(np.median(wetness))
    distances = np.log1p(np.abs(wetness - centre))
    # Files hold both kinds of sample: those with every input, and those with moisture alone.
    slope = conformal.widening_slope(
        errors[[0, -1]].ravel(), np.tile(distances, 2), np.tile(weights, 2)
    )

    rows = conformal.effective_rows(weights, groups)
    highest = floor(conformal.highest_coverage(rows) * 1000) / 1000
    coverages = np.array([*(level for level in _COVERAGES if level < highest), highest])
    scores = np.abs(errors) / (1 + slope * distances)
    widths = np.array([conformal.conformal_quantiles(s, weights, coverages, rows) for s in scores])
    widths = _wider_with_fewer_inputs(np.maximum(widths, _NARROWEST))
    # A pattern's errors include rows that lack more, and the floors only widen. So scale the table
    # until the rows, each with the width that it would be served, are covered as often as stated.
    needed = scores[-1, :, None] / widths[patterns[answered]]
    widths *= [
        conformal.conformal_quantiles(needed[:, i], weights, coverages, rows)[i]
        for i in range(len(coverages))
    ]
    site, borehole, test = nested_variances(
        errors[-1], table.sites[answered], table.boreholes[answered]
    )
    return Intervals(
        coverages=coverages.tolist(),
        half_widths=np.maximum.accumulate(widths.clip(_NARROWEST, _WIDEST), axis=1).tolist(),
        widening=Widening(centre=centre, slope=slope),
        scatter=Scatter(site=site**0.5, borehole=borehole**0.5, test=max(test**0.5, _NARROWEST)),
    )


def _wider_with_fewer_inputs(widths: Floats) -> Floats:
    patterns = len(widths)
    for pattern in reversed(range(patterns)):
        for bit in range(patterns.bit_length() - 1):
            if not pattern >> bit & 1:
                fuller = _LEAST_COST_OF_A_GAP * widths[pattern | 1 << bit]
                widths[pattern] = np.maximum(widths[pattern], fuller)
    return widths
