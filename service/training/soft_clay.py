"""The cap that effective stress puts on soft clay, unless the tests speak against it."""

from dataclasses import replace

import numpy as np

from optim.arrays import Floats
from optim.models.rows import Rows
from service.model.equation import has_soft_clay_inputs
from service.model.features import Feature
from service.model.physics import SoftClay, SoftClayCap
from service.soil import phases
from service.soil.quantities import MOISTURE
from service.training.plane import plane_values

RULE = "Soft clay is no stronger than its effective stress allows."
_RATIO = 0.22  # su over the preconsolidation stress (Mesri, 1975)
_AGEING_KPA = 30.0  # by which that stress exceeds today's, in clay that was never unloaded
# Input → where it makes a soil half soft, and the odds' slope, both on its transformed scale
_SOFTNESS = {"liquidity_index": (np.arcsinh(0.6), 8.0), MOISTURE: (np.log(35), 3.0)}
_MOST_COST = 1.03  # of the plane's error
_ROUNDS = 4


def fit_soft_clay(rows: Rows, features: list[Feature]) -> tuple[SoftClay | None, Floats]:
    """The law, and what it takes off each row: the network is fitted as if it took nothing."""
    nothing = np.zeros(len(rows.y))
    law = _law(features)
    if law is None:
        return None, nothing
    cap = SoftClayCap(law, features, phases.PARTICLE_DENSITY)
    plain = plane = plane_values(rows, rows.x)
    for _ in range(_ROUNDS):
        taken_off = plane - cap(rows.x, plane)
        plane = plane_values(replace(rows, y=rows.y + taken_off), rows.x)
    capped = cap(rows.x, plane)
    errors = [rows.weights @ (values - rows.y) ** 2 for values in (capped, plain)]
    return (law, plane - capped) if errors[0] <= _MOST_COST**2 * errors[1] else (None, nothing)


def _law(features: list[Feature]) -> SoftClay | None:
    varied = {each.input for each in features if each.lowest < each.highest}
    if not (has_soft_clay_inputs(features) and varied >= _SOFTNESS.keys()):
        return None
    intercept, slopes = 0.0, []
    for feature in features:
        middle, slope = _SOFTNESS.get(feature.input, (0.0, 0.0))
        intercept += slope * (feature.centre - float(middle))
        slopes.append(slope * feature.scale)
    return SoftClay(
        ratio=_RATIO,
        ageing_kpa=_AGEING_KPA,
        water_table_m=phases.WATER_TABLE_M,
        intercept=intercept,
        slopes=slopes,
    )
