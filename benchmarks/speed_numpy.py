"""The speed benchmark's rows and NumPy objectives. It also runs in mealpy's environment."""

import numpy as np

HIDDEN, RULES = 5, 10


def synthetic_rows(count: int, inputs: int) -> tuple[np.ndarray, np.ndarray]:
    """A noisy smooth function. Every column spans [-1, 1], so scaling changes nothing."""
    rng = np.random.default_rng(0)
    x = rng.normal(size=(count, 3)) @ rng.normal(size=(3, inputs))
    x += rng.normal(size=x.shape)
    y = x[:, 0] + 2 * np.tanh(x[:, 1]) + 0.2 * x[:, 2] * x[:, 3] + 0.5 * rng.normal(size=count)
    table = np.column_stack((x, y))
    table = 2 * (table - table.min(axis=0)) / np.ptp(table, axis=0) - 1
    return np.ascontiguousarray(table[:, :-1]), table[:, -1].copy()


def network_objective(x: np.ndarray, y: np.ndarray):
    """One candidate a call, in float64."""
    split = HIDDEN * (x.shape[1] + 1)
    design = np.column_stack((x, np.ones(len(x))))

    def rmse(point: np.ndarray) -> float:
        units = np.tanh(design @ point[:split].reshape(HIDDEN, -1).T)
        errors = units @ point[split:-1] + point[-1] - y
        return float(np.sqrt(errors @ errors / len(y)))

    return rmse


def batched_network_objective(x: np.ndarray, y: np.ndarray, batch: int):
    """A population a call, in float32: one matrix product for `batch` candidates, in place."""
    split = HIDDEN * (x.shape[1] + 1)
    design = np.ascontiguousarray(np.vstack((x.T, np.ones(len(x)))), dtype=np.float32)
    target = y.astype(np.float32)
    units = np.empty((batch * HIDDEN, len(x)), dtype=np.float32)
    outputs = np.empty((batch, 1, len(x)), dtype=np.float32)

    def rmse(points: np.ndarray) -> np.ndarray:
        squares = np.empty(len(points), dtype=np.float32)
        for first in range(0, len(points), batch):
            weights = points[first : first + batch].astype(np.float32)
            np.matmul(weights[:, :split].reshape(batch * HIDDEN, -1), design, out=units)
            np.tanh(units, out=units)
            np.matmul(weights[:, None, split:-1], units.reshape(batch, HIDDEN, -1), out=outputs)
            errors = outputs[:, 0]
            errors += weights[:, -1:]
            errors -= target
            np.einsum("pn,pn->p", errors, errors, out=squares[first : first + batch])
        return np.sqrt(squares / len(x))

    return rmse


def fuzzy_objective(x: np.ndarray, y: np.ndarray, base: np.ndarray):
    """One candidate a call, in float64: the model's equations, broadcast over rows and rules."""

    def rmse(point: np.ndarray) -> float:
        values = point.reshape(base.shape) * base
        centres, widths, slopes = np.split(values[:, :-1], 3, axis=1)
        exponents = -0.5 * (((x[:, None, :] - centres) / widths) ** 2).sum(axis=2)
        firing = np.exp(exponents - exponents.max(axis=1, keepdims=True))
        proposals = x @ slopes.T + values[:, -1]
        errors = (firing * proposals).sum(axis=1) / firing.sum(axis=1) - y
        return float(np.sqrt(errors @ errors / len(y)))

    return rmse
