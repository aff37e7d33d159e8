"""The chapter's figures as a workbook: numbers that stay numbers, for further calculation."""

import io
from collections.abc import Sequence
from dataclasses import dataclass

from xlsxwriter import Workbook

from service.export.chapter.chapter import Chapter
from service.export.chapter.sheets import SHEETS, Rows

_NARROWEST, _WIDEST = 14, 70


@dataclass(frozen=True, slots=True)
class _Looks:
    header: object
    text: object
    numbers: Sequence[object]  # by how many decimals they show


def write_workbook(chapter: Chapter) -> bytes:
    content = io.BytesIO()
    with Workbook(content, {"in_memory": True}) as workbook:
        workbook.set_properties({"title": chapter.title[:255], "created": chapter.dated})
        header = {"bold": True, "text_wrap": True, "bottom": 1, "bg_color": "#E6F0F4"}
        looks = _Looks(
            workbook.add_format(header | {"valign": "top"}),
            workbook.add_format({"text_wrap": True, "valign": "top"}),
            [
                workbook.add_format({"num_format": pattern, "valign": "top"})
                for pattern in ("0", "0.0", "0.00", "0.000")
            ],
        )
        for name, rows in SHEETS.items():
            _write_sheet(workbook, name, rows(chapter), looks)
    return content.getvalue()


def _write_sheet(workbook: Workbook, name: str, table: Rows, looks: _Looks) -> None:
    header, *rows = table
    if not rows:
        return
    sheet = workbook.add_worksheet(name)
    for column, title in enumerate(header):
        longest = max(len(cell) if isinstance(cell := row[column], str) else 0 for row in rows)
        sheet.set_column(column, column, min(max(longest + 2, _NARROWEST), _WIDEST))
        sheet.write_string(0, column, title, looks.header)
    for line, row in enumerate(rows, 1):
        for column, cell in enumerate(row):
            if isinstance(cell, str):
                sheet.write_string(line, column, cell, looks.text)
            elif cell is not None:
                sheet.write_number(line, column, cell, looks.numbers[_decimals(cell)])
    sheet.set_row(0, 32)
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, len(rows), len(header) - 1)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    sheet.repeat_rows(0)


def _decimals(number: float) -> int:
    if isinstance(number, int):
        return 0
    return 3 if abs(number) < 1 else 2 if abs(number) < 30 else 1
