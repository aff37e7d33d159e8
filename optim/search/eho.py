"""Elephant herding optimization (Wang, Deb and Coelho, ISCBI 2015).

An elephant that leaves its clan is drawn inside the box, without the paper's "+ 1".
"""

import numpy as np

from optim.search.contract import Optimizer, Search

_CLANS = 5
_SMALLEST_CLAN = 3  # a leader, a follower and one that leaves
_ELITES = 2
_ALPHA = 0.5
_BETA = 0.1


class ElephantHerding(Optimizer):
    smallest_population = _SMALLEST_CLAN

    def _search(self) -> Search:
        clans = min(_CLANS, self.population // _SMALLEST_CLAN)
        # Dealt in turn from the sorted herd, the first are the leaders and the last the worst.
        clan = np.arange(self.population) % clans
        x = self._first_population()
        fitness = yield x
        for _ in self._later_iterations():
            order = fitness.argsort(kind="stable")
            herd, elite_fitness = x[order], fitness[order[:_ELITES]]
            x = herd + _ALPHA * self.rng.random(herd.shape) * (herd[clan] - herd)
            for leader in range(clans):
                x[leader] = _BETA * herd[leader::clans].mean(axis=0)
            x[-clans:] = self._uniform(clans)
            fitness = yield self._clip(x)

            worst = fitness.argsort(kind="stable")[-_ELITES:]
            x[worst], fitness[worst] = herd[:_ELITES], elite_fitness
