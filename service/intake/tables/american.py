"""Restates the consistencies of an American file's tables in British terms."""

from service.intake.measures import BASE, DEPTH
from service.intake.tables.sheet import text_of
from service.intake.tables.table import Table
from service.intake.tables.vocabulary import SPECIMEN_DESCRIPTION
from service.soil.descriptions import logged_consistency
from service.soil.descriptions.american import AMERICAN_TERMS, british_term, is_american
from service.soil.quantities import CONSISTENCY

_WORDED = (CONSISTENCY, "description", "soil_type", SPECIMEN_DESCRIPTION)


def restate_american_terms(tables: list[Table]) -> None:
    # Under fields' own names, as in a dataset's CSV, a consistency is in Soilcast's terms already.
    tables = [t for t in tables if not (t.is_verbatim and _is_headed_consistency(t))]
    columns = [column for table in tables for column in table.used]
    texts = (text_of(cell) for c in columns if c.field in _WORDED for cell in c.cells)
    in_feet = any(c.field in (DEPTH, BASE) and c.report.unit == "ft" for c in columns)
    if not is_american(texts, in_feet):
        return
    for table in tables:
        records = [entry.record for entry in table.live]
        for record in records:
            if term := record.get(CONSISTENCY) or logged_consistency(record.get("description", "")):
                record[CONSISTENCY] = british_term(term)
        if any(CONSISTENCY in record for record in records):
            table.log.add("note", table.block.line, AMERICAN_TERMS, CONSISTENCY)


def _is_headed_consistency(table: Table) -> bool:
    return any(c.field == CONSISTENCY and c.meaning.own_name for c in table.used)
