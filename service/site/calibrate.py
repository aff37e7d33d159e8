"""A model and a few local tests → a model for that site."""

from collections.abc import Sequence
from importlib.metadata import version
from math import hypot
from typing import Literal

import numpy as np

from optim.arrays import Floats, Integers
from optim.validation.shrinkage import Correction, Spreads, fit_correction
from optim.validation.splits import group_folds
from service.errors import refusal
from service.model.document import LINEAGE_STEPS, ModelDocument, parse_document
from service.model.equation import Adjustment
from service.model.evaluator import Evaluator
from service.model.history import Calibration
from service.model.inputs import input_matrix
from service.model.intervals import Intervals, Scatter
from service.prediction.explain import typical_output
from service.prediction.plausibility import OUTSIDE, number_findings, soil_type_finding
from service.soil.sample import Sample
from service.soil.targets import TARGETS
from service.training.outcome import Trained
from service.training.rows import TrainingRows, training_rows
from service.training.spec import tested_samples

_SLOPE_SPREAD = 0.15  # how far a site's ln(measured) against ln(predicted) departs from 1 to 1
_SLOPE_LIMITS = (0.25, 2.0)
# A site's offset, as a share of the scatter within it: the least that is assumed, and what is
# assumed of a parent that was never validated across sites
_LEAST_OFFSET, _UNKNOWN_OFFSET = 0.2, 0.7
_LEFT_OUT_FOLDS = 20


def calibrate(
    parent: ModelDocument, parent_id: str, samples: Sequence[Sample], measurement: str | None = None
) -> Trained:
    """Shifts and tilts the parent's ln(value) toward the tests, as far as they warrant."""
    evaluator = Evaluator(parent.equation)
    tested = tested_samples(parent.target, samples)
    table = training_rows(parent.target, _usable(parent, evaluator, tested))
    _check_lineage(parent, table)
    before = np.log(evaluator.values(input_matrix(table.samples, parent.equation.particle_density)))
    errors = np.log(table.measured) - before
    with np.errstate(all="ignore"):
        pivot = float(evaluator.logs(typical_output(evaluator))[0])
    # The line turns about the parent's average soil, which a `paper` model may not have.
    pivot = pivot if before.min() - 5 < pivot < before.max() + 5 else float(before.mean())
    positions, clusters = before - pivot, _clusters(table)

    spreads = _spreads(parent)
    correction = fit_correction(errors, positions, clusters, spreads)
    shifts = _shifts(correction, positions)
    left_out, folds, unseen_shifts = _leave_out(errors, positions, clusters, spreads)
    step = Calibration(
        parent_id=parent_id,
        data_sha256=table.checksum(),
        tests=len(table),
        boreholes=table.named("borehole"),
        unused=len(tested) - len(table),
        factor=float(np.exp(shifts.mean())),
        error_before=_root_mean_square(errors),
        error_after=_root_mean_square(errors - unseen_shifts) if left_out else None,
        left_out=left_out,
        product_version=version("soilcast"),
    )
    adjustment = _compose(parent.equation.adjustment, correction, pivot)
    changes = {
        "measurement": measurement or parent.measurement,
        "equation": parent.equation.model_copy(update={"adjustment": adjustment}),
        "intervals": _intervals(parent.intervals, correction),
        "lineage": [*parent.lineage, step],
    }
    document = parse_document(parent.model_copy(update=changes).model_dump())
    fitted, held_out = np.exp(before + shifts), np.exp(before + unseen_shifts)
    return Trained(document, table.results(fitted, held_out, folds))


def _usable(parent: ModelDocument, evaluator: Evaluator, tested: list[Sample]) -> list[Sample]:
    """Tests beyond the parent's ranges count: such ground needs calibration most."""
    target = TARGETS[parent.target]
    if not tested:
        raise refusal("no_tests", target.field, f"No sample has {target.field}.")
    values = evaluator.values(input_matrix(tested, parent.equation.particle_density)).tolist()
    usable, reasons = [], []
    for sample, value in zip(tested, values, strict=True):
        findings = [
            *number_findings(sample),
            soil_type_finding(sample, target, parent.domain.soil_types),
        ]
        if faults := [each[1]["message"] for each in findings if each and each[0] == OUTSIDE]:
            reasons += faults
        elif not 1e-9 < value < 1e9:
            reasons.append("The model gives no possible value for it.")
        else:
            usable.append(sample)
    if not usable:
        message = f"None of the tests can be used. The first: {reasons[0]}"
        raise refusal("no_tests", target.field, message)
    return usable


