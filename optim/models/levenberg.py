"""Levenberg-Marquardt for the tanh network, with the settings of MATLAB's trainlm."""

from collections.abc import Iterator

import numpy as np

from optim.arrays import Floats
from optim.models.network import Network
from optim.models.rows import Rows

_FIRST_DAMPING, _LEAST_DAMPING, _MOST_DAMPING = 1e-3, 1e-20, 1e10
_LEAST_GRADIENT = 1e-7


def unpack_network(point: Floats, hidden: int, inputs: int) -> Network:
    """The order is: each unit's weights and bias, output weights, any linear path, output bias."""
    layer, outputs, linear = np.split(point[:-1], [hidden * (inputs + 1), hidden * (inputs + 2)])
    layer = layer.reshape(hidden, inputs + 1)
    linear = linear if len(linear) else np.zeros(inputs)
    return Network(layer[:, :-1], layer[:, -1], outputs, float(point[-1]), linear)


def nguyen_widrow(hidden: int, inputs: int, rng: np.random.Generator) -> Floats:
    """A start whose units spread their active regions over inputs in [-1, 1]."""
    length = 1.4 * hidden ** (1 / inputs)
    weights = rng.uniform(-1, 1, (hidden, inputs))
    weights *= length / np.linalg.norm(weights, axis=1, keepdims=True)
    places = np.linspace(-1, 1, hidden) if hidden > 1 else np.zeros(1)
    layer = np.column_stack((weights, length * places * np.sign(weights[:, 0])))
    return np.concatenate((layer.ravel(), rng.uniform(-1, 1, hidden + 1)))


def _jacobian(network: Network, rows: Rows, has_linear_path: bool) -> Floats:
    design = rows.design()
    units = np.tanh(rows.x @ network.hidden_weights.T + network.hidden_bias)
    through = ((1 - units**2) * network.output_weights)[:, :, None] * design[:, None, :]
    direct = design if has_linear_path else design[:, -1:]
    return np.hstack((through.reshape(len(design), -1), units, direct))


def levenberg_marquardt(
    point: Floats, hidden: int, rows: Rows, penalties: Floats
) -> Iterator[tuple[Network, float]]:
    """The start and each accepted step, with the root of the penalised mean squared error."""
    inputs = rows.x.shape[1]
    has_linear_path = len(point) > hidden * (inputs + 2) + 1

    def assess(point: Floats) -> tuple[Network, float]:
        network = unpack_network(point, hidden, inputs)
        return network, rows.squared_error(network.predict, hidden) + float(penalties @ point**2)

    damping = _FIRST_DAMPING
    network, loss = assess(point)
    while True:
        yield network, rows.rmse(loss)
        descent, curvature = -penalties * point, np.diag(penalties)
        for part in rows.parts(len(point)):
            root = np.sqrt(part.weights)
            jacobian = _jacobian(network, part, has_linear_path) * root[:, None]
            descent += jacobian.T @ (root * (part.y - network.predict(part.x)))
            curvature += jacobian.T @ jacobian
        if np.linalg.norm(descent) < _LEAST_GRADIENT:
            return
        curvatures, axes = np.linalg.eigh(curvature)
        while damping <= _MOST_DAMPING:
            trial = point + axes @ (axes.T @ descent / (np.abs(curvatures) + damping))
            assessed = assess(trial)
            if assessed[1] < loss:
                break
            damping *= 10
        else:
            return
        point, (network, loss) = trial, assessed
        damping = max(damping / 10, _LEAST_DAMPING)
