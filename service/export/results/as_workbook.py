"""Predictions → a workbook: a sheet for each table, and a sheet of notes."""

import functools
import io
import math
import re
from collections.abc import Callable, Iterable
from datetime import date, datetime
from pathlib import PurePosixPath
from statistics import median
from typing import Any, get_args

from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from service.export.results.column import Column
from service.export.results.columns import result_columns
from service.export.results.notes import Section, sections, unread
from service.export.results.predictions import Predictions
from service.intake.parsed import Cell, ParsedTable, Percent
from service.intake.tables.workbook import NOTES_TITLE
from service.soil.details import AgsKey
from service.soil.fields import QUANTITIES
from service.soil.quantities import LABELS, SPT_N

Styles = Callable[..., Any]

_HEADER = {"bold": True, "text_wrap": True, "valign": "top", "bottom": 1}
_OWN_COLOUR, _ADDED_COLOUR, _BORROWED_COLOUR = "#E7E6E6", "#DDEBF7", "#1F4E9E"
_NUMBER = {
    mark: re.compile(rf"-?(0|[1-9]\d{{0,9}})([{mark}]\d{{1,9}})?", re.ASCII) for mark in ".,"
}
_MAY_BE_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_TEXT_FIELDS = (*LABELS, "stratum", "ags_keys", "metadata", *get_args(AgsKey))
_TWO_DECIMALS = ("depth_m", "easting_m", "northing_m", "ground_level_m")
_NOTE_WIDTHS = (24, 100, 10, 16, 30)


def write_workbook(predictions: Predictions) -> bytes:
    content = io.BytesIO()
    with Workbook(content, {"constant_memory": True, "nan_inf_to_errors": True}) as workbook:
        style = functools.cache(lambda **properties: workbook.add_format(properties))
        names = {"notes", "history"}  # Excel keeps the second for itself
        if predictions.report.unread_files:
            sheet = workbook.add_worksheet(_sheet_name("Not read", names))
            _write_notes(sheet, [unread(predictions)], style)
        for index, table in enumerate(predictions.tables):
            file = PurePosixPath(table.file).stem if len(predictions.report.files) > 1 else None
            name = " ".join(filter(None, (file, table.sheet)))
            sheet = workbook.add_worksheet(_sheet_name(name, names))
            _write_table(sheet, table, result_columns(predictions, index), style)
        _write_notes(workbook.add_worksheet("Notes"), sections(predictions), style)
    return content.getvalue()


def _sheet_name(wanted: str, taken: set[str]) -> str:
    stem = re.sub(r"[\[\]:*?/\\']", " ", wanted).strip() or "Predictions"
    name, number = stem[:31], 1
    while name.lower() in taken:
        number += 1
        name = f"{stem[:24]} {number}"
    taken.add(name.lower())
    return name


def _write_table(
    sheet: Worksheet, table: ParsedTable, columns: list[Column], style: Styles
) -> None:
    values = [_typed(column, table) for column in columns]
    formats = [_number_format(column, bool(table.headings)) for column in columns]
    widths = [_width(column.title, cells) for column, cells in zip(columns, values, strict=True)]
    lines = max(len(c.title) // (width - 3) + 1 for c, width in zip(columns, widths, strict=True))
    sheet.set_row(0, 15 * min(lines + 1, 6))
    for place, column in enumerate(columns):
        sheet.set_column(place, place, widths[place])
        colour = _ADDED_COLOUR if column.added else _OWN_COLOUR
        _write(sheet, 0, place, column.title, style(**_HEADER, bg_color=colour))
    plain = [style(num_format=number_format) for number_format in formats]
    for number, (row, cells) in enumerate(
        zip(table.rows, zip(*values, strict=True), strict=True), 1
    ):
        for place, cell in enumerate(cells):
            if cell is None or cell == "":
                continue
            look = plain[place]
            if columns[place].field in row.borrowed:
                look = style(num_format=formats[place], italic=True, font_color=_BORROWED_COLOUR)
            elif isinstance(cell, Percent):
                look = style(num_format="0.0%")
            elif isinstance(cell, date):
                timed = isinstance(cell, datetime)
                look = style(num_format="yyyy-mm-dd hh:mm" if timed else "yyyy-mm-dd")
            _write(sheet, number, place, cell, look)
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, len(table.rows), len(columns) - 1)
    sheet.set_landscape()
    sheet.repeat_rows(0)


def _typed(column: Column, table: ParsedTable) -> list[Cell | None]:
    """Numbers that came as text become numbers, unless they are labels or may be misread."""
    if column.added or column.field in _TEXT_FIELDS:
        return column.values
    typed = []
    for cell, row in zip(column.values, table.rows, strict=True):
        if isinstance(cell, str) and _NUMBER[table.decimal].fullmatch(cell):
            number = float(cell.replace(",", "."))
            doubtful = column.field in QUANTITIES and _MAY_BE_THOUSANDS.fullmatch(cell)
            cell = cell if doubtful and row.record.get(column.field or "") != number else number
        typed.append(cell)
    return typed


def _number_format(column: Column, users_own: bool) -> str:
    """Three significant digits for a typical value. The user's own numbers show as typed."""
    numbers = [abs(cell) for cell in column.values if isinstance(cell, float) and cell]
    if not numbers or (users_own and not column.added):
        return "General"
    if "_coverage" in column.name:
        return "0.0%"
    if column.field in _TWO_DECIMALS:
        return "0.00"
    decimals = 0 if column.field == SPT_N else 2 - math.floor(math.log10(median(numbers)))
    return f"0.{'0' * min(decimals, 8)}" if decimals > 0 else "0"


def _width(title: str, cells: list[Cell | None]) -> int:
    longest = max((len(str(c)) for c in cells[:500] if isinstance(c, (str, date))), default=0)
    word = max(map(len, title.split()), default=0)
    return min(max(longest + 2, word + 3, len(title) // 4 + 3, 9), 50)


def _write(sheet: Worksheet, row: int, column: int, cell: Cell, look: Any) -> None:
    if isinstance(cell, bool):
        sheet.write_boolean(row, column, cell, look)
    elif isinstance(cell, (int, float)):
        sheet.write_number(row, column, cell, look)
    elif isinstance(cell, date):
        sheet.write_datetime(row, column, cell, look)
    else:
        sheet.write_string(row, column, str(cell), look)


def _write_notes(sheet: Worksheet, notes: Iterable[Section], style: Styles) -> None:
    for place, width in enumerate(_NOTE_WIDTHS):
        sheet.set_column(place, place, width)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    sheet.write_string(0, 0, NOTES_TITLE, style(bold=True, font_size=14))
    heading, body = style(**_HEADER, bg_color=_OWN_COLOUR), style(text_wrap=True, valign="top")
    number = 2
    for header, rows in notes:
        for cells in (header, *rows):
            for place, text in enumerate(cells):
                _write(sheet, number, place, text, heading if cells is header else body)
            number += 1
        number += 1
