"""Arrays for lanes, made inside a kernel or outside."""

import numpy as np
from numba.extending import register_jitable

from optim.arrays import Singles

_CACHE_LINE = 64


def aligned_zeros(shape: tuple[int, ...]) -> Singles:
    """An array that starts on a cache line, so that no load of lanes straddles two."""
    size = 1
    for length in shape:
        size *= length
    room = np.zeros(size + _CACHE_LINE // 4, dtype=np.float32)
    skipped = -np.intp(room.ctypes.data) % _CACHE_LINE // 4
    return room[skipped : skipped + size].reshape(shape)


register_jitable(aligned_zeros)
