"""Rows as the kernels read them: float32, in blocks of LANES, padded with zeros."""

import math
from collections.abc import Iterable

from optim.arrays import Floats, Singles
from optim.compiled.lanes import LANES
from optim.compiled.memory import aligned_zeros
from optim.models.rows import Rows


def row_blocks(rows: Rows) -> Singles:
    """(blocks, d + 2, LANES), a row in each lane: the inputs, the target and the weight.

    The weights sum to 1, so a kernel's weighted sum of squared errors is their mean.
    """
    columns = [*rows.x.T, rows.y, rows.weights / rows.weights.sum()]
    blocks = aligned_zeros((math.ceil(len(rows.y) / LANES), len(columns), LANES))
    for j, column in enumerate(columns):
        blocks[:, j].flat[: len(column)] = column
    return blocks


def table_blocks(columns: Iterable[Floats], rows: int, count: int) -> Singles:
    """(blocks, parts, LANES rows, LANES columns): `count` columns in square tiles."""
    tiles = aligned_zeros((math.ceil(rows / LANES), math.ceil(count / LANES), LANES, LANES))
    for j, column in enumerate(columns):
        tiles[:, j // LANES, :, j % LANES].flat[:rows] = column
    return tiles
