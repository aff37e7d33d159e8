"""Training rows: weighted, and in groups that are never split."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from optim.arrays import Flags, Floats, Indices

BAG_FOLDS = 4
_NUMBERS_AT_ONCE = 4_000_000


@dataclass(frozen=True, eq=False)
class Rows:
    x: Floats
    y: Floats
    weights: Floats
    groups: NDArray[Any]

    def where(self, kept: Flags | slice) -> "Rows":
        return Rows(self.x[kept], self.y[kept], self.weights[kept], self.groups[kept])

    def parts(self, width: int) -> Iterator["Rows"]:
        """A few rows at a time, so that `width` numbers for each of them take little memory."""
        step = max(_NUMBERS_AT_ONCE // width, 1)
        return (self.where(slice(first, first + step)) for first in range(0, len(self.y), step))

    def squared_error(self, predict: Callable[[Floats], Floats], width: int) -> float:
        """Weighted and summed. `predict` holds `width` numbers for a row."""
        parts = self.parts(width)
        return sum(float(part.weights @ (predict(part.x) - part.y) ** 2) for part in parts)

    def design(self) -> Floats:
        """The inputs and a column of ones."""
        return np.column_stack((self.x, np.ones(len(self.x))))

    def rmse(self, squared_error: float) -> float:
        return float(np.sqrt(squared_error / self.weights.sum()))

    def folds(self, count: int, rng: np.random.Generator) -> Indices:
        """Each row's fold. Groups stay whole, unless they are too few to fill the folds."""
        names, group = np.unique(self.groups, return_inverse=True)
        if len(names) < count:
            return rng.permutation(len(group)) % count
        return (rng.permutation(len(names)) % count)[group]

    def bags(self, count: int, rng: np.random.Generator) -> list[Flags]:
        """The rows of each member of an ensemble, which leaves out one fold.

        Unlike bootstrap samples, a few such bags weigh all groups alike.
        """
        if count == 1 or len(self.y) < BAG_FOLDS:
            return [np.ones(len(self.y), dtype=bool)] * count
        deals = [self.folds(BAG_FOLDS, rng) for _ in range(0, count, BAG_FOLDS)]
        return [deal != fold for deal in deals for fold in range(BAG_FOLDS)][:count]

    def bag(self, kept: Flags) -> "Rows":
        """Some rows with the weight of all, so that a penalty means the same for them."""
        rows = self.where(kept)
        return replace(rows, weights=rows.weights * (self.weights.sum() / rows.weights.sum()))
