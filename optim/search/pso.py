"""Particle swarm (Kennedy and Eberhart, 1995), with Clerc and Kennedy's constriction (2002)."""

import numpy as np

from optim.search.contract import Optimizer, Search

_INERTIA = 0.7298
_PULL = 1.4962  # c1 and c2


class ParticleSwarm(Optimizer):
    def _search(self) -> Search:
        top_speed = 0.1 * (self.upper - self.lower)
        x = self._first_population()
        velocity = np.zeros_like(x)
        own_best = x.copy()
        own_fitness = yield x
        for _ in self._later_iterations():
            r1, r2 = self.rng.random((2, *x.shape))
            velocity *= _INERTIA
            velocity += _PULL * (r1 * (own_best - x) + r2 * (self.best_x - x))
            np.minimum(velocity, top_speed, out=velocity)
            np.maximum(velocity, -top_speed, out=velocity)
            x += velocity
            velocity[(x < self.lower) | (x > self.upper)] *= -1
            fitness = yield self._clip(x)

            better = fitness < own_fitness
            own_best[better], own_fitness[better] = x[better], fitness[better]
