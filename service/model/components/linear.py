"""A plane."""

from collections.abc import Iterator, Sequence
from typing import Literal, Self

import numpy as np

from service.model.bounded import Number, Vector
from service.model.components.component import Component, Conditions, Function
from service.model.notation import Cells, Formula, plane_cells, plane_text


class LinearComponent(Component):
    """intercept + slopes · z"""

    kind: Literal["linear"] = "linear"
    slopes: Vector
    intercept: Number

    @property
    def title(self) -> str:
        return "a plane"

    def fits(self, features: int) -> bool:
        return len(self.slopes) == features

    @classmethod
    def functions(cls, parts: Sequence[Self]) -> list[Function]:
        slopes = np.sum([part.weight * np.array(part.slopes) for part in parts], axis=0)
        intercept = sum(part.weight * part.intercept for part in parts)
        return [lambda filled: filled.dot(slopes) + intercept]

    def equations(self, number: int, conditions: Conditions) -> Iterator[str]:
        yield f"y{number} = {plane_text(self.intercept, self.slopes)}"

    def write(self, sheet: Cells, title: str, inputs: Sequence[str]) -> str:
        sheet.heading(title, "Output", "Intercept", *inputs)
        output = sheet.here(1)
        plane = Formula(plane_cells(sheet, 2, len(inputs)))
        sheet.add("Plane", [plane, self.intercept, *self.slopes])
        return output
