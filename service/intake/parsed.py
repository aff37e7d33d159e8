"""What a reader makes of one file."""

from dataclasses import dataclass, field
from datetime import date, time, timedelta

from service.errors import InvalidInput
from service.ground.investigation import Location
from service.soil.sample import Record, Sample

Cell = str | float | bool | date | time | timedelta


class Percent(float):
    """A workbook's 0.35 that is shown as 35%."""


@dataclass(slots=True)
class Row:
    """A sample that passed its checks, or the reason why a row of the file is not one."""

    line: int
    record: Record
    outcome: Sample | InvalidInput
    cells: list[Cell] = field(default_factory=list)  # a table's own, untouched
    borrowed: dict[str, str] = field(default_factory=dict)  # input → the sample that gave it
    notes: list[str] = field(default_factory=list)


@dataclass(slots=True)
class ParsedTable:
    rows: list[Row]
    sheet: str | None = None
    headings: list[str] = field(default_factory=list)  # none for an AGS file
    keys: list[str] = field(default_factory=list)  # the headings, each made distinct
    fields: list[str | None] = field(default_factory=list)  # what each column was read as
    strength_test: str | None = None
    separator: str = ","
    decimal: str = "."
    locations: list[Location] = field(default_factory=list)  # site "" where the file names none
    file: str = ""
