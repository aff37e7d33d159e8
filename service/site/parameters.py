"""The design parameters that a site gives for each stratum."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from service.soil import units


@dataclass(frozen=True, slots=True)
class Parameter:
    name: str  # what the routes take as `target`
    label: str
    symbol: str
    units: Mapping[str, float]  # Soilcast's own unit comes first
    target: str  # of the model that gives its mean
    cautious_side: Literal["lower", "upper"]

    @property
    def unit(self) -> str:
        return next(iter(self.units))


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
            units.VOLUME_COMPRESSIBILITY, _A_V, "upper",
        ),
        Parameter(_A_V, "Compression coefficient", "a_v", units.COMPRESSIBILITY, _A_V, "upper"),
        Parameter(
            "compression-index", "Compression index", "Cc",
            units.RATIO, "compression-index", "upper",
        ),
    )
}  # fmt: skip
