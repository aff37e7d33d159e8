"""AGS that has been through a spreadsheet → AGS text again, with each row on its own line."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from service.errors import InvalidInput
from service.intake.ags.syntax import ags_version
from service.intake.tables.sheet import Sheet, text_of

# A group's first line, and the separator on the line below it
_SEPARATED = re.compile(r'\n *"?(?:GROUP"? ?([;\t|])|\*\*\w+"?[;\t|]*\n"?\*\??\w+"?([;\t|]))')
_GROUP_NAME = re.compile(r"[A-Za-z0-9]{4}\b")
_HEAD_ROWS, _HEAD_CHARACTERS = 20, 1000


def sheet_as_ags(sheet: Sheet) -> str | None:
    """None for any other sheet. The text starts at line 0, which names the group if no row does."""
    head = [(line, [text_of(cell) for cell in cells]) for line, cells in sheet.lines[:_HEAD_ROWS]]
    name = _GROUP_NAME.match(sheet.name or "")
    if ags_version(_text(head)):
        start, first = "\n", 0
    elif name and (firsts := [line for line, cells in head if _is_headings(cells)]):
        start, first = f'\n"GROUP","{name[0]}"', firsts[0]
    else:
        return None
    rows = ((line, cells) for line, cells in sheet.lines if line >= first)
    return start + _text((line, [text_of(cell) for cell in cells]) for line, cells in rows)


def with_commas(text: str) -> str:
    """AGS that was saved with another separator is written again. Other text is left as it is."""
    if not (found := _SEPARATED.search(text, 0, _HEAD_CHARACTERS)):
        return text
    reader = csv.reader(io.StringIO(text[1:]), delimiter=found[1] or found[2])
    try:
        return _text((reader.line_num, cells) for cells in reader if any(cells))
    except csv.Error:
        reason = f"Line {reader.line_num} of this AGS file cannot be read. Is a quote not closed?"
        raise InvalidInput("unreadable_file", reason) from None


def _is_headings(cells: list[str]) -> bool:
    return cells[0].upper() == "HEADING" and any(cell[4:5] == "_" for cell in cells)


def _text(rows: Iterable[tuple[int, Sequence[str]]]) -> str:
    pieces, written, width = [], 0, 0
    for line, padded in rows:
        cells = [" ".join(cell.split()) for cell in padded]
        while cells and not cells[-1]:
            cells.pop()
        if not cells:
            continue
        if cells[0] == "GROUP" or cells[0].startswith("**"):
            width = 0
        elif cells[0].upper() == "HEADING" or cells[0].startswith("*"):
            width += len(cells)
        elif cells[0] != "<UNITS>":
            cells += [""] * (width - len(cells))
        pieces += ["\n" * (line - written), _row(cells)]
        written = line
    return "".join(pieces)


def _row(cells: list[str]) -> str:
    if len(cells) == 1 and (',"' in cells[0] or cells[0].startswith('"')):
        return cells[0]  # the spreadsheet never split the line
    return ",".join('"' + cell.replace('"', '""') + '"' for cell in cells)
