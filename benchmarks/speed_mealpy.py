"""mealpy's side of the speed benchmark, run in mealpy's own environment. It prints JSON."""

import json
import sys
from contextlib import suppress
from time import process_time

import numpy as np
from mealpy import ABC, ALO, DO, EHO, ES, HHO, ICA, PSO, SHO, FloatVar

from benchmarks.speed_numpy import HIDDEN, network_objective, synthetic_rows

# mealpy has no league championship algorithm.
CLASSES = {
    "alo": ALO.OriginalALO,
    "sho": SHO.OriginalSHO,
    "da": DO.OriginalDO,
    "hho": HHO.OriginalHHO,
    "abc": ABC.OriginalABC,
    "ica": ICA.OriginalICA,
    "eho": EHO.OriginalEHO,
    "pso": PSO.OriginalPSO,
    "cmaes": ES.CMA_ES,
}


class KeepsEveryMove:
    """mealpy keeps a move only if it is better. The published DA, HHO and EHO keep every move."""

    def get_better_agent(self, new, old, minmax="min", reverse=False):
        # The same method also picks the best so far, which must go on as it is.
        return new if self.is_moving else super().get_better_agent(new, old, minmax, reverse)

    def greedy_selection_population(self, old, new, minmax="min"):
        return new

    is_moving = False

    def evolve(self, epoch):
        self.is_moving = True
        super().evolve(epoch)
        self.is_moving = False


class InverseRoulette:
    """mealpy weighs an antlion by the worst fitness less its own. The author's program uses 1/f."""

    def get_index_roulette_wheel_selection(self, fitness):
        return self.generator.choice(len(fitness), p=1 / fitness / np.sum(1 / fitness))


def published_form(method):
    """mealpy's optimizer with its main departure from the published algorithm undone."""
    undoing = InverseRoulette if method == "alo" else KeepsEveryMove
    return type(method, (undoing, CLASSES[method]), {})


class Enough(Exception):
    """Ends a run that is only sampled."""


def run(method, rows, inputs, bound, population, iterations, sampled=None, seed=0, undone=False):
    """With `sampled`, the seconds are those of so many iterations, scaled up to the whole run."""
    objective, values, starts = network_objective(*synthetic_rows(rows, inputs)), [], []

    def counted(point):
        values.append(objective(point))
        return values[-1]

    class Timed(published_form(method) if undone else CLASSES[method]):
        def evolve(self, epoch):
            starts.append(process_time())
            if sampled and len(starts) > sampled:
                raise Enough
            super().evolve(epoch)

    size = HIDDEN * (inputs + 2) + 1
    bounds = FloatVar(lb=[-bound] * size, ub=[bound] * size)
    problem = {"obj_func": counted, "bounds": bounds, "minmax": "min", "log_to": None}
    published = {"beta": 0.1} if undone and method == "eho" else {}
    with suppress(Enough):
        Timed(epoch=iterations, pop_size=population, **published).solve(problem, seed=seed)
        return {"fitness": min(values), "evaluations": len(values)}
    return {"seconds": (starts[-1] - starts[0]) / sampled * iterations}


if __name__ == "__main__":
    print(json.dumps([run(**job) for job in json.loads(sys.argv[1])]))
