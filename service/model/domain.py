"""The part of a model file that says which samples are like its training rows."""

from typing import Self

from pydantic import Field, model_validator

from service.model.bounded import (
    MOST_FEATURES,
    MOST_GROUPS,
    InputName,
    NonNegative,
    Number,
    Positive,
    Strict,
    require,
)
from service.soil.quantities import SoilType


class InputRange(Strict):
    """Within `usual` is inside. Beyond it is edge, and beyond `allowed` is outside."""

    input: InputName
    usual: tuple[Number, Number]
    seen: tuple[Number, Number]
    allowed: tuple[Number, Number]

    @model_validator(mode="after")
    def _is_nested(self) -> Self:
        ends = [self.allowed[0], self.seen[0], *self.usual, self.seen[1], self.allowed[1]]
        require(ends == sorted(ends), "usual must lie within seen, and seen within allowed.")
        return self


class DistanceLimits(Strict):
    """Mahalanobis distances of the given features, under the equation's Gaussian."""

    edge: Positive
    outside: NonNegative

    @model_validator(mode="after")
    def _is_ordered(self) -> Self:
        require(self.edge < self.outside, "edge must be below outside.")
        return self


class Domain(Strict):
    needs_one_of: list[InputName] = Field(min_length=1, max_length=MOST_FEATURES)
    possible: tuple[Positive, Positive] = Field(description="A value beyond these is no answer.")
    ranges: list[InputRange] = Field(max_length=MOST_FEATURES, description="One for each feature.")
    distances: list[DistanceLimits] = Field(max_length=2**MOST_GROUPS, description="By pattern.")
    soil_types: list[SoilType] = Field(max_length=20, description="Those common in training.")
