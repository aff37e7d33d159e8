"""What is asked of a prediction, and what comes back."""

from dataclasses import dataclass
from typing import Literal, NotRequired

from typing_extensions import TypedDict

from service.soil.sample import Notice

Applicability = Literal["inside", "edge", "outside"]


@dataclass(frozen=True, slots=True)
class AnswerOptions:
    coverage: float = 0.9
    unit: str | None = None
    extrapolate: bool = False
    explain: bool = False


class Interval(TypedDict):
    """Where a test on this sample is expected to fall, with probability `coverage`."""

    lower: float
    upper: float
    coverage: float


class ModelReference(TypedDict):
    id: str
    algorithm: str
    measurement: str


class Contributions(TypedDict):
    """The value is `typical`, the model's value for its average soil, times every factor."""

    typical: float
    factors: dict[str, float]


class Answer(TypedDict):
    value: float
    unit: str
    interval: Interval
    applicability: Applicability
    warnings: list[Notice]
    derived: dict[str, float]
    model: ModelReference
    id: NotRequired[str | int]
    site: NotRequired[str | int]
    borehole: NotRequired[str | int]
    mv_m2_per_mn: NotRequired[float]
    contributions: NotRequired[Contributions]
