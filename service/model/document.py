"""The model file: versioned JSON, with no code and no training row in it."""

from typing import Any, Literal, Self

import orjson
from pydantic import Field, ValidationError, model_validator

from service import limits
from service.errors import FieldError, InvalidInput, refusal
from service.model.bounded import Number, Strict, require
from service.model.equation import Equation
from service.model.history import (
    Baselines,
    Calibration,
    Candidate,
    Importance,
    Metrics,
    Provenance,
)
from service.model.intervals import MOST_GROUPS, Domain, InputGroup, Intervals
from service.soil.quantities import INPUTS
from service.soil.targets import TargetName
from service.text import ShortText, storable

FORMAT_VERSION = 1
CURVE_POINTS = 1000
LINEAGE_STEPS = 100


class ModelDocument(Strict):
    format_version: Literal[1]
    target: TargetName
    algorithm: ShortText
    preset: Literal["robust", "paper"]
    measurement: ShortText = Field(description="The test that the target came from.")

    equation: Equation
    groups: list[InputGroup] = Field(max_length=MOST_GROUPS)
    intervals: Intervals
    domain: Domain

    metrics: Metrics = Field(description="Of the model as trained, before any calibration.")
    baselines: Baselines
    selection: list[Candidate] = Field(max_length=20, description="What `auto` chose among.")
    convergence: list[Number] = Field(
        max_length=CURVE_POINTS, description="The best fitness so far, at evenly spaced iterations."
    )
    importance: list[Importance] = Field(max_length=len(INPUTS))
    provenance: Provenance
    lineage: list[Calibration] = Field(max_length=LINEAGE_STEPS, description="Oldest first.")

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        inputs, patterns = self.equation.inputs, 2 ** len(self.groups)
        grouped = [name for group in self.groups for name in group.inputs]
        require(set(grouped) <= set(inputs), "groups names an input that has no feature.")
        require(len(self.intervals.half_widths) == patterns, "half_widths needs every pattern.")
        require(len(self.domain.distances) == patterns, "distances needs every pattern.")
        require(
            [span.input for span in self.domain.ranges] == inputs, "ranges must match features."
        )
        return self


def parse_document(data: bytes | dict[str, Any]) -> ModelDocument:
    try:
        content = orjson.loads(data) if isinstance(data, bytes) else data
    except orjson.JSONDecodeError as error:
        raise InvalidInput("invalid_model", f"The model file is not JSON: {error}.") from None
    version = content.get("format_version") if isinstance(content, dict) else None
    if type(version) is not int:
        raise InvalidInput("invalid_model", "This is no Soilcast model: it has no format_version.")
    if version > FORMAT_VERSION:
        detail = (
            f"The model file has a newer format than this Soilcast reads ({FORMAT_VERSION}). "
            "Upgrade Soilcast."
        )
        raise refusal("newer_model_format", "format_version", detail)
    try:
        return ModelDocument.model_validate(content)
    except ValidationError as error:
        errors = [
            FieldError(
                storable(".".join(map(str, fault["loc"])) or "model"), storable(fault["msg"])
            )
            for fault in error.errors(include_input=False)[: limits.REPORTED_ERRORS]
        ]
        detail = f"The model file is damaged. {errors[0].field}: {errors[0].message}"
        raise InvalidInput("invalid_model", detail, errors) from None
