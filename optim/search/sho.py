"""Spotted hyena optimizer (Dhiman and Kumar, Adv. Eng. Software 114, 2017), repaired.

The authors' program reads one coordinate for all, divides n terms by n + 1, and fills its archive
an iteration late. None of that is kept here.
"""

import numpy as np

from optim.arrays import Floats
from optim.search.contract import Optimizer, Search

# From this size on, a cluster's random terms are drawn as one normal sum.
LARGE_CLUSTER = 8


class SpottedHyena(Optimizer):
    def _search(self) -> Search:
        archive, archive_fitness = np.empty((0, self.dimensions)), np.empty(0)
        x = self._first_population()
        fitness = yield x
        for _ in self._later_iterations():
            pooled_fitness = np.concatenate((archive_fitness, fitness))
            kept = pooled_fitness.argsort(kind="stable")[: self.population]
            archive, archive_fitness = np.concatenate((archive, x))[kept], pooled_fitness[kept]

            margin = self.rng.uniform(0.5, 1)  # M, in the objective's own units
            cluster = archive[archive_fitness <= archive_fitness[0] + margin]
            scatter = summed_scatter if len(cluster) >= LARGE_CLUSTER else literal_scatter
            h = 5 * (1 - self.progress)
            x = self._clip(cluster.mean(axis=0) - h * scatter(cluster, x, self.rng))
            fitness = yield x


def literal_scatter(cluster: Floats, x: Floats, rng: np.random.Generator) -> Floats:
    """The mean of (E/h) |B A - X| over the cluster's members A, with B = 2U and E/h = 2U - 1."""
    total = np.zeros_like(x)
    for member in cluster:
        distance = np.abs(rng.random(x.shape) * (2 * member) - x)
        total += (rng.random(x.shape) - 0.5) * distance
    return total * (2 / len(cluster))


def summed_scatter(cluster: Floats, x: Floats, rng: np.random.Generator) -> Floats:
    """A normal draw with the literal sum's mean and variance, at a cost free of the cluster's size.

    Each term has mean 0 and variance ((A - X)² + A²/3) / 3.
    """
    centre = cluster.mean(axis=0)
    spread = 4 / 3 * cluster.var(axis=0) + centre**2 / 3
    variance = ((x - centre) ** 2 + spread) / (3 * len(cluster))
    scatter: Floats = np.sqrt(variance) * rng.standard_normal(x.shape)
    return scatter
