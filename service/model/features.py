"""Inputs → the scaled features that an equation reads."""

from collections.abc import Sequence
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import Field, model_validator

from optim.arrays import Floats
from service.model.bounded import (
    MOST_FEATURES,
    InputName,
    Number,
    Positive,
    Strict,
    Vector,
    has_shape,
    require,
)


class Feature(Strict):
    """z = (transform(clip(input, lowest, highest) + shift) − centre) / scale"""

    input: InputName
    transform: Literal["identity", "log", "asinh"]
    lowest: Number
    highest: Number
    shift: Number = 0.0
    centre: Number = 0.0
    scale: Positive = 1.0

    @np.errstate(over="ignore")
    def unscaled(self, scaled: Floats) -> Floats:
        """The input that has this feature."""
        inverse = {"log": np.exp, "asinh": np.sinh, "identity": np.positive}[self.transform]
        return np.asarray(inverse(self.centre + self.scale * scaled) - self.shift)

    @model_validator(mode="after")
    def _is_defined(self) -> Self:
        require(self.lowest <= self.highest, "lowest is above highest.")
        require(self.transform != "log" or self.lowest + self.shift > 0, "log needs lowest > 0.")
        return self


class Gaps(Strict):
    """A Gaussian over the scaled features."""

    mean: Vector
    covariance: list[Vector] = Field(max_length=MOST_FEATURES)

    @model_validator(mode="after")
    def _is_invertible(self) -> Self:
        size = len(self.mean)
        require(has_shape(self.covariance, size, size), "covariance does not match mean.")
        matrix = np.array(self.covariance)
        require(np.array_equal(matrix, matrix.T), "covariance is not symmetric.")
        spectrum = np.linalg.eigvalsh(matrix)
        require(spectrum[0] > 1e-10 * max(spectrum[-1], 1), "covariance is not positive definite.")
        return self


def as_row(values: ArrayLike) -> NDArray[Any]:
    """NumPy is twice as fast on one sample when it need not broadcast."""
    return np.array(values, ndmin=2)


class Scaler:
    def __init__(self, features: Sequence[Feature]) -> None:
        self._lowest, self._highest, self._shift, self._centre, self._scale = (
            as_row([getattr(feature, name) for feature in features])
            for name in ("lowest", "highest", "shift", "centre", "scale")
        )
        self._is_log = as_row([feature.transform == "log" for feature in features])
        self._is_asinh = as_row([feature.transform == "asinh" for feature in features])

    def scale(self, chosen: Floats) -> Floats:
        """`chosen` has a column for each feature. A gap stays NaN."""
        scaled: Floats = np.minimum(np.maximum(chosen, self._lowest), self._highest)
        scaled += self._shift
        np.log(scaled, out=scaled, where=self._is_log)
        np.arcsinh(scaled, out=scaled, where=self._is_asinh)
        scaled -= self._centre
        scaled /= self._scale
        return scaled
