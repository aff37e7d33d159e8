"""A model's answer, as a site changes it."""

from math import exp
from typing import Any, NotRequired, cast

from service.model.document import ModelDocument
from service.prediction.additions import model_reference
from service.prediction.answer import Answer, Interval
from service.soil.checking import labels_of
from service.soil.quantities import MOISTURE
from service.soil.sample import Sample
from service.soil.targets import TARGETS

_NO_INDEX_TESTS = "There are no index tests here, so those nearby in the stratum stand in."


class SiteAnswer(Answer):
    caveat: NotRequired[str]


def blank_answer(sample: Sample, model_id: str, document: ModelDocument, coverage: float) -> Answer:
    """For a place that the model could not answer by itself. Its value is yet to be set."""
    answer: dict[str, Any] = {
        "value": 1.0,
        "unit": "",
        "interval": interval(0.0, 0.0, coverage),
        "applicability": "edge",
        "warnings": [{"code": "no_index_tests", "field": MOISTURE, "message": _NO_INDEX_TESTS}],
        "derived": sample.derived.copy(),
        "model": model_reference(document, model_id),
    }
    if TARGETS[document.target].gives_mv:
        start, end = sample.load_step
        answer["load_step"] = {"stress_from_kpa": start, "stress_to_kpa": end}
    return cast(Answer, answer | labels_of(sample.record))


def interval(mean: float, half_width: float, coverage: float) -> Interval:
    return Interval(lower=exp(mean - half_width), upper=exp(mean + half_width), coverage=coverage)


def move(answer: Answer, value: float, bounds: Interval) -> None:
    """The explanation's factors still multiply to the value."""
    if contributions := answer.get("contributions"):
        contributions["factors"]["site"] = value / answer["value"]
    answer["value"], answer["interval"] = value, bounds


def scale(answer: Answer, factor: float, unit: str) -> None:
    answer["value"] *= factor
    answer["interval"]["lower"] *= factor
    answer["interval"]["upper"] *= factor
    answer["unit"] = unit
    if contributions := answer.get("contributions"):
        contributions["typical"] *= factor
    for correlation in answer.get("correlations", ()):
        correlation["value"] *= factor
