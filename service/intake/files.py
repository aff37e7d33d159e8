"""Tells an upload's format from its content, and reads it."""

from collections.abc import Sequence
from dataclasses import replace

from service import limits
from service.errors import FieldError, InvalidInput, TooLarge
from service.intake.ags.read import GROUPS, read_ags
from service.intake.ags.syntax import ags_version, normalise_lines
from service.intake.decoding import decode
from service.intake.journal import Journal, Log, quoted
from service.intake.options import ImportOptions, Upload
from service.intake.parsed import ParsedTable
from service.intake.spelling import squash
from service.intake.tables.delimited import read_delimited
from service.intake.tables.headings import Recogniser
from service.intake.tables.read import read_tables
from service.intake.tables.workbook import is_workbook, read_workbook
from service.soil.fields import QUANTITIES


def read_files(
    uploads: Sequence[Upload], options: ImportOptions, journal: Journal
) -> list[tuple[Log, list[ParsedTable]]]:
    """An unreadable file costs that file. Raises when the user must settle something first."""
    check_upload_size(len(uploads), sum(len(upload.content) for upload in uploads))
    recognise = Recogniser(options.mapping)
    readings = []
    for upload in uploads:
        log = journal.open(upload.name)
        try:
            tables = _read(upload.content, recognise, options, log)
            readings.append((log, [replace(table, file=log.file.name) for table in tables]))
        except InvalidInput as problem:
            log.file.note = problem.detail
            log.add("skipped", None, problem.detail)
            log.unread(problem.detail)
        except TooLarge as problem:
            raise TooLarge(problem.code, f"{log.file.name}: {problem.detail}") from None
    _check_option_keys(options, recognise.seen, journal)
    _raise_errors(journal)
    return readings


def check_upload_size(files: int, size: int) -> None:
    if files > limits.UPLOAD_FILES:
        raise TooLarge("too_many_files", f"Give at most {limits.UPLOAD_FILES} files at a time.")
    if size > limits.UPLOAD_BYTES:
        megabytes = limits.UPLOAD_BYTES // limits.MEGABYTE
        raise TooLarge("file_too_large", f"Give at most {megabytes} MB of files at a time.")


def _read(
    content: bytes, recognise: Recogniser, options: ImportOptions, log: Log
) -> list[ParsedTable]:
    if is_workbook(content):
        log.file.format = "workbook"
        return read_tables(read_workbook(content, log), recognise, options, log)
    text = normalise_lines(decode(content))
    if version := ags_version(text):
        log.file.format = f"AGS{version}"
        return [read_ags(text, version, options, log)]
    if text.count("\0", 0, 1000) > 1 or text.startswith(
        ("\n%PDF", "\n<?xml", "\n<html", "\n<!DOC")
    ):
        raise InvalidInput(
            "unreadable_file",
            "This is no AGS file, workbook or delimited text, or its encoding is not known. "
            "Save it as xlsx, or as CSV in UTF-8.",
        )
    log.file.format = "CSV"
    return read_tables([read_delimited(text[1:], recognise)], recognise, options, log)


def _check_option_keys(options: ImportOptions, headings: set[str], journal: Journal) -> None:
    """A misspelt heading in an option must not leave the column to its usual reading."""
    for option, keys in (
        ("mapping", options.mapping),
        ("units", options.units.keys() - QUANTITIES),
    ):
        for key in sorted(key for key in keys if key.partition("_")[0] not in GROUPS):
            if headings and squash(key) not in headings:
                message = f"The option {option} names {quoted(key)}, but no column is headed so."
                Log(journal, journal.files[0]).add("error", None, message, option)


def _raise_errors(journal: Journal) -> None:
    faults = [entry for entry in journal.entries if entry.kind == "error"]
    if not faults:
        return
    errors = [
        FieldError(entry.field or "file", f"{entry.place}: {entry.reason}", entry.line)
        for entry in faults[: limits.REPORTED_ERRORS]
    ]
    unit = any(column.needs_unit for file in journal.files for column in file.columns)
    more = f" ({len(faults) - 1} more in `errors`.)" if len(faults) > 1 else ""
    code = "unit_required" if unit else "ambiguous_file"
    raise refusal_with_report(code, errors[0].message + more, journal, errors)


def refusal_with_report(
    code: str, detail: str, journal: Journal, errors: Sequence[FieldError] = ()
) -> InvalidInput:
    """Carries the report, from which a page can offer the mapping."""
    return InvalidInput(code, detail, errors, {"report": journal.report().model_dump(mode="json")})
