"""The plain loop around an optimizer."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from optim.arrays import Floats
from optim.search.contract import Points, Seed
from optim.search.registry import create_optimizer


@dataclass(frozen=True)
class Result:
    """The best point evaluated, its fitness, the points evaluated, and the best by iteration."""

    x: Floats
    fun: float
    nfev: int
    history: Floats


def minimize(
    f: Callable[[Points], ArrayLike],
    lower: ArrayLike,
    upper: ArrayLike,
    method: str = "alo",
    population: int = 30,
    iterations: int = 500,
    seed: Seed = 0,
    start: ArrayLike | None = None,
    max_evaluations: int | None = None,
    callback: Callable[[int, float], object] | None = None,
    **options: Any,
) -> Result:
    """Minimise `f`, which maps (n, D) points to (n,) values and leaves the points unchanged.

    `start` holds points to put in the first population. `max_evaluations` replaces `iterations`:
    the run ends at exactly that count, with its schedule fitted to it. `callback(iteration,
    best_fitness)` follows every iteration, and may raise to end the run.
    """
    optimizer = create_optimizer(
        method,
        lower,
        upper,
        population=population,
        iterations=iterations,
        seed=seed,
        start=start,
        max_evaluations=max_evaluations,
        **options,
    )
    history: list[float] = []
    while not optimizer.finished:
        optimizer.tell(f(optimizer.ask()))
        if optimizer.iteration > len(history):
            history.append(optimizer.best_fitness)
            if callback is not None:
                callback(optimizer.iteration, optimizer.best_fitness)
    return Result(
        optimizer.best_x, optimizer.best_fitness, optimizer.evaluations, np.array(history)
    )
