"""Ant lion optimizer (Mirjalili, Adv. Eng. Software 83, 2015).

It ranks antlions by their true fitness, which the author's program stops refreshing.

The paper walks T steps afresh for every coordinate of every ant in every iteration, and uses one
point of each walk. Here a pool of such walks is made once. An ant reads consecutive walks from a
random place in the pool, so its coordinates are independent and have the literal distribution.
"""

import numpy as np
from numpy.typing import NDArray

from optim.arrays import Floats, Indices
from optim.compiled.draws import Stream, new_stream, uniform
from optim.compiled.kernel import kernel
from optim.search.contract import Optimizer, Search

_PLACES = 2048  # in the pool, at which an ant may start to read
_SHRINK_POWERS = ((0.95, 6), (0.9, 5), (0.75, 4), (0.5, 3), (0.1, 2))


class AntLion(Optimizer):
    def _search(self) -> Search:
        antlions = self._first_population()
        fitness = yield antlions
        walks = Walks(_PLACES + self.dimensions, self.iterations, self.rng)
        stream = new_stream(self.rng)
        ants = np.empty_like(antlions)
        worst_first = fitness.argsort(kind="stable")[::-1].copy()
        for t in self._later_iterations():
            # The roulette's 1/f needs f > 0. Otherwise ranks stand in.
            costs = fitness if self.best_fitness > 0 else _ranks(fitness)
            window = 1 / shrink_ratio(t / self.iterations)
            shares = walks.step()
            move_ants(ants, antlions, costs, shares, self.lower, self.upper, window, stream)
            keep_fittest(antlions, fitness, worst_first, ants, (yield ants))


def _ranks(fitness: Floats) -> Floats:
    return (fitness.argsort(kind="stable").argsort() + 1).astype(np.float64)


def shrink_ratio(progress: float) -> float:
    """The paper's I, at t/T."""
    for threshold, power in _SHRINK_POWERS:
        if progress > threshold:
            return 1 + 10.0**power * progress
    return 1.0


class Walks:
    """Fair walks of ±1 steps, each scaled to [0, 1] by its own lowest and highest point."""

    def __init__(self, count: int, length: int, rng: np.random.Generator) -> None:
        self._flips = rng.integers(2**32, size=(length // 32 + 1, count), dtype=np.uint32)
        self._taken = 0
        self._shares, self._strides = np.empty(count), np.empty(count)
        _measure(self._flips, length, np.zeros((3, count), np.int32), self._shares, self._strides)

    def step(self) -> Floats:
        """Where the walks stand after one more step."""
        _advance(self._flips, self._taken, self._shares, self._strides)
        self._taken += 1
        return self._shares


@kernel
def _measure(
    flips: NDArray[np.uint32], length: int, work: NDArray[np.int32], shares: Floats, strides: Floats
) -> None:
    for step in range(length):
        word, bit = step >> 5, np.uint32(1 << (step & 31))
        for k in range(len(shares)):
            here = np.int32(work[0, k] + (1 if flips[word, k] & bit else -1))
            work[0, k] = here
            work[1, k] = here if here < work[1, k] else work[1, k]
            work[2, k] = here if here > work[2, k] else work[2, k]
    for k in range(len(shares)):
        strides[k] = 1 / (work[2, k] - work[1, k])
        shares[k] = -work[1, k] * strides[k]


@kernel
def _advance(flips: NDArray[np.uint32], step: int, shares: Floats, strides: Floats) -> None:
    words, bit = flips[step >> 5], np.uint32(1 << (step & 31))
    for k in range(len(shares)):
        shares[k] += strides[k] if words[k] & bit else -strides[k]


@kernel
def move_ants(
    ants: Floats,
    antlions: Floats,
    costs: Floats,
    shares: Floats,
    lower: Floats,
    upper: Floats,
    window: float,
    stream: Stream,
) -> None:
    """Each ant is the mean of two walks: around an antlion drawn by roulette, and the elite."""
    count, dimensions = ants.shape
    elite = 0
    for i in range(count):
        if costs[i] < costs[elite]:
            elite = i
    places = len(shares) - dimensions
    picked = 0
    wheel = 0.0
    for i in range(count):
        wheel += costs[elite] / costs[i]
    # Ants are alike, so their draws may come sorted: one turn of the wheel then serves them all.
    # Running sums of exponential draws, over one more, are sorted uniform draws.
    running = 0.0
    for i in range(count):
        running -= np.log(1 - uniform(stream))
        ants[i, 0] = running
    per_draw = wheel / (running - np.log(1 - uniform(stream)))
    passed = costs[elite] / costs[0]
    for i in range(count):
        while passed <= ants[i, 0] * per_draw and picked < count - 1:
            picked += 1
            passed += costs[elite] / costs[picked]
        signs = int(16 * uniform(stream))
        c1, d1 = window * ((signs & 1) * 2 - 1), window * ((signs & 2) - 1)
        c2, d2 = window * ((signs >> 2 & 1) * 2 - 1), window * ((signs >> 2 & 2) - 1)
        first = np.uint64(places * uniform(stream))
        second = np.uint64(places * uniform(stream))
        for j in range(dimensions):
            low, high = lower[j], upper[j]
            w1, w2 = shares[first + np.uint64(j)], shares[second + np.uint64(j)]
            walked = low * (c1 * (1 - w1) + c2 * (1 - w2)) + high * (d1 * w1 + d2 * w2)
            ant = 0.5 * (antlions[picked, j] + antlions[elite, j] + walked)
            ant = ant if ant > low else low
            ants[i, j] = ant if ant < high else high


@kernel
def keep_fittest(
    antlions: Floats, fitness: Floats, heap: Indices, ants: Floats, ant_fitness: Floats
) -> None:
    """Leaves the best of both as antlions. `heap` orders them with the worst on top."""
    count = len(heap)
    for i in range(count):
        slot, value = heap[0], ant_fitness[i]
        if value >= fitness[slot]:
            continue
        fitness[slot] = value
        for j in range(ants.shape[1]):
            antlions[slot, j] = ants[i, j]
        place, child = 0, 1
        while child < count:
            if child + 1 < count:
                child += fitness[heap[child + 1]] > fitness[heap[child]]
            if fitness[heap[child]] <= value:
                break
            heap[place] = heap[child]
            place, child = child, 2 * child + 1
        heap[place] = slot
