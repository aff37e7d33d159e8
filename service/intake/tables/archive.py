"""Looks inside an xlsx or ods file for what the cell reader does not tell in time, or at all.

The reader allocates the whole rectangle up to a sheet's farthest cell, and gives 0.35 for a cell
that shows 35%.
"""

import io
import re
import zipfile
from collections import defaultdict
from pathlib import PurePosixPath
from xml.etree import ElementTree

from xlsxwriter.utility import xl_cell_to_rowcol, xl_rowcol_to_cell

from service import limits
from service.errors import TooLarge
from service.intake.tables.sheet import check_sheet_count, check_size

Places = set[tuple[int, int]]

_XLSX_CELL = re.compile(rb"<(?:\w+:)?c\s([^<>]*[^/<>])>(?!\s*</)")  # one that holds something
_ADDRESS = re.compile(rb"""\br=["']([A-Z]{1,3})(\d{1,9})["']""")
_STYLE = re.compile(rb"""\bs=["'](\d+)["']""")
_ODS_TAG = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(\s[^<>]*)?/?>")
_REPEATS = re.compile(rb"""number-(?:rows|columns)-repeated=["'](\d{1,12})""")
_BUILT_IN_PERCENT = {"9", "10"}
_LITERALS = re.compile(r'"[^"]*"|[\\_*].')


def percent_cells(content: bytes) -> dict[int, Places]:
    """By sheet index, the cells shown as percentages. Raises TooLarge for a sheet past a limit."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        _check_unpacked_size(archive)
        names = set(archive.namelist())
        if "xl/workbook.xml" in names:
            return _survey_xlsx(archive)
        return _survey_ods(archive.read("content.xml")) if "content.xml" in names else {}


def _check_unpacked_size(archive: zipfile.ZipFile) -> None:
    if sum(member.file_size for member in archive.infolist()) > limits.UNPACKED_BYTES:
        megabytes = limits.UNPACKED_BYTES // limits.MEGABYTE
        raise TooLarge("file_too_large", f"The workbook unpacks to more than {megabytes} MB.")
    # Reading stops at the declared size and checks the checksum, so an understated size fails.
    if damaged := archive.testzip():
        raise zipfile.BadZipFile(damaged)


def _survey_xlsx(archive: zipfile.ZipFile) -> dict[int, Places]:
    def elements(part: str, path: str) -> list[ElementTree.Element]:
        present = part in archive.namelist()
        return ElementTree.fromstring(archive.read(part)).findall(path) if present else []

    codes = elements("xl/styles.xml", "{*}numFmts/{*}numFmt")
    percent_formats = _BUILT_IN_PERCENT | {
        code.get("numFmtId")
        for code in codes
        if "%" in _LITERALS.sub("", code.get("formatCode", ""))
    }
    styles = {
        str(index).encode()
        for index, style in enumerate(elements("xl/styles.xml", "{*}cellXfs/{*}xf"))
        if style.get("numFmtId") in percent_formats
    }
    parts = {
        link.get("Id"): str(PurePosixPath("/xl", link.get("Target", "")))[1:]
        for link in elements("xl/_rels/workbook.xml.rels", "{*}Relationship")
    }
    sheets = elements("xl/workbook.xml", "{*}sheets/{*}sheet")
    check_sheet_count(len(sheets))
    places = {}
    for index, sheet in enumerate(sheets):
        link = next((value for name, value in sheet.items() if name.endswith("}id")), None)
        if parts.get(link) in archive.namelist():
            places[index] = _survey_sheet(archive.read(parts[link]), styles)
    return places


def _survey_sheet(xml: bytes, percent_styles: set[bytes]) -> Places:
    places: Places = set()
    columns: dict[bytes, int] = {}
    last_row = last_column = 0
    for cell in _XLSX_CELL.finditer(xml):
        if not (address := _ADDRESS.search(cell[1])):
            continue
        if address[1] not in columns:
            columns[address[1]] = xl_cell_to_rowcol(f"{address[1].decode()}1")[1]
        row, column = int(address[2]) - 1, columns[address[1]]
        if row > last_row or column > last_column:
            last_row, last_column = max(row, last_row), max(column, last_column)
            check_extent(last_row, last_column, (row, column))
        if percent_styles and (style := _STYLE.search(cell[1])) and style[1] in percent_styles:
            places.add((row, column))
    return places


def _survey_ods(xml: bytes) -> dict[int, Places]:
    places: dict[int, Places] = defaultdict(set)
    sheet, area, last_column = -1, 0, 0
    rows = columns = range(0)
    for tag in _ODS_TAG.finditer(xml):
        attributes = tag[2] or b""
        count = int(repeats[1]) if (repeats := _REPEATS.search(attributes)) else 1
        if tag[1] == b"table":
            # The reader holds every sheet of this format at once.
            sheet, rows, last_column = sheet + 1, range(0), 0
            check_sheet_count(sheet + 1)
            earlier = area
        elif tag[1] == b"table-row":
            rows, columns = range(rows.stop, rows.stop + count), range(0)
        else:
            columns = range(columns.stop, columns.stop + count)
            if b"value-type" in attributes and rows and columns and sheet >= 0:
                last_column = max(last_column, columns[-1])
                check_extent(rows[-1], last_column, (rows[-1], columns[-1]))
                area = earlier + rows.stop * (last_column + 1)
                check_size(0, 0, cells=area)
                if b'"percentage"' in attributes:
                    places[sheet].update((row, column) for row in rows for column in columns)
    return places


def check_extent(last_row: int, last_column: int, cell: tuple[int, int]) -> None:
    advice = f"A sheet reaches to cell {xl_rowcol_to_cell(*cell)}: clear it, or split the file."
    check_size(last_row, last_column + 1, advice)
