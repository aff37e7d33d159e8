"""Imperialist competitive algorithm (Atashpaz-Gargari and Lucas, CEC 2007), in Yarpiz's form.

A colony that revolts is evaluated once, after both its moves.
"""

import math

import numpy as np

from optim.arrays import Floats, Indices
from optim.search.contract import Optimizer, Search

_EMPIRES = 10
_COUNTRIES_AN_EMPIRE = 5  # at least, so that a small population has fewer empires
_ASSIMILATION = 1.5  # beta
_REVOLUTION_CHANCE = 0.05
_REVOLUTION_SHARE = 0.1  # mu
_COLONY_WEIGHT = 0.2  # zeta


class ImperialistCompetition(Optimizer):
    def _search(self) -> Search:
        x = self._first_population()
        cost = yield x
        count = max(1, min(_EMPIRES, self.population // _COUNTRIES_AN_EMPIRE))
        # Empire e is ruled by country rulers[e]; country i belongs to empire[i].
        rulers = cost.argsort(kind="stable")[:count]
        empire = self.rng.choice(count, size=self.population, p=_power(cost[rulers]))
        empire[rulers] = np.arange(count)
        for _ in self._later_iterations():
            moved = x + _ASSIMILATION * self.rng.random(x.shape) * (x[rulers[empire]] - x)
            revolting = self.rng.random(self.population) < _REVOLUTION_CHANCE
            revolting[rulers] = True
            self._revolt(moved, np.flatnonzero(revolting))
            moved_cost = yield self._clip(moved)

            unmoved = rulers[moved_cost[rulers] >= cost[rulers]]
            moved[unmoved], moved_cost[unmoved] = x[unmoved], cost[unmoved]
            x, cost = moved, moved_cost
            by_cost = cost.argsort(kind="stable")
            rulers = by_cost[np.unique(empire[by_cost], return_index=True)[1]]
            if len(rulers) > 1:
                rulers = self._compete(rulers, empire, cost)

    def _revolt(self, x: Floats, countries: Indices) -> None:
        changed = math.ceil(_REVOLUTION_SHARE * self.dimensions)
        j = self.rng.random((len(countries), self.dimensions)).argsort(axis=1)[:, :changed]
        spread = 0.1 * (self.upper - self.lower)
        x[countries[:, None], j] += spread[j] * self.rng.standard_normal(j.shape)

    def _compete(self, rulers: Indices, empire: Indices, cost: Floats) -> Indices:
        """The weakest empire loses its worst colony, and falls with its last one."""
        is_colony = np.ones(self.population, dtype=bool)
        is_colony[rulers] = False
        colonies = np.bincount(empire[is_colony], minlength=len(rulers))
        colony_cost = np.bincount(empire[is_colony], cost[is_colony], minlength=len(rulers))
        total = cost[rulers] + _COLONY_WEIGHT * colony_cost / np.maximum(colonies, 1)
        weakest = total.argmax()
        others = np.delete(np.arange(len(rulers)), weakest)
        power = _power(total[others])
        if colonies[weakest]:
            own = np.flatnonzero(is_colony & (empire == weakest))
            empire[own[cost[own].argmax()]] = self.rng.choice(others, p=power)
        if colonies[weakest] > 1:
            return rulers
        empire[rulers[weakest]] = self.rng.choice(others, p=power)
        empire[empire > weakest] -= 1
        return rulers[others]


def _power(cost: Floats) -> Floats:
    """Roulette odds exp(-cost / max cost). The absolute value lets a cost be negative."""
    weights = np.exp(-cost / (np.abs(cost).max() or 1.0))
    power: Floats = weights / weights.sum()
    return power
