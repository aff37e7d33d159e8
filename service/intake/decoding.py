"""Bytes → text."""

from charset_normalizer import from_bytes

from service.errors import InvalidInput


def decode(content: bytes) -> str:
    match = from_bytes(content).best()
    if match is None:
        raise InvalidInput(
            "unreadable_file",
            "This is not text or a workbook. Give an AGS, CSV, TSV, xlsx, xls or ods file.",
        )
    return str(match).removeprefix("\ufeff")
