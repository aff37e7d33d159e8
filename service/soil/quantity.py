"""How a quantity describes itself."""

import re
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Literal, Self

from service.soil import units


@dataclass(frozen=True, slots=True)
class Quantity:
    name: str
    label: str
    units: Mapping[str, float]  # Soilcast's own unit comes first
    lowest: float
    highest: float
    source: str
    _: KW_ONLY
    symbol: str = ""
    # What a file's column may be headed, separated by commas. An abbreviation may mean something
    # else, so the column's values must bear it out.
    headings: str = ""
    abbreviations: str = ""

    @property
    def unit(self) -> str:
        return next(iter(self.units))


@dataclass(frozen=True, slots=True)
class Scale:
    """A model reads transform(clip(value, lowest, highest) + shift)."""

    transform: Literal["identity", "log", "asinh"] = "identity"
    lowest: float | None = None
    highest: float | None = None
    shift: float = 0.0


@dataclass(frozen=True, slots=True, kw_only=True)
class Input(Quantity):
    group: str  # inputs that are measured together, and so are missing together
    scale: Scale = field(default_factory=Scale)
    levels: tuple[str, ...] = ()  # a categorical input's terms in order, numbered from 0

    @classmethod
    def of_levels(
        cls, name: str, label: str, levels: tuple[str, ...], source: str, group: str, headings: str
    ) -> Self:
        described = (name, label, units.RATIO, 0, len(levels) - 1, source)
        return cls(*described, symbol=name, headings=headings, group=group, levels=levels)

    def level_of(self, term: str) -> float | None:
        """Two terms joined by `to` lie midway. Case, spaces and hyphens do not count."""
        parts = re.sub(r"[\s_-]+", "_", term.strip().lower()).split("_to_")
        if len(parts) > 2 or not set(parts) <= set(self.levels):
            return None
        return sum(map(self.levels.index, parts)) / len(parts)

    def term_of(self, level: float) -> str:
        """The nearest term, or pair of terms."""
        halves = round(2 * min(max(level, 0), self.highest))
        return "_to_".join(self.levels[halves // 2 : (halves + 1) // 2 + 1])