def _check_lineage(parent: ModelDocument, table: TrainingRows) -> None:
    earlier = (parent.provenance.data_sha256, *(step.data_sha256 for step in parent.lineage))
    if table.checksum() in earlier:
        message = (
            "This model already rests on these tests; using them again would count them twice."
        )
        raise refusal("tests_already_used", "samples", message)
    if len(parent.lineage) == LINEAGE_STEPS:
        message = (
            f"This model has {LINEAGE_STEPS} calibrations. Calibrate the first with all tests."
        )
        raise refusal("lineage_too_long", "model", message)


def _clusters(table: TrainingRows) -> Integers:
    """A test with no borehole stands alone."""
    alone = len(table) + np.arange(len(table))
    labelled = np.where(table.has("borehole"), table.boreholes, alone)
    return np.unique(labelled, return_inverse=True)[1]


def _spreads(parent: ModelDocument) -> Spreads:
    scatter = parent.intervals.scatter
    share = _LEAST_OFFSET if parent.metrics.validation.split == "site" else _UNKNOWN_OFFSET
    offset = max(scatter.site, share * hypot(scatter.borehole, scatter.test))
    return Spreads(offset, _SLOPE_SPREAD, scatter.borehole, scatter.test)


def _tilt(correction: Correction) -> float:
    return min(max(1 + correction.slope, _SLOPE_LIMITS[0]), _SLOPE_LIMITS[1])


def _shifts(correction: Correction, positions: Floats) -> Floats:
    return correction.offset + (_tilt(correction) - 1) * positions


def _leave_out(
    errors: Floats, positions: Floats, clusters: Integers, spreads: Spreads
) -> tuple[Literal["borehole", "test"] | None, Integers, Floats]:
    """What was left out, each test's fold, and its shift from the other folds alone."""
    by_borehole = 0 < clusters.max() < len(errors) - 1
    groups = clusters if by_borehole else np.arange(len(errors))
    folds = group_folds(groups, _LEFT_OUT_FOLDS, np.random.default_rng(0))
    shifts = np.full(len(errors), np.nan)
    if len(errors) == 1:
        return None, folds, shifts
    for fold in range(folds.max() + 1):
        kept = folds != fold
        correction = fit_correction(errors[kept], positions[kept], clusters[kept], spreads)
        shifts[~kept] = _shifts(correction, positions[~kept])
    return "borehole" if by_borehole else "test", folds, shifts


def _compose(earlier: Adjustment, correction: Correction, pivot: float) -> Adjustment:
    tilt = _tilt(correction)
    intercept = pivot + correction.offset + tilt * (earlier.intercept - pivot)
    return Adjustment.model_construct(intercept=intercept, slope=tilt * earlier.slope)


def _intervals(parent: Intervals, correction: Correction) -> Intervals:
    """The site's share of the scatter gives way to the doubt left in the correction."""
    old = parent.scatter
    new = Scatter.model_construct(
        site=correction.doubt,
        borehole=old.borehole * correction.noise_scale,
        test=max(old.test * correction.noise_scale, 1e-3),
    )
    ratio = hypot(new.site, new.borehole, new.test) / hypot(old.site, old.borehole, old.test)
    # What a gap in the inputs adds to the error is no smaller for knowing the site.
    widths = np.array(parent.half_widths)
    widths = np.sqrt(
        np.maximum(widths**2 + (ratio**2 - 1) * widths[-1] ** 2, (ratio * widths) ** 2)
    )
    widths = np.minimum(np.maximum.accumulate(widths, axis=1), 100)
    return parent.model_copy(update={"half_widths": widths.tolist(), "scatter": new})


def _root_mean_square(errors: Floats) -> float:
    return float(np.sqrt(np.mean(errors**2)))
