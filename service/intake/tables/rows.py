"""A table that has been read → checked rows, and what the report says of it."""

from service.errors import InvalidInput, refusal
from service.intake.parsed import NumericColumn, ParsedTable, Row
from service.intake.tables.body import SHORT_ROW, short_rows
from service.intake.tables.cells import Written
from service.intake.tables.columns import Column
from service.intake.tables.logs import Locations
from service.intake.tables.measures import (
    COMPRESSIVE,
    DEPTH,
    MEASURES,
    MV,
    PENETROMETER_READING,
    STRESSES,
)
from service.intake.tables.notation import without_unit
from service.intake.tables.sheet import text_of
from service.intake.tables.strengths import table_test
from service.intake.tables.table import Entry, Table
from service.intake.tables.vocabulary import field_label
from service.soil.checking import check_sample
from service.soil.fields import FIELDS
from service.soil.quantities import INPUTS, MOISTURE
from service.soil.sample import Record, Sample, same_name

_FIELDS = frozenset(FIELDS)
_NO_EVIDENCE = "No moisture content, consistency, SPT N or test result."
_CAUTIONS = {
    COMPRESSIVE: "is halved, to give undrained strength.",
    PENETROMETER_READING: "is taken as unconfined compressive strength, and halved. If it is "
    'already a shear strength, put "su" in its heading.',
}


def report_columns(table: Table) -> None:
    """Names every column that holds data and is not used, and those read on an assumption."""
    line, idle = table.block.line, []
    for column in (column for column in table.columns if column.report.examples):
        if column.field and (caution := _caution(column, table)):
            table.log.add("note", line, f"Column {column.name} {caution}", column.field)
        if column.report.field:
            continue
        lacking = column.meaning.resembles
        if lacking and not table.column(lacking):
            column.report.note = f"It may hold the {field_label(lacking).lower()}."
            advice = f'If so, give the option mapping, as {{{column.name}: "{lacking}"}}.'
            note = f"Column {column.name} was not used. {column.report.note}"
            table.log.add("note", line, note, advice=advice)
            for entry, cell in zip(table.entries, column.cells, strict=True):
                entry.notes += [note] if lacking in INPUTS and text_of(cell) else []
        elif column.report.note:
            table.log.add("note", line, f"Column {column.name} was not used. {column.report.note}")
        else:
            idle.append(column.name)
    if idle:
        table.log.add("note", line, f"Not recognised, and so not used: {', '.join(idle)}.")


def _caution(column: Column, table: Table) -> str | None:
    if column.field == MV and not column.meaning.step and not table.fields.issuperset(STRESSES):
        return "names no load step, and is taken to be for 100 to 200 kPa."
    return column.meaning.caution or _CAUTIONS.get(column.field or "")


def report_dropped(table: Table) -> None:
    short = short_rows(table.block)
    for entry in table.live:
        for name, reason in entry.dropped.items():
            table.log.add("dropped", entry.line, reason, name)
            entry.notes.append(f"{field_label(name)} was left out: {reason}")
        if entry.line in short and MOISTURE in entry.record:
            table.log.add("note", entry.line, SHORT_ROW)
            entry.notes.append(SHORT_ROW)


def finish_table(table: Table, locations: Locations) -> ParsedTable:
    shown = [i for i, entry in enumerate(table.entries) if table.gives_samples and not entry.joined]
    rows = [_row(table.entries[index], table, locations) for index in shown]
    return ParsedTable(
        rows,
        table.sheet.name,
        headings=[" ".join(parts) for parts in table.block.headings],
        keys=[column.report.heading for column in table.columns],
        fields=[column.field for column in table.columns],
        strength_test=table_test(table),
        separator=table.sheet.separator or ",",
        decimal=table.decimal,
        numbers={
            place: _numbers(column, shown)
            for place, column in enumerate(table.columns)
            if column.field in MEASURES and column.report.unit and not column.meaning.multiplier
        },
    )


def _numbers(column: Column, shown: list[int]) -> NumericColumn:
    field = column.field or ""
    values = (column.values[index] for index in shown)
    numbers = (value.least if isinstance(value, Written) else value for value in values)
    return NumericColumn(
        without_unit(field, column.report.heading),
        column.report.unit or "",
        MEASURES[field].unit,
        [number if isinstance(number, float) else None for number in numbers],
    )


def _row(entry: Entry, table: Table, locations: Locations) -> Row:
    if entry.refusal:
        table.log.add("skipped", entry.line, entry.refusal)
        return Row(entry.line, {}, InvalidInput("not_a_sample", entry.refusal), entry.cells)
    record = {name: value for name, value in entry.record.items() if name in _FIELDS}
    if locations and table.fields & MEASURES.keys() - {DEPTH}:
        _take_log(record, locations)
    outcome = _checked(record, entry)
    if isinstance(outcome, InvalidInput):
        table.log.add("skipped", entry.line, outcome.detail, outcome.errors[0].field)
    return Row(entry.line, record, outcome, entry.cells, entry.borrowed, entry.notes)


def _take_log(record: Record, locations: Locations) -> None:
    """Where there is a log, the words beside a test are the specimen's, and give only its soil."""
    location = locations.get(
        (same_name(record.get("site", "")), same_name(record.get("borehole", "")))
    )
    stratum = location.stratum_at(record[DEPTH]) if location and DEPTH in record else None
    if stratum is None or not stratum.description:
        return
    if record.pop("description", None):
        record.pop("consistency", None)
    if MOISTURE not in record and stratum.consistency:  # so that the row can be answered
        record.setdefault("consistency", stratum.consistency)


def _checked(record: Record, entry: Entry) -> Sample | InvalidInput:
    try:
        return check_sample(record)
    except InvalidInput as problem:
        if problem.errors[0].field == MOISTURE and MOISTURE not in record:
            reason = f"{_NO_EVIDENCE} {entry.dropped.get(MOISTURE, '')}".strip()
            return refusal("invalid_sample", MOISTURE, reason)
        reasons = dict.fromkeys(error.message for error in problem.errors)
        return InvalidInput(problem.code, " ".join(reasons), problem.errors)
