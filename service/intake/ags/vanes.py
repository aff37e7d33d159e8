"""Undrained strength from vanes, fall cones and penetrometers, on a sample or in the ground."""

import re
from collections import Counter
from collections.abc import Iterator

from service.intake.ags.groups import Groups
from service.intake.ags.natural import natural
from service.intake.ags.rows import AgsRow
from service.intake.ags.specimens import (
    SampleKey,
    Specimen,
    SpecimenKey,
    by_specimen,
    first_value,
    report_rivals,
    weighed,
)
from service.intake.measures import STRENGTH
from service.soil.measurements import STRENGTH_TESTS
from service.soil.sample import Record

# The heading of each result, its kind of test, and the heading of its own moisture content
_ON_A_SAMPLE = (
    ("LVAN_VNPK", "hand_vane", "LVAN_MC"),
    ("LFCN_FCPK", "fall_cone", "LFCN_WC"),
    ("LPEN_PPEN", "penetrometer", "LPEN_MC"),
    ("CLSS_VNPK", "hand_vane", ""),
    ("CLSS_HVP", "hand_vane", ""),
    ("CLSS_PPEN", "penetrometer", ""),
)
_DIAL_UNITS_KPA = (95, 101)  # tsf, kgf/cm2 and bar
_IN_SITU = ("IVAN_IVAN", "IVAN_IPEN", "IPEN_IPEN")
# As a log prints it: "V92 (30)kPa" is a vane's peak and residual, "PP120kPa" a penetrometer's.
_AS_PRINTED = re.compile(r"(HV|V|PP) ?=? ?([\d.]+\+?) ?(?:\([\d.]+\))? ?(?:kPa)?", re.IGNORECASE)
_PENETROMETER = re.compile(r"^(?:PP|HP)\b|penetrometer", re.IGNORECASE)
_BY_HAND = re.compile(r"\b(?:HS?V|TV|hand|torvane|pilcon|pocket)|^(?:FIELD|V)\b", re.IGNORECASE)
_DOWN_A_HOLE = re.compile(r"borehole|\b(?:CPT|FVT?)\b|penetration|field vane", re.IGNORECASE)
_PIT = re.compile(r"(?:TP|IP|OP|HP|HDP|TT|EXP)\b", re.IGNORECASE)


def vane_specimens(groups: Groups) -> Iterator[Specimen]:
    for heading, test, moisture_heading in _ON_A_SAMPLE:
        tested = groups[heading[:4]] if moisture_heading else groups.where(heading)
        for key, rows in by_specimen(natural(tested, STRENGTH)).items():
            report_rivals(rows, heading)
            own_row = Specimen(key, rows[0])
            specimen = weighed(key, rows, moisture_heading) if moisture_heading else own_row
            if strength := first_value(rows, heading, STRENGTH):
                specimen.results = _result(rows[0], heading, test, strength)
            yield specimen
    yield from _in_situ(groups)


def _in_situ(groups: Groups) -> Iterator[Specimen]:
    vanes = groups["IVAN"]
    pits = (
        [*groups.where("LOCA_TYPE", _is_pit), *groups.where("HOLE_TYPE", _is_pit)] if vanes else []
    )
    pit_names = {row.text("LOCA_ID") for row in pits}
    readings = Counter((row.text("LOCA_ID"), row.text("IVAN_DPTH")) for row in vanes)
    for heading in _IN_SITU:
        for row in groups.where(heading):
            prefix = _strip_printed(row, heading)
            if not (strength := row.value(heading, STRENGTH)):
                continue
            hole, depth = row.text("LOCA_ID"), row.value(f"{row.group}_DPTH", "depth_m")
            if not hole or depth is None:
                row.report("skipped", "The test names no hole or no depth.", STRENGTH)
                continue
            # A vane that is pushed below a borehole cannot be turned twice at one depth.
            in_reach = hole in pit_names or readings[hole, row.text("IVAN_DPTH")] > 1
            test = _kind(row, heading, prefix, in_reach)
            number = row.text(f"{row.group}_TESN")
            key = SpecimenKey(
                SampleKey(hole, depth, f" {number}", test.replace("_", " ")), "", depth
            )
            yield Specimen(key, row, results=_result(row, heading, test, strength))


def _result(row: AgsRow, heading: str, test: str, strength: float) -> Record:
    if test == "penetrometer" and _DIAL_UNITS_KPA[0] < row.factor(heading) < _DIAL_UNITS_KPA[1]:
        reason = (
            f"{heading} is in a dial's unit, so it is taken as compressive strength, and halved."
        )
        row.report("converted", reason)
        strength /= 2
    return {STRENGTH_TESTS[test].quantity.name: strength}


def _is_pit(row: AgsRow) -> bool:
    return bool(_PIT.match(row.text(f"{row.group}_TYPE")))


def _strip_printed(row: AgsRow, heading: str) -> str:
    """Leaves the number in its cell, and returns the letters that stood before it."""
    if not (printed := _AS_PRINTED.fullmatch(row.text(heading))):
        return ""
    row.set_text(heading, printed[2])
    return printed[1]


def _kind(row: AgsRow, heading: str, prefix: str, in_reach: bool) -> str:
    if heading != "IVAN_IVAN":
        return "penetrometer"
    stated = row.meaning("IVAN_TYPE") or row.text("IVAN_TYPE")
    for text in (prefix, stated, row.text("IVAN_REM")):
        if _PENETROMETER.search(text):
            return "penetrometer"
        if _BY_HAND.search(text) and text.lower() != "field vane":
            return "hand_vane"
        if _DOWN_A_HOLE.search(text):
            return "field_vane"
    return "hand_vane" if in_reach else "field_vane"
