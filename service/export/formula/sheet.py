"""A worksheet written from the top down, whose cells formulas know by name."""

import functools
from collections.abc import Iterable
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.utility import xl_range_abs, xl_rowcol_to_cell

from service.model.notation import Cell, Formula

_HEADING: dict[str, Any] = {"bold": True, "bg_color": "#DDEBF7", "text_wrap": True, "valign": "top"}


class Sheet:
    def __init__(self, book: Workbook, name: str, *widths: float) -> None:
        """The last of `widths` holds for all further columns."""
        self.sheet = book.add_worksheet(name)
        self.row = 0  # the next to be written
        self._book = book
        self._style = functools.cache(lambda **properties: book.add_format(properties))
        for column, width in enumerate(widths):
            self.sheet.set_column(column, column if column < len(widths) - 1 else 45, width)

    def put(self, column: int, cell: Cell, **style: Any) -> None:
        """Into the row being written. With no stored result, every program must calculate."""
        place, look = (self.row, column), self._style(**style)
        if isinstance(cell, Formula) and cell.on_arrays:
            self.sheet.write_array_formula(*place, *place, f"={cell.text}", look, "")
        elif isinstance(cell, Formula):
            self.sheet.write_formula(*place, f"={cell.text}", look, "")
        elif isinstance(cell, str):
            self.sheet.write_string(*place, cell, look)
        elif cell is None:
            self.sheet.write_blank(*place, None, look)
        else:
            self.sheet.write_number(*place, cell, look)

    def add(self, label: Cell, cells: Iterable[Cell] = (), name: str = "", **style: Any) -> int:
        """Writes a row and returns its index. `name` then stands for the cells after the label."""
        row = [label, *cells]
        for column, cell in enumerate(row):
            self.put(column, cell, **style)
        if name:
            self.define(name, self.area(self.row, 1, self.row, len(row) - 1))
        self.row += 1
        return self.row - 1

    def heading(self, *titles: str) -> None:
        self.row += self.row > 0
        self.add(titles[0], titles[1:], **_HEADING)

    def step(self, label: str, name: str, formula: str) -> None:
        self.add(label, [Formula(formula)], name)

    def define(self, name: str, area: str) -> None:
        self._book.define_name(name, f"={area}")

    def area(self, first_row: int, first_column: int, last_row: int, last_column: int) -> str:
        return f"{self.sheet.name}!{xl_range_abs(first_row, first_column, last_row, last_column)}"

    def here(self, first_column: int, count: int = 1) -> str:
        """Cells of the row being written."""
        first = xl_rowcol_to_cell(self.row, first_column)
        last = xl_rowcol_to_cell(self.row, first_column + count - 1)
        return first if count == 1 else f"{first}:{last}"
