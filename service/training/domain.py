"""The training rows → the summary statistics by which a sample is judged."""

from collections import Counter
from collections.abc import Sequence
from typing import get_args

import numpy as np
from scipy.special import chdtri

from optim.arrays import Floats
from service.model.domain import DistanceLimits, Domain, InputRange
from service.model.evaluator import Evaluator
from service.model.inputs import quantity_of
from service.model.intervals import InputGroup
from service.model.soil_kinds import coarse_field
from service.soil.quantities import GRADING, SPT_N, SoilType
from service.soil.sample import Sample
from service.soil.targets import Target
from service.training.defaults import BEYOND_POSSIBLE, TOLERANCES
from service.training.input_groups import keep_groups
from service.training.observations import Observations
from service.training.rows import evenly

_RARE = 0.01  # the share of rows, at each end of a range, that is edge
# "Just beyond" a range: the larger of these shares of the usual span and of the value at its end
_MARGIN_OF_SPAN, _MARGIN_OF_VALUE = 0.25, 0.1
# And at least this much, for inputs on which two laboratories can differ by as much
_LEAST_MARGIN = {"plasticity_index_pct": 5.0, "liquidity_index": 0.3} | dict.fromkeys(GRADING, 15.0)
_RARE_COMBINATIONS = 0.05
_OUTSIDE_OVER_EDGE = 2.5
_FAMILIAR_ROWS, _FAMILIAR_COARSE_SHARE = 10, 0.05
_DISTANCE_ROWS = 20_000


def fit_domain(
    evaluator: Evaluator,
    groups: Sequence[InputGroup],
    tests: Observations,
    target: Target,
    needs_one_of: list[str],
) -> Domain:
    if target.gives_mv:
        tests = tests.rows(tests.is_scored)
    inputs, quantity = evaluator.equation.inputs, target.quantity
    matrix = tests.matrix[evenly(len(tests.matrix), _DISTANCE_ROWS)]
    return Domain(
        needs_one_of=needs_one_of,
        possible=(quantity.lowest / BEYOND_POSSIBLE, quantity.highest * BEYOND_POSSIBLE),
        ranges=list(map(_range, inputs, evaluator.chosen(tests.matrix).T)),
        distances=[
            _distance_limits(evaluator, keep_groups(matrix, tests.extras, groups, pattern))
            for pattern in range(2 ** len(groups))
        ],
        soil_types=_familiar_soils(tests.samples.tolist()),
    )


def _familiar_soils(samples: Sequence[Sample]) -> list[SoilType]:
    fines = TOLERANCES.coarse_below_fines_pct
    kinds = Counter(
        sample.soil_type or ("sand" if coarse_field(sample, fines) else None) for sample in samples
    )
    # Among many tests, a few on ground logged as coarse are clay specimens from it.
    coarse = max(_FAMILIAR_ROWS, _FAMILIAR_COARSE_SHARE * len(samples))
    return [
        kind
        for kind in get_args(SoilType)
        if kinds[kind] >= (coarse if kind in ("sand", "gravel", "rock") else _FAMILIAR_ROWS)
    ]


def _range(name: str, column: Floats) -> InputRange:
    values = np.sort(column[np.isfinite(column)]).tolist()
    rare = int(_RARE * len(values))
    low, high, usual = values[0], values[-1], (values[rare], values[-1 - rare])
    quantity = quantity_of(name)
    shift = quantity.scale.shift
    if quantity.scale.transform == "log" and low + shift > 0:
        span = (usual[1] + shift) / (usual[0] + shift)
        factor = max(span**_MARGIN_OF_SPAN, 1 + _MARGIN_OF_VALUE)
        allowed = ((low + shift) / factor - shift, (high + shift) * factor - shift)
    else:
        margin = max(_MARGIN_OF_SPAN * (usual[1] - usual[0]), _MARGIN_OF_VALUE * abs(high))
        allowed = (low - margin, high + margin)
    least = _LEAST_MARGIN.get(name, 0.0)
    allowed = (min(allowed[0], low - least), max(allowed[1], high + least))
    if quantity.levels or name == SPT_N:
        # Their scales end, so a model cannot be taken far by them.
        usual, allowed = (low, high), (0.0, max(quantity.highest, high))
    elif name == "depth_m":
        # Ground above the shallowest test is still ground, and its depth is no slip.
        allowed = (min(allowed[0], 0.0), allowed[1])
    return InputRange(input=name, usual=usual, seen=(low, high), allowed=allowed)


def _distance_limits(evaluator: Evaluator, matrix: Floats) -> DistanceLimits:
    scaled = evaluator.scaled(matrix)
    features = max(int(np.isfinite(scaled).any(axis=0).sum()), 1)
    distances = np.sqrt(np.abs(evaluator.complete(scaled)[1].sum(axis=1)))
    rare, farthest = np.quantile(distances, [1 - _RARE_COMBINATIONS, 1]).tolist()
    # Real soil has heavier tails than a Gaussian, but a few rows cannot show lighter ones.
    edge = max(rare, float(np.sqrt(chdtri(features, _RARE / 2))))
    outside = max(_OUTSIDE_OVER_EDGE * edge, (1 + _MARGIN_OF_SPAN) * farthest)
    return DistanceLimits(edge=round(edge, 4), outside=round(outside, 4))
