"""Rows that are no samples by their shape: shifted cells, and the columns' own numbers."""

import itertools
import re

from service.intake.parsed import Cell
from service.intake.tables.layout import Block, holds_number
from service.intake.tables.sheet import Line, text_of

SHORT_ROW = "The row has fewer cells than the header. Check that only its last ones are missing."
NUMBERING = "The row numbers the columns. It is not a sample."

# A spreadsheet takes (3) for minus 3.
_COLUMN_NUMBER = re.compile(r"[-(\[]?(\d{1,3})[)\].]?|[A-Za-z]")
_FEWEST_NUMBERED, _SURELY_NUMBERED = 3, 5


def numbering_lines(lines: list[Line]) -> set[int]:
    """Rows such as 1, 2, 3, 4 under a header. With few columns, only there can one be told."""
    found = set()
    for (_, above), (line, cells) in itertools.pairwise(lines):
        if numbers := _rising_numbers(cells):
            consecutive = numbers[-1] - numbers[0] == len(numbers) - 1
            if holds_number(above):
                is_numbering = consecutive and len(numbers) >= _SURELY_NUMBERED
            else:  # columns may have been deleted since they were numbered
                thinned = len(numbers) >= _SURELY_NUMBERED and numbers[-1] <= 2 * len(numbers)
                is_numbering = len(numbers) >= _FEWEST_NUMBERED and (consecutive or thinned)
            if is_numbering:
                found.add(line)
    return found


def _rising_numbers(cells: list[Cell]) -> list[int]:
    numbers: list[int] = []
    for text in filter(None, map(text_of, cells)):
        match = _COLUMN_NUMBER.fullmatch(text)
        if not match or (numbers and int(match[1] or 0) <= numbers[-1]):
            return []
        numbers += [int(match[1])] if match[1] else []
    return numbers


def shifted_rows(block: Block) -> dict[int, str]:
    """The reason, by line, for each row of delimited text that has too many cells."""
    width = len(block.headings)
    some_fit = any(len(cells) == width for _, cells in block.body)
    return {
        line: f"The row has {len(cells)} cells and the header {width}. A decimal comma or a "
        "separator inside a value needs quotes around it."
        for line, cells in block.body
        if len(cells) > width and (some_fit or any(cells[width:]))
    }


def short_rows(block: Block) -> set[int]:
    """Lines with fewer cells than the header, where most have them all."""
    short = {line for line, cells in block.body if len(cells) < len(block.headings)}
    return short if len(short) < len(block.body) / 2 else set()
