"""The unit in which a user wants to read errors. They are stored in the target's own."""

from dataclasses import dataclass
from typing import Self

from service.soil.targets import TARGETS


@dataclass(frozen=True, slots=True)
class ReportedUnit:
    name: str
    factor: float  # from the target's own unit

    @classmethod
    def of(cls, target: str, unit: str | None) -> Self:
        """None is the target's own."""
        return cls(unit or TARGETS[target].quantity.unit, TARGETS[target].per_unit(unit))

    def label(self, words: str) -> str:
        return f"{words} ({self.name})" if self.name else words
