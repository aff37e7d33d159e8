"""Dragonfly algorithm (Mirjalili, Neural Comput. Appl. 27, 2016).

A neighbour is any other dragonfly within the radius. The author's program also drops those that
share a coordinate, which is how it tells a dragonfly from itself.
"""

import numpy as np
from numpy.typing import NDArray

from optim.arrays import Floats
from optim.compiled.kernel import helper, kernel
from optim.search.contract import Optimizer, Search
from optim.search.levy import levy_steps


class Dragonfly(Optimizer):
    def _search(self) -> Search:
        span = self.upper - self.lower
        x = self._first_population()
        step = self._uniform(self.population)
        fitness = yield x
        enemy, enemy_fitness = x[fitness.argmax()].copy(), fitness.max()
        for _ in self._later_iterations():
            share = self.progress
            swarming = max(0.0, 0.1 - 0.2 * share)
            s, a, c, phi = 2 * self.rng.random(4)
            weights = (0.9 - 0.5 * share, s * swarming, a * swarming, c * swarming, phi, swarming)
            radius = span * (0.25 + 2 * share)
            alone = fly(x, step, self.best_x, enemy, radius, span / 10, weights, self.rng)
            x[alone] *= 1 + 0.01 * levy_steps(self.rng, alone.sum(), self.dimensions)
            fitness = yield self._clip(x)

            worse = np.flatnonzero(fitness > enemy_fitness)
            worse = worse[((x[worse] > self.lower) & (x[worse] < self.upper)).all(axis=1)]
            if len(worse):
                worst = worse[fitness[worse].argmax()]
                enemy, enemy_fitness = x[worst].copy(), fitness[worst]


@helper
def _near(a: Floats, b: Floats, radius: Floats) -> bool:
    for j in range(len(a)):  # noqa: SIM110 (numba compiles no generator)
        if abs(a[j] - b[j]) > radius[j]:
            return False
    return True


@kernel
def fly(
    x: Floats,
    step: Floats,
    food: Floats,
    enemy: Floats,
    radius: Floats,
    limit: Floats,
    weights: tuple[float, float, float, float, float, float],
    rng: np.random.Generator,
) -> NDArray[np.bool_]:
    """Moves the swarm in place, one after another. Returns those left to make a Lévy flight."""
    w, s, a, c, phi, e = weights
    population, dimensions = x.shape
    alone = np.empty(population, dtype=np.bool_)
    # Whoever is near both corners of the swarm's hull has everyone for a neighbour, so running
    # totals replace the search. That is the case for most of a run.
    # They are summed in loops, since numba takes seconds to compile an array's own `sum`.
    total_x, total_step = np.empty(dimensions), np.empty(dimensions)
    low, high = np.empty(dimensions), np.empty(dimensions)
    for j in range(dimensions):
        total_x[j], total_step[j], low[j], high[j] = 0.0, 0.0, np.inf, -np.inf
    for i in range(population):
        for j in range(dimensions):
            total_x[j] += x[i, j]
            total_step[j] += step[i, j]
            low[j], high[j] = min(low[j], x[i, j]), max(high[j], x[i, j])
    sum_x, sum_step = np.empty(dimensions), np.empty(dimensions)

    for i in range(population):
        own = x[i]
        if _near(own, low, radius) and _near(own, high, radius):
            count = population - 1
            for j in range(dimensions):
                sum_x[j], sum_step[j] = total_x[j] - own[j], total_step[j] - step[i, j]
        else:
            count = 0
            sum_x[:], sum_step[:] = 0.0, 0.0
            for k in range(population):
                if k != i and _near(own, x[k], radius):
                    count += 1
                    for j in range(dimensions):
                        sum_x[j] += x[k, j]
                        sum_step[j] += step[k, j]

        food_near, enemy_near = _near(own, food, radius), _near(own, enemy, radius)
        alone[i] = count < 2 and not food_near
        for j in range(dimensions):
            separation, alignment, cohesion = 0.0, step[i, j], 0.0
            if count >= 2:
                separation = count * own[j] - sum_x[j]
                alignment, cohesion = sum_step[j] / count, -separation / count
            move = w * step[i, j]
            if food_near:
                move += s * separation + a * alignment + c * cohesion + phi * (food[j] - own[j])
                if enemy_near:
                    move += e * (enemy[j] + own[j])  # the plus sign is the paper's
            elif count >= 2:
                move += rng.random() * alignment + rng.random() * cohesion
                move += rng.random() * separation
            else:
                move = 0.0
            move = min(max(move, -limit[j]), limit[j])
            total_x[j] += move
            total_step[j] += move - step[i, j]
            step[i, j] = move
            own[j] += move
            low[j], high[j] = min(low[j], own[j]), max(high[j], own[j])
    return alone
