"""A first-order Sugeno fuzzy system."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field

from optim.arrays import Floats
from service.model.bounded import MOST_FEATURES, Number, Positive, Vector, has_shape
from service.model.components.component import MOST_UNITS, Component, Conditions, Function
from service.model.notation import Cells, Formula, plane_cells, plane_text, signed

_Widths = Annotated[list[Positive], Field(max_length=MOST_FEATURES)]


class FuzzyComponent(Component):
    """Sugeno rules: the mean of intercept + slopes · z, weighted by each rule's firing strength,
    exp(−½ Σ ((z − centre) / width)²)."""

    kind: Literal["fuzzy"] = "fuzzy"
    centres: list[Vector] = Field(min_length=1, max_length=MOST_UNITS)
    widths: list[_Widths] = Field(max_length=MOST_UNITS)
    slopes: list[Vector] = Field(max_length=MOST_UNITS)
    intercepts: list[Number] = Field(max_length=MOST_UNITS)

    @property
    def units(self) -> int:
        return len(self.centres)

    @property
    def title(self) -> str:
        return f"a fuzzy system of {self.units} rules"

    def fits(self, features: int) -> bool:
        tables = (self.centres, self.widths, self.slopes)
        return all(has_shape(table, len(self.intercepts), features) for table in tables)

    @classmethod
    def functions(cls, parts: Sequence[Self]) -> list[Function]:
        sizes = dict.fromkeys(part.units for part in parts)
        return [_Ensemble([part for part in parts if part.units == size]) for size in sizes]

    def equations(self, number: int, conditions: Conditions) -> Iterator[str]:
        names = [f"{number}_{i}" for i in range(1, self.units + 1)]
        rules = zip(names, self.centres, self.widths, self.intercepts, self.slopes, strict=True)
        for name, centres, widths, intercept, slopes in rules:
            yield f"Rule {name}"
            yield from conditions(centres, widths)
            yield f"  THEN the rule proposes p{name}, with the strength exp(-d{name}/2)."
            yield f"p{name} = {plane_text(intercept, slopes)}"
            squares = (
                f"((z{i} {signed(-centre)})/{width:.9g})^2"
                for i, (centre, width) in enumerate(zip(centres, widths, strict=True), 1)
            )
            yield f"d{name} = {' + '.join(squares)}"
            yield ""
        yield "The strengths, relative to the strongest, weigh the proposals."
        distances = ", ".join(f"d{name}" for name in names)
        yield f"d{number} = {f'min({distances})' if self.units > 1 else distances}"
        yield from (f"s{name} = exp((d{number} - d{name})/2)" for name in names)
        weighted = " + ".join(f"s{name}*p{name}" for name in names)
        yield f"y{number} = ({weighted}) / ({' + '.join(f's{name}' for name in names)})"

    def write(self, sheet: Cells, title: str, inputs: Sequence[str]) -> str:
        size = len(inputs)
        tables = (f"{what}: {each}" for what in ("Slope", "Centre", "Width") for each in inputs)
        sheet.heading(title, "Proposal", "Strength", "Squared distance", "Intercept", *tables)
        first, last = sheet.row, sheet.row + self.units - 1
        nearest = sheet.area(last + 1, 3, last + 1, 3)
        rules = zip(self.intercepts, self.slopes, self.centres, self.widths, strict=True)
        for i, (intercept, slopes, centres, widths) in enumerate(rules, 1):
            centre, width = sheet.here(5 + size, size), sheet.here(5 + 2 * size, size)
            formulas = (
                plane_cells(sheet, 4, size),
                # Relative to the nearest rule, since far from all of them each strength underflows.
                f"EXP(MAX(({nearest}-{sheet.here(3)})/2,-700))",
                f"SUMPRODUCT(((features-{centre})/{width})^2)",
            )
            sheet.add(f"Rule {i}", [*map(Formula, formulas), intercept, *slopes, *centres, *widths])
        proposals, strengths, distances = (sheet.area(first, j, last, j) for j in (1, 2, 3))
        sheet.add("Nearest rule", [None, None, Formula(f"MIN({distances})")])
        return f"SUMPRODUCT({proposals},{strengths})/SUM({strengths})"


class _Ensemble:
    """Systems with equally many rules, all at once: their cost is in the count of NumPy calls."""

    def __init__(self, parts: Sequence[FuzzyComponent]) -> None:
        self._weights = np.array([part.weight for part in parts])
        self._shape = (2, parts[0].units, len(parts), -1)
        # Rule by rule, then system by system, so that sums over rules add whole blocks.
        centres, widths, slopes, intercepts = (
            np.concatenate(np.array([getattr(part, name) for part in parts]).swapaxes(0, 1))
            for name in ("centres", "widths", "slopes", "intercepts")
        )
        # ln(firing strength) and each rule's plane are both linear in (z, z²).
        sharpness = widths**-2.0
        self._matrix = np.block([[centres * sharpness, -sharpness / 2], [slopes, 0 * slopes]])
        at_zero = -(centres**2 * sharpness).sum(axis=1) / 2
        self._constants = np.concatenate([at_zero, intercepts])[:, None]

    def __call__(self, filled: Floats) -> Floats:
        both = self._matrix.dot(np.concatenate((filled, filled * filled), axis=1).T)
        both += self._constants
        firing, planes = both.reshape(self._shape)
        firing -= np.maximum.reduce(firing)
        np.exp(firing, out=firing)
        planes *= firing
        outputs: Floats = self._weights.dot(np.add.reduce(planes) / np.add.reduce(firing))
        return outputs
