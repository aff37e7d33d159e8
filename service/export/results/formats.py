"""Predictions → CSV, Excel or JSON."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, Literal

import orjson

from service.errors import Problem
from service.export.delimited import write_csv
from service.export.results.columns import result_columns
from service.export.results.workbook import write_workbook
from service.intake.options import ImportOptions, Upload
from service.intake.parsed import Cell
from service.intake.tables.sheet import check_size, text_of
from service.prediction.answer import AnswerOptions
from service.prediction.predictor import Predictor
from service.workflows.predict_file import Predictions, predict_upload

FileFormat = Literal["csv", "xlsx", "json"]


def predict_file(
    upload: Upload,
    import_options: ImportOptions,
    predictors: Sequence[Predictor],
    options: AnswerOptions,
    format: FileFormat,
) -> bytes:
    return render(predict_upload(upload, import_options, predictors, options), format)


def render(predictions: Predictions, format: FileFormat) -> bytes:
    return {"csv": _csv, "xlsx": write_workbook, "json": _json}[format](predictions)


def _csv(predictions: Predictions) -> bytes:
    """In the file's own separator and decimal mark. Several sheets share like-named columns."""
    tables = predictions.tables
    total = sum(len(table.rows) for table in tables)
    merged: dict[tuple[bool, str, int], list[Cell | None]] = {}
    if len({table.sheet for table in tables}) > 1:
        merged[True, "sheet", 0] = [table.sheet for table in tables for _ in table.rows]
    start = 0
    for index, table in enumerate(tables):
        repeats: Counter[str] = Counter()
        for column in result_columns(predictions, index):
            repeats[column.name] += 1
            key = (column.added, column.name, repeats[column.name])
            if key not in merged:
                check_size(0, 0, "Ask for xlsx or JSON.", cells=total * len(merged) // 2)
                merged[key] = [None] * total
            merged[key][start : start + len(table.rows)] = column.values
        start += len(table.rows)
    keys = sorted(merged, key=lambda key: key[0])
    rows = zip(*([key[1], *merged[key]] for key in keys), strict=True)
    return write_csv(rows, tables[0].separator, tables[0].decimal)


def _json(predictions: Predictions) -> bytes:
    report = predictions.report.model_dump(mode="json")
    return orjson.dumps({"results": list(_results(predictions)), "report": report})


def _results(predictions: Predictions) -> Iterator[dict[str, Any]]:
    """One for each row and model."""
    for index, table in enumerate(predictions.tables):
        for position, row in enumerate(table.rows):
            about: dict[str, Any] = {"line": row.line, "sample": row.record}
            if table.sheet:
                about["sheet"] = table.sheet
            if table.keys:
                about["cells"] = dict(zip(table.keys, map(text_of, row.cells), strict=False))
            about |= {"borrowed": row.borrowed, "notes": row.notes}
            for answers in predictions.answers:
                target, outcome = answers.target, answers.by_table[index][position]
                measured = row.record.get(target.field)
                yield {
                    **about,
                    "target": target.name,
                    "measured": measured and measured / target.quantity.units[answers.unit],
                    **({"error": outcome.to_json()} if isinstance(outcome, Problem) else outcome),
                }
