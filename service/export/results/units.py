"""The one set of units that a table of results is shown in."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple, Self

from service.errors import refusal
from service.soil import units

DepthUnit = Literal["m", "ft"]

_FAMILIES = (
    units.STRESS,
    units.COMPRESSIBILITY,
    units.VOLUME_COMPRESSIBILITY,
    units.DENSITY,
    units.LENGTH,
)


class ShownUnit(NamedTuple):
    name: str
    factor: float

    def show(self, value: float) -> float:
        """Six digits hide the noise of converting there and back."""
        return value if self.factor == 1 else float(f"{value / self.factor:.6g}")

    def text(self, *values: float) -> str:
        """A value, or the ends of a range, with the unit."""
        return f"{' to '.join(f'{self.show(value):g}' for value in values)} {self.name}"


@dataclass(frozen=True, slots=True)
class ShownUnits:
    chosen: Mapping[str, ShownUnit]  # by Soilcast's own unit
    restates_columns: bool  # whether a table's own columns are converted too

    @classmethod
    def of(cls, names: Iterable[str], depth_unit: DepthUnit | None) -> Self:
        """Feet bring pcf with them, unless another unit of density is named."""
        implied = {None: [], "m": ["m"], "ft": ["ft", "pcf"]}[depth_unit]
        chosen = {}
        for name in (*implied, *names):
            family = next((family for family in _FAMILIES if name in family), None)
            if family is None:
                known = ", ".join(dict.fromkeys(unit for known in _FAMILIES for unit in known))
                raise refusal("unknown_unit", "unit", f"Unknown unit. Use: {known}.")
            chosen[next(iter(family))] = ShownUnit(name, family[name])
        return cls(chosen, depth_unit is not None)

    def __getitem__(self, own_unit: str) -> ShownUnit:
        return self.chosen.get(own_unit) or ShownUnit(own_unit, 1.0)
