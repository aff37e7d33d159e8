"""Lévy flights by Mantegna's method, with exponent 3/2."""

import numpy as np

from optim.arrays import Floats

_SIGMA = 0.696575


def levy_steps(rng: np.random.Generator, count: int, dimensions: int) -> Floats:
    u, v = rng.standard_normal((2, count, dimensions))
    steps: Floats = _SIGMA * u / np.cbrt(v * v)
    return steps
