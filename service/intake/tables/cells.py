"""A cell's text → a number, without guessing between a decimal mark and a thousands mark."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from service.intake.journal import quoted
from service.intake.parsed import Cell, Percent
from service.intake.spelling import find_unit, means_missing, means_non_plastic

_PLAIN = re.compile(r"-?(?:\d+|\d+\.\d{1,2}|0\.\d+)", re.ASCII)
_DIGITS = r"[-+]?[.,]?\d(?:[\d.,' ]*\d)?[.,]?(?:[eE][-+]?\d+)?"
_NUMBER = re.compile(rf"({_DIGITS})\s*(%|[^\W\d].*|1/.*)?", re.ASCII)
_RANGE = re.compile(r"(\d[\d.,]*)\s*(?:-|to)\s*(\d[\d.,]*)\s*([a-z]*)", re.IGNORECASE)
_GROUPED = {
    mark: re.compile(
        rf"[-+]?(?:\d*|[1-9]\d{{0,2}}(?:[{other}' ]\d{{3}})+)(?:[{mark}]\d*)?(?:[eE][-+]?\d+)?"
    )
    for mark, other in (".,", ",.")
}
_TYPOGRAPHY = str.maketrans(
    "−–\xa0\u202f\u2009’％．，０１２３４５６７８９", "--   '%.,0123456789", "\u200b\ufeff"
)
_PLASTICITY = ("liquid_limit_pct", "plastic_limit_pct", "plasticity_index_pct", "liquidity_index")


@dataclass(frozen=True, slots=True)
class Written:
    """A number in text: its value under each decimal mark that fits, and any unit after it."""

    readings: dict[str, float]
    unit: str | None = None
    note: str | None = None

    @property
    def ambiguous(self) -> bool:
        return len(set(self.readings.values())) > 1


@dataclass(frozen=True, slots=True)
class Unusable:
    reason: str


NON_PLASTIC = Unusable("NP stands for a non-plastic soil.")
Parsed = float | Written | Unusable | None


def parse(cell: Cell, field: str) -> Parsed:
    """None is an empty cell."""
    if isinstance(cell, str):
        if len(cell) < 16 and _PLAIN.fullmatch(cell):
            return float(cell)
        return _parse_text(cell, field) if cell else None
    if isinstance(cell, bool):
        return Unusable(f"{quoted(cell)} is not a number.")
    if isinstance(cell, Percent):
        shown = dict.fromkeys(".,", float(f"{cell * 100:.12g}"))
        return Written(shown, "%") if find_unit(field, "%") else float(cell)
    if isinstance(cell, (int, float)):
        return float(cell)
    return Unusable(
        f"The spreadsheet has turned this cell into a date or time, {cell}. "
        "Format it as a number and type it again."
    )


def _parse_text(cell: str, field: str) -> Parsed:
    text = cell[:100].translate(_TYPOGRAPHY).strip().lstrip("'")
    text = text[2:-1] if text.startswith('="') else text
    note = None
    if field == "depth_m" and (span := _RANGE.fullmatch(text)):
        text, note = f"{span[1]} {span[3]}", f"{quoted(cell)} is a range; its top is used."
    if match := _NUMBER.fullmatch(text):
        unit = find_unit(field, match[2]) if match[2] else None
        readings = {
            mark: float(re.sub(rf"[^\d{mark}eE+-]", "", match[1]).replace(",", "."))
            for mark, pattern in _GROUPED.items()
            if pattern.fullmatch(match[1])
        }
        if readings and (unit or not match[2]):
            return Written(readings, unit, note)
    if field in _PLASTICITY and means_non_plastic(text):
        return NON_PLASTIC
    if text.startswith(("<", ">", "≤", "≥")):
        return Unusable(f"{quoted(cell)} is a bound, not a measured value.")
    if text.startswith("#") and text[1:2].isalpha():
        return Unusable(f"{quoted(cell)} is a spreadsheet error.")
    return None if means_missing(text) else Unusable(f"{quoted(cell)} is not a number.")


def decimal_marks(cells: Iterable[Cell], parsed: Iterable[Parsed]) -> set[str]:
    """The marks that a column's text shows to be decimal ones."""
    marks: set[str] = set()
    for cell, value in zip(cells, parsed, strict=True):
        if isinstance(value, Written):
            if len(value.readings) == 1:
                marks.update(value.readings)
        elif isinstance(value, float) and isinstance(cell, str) and "." in cell:
            marks.add(".")
    return marks
