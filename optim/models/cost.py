"""Rough costs of a fit, known before it starts."""

import math
from dataclasses import dataclass

from optim.models.presets import Preset

# A fit of this many multiplications takes about a minute. No default grows past it.
_MOST_WORK_TO_GROW = 5e11
# Compared with a kernel's, an optimizer's own steps cost about this many rows.
_ROWS_OF_A_STEP = 200
_COPIES_OF_A_POPULATION = 8


@dataclass(frozen=True)
class Cost:
    """Of fitting one kind of model on one table, under any settings."""

    rows: int
    inputs: int
    is_fuzzy: bool
    is_classical: bool

    def work(self, settings: Preset) -> float:
        """About how many multiplications all members take."""
        weights = settings.units * (self.inputs + 1)
        a_pass: float = (self.rows + _ROWS_OF_A_STEP) * weights
        if settings.penalised and not self.is_classical:
            # Each candidate's linear weights are solved by least squares.
            solved = weights if self.is_fuzzy else settings.units
            a_pass += self.rows * solved**2 / 4 + solved**3
        passes = weights if self.is_classical else settings.population
        return a_pass * passes * settings.iterations * settings.members

    def affordable(self, candidates: list[Preset]) -> list[Preset]:
        """The smallest, and those larger ones that a default may grow to."""
        smallest, *larger = candidates
        return [smallest, *(each for each in larger if self.work(each) <= _MOST_WORK_TO_GROW)]

    def memory(self, settings: Preset) -> float:
        """About how many bytes one member holds while it trains."""
        columns = self.inputs + 2
        a_row = 8 * 8 * columns  # copies of the rows themselves
        parameters = settings.units * columns * (3 if self.is_fuzzy else 1)
        if self.is_fuzzy:
            a_row += 8 * 4 * settings.units  # the clusters' memberships
            if settings.penalised:
                a_row += 4 * math.comb(columns + 1, 2)  # the table of products
        vectors = parameters if self.is_classical else settings.population
        return self.rows * a_row + 8 * _COPIES_OF_A_POPULATION * vectors * parameters
