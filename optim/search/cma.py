"""CMA-ES (Hansen, arXiv:1604.00772), from the `cmaes` library: the modern yardstick.

It starts from the best of the first population, and again from the best so far whenever it has
converged. It searches without bounds, and its points are mirrored into the box.
"""

import numpy as np
from cmaes import CMA, SepCMA

from optim.search.contract import Optimizer, Search

_FIRST_SIGMA = 0.1  # of the box's width
# The library's full update holds population × D × D numbers, so a larger problem adapts the
# covariance's diagonal alone (Ros and Hansen, 2008).
_FULL_COVARIANCE_NUMBERS = 8_000_000


class CovarianceAdaptation(Optimizer):
    smallest_population = 4

    def _search(self) -> Search:
        span = self.upper - self.lower
        yield self._first_population()
        strategy = self._restart()
        for _ in self._later_iterations():
            unbounded = np.array([strategy.ask() for _ in range(self.population)])
            mirrored = np.abs(unbounded - 2 * np.rint(unbounded / 2))
            fitness = yield self._clip(self.lower + span * mirrored)
            strategy.tell(list(zip(unbounded, fitness.tolist(), strict=True)))
            if strategy.should_stop():
                strategy = self._restart()

    def _restart(self) -> CMA | SepCMA:
        span = self.upper - self.lower
        mean = (self.best_x - self.lower) / np.where(span > 0, span, 1)
        full = self.population * self.dimensions**2 <= _FULL_COVARIANCE_NUMBERS
        seed = int(self.rng.integers(2**32))
        strategy = CMA if full else SepCMA
        return strategy(mean, _FIRST_SIGMA, seed=seed, population_size=self.population)
