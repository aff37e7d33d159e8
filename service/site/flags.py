"""Where a test is wild, or where the log, the SPTs and the tests disagree."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from service.site.measurements import KIND_LABELS, SPT
from service.site.model import SiteModel
from service.site.observations import Observation
from service.site.process import WILD
from service.site.results import Flag
from service.soil.correlations import BAND_MIDDLES_KPA, STROUD_KPA_PER_BLOW
from service.soil.quantities import CONSISTENCY, INPUTS

_FEWEST = 3
_DISAGREEMENT = 1.7  # nearly one term of consistency
_FEWEST_FOR_A_TREND, _TREND_SPAN_M = 6, 3.0


def site_flags(model: SiteModel) -> list[Flag]:
    flags = list(_wild_tests(model))
    if model.parameter.is_strength:
        by_stratum: dict[str, dict[str, list[Observation]]] = defaultdict(lambda: defaultdict(list))
        for each in model.findings.included(model.parameter):
            if not each.lower_bound:
                by_stratum[each.spot.stratum][each.kind].append(each)
        for stratum in model.supports:
            kinds = {
                kind: each for kind, each in by_stratum[stratum].items() if len(each) >= _FEWEST
            }
            flags += [*_against_the_log(stratum, kinds), *_between_kinds(stratum, kinds)]
            flags += _trends(stratum, kinds)
    return flags


def _wild_tests(model: SiteModel) -> Iterator[Flag]:
    process, unit = model.process, model.parameter.unit
    for test, departure, is_wild in zip(model.used, process.departures, process.wild, strict=True):
        if abs(departure) <= WILD or test.kind == SPT:
            continue
        side = "above" if departure > 0 else "below"
        message = f"{_named(test, unit)} is far {side} all else that is known there. "
        if not is_wild:
            message += (
                "The stratum has too few tests to outvote it, so it counts in full. Check it."
            )
        elif departure * model.parameter.caution > 0:
            message += "It was given little weight. If it is real, design for a local weak spot."
        else:
            message += "It was given little weight. Check it."
        yield Flag(code="wild_test", stratum=test.spot.stratum, message=message, tests=[test.key])


def _named(test: Observation, unit: str) -> str:
    spot, value = test.spot, f"{test.value:.3g}" if test.value < 999 else f"{test.value:.0f}"
    parts = [f"The {KIND_LABELS[test.kind].lower()} result of {value}", unit]
    if spot.borehole:
        parts.append(f"in “{spot.borehole}”")
    if spot.depth is not None:
        parts.append(f"at {spot.depth:g} m")
    # An id that only repeats the place would be noise.
    if spot.label and not spot.label.startswith(f"{spot.borehole} "):
        parts.append(f"(sample “{spot.label}”)")
    return " ".join(filter(None, parts))


def _against_the_log(stratum: str, kinds: dict[str, list[Observation]]) -> Iterator[Flag]:
    for kind, found in kinds.items():
        logged = [each for each in found if CONSISTENCY in each.spot.sample.values]
        if len(logged) < _FEWEST:
            continue
        levels = [each.spot.sample.values[CONSISTENCY] for each in logged]
        expected = np.interp(levels, range(len(BAND_MIDDLES_KPA)), np.log(BAND_MIDDLES_KPA))
        ratio = float(np.exp(np.median(np.log([each.value for each in logged]) - expected)))
        if _disagrees(ratio):
            term = INPUTS[CONSISTENCY].term_of(float(np.median(levels))).replace("_", " ")
            message = (
                f"It is logged as about {term}, but its {_plural(kind)} give {ratio:.2g} times the "
                "strength that the logged terms imply."
            )
            code = "log_and_spts_disagree" if kind == SPT else "log_and_tests_disagree"
            yield Flag(code=code, stratum=stratum, message=message, tests=_keys(logged))


def _between_kinds(stratum: str, kinds: dict[str, list[Observation]]) -> Iterator[Flag]:
    """Only over the depths that both kinds reach."""
    for first, second in combinations([kind for kind in KIND_LABELS if kind in kinds], 2):
        ours, theirs = _beside(kinds[first], kinds[second]), _beside(kinds[second], kinds[first])
        if min(len(ours), len(theirs)) < _FEWEST:
            continue
        ratio = float(np.median([e.value for e in theirs]) / np.median([e.value for e in ours]))
        if _disagrees(ratio):
            message = (
                f"At similar depths its {_plural(second)} give {ratio:.2g} times the strength of "
                f"its {_plural(first)}."
            )
            code = "spts_and_tests_disagree" if second == SPT else "tests_disagree"
            yield Flag(code=code, stratum=stratum, message=message, tests=_keys(ours + theirs))


def _trends(stratum: str, kinds: dict[str, list[Observation]]) -> Iterator[Flag]:
    of_spts = _direction(kinds.get(SPT, []))
    for kind, found in kinds.items():
        if of_spts * _direction(found) < 0:
            ways = ("rise", "fall") if of_spts > 0 else ("fall", "rise")
            message = f"With depth its SPTs {ways[0]}, but its {_plural(kind)} {ways[1]}."
            yield Flag(code="trends_disagree", stratum=stratum, message=message, tests=_keys(found))


def _direction(found: list[Observation]) -> int:
    """The sign of a clear trend with depth, or else zero."""
    rows = np.array([(e.spot.depth, np.log(e.value)) for e in found if e.spot.depth is not None])
    if len(rows) < _FEWEST_FOR_A_TREND or np.ptp(rows[:, 0]) < _TREND_SPAN_M:
        return 0
    correlation = np.corrcoef(rows.T)[0, 1] if np.ptp(rows[:, 1]) > 1e-9 else 0
    return int(np.sign(correlation)) if correlation**2 * len(rows) > 4 else 0


def _beside(found: list[Observation], others: list[Observation]) -> list[Observation]:
    depths = [each.spot.depth or 0.0 for each in others]
    top, base = min(depths) - 1, max(depths) + 1
    return [each for each in found if top <= (each.spot.depth or 0.0) <= base]


def _disagrees(ratio: float) -> bool:
    return max(ratio, 1 / ratio) > _DISAGREEMENT


def _plural(kind: str) -> str:
    return (
        f"SPTs (as {STROUD_KPA_PER_BLOW} N)"
        if kind == SPT
        else f"{KIND_LABELS[kind].lower()} tests"
    )


def _keys(found: list[Observation]) -> list[str]:
    return [each.key for each in found]
