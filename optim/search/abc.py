"""Artificial bee colony (Karaboga, report TR06, Erciyes University, 2005).

Half the bees are employed, one on each food source, and half are onlookers. Each half flies at
once. The sources start as the better half of the first population.
"""

import numpy as np

from optim.arrays import Floats, Indices
from optim.search.contract import Optimizer, Search


class BeeColony(Optimizer):
    smallest_population = 4
    population_step = 2

    def _search(self) -> Search:
        count = self.population // 2
        x = self._first_population()
        fitness = yield x
        kept = fitness.argsort(kind="stable")[:count]
        x, fitness = x[kept], fitness[kept]
        failures = np.zeros(count, dtype=np.intp)
        for _ in self._later_iterations():
            yield from self._forage(np.arange(count), x, fitness, failures)
            yield from self._forage(self._onlookers(fitness), x, fitness, failures)
            tired = failures.argmax()
            if failures[tired] > count * self.dimensions:
                scout = self._uniform(1)
                (fitness[tired],) = yield scout
                x[tired], failures[tired] = scout[0], 0

    def _forage(self, sources: Indices, x: Floats, fitness: Floats, failures: Indices) -> Search:
        """One trial for each entry of `sources`. A source takes its best trial, if better."""
        count = len(x)
        bees = np.arange(count)
        j = self.rng.integers(self.dimensions, size=count)
        partners = (sources + self.rng.integers(1, count, size=count)) % count
        trials = x[sources]
        own = trials[bees, j]
        moved = own + self.rng.uniform(-1, 1, count) * (own - x[partners, j])
        trials[bees, j] = np.clip(moved, self.lower[j], self.upper[j])
        trial_fitness = yield trials

        failures += np.bincount(sources, minlength=count)
        better = np.flatnonzero(trial_fitness < fitness[sources])
        better = better[trial_fitness[better].argsort(kind="stable")]
        improved, first = np.unique(sources[better], return_index=True)
        x[improved], fitness[improved] = trials[better[first]], trial_fitness[better[first]]
        failures[improved] = 0

    def _onlookers(self, fitness: Floats) -> Indices:
        """Goes round the sources, each drawing a bee by its nectar, until all bees are placed."""
        count = len(fitness)
        nectar = np.where(fitness >= 0, 1 / (1 + np.abs(fitness)), 1 + np.abs(fitness))
        chance = 0.1 + 0.9 * nectar / nectar.max()
        chosen = np.empty(0, dtype=np.intp)
        while len(chosen) < count:
            chosen = np.concatenate((chosen, np.flatnonzero(self.rng.random(count) < chance)))
        return chosen[:count]
