"""mealpy's side of the speed benchmark, run in mealpy's own environment. It prints JSON."""

import json
import sys
from contextlib import suppress
from time import process_time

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


class Enough(Exception):
    """Ends a run that is only sampled."""


def run(method, rows, inputs, bound, population, iterations, sampled=None):
    """With `sampled`, the seconds are those of so many iterations, scaled up to the whole run."""
    objective, evaluations, starts = network_objective(*synthetic_rows(rows, inputs)), 0, []

    def counted(point):
        nonlocal evaluations
        evaluations += 1
        return objective(point)

    class Timed(CLASSES[method]):
        def evolve(self, epoch):
            starts.append(process_time())
            if sampled and len(starts) > sampled:
                raise Enough
            super().evolve(epoch)

    size = HIDDEN * (inputs + 2) + 1
    bounds = FloatVar(lb=[-bound] * size, ub=[bound] * size)
    problem = {"obj_func": counted, "bounds": bounds, "minmax": "min", "log_to": None}
    began = process_time()
    with suppress(Enough):
        best = Timed(epoch=iterations, pop_size=population).solve(problem, seed=0)
        fitness = float(best.target.fitness)
        return {"seconds": process_time() - began, "fitness": fitness, "evaluations": evaluations}
    return {"seconds": (starts[-1] - starts[0]) / sampled * iterations}


if __name__ == "__main__":
    print(json.dumps([run(**job) for job in json.loads(sys.argv[1])]))
