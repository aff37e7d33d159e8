"""Sheets → tables of checked rows."""

from collections.abc import Iterable
from dataclasses import replace

from service import limits
from service.errors import InvalidInput
from service.intake.journal import Log
from service.intake.options import ImportOptions
from service.intake.parsed import ParsedTable, Row
from service.intake.tables import numbers
from service.intake.tables.body import SHORT_ROW, false_rows, short_rows, unlabelled_total
from service.intake.tables.columns import STRENGTH, Column, choose_columns, settle_rivals
from service.intake.tables.headings import Recogniser
from service.intake.tables.layout import Block, find_blocks
from service.intake.tables.records import checked, make_record, named_test
from service.intake.tables.sheet import Sheet, check_sheet_count, text_of
from service.soil.fields import QUANTITIES
from service.soil.quantities import INPUTS, MOISTURE

_NO_MOISTURE = (
    'No column of moisture content was found. Head it "w" or "Moisture content (%)", with one '
    f'sample a row, or name it in the mapping: {{"its heading": "{MOISTURE}"}}.'
)


def read_tables(
    sheets: Iterable[Sheet], recognise: Recogniser, options: ImportOptions, log: Log
) -> list[ParsedTable]:
    tables = []
    for sheet in sheets:
        sheet_log = replace(log, sheet=sheet.name)
        for count, block in enumerate(find_blocks(sheet.lines, recognise), 1):
            check_sheet_count(count)
            if table := _read_block(block, sheet, recognise, options, sheet_log):
                tables.append(table)
    if not tables:
        log.file.note = _NO_MOISTURE if log.file.columns else "The file is empty."
    return tables


def _read_block(
    block: Block, sheet: Sheet, recognise: Recogniser, options: ImportOptions, log: Log
) -> ParsedTable | None:
    refused = false_rows(block, separated=sheet.separator is not None)
    body = [(line, cells) for line, cells in block.body if line not in refused]
    columns = choose_columns(replace(block, body=body), recognise, options)
    numbers.drop_false_symbols(columns)
    for column in columns:
        column.report.sheet = sheet.name
    room = max(2 * limits.FILE_COLUMNS - len(log.file.columns), 0)
    log.file.columns += [column.report for column in columns[:room]]
    if all(column.report.field != MOISTURE for column in columns):
        log.add("skipped", block.line, _NO_MOISTURE)
        return None
    settle_rivals(columns, block.line, log)
    if body and (reason := unlabelled_total(columns)):
        refused[body[-1][0]] = reason

    used = {column.report.field: column for column in columns if column.report.field}
    numeric = {name: column for name, column in used.items() if name in QUANTITIES}
    decimal = numbers.convert(numeric, [line for line, _ in body], block.line, options, log)
    unused = _report_unused(columns, used, block.line, log)
    places = {line: index for index, (line, _) in enumerate(body)}
    short = short_rows(block)
    rows = []
    for line, cells in block.body:
        if line in refused:
            row = Row(line, {}, InvalidInput("not_a_sample", refused[line]), cells)
        else:
            record, dropped = make_record(used, places[line], options.strength_test)
            row = Row(line, record, checked(record, dropped), cells)
            for name, reason in dropped.items():
                log.add("dropped", line, reason, name)
                row.notes.append(f"{QUANTITIES[name].label} was left out: {reason}")
            if line in short and MOISTURE in record:
                log.add("note", line, SHORT_ROW)
                row.notes.append(SHORT_ROW)
            row.notes += [note for column, note in unused if text_of(column.cells[places[line]])]
        if isinstance(row.outcome, InvalidInput):
            field = next((error.field for error in row.outcome.errors), None)
            log.add("skipped", line, row.outcome.detail, field)
        rows.append(row)
    return ParsedTable(
        rows,
        sheet.name,
        headings=[" ".join(parts) for parts in block.headings],
        keys=[column.report.heading for column in columns],
        fields=[column.report.field for column in columns],
        strength_test=_strength_test(used, options),
        separator=sheet.separator or ",",
        decimal=decimal,
    )


def _report_unused(
    columns: list[Column], used: dict[str, Column], line: int, log: Log
) -> list[tuple[Column, str]]:
    """Says why columns were not used. Returns those that may hold a field that the table lacks."""
    doubtful = []
    for column in columns:
        lacking = column.meaning.resembles
        if lacking and lacking not in used:
            column.report.note = f"If it holds {lacking}, say so in the mapping."
        if column.report.note and not column.report.field:
            note = f"Column {column.name} was not used. {column.report.note}"
            log.add("note", line, note)
            if lacking in INPUTS and lacking not in used:
                doubtful.append((column, note))
    return doubtful


def _strength_test(used: dict[str, Column], options: ImportOptions) -> str | None:
    """None unless the table or the user says which test it was."""
    if STRENGTH not in used:
        return None
    by_row = used["strength_test"].cells if "strength_test" in used else []
    stated = "strength_test" in options.model_fields_set or any(
        map(named_test, map(text_of, by_row))
    )
    return used[STRENGTH].meaning.test or (options.strength_test if stated else None)
