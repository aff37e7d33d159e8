"""Random numbers inside kernels: SplitMix64 (Steele, Lea and Flood, 2014).

Handing a NumPy generator to a kernel costs more than a small population's whole move.
"""

import numpy as np
from numpy.typing import NDArray

from optim.compiled.kernel import helper

Stream = NDArray[np.uint64]


def new_stream(rng: np.random.Generator) -> Stream:
    return rng.integers(2**64, size=1, dtype=np.uint64)


@helper
def uniform(stream: Stream) -> float:
    """A draw from [0, 1)."""
    z = stream[0] + np.uint64(0x9E3779B97F4A7C15)
    stream[0] = z
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float(np.int64((z ^ (z >> np.uint64(31))) >> np.uint64(11))) * 2.0**-53
