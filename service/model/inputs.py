"""Samples as a matrix: a column for each input, and NaN where it was not measured."""

from collections.abc import Sequence
from math import nan

import numpy as np

from optim.arrays import Floats
from service.soil import phases
from service.soil.quantities import INPUTS, MOISTURE
from service.soil.sample import Sample

COLUMNS = {name: column for column, name in enumerate(INPUTS)}
MOISTURE_COLUMN = COLUMNS[MOISTURE]

_WET, _DRY, _VOIDS = (
    COLUMNS[name] for name in ("wet_density_g_cm3", "dry_density_g_cm3", "void_ratio")
)
_NAMES = tuple(INPUTS)
_GAPS = (nan,) * len(INPUTS)


def input_matrix(samples: Sequence[Sample], particle_density: float) -> Floats:
    """A void ratio stands in for densities, and they for it, so a model uses either."""
    cells: list[float] = []
    for sample in samples:
        values = sample.values
        row = list(map(values.get, _NAMES, _GAPS))
        if "dry_density_g_cm3" in values:
            if "void_ratio" not in values:
                row[_VOIDS] = particle_density / row[_DRY] - 1
        elif "void_ratio" in values:
            row[_DRY] = particle_density / (1 + row[_VOIDS])
            row[_WET] = phases.wet_density(row[_DRY], row[MOISTURE_COLUMN])
        cells += row
    return np.fromiter(cells, np.float64, len(cells)).reshape(-1, len(_NAMES))
