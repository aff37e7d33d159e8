"""Gravel, sand, silt, clay and fines, from the laboratory's summary or from its curve."""

import bisect
import functools
import math
import re
from collections import defaultdict
from collections.abc import Iterator

from service.intake.ags.groups import Groups, Run
from service.intake.ags.headings import SPECIMEN_KEY
from service.intake.ags.natural import is_left_out
from service.intake.ags.rows import AgsRow
from service.intake.ags.specimens import (
    Specimen,
    SpecimenKey,
    by_specimen,
    new_specimen,
    specimen_key,
)
from service.intake.measures import FINES, GRAVEL
from service.soil.derivation import GRADING_SUM
from service.soil.quantities import GRADING
from service.soil.sample import Record

_PERCENT = "sand_pct"  # lends its unit and its range
_SUMMARY = [f"GRAG_{name}" for name in ("VCRE", "GRAV", "SAND", "SILT", "CLAY", "FINE")]
_BOUNDARIES_M = (2e-3, 63e-6, 2e-6)  # the tops of sand, silt and clay
_FINEST_SIEVE_M = 50e-6
# Sieves fall near a boundary, not on it: 60 µm and the American 75 µm both stand for 63 µm.
_SAME_SIZE = math.log(1.2)
_FIVE_MICRONS = re.compile(r"(?<![\d.])5 ?(?:[uµμ]m|micron)|0[.,]005 ?mm|\bD ?422\b", re.IGNORECASE)
_COARSER_CLAY = (
    "The clay fraction is taken at 5 µm, where the models expect 2 µm. It reads some points high."
)


def grading_specimens(groups: Groups) -> Iterator[Specimen]:
    summaries = by_specimen(groups["GRAG"])
    curves: dict[SpecimenKey, list[Run]] = defaultdict(list)
    for run in (*groups.runs("GRAT", SPECIMEN_KEY), *groups.runs("GRAD", SPECIMEN_KEY)):
        if key := specimen_key(run.first):
            curves[key].append(run)
    for key in summaries | curves:
        summary = summaries.get(key, [])
        if is_left_out(summary):
            continue
        specimen = new_specimen(key, summary or [curves[key][0].first])
        grading = _grading(summary, curves.get(key, []))
        fractions, shares = sum([grading.get(name, 0) for name in GRADING]), [0, *grading.values()]
        if fractions > GRADING_SUM or min(shares) < 0 or max(shares) > 100:
            specimen.row.report("dropped", "The grading's fractions do not add up.")
        elif any(grading.values()):
            specimen.sets["grading"] = grading
        yield specimen


def _grading(summary: list[AgsRow], curve: list[Run]) -> Record:
    stated = max(map(_from_summary, summary), key=len, default={})
    coarser = "clay_pct" in stated and _is_at_five_microns(
        f"{summary[0].text('GRAG_METH')} {summary[0].text('GRAG_REM')}"
    )
    if curve and (coarser or (_fractions(stated) < len(GRADING) and _may_add(curve, stated))):
        drawn = _from_curve(curve)
        if _fractions(drawn) > _fractions(stated) or (coarser and "clay_pct" in drawn):
            return drawn
        stated = {name: drawn[name] for name in (FINES, GRAVEL) if name in drawn} | stated
    if coarser:
        summary[0].report("note", _COARSER_CLAY, "clay_pct")
    return stated


@functools.lru_cache(maxsize=64)
def _is_at_five_microns(method: str) -> bool:
    return bool(_FIVE_MICRONS.search(method))


def _may_add(curve: list[Run], stated: Record) -> bool:
    """A sieve curve adds nothing to a summary of its sand, gravel and fines."""
    if not (stated.get(FINES) and GRAVEL in stated and "sand_pct" in stated):
        return True
    return any(min(filter(None, _sizes(run)), default=1) < _FINEST_SIEVE_M for run in curve)


def _sizes(run: Run) -> list[float | None]:
    return run.numbers(f"{run.columns.group.name}_SIZE", "depth_m", "mm")


def _fractions(grading: Record) -> int:
    return len(grading.keys() & GRADING)


def _from_summary(row: AgsRow) -> Record:
    stated_values = [row.value(heading, _PERCENT) for heading in _SUMMARY]
    cobbles, gravel, sand, silt, clay, fines = stated_values
    if gravel is not None:
        gravel = min(round(gravel + (cobbles or 0), 1), 100)
    if not fines and silt is not None:
        fines = min(round(silt + (clay or 0), 1), 100)
    if not fines and gravel is not None and sand is not None and gravel + sand:
        fines = max(round(100 - gravel - sand, 1), 0)
    if clay is None:
        silt = None  # with no sedimentation test, the column holds all the fines
    values = zip((*GRADING, FINES, GRAVEL), (sand, silt, clay, fines, gravel), strict=True)
    stated = {name: value for name, value in values if value is not None}
    return stated if any(stated.values()) else {}


def _from_curve(curve: list[Run]) -> Record:
    points = []
    for run in curve:
        shares = run.numbers(f"{run.columns.group.name}_PERP", _PERCENT)
        pairs = zip(_sizes(run), shares, strict=True)
        points += [
            (size, share) for size, share in pairs if size and size > 0 and share is not None
        ]
    points.sort()
    if not any(passing for _, passing in points):
        return {}
    sand, fines, clay = (_passing(points, size) for size in _BOUNDARIES_M)
    spans = ((sand, fines), (fines, clay), (clay, 0.0), (fines, 0.0), (100.0, sand))
    return {
        name: round(top - bottom, 1)
        for name, (top, bottom) in zip((*GRADING, FINES, GRAVEL), spans, strict=True)
        if top is not None and bottom is not None
    }


def _passing(points: list[tuple[float, float]], size: float) -> float | None:
    """Interpolates in log size, and goes beyond the curve only where it has reached 0 or 100."""
    above = bisect.bisect_left(points, (size, -math.inf))
    if above in (0, len(points)):
        nearest, passing = points[0 if above == 0 else -1]
        settled = passing <= 0 if above == 0 else passing >= 100
        return passing if settled or abs(math.log(nearest / size)) <= _SAME_SIZE else None
    (x0, y0), (x1, y1) = points[above - 1], points[above]
    return y0 + (y1 - y0) * math.log(size / x0) / math.log(x1 / x0)
