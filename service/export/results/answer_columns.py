"""The columns that one model's answers add."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from service.errors import Problem
from service.export.results.column import Column, suffix, titled
from service.export.results.predictions import Answers, Predictions
from service.intake.parsed import Cell
from service.prediction.answer import Answer, Interval

_DIGITS = 4  # far more than any interval supports

_T = TypeVar("_T")
_Estimate = tuple[float, Interval] | None


def answer_columns(predictions: Predictions, answers: Answers, table: int) -> Iterator[Column]:
    outcomes = answers.by_table[table]

    def each(read: Callable[[Answer], _T]) -> list[_T | None]:
        return [None if isinstance(answer, Problem) else read(answer) for answer in outcomes]

    label, stem = answers.target.quantity.label, answers.target.name.replace("-", "_")
    estimates = each(lambda answer: (answer["value"], answer["interval"]))
    names = (stem, suffix(answers.unit), label.lower(), answers.unit)
    yield from _estimate_columns(estimates, *names, predictions.coverage)
    if any(volume_changes := each(_volume_change)):
        unit, factor = predictions.units["m2/MN"]
        names = ("mv", suffix(unit.replace("/", "_per_")), "mv", unit)
        yield from _estimate_columns(volume_changes, *names, predictions.coverage, factor)
    details: dict[str, list[Cell | None]] = {
        "coverage": each(lambda answer: answer["interval"]["coverage"]),
        "applicability": each(lambda answer: answer["applicability"]),
        "warnings": each(lambda answer: " ".join(w["message"] for w in answer["warnings"])),
        "error": [answer.detail if isinstance(answer, Problem) else None for answer in outcomes],
        "model_id": each(lambda answer: answer["model"]["id"]),
    }
    for name, detail in details.items():
        yield Column(f"{stem}_{name}", f"{label}: {name.replace('_', ' ')}", detail)


def _volume_change(answer: Answer) -> _Estimate:
    return (answer["mv_m2_per_mn"], answer["mv_interval"]) if "mv_interval" in answer else None


def _estimate_columns(
    estimates: list[_Estimate],
    stem: str,
    ending: str,
    label: str,
    unit: str,
    coverage: float,
    factor: float = 1.0,
) -> Iterator[Column]:
    def rounded(value: float) -> float:
        return float(f"{value / factor:.{_DIGITS}g}")

    # "Predicted" in a heading is what stops the importer from reading it as a measurement.
    values: list[Cell | None] = [rounded(found[0]) if found else None for found in estimates]
    yield Column(f"predicted_{stem}{ending}", titled(f"Predicted {label}", unit), values)
    for end in ("lower", "upper"):
        title = titled(f"Predicted {label}, {end} end of {coverage * 100:g}% interval", unit)
        values = [rounded(found[1][end]) if found else None for found in estimates]
        yield Column(f"predicted_{stem}_{end}{ending}", title, values)
