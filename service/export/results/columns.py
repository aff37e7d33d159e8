"""The columns of a result table: the file's own, then each model's, then the import's notes."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from service.errors import Problem
from service.intake.parsed import Cell, ParsedTable, Row
from service.prediction.answer import Answer
from service.soil.fields import FIELDS, QUANTITIES, RESULTS
from service.soil.quantities import INPUTS
from service.workflows.predict_file import Answers, Predictions

_TITLES = {"id": "Sample", "non_plastic": "Non-plastic"}
_LONG_TEXTS = ("_warnings", "_error", "_model_id")  # they follow the numbers of every target
_DIGITS = 4  # far more than any interval supports


@dataclass(frozen=True, slots=True)
class Column:
    name: str  # heads a CSV column
    title: str  # heads a workbook's
    values: list[Cell | None]
    field: str | None = None
    added: bool = False


def result_columns(predictions: Predictions, index: int) -> list[Column]:
    table = predictions.tables[index]
    columns = list(_own_columns(table) if table.headings else _record_columns(table.rows))
    added = [
        column
        for answers in predictions.answers
        for column in _answer_columns(answers, answers.by_table[index], predictions.coverage)
    ]
    added.sort(key=lambda column: column.name.endswith(_LONG_TEXTS))
    if not table.headings:
        borrowed = [_borrowed(row) for row in table.rows]
        added.append(Column("borrowed_inputs", "Borrowed inputs", list(borrowed)))
    added.append(Column("import_notes", "Import notes", [" ".join(r.notes) for r in table.rows]))
    # A file that was answered before keeps its earlier answers, under their own headings.
    taken, run = {column.name for column in columns}, 1
    while any(taken & {named.name, named.title} for named in _numbered(added, run)):
        run += 1
    return columns + _numbered(added, run)


def _numbered(columns: list[Column], run: int) -> list[Column]:
    name, title = (f"_{run}", f" [{run}]") if run > 1 else ("", "")
    return [replace(c, name=c.name + name, title=c.title + title, added=True) for c in columns]


def _own_columns(table: ParsedTable) -> Iterator[Column]:
    width = len(table.headings)
    # A row with too many cells goes whole into the first, since its columns are not known.
    rows = [
        row.cells
        if len(row.cells) <= width or row.record
        else [table.separator.join(map(str, row.cells))]
        for row in table.rows
    ]
    for index, (heading, field) in enumerate(zip(table.headings, table.fields, strict=True)):
        values = [cells[index] if index < len(cells) else None for cells in rows]
        yield Column(heading, heading, values, field)


def _record_columns(rows: list[Row]) -> Iterator[Column]:
    present = set().union(*(row.record for row in rows))
    for name in (name for name in FIELDS if name in present):
        title = _TITLES.get(name, name.replace("_", " ").capitalize())
        if quantity := QUANTITIES.get(name):
            label = f"Measured {quantity.label.lower()}" if name in RESULTS else quantity.label
            title = titled(label, quantity.unit)
        yield Column(name, title, [row.record.get(name) for row in rows], name)


def titled(label: str, unit: str) -> str:
    return f"{label} ({unit.replace('2', '²').replace('3', '³')})" if unit else label


def _answer_columns(
    answers: Answers, outcomes: list[Answer | Problem], coverage: float
) -> Iterator[Column]:
    def each(read: Callable[[Answer], Cell | None]) -> list[Cell | None]:
        return [None if isinstance(answer, Problem) else read(answer) for answer in outcomes]

    label = answers.target.quantity.label
    stem = answers.target.name.replace("-", "_")
    unit = re.sub(r"\W", "_", f"_{answers.unit}".lower().replace("1/", "per_")).rstrip("_")
    # "Predicted" in a heading is what stops the importer from reading it as a measurement.
    predicted = f"Predicted {label.lower()}"
    yield Column(
        f"predicted_{stem}{unit}",
        titled(predicted, answers.unit),
        each(lambda answer: _rounded(answer["value"])),
    )
    for end, values in (
        ("lower", each(lambda answer: _rounded(answer["interval"]["lower"]))),
        ("upper", each(lambda answer: _rounded(answer["interval"]["upper"]))),
    ):
        title = titled(f"{predicted}, {end} end of {coverage * 100:g}% interval", answers.unit)
        yield Column(f"predicted_{stem}_{end}{unit}", title, values)
    volume_change = each(lambda answer: _rounded(answer.get("mv_m2_per_mn")))
    if any(volume_change):
        yield Column("predicted_mv_m2_per_mn", "Predicted mv (m²/MN)", volume_change)
    details: dict[str, list[Cell | None]] = {
        "coverage": each(lambda answer: answer["interval"]["coverage"]),
        "applicability": each(lambda answer: answer["applicability"]),
        "warnings": each(lambda answer: " ".join(w["message"] for w in answer["warnings"])),
        "error": [answer.detail if isinstance(answer, Problem) else None for answer in outcomes],
        "model_id": each(lambda answer: answer["model"]["id"]),
    }
    for name, detail in details.items():
        yield Column(f"{stem}_{name}", f"{label}: {name.replace('_', ' ')}", detail)


def _rounded(value: float | None) -> float | None:
    return None if value is None else float(f"{value:.{_DIGITS}g}")


def _borrowed(row: Row) -> str:
    by_lender = defaultdict(list)
    for name, lender in row.borrowed.items():
        by_lender[lender].append(INPUTS[name].label.lower() if name in INPUTS else "non-plastic")
    return "; ".join(f"{', '.join(names)} from {lender}" for lender, names in by_lender.items())
