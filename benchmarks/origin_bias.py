"""Which optimizers are drawn to the origin?  python -m benchmarks.origin_bias

The test follows Kudela (arXiv:2301.01984), on fewer functions. Each function is minimised with its
optimum at the origin, and again with the optimum moved by a different amount in each coordinate, up
to a quarter of the box's width. 30 coordinates, a population of 30, 15,000 evaluations, the median
of 10 seeds. The bias is the geometric mean, over the functions, of shifted error / centred error;
above 10, the optimizer is drawn to the origin. Errors count as no less than 1e-12.
"""

from collections.abc import Callable

import numpy as np
from scipy.stats import gmean
from threadpoolctl import threadpool_limits

from benchmarks.harness import print_table
from optim.arrays import Floats
from optim.search.minimize import minimize
from optim.search.registry import OPTIMIZERS

DIMENSIONS, POPULATION, EVALUATIONS, SEEDS = 30, 30, 15_000, 10
SOLVED = 1e-12
RANDOM = "random search"


def ackley(x: Floats) -> Floats:
    radius, ripple = np.sqrt((x**2).mean(axis=1)), np.cos(2 * np.pi * x).mean(axis=1)
    return np.asarray(20 + np.e - 20 * np.exp(-0.2 * radius) - np.exp(ripple))


def griewank(x: Floats) -> Floats:
    ripple = np.cos(x / np.sqrt(np.arange(1, DIMENSIONS + 1))).prod(axis=1)
    return np.asarray(1 + (x**2).sum(axis=1) / 4000 - ripple)


# Each with half its box's width
FUNCTIONS: dict[str, tuple[Callable[[Floats], Floats], float]] = {
    "sphere": (lambda x: (x**2).sum(axis=1), 100),
    "Schwefel 1.2": (lambda x: (x.cumsum(axis=1) ** 2).sum(axis=1), 100),
    "Rastrigin": (lambda x: (x**2 + 10 - 10 * np.cos(2 * np.pi * x)).sum(axis=1), 5.12),
    "Ackley": (ackley, 32),
    "Griewank": (griewank, 600),
}


def error(method: str, function: str, shifted: bool, seed: int) -> float:
    f, bound = FUNCTIONS[function]
    rng = np.random.default_rng([seed, 1])
    centre = shifted * rng.uniform(-bound / 2, bound / 2, DIMENSIONS)
    if method == RANDOM:
        return float(f(rng.uniform(-bound, bound, (EVALUATIONS, DIMENSIONS)) - centre).min())
    box = np.full(DIMENSIONS, bound)
    return minimize(
        lambda x: f(x - centre),
        -box,
        box,
        method,
        POPULATION,
        seed=seed,
        max_evaluations=EVALUATIONS,
    ).fun


def row(method: str) -> list[str]:
    errors = [
        [[error(method, name, shifted, seed) for seed in range(SEEDS)] for name in FUNCTIONS]
        for shifted in (False, True)
    ]
    centred, shifted = np.maximum(np.median(errors, axis=2), SOLVED)
    bias = gmean(shifted / centred)
    figures = (centred[0], shifted[0], shifted[2], bias)
    return [method, *(f"{figure:.2g}" for figure in figures), "yes" if bias > 10 else "no"]


if __name__ == "__main__":
    with threadpool_limits(1):
        print_table(
            ["Optimizer", "Sphere", "Shifted sphere", "Shifted Rastrigin", "Bias", "Drawn to 0"],
            map(row, [*OPTIMIZERS, RANDOM]),
        )
