"""The training rows → the summary statistics by which a sample is judged."""

from collections import Counter
from collections.abc import Sequence
from typing import get_args

import numpy as np
from scipy.special import chdtri

from optim.arrays import Floats
from service.model.evaluator import Evaluator
from service.model.inputs import COLUMNS
from service.model.intervals import DistanceLimits, Domain, InputGroup, InputRange
from service.prediction.plausibility import OUTSIDE, number_findings
from service.soil.quantities import GRADING, SoilType
from service.soil.sample import Sample
from service.training.features import PHYSICAL, keep_groups

_RARE = 0.01  # the share of rows, at each end of a range, that is edge
# "Just beyond" a range: the larger of these shares of the usual span and of the value at its end
_MARGIN_OF_SPAN, _MARGIN_OF_VALUE = 0.25, 0.1
# And at least this much, for inputs on which two laboratories can differ by as much
_LEAST_MARGIN = {"plasticity_index_pct": 5.0, "liquidity_index": 0.3} | dict.fromkeys(GRADING, 15.0)
_RARE_COMBINATIONS = 0.05
_OUTSIDE_OVER_EDGE = 2.5
_FAMILIAR_ROWS = 10


def fit_domain(
    evaluator: Evaluator,
    inputs: Sequence[str],
    groups: Sequence[InputGroup],
    samples: Sequence[Sample],
    matrix: Floats,
) -> Domain:
    # An impossible row must not stretch the domain, unless the data is made of little else.
    is_sound = np.array([all(s < OUTSIDE for s, _ in number_findings(each)) for each in samples])
    sound = matrix[is_sound] if is_sound.mean() > 0.5 else matrix
    kinds = Counter(sample.soil_type for sample in samples)
    return Domain(
        ranges=[_range(name, sound[:, COLUMNS[name]], matrix[:, COLUMNS[name]]) for name in inputs],
        distances=[
            _distance_limits(evaluator, keep_groups(sound, groups, pattern))
            for pattern in range(2 ** len(groups))
        ],
        soil_types=[kind for kind in get_args(SoilType) if kinds[kind] >= _FAMILIAR_ROWS],
    )


def _range(name: str, sound: Floats, every: Floats) -> InputRange:
    column = sound if np.isfinite(sound).any() else every
    values = np.sort(column[np.isfinite(column)]).tolist()
    rare = int(_RARE * len(values))
    low, high, usual = values[0], values[-1], (values[rare], values[-1 - rare])
    shift = PHYSICAL[name].shift
    if PHYSICAL[name].transform == "log" and low + shift > 0:
        span = (usual[1] + shift) / (usual[0] + shift)
        factor = max(span**_MARGIN_OF_SPAN, 1 + _MARGIN_OF_VALUE)
        allowed = ((low + shift) / factor - shift, (high + shift) * factor - shift)
    else:
        margin = max(_MARGIN_OF_SPAN * (usual[1] - usual[0]), _MARGIN_OF_VALUE * abs(high))
        allowed = (low - margin, high + margin)
    least = _LEAST_MARGIN.get(name, 0.0)
    allowed = (min(allowed[0], low - least), max(allowed[1], high + least))
    return InputRange(input=name, usual=usual, seen=(low, high), allowed=allowed)


def _distance_limits(evaluator: Evaluator, matrix: Floats) -> DistanceLimits:
    scaled = evaluator.scaler(matrix)
    features = max(int(np.isfinite(scaled).any(axis=0).sum()), 1)
    distances = evaluator.gaussian.distances(scaled)
    rare, farthest = np.quantile(distances, [1 - _RARE_COMBINATIONS, 1]).tolist()
    # Real soil has heavier tails than a Gaussian, but a few rows cannot show lighter ones.
    edge = max(rare, float(np.sqrt(chdtri(features, _RARE / 2))))
    outside = max(_OUTSIDE_OVER_EDGE * edge, (1 + _MARGIN_OF_SPAN) * farthest)
    return DistanceLimits(edge=edge, outside=outside)
