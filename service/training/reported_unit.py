"""The unit in which a user wants to read errors. They are stored in the target's own."""

from dataclasses import dataclass
from typing import Self, TypeVar, cast

from pydantic import BaseModel

from service.errors import refusal
from service.model.document import ModelDocument
from service.model.history import Scores
from service.soil.targets import TARGETS
from service.training.presets import PRESETS

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class ReportedUnit:
    name: str
    size: float  # in the target's own unit

    @classmethod
    def of(cls, target: str, unit: str | None) -> Self:
        """None is the target's own."""
        quantity = TARGETS[target].quantity
        name = quantity.unit if unit is None else unit
        if name not in quantity.units:
            known = ", ".join(each or "none" for each in quantity.units)
            raise refusal("unknown_unit", "unit", f"{quantity.label} takes the units: {known}.")
        return cls(name, quantity.units[name])

    def label(self, words: str) -> str:
        return f"{words} ({self.name})" if self.name else words

    def convert(self, value: T) -> T:
        """A copy in which every `Scores`, however deep, is in this unit."""
        if self.size == 1:
            return value
        if isinstance(value, Scores):
            errors = {"rmse": value.rmse / self.size, "mae": value.mae / self.size}
            return value.model_copy(update=errors)
        if isinstance(value, BaseModel):
            return value.model_copy(update={name: self.convert(part) for name, part in value})
        if isinstance(value, list):
            return cast(T, [self.convert(part) for part in value])
        return value

    def fitness(self, curve: list[float], preset: str) -> list[float]:
        """A fitness on the logarithm has no unit."""
        return curve if PRESETS[preset].log_target else [value / self.size for value in curve]

    def convert_history(self, document: ModelDocument) -> ModelDocument:
        """With its scores and convergence in this unit. For showing only, never for export."""
        baselines = self.convert(document.baselines)
        if self.size != 1 and PRESETS[document.preset].criterion == "rmse":
            own = TARGETS[document.target].quantity.unit
            verdict = f"{baselines.verdict} (This verdict's figures are in {own}.)"
            baselines = baselines.model_copy(update={"verdict": verdict})
        history = {
            "metrics": self.convert(document.metrics),
            "baselines": baselines,
            "convergence": self.fitness(document.convergence, document.preset),
        }
        return document.model_copy(update=history)
