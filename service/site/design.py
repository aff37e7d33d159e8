"""A stratum's cautious values, the textbook's beside them, and its lines."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import exp

import numpy as np

from optim.arrays import Floats
from service.site import textbook
from service.site.averages import Average, StratumBelief
from service.site.measurements import OTHER_STEP
from service.site.model import SiteModel
from service.site.observations import Observation, by_kind
from service.site.results import Bounds, LevelPoint, LinePoint, SiteStratum

_LINE_POINTS = 5
# A line is a power of (distance below its origin + this), so it can be straight or can flatten.
_CRUST_M = 2.0


@dataclass(frozen=True, slots=True)
class _LineValue:
    value: float
    characteristic: float | None
    local: float | None


class DesignValues:
    """Experience may make a value more cautious than the stratum's own tests, but never less."""

    def __init__(self, model: SiteModel, belief: StratumBelief, tests: list[Observation]) -> None:
        self._model, self._belief, self._tests = model, belief, tests
        self._caution = model.parameter.caution
        kinds = by_kind([each for each in tests if each.kind != OTHER_STEP])
        # Kinds of test are never pooled: the reference kind is taken, or else the most usual.
        most_usual = max(kinds.values(), key=len, default=[])
        self.alike = kinds.get(model.prior.reference_kind, most_usual)
        wild = model.wild_keys
        self._sound = [each for each in self.alike if each.key not in wild]
        self._held = self._hold(belief.mean, self._sound) if self._sound else 0.0
        self.is_held = self._held != 0

    def characteristic(self) -> Bounds | None:
        if not self._tests:
            return None
        mean, local = self._cautious(self._belief.mean, self._held)
        return Bounds(mean=mean, local=local)

    def tests_alone(self) -> Bounds | None:
        if len(self.alike) < 2:
            return None
        mean, local = textbook.bounds(_logs(self.alike), self._caution)
        return Bounds(mean=exp(mean), local=exp(local))

    def depth_line(self, stratum: SiteStratum) -> list[LinePoint]:
        if stratum.top_m is None or stratum.base_m is None:
            return []
        depths = _spaced(stratum.top_m, stratum.base_m)
        line = self._line("depth", depths, lambda depth: depth + _CRUST_M)
        return [
            LinePoint(
                depth_m=depth,
                value=each.value,
                characteristic=each.characteristic,
                local=each.local,
                tests_alone=alone,
            )
            for depth, each, alone in zip(depths, line, self._regression(depths), strict=False)
        ]

    def level_line(self) -> list[LevelPoint]:
        placed = [spot for spot in self._belief.spots if spot.level is not None]
        if 2 * len(placed) <= len(self._belief.spots):
            return []
        levels = [spot.level or 0.0 for spot in placed]
        cover = min(spot.depth or 0.0 for spot in placed)
        top, base = _level_extent(self._model, placed[0].stratum, levels)
        at = _spaced(top, base)
        line = self._line("level", at, lambda level: top - level + cover + _CRUST_M)
        return [
            LevelPoint(level_m=level, value=p.value, characteristic=p.characteristic, local=p.local)
            for level, p in zip(at, line, strict=True)
        ]

    def _line(
        self, axis: str, at: list[float], below_origin: Callable[[Floats], Floats]
    ) -> list[_LineValue]:
        def positions(values: Sequence[float | None]) -> Floats:
            return np.log(np.maximum(below_origin(np.array(values, dtype=float)), _CRUST_M / 2))

        places = positions([getattr(spot, axis) for spot in self._belief.spots])
        if np.isnan(places).all():
            return []
        tests = [each for each in self._sound if getattr(each.spot, axis) is not None]
        held = 0.0
        if tests:
            tested = positions([getattr(each.spot, axis) for each in tests])
            (amid_tests,) = self._belief.line(places, tested.mean(keepdims=True))
            held = self._hold(amid_tests, tests)
        return [
            _LineValue(
                exp(each.value), *(self._cautious(each, held) if self._tests else (None, None))
            )
            for each in self._belief.line(places, positions(at))
        ]

    def _regression(self, depths: list[float]) -> list[float | None]:
        """The textbook bound of the mean, over the depths that were tested."""
        tests = [each for each in self.alike if each.spot.depth is not None]
        tested, at = np.array([each.spot.depth for each in tests]), np.array(depths)
        if len(tests) < 3 or np.ptp(tested) < 0.1:
            return [None] * len(depths)
        bounds = textbook.line_bounds(tested, _logs(tests), at, self._caution)
        reach = np.ptp(tested) / 4
        is_tested = (tested.min() - reach <= at) & (at <= tested.max() + reach)
        return [exp(b) if near else None for b, near in zip(bounds, is_tested, strict=True)]

    def _bound(self, average: Average) -> float:
        return average.value + self._caution * average.margin

    def _cautious(self, average: Average, held: float) -> tuple[float, float]:
        """Of the mean, and of a single result, which is never the less cautious."""
        mean = self._bound(average) + held
        local = self._caution * max(self._caution * (average.local + held), self._caution * mean)
        return exp(mean), exp(local)

    def _hold(self, average: Average, tests: list[Observation]) -> float:
        """The step that takes a bound to the mean of the tests, if it is on their unsafe side."""
        logs = _logs(tests)
        mean = logs.mean() if self._model.parameter.is_strength else np.log(np.exp(logs).mean())
        return self._caution * max(self._caution * float(mean - self._bound(average)), 0.0)


def _level_extent(model: SiteModel, stratum: str, levels: list[float]) -> tuple[float, float]:
    logged = [
        level
        for log in model.findings.layout.logs
        for layer in log.layers
        if layer.stratum == stratum and layer.logged
        for level in (log.level_at(layer.top_m), log.level_at(layer.base_m))
        if level is not None
    ]
    return max(levels + logged), min(levels + logged)


def _spaced(start: float, end: float) -> list[float]:
    return list(dict.fromkeys(np.linspace(start, end, _LINE_POINTS).round(2).tolist()))


def _logs(tests: list[Observation]) -> Floats:
    return np.log([each.value for each in tests])
