"""The design parameters that a site gives for each stratum."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from service.errors import refusal
from service.soil import units


@dataclass(frozen=True, slots=True)
class Parameter:
    name: str  # what the routes take as `target`
    label: str
    symbol: str
    units: Mapping[str, float]  # Soilcast's own unit comes first
    target: str  # of the model that gives its mean
    cautious_side: Literal["lower", "upper"]
    per_volume: bool = False  # the model's value over 1 + e

    @property
    def unit(self) -> str:
        return next(iter(self.units))

    @property
    def is_strength(self) -> bool:
        return self.target == "shear-strength"

    @property
    def has_load_step(self) -> bool:
        return self.target == _A_V

    @property
    def caution(self) -> int:
        """The sign of a step toward the cautious side."""
        return -1 if self.cautious_side == "lower" else 1

    def chosen_unit(self, unit: str | None) -> str:
        if unit is not None and unit not in self.units:
            known = ", ".join(self.units) or "none, as it is a ratio"
            raise refusal("unknown_unit", "unit", f"Unknown unit for {self.name}. Use: {known}.")
        return self.unit if unit is None else unit


_A_V = "compression-coefficient"

PARAMETERS = {
    parameter.name: parameter
    for parameter in (
        Parameter(
            "shear-strength", "Undrained shear strength", "su",
            units.STRESS, "shear-strength", "lower",
        ),
        Parameter(
            "volume-compressibility", "Coefficient of volume compressibility", "m_v",
            units.VOLUME_COMPRESSIBILITY, _A_V, "upper", per_volume=True,
        ),
        Parameter(_A_V, "Compression coefficient", "a_v", units.COMPRESSIBILITY, _A_V, "upper"),
        Parameter(
            "compression-index", "Compression index", "Cc",
            units.RATIO, "compression-index", "upper",
        ),
    )
}  # fmt: skip
VOLUME_COMPRESSIBILITY = PARAMETERS["volume-compressibility"]
