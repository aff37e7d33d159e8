"""What training and calibration hand back."""

from dataclasses import dataclass
from typing import NotRequired

from typing_extensions import TypedDict

from service.model.document import ModelDocument


class RowResult(TypedDict):
    """One test, in the target's own unit. It stays in the database, out of the model file."""

    labels: dict[str, str | int]
    inputs: dict[str, float]
    measured: float
    fitted: float | None  # None if the model was not fitted on this row
    held_out: float | None  # None if the row was never held out
    fold: int | None
    left_out: NotRequired[str]  # why it was neither fitted nor scored


@dataclass(frozen=True, slots=True)
class Trained:
    document: ModelDocument
    rows: list[RowResult]
