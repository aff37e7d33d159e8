"""A soil description → its consistency."""

import functools
import re

_TERM = r"(very soft|very stiff|soft|firm|stiff|hard)"
_LEADING = re.compile(rf"\W*{_TERM}(?: to {_TERM})?\b")


@functools.lru_cache(maxsize=4096)
def logged_consistency(description: str) -> str | None:
    """A value for a sample's `consistency`, such as `soft_to_firm`."""
    found = _LEADING.match(description.lower())
    return found and "_to_".join(term.replace(" ", "_") for term in found.groups() if term)
