"""Bytes → text."""

import codecs
import math

from charset_normalizer import from_bytes

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]


def decode(content: bytes) -> str:
    """In the first encoding that fits: a table of digits has no prose to judge others by."""
    matches = from_bytes(
        content.removeprefix(codecs.BOM_UTF8),
        cp_isolation=_ENCODINGS,
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        preemptive_behaviour=False,
    )
    return str(matches.best() or "").removeprefix("\ufeff")
