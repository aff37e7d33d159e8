"""Finds the tables on a sheet: titles above, headings over several rows, a units row."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from service.intake.parsed import Cell
from service.intake.spelling import squash, unit_spellings
from service.intake.tables.headings import Recogniser
from service.intake.tables.sheet import Line, text_of
from service.soil.fields import QUANTITIES
from service.soil.quantities import GRADING, MOISTURE

_SEARCHED_ROWS = 100
_HEADER_ROWS = 3
_NUMBER = re.compile(r"\s*[-+]?[.,]?\d[\d.,\s]*%?\s*")
_UNITS = {spelling for field in QUANTITIES for spelling in unit_spellings(field)} - {""}


@dataclass(slots=True)
class Block:
    line: int
    headings: list[list[str]]  # each column's heading, row by row
    body: list[Line]


def find_blocks(lines: list[Line], recognise: Recogniser) -> Iterator[Block]:
    """A new header further down starts a new table, as its columns or units may differ."""
    if not lines:
        return
    first, end = _best_header(lines, 0, _SEARCHED_ROWS, recognise)
    block = _block(lines[first:end])
    # With no known heading near the top, the sheet is prose or another kind of table.
    known = any(recognise(parts).field for parts in block.headings)
    for start, (_, cells) in enumerate(lines if known else ()):
        if start >= end and not _holds_number(cells) and _names_quantity(cells, recognise):
            first, after = _best_header(lines, start, start + 1, recognise)
            following = _block(lines[first:after])
            block.body += lines[end:first]
            end = after
            if following.headings != block.headings:
                yield block
                block = following
    block.body += lines[end:]
    yield block


def _holds_number(cells: Sequence[Cell]) -> bool:
    return any(not isinstance(cell, str) or _NUMBER.fullmatch(cell) for cell in cells)


def _names_quantity(cells: Sequence[Cell], recognise: Recogniser) -> bool:
    fields = {recognise([text]).field for text in map(text_of, cells) if text} - {None}
    # "Clay" may be a sample's soil type.
    return len(fields) > 1 and not fields.isdisjoint(QUANTITIES.keys() - GRADING)


def _best_header(
    lines: list[Line], start: int, stop: int, recognise: Recogniser
) -> tuple[int, int]:
    """The first run of rows that names the most fields, with the units row below it."""
    best, best_score = (start, start + 1), (0, 0)
    complete = False
    for first in range(start, min(stop, len(lines))):
        if complete and first >= best[1] and _holds_number(lines[first][1]):
            break  # the data has begun: a header below belongs to another table
        for end in range(first + 1, min(first + _HEADER_ROWS, len(lines)) + 1):
            if end > first + 1 and any(_holds_number(cells) for _, cells in lines[first:end]):
                break
            fields = _fields(lines[first:end], recognise)
            if (score := (len(fields), first - end)) > best_score:
                best, best_score = (first, end), score
                complete = MOISTURE in fields and len(fields) > 1
    first, end = best
    for _ in range(_HEADER_ROWS - 1):
        if end < len(lines) and _continues_header(lines[end][1], recognise):
            end += 1
    return first, end


def _fields(header: list[Line], recognise: Recogniser) -> set[str]:
    return {field for parts in _block(header).headings if (field := recognise(parts).field)}


def _continues_header(cells: Sequence[Cell], recognise: Recogniser) -> bool:
    """True of a row of units or of symbols."""
    if _holds_number(cells):
        return False
    texts = [text for text in map(text_of, cells) if text]
    return any(squash(text) in _UNITS or recognise([text]).symbol for text in texts)


def _block(header: list[Line]) -> Block:
    columns = itertools.zip_longest(*(cells for _, cells in header), fillvalue="")
    texts = ([" ".join(text_of(cell).split()) for cell in column] for column in columns)
    return Block(header[0][0], [_without_repeats(parts) for parts in texts], [])


def _without_repeats(parts: list[str]) -> list[str]:
    """A units row may give a dash, or the unit that the heading already has."""
    kept: list[str] = []
    for part in filter(None, parts):
        if not kept or not squash(kept[-1]).endswith(squash(part)):
            kept.append(part)
    return kept
