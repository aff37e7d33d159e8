"""AGS3 or AGS4 text → the rows of the groups asked for. A bad line costs that line."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from service import limits
from service.errors import TooLarge
from service.intake.ags.headings import HOUSEKEEPING, READ
from service.intake.journal import Log

_AGS3_GROUP = re.compile(r'\n[ \t]*"?\*\*\??([A-Za-z0-9]{3,9})"?[, \t]*(?=\n|\Z)')
_AGS4_GROUP = re.compile(r'\n[ \t]*"?GROUP"?, ?"?([A-Za-z0-9]{3,9})"?[, \t]*(?=\n|\Z)')
_AGS4_START = re.compile(r'"?(DATA|HEADING|UNIT|TYPE|GROUP)"?,')
_DATA_ROW = {3: re.compile(r'(?<!",)\n[ \t]*+"?+[^*<\s,]'), 4: re.compile(r'\n[ \t]*"?DATA"?,')}
_OTHER_NAMES = {"HOLE_ID": "LOCA_ID"}


@dataclass(slots=True)
class Group:
    name: str
    line: int
    log: Log
    headings: list[str] = field(default_factory=list)
    units: list[str] = field(default_factory=list)
    rows: list[tuple[int, list[str]]] = field(default_factory=list)


def normalise_lines(text: str) -> str:
    """Every line, the first too, then follows one newline."""
    return "\n" + text.replace("\r\n", "\n").replace("\r", "\n")


def ags_version(text: str) -> int | None:
    # The dictionary of an AGS3 file has rows that start with "GROUP", so AGS3 is tried first.
    if "**" in text and _AGS3_GROUP.search(text):
        return 3
    return 4 if _AGS4_GROUP.search(text) else None


def read_groups(text: str, version: int, log: Log, first_line: int = 1) -> Iterator[Group]:
    """`text` comes from normalise_lines. Other groups, most of a real file, are only named."""
    marks = (_AGS3_GROUP if version == 3 else _AGS4_GROUP).finditer(text)
    mark, line, counted, rows = next(marks, None), first_line - 1, 0, 0
    while mark:
        following = next(marks, None)
        end = following.start() if following else len(text)
        if (name := mark[1].upper()) in READ:
            line += text.count("\n", counted, mark.end())
            counted = mark.end()
            rows += text.count("\n", counted, end)
            if rows > limits.AGS_LINES:
                message = f"There are more than {limits.AGS_LINES:,} lines of tests and strata."
                raise TooLarge("file_too_large", f"{message} Split the file.")
            group = Group(name, line, log)
            (_fill_ags3 if version == 3 else _fill_ags4)(group, text[counted + 1 : end].split("\n"))
            yield group
        elif name not in HOUSEKEEPING and _DATA_ROW[version].search(text, mark.end(), end):
            log.file.unused.append(name)
        mark = following


def is_cut_short(text: str) -> bool:
    """Whether the last line stops inside a value, as after a broken download."""
    last = text[-2000:].rstrip("\n \t\x1a\0").rpartition("\n")[2]
    return last.startswith('"') and '","' in last and last.count('"') % 2 == 1 and (
        not last.endswith('"') or last.endswith(',"')
    )  # fmt: skip


def _cells(line: str, width: int) -> list[str]:
    # Splitting on the whole separator is quick, and forgives a stray quote inside a description.
    split = line[1:-1].split('","')
    fits = len(split) == width and line[0] == '"' == line[-1]
    if fits and line.count('"') == 2 * width:
        return split
    if fits:
        return [cell.replace('""', '"') for cell in split]
    try:
        return next(csv.reader([line], skipinitialspace=True))
    except csv.Error:
        return []


def _whole_lines(lines: list[str], first: int, version: int) -> Iterator[tuple[int, str]]:
    """Joins the pieces of a row that has line breaks inside a value."""
    pieces: list[str] = []
    start = first
    for number, raw in enumerate(lines, first):
        if not (line := raw.strip(" \t\x1a")):
            continue
        if pieces:
            if version == 4:
                continued = not _AGS4_START.match(line)
            else:
                unclosed = not pieces[-1].endswith(('"', '",')) or pieces[-1].endswith(',"')
                opened = line[0] == '"' and not line.startswith('","') and line != '"'
                continued = unclosed and not opened and pieces[0][0] == '"'
            if continued and not _is_complete(pieces[-1]):
                pieces.append(line)
                continue
            yield start, " ".join(pieces)
        start, pieces = number, [line]
    if pieces:
        yield start, " ".join(pieces)


def _is_complete(piece: str) -> bool:
    return piece.endswith(',""') or (piece[0] == '"' == piece[-1] and piece.count('"') % 2 == 0)


def _fill_ags4(group: Group, lines: list[str]) -> None:
    for number, line in _whole_lines(lines, group.line + 1, 4):
        cells = _cells(line, len(group.headings))
        kind = cells[0] if cells else ""
        if kind == "HEADING" and group.headings:
            _lose_group(group, number)
            return
        if kind == "HEADING":
            group.headings = _headings(cells)
        elif kind == "UNIT":
            group.units = cells
        elif kind == "DATA":
            _add_row(group, number, line, cells)
        elif kind != "TYPE" and any(cells):
            group.log.add("skipped", number, f"This line of {group.name} is not an AGS4 row.")


def _fill_ags3(group: Group, lines: list[str]) -> None:
    units_go_on = may_continue = False
    for number, line in _whole_lines(lines, group.line + 1, 3):
        cells = _cells(line, len(group.headings))
        kind = cells[0] if cells else ""
        if kind.startswith("*") and (group.rows or group.units):
            _lose_group(group, number)
            return
        if kind.startswith("*"):
            group.headings += _headings(cells)
        elif kind == "<UNITS>" or units_go_on:
            group.units += cells[:-1] if line.endswith(",") else cells
            units_go_on = line.endswith('",') and len(group.units) < len(group.headings)
        elif kind == "<CONT>":
            if may_continue:
                row = group.rows[-1][1]
                for index, more in enumerate(cells[1 : len(row)], 1):
                    row[index] = (row[index] + more)[: limits.AGS_VALUE_CHARACTERS]
        elif any(cells):
            may_continue = _add_row(group, number, line, cells)


def _lose_group(before: Group, line: int) -> None:
    before.log.add("skipped", line, "A group with no name starts here; it is left out.")
    before.log.unread(f"The group at line {line} has lost its name, and was left out.")


def _headings(cells: list[str]) -> list[str]:
    names = [cell.strip().lstrip("*?").upper() for cell in cells]
    while names and not names[-1]:
        names.pop()
    return [_OTHER_NAMES.get(name, name) for name in names]


def _add_row(group: Group, number: int, line: str, cells: list[str]) -> bool:
    """A row of the wrong length is left out, since its values may stand under other headings."""
    width = len(group.headings)
    if line.endswith(",") and len(cells) > width and not any(cells[width:]):
        cells = cells[:width]
    if len(cells) != width:
        reason = f"This {group.name} row has {len(cells)} values for {width} headings."
        group.log.add("skipped", number, reason)
        return False
    group.rows.append((number, cells))
    return True
