"""Do our optimizers search as well as mealpy's?  python -m benchmarks.parity [alo da hho eho]

Both train the first paper's network on synthetic rows, over ten seeds. Ours gets as many
evaluations as mealpy's run used. A figure is the median of the runs' lowest training RMSE, and
p is Mann and Whitney's. mealpy then runs again with its main departure from the published
algorithm undone, which shows whether that explains a gap. It all takes about six minutes.
"""

import sys

import numpy as np
from scipy.stats import mannwhitneyu

from benchmarks.harness import print_table
from benchmarks.speed import NETWORK_SHAPE, PAPER_ANN, mealpy_runs, warm_fit

# Population and iterations. mealpy's ALO takes time as the square of the iterations.
RUNS = {"alo": (25, 100), "da": (50, 200), "hho": (50, 200), "eho": (50, 200)}
SEEDS = range(10)


def line(method, undone):
    population, iterations = RUNS[method]
    job = {"method": method, "population": population, "iterations": iterations, "undone": undone}
    runs = mealpy_runs(*(job | {"seed": seed} for seed in SEEDS))
    theirs, ours = [run["fitness"] for run in runs], []
    for seed, run in zip(SEEDS, runs, strict=True):
        budget = {"population": population, "max_evaluations": run["evaluations"]}
        fit = warm_fit(PAPER_ANN, NETWORK_SHAPE, optimizer=method, random_state=seed, **budget)
        ours.append(fit().history_[-1])
    return (
        f"{method}, {population} × {iterations}",
        "departure undone" if undone else "as it is",
        f"{np.median(ours):.3f}",
        f"{np.median(theirs):.3f}",
        f"{np.median(ours) / np.median(theirs) - 1:+.1%}",
        f"{mannwhitneyu(ours, theirs).pvalue:.2g}",
    )


if __name__ == "__main__":
    methods = sys.argv[1:] or RUNS
    print_table(
        ["Optimizer", "mealpy", "Our RMSE", "mealpy's", "Ours is higher by", "p"],
        (line(method, undone) for method in methods for undone in (False, True)),
    )
