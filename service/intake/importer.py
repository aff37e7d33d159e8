"""Several files → one dataset."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from service import limits
from service.errors import InvalidInput, TooLarge
from service.ground.investigation import Investigation, Location
from service.intake.files import read_files, refusal_with_report
from service.intake.journal import Journal, Log
from service.intake.options import ImportOptions, Upload
from service.intake.parsed import ParsedTable, Row
from service.intake.repeats import Repeats
from service.intake.report import ImportReport
from service.soil.checking import restore_sample
from service.soil.fields import FIELDS, RESULTS
from service.soil.sample import Record, Sample
from service.soil.targets import TARGETS

_STRENGTH_TESTS = {
    "triaxial": "Undrained strength in an unconsolidated triaxial test",
    "vane": "Peak undrained strength in a vane test",
    None: "Shear strength, test not stated",
}
_OEDOMETER = "a_v = -Δe/Δp on first loading in an oedometer, about 100 to 200 kPa"


@dataclass(frozen=True, slots=True)
class Imported:
    investigation: Investigation
    report: ImportReport
    measurements: dict[str, str]  # target → the test that its values came from

    @property
    def records(self) -> list[Record]:
        return [sample.record for sample in self.investigation.samples]


@dataclass(frozen=True, slots=True)
class FileRows:
    tables: list[ParsedTable]
    locations: list[Location]
    report: ImportReport


def read_rows(uploads: Sequence[Upload], options: ImportOptions) -> FileRows:
    """Every row of every file, repeats and refused ones too. Raises as `import_files` does."""
    journal = Journal()
    tables: list[ParsedTable] = []
    for log, found in read_files(uploads, options, journal):
        rows = [row for table in found for row in table.rows]
        name_sites(rows, log, options, by_file=len(uploads) > 1)
        summarise_file(log, [row.record for row in rows if isinstance(row.outcome, Sample)], found)
        tables += found
    if not any(table.rows for table in tables):
        raise nothing_usable(journal)
    locations = [location for table in tables for location in table.locations]
    return FileRows([table for table in tables if table.rows], locations, journal.report())


def import_files(uploads: Sequence[Upload], options: ImportOptions | None = None) -> Imported:
    """Raises InvalidInput, with the report, when nothing is usable or a choice is the user's."""
    options = options or ImportOptions()
    journal = Journal()
    records: list[Record] = []
    tests: dict[str, list[str]] = defaultdict(list)
    repeats = Repeats()
    for log, tables in read_files(uploads, options, journal):
        kept: list[Record] = []
        for table in tables:
            rows = [row for row in table.rows if isinstance(row.outcome, Sample)]
            name_sites(rows, log, options, by_file=len(uploads) > 1)
            fresh = _unseen(rows, table, repeats, replace(log, sheet=table.sheet))
            for name, target in TARGETS.items():
                if any(target.field in record for record in fresh):
                    tests[name].append(_measurement(name, table))
            kept += fresh
        summarise_file(log, kept, tables)
        records += kept
        if len(records) > limits.FILE_ROWS:
            message = f"The files hold more than {limits.FILE_ROWS:,} samples. Give fewer."
            raise TooLarge("file_too_large", message)
    if not records:
        raise nothing_usable(journal)
    investigation = Investigation.of_samples(map(restore_sample, records))
    measurements = {name: _listed(found) for name, found in tests.items()}
    return Imported(investigation, journal.report(), measurements)


def name_sites(rows: list[Row], log: Log, options: ImportOptions, by_file: bool = False) -> None:
    """Applies the user's names. With `by_file`, a table that names no site is a site itself."""
    sites, file = options.sites, log.file
    whole_file = sites.get(file.name) or sites.get(file.project or "")
    fallback = PurePosixPath(file.name).stem if by_file else None
    for row in rows:
        own = row.record.get("site") or fallback
        if site := whole_file or sites.get(own or "") or own:
            row.record["site"] = site
            if isinstance(row.outcome, Sample):
                row.outcome.labels["site"] = site


def _unseen(rows: list[Row], table: ParsedTable, repeats: Repeats, log: Log) -> list[Record]:
    records = []
    for row in rows:
        record = {name: row.record[name] for name in FIELDS if name in row.record}
        if source := repeats.earlier(record, table, log.sheet or log.file.name):
            log.add("skipped", row.line, f"The same sample is already in {source}; it counts once.")
        else:
            records.append(record)
    return records


def _measurement(target: str, table: ParsedTable) -> str:
    if target == "shear-strength":
        return _STRENGTH_TESTS.get(table.strength_test) or str(table.strength_test)
    if target == "compression-coefficient":
        return "Compression coefficient a_v, load step not stated" if table.headings else _OEDOMETER
    return TARGETS[target].quantity.source


def _listed(measurements: Iterable[str]) -> str:
    return "; ".join(dict.fromkeys(measurements))


def summarise_file(log: Log, records: list[Record], tables: list[ParsedTable]) -> None:
    file = log.file
    file.samples = len(records)
    file.sites = list(dict.fromkeys(r["site"] for r in records if "site" in r))[: limits.PAGE_ROWS]
    file.tests = {n: sum(target.field in r for r in records) for n, target in TARGETS.items()}
    for name, target in TARGETS.items():
        tested = [t for t in tables if any(target.field in row.record for row in t.rows)]
        if tested:
            file.measurements[name] = _listed(_measurement(name, table) for table in tested)
    if file.note or any(file.tests.values()):
        return
    rows = [row for table in tables for row in table.rows]
    usable = [row.record for row in rows if isinstance(row.outcome, Sample)]
    if not rows:
        file.note = "There are no rows below the header."
    elif not usable:
        file.note = f"No row is a usable sample. Line {rows[0].line}: {rows[0].outcome}"
    elif not records or any(not RESULTS.keys().isdisjoint(record) for record in usable):
        file.note = "Its tests are all in an earlier file."
    else:
        results = " or ".join(quantity.label.lower() for quantity in RESULTS.values())
        file.note = f"No sample has a measured {results}."


def nothing_usable(journal: Journal) -> InvalidInput:
    reasons = " ".join(f"{file.name}: {file.note}" for file in journal.files[:3])
    return refusal_with_report("no_usable_samples", reasons or "No file was given.", journal)
