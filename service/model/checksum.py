"""A checksum of JSON content. It shows an edit or damage; it is no signature."""

import hashlib
import json
from typing import Any


def checksum_of(content: object) -> str:
    """The same however the JSON was laid out, or its numbers spelled."""
    text = json.dumps(_plain(content), sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()


def _plain(content: Any) -> Any:
    if isinstance(content, dict):
        return {name: _plain(value) for name, value in content.items()}
    if isinstance(content, list | tuple):
        return [_plain(value) for value in content]
    # JavaScript writes 1.0 as 1, and −0.0 as 0.
    return content + 0.0 if type(content) in (int, float) else content
