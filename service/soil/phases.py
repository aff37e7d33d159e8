"""Phase relations. Moisture and saturation are percentages, densities are g/cm³."""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Number = TypeVar("Number", float, NDArray[np.float64])

# Typical of mineral soil; peat is nearer 1.5.
PARTICLE_DENSITY = 2.7
# Rounding, and the assumed particle density, often take a real specimen somewhat past 100%.
PLAUSIBLE_SATURATION_PCT = 120


def dry_density(wet: Number, moisture_pct: Number) -> Number:
    return wet / (1 + moisture_pct / 100)


def wet_density(dry: Number, moisture_pct: Number) -> Number:
    return dry * (1 + moisture_pct / 100)


def void_ratio(dry: Number) -> Number:
    return PARTICLE_DENSITY / dry - 1


def saturation_pct(moisture_pct: Number, voids: Number) -> Number:
    return moisture_pct * PARTICLE_DENSITY / voids
