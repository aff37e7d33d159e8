"""Moisture, density, limits and grading, from the groups of either AGS version."""

import bisect
import math
from collections.abc import Iterator

from service.intake.ags.rows import AgsRow, Groups
from service.intake.ags.specimens import Specimen, by_specimen, first_value, is_remade, weighed
from service.intake.journal import Log
from service.intake.spelling import means_non_plastic
from service.soil.quantities import GRADING
from service.soil.sample import Record

LIQUID, PLASTIC = "liquid_limit_pct", "plastic_limit_pct"
_MOISTURE_HEADINGS = {"LNMC": "LNMC_MC", "LDEN": "LDEN_MC", "CLSS": "CLSS_NMC", "LLPL": ""}
_HIGHEST_SUM_PCT = 102  # rounding
_BOUNDARIES_M = (2e-3, 63e-6, 2e-6)  # the tops of sand, silt and clay
# Sieves and hydrometer readings fall near a boundary, not on it: 60 µm stands for 63 µm.
_SAME_SIZE = math.log(1.1)


def index_specimens(groups: Groups, log: Log) -> Iterator[Specimen]:
    for group, moisture_heading in _MOISTURE_HEADINGS.items():
        for key, rows in by_specimen(groups[group], log).items():
            specimen = weighed(key, rows, moisture_heading)
            if group == "LDEN" and is_remade(rows):
                log.add("skipped", specimen.line, "The specimen was remoulded or recompacted.")
                continue
            if group in ("CLSS", "LLPL") and (limits := _limits(rows, group)):
                specimen.sets["limits"] = limits
            yield specimen

    summaries = by_specimen(groups["GRAG"], log)
    curves = by_specimen([*groups["GRAT"], *groups["GRAD"]], log)
    for key in summaries | curves:
        first = (summaries.get(key) or curves[key])[0]
        grading = _summary(summaries.get(key, []))
        if len(grading) < len(GRADING) and key in curves:
            grading = max(grading, _from_curve(curves[key]), key=len)
        if sum(grading.values()) > _HIGHEST_SUM_PCT or min(grading.values(), default=0) < 0:
            first.drop("grading", "The grading is impossible: its fractions do not add up.")
        elif any(grading.values()):
            yield Specimen(key, first.line, {"grading": grading})


def _limits(rows: list[AgsRow], group: str) -> Record:
    liquid = first_value(rows, f"{group}_LL", LIQUID)
    plastic = first_value(rows, f"{group}_PL", PLASTIC)
    if liquid and plastic and plastic > liquid:
        reason = f"Plastic limit {plastic:g} is above liquid limit {liquid:g}."
        rows[0].drop("limits", reason, PLASTIC)
        return {}
    texts = (row.text(f"{group}_{name}") for row in rows for name in ("LL", "PL", "PI"))
    if not plastic and any(text and means_non_plastic(text) for text in texts):
        return {"non_plastic": True} | ({LIQUID: liquid} if liquid else {})
    return {name: value for name, value in ((LIQUID, liquid), (PLASTIC, plastic)) if value}


def _summary(rows: list[AgsRow]) -> Record:
    values = {name: first_value(rows, f"GRAG_{name[:4].upper()}", name) for name in GRADING}
    if values["clay_pct"] is None:
        values["silt_pct"] = None  # with no sedimentation test, the column holds all the fines
    stated = {name: value for name, value in values.items() if value is not None}
    return stated if any(stated.values()) else {}


def _from_curve(rows: list[AgsRow]) -> Record:
    size_heading, passing_heading = f"{rows[0].group}_SIZE", f"{rows[0].group}_PERP"
    points = []
    for row in rows:
        size = row.number(size_heading, "depth_m", "mm")
        passing = row.number(passing_heading, "sand_pct")
        if size and size > 0 and passing is not None:
            points.append((math.log(size), passing))
    points.sort()
    if not any(passing for _, passing in points):
        return {}
    tops = [_passing(points, math.log(size)) for size in _BOUNDARIES_M]
    return {
        name: round(top - bottom, 1)
        for name, top, bottom in zip(GRADING, tops, [*tops[1:], 0.0], strict=True)
        if top is not None and bottom is not None
    }


def _passing(points: list[tuple[float, float]], size: float) -> float | None:
    """Interpolates in log size, and goes beyond the curve only where it has reached 0 or 100."""
    above = bisect.bisect_left(points, (size, -math.inf))
    if above in (0, len(points)):
        nearest, passing = points[0 if above == 0 else -1]
        settled = passing <= 0 if above == 0 else passing >= 100
        return passing if settled or abs(nearest - size) <= _SAME_SIZE else None
    (x0, y0), (x1, y1) = points[above - 1], points[above]
    return y0 + (y1 - y0) * (size - x0) / (x1 - x0)
