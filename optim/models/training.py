"""Trains the members of an ensemble on threads, while the caller's thread reports progress."""

from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, CancelledError, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from itertools import islice, pairwise
from typing import Any, Generic

import numpy as np

from optim.arrays import Floats
from optim.models.problem import Model, Problem
from optim.search.contract import Points
from optim.search.registry import create_optimizer

Callback = Callable[[float, Floats], object]

_REPORT_SECONDS = 0.2
# Rows × coordinates × points. Less work than this is done before another thread has woken.
_WORTH_A_THREAD = 3_000_000


@dataclass
class Member(Generic[Model]):
    """One model's training, and how far it has come."""

    make_problem: Callable[[np.random.Generator], Problem[Model]]
    rng: np.random.Generator
    optimizer: str | None  # None is the classical trainer
    options: dict[str, Any]
    population: int
    iterations: int
    budget: int | None
    history: list[float] = field(default_factory=list)
    evaluations: int = 0
    progress: float = 0.0
    cancelled: bool = False

    def train(self, threads: int) -> Model:
        problem = self.make_problem(self.rng)
        if self.optimizer is None:
            model = self._descend(problem)
        else:
            with ThreadPoolExecutor(threads) as pool:
                model = self._search(problem, self.optimizer, pool, threads)
        self.progress = 1.0
        return model

    def _descend(self, problem: Problem[Model]) -> Model:
        epochs = min(self.iterations, self.budget or self.iterations)
        for kept in islice(problem.descend(self.rng), epochs):
            self.evaluations += 1
            self._record(self.evaluations, epochs, kept[1])
        return kept[0]

    def _search(
        self, problem: Problem[Model], method: str, pool: ThreadPoolExecutor, threads: int
    ) -> Model:
        search = create_optimizer(
            method,
            -problem.bound,
            problem.bound,
            population=self.population,
            iterations=self.iterations,
            seed=self.rng,
            start=problem.start(self.population, self.rng),
            max_evaluations=self.budget,
            **self.options,
        )
        while not search.finished:
            search.tell(evaluate_population(problem, search.ask(), pool, threads))
            self._record(search.iteration, search.iterations, search.best_fitness)
        self.evaluations = search.evaluations
        return problem.model(search.best_x)

    def _record(self, iteration: int, iterations: int, fitness: float) -> None:
        if self.cancelled:
            raise CancelledError
        if iteration > len(self.history):
            self.history.append(fitness)
            self.progress = iteration / iterations


def evaluate_population(
    problem: Problem[Any], asked: Points, pool: ThreadPoolExecutor, threads: int
) -> Floats:
    points, fitness = np.ascontiguousarray(asked, dtype=np.float64), np.empty(len(asked))
    slices = min(threads, len(points), points.size * len(problem.rows.y) // _WORTH_A_THREAD)
    if slices < 2:
        problem.evaluate(points, fitness, 0)
        return fitness
    edges = [len(points) * k // slices for k in range(slices + 1)]
    others = [
        pool.submit(problem.evaluate, points[first:last], fitness[first:last], first)
        for first, last in pairwise(edges[1:])
    ]
    problem.evaluate(points[: edges[1]], fitness[: edges[1]], 0)
    for other in others:
        other.result()
    return fitness


def mean_history(members: Sequence[Member[Any]]) -> Floats:
    """The mean curve of the finished members; until one has finished, the first one's so far."""
    curves = [each.history for each in members if each.progress == 1] or [members[0].history[:]]
    length = max(map(len, curves))
    mean: Floats = np.mean([curve + curve[-1:] * (length - len(curve)) for curve in curves], axis=0)
    return mean


def train_members(members: Sequence[Member[Model]], threads: int, report: Callback) -> list[Model]:
    """Members share the threads. Any that are left over split a member's population."""
    side_by_side = min(threads, len(members))
    with ThreadPoolExecutor(side_by_side) as pool:
        futures = [pool.submit(member.train, threads // side_by_side) for member in members]
        try:
            while True:
                done, running = wait(futures, _REPORT_SECONDS, FIRST_EXCEPTION)
                models = {future: future.result() for future in done}
                progress = sum(member.progress for member in members) / len(members)
                report(progress, mean_history(members))
                if not running:
                    return [models[future] for future in futures]
        finally:
            for member, future in zip(members, futures, strict=True):
                future.cancel()
                member.cancelled = True
