"""Cc in organic soil, which rises only in proportion to moisture content, as in Cc = 0.01 w.

From stiff clay to sensitive clay it rises faster, and a model carries that power law on into peat,
where tests are too few to bend it.
"""

from math import log, sqrt

import numpy as np

from optim.arrays import Flags
from service.model.components import FuzzyComponent
from service.model.components.component import Function
from service.model.features import Feature
from service.soil.phases import ORGANIC_MOISTURES_PCT
from service.soil.quantities import MOISTURE
from service.training.design import Design

RULE = "In soil wetter than any clay, Cc rises in proportion to moisture content."
_WETTEST_CLAY_PCT, _PEAT_PCT = ORGANIC_MOISTURES_PCT
_SHARPNESS = 10.0  # of the bend: the slope of ln(odds of being past it) against ln(moisture)
_ANY_VALUE = 1e3  # the width of a membership that tells no soils apart
_MOST_COST = 1.03  # of the training error


def organic_bend(design: Design, outputs: Function) -> FuzzyComponent | None:
    """What to add to these outputs, to take the excess off their slope. None if there is no
    excess, or if the tests bear it out."""
    axis = np.array([(f.input, f.transform) == (MOISTURE, "log") for f in design.features])
    if not (design.bends_in_organic_soil and axis.any()):
        return None
    moisture = design.features[axis.argmax()]
    ends = [np.where(axis, _scaled(moisture, each), np.nan) for each in ORGANIC_MOISTURES_PCT]
    clay, peat = outputs(design.gaussian.fill(np.array(ends))).tolist()
    excess = (peat - clay) / log(_PEAT_PCT / _WETTEST_CLAY_PCT) - 1
    if excess <= 0:
        return None
    bend = _bend(moisture, axis, excess)
    before = outputs(design.X) - design.y
    after = before + design.outputs([bend])(design.X)
    allowed = _MOST_COST**2 * (design.weights @ before**2)
    return bend if design.weights @ after**2 <= allowed else None


def _scaled(moisture: Feature, percent: float) -> float:
    return (log(percent) - moisture.centre) / moisture.scale


def _bend(moisture: Feature, axis: Flags, excess: float) -> FuzzyComponent:
    """Two rules on the feature that `axis` marks. The drier adds nothing, and the wetter takes off
    excess × ln(moisture content over the wettest clay's)."""
    start, slope = _scaled(moisture, _WETTEST_CLAY_PCT), -excess * moisture.scale
    # The rules peak at 1/e and e times the wettest clay's moisture content.
    apart, width = 1 / moisture.scale, sqrt(2 / _SHARPNESS) / moisture.scale
    return FuzzyComponent(
        centres=np.outer([start - apart, start + apart], axis).tolist(),
        widths=[np.where(axis, width, _ANY_VALUE).tolist()] * 2,
        slopes=np.outer([0, slope], axis).tolist(),
        intercepts=[0.0, -slope * start],
    )
