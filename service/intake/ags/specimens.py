"""Where each laboratory result came from, and the index properties measured on it."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from service.intake.ags.rows import AgsRow
from service.intake.journal import Log
from service.soil.sample import Record

MOISTURE, WET, DRY = "moisture_content_pct", "wet_density_g_cm3", "dry_density_g_cm3"
_SPECIMEN_REACH_M = 3
_KEY_HEADINGS = ("LOCA_ID", "SAMP_TOP", "SAMP_REF", "SAMP_TYPE", "SPEC_REF", "SPEC_DPTH")
_REMADE = re.compile(r"remou?ld|compacted|reconstitut", re.IGNORECASE)


class SampleKey(NamedTuple):
    hole: str
    top: float
    reference: str = ""
    type: str = ""

    @property
    def label(self) -> str:
        """As on a log: the hole, the sample's top, and its type and number."""
        return f"{self.hole} {self.top:.2f} m {self.type}{self.reference}".strip()


class SpecimenKey(NamedTuple):
    sample: SampleKey
    reference: str
    depth: float


@dataclass(slots=True)
class Specimen:
    key: SpecimenKey
    line: int
    # Values that were measured together are borrowed together: moisture, density, limits, grading.
    sets: dict[str, Record] = field(default_factory=dict)
    own: Record = field(default_factory=dict)  # never lent: a test's result, its void ratio


def by_specimen(rows: Iterable[AgsRow], log: Log) -> dict[SpecimenKey, list[AgsRow]]:
    grouped: dict[SpecimenKey, list[AgsRow]] = defaultdict(list)
    # Consecutive rows mostly share their key, as the points of a grading curve do.
    columns, places, last, key = None, [0], None, None
    for row in rows:
        if row.columns is not columns:
            columns, last = row.columns, None
            places = [columns.places[name] for name in _KEY_HEADINGS if name in columns.places]
        if (texts := [row.cells[place] for place in places]) != last:
            last, key = texts, _key(row)
        if key:
            grouped[key].append(row)
        else:
            log.add("skipped", row.line, f"This {row.group} row names no hole or no sample depth.")
    return grouped


def _key(row: AgsRow) -> SpecimenKey | None:
    hole, top = row.text("LOCA_ID"), row.value("SAMP_TOP", "depth_m")
    if not hole or top is None:
        return None
    depth = row.number("SPEC_DPTH", "depth_m")
    if depth is None or not top <= depth <= top + _SPECIMEN_REACH_M:
        depth = top
    sample = SampleKey(hole, top, row.text("SAMP_REF"), row.text("SAMP_TYPE"))
    return SpecimenKey(sample, row.text("SPEC_REF"), depth)


def first_value(rows: Iterable[AgsRow], heading: str, name: str) -> float | None:
    return next((value for row in rows if (value := row.value(heading, name)) is not None), None)


def weighed(key: SpecimenKey, rows: list[AgsRow], moisture_heading: str) -> Specimen:
    """A specimen with the moisture content and the densities that its rows give."""
    group, specimen = rows[0].group, Specimen(key, rows[0].line)
    if moisture := first_value(rows, moisture_heading, MOISTURE):
        specimen.sets["moisture"] = {MOISTURE: moisture}
    wet, dry = first_value(rows, f"{group}_BDEN", WET), first_value(rows, f"{group}_DDEN", DRY)
    if wet and dry and dry > wet:
        rows[0].drop("densities", f"Dry density {dry:g} is above wet density {wet:g}.", DRY)
    elif wet or dry:
        specimen.sets["density"] = {name: v for name, v in ((WET, wet), (DRY, dry)) if v}
    return specimen


def is_remade(rows: Iterable[AgsRow]) -> bool:
    """A remark counts only where the condition is not stated."""
    return any(
        _REMADE.search(row.text(f"{row.group}_COND") or row.text(f"{row.group}_REM"))
        for row in rows
    )


def in_sequence(rows: list[AgsRow], heading: str) -> list[tuple[int | None, AgsRow]]:
    """Rows with their stage or increment number, in its order; unnumbered ones come first."""
    matches = (re.search(r"\d{1,9}", row.text(heading)) for row in rows)
    numbered = zip((int(match[0]) if match else None for match in matches), rows, strict=True)
    return sorted(numbered, key=lambda pair: pair[0] or 0)
