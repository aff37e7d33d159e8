"""A group's rows, with their numbers in Soilcast's units."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from service.intake.ags.syntax import Group
from service.intake.journal import Log, quoted
from service.intake.spelling import (
    PLACEHOLDERS,
    density_unit,
    factors,
    find_unit,
    means_missing,
    means_non_plastic,
)
from service.soil.fields import QUANTITIES

_THOUSANDS = re.compile(r"[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
# Exporters lose the superscript, or write it in an encoding of their own.
_LOST_POWER = re.compile(r"(kN/m|Mg/m)[^\x00-\x7f]*")


class _Columns:
    """What the rows of one group share."""

    def __init__(self, group: Group, units: Mapping[str, str], log: Log) -> None:
        self.group, self.log = group, log
        self.places = {heading: index for index, heading in enumerate(group.headings)}
        self.units = {**dict(zip(group.headings, group.units, strict=False)), **units}
        self.factors: dict[str, float | None] = {}
        self.reported: set[tuple[int, str]] = set()

    def find_factor(self, heading: str, field: str, usual: str | None) -> float | None:
        usual = usual or QUANTITIES[field].unit
        stated = self.units.get(heading, "").strip()
        unit = find_unit(field, stated)
        if not usual or means_missing(stated) or stated == "<UNITS>":
            unit = usual
        elif unit is None and (lost := _LOST_POWER.fullmatch(stated)):
            unit = find_unit(field, f"{lost[1]}2") or find_unit(field, f"{lost[1]}3")
        if unit is None:
            reason = (
                f"{heading} is in {quoted(stated)}, which is not a known unit for it. State one "
                f'with the option units, as {{"{heading}": "{usual}"}}.'
            )
            self.log.add("dropped", self.group.line, reason)
        elif unit != usual:
            self.log.add("converted", self.group.line, f"{heading} is converted from {unit}.")
        self.factors[heading] = None if unit is None else factors(field)[unit]
        return self.factors[heading]


@dataclass(slots=True)
class AgsRow:
    line: int
    cells: list[str]
    columns: _Columns

    @property
    def group(self) -> str:
        return self.columns.group.name

    def text(self, heading: str) -> str:
        place = self.columns.places.get(heading)
        return "" if place is None else self.cells[place].strip()

    def number(self, heading: str, like: str, usual: str | None = None) -> float | None:
        """In the unit of the field `like`. `usual` is the AGS dictionary's unit, if another."""
        if not (text := self.text(heading)):
            return None
        try:
            value = float(text)
        except ValueError:
            value = self._unusual_number(heading, text, like)
        if not math.isfinite(value) or value in PLACEHOLDERS:
            return None
        columns = self.columns
        if heading not in columns.factors:
            columns.find_factor(heading, like, usual)
        factor = columns.factors[heading]
        return value if factor == 1 else factor and float(f"{value * factor:.12g}")

    def value(self, heading: str, field: str) -> float | None:
        """A number that is possible for the field. Any other is reported."""
        value, quantity = self.number(heading, field), QUANTITIES[field]
        if value is None or quantity.lowest <= value <= quantity.highest:
            return value
        text = quoted(self.text(heading))
        if quantity.unit == "g/cm3" and density_unit(value) == "kN/m3":
            reason = f"{heading} {text} is read in kN/m3: no soil has that density in Mg/m3."
            self.columns.log.add("converted", self.line, reason, field)
            return round(value * factors(field)["kN/m3"], 4)
        cause = "taken as not tested" if value == 0 else "impossible"
        self.drop(heading, f"{heading} {text} is {cause}.", field)
        return None

    def drop(self, heading: str, reason: str, field: str | None = None) -> None:
        if (self.line, heading) not in self.columns.reported:
            self.columns.reported.add((self.line, heading))
            self.columns.log.add("dropped", self.line, reason, field)

    def _unusual_number(self, heading: str, text: str, field: str) -> float:
        is_stress = QUANTITIES[field].unit == "kPa"
        if _THOUSANDS.fullmatch(text) and (is_stress or QUANTITIES[field].unit == "%"):
            reason = f"{heading} {quoted(text)} is read as {text.replace(',', '')}."
            self.columns.log.add("converted", self.line, reason)
            return float(text.replace(",", ""))
        if heading.endswith("_PDEN") and re.fullmatch(r"#?\d(\.\d+)?#?", text):
            return float(text.strip("#"))  # an assumed particle density is the one the lab used
        if field == "depth_m" and (span := re.fullmatch(r"(\d+\.?\d*) ?- ?\d+\.?\d*", text)):
            return float(span[1])
        if not means_missing(text) and not means_non_plastic(text):
            cause = "a bound, not a measured value" if text[0] in "<>" else "not a number"
            self.drop(heading, f"{heading} {quoted(text)} is {cause}.")
        return math.nan


Groups = Mapping[str, list[AgsRow]]


def rows_by_group(groups: Iterable[Group], units: Mapping[str, str], log: Log) -> Groups:
    rows: dict[str, list[AgsRow]] = defaultdict(list)
    for group in groups:
        columns = _Columns(group, units, log)
        rows[group.name] += [AgsRow(line, cells, columns) for line, cells in group.rows]
    return rows
