"""Harris hawks optimization (Heidari et al., Future Gener. Comput. Syst. 97, 2019).

All hawks move at once, and no point is evaluated twice. An iteration costs one evaluation a hawk,
and one more for each dive that fails.
"""

import numpy as np

from optim.arrays import Flags, Floats
from optim.search.contract import Optimizer, Search
from optim.search.levy import levy_steps


class HarrisHawks(Optimizer):
    def _search(self) -> Search:
        x = self._first_population()
        fitness = yield x
        for _ in self._later_iterations():
            energy = 2 * self.rng.uniform(-1, 1, self.population) * (1 - self.progress)
            exploring = np.abs(energy) >= 1
            diving = ~exploring & (self.rng.random(self.population) < 0.5)
            moved = self._besiege(x, energy, diving)
            moved[exploring] = self._explore(x, x[exploring])
            moved_fitness = yield self._clip(moved)

            failed = np.flatnonzero(diving & (moved_fitness >= fitness))
            if len(failed):
                flight = levy_steps(self.rng, len(failed), self.dimensions)
                z = self._clip(moved[failed] + self.rng.random(flight.shape) * flight)
                z_fitness = yield z
                better = z_fitness < fitness[failed]
                moved[failed] = np.where(better[:, None], z, x[failed])
                moved_fitness[failed] = np.minimum(z_fitness, fitness[failed])
            x, fitness = moved, moved_fitness

    def _besiege(self, x: Floats, energy: Floats, diving: Flags) -> Floats:
        """The four attacks are all R - [X] - E |[J] R - Q|, with R the rabbit."""
        rabbit = self.best_x
        soft = np.abs(energy) >= 0.5
        jump = np.where(soft | diving, 2 * self.rng.random(self.population), 1.0)
        gap = jump[:, None] * rabbit - x
        hard_dive = diving & ~soft
        gap[hard_dive] = jump[hard_dive, None] * rabbit - x.mean(axis=0)
        moved: Floats = rabbit - energy[:, None] * np.abs(gap)
        soft_siege = soft & ~diving
        moved[soft_siege] -= x[soft_siege]
        return moved

    def _explore(self, x: Floats, hawks: Floats) -> Floats:
        q, r1, r2 = self.rng.random((3, len(hawks), 1))
        other = x[self.rng.integers(self.population, size=len(hawks))]
        by_family = other - r1 * np.abs(other - 2 * r2 * hawks)
        on_tree = self.best_x - x.mean(axis=0) - r1 * (self.lower + r2 * (self.upper - self.lower))
        perches: Floats = np.where(q < 0.5, by_family, on_tree)
        return perches
