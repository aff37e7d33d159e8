"""What the search for a fuzzy system means under each preset."""

import math
from collections.abc import Iterator

import numpy as np

from optim.arrays import Floats
from optim.compiled.lanes import LANES
from optim.compiled.memory import aligned_zeros
from optim.models.blocks import row_blocks, table_blocks
from optim.models.clustering import cluster_premises, fuzzy_c_means
from optim.models.fuzzy import FuzzySystem
from optim.models.fuzzy_kernels import LEAST_MULTIPLIER, WIDTH, WIDTH_RATE, fuzzy_rmse, premise_loss
from optim.models.hybrid import hybrid_learning, solve_consequents
from optim.models.linear import solve_linear, without_plane
from optim.models.problem import Problem, batches, usable_penalty
from optim.models.rows import Rows

_MULTIPLIER_BOUND = 25.0
_MEMORY_BYTES = 64 * 2**20  # for the rules' outputs; beyond it, computing beats remembering
_SHIFT_BOUND = 1.0  # in standard deviations
_START_SHIFT = 0.3  # the spread of the first population around the clusters
_SHIFT_PENALTY = 0.05  # as a share of the consequents'


class PaperFuzzy(Problem[FuzzySystem]):
    """A point multiplies every parameter of the first system, whose rules share one plane."""

    def __init__(self, rows: Rows, rules: int, population: int, rng: np.random.Generator) -> None:
        self.rows = rows
        self.premises = cluster_premises(rows, rules, rng)
        planes = np.tile(solve_linear(rows.design(), rows), (rules, 1))
        self.base = np.ascontiguousarray(np.hstack((*self.premises, planes)))
        self.bound = np.full(self.base.size, _MULTIPLIER_BOUND)

        self._blocks = row_blocks(rows)
        each = len(self._blocks), 2, rules, LANES
        slots = population if 4 * population * np.prod(each) <= _MEMORY_BYTES else 0
        self._known = np.full((slots, *self.base.shape), np.nan)
        self._outputs = aligned_zeros((slots, *each))

    def start(self, population: int, rng: np.random.Generator) -> Floats:
        return np.ones((1, self.base.size))

    def evaluate(self, points: Floats, fitness: Floats, first: int) -> None:
        rules, last = len(self.base), first + len(points)
        if last <= len(self._known):
            known = self._known[first:last]
            outputs = self._outputs[first:last].reshape(-1, 2, rules, LANES)
        else:
            known, outputs = self._known[:0], aligned_zeros((1, 2, rules, LANES))
        fuzzy_rmse(
            points.reshape(-1, *self.base.shape), self.base, self._blocks, known, outputs, fitness
        )

    def model(self, point: Floats) -> FuzzySystem:
        multipliers = np.where(point < 0, -1, 1) * np.maximum(np.abs(point), LEAST_MULTIPLIER)
        values = multipliers.reshape(self.base.shape) * self.base
        centres, widths, slopes = np.split(values[:, :-1], 3, axis=1)
        return FuzzySystem(centres, np.abs(widths), slopes, values[:, -1])

    def descend(self, rng: np.random.Generator) -> Iterator[tuple[FuzzySystem, float]]:
        return hybrid_learning(*self.premises, self.rows, 0.0)


class RobustFuzzy(Problem[FuzzySystem]):
    """A point shifts the centres and the logarithms of the widths. Ridge solves the consequents."""

    def __init__(self, rows: Rows, rules: int, penalty: float, rng: np.random.Generator) -> None:
        self.rows, self.penalty = without_plane(rows), usable_penalty(penalty, rows)
        self.shift_penalty = _SHIFT_PENALTY * self.penalty
        self.centres = fuzzy_c_means(self.rows, rules, rng)[0]
        self.bound = np.full(2 * self.centres.size, _SHIFT_BOUND)

        weight = float(rows.weights.sum())
        shares = rows.weights / weight
        z = np.vstack((rows.design().T, self.rows.y)) * np.sqrt(shares)
        products = (z[j] * z[k] for j in range(len(z)) for k in range(j + 1))
        self._blocks = row_blocks(self.rows)
        self._table = table_blocks(products, len(shares), math.comb(len(z) + 1, 2))
        variance = float(shares @ self.rows.y**2)
        self._terms = variance, self.penalty / weight, self.shift_penalty / weight

    def start(self, population: int, rng: np.random.Generator) -> Floats:
        points = rng.normal(0, _START_SHIFT, (population, len(self.bound)))
        points[0] = 0
        return points

    def evaluate(self, points: Floats, fitness: Floats, first: int) -> None:
        fixed = self.centres, self._blocks, self._table, *self._terms
        for some in batches(len(points)):
            premise_loss(points[some], *fixed, fitness[some])

    def model(self, point: Floats) -> FuzzySystem:
        shifts = point.reshape(2, *self.centres.shape)
        widths = WIDTH * np.exp(WIDTH_RATE * shifts[1])
        return solve_consequents(self.centres + shifts[0], widths, self.rows, self.penalty)

    def descend(self, rng: np.random.Generator) -> Iterator[tuple[FuzzySystem, float]]:
        widths = np.full_like(self.centres, WIDTH)
        return hybrid_learning(self.centres, widths, self.rows, self.penalty)
