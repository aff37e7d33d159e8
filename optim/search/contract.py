"""The ask/tell contract that every optimizer keeps.

An optimizer is written as its paper reads, as one generator that yields points and is sent
their fitness::

    def _search(self) -> Search:
        x = self._first_population()
        fitness = yield x
        for t in self._later_iterations():
            x = self._clip(move(x, fitness))
            fitness = yield x

It yields only points inside the box, and at least `population` of them in an iteration. It may
yield several times in an iteration, and may reuse its arrays. The fitness it is sent is its own
to keep, and finite.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator
from numbers import Integral
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from optim.arrays import Floats

Points = NDArray[np.floating[Any]]
Search = Generator[Points, Floats, None]
Seed = int | np.random.SeedSequence | np.random.Generator | None

# What an optimizer sees for NaN or infinity. A population's sum of it stays finite.
WORST_FITNESS = 1e300


class Optimizer(ABC):
    """Minimises over a box. The caller owns the loop: `ask`, evaluate, `tell`, until `finished`.

    Iteration 1 evaluates the first population, whose leading members are `start`.
    `max_evaluations` replaces `iterations`: the run ends at exactly that count. A population
    that the algorithm cannot work with is rounded up, and `population` holds the size in use.
    """

    smallest_population: ClassVar[int] = 2
    population_step: ClassVar[int] = 1

    def __init__(
        self,
        lower: ArrayLike,
        upper: ArrayLike,
        *,
        population: int,
        iterations: int,
        seed: Seed,
        start: ArrayLike | None = None,
        max_evaluations: int | None = None,
    ) -> None:
        self.lower, self.upper = _checked_box(lower, upper)
        self.dimensions = len(self.lower)
        wanted = max(_checked_count("population", population), self.smallest_population)
        self.population = self.population_step * math.ceil(wanted / self.population_step)
        self.iterations = _checked_count("iterations", iterations)
        self.max_evaluations = max_evaluations
        if max_evaluations is not None:
            budget = _checked_count("max_evaluations", max_evaluations)
            self.iterations = math.ceil(budget / self.population)
        self.rng = np.random.default_rng(seed)
        self._start = self._checked_start(start)

        self.iteration = 0
        self.evaluations = 0
        self.finished = False
        self.best_x: Floats = (self.lower + self.upper) / 2
        self.best_fitness = math.inf
        self._steps = self._search()
        self._asked: Points | None = None

    def ask(self) -> Points:
        """The next (n, D) points to evaluate. Read them only, and only until `tell`."""
        if self.finished:
            raise RuntimeError("The search has finished.")
        if self._asked is None:
            self._asked = self._within_budget(next(self._steps))
        return self._asked

    def tell(self, fitness: ArrayLike) -> None:
        """Take one value for each point asked. Lower is better, and NaN is the worst."""
        points = self._asked
        if points is None:
            raise RuntimeError("There are no points to tell about: call ask() first.")
        values = np.fmin(fitness, WORST_FITNESS, dtype=np.float64)
        if values.shape != (len(points),):
            raise ValueError(
                f"Expected one fitness for each of {len(points)} points, got shape {values.shape}."
            )
        best = values.argmin()
        lowest = float(values[best])
        if lowest < self.best_fitness:
            self.best_x = points[best].astype(np.float64)
            self.best_fitness = lowest if lowest < WORST_FITNESS else math.inf
        if lowest < -WORST_FITNESS:
            np.maximum(values, -WORST_FITNESS, out=values)
        self.evaluations += len(points)

        if self.evaluations == self.max_evaluations:
            self._finish()
            return
        try:
            self._asked = self._within_budget(self._steps.send(values))
        except StopIteration:
            self._finish()

    @property
    def progress(self) -> float:
        """The papers' t/T for the iteration under way; on a budget, the share spent by its end."""
        if self.max_evaluations is None:
            return min(1.0, (self.iteration + 1) / self.iterations)
        return min(1.0, (self.evaluations + self.population) / self.max_evaluations)

    @abstractmethod
    def _search(self) -> Search:
        """The algorithm; see the module's docstring. It starts at the first `ask`."""

    def _first_population(self) -> Floats:
        points = self._uniform(self.population)
        points[: len(self._start)] = self._start
        return points

    def _later_iterations(self) -> Iterator[int]:
        """t = 2..T. Keeps `iteration`, the number completed."""
        for t in range(2, self.iterations + 1):
            self.iteration = t - 1
            yield t

    def _uniform(self, count: int) -> Floats:
        return self.lower + (self.upper - self.lower) * self.rng.random((count, self.dimensions))

    def _clip(self, points: Floats) -> Floats:
        """Clip to the box, in place."""
        np.maximum(points, self.lower, out=points)
        return np.minimum(points, self.upper, out=points)

    def _within_budget(self, points: Points) -> Points:
        if self.max_evaluations is None:
            return points
        return points[: self.max_evaluations - self.evaluations]

    def _finish(self) -> None:
        self.iteration += 1
        self.finished = True
        self._asked = None
        self._steps.close()

    def _checked_start(self, start: ArrayLike | None) -> Floats:
        if start is None:
            return np.empty((0, self.dimensions))
        points = np.array(start, dtype=np.float64, ndmin=2)
        if points.shape[1:] != (self.dimensions,) or not np.isfinite(points).all():
            raise ValueError(f"start must hold finite points of {self.dimensions} coordinates.")
        return self._clip(points[: self.population])


def _checked_box(lower: ArrayLike, upper: ArrayLike) -> tuple[Floats, Floats]:
    low, high = np.array(lower, dtype=np.float64), np.array(upper, dtype=np.float64)
    if low.ndim != 1 or low.size == 0 or low.shape != high.shape:
        raise ValueError("lower and upper must each hold one bound for every coordinate.")
    if not (np.isfinite(low).all() and np.isfinite(high).all() and (low <= high).all()):
        raise ValueError("Bounds must be finite, and no lower bound may exceed its upper bound.")
    return low, high


def _checked_count(name: str, value: object) -> int:
    if not isinstance(value, Integral) or int(value) < 1:
        raise ValueError(f"{name} must be a whole number of at least 1, not {value!r}.")
    return int(value)
