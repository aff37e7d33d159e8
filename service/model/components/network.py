"""A network of one tanh layer, with a linear path around it."""

from collections.abc import Iterator, Sequence
from typing import Literal, Self

import numpy as np
from pydantic import Field

from optim.models.network import Network
from service.model.bounded import Number, Vector, has_shape
from service.model.components.component import MOST_UNITS, Component, Conditions, Function
from service.model.notation import Cells, Formula, plane_cells, plane_text


class NetworkComponent(Component):
    """output_bias + linear_weights · z + output_weights · tanh(hidden_weights z + hidden_bias)"""

    kind: Literal["network"] = "network"
    hidden_weights: list[Vector] = Field(min_length=1, max_length=MOST_UNITS)
    hidden_bias: list[Number] = Field(max_length=MOST_UNITS)
    output_weights: list[Number] = Field(max_length=MOST_UNITS)
    output_bias: Number
    linear_weights: Vector

    @property
    def units(self) -> int:
        return len(self.hidden_weights)

    @property
    def title(self) -> str:
        return f"a network of {self.units} hidden neurons"

    def fits(self, features: int) -> bool:
        return (
            has_shape(self.hidden_weights, len(self.hidden_bias), features)
            and len(self.output_weights) == self.units
            and len(self.linear_weights) == features
        )

    @classmethod
    def functions(cls, parts: Sequence[Self]) -> list[Function]:
        return [
            Network(
                np.array(part.hidden_weights),
                np.array(part.hidden_bias),
                part.weight * np.array(part.output_weights),
                part.weight * part.output_bias,
                part.weight * np.array(part.linear_weights),
            ).predict
            for part in parts
        ]

    def equations(self, number: int, conditions: Conditions) -> Iterator[str]:
        neurons = zip(self.hidden_bias, self.hidden_weights, strict=True)
        for i, (bias, weights) in enumerate(neurons, 1):
            yield f"h{number}_{i} = tanh({plane_text(bias, weights)})"
        output = plane_text(self.output_bias, self.output_weights, f"h{number}_")
        yield f"y{number} = {output}{plane_text(0, self.linear_weights).removeprefix('0')}"

    def write(self, sheet: Cells, title: str, inputs: Sequence[str]) -> str:
        sheet.heading(title, "Output", "Output weight", "Bias", *inputs)
        first, size = sheet.row, len(inputs)
        neurons = zip(self.output_weights, self.hidden_bias, self.hidden_weights, strict=True)
        for i, (weight, bias, weights) in enumerate(neurons, 1):
            output = Formula(f"TANH({plane_cells(sheet, 3, size)})")
            sheet.add(f"Neuron {i}", [output, weight, bias, *weights])
        output = Formula(plane_cells(sheet, 3, size))
        last = sheet.add("Linear path", [output, 1, self.output_bias, *self.linear_weights])
        return f"SUMPRODUCT({sheet.area(first, 1, last, 1)},{sheet.area(first, 2, last, 2)})"
