"""Phase relations. Moisture and saturation are percentages, densities are g/cm³."""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from service.soil.units import GRAVITY_M_S2

Number = TypeVar("Number", float, NDArray[np.float64])

# Typical of mineral soil; peat is nearer 1.5.
PARTICLE_DENSITY = 2.7
# Rounding, and the assumed particle density, often take a real specimen somewhat past 100%.
PLAUSIBLE_SATURATION_PCT = 120
# Assumed: a shallow water table gives a low, and so a cautious, effective stress.
WATER_TABLE_M = 1.0


def dry_density(wet: Number, moisture_pct: Number) -> Number:
    return wet / (1 + moisture_pct / 100)


def wet_density(dry: Number, moisture_pct: Number) -> Number:
    return dry * (1 + moisture_pct / 100)


def void_ratio(dry: Number) -> Number:
    return PARTICLE_DENSITY / dry - 1


def saturation_pct(moisture_pct: Number, voids: Number) -> Number:
    return moisture_pct * PARTICLE_DENSITY / voids


def effective_stress_kpa(depth_m: float, moisture_pct: float) -> float:
    """Vertical, in saturated ground that is as wet above the sample as at it."""
    water = moisture_pct / 100
    density = PARTICLE_DENSITY * (1 + water) / (1 + PARTICLE_DENSITY * water)
    return GRAVITY_M_S2 * (density * depth_m - max(depth_m - WATER_TABLE_M, 0))
