"""The fitness of a whole population of networks. docs/training-speed.md explains the layout."""

from typing import Any

import numpy as np

from optim.compiled.algebra import add_products, explained
from optim.compiled.kernel import Singles, helper, kernel
from optim.compiled.lanes import LANES, load, spread, store, tanh, total
from optim.search.contract import Floats

# Blocks that every candidate passes over before the next are read, so that they stay in the cache.
_STRETCH = 16


@helper
def _singles(points: Floats) -> Singles:
    weights = np.empty(points.shape, np.float32)
    for p in range(len(points)):
        for j in range(points.shape[1]):
            weights[p, j] = points[p, j]
    return weights


@helper
def _unit(weights: Singles, candidate: int, unit: int, blocks: Singles, block: int) -> Any:
    """A hidden unit's output. Its weights come before its bias."""
    inputs = blocks.shape[1] - 2
    first = np.uint64(unit * (inputs + 1))
    activation = spread(weights[candidate, first + np.uint64(inputs)])
    for j in range(inputs):
        activation += weights[candidate, first + np.uint64(j)] * load(blocks, (block, j))
    return tanh(activation)


@kernel
def network_rmse(points: Floats, blocks: Singles, fitness: Floats) -> None:
    """A point holds the hidden units, then the output's weights and bias."""
    weights, inputs = _singles(points), blocks.shape[1] - 2
    hidden = weights.shape[1] // (inputs + 2)
    outputs = hidden * (inputs + 1)
    for first in range(0, len(blocks), _STRETCH):
        last = first + _STRETCH if first + _STRETCH < len(blocks) else len(blocks)
        for p in range(len(weights)):
            squares = spread(0)
            for block in range(first, last):
                error = weights[p, outputs + hidden] - load(blocks, (block, inputs))
                for h in range(hidden):
                    error += weights[p, outputs + h] * _unit(weights, p, h, blocks, block)
                squares += error * error * load(blocks, (block, inputs + 1))
            summed = total(squares) + (fitness[p] if first else 0.0)
            fitness[p] = summed if last < len(blocks) else np.sqrt(summed)


@kernel
def hidden_layer_loss(
    points: Floats,
    blocks: Singles,
    table: Singles,
    variance: float,
    penalty: float,
    hidden_penalty: float,
    fitness: Floats,
) -> None:
    """The penalised error of each hidden layer under its best output weights and linear path.

    A row of `table` holds the whitened inputs and constant, then the target, times its weight.
    """
    weights, inputs = _singles(points), blocks.shape[1] - 2
    hidden = weights.shape[1] // (inputs + 1)
    units = np.zeros((hidden + hidden % 2, LANES), np.float32)
    overlaps = np.zeros((len(weights), hidden * (hidden + 1) // 2, LANES), np.float32)
    sums = np.zeros((len(weights), len(units), table.shape[1], LANES), np.float32)
    system = np.empty((hidden, hidden + 1))
    for block in range(len(blocks)):
        for p in range(len(weights)):
            for h in range(hidden):
                store(units, (h,), _unit(weights, p, h, blocks, block))
            pair = 0
            for h in range(hidden):
                weighted = load(units, (h,)) * load(blocks, (block, inputs + 1))
                for g in range(h + 1):
                    overlap = load(overlaps, (p, pair)) + weighted * load(units, (g,))
                    store(overlaps, (p, pair), overlap)
                    pair += 1
            add_products(sums, p, units, table, block)

    target = inputs + 1
    for p in range(len(weights)):
        pair = 0
        for h in range(hidden):
            system[h, hidden] = sums[p, h, target // LANES, target % LANES]
            for g in range(h + 1):
                # What the linear path can imitate of two units is taken out of their overlap.
                value = total(load(overlaps, (p, pair)))
                for j in range(target):
                    part, lane = j // LANES, j % LANES
                    value -= np.float64(sums[p, h, part, lane]) * sums[p, g, part, lane]
                system[g, h] = value
                pair += 1
            system[h, h] += penalty
        size = 0.0
        for j in range(weights.shape[1]):
            size += weights[p, j] * weights[p, j]
        fitness[p] = np.sqrt(variance - explained(system) + hidden_penalty * size)
