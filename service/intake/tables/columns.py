"""Decides which column gives which field."""

from collections import defaultdict
from dataclasses import dataclass, field

from service.intake.journal import Log, quoted
from service.intake.options import ImportOptions
from service.intake.parsed import Cell
from service.intake.report import ColumnReport
from service.intake.spelling import squash
from service.intake.tables.cells import Parsed, Written, parse
from service.intake.tables.headings import Meaning, Recogniser, names_of
from service.intake.tables.layout import Block
from service.intake.tables.sheet import text_of
from service.soil.fields import QUANTITIES, RESULTS
from service.text import storable

STRENGTH = "shear_strength_kpa"
_GRADING_COEFFICIENTS = {"cc", "cz", "d10", "d60", "d10mm", "d60mm"}


@dataclass(slots=True)
class Column:
    parts: list[str]
    meaning: Meaning
    cells: list[Cell]
    report: ColumnReport
    values: list[Parsed] = field(default_factory=list)

    @property
    def name(self) -> str:
        return quoted(self.report.heading)

    def leave_out(self, note: str) -> None:
        self.report.field, self.report.note = None, note


def choose_columns(block: Block, recognise: Recogniser, options: ImportOptions) -> list[Column]:
    """Every column of the block; those in use have `report.field` set."""
    headings = _distinct([" ".join(parts) for parts in block.headings])
    columns = []
    for index, (parts, heading) in enumerate(zip(block.headings, headings, strict=True)):
        meaning = recognise([heading] if heading in recognise.mapping else parts, headings)
        recognise.seen.update(map(squash, (heading, *names_of(parts))))
        cells = [row[index] if index < len(row) else "" for _, row in block.body]
        examples = [storable(text[:40]) for text in map(text_of, cells[:50]) if text][:3]
        report = ColumnReport(
            heading=heading, field=meaning.field, examples=examples, note=meaning.note
        )
        column = Column(parts, meaning, cells, report)
        if meaning.field in QUANTITIES:
            column.values = [parse(cell, meaning.field) for cell in cells]
        _rule_out(column, headings, options)
        columns.append(column)
    return columns


def _distinct(headings: list[str]) -> list[str]:
    """Blank and repeated headings get their column's number, so that a mapping can name them."""
    return [
        storable(heading)
        if heading and heading not in headings[:index]
        else f"{storable(heading[:150])} column {index + 1}".strip()
        for index, heading in enumerate(headings)
    ]


def _rule_out(column: Column, headings: list[str], options: ImportOptions) -> None:
    meaning, spelled = column.meaning, squash(column.report.heading)
    if meaning.field in RESULTS and "predicted" in spelled:
        column.leave_out("A predicted value is never read as a measured one.")
    elif meaning.mapped:
        return
    elif meaning.test and meaning.test != options.strength_test:
        column.leave_out(f"These are {meaning.test} results: choose that strength_test for them.")
    elif (
        column.report.heading == "Cu"
        and not options.units.keys() & {column.report.heading, STRENGTH}
        and not _GRADING_COEFFICIENTS.isdisjoint(map(squash, headings))
    ):
        column.leave_out("With no unit, beside Cc or D60, this is the uniformity coefficient.")


def settle_rivals(columns: list[Column], line: int, log: Log) -> None:
    """Leaves one column to each field, or reports that only the user can choose."""
    claims: dict[str, list[Column]] = defaultdict(list)
    for column in columns:
        if column.report.field:
            claims[column.report.field].append(column)
    for name, rivals in claims.items():
        best, *others = sorted(rivals, key=_preference)
        for other in others:
            tied = _preference(other) == _preference(best)
            if tied and name in QUANTITIES and other.values != best.values:
                message = (
                    f"Columns {best.name} and {other.name} both give {name}. Delete one, or "
                    f"ignore it with the mapping {{{other.name}: null}}."
                )
                log.add("error", line, message, name)
            other.leave_out(f"Column {best.name} gives {name}.")


def _preference(column: Column) -> tuple[bool, bool, int]:
    numbers = (isinstance(value, (float, Written)) for value in column.values)
    empty = not any(numbers if column.values else map(text_of, column.cells))
    # Beside a strength that has its unit, a bare Cu is the uniformity coefficient.
    return empty, column.report.heading == "Cu" and not column.meaning.mapped, column.meaning.rank
