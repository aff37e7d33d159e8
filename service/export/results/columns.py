"""The columns of a result table: the file's own, then each model's, then the import's notes."""

from collections import defaultdict
from dataclasses import replace

from service.export.results.answer_columns import answer_columns
from service.export.results.column import Column
from service.export.results.predictions import Predictions
from service.export.results.sample_columns import (
    further_columns,
    own_columns,
    record_columns,
)
from service.intake.parsed import Row
from service.intake.tables.vocabulary import field_label

# They follow the numbers of every target.
_LONG_TEXTS = ("_warnings", "_error", "_model_id", "_calibration", "_explanation", "_correlations")


def result_columns(predictions: Predictions, index: int) -> list[Column]:
    table, units = predictions.tables[index], predictions.units
    if table.headings:
        columns = [*own_columns(table, units), *further_columns(table, units)]
    else:
        columns = list(record_columns(table.rows, units))
    added = [
        column
        for answers in predictions.answers
        for column in answer_columns(predictions, answers, index)
    ]
    added.sort(key=lambda column: column.name.endswith(_LONG_TEXTS))
    if not table.headings or any(row.borrowed for row in table.rows):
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


def _borrowed(row: Row) -> str:
    by_lender = defaultdict(list)
    for name, lender in row.borrowed.items():
        label = field_label(name)
        by_lender[lender].append(label if label.isupper() else label.lower())
    return "; ".join(f"{', '.join(names)} from {lender}" for lender, names in by_lender.items())
