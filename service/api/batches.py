"""A prediction's options, and batches: JSON in, JSON out, without a pydantic model in between."""

from collections.abc import Iterator
from typing import Any

import orjson
from pydantic import BaseModel, ConfigDict, Field

from service import limits
from service.api.uploads import parse_json
from service.errors import InvalidInput, Problem, TooLarge, refusal
from service.prediction.answer import AnswerOptions
from service.prediction.predictor import Predictor
from service.soil.checking import check_sample, labels_of
from service.soil.sample import Sample
from service.soil.targets import TARGETS
from service.text import ShortText

# Small enough to stay in the processor's cache, and to let other requests in between.
_CHUNK_ROWS = 500
_UNITS = "; ".join(f"{name}: {', '.join(t.quantity.units)}" for name, t in TARGETS.items())


class AnswerQuery(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    model: ShortText | None = Field(None, description="A model's id. Default: the promoted model.")
    coverage: float = Field(0.9, gt=0, lt=1, description="The interval's probability.")
    unit: ShortText | None = Field(None, description=f"The first is the default. {_UNITS}.")
    extrapolate: bool = Field(False, description="Answer even outside the model's domain.")
    explain: bool = Field(False, description="Add each input's contribution.")

    def options(self) -> AnswerOptions:
        return AnswerOptions(self.coverage, self.unit, self.extrapolate, self.explain)


def answer_batch(predictor: Predictor, options: AnswerOptions, body: bytes) -> bytes:
    records = _batch_records(parse_json(body))
    parts = [
        orjson.dumps(list(_results(predictor, options, records, start)))[1:-1]
        for start in range(0, len(records) or 1, _CHUNK_ROWS)
    ]
    return b'{"results":[%s]}' % b",".join(parts)


def _batch_records(batch: Any) -> list[Any]:
    if (
        not isinstance(batch, dict)
        or list(batch) != ["samples"]
        or type(batch["samples"]) is not list
    ):
        message = 'A batch is {"samples": [...]}, and nothing else; options go in the query.'
        raise refusal("invalid_request", "samples", message)
    records: list[Any] = batch["samples"]
    if len(records) > limits.BATCH_ROWS:
        raise TooLarge("too_many_rows", f"A batch holds at most {limits.BATCH_ROWS:,} samples.")
    return records


def _results(
    predictor: Predictor, options: AnswerOptions, records: list[Any], start: int
) -> Iterator[object]:
    checked: list[Sample | Problem] = []
    for record in records[start : start + _CHUNK_ROWS]:
        try:
            checked.append(check_sample(record))
        except InvalidInput as problem:
            checked.append(problem.with_traceback(None))
    answers = iter(predictor.answer([row for row in checked if isinstance(row, Sample)], options))
    for row, outcome in enumerate(checked, start):
        result = next(answers) if isinstance(outcome, Sample) else outcome
        if isinstance(result, Problem):
            error = result.to_json()
            for fault in error["errors"]:
                fault["row"] = row
            yield {**labels_of(records[row]), "error": error}
        else:
            yield result
