"""A model as the API shows it."""

from typing import Annotated

from fastapi import Query
from pydantic import Field

from service.model.document import ModelDocument
from service.model.domain import InputRange
from service.model.history import (
    Baselines,
    Calibration,
    Candidate,
    Importance,
    Provenance,
    SearchGain,
)
from service.soil.targets import TARGETS
from service.store.views import ModelSummary
from service.text import ShortText

Unit = Annotated[ShortText | None, Query(description="One of the target's units in `/reference`.")]


class Model(ModelSummary):
    """How a model was made and how well it did. Its weights are in its export."""

    search_gain: SearchGain | None = Field(description="What the search gained over its plane.")
    baselines: Baselines
    selection: list[Candidate] = Field(description="What `auto` chose among.")
    convergence: list[float]
    importance: list[Importance]
    ranges: list[InputRange]
    highest_coverage: float = Field(description="The most that its data supports.")
    provenance: Provenance
    lineage: list[Calibration] = Field(description="Its calibrations, the oldest first.")


def model_record(summary: ModelSummary, document: ModelDocument, unit: str | None = None) -> Model:
    return Model.model_validate(
        {
            **dict(document),
            **dict(summary.in_unit(unit)),
            "baselines": document.baselines.in_unit(TARGETS[document.target].per_unit(unit)),
            "ranges": document.domain.ranges,
            "highest_coverage": document.intervals.coverages[-1],
        }
    )
