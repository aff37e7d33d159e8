"""What the search for a network means under each preset."""

from collections.abc import Iterator

import numpy as np

from optim.arrays import Floats
from optim.models.blocks import row_blocks, table_blocks
from optim.models.levenberg import levenberg_marquardt, nguyen_widrow, unpack_network
from optim.models.linear import solve_in_parts, without_plane
from optim.models.network import Network
from optim.models.network_kernels import hidden_layer_loss, network_rmse
from optim.models.problem import Problem, batches, usable_penalty
from optim.models.rows import Rows

WEIGHT_BOUND = 2.0
_VALIDATION_FOLDS = 6  # one of them stops Levenberg-Marquardt
_PATIENCE = 6
_START_INPUTS = 3  # that a unit reads at first
_START_BIAS = 0.9  # a unit that is off its centre can bend one way, as a square does
_HIDDEN_PENALTY = 0.15  # as a share of the output weights'


class PaperNetwork(Problem[Network]):
    """Every weight is searched, for the least training error."""

    def __init__(self, rows: Rows, hidden: int) -> None:
        self.rows, self.hidden, self.inputs = rows, hidden, rows.x.shape[1]
        self.bound = np.full(hidden * (self.inputs + 2) + 1, WEIGHT_BOUND)
        self._blocks = row_blocks(rows)

    def start(self, population: int, rng: np.random.Generator) -> None:
        return None

    def evaluate(self, points: Floats, fitness: Floats, first: int) -> None:
        network_rmse(points, self._blocks, fitness)

    def model(self, point: Floats) -> Network:
        return unpack_network(point, self.hidden, self.inputs)

    def descend(self, rng: np.random.Generator) -> Iterator[tuple[Network, float]]:
        fitted = held = self.rows
        if len(self.rows.y) >= _VALIDATION_FOLDS:
            folds = self.rows.folds(_VALIDATION_FOLDS, rng)
            fitted, held = self.rows.where(folds > 0), self.rows.where(folds == 0)
        point = nguyen_widrow(self.hidden, self.inputs, rng)
        least, failures = np.inf, 0
        for step in levenberg_marquardt(point, self.hidden, fitted, np.zeros(len(point))):
            error = held.squared_error(step[0].predict, self.hidden)
            failures += 1
            if error < least:
                kept, least, failures = step, error, 0
            yield kept
            if failures == _PATIENCE:
                return


class RobustNetwork(Problem[Network]):
    """The hidden layer is searched. Its output weights and linear path are solved by ridge."""

    def __init__(self, rows: Rows, hidden: int, penalty: float) -> None:
        self.rows, self.hidden, self.inputs = without_plane(rows), hidden, rows.x.shape[1]
        self.penalty = usable_penalty(penalty, rows)
        self.hidden_penalty = _HIDDEN_PENALTY * self.penalty
        self.bound = np.full(hidden * (self.inputs + 1), WEIGHT_BOUND)

        design, weight = rows.design(), float(rows.weights.sum())
        shares = rows.weights / weight
        gram = (design.T * shares) @ design + self.penalty / weight * np.eye(self.inputs + 1)
        whitened = design @ np.linalg.inv(np.linalg.cholesky(gram)).T
        self._blocks = row_blocks(self.rows)
        table = np.column_stack((whitened, self.rows.y)) * shares[:, None]
        self._table = table_blocks(table.T, *table.shape)
        variance = float(shares @ self.rows.y**2)
        self._terms = variance, self.penalty / weight, self.hidden_penalty / weight

    def start(self, population: int, rng: np.random.Generator) -> Floats:
        """Units that read a few inputs each, since a search removes idle inputs only slowly."""
        shape, read = (population, self.hidden, self.inputs), min(_START_INPUTS, self.inputs)
        weights = rng.normal(0, 1 / np.sqrt(read), shape)
        weights[rng.random(shape).argsort(axis=2) >= read] = 0
        biases = rng.normal(0, _START_BIAS, (population, self.hidden, 1))
        return np.concatenate((weights, biases), axis=2).reshape(population, -1)

    def evaluate(self, points: Floats, fitness: Floats, first: int) -> None:
        for some in batches(len(points)):
            hidden_layer_loss(points[some], self._blocks, self._table, *self._terms, fitness[some])

    def model(self, point: Floats) -> Network:
        return unpack_network(self._completed(point), self.hidden, self.inputs)

    def descend(self, rng: np.random.Generator) -> Iterator[tuple[Network, float]]:
        point = self._completed(self.start(1, rng)[0])
        penalties = np.full(len(point), self.penalty)
        penalties[: len(self.bound)] = self.hidden_penalty
        return levenberg_marquardt(point, self.hidden, self.rows, penalties)

    def _completed(self, layer: Floats) -> Floats:
        def design(part: Rows) -> Floats:
            inputs = part.design()
            return np.hstack((np.tanh(inputs @ layer.reshape(self.hidden, -1).T), inputs))

        parts = ((design(part), part) for part in self.rows.parts(self.hidden + self.inputs))
        return np.concatenate((layer, solve_in_parts(parts, self.penalty)))
