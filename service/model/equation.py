"""The part of a model file that gives the value. It is closed-form, so a spreadsheet can hold it.

1. A missing void ratio is particle_density / dry density − 1, and missing densities follow from
   the void ratio by the same relation.
2. Each feature is z = (transform(clip(input, lowest, highest) + shift) − centre) / scale.
3. Missing features get their conditional mean under the Gaussian in `gaps`.
4. y is the sum of weight × output over `components`. It is ln(value) or the value itself, as
   `output` says, in the target's own unit.
5. ln(answer) = adjustment.intercept + adjustment.slope × ln(value).
"""

from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from service.model.bounded import InputName, Number, Positive, Strict, has_shape, require
from service.soil.quantities import INPUTS

MOST_UNITS = 10_000  # hidden neurons or rules, over a whole ensemble

Vector = Annotated[list[Number], Field(min_length=1, max_length=len(INPUTS))]


class Feature(Strict):
    input: InputName
    transform: Literal["identity", "log", "asinh"]
    lowest: Number
    highest: Number
    shift: Number = 0.0
    centre: Number = 0.0
    scale: Positive = 1.0

    @model_validator(mode="after")
    def _is_defined(self) -> Self:
        require(self.lowest <= self.highest, "lowest is above highest.")
        require(self.transform != "log" or self.lowest + self.shift > 0, "log needs lowest > 0.")
        return self


class Gaps(Strict):
    """A Gaussian over the scaled features."""

    mean: Vector
    covariance: list[Vector] = Field(max_length=len(INPUTS))

    @model_validator(mode="after")
    def _is_invertible(self) -> Self:
        size = len(self.mean)
        require(has_shape(self.covariance, size, size), "covariance does not match mean.")
        matrix = np.array(self.covariance)
        require(np.array_equal(matrix, matrix.T), "covariance is not symmetric.")
        spectrum = np.linalg.eigvalsh(matrix)
        require(spectrum[0] > 1e-10 * max(spectrum[-1], 1), "covariance is not positive definite.")
        return self


class LinearComponent(Strict):
    """intercept + slopes · z"""

    kind: Literal["linear"] = "linear"
    weight: Number = 1.0
    slopes: Vector
    intercept: Number

    def fits(self, features: int) -> bool:
        return len(self.slopes) == features

    @property
    def units(self) -> int:
        return 0


class NetworkComponent(Strict):
    """output_bias + linear_weights · z + output_weights · tanh(hidden_weights z + hidden_bias)"""

    kind: Literal["network"] = "network"
    weight: Number = 1.0
    hidden_weights: list[Vector] = Field(min_length=1, max_length=MOST_UNITS)
    hidden_bias: list[Number] = Field(max_length=MOST_UNITS)
    output_weights: list[Number] = Field(max_length=MOST_UNITS)
    output_bias: Number
    linear_weights: Vector

    def fits(self, features: int) -> bool:
        return (
            has_shape(self.hidden_weights, len(self.hidden_bias), features)
            and len(self.output_weights) == self.units
            and len(self.linear_weights) == features
        )

    @property
    def units(self) -> int:
        return len(self.hidden_weights)


class FuzzyComponent(Strict):
    """Sugeno rules: the mean of intercept + slopes · z, weighted by each rule's firing strength,
    exp(−½ Σ ((z − centre) / width)²)."""

    kind: Literal["fuzzy"] = "fuzzy"
    weight: Number = 1.0
    centres: list[Vector] = Field(min_length=1, max_length=MOST_UNITS)
    widths: list[Annotated[list[Positive], Field(max_length=len(INPUTS))]] = Field(
        max_length=MOST_UNITS
    )
    slopes: list[Vector] = Field(max_length=MOST_UNITS)
    intercepts: list[Number] = Field(max_length=MOST_UNITS)

    def fits(self, features: int) -> bool:
        tables = (self.centres, self.widths, self.slopes)
        return all(has_shape(table, len(self.intercepts), features) for table in tables)

    @property
    def units(self) -> int:
        return len(self.centres)


Component = Annotated[
    LinearComponent | NetworkComponent | FuzzyComponent, Field(discriminator="kind")
]


class Adjustment(Strict):
    """What calibration to a site changes."""

    intercept: Number = 0.0
    slope: Positive = 1.0


class Equation(Strict):
    particle_density: Annotated[float, Field(strict=True, ge=1, le=5)]
    features: list[Feature] = Field(min_length=1, max_length=len(INPUTS))
    gaps: Gaps
    components: list[Component] = Field(min_length=1, max_length=200)
    output: Literal["log", "identity"]
    adjustment: Adjustment = Adjustment()

    @property
    def inputs(self) -> list[str]:
        return [feature.input for feature in self.features]

    @model_validator(mode="after")
    def _shapes_agree(self) -> Self:
        size = len(self.features)
        require(len(set(self.inputs)) == size, "An input has two features.")
        require(len(self.gaps.mean) == size, "gaps does not match features.")
        require(all(part.fits(size) for part in self.components), "A component's shapes differ.")
        units = sum(part.units for part in self.components)
        require(units <= MOST_UNITS, f"There are more than {MOST_UNITS} neurons and rules.")
        return self
