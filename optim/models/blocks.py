"""Rows as the kernels read them: float32, in blocks of LANES, padded with zeros."""

import math
from collections.abc import Iterable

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


def table_blocks(columns: Iterable[Floats], rows: int, count: int) -> Singles:
    """(blocks, parts, LANES rows, LANES columns): `count` columns in square tiles."""
    tiles = aligned_zeros(math.ceil(rows / LANES), math.ceil(count / LANES), LANES, LANES)
    for j, column in enumerate(columns):
        tiles[:, j // LANES, :, j % LANES].flat[:rows] = column
    return tiles
