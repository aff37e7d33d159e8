"""Rows as the kernels read them: float32, in blocks of LANES, padded with zeros."""

import math

import numpy as np

from optim.compiled.kernel import Singles
from optim.compiled.lanes import LANES
from optim.models.rows import Rows
from optim.search.contract import Floats

_CACHE_LINE = 64


def aligned_zeros(*shape: int) -> Singles:
    """An array that starts on a cache line, so that no load of lanes straddles two."""
    size = math.prod(shape)
    room = np.zeros(size + _CACHE_LINE // 4, dtype=np.float32)
    skipped = -room.ctypes.data % _CACHE_LINE // 4
    return room[skipped : skipped + size].reshape(shape)


def row_blocks(rows: Rows) -> Singles:
    """(blocks, d + 2, LANES), a row in each lane: the inputs, the target and the weight.

    The weights sum to 1, so a kernel's weighted sum of squared errors is their mean.
    """
    columns = [*rows.x.T, rows.y, rows.weights / rows.weights.sum()]
    blocks = aligned_zeros(math.ceil(len(rows.y) / LANES), len(columns), LANES)
    for j, column in enumerate(columns):
        blocks[:, j].flat[: len(column)] = column
    return blocks


def table_blocks(table: Floats) -> Singles:
    """(blocks, parts, LANES rows, LANES columns): the table in square tiles."""
    blocks, parts = (math.ceil(size / LANES) for size in table.shape)
    padded = np.zeros((blocks * LANES, parts * LANES), dtype=np.float32)
    padded[: table.shape[0], : table.shape[1]] = table
    tiles = aligned_zeros(blocks, parts, LANES, LANES)
    tiles[:] = padded.reshape(blocks, LANES, parts, LANES).swapaxes(1, 2)
    return tiles
