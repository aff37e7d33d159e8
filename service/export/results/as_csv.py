"""Predictions → CSV."""

from collections import Counter

from service.export.delimited import write_csv
from service.export.results.columns import result_columns
from service.export.results.predictions import Predictions
from service.intake.parsed import Cell
from service.intake.tables.sheet import check_size

# Whether it was added, its name, and its count among the table's columns of that name
_Key = tuple[bool, str, int]


def write_results_csv(predictions: Predictions) -> bytes:
    """In the file's own separator and decimal mark. Several tables share like-named columns."""
    tables = predictions.tables
    merged = _sources(predictions) | _merged_columns(predictions)
    keys = sorted(merged, key=lambda key: key[0])
    header = [name for _, name, _ in keys]
    losses = [
        [f"NOT READ: {file.name}. {file.reason}", *[""] * (len(keys) - 1)]
        for file in predictions.report.unread_files
    ]
    rows = zip(*(merged[key] for key in keys), strict=True)
    return write_csv([header, *losses, *rows], tables[0].separator, tables[0].decimal)


def _sources(predictions: Predictions) -> dict[_Key, list[Cell | None]]:
    tables = predictions.tables
    sources: dict[_Key, list[Cell | None]] = {}
    if len(predictions.report.files) > 1:
        sources[True, "source_file", 0] = [table.file for table in tables for _ in table.rows]
    if len({table.sheet for table in tables}) > 1:
        sources[True, "sheet", 0] = [table.sheet for table in tables for _ in table.rows]
    return sources


def _merged_columns(predictions: Predictions) -> dict[_Key, list[Cell | None]]:
    total = sum(len(table.rows) for table in predictions.tables)
    merged: dict[_Key, list[Cell | None]] = {}
    start = 0
    for index, table in enumerate(predictions.tables):
        repeats: Counter[str] = Counter()
        for column in result_columns(predictions, index):
            repeats[column.name] += 1
            key = (column.added, column.name, repeats[column.name])
            if key not in merged:
                check_size(0, 0, "Ask for xlsx or JSON.", cells=total * len(merged) // 2)
                merged[key] = [None] * total
            merged[key][start : start + len(table.rows)] = column.values
        start += len(table.rows)
    return merged
