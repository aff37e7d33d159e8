"""What a trainer needs to know of one model on one set of rows."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Generic, Protocol, TypeVar

import numpy as np

from optim.arrays import Floats
from optim.models.rows import Rows

_BATCH = 48


class Predicts(Protocol):
    def predict(self, X: Floats) -> Floats: ...


Model = TypeVar("Model", bound=Predicts)


class Problem(ABC, Generic[Model]):
    """A box of points, each of which stands for a model and has a fitness."""

    rows: Rows
    bound: Floats  # the box is ±bound

    @abstractmethod
    def start(self, population: int, rng: np.random.Generator) -> Floats | None:
        """The points that lead the first population."""

    @abstractmethod
    def evaluate(self, points: Floats, fitness: Floats, first: int) -> None:
        """Write the fitness of a slice of the population, which begins at member `first`.

        Threads may evaluate separate slices at once. No value depends on the slicing.
        """

    @abstractmethod
    def model(self, point: Floats) -> Model:
        """The model that a point stands for."""

    @abstractmethod
    def descend(self, rng: np.random.Generator) -> Iterator[tuple[Model, float]]:
        """The classical trainer: the model to keep and its fitness, after each epoch."""


def batches(count: int) -> Iterator[slice]:
    """A kernel that keeps sums for each of its points is given only so many at once."""
    return (slice(first, first + _BATCH) for first in range(0, count, _BATCH))


def usable_penalty(penalty: float, rows: Rows) -> float:
    """At least what keeps normal equations summed in float32 positive definite."""
    return max(penalty, 1e-4 * float(rows.weights.sum()))
