"""A prediction's options, as a query gives them."""

from dataclasses import replace
from functools import cached_property
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from service.errors import refusal
from service.prediction.answer import AnswerOptions
from service.soil.targets import TARGETS
from service.text import ShortText

_UNITS = "; ".join(
    f"{name}: {', '.join(t.quantity.units)}" for name, t in TARGETS.items() if t.quantity.unit
)

Coverage = Annotated[float, Field(gt=0, lt=1, description="The interval's probability.")]
Extrapolate = Annotated[bool, Field(description="Answer even outside the model's domain.")]


class _Options(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    coverage: Coverage = 0.9
    extrapolate: Extrapolate = False
    explain: bool = Field(False, description="Add each input's contribution.")
    correlations: bool = Field(False, description="Add what the textbook correlations give.")
    unit: ShortText | None = Field(None, description=f"The first is the default. {_UNITS}.")

    def options(self) -> AnswerOptions:
        return self._options

    @cached_property
    def _options(self) -> AnswerOptions:
        return AnswerOptions(**self.model_dump(include=set(_Options.model_fields)))


class AnswerQuery(_Options):
    model: ShortText | None = Field(None, description="A model's id. Default: the promoted model.")


class AllTargetsQuery(_Options):
    model: list[ShortText] = Field(
        [], max_length=len(TARGETS), description="Each takes the place of its target's default."
    )
    unit: ShortText | None = Field(
        None, description=f"Separated by commas, each for the target that has it. {_UNITS}."
    )

    def options_by_target(self) -> dict[str, AnswerOptions]:
        named = {unit.strip() for unit in self.unit.split(",")} if self.unit else set()
        chosen = {
            name: unit
            for name, target in TARGETS.items()
            for unit in named.intersection(target.quantity.units)
        }
        if set(chosen.values()) != named:
            raise refusal("unknown_unit", "unit", f"Give at most one for each target. {_UNITS}.")
        return {name: replace(self._options, unit=chosen.get(name)) for name in TARGETS}
