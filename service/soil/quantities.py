"""Every input that a sample can hold, with its unit, its source and its possible range.

A range bounds what any soil can be, peat included. What a model has seen is far narrower, and is
judged by its applicability.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, get_args

from service.soil import units


@dataclass(frozen=True, slots=True)
class Quantity:
    name: str
    label: str
    units: Mapping[str, float]  # Soilcast's own unit comes first
    lowest: float
    highest: float
    source: str

    @property
    def unit(self) -> str:
        return next(iter(self.units))


_GRADING = "Sieving and sedimentation, as a share of the whole dry mass"

_INPUTS = (
    Quantity("depth_m", "Depth", units.LENGTH, 0, 1000, "Below ground level"),
    Quantity("sand_pct", "Sand", units.PERCENT, 0, 100, f"{_GRADING}: 63 µm to 2 mm"),
    Quantity("silt_pct", "Silt", units.PERCENT, 0, 100, f"{_GRADING}: 2 to 63 µm"),
    Quantity("clay_pct", "Clay", units.PERCENT, 0, 100, f"{_GRADING}: below 2 µm"),
    Quantity(
        "moisture_content_pct",
        "Moisture content",
        units.PERCENT,
        0.01,
        3000,
        "Oven drying: mass of water over dry mass",
    ),
    Quantity("wet_density_g_cm3", "Wet density", units.DENSITY, 0.5, 3, "Bulk mass over volume"),
    Quantity("dry_density_g_cm3", "Dry density", units.DENSITY, 0.02, 2.8, "Dry mass over volume"),
    Quantity("void_ratio", "Void ratio", units.RATIO, 0.05, 50, "Voids over solids, unloaded"),
    Quantity("liquid_limit_pct", "Liquid limit", units.PERCENT, 0.01, 2000, "Cone or cup test"),
    Quantity("plastic_limit_pct", "Plastic limit", units.PERCENT, 0.01, 1500, "Thread rolling"),
    Quantity("plasticity_index_pct", "Plasticity index", units.PERCENT, 0, 1500, "LL − PL"),
    Quantity("liquidity_index", "Liquidity index", units.RATIO, -100, 100, "(w − PL) / PI"),
)

INPUTS = {quantity.name: quantity for quantity in _INPUTS}

REQUIRED = "moisture_content_pct"
GRADING = ("sand_pct", "silt_pct", "clay_pct")
ALIASES = {"loam_pct": "silt_pct"}
LABELS = ("id", "site", "borehole")

SoilType = Literal["clay", "silt", "peat", "sand", "gravel", "made_ground", "rock"]
SOIL_TYPES: tuple[str, ...] = get_args(SoilType)
