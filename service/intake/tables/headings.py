"""A column's heading → the field that it holds and the unit that it states."""

import functools
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from service.errors import refusal
from service.intake.parsed import Cell
from service.intake.spelling import squash, unit_spellings
from service.intake.tables import vocabulary
from service.soil import causes
from service.soil.fields import FIELDS, QUANTITIES
from service.soil.quantities import ALIASES

_LONGEST_HEADING = 200
_BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_LOOKS_LIKE_UNIT = re.compile(r".*[/%²³].*|\w{1,3}")


@dataclass(frozen=True, slots=True)
class Meaning:
    field: str | None = None
    unit: str | None = None
    unknown_unit: str | None = None
    test: str | None = None
    symbol: bool = False
    mapped: bool = False
    rank: int = 0  # among columns that claim one field, the lowest wins
    note: str | None = None
    resembles: str | None = None


@functools.cache
def _spellings(listed: str) -> tuple[str, ...]:
    return tuple(squash(name) for name in listed.split(", "))


def _either(spellings: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))


_TESTS = {
    name: test for test, all_ in vocabulary.STRENGTH_TESTS.items() for name in _spellings(all_)
}
_TEXTS = {
    name: Meaning(field, rank=rank)
    for field, names in vocabulary.TEXTS.items()
    for rank, name in enumerate(_spellings(names))
}


@functools.cache
def _pattern(field: str) -> re.Pattern[str]:
    names, symbols = (_either(_spellings(listed)) for listed in vocabulary.NUMBERS[field])
    units = _either(unit_spellings(field))
    tests = _either(_TESTS) if field == "shear_strength_kpa" else "(?!)"
    extra = f"(?:{_either(_spellings(vocabulary.QUALIFIERS))}|{tests}){{0,2}}"
    return re.compile(
        f"(?P<before>%|percent)?{extra}"
        f"(?:(?:{symbols})?(?P<name>{names})(?:{symbols})?|{symbols}|{tests}){extra}"
        f"(?:(?:in)?(?P<unit>{units}))?(?(name)(?:{symbols})?){extra}"
    )


def _match(text: str) -> Meaning | None:
    spelled = squash(text)
    if spelled in _TEXTS:
        return _TEXTS[spelled]
    for field in vocabulary.NUMBERS:
        if match := _pattern(field).fullmatch(spelled):
            unit = unit_spellings(field).get(match["unit"] or match["before"] or "")
            tests = (test for name, test in _TESTS.items() if name in spelled)
            test = next(tests, None) if field == "shear_strength_kpa" else None
            # "Depth" outranks the top of the sample, and w outranks W, which may be a weight.
            second = re.search("top|from", spelled) or re.match(r"W(?![A-Za-z])", text)
            return Meaning(field, unit, test=test, symbol=not match["name"], rank=int(bool(second)))
    return None


@functools.lru_cache(maxsize=4096)
def _interpret(text: str) -> Meaning:
    if len(text) > _LONGEST_HEADING:
        return Meaning()
    if meaning := _match(text):
        return meaning
    spelled = squash(text)
    bare = _BRACKETS.sub("", text)
    for pattern, note in vocabulary.LOOKALIKES.items():
        if re.search(pattern, squash(bare)):
            return Meaning(note=note)
    if bare != text and (meaning := _match(bare)) and meaning.field in QUANTITIES:
        inside = _BRACKETS.findall(text)
        if len(inside) == 1 and not meaning.symbol and _LOOKS_LIKE_UNIT.fullmatch(inside[0]):
            return replace(meaning, unit=None, unknown_unit=inside[0])
        return Meaning(resembles=meaning.field)
    first_word = squash(re.split(r"[\s_,(]", text)[0])
    for field, (names, symbols) in vocabulary.NUMBERS.items():
        if any(name in spelled for name in _spellings(names)) or first_word in _spellings(symbols):
            return Meaning(resembles=field)
    if stated_unit("wet_density_g_cm3", text) in ("kN/m3", "pcf"):  # a γ that was saved as "?"
        return Meaning(resembles="wet_density_g_cm3")
    return Meaning()


def stated_unit(field: str, heading: str) -> str | None:
    """The unit in brackets, or at the end, of a heading whose name is unknown."""
    words = re.split(r"[\s_,]+", heading)
    endings = [" ".join(words[-count:]) for count in (3, 2, 1) if count < len(words)]
    spelled = map(squash, (*_BRACKETS.findall(heading), *endings))
    return next(filter(None, map(unit_spellings(field).get, spelled)), None)


def names_of(parts: Sequence[str]) -> list[str]:
    """What an option may call a column: its heading, one row of it, or either with no unit."""
    whole = [" ".join(parts), *parts]
    return [*whole, *(bare for text in whole if (bare := _BRACKETS.sub("", text).strip()))]


class Recogniser:
    """Reads headings, with the user's mapping ahead of the usual names."""

    def __init__(self, mapping: Mapping[str, str | None]) -> None:
        self.mapping = {key: field and ALIASES.get(field, field) for key, field in mapping.items()}
        for key, field in self.mapping.items():
            if field and field not in (*FIELDS, *vocabulary.TEXTS):
                message = f"mapping: {key} → {field}. {causes.unknown_field(field)}"
                raise refusal("invalid_mapping", "mapping", message)
        self._spelled = {squash(key): key for key in mapping}
        self.seen: set[str] = set()  # every name, squashed, of the columns read so far

    def key(self, parts: Sequence[str], siblings: Sequence[str] = ()) -> str | None:
        """The mapping's entry for a heading. One that names a sibling exactly is the sibling's."""
        for text in names_of(parts):
            key = text if text in self.mapping else self._spelled.get(squash(text))
            if key and (key not in siblings or key == " ".join(parts)):
                return key
        return None

    def __call__(self, parts: Sequence[str], siblings: Sequence[str] = ()) -> Meaning:
        """`parts` are a heading's rows from the top; the upper ones may name a group of columns."""
        readings = [_interpret(" ".join(parts[start:])) for start in range(len(parts))]
        meaning = next((found for found in readings if found.field), (*readings, Meaning())[0])
        if not meaning.field and parts:
            meaning = _TEXTS.get(squash(parts[0]), meaning)
        key = self.key(parts, siblings) if self.mapping else None
        if key is None:
            return meaning
        field = self.mapping[key]
        if not field:
            return Meaning(mapped=True, note="Ignored, as the mapping asks.")
        unit = meaning.unit if meaning.field == field else None
        if field in QUANTITIES and not unit:
            unit = stated_unit(field, " ".join(parts))
        return Meaning(field, unit, test=meaning.test, mapped=True, rank=-1)

    def count(self, cells: Iterable[Cell]) -> int:
        """How many different fields a row names."""
        texts = (cell.strip() for cell in cells if isinstance(cell, str) and _may_be_heading(cell))
        return len({self([text]).field for text in texts} - {None})


def _may_be_heading(text: str) -> bool:
    return len(text) <= _LONGEST_HEADING and any(map(str.isalpha, text))
