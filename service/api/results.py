"""The bodies that the prediction routes read and write for themselves, described for OpenAPI."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field, create_model

from service import limits
from service.api.problems import Fault
from service.api.schemas import EXAMPLE_SAMPLE, SampleRecord
from service.prediction.answer import Answer
from service.soil.targets import TARGETS


class Batch(BaseModel):
    model_config = ConfigDict(
        extra="forbid", json_schema_extra={"examples": [{"samples": [EXAMPLE_SAMPLE]}]}
    )

    samples: list[SampleRecord] = Field(max_length=limits.BATCH_ROWS)


class Refusal(BaseModel):
    """A row without an answer. It keeps the sample's labels."""

    model_config = ConfigDict(extra="allow")

    error: Fault


class BatchResults(BaseModel):
    results: list[Answer | Refusal] = Field(description="In the order of `samples`.")


_EACH_TARGET: dict[str, Any] = dict.fromkeys(TARGETS, (Answer | Refusal, ...))
AllAnswers: Any = create_model("AllAnswers", __doc__="One sample's, by target.", **_EACH_TARGET)


class AllBatchResults(BaseModel):
    results: list[AllAnswers] = Field(description="In the order of `samples`.")


def json_body(schema: str) -> dict[str, Any]:
    """The `openapi_extra` of a route that parses its own body."""
    content = {"application/json": {"schema": {"$ref": f"#/components/schemas/{schema}"}}}
    return {"requestBody": {"required": True, "content": content}}
