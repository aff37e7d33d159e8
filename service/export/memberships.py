"""A fuzzy rule's memberships in the inputs' own units, where a reader can judge them."""

from math import log, sqrt

import numpy as np

from optim.arrays import Floats
from service.model.document import ModelDocument
from service.model.features import Feature, Scaler

_HALF_HEIGHT = sqrt(2 * log(2))  # widths from a Gaussian's centre
_THIRDS = 0.43  # standard deviations that cut a normal distribution in three


def membership(feature: Feature, centre: float, width: float, values: Floats) -> Floats:
    scaled = Scaler([feature]).scale(values[:, None]).ravel()
    return np.asarray(np.exp(-0.5 * ((scaled - centre) / width) ** 2))


def membership_word(document: ModelDocument, i: int, centre: float, width: float) -> str | None:
    """Low, medium or high, by where it peaks among the training rows. None if it stays above half
    height over the input's usual range, and so hardly tells soils apart."""
    equation, usual = document.equation, document.domain.ranges[i].usual
    low, high = Scaler([equation.features[i]]).scale(np.array(usual)[:, None]).ravel()
    if max(abs(low - centre), abs(high - centre)) <= _HALF_HEIGHT * width:
        return None
    score = (centre - equation.gaps.mean[i]) / sqrt(equation.gaps.covariance[i][i])
    return "low" if score < -_THIRDS else "high" if score > _THIRDS else "medium"
