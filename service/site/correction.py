"""The site model with no places in it: a correction that is linear in the model's own features.

ln(answer) gains offset + tilt × ln(answer) + slopes · z. The same process fits it, so a wild test
counts for little, and tests from one borehole for less than scattered ones.
"""

from dataclasses import dataclass
from math import hypot

import numpy as np

from optim.arrays import Floats, Integers
from service.model.document import ModelDocument
from service.model.equation import Adjustment
from service.site.constants import constants_for
from service.site.process import Evidence, Process
from service.soil.quantities import CONSISTENCY, SPT_N

_TILT_DEVIATION, _TILT_LIMITS = 0.15, (-0.75, 1.0)
# A site's offset, as a share of the scatter within it: the least that is assumed, and what is
# assumed of a model that was never validated across sites
_LEAST_OFFSET, _UNKNOWN_OFFSET = 0.4, 0.7
# Slopes fitted to fewer tests would spell out those tests' inputs.
_FEWEST_FOR_SLOPES = 5
_FEWEST_TO_SURPRISE = 3  # fewer may be of one odd layer, and the model is for the whole site
# The site model's terms that each input's slope stands for. Index tests share the rest.
_TERMS = {
    "depth_m": ("site_trend", "stratum_trend"),
    CONSISTENCY: ("log_weight", "stratum_weights"),
    SPT_N: ("spt_weight", "stratum_weights"),
}
_INDEX_TERMS = ("index_weights", "stratum_weights")


@dataclass(frozen=True, slots=True)
class Correction:
    weights: Floats  # of the basis: 1, ln(answer), and the scaled features
    covariance: Floats
    roughness: float  # the local scatter, as a multiple of the model's

    def adjusted(self, earlier: Adjustment) -> Adjustment:
        offset, gain = self.weights[0], 1 + self.weights[1]
        slopes = self.weights[2:] + gain * np.array(earlier.slopes or 0.0)
        return Adjustment(
            intercept=float(offset + gain * earlier.intercept),
            slope=float(gain * earlier.slope),
            slopes=slopes.tolist() if slopes.any() else [],
        )

    def next_prior(self) -> Floats:
        """The covariance, in the basis that holds the corrected answer."""
        change = np.eye(len(self.weights))
        change[:, 1] -= self.weights / (1 + self.weights[1])
        return change @ self.covariance @ change.T


def basis(logs: Floats, features: Floats) -> Floats:
    return np.column_stack([np.ones(len(logs)), logs, features])


def prior_covariance(model: ModelDocument, pivot: float, tests: int) -> Floats:
    """The tilt turns about `pivot`. `tests` counts those that are to be added."""
    size = 2 + len(model.equation.features)
    if model.lineage:
        covariance = _positive(np.array(model.lineage[-1].covariance))
    else:
        tilt = _TILT_DEVIATION * np.r_[-pivot, 1.0, np.zeros(size - 2)]
        covariance = np.outer(tilt, tilt)
        covariance[0, 0] += _offset_deviation(model) ** 2
    earlier = sum(step.tests for step in model.lineage)
    if earlier < _FEWEST_FOR_SLOPES <= earlier + tests:
        covariance += np.diag(np.r_[0.0, 0.0, _slope_variances(model)])
    return covariance


def fit_correction(
    model: ModelDocument, prior: Floats, rows: Floats, errors: Floats, boreholes: Integers
) -> Correction:
    """`rows` is the basis at each test."""
    scatter, count = model.intervals.scatter, len(errors)
    same = np.zeros(count, dtype=np.int64)
    freedoms = _freedoms(model, prior, rows) * (count >= _FEWEST_TO_SURPRISE)
    evidence = Evidence(
        broad=rows @ prior @ rows.T,
        rough=scatter.borehole**2 * (boreholes[:, None] == boreholes),
        directions=rows @ freedoms,
        errors=errors,
        scatter=np.full(count, max(scatter.test, 0.01) ** 2),
        own=np.zeros(count),
        kind=same,
        stratum=same,
        lower_bound=np.zeros(count, dtype=bool),
    )
    process = Process(evidence, 1, -1 if model.target == "shear-strength" else 1)
    adaptation = process.adaptation
    prior = prior + freedoms * adaptation.surprises @ freedoms.T
    links = prior @ rows.T
    weights = links @ process.weights
    # The answer must still rise with the model's. What the tilt cannot take, the offset does.
    excess = weights[1] - np.clip(weights[1], *_TILT_LIMITS)
    weights[:2] += excess * rows[:, 1].mean(), -excess
    covariance = prior - links @ process.precision @ links.T
    return Correction(weights, covariance, float(adaptation.roughness[0]))


def _freedoms(model: ModelDocument, prior: Floats, rows: Floats) -> Floats:
    """The process's `directions`, as columns of weights: the site's level, its one stratum's, and
    the slopes of depth, consistency and N where the prior has them."""
    slopes = [2 + place for place, name in enumerate(model.equation.inputs) if name in _TERMS]
    slopes = [each for each in slopes if prior[each, each] > 1e-9]
    freedoms = np.eye(rows.shape[1])[:, [0, 0, *slopes]]
    freedoms[0, 2:] = -rows.mean(axis=0) @ freedoms[:, 2:]  # a slope turns about the tests' middle
    freedoms[:, 0] = 0  # the two levels are one here
    return freedoms


def _offset_deviation(model: ModelDocument) -> float:
    scatter, new_site = model.intervals.scatter, model.intervals.new_site
    share = _LEAST_OFFSET if model.metrics.validation.split == "site" else _UNKNOWN_OFFSET
    between_sites = hypot(scatter.site, new_site.scatter if new_site else 0)
    return max(between_sites, share * hypot(scatter.borehole, scatter.test))


def _slope_variances(model: ModelDocument) -> Floats:
    constants, scatter = constants_for(model.target), model.intervals.scatter
    scale = hypot(scatter.site, scatter.borehole, scatter.test) / constants.model
    inputs = model.equation.inputs
    # Index tests repeat each other, so together they count as three.
    repeats = max(sum(name not in _TERMS for name in inputs) / 3, 1)
    variances = [
        sum(constants.variance(shape) for shape in _TERMS.get(name, _INDEX_TERMS))
        / (1 if name in _TERMS else repeats)
        for name in inputs
    ]
    return np.array([scale**2 * variance for variance in variances])


def _positive(matrix: Floats) -> Floats:
    """A model file may come from anyone."""
    values, vectors = np.linalg.eigh((matrix + matrix.T) / 2)
    positive: Floats = vectors * values.clip(0, 1e3) @ vectors.T
    return positive
