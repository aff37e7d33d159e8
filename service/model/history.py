"""The parts of a model file that tell how it was made and how well it did. No row is among them,
and no name of a site, borehole or file."""

from typing import Annotated, Literal

from pydantic import Field, StrictBool, StrictInt

from service.model.bounded import (
    Checksum,
    Count,
    InputName,
    NonNegative,
    Number,
    Sentences,
    Share,
    Strict,
)
from service.soil.quantities import INPUTS
from service.text import ShortText

SplitKind = Literal["site", "borehole", "row", "random-80-20"]


class Scores(Strict):
    """RMSE, MAE and R² are in the target's own unit."""

    rows: Count
    rmse: NonNegative
    mae: NonNegative
    r2: Number | None = Field(description="Null when the measured values are all alike.")
    rmse_ln: NonNegative | None = Field(description="Of ln(target), over positive predictions.")
    non_positive: Count = Field(0, description="Predictions at or below zero.")


class Validation(Strict):
    split: SplitKind = Field(description="What was held out whole.")
    folds: Count
    groups: Count = Field(description="How many sites, boreholes or rows there were to hold out.")
    meaning: Sentences = Field(description="What the held-out figures are good for.")


class Metrics(Strict):
    training: Scores
    held_out: Scores
    validation: Validation


class Baseline(Strict):
    name: ShortText
    held_out: Scores
    beaten: StrictBool = Field(description="Whether the model's held-out error is lower.")
    most_rows: Count | None = Field(None, description="Set if fitted on a sample, to cap its cost.")


class Baselines(Strict):
    """Simple models on the same folds."""

    models: list[Baseline] = Field(max_length=20)
    verdict: Sentences


class Candidate(Strict):
    name: ShortText
    rmse_ln: NonNegative
    chosen: StrictBool


class Importance(Strict):
    input: InputName
    share: Share = Field(description="Of the mean size of all contributions, on the training rows.")


Option = (
    Annotated[StrictInt, Field(ge=0, le=2**53)]
    | Number
    | ShortText
    | Annotated[list[InputName], Field(max_length=len(INPUTS))]
)


class Provenance(Strict):
    data_sha256: Checksum = Field(description="Of the rows' values and grouping, in any order.")
    rows: Count
    sites: Count
    boreholes: Count
    options: dict[ShortText, Option] = Field(max_length=50, description="Defaults included.")
    seed: Count
    product_version: ShortText
    attribution: Sentences | None = None


class Calibration(Strict):
    """One step of a lineage. Errors are the RMSE of ln(target) on the local tests."""

    parent_id: ShortText
    data_sha256: Checksum
    tests: Count
    boreholes: Count
    unused: Count = Field(description="Tests on soil that the parent cannot describe.")
    factor: NonNegative = Field(description="What a typical local prediction was multiplied by.")
    error_before: NonNegative
    error_after: NonNegative | None = Field(description="On tests left out; null with one test.")
    left_out: Literal["borehole", "test"] | None
    product_version: ShortText
