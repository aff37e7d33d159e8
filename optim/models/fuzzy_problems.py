"""What the search for a fuzzy system means under each preset."""

from collections.abc import Iterator

import numpy as np

from optim.compiled.lanes import LANES
from optim.models.blocks import aligned_zeros, row_blocks, table_blocks
from optim.models.clustering import cluster_premises
from optim.models.fuzzy import FuzzySystem
from optim.models.fuzzy_kernels import GAIN, LEAST_MULTIPLIER, fuzzy_rmse, premise_loss
from optim.models.hybrid import hybrid_learning, solve_consequents
from optim.models.linear import solve_linear, without_plane
from optim.models.problem import Problem, usable_penalty
from optim.models.rows import Rows
from optim.search.contract import Floats

_MULTIPLIER_BOUND = 25.0
_MEMORY_BYTES = 64 * 2**20  # for the rules' outputs; beyond it, computing beats remembering
_SHIFT_BOUND = 1.0
_START_SHIFT = 0.3
_WIDTH = 1.2
_WIDTH_RATE = 0.5
_SHIFT_PENALTY = 0.05  # as a share of the consequents'


class PaperFuzzy(Problem[FuzzySystem]):
    """A point multiplies every parameter of the first system, whose rules share one plane."""

    def __init__(self, rows: Rows, rules: int, population: int, rng: np.random.Generator) -> None:
        self.rows, self.inputs = rows, rows.x.shape[1]
        self.premises = cluster_premises(rows, rules, rng)
        planes = np.tile(solve_linear(rows.design(), rows), (rules, 1))
        self.base = np.ascontiguousarray(np.hstack((*self.premises, planes)))
        self.bound = np.full(self.base.size, _MULTIPLIER_BOUND)

        self._blocks = row_blocks(rows)
        each = len(self._blocks), 2, rules, LANES
        slots = population if 4 * population * np.prod(each) <= _MEMORY_BYTES else 0
        self._known = np.full((slots, *self.base.shape), np.nan)
        self._outputs = aligned_zeros(slots, *each)

    def start(self, population: int, rng: np.random.Generator) -> Floats:
        return np.ones((1, self.base.size))

    def evaluate(self, points: Floats, fitness: Floats, first: int) -> None:
        rules, last = len(self.base), first + len(points)
        if last <= len(self._known):
            known = self._known[first:last]
            outputs = self._outputs[first:last].reshape(-1, 2, rules, LANES)
        else:
            known, outputs = self._known[:0], aligned_zeros(1, 2, rules, LANES)
        fuzzy_rmse(
            points.reshape(-1, *self.base.shape),
            self.base,
            self._blocks,
            known,
            outputs,
            np.empty((1, rules, 3, self.inputs + 1), dtype=np.float32),
            np.empty((2, rules), dtype=np.intp),
            fitness,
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
        self.centres, _ = cluster_premises(self.rows, rules, rng)
        self.bound = np.full(2 * self.centres.size, _SHIFT_BOUND)

        self._weight = float(rows.weights.sum())
        shares = rows.weights / self._weight
        z = np.vstack((rows.design().T, self.rows.y)) * np.sqrt(shares)
        products = np.concatenate([z[j] * z[: j + 1] for j in range(len(z))], dtype=np.float32)
        self._blocks, self._table = row_blocks(self.rows), table_blocks(products.T)
        self._variance = float(shares @ self.rows.y**2)

    def start(self, population: int, rng: np.random.Generator) -> Floats:
        points = rng.normal(0, _START_SHIFT, (population, len(self.bound)))
        points[0] = 0
        return points

    def evaluate(self, points: Floats, fitness: Floats, first: int) -> None:
        centres, widths = self._premises(points)
        count, inputs = self.centres.shape
        rules = np.empty((len(points), count, 2, inputs), dtype=np.float32)
        rules[:, :, 0] = gains = GAIN / widths
        rules[:, :, 1] = -gains * centres
        pairs, size = count * (count + 1) // 2, count * (inputs + 1)
        pairs += pairs % 2
        premise_loss(
            rules,
            self._blocks,
            self._table,
            self._variance,
            self.penalty / self._weight,
            aligned_zeros(count, LANES),
            aligned_zeros(pairs, LANES),
            aligned_zeros(len(points), pairs, self._table.shape[1], LANES),
            np.zeros((size + 1, size)),
            fitness,
        )
        fitness[:] = np.sqrt(fitness + self.shift_penalty / self._weight * (points**2).sum(axis=1))

    def model(self, point: Floats) -> FuzzySystem:
        centres, widths = self._premises(point)
        return solve_consequents(centres[0], widths[0], self.rows, self.penalty)

    def descend(self, rng: np.random.Generator) -> Iterator[tuple[FuzzySystem, float]]:
        widths = np.full_like(self.centres, _WIDTH)
        return hybrid_learning(self.centres, widths, self.rows, self.penalty)

    def _premises(self, points: Floats) -> tuple[Floats, Floats]:
        shifts = points.reshape(-1, 2, *self.centres.shape)
        return self.centres + shifts[:, 0], _WIDTH * np.exp(_WIDTH_RATE * shifts[:, 1])
