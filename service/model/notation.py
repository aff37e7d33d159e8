"""How the parts of an equation write themselves, as text and in a worksheet."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True, slots=True)
class Formula:
    """Only this is written as a formula. Text stays text, whatever it starts with."""

    text: str
    on_arrays: bool = False


Cell = Formula | str | float | None


class Cells(Protocol):
    """A worksheet that is written from the top down."""

    row: int  # the next to be written

    def heading(self, *titles: str) -> None: ...

    def add(self, label: Cell, cells: Iterable[Cell] = ()) -> int: ...

    def here(self, first_column: int, count: int = 1) -> str: ...

    def area(self, first_row: int, first_column: int, last_row: int, last_column: int) -> str: ...


def plane_cells(sheet: Cells, column: int, size: int) -> str:
    """Of the row being written: a constant at `column`, then a slope for each feature."""
    return f"{sheet.here(column)}+SUMPRODUCT({sheet.here(column + 1, size)},features)"


def signed(number: float) -> str:
    return f"{'-' if number < 0 else '+'} {abs(number):.9g}"


def plane_text(constant: float, weights: Iterable[float], name: str = "z") -> str:
    terms = (f" {signed(weight)}*{name}{i}" for i, weight in enumerate(weights, 1) if weight)
    return f"{constant:.9g}{''.join(terms)}"
