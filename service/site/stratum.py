"""All that is reported of one parameter in one stratum."""

from math import exp, log

import numpy as np

from service.site.averages import StratumBelief
from service.site.design import DesignValues
from service.site.measurements import INDICATIVE, KIND_LABELS, SPT
from service.site.model import SiteModel
from service.site.notes import stratum_notes
from service.site.observations import Observation, by_kind
from service.site.results import Mean, Measured, SiteStratum, StratumParameters

_VAGUEST = log(3.5)  # a preliminary estimate less sure than this factor would only mislead


def stratum_parameters(
    model: SiteModel, stratum: SiteStratum, belief: StratumBelief | None
) -> StratumParameters:
    """`belief` is None for a stratum that is not cohesive."""
    included = model.findings.included(model.parameter)
    own = [each for each in included if each.spot.stratum == stratum.name]
    tests = [each for each in own if each.kind not in INDICATIVE]
    result = StratumParameters(
        name=stratum.name,
        status="not_applicable" if belief is None else "characteristic" if tests else "preliminary",
        tests=len(tests),
        indicative_tests=sum(each.kind != SPT for each in own) - len(tests),
        boreholes=stratum.boreholes,
        measured=[_measured(kind, alike) for kind, alike in by_kind(own).items()],
    )
    is_held = False
    if belief and (tests or belief.mean.margin < _VAGUEST):
        values = DesignValues(model, belief, tests)
        average, is_held = belief.mean, values.is_held
        lower, upper = (exp(average.value + side * average.margin) for side in (-1, 1))
        result.mean = Mean(value=exp(average.value), lower=lower, upper=upper)
        result.characteristic, result.tests_alone = values.characteristic(), values.tests_alone()
        result.tests_alone_kind = values.alike[0].kind if result.tests_alone else None
        result.line, result.level_line = values.depth_line(stratum), values.level_line()
    result.notes = stratum_notes(model, stratum, result, own, is_held)
    return result


def _measured(kind: str, alike: list[Observation]) -> Measured:
    lowest, median, highest = np.percentile([each.value for each in alike], (0, 50, 100))
    return Measured(
        kind=kind,
        label=KIND_LABELS[kind],
        tests=len(alike),
        lowest=lowest,
        median=median,
        highest=highest,
    )
