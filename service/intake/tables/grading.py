"""The grain sizes that a heading names, and the fraction that they bound."""

import re

_NUMBER = r"\d+(?:[.,]\d+)?"
_SIZE = re.compile(
    rf"(?:[<>≤]|passing|finer than|below|minus)?\s*(?:(?:no\.?|#)\s*(?P<sieve>200|40)"
    rf"|(?P<first>{_NUMBER})\s*(?:mm|[µμu]m)?\s*(?:(?:-|–|to|~|÷)\s*(?P<second>{_NUMBER}))?"
    r"\s*(?:mm|[µμu]m|microns?)?)(?:\s*sieve)?",
    re.IGNORECASE,
)
_MICRONS = re.compile(r"[µμu]m|micron", re.IGNORECASE)
_SIEVES_MM = {"200": 0.075, "40": 0.425}
_FINES_MM = {0.05, 0.06, 0.063, 0.074, 0.075, 0.08}
# The sizes that may bound each fraction. Any other makes it a part of that fraction.
_BOUNDS_MM = {
    "clay_pct": {0.002, 0.005},
    "silt_pct": {0.002, 0.005, *_FINES_MM},
    "fines_pct": _FINES_MM,
    "passing_425_pct": {0.4, 0.425},
    "sand_pct": {2, 4.75, *_FINES_MM},
    "gravel_pct": {2, 4.75, 60, 63, 75},
}
_PASSING = re.compile(r"passing|finer|below|minus|[<≤]|-\s*#", re.IGNORECASE)
CLAY_AT_5 = (
    "counts clay below 5 µm. Soilcast's models take it below 2 µm, which is some 6 points less."
)


def split_sizes(text: str) -> tuple[set[float], str]:
    """The grain sizes that a heading names, in mm, and the rest of it."""
    found = _SIZE.search(text)
    if not found:
        return set(), text
    rest = _PASSING.sub("", f"{text[: found.start()]} {text[found.end() :]}")
    if found["sieve"]:
        return {_SIEVES_MM[found["sieve"]]}, rest
    sizes = [float(size.replace(",", ".")) for size in (found["first"], found["second"]) if size]
    in_microns = _MICRONS.search(found[0])
    # In "63 µm to 2 mm" only the larger number is in microns.
    mixed = in_microns and "mm" in found[0].lower()
    return {s / 1000 if in_microns and (s > 4.75 or not mixed) else s for s in sizes}, rest


def fractions_between(sizes: set[float]) -> list[str]:
    return [field for field, bounds in _BOUNDS_MM.items() if sizes <= bounds]


def passing(heading: str, sizes: set[float]) -> str | None:
    """The field of a heading such as "Passing 63 µm", which names no fraction."""
    if len(sizes) > 1 or not _PASSING.search(heading):
        return None
    finer = ("clay_pct", "fines_pct", "passing_425_pct")
    return next((field for field in finer if sizes <= _BOUNDS_MM[field]), None)
