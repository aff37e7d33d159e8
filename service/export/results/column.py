"""One column of a result table."""

import re
from dataclasses import dataclass

from service.intake.parsed import Cell


@dataclass(frozen=True, slots=True)
class Column:
    name: str  # heads a CSV column
    title: str  # heads a workbook's
    values: list[Cell | None]
    field: str | None = None
    added: bool = False


def titled(label: str, unit: str) -> str:
    return f"{label} ({unit.replace('2', '²').replace('3', '³')})" if unit else label


def suffix(unit: str) -> str:
    """How a CSV heading ends in this unit: _kpa, _per_mpa."""
    return re.sub(r"\W", "_", f"_{unit}".lower().replace("1/", "per_")).rstrip("_")
