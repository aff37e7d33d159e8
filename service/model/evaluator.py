"""A model's equation, made ready to run on an input matrix."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from optim.arrays import Floats, Integers
from optim.models.network import Network
from optim.validation.gaussian import Gaussian, by_pattern
from service.model.equation import (
    Adjustment,
    Component,
    Equation,
    Feature,
    FuzzyComponent,
    LinearComponent,
    NetworkComponent,
)
from service.model.inputs import COLUMNS

_CELLS_AT_ONCE = 1 << 17  # of rows × units: bounds the memory, and stays in the cache


def as_row(values: ArrayLike) -> NDArray[Any]:
    """NumPy is twice as fast on one sample when it need not broadcast."""
    return np.array(values, ndmin=2)


class Scaler:
    """Inputs → scaled features, with NaN for a gap."""

    def __init__(self, features: Sequence[Feature]) -> None:
        self.columns = np.array([COLUMNS[feature.input] for feature in features])
        self._lowest, self._highest, self._shift, self._centre, self._scale = (
            as_row([getattr(feature, name) for feature in features])
            for name in ("lowest", "highest", "shift", "centre", "scale")
        )
        self._is_log = as_row([feature.transform == "log" for feature in features])
        self._is_asinh = as_row([feature.transform == "asinh" for feature in features])

    def chosen(self, matrix: Floats) -> Floats:
        return matrix.take(self.columns, axis=1)

    def scale(self, chosen: Floats) -> Floats:
        scaled: Floats = np.minimum(np.maximum(chosen, self._lowest), self._highest)
        scaled += self._shift
        np.log(scaled, out=scaled, where=self._is_log)
        np.arcsinh(scaled, out=scaled, where=self._is_asinh)
        scaled -= self._centre
        scaled /= self._scale
        return scaled

    def __call__(self, matrix: Floats) -> Floats:
        return self.scale(self.chosen(matrix))


class Evaluator:
    def __init__(self, equation: Equation) -> None:
        self.scaler = Scaler(equation.features)
        self.gaussian = Gaussian(np.array(equation.gaps.mean), np.array(equation.gaps.covariance))
        self._mean = as_row(equation.gaps.mean)
        self.size = len(equation.features)
        self.bits = 1 << np.arange(self.size)
        self._is_log = equation.output == "log"
        self._adjustment = None if equation.adjustment == Adjustment() else equation.adjustment
        self._parts = _functions(equation.components)
        units = sum(part.units for part in equation.components)
        self._rows_at_once = max(_CELLS_AT_ONCE // (units + self.size), 1)
        self._maps: dict[int, Floats] = {}

    def values(self, matrix: Floats) -> Floats:
        """In the target's own unit, unchecked: a `paper` model can give a negative one."""
        with np.errstate(all="ignore"):
            outputs = self.outputs(self.complete(self.scaler(matrix))[0])
            values = np.exp(self.logs(outputs))
        return values if self._is_log else np.where(outputs > 0, values, outputs)

    def complete(self, scaled: Floats) -> tuple[Floats, Floats, Integers]:
        """The features with gaps filled; each one's term of the squared Mahalanobis distance; and
        a bit for each gap."""
        gaps = np.isnan(scaled)
        codes = gaps.dot(self.bits)
        centred = scaled - self._mean
        np.copyto(centred, 0.0, where=gaps)
        if len(codes) == 1:
            both = centred.dot(self._map(int(codes[0])))
        else:
            both = np.empty((len(codes), 2 * self.size))
            for _, members in by_pattern(scaled):
                both[members] = centred[members].dot(self._map(int(codes[members[0]])))
        return both[:, : self.size] + self._mean, both[:, self.size :] * centred, codes

    def outputs(self, filled: Floats) -> Floats:
        if not len(filled):
            return np.empty(0)
        if len(filled) > self._rows_at_once:
            starts = range(0, len(filled), self._rows_at_once)
            return np.concatenate([self.outputs(filled[i : i + starts.step]) for i in starts])
        total = self._parts[0](filled)
        for part in self._parts[1:]:
            total += part(filled)
        return total

    def logs(self, outputs: Floats) -> Floats:
        """ln(answer); not finite where the answer would not be positive."""
        logs = outputs if self._is_log else np.log(outputs)
        adjustment = self._adjustment
        return logs if adjustment is None else adjustment.intercept + adjustment.slope * logs

    def _map(self, code: int) -> Floats:
        # Threads may both compute a missing map; they store the same one.
        if code not in self._maps:
            given = code & self.bits == 0
            whitening = self.gaussian.whitening(given)
            self._maps[code] = np.hstack([self.gaussian.filling(given), whitening @ whitening.T])
        return self._maps[code]


def _functions(components: Sequence[Component]) -> list[Callable[[Floats], Floats]]:
    """Their outputs sum to the equation's."""
    functions: list[Callable[[Floats], Floats]] = []
    by_rules: dict[int, list[FuzzyComponent]] = {}
    for part in components:
        if isinstance(part, FuzzyComponent):
            by_rules.setdefault(part.units, []).append(part)
        else:
            functions.append(_plane(part) if isinstance(part, LinearComponent) else _network(part))
    return functions + [_FuzzyEnsemble(parts) for parts in by_rules.values()]


def _plane(part: LinearComponent) -> Callable[[Floats], Floats]:
    slopes, intercept = part.weight * np.array(part.slopes), part.weight * part.intercept
    return lambda filled: filled.dot(slopes) + intercept


def _network(part: NetworkComponent) -> Callable[[Floats], Floats]:
    return Network(
        np.array(part.hidden_weights),
        np.array(part.hidden_bias),
        part.weight * np.array(part.output_weights),
        part.weight * part.output_bias,
        part.weight * np.array(part.linear_weights),
    ).predict


class _FuzzyEnsemble:
    """Systems with equally many rules, all at once: their cost is in the count of NumPy calls."""

    def __init__(self, parts: Sequence[FuzzyComponent]) -> None:
        self._weights = np.array([part.weight for part in parts])
        self._shape = (2, parts[0].units, len(parts), -1)
        # Rule by rule, then system by system, so that sums over rules add whole blocks.
        centres, widths, slopes, intercepts = (
            np.concatenate(np.array([getattr(part, name) for part in parts]).swapaxes(0, 1))
            for name in ("centres", "widths", "slopes", "intercepts")
        )
        # ln(firing strength) and each rule's plane are both linear in (z, z²).
        sharpness = widths**-2.0
        self._matrix = np.block([[centres * sharpness, -sharpness / 2], [slopes, 0 * slopes]])
        at_zero = -(centres**2 * sharpness).sum(axis=1) / 2
        self._constants = np.concatenate([at_zero, intercepts])[:, None]

    def __call__(self, filled: Floats) -> Floats:
        both = self._matrix.dot(np.concatenate((filled, filled * filled), axis=1).T)
        both += self._constants
        firing, planes = both.reshape(self._shape)
        firing -= np.maximum.reduce(firing)
        np.exp(firing, out=firing)
        planes *= firing
        outputs: Floats = self._weights.dot(np.add.reduce(planes) / np.add.reduce(firing))
        return outputs
