"""Bytes → text."""

import codecs
import math

from charset_normalizer import from_bytes

from service.errors import InvalidInput

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]


def decode(content: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text, and its encoding: the one given, or the first that fits.

    A table of digits has no prose to judge other encodings by.
    """
    match = from_bytes(
        content.removeprefix(codecs.BOM_UTF8),
        cp_isolation=[encoding] if encoding else _ENCODINGS,
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        preemptive_behaviour=False,
    ).best()
    if match is None:
        reason = f"The file is not text in {encoding or 'any usual encoding'}. Choose its encoding."
        raise InvalidInput("unreadable_file", reason)
    return str(match).removeprefix("\ufeff"), codecs.lookup(match.encoding).name
