"""Held-out predictions for every pattern of inputs → a model's intervals."""

from collections.abc import Sequence
from math import floor, log, sqrt

import numpy as np

from optim.arrays import Floats
from optim.validation import conformal
from optim.validation.shrinkage import nested_variances
from optim.validation.splits import group_weights
from service.errors import InvalidInput
from service.model.inputs import MOISTURE_COLUMN
from service.model.intervals import InputGroup, Intervals, NewSite, Scatter, Widening, site_mark
from service.training.defaults import DOUBT
from service.training.features import own_patterns
from service.training.holdout import ENOUGH_SITES
from service.training.job import HeldOut, Job

_COVERAGES = (
    *(0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.875, 0.9),
    *(0.925, 0.95, 0.96, 0.97, 0.975, 0.98, 0.99, 0.995, 0.999),
)
# Filling a gap adds some doubt, even where the held-out errors are too noisy to show it.
_LEAST_COST_OF_A_GAP = 1.01
_USUAL_MOISTURE_PCT = 25
_NARROWEST, _WIDEST = 1e-3, 20.0


def fit_intervals(job: Job, input_groups: Sequence[InputGroup], unseen: HeldOut) -> Intervals:
    table = job.table
    errors, rows = _errors(unseen, table.measured)
    groups = job.holdout.groups[rows]
    weights = group_weights(groups)
    widening, distances = _widening(errors, table.matrix[rows, MOISTURE_COLUMN], weights)
    count = conformal.effective_rows(weights, groups)
    highest = floor(conformal.highest_coverage(count) * 1000) / 1000
    coverages = np.array([*(level for level in _COVERAGES if level < highest), highest])

    scores = np.abs(errors) / (1 + widening.slope * distances)
    widths = np.array([conformal.conformal_quantiles(s, weights, coverages, count) for s in scores])
    widths = _wider_with_fewer_inputs(np.maximum(widths, _NARROWEST))
    # A pattern's errors include rows that lack more, and the floors only widen. So scale the table
    # until the rows, each with the width that it would be served, are covered as often as stated.
    served = widths[own_patterns(table.matrix[rows], table.extras, input_groups)]
    needed = scores[-1, :, None] / served
    widths *= [
        conformal.conformal_quantiles(needed[:, i], weights, coverages, count)[i]
        for i in range(len(coverages))
    ]
    widths = np.maximum.accumulate(widths.clip(_NARROWEST, _WIDEST), axis=1)
    site, borehole, test = nested_variances(errors[-1], table.sites[rows], table.boreholes[rows])
    return Intervals(
        coverages=coverages.tolist(),
        half_widths=widths.round(4).tolist(),
        widening=widening,
        scatter=Scatter(site=site**0.5, borehole=borehole**0.5, test=max(test**0.5, _NARROWEST)),
        doubt=DOUBT,
        new_site=_new_site(job),
    )


def _errors(unseen: HeldOut, measured: Floats) -> tuple[Floats, np.ndarray]:
    """In ln, (patterns, rows); and those rows' places in the table."""
    with np.errstate(all="ignore"):
        errors = np.log(unseen.by_pattern / measured[unseen.probed])
    # A value at or below zero is refused when served, so no interval has to cover it.
    answered = np.isfinite(errors[-1])
    if answered.sum() < 2:
        detail = "The model gave no positive value on held-out tests. Use the robust preset."
        raise InvalidInput("training_failed", detail)
    errors = np.clip(errors[:, answered], -_WIDEST, _WIDEST)
    return np.where(np.isnan(errors), errors[-1], errors), np.flatnonzero(unseen.probed)[answered]


def _widening(errors: Floats, moisture: Floats, weights: Floats) -> tuple[Widening, Floats]:
    """With each row's distance from the usual moisture content, which most samples have."""
    wetness, known = np.log(moisture), np.isfinite(moisture)
    centre = float(np.median(wetness[known])) if known.any() else log(_USUAL_MOISTURE_PCT)
    distances = np.log1p(np.abs(wetness - centre))
    usual = float(distances[known].mean()) if known.any() else 0.0
    distances[~known] = usual
    # Files hold both kinds of sample: those with every input, and those with the fewest.
    slope = conformal.widening_slope(
        errors[[0, -1]].ravel(), np.tile(distances, 2), np.tile(weights, 2)
    )
    return Widening(centre=centre, slope=slope, usual=usual), distances


def _new_site(job: Job) -> NewSite | None:
    sites = job.holdout.sites
    if sites >= ENOUGH_SITES:
        return None
    # If no test named its site, a sample that names none is taken to be from the same ground.
    names = {sample.label("site") for sample in job.table.samples} - {""} or {""}
    unseen_share = 1 - max(sites - 1, 0) / ENOUGH_SITES
    scatter = job.target.site_scatter * sqrt(unseen_share)
    return NewSite(scatter=scatter, trained_on=sorted(map(site_mark, names)))


def _wider_with_fewer_inputs(widths: Floats) -> Floats:
    patterns = len(widths)
    for pattern in reversed(range(patterns)):
        for bit in range(patterns.bit_length() - 1):
            if not pattern >> bit & 1:
                fuller = _LEAST_COST_OF_A_GAP * widths[pattern | 1 << bit]
                widths[pattern] = np.maximum(widths[pattern], fuller)
    return widths
