"""Training speed against mealpy and NumPy, on threads, and by the number of rows.

    python -m benchmarks.speed [headline] [optimizers] [threads] [rows]

Rows not called real are synthetic. BLAS has one thread on every side, and kernels are compiled
before they are timed. Times are CPU seconds, the best of a few runs; threads are timed by the
clock, the best of 5. Our side is always a whole `fit`, unless the row names a kernel.

At the first paper's size a run of mealpy takes up to half an hour, so its first iterations are
timed and the rest is extrapolated. For the like-for-like figure our ALO gives up its pool, and
makes as many new walks in every iteration as the paper and mealpy do. The
batched NumPy objective gets the batch size at which it is fastest. Memory is the peak resident
size of a fresh process, imports included; "added" is what the fit adds to that of a tiny fit.
"""

import json
import os
import resource
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from itertools import product
from multiprocessing import get_context
from time import perf_counter, process_time
from timeit import Timer
from unittest.mock import patch

import numpy as np
from sklearn.base import clone
from threadpoolctl import threadpool_limits

from benchmarks import speed_numpy as plain
from benchmarks.harness import ROOT, machine, peer_python, print_table
from benchmarks.papers import FILES, samples_of
from optim import AnfisRegressor, AnnRegressor
from optim.models.fuzzy_problems import PaperFuzzy
from optim.models.network_problems import WEIGHT_BOUND, PaperNetwork, RobustNetwork
from optim.models.rows import Rows
from optim.search.alo import Walks
from optim.search.registry import OPTIMIZERS
from service.progress import ignore_progress
from service.training.spec import TrainingSpec
from service.training.train import fit_only

NETWORK_SHAPE, FUZZY_SHAPE = (252, 10), (397, 12)
PAPER_RUN = {"population": 400, "iterations": 1000}
PAPER_ANN = AnnRegressor(preset="paper", random_state=0)
PAPER_ANFIS = AnfisRegressor(preset="paper", random_state=0)
# The robust preset's smallest size: a given number of iterations keeps a model from growing.
SMALLEST = {
    "ALO-ANN": AnnRegressor(iterations=100, random_state=0),
    "LCA-ANFIS": AnfisRegressor(iterations=70, random_state=0),
}


def best_time(call, repeats=3, number=1, clock=process_time):
    return min(Timer(call, timer=clock).repeat(repeats, number)) / number


def warm_fit(estimator, shape, **changes):
    """A call that fits the estimator, whose kernels are by then compiled."""
    x, y = plain.synthetic_rows(*shape)
    estimator = clone(estimator).set_params(**changes)
    clone(estimator).set_params(iterations=3, max_evaluations=None).fit(x[:50], y[:50])
    return partial(estimator.fit, x, y)


def _measure_alone(estimator, shape):
    def peak_megabytes():
        unit = 1 if sys.platform == "darwin" else 1024
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6

    warm_fit(estimator, (50, shape[1]))
    before = peak_megabytes()
    seconds = best_time(warm_fit(estimator, shape), repeats=1)
    return seconds, peak_megabytes(), peak_megabytes() - before


def measure_alone(estimator, shape):
    """Seconds, peak megabytes and added megabytes of one fit in a fresh process."""
    # A spawned process would inherit this one's peak.
    with ProcessPoolExecutor(1, get_context("forkserver")) as pool:
        return pool.submit(_measure_alone, estimator, shape).result()


def mealpy_runs(*jobs):
    shape = dict(zip(("rows", "inputs"), NETWORK_SHAPE, strict=True), bound=WEIGHT_BOUND)
    python = peer_python("mealpy", "mealpy==3.0.3")
    command = [python, "-m", "benchmarks.speed_mealpy", json.dumps([shape | job for job in jobs])]
    return json.loads(subprocess.check_output(command, cwd=ROOT))


def plain_rows(shape):
    x, y = plain.synthetic_rows(*shape)
    return Rows(x, y, np.ones(len(y)), np.arange(len(y)))


def network_kernel_times():
    rows = plain_rows(NETWORK_SHAPE)
    problem = PaperNetwork(rows, plain.HIDDEN)
    points = np.random.default_rng(0).uniform(-1, 1, (400, len(problem.bound)))
    fitness = np.empty(len(points))
    calls = [partial(problem.evaluate, points, fitness, 0)] + [
        partial(plain.batched_network_objective(rows.x, rows.y, batch), points)
        for batch in (20, 50, 100, 200, 400)
    ]
    calls[0]()
    np.testing.assert_allclose(fitness, calls[1](), rtol=1e-4)
    ours, *theirs = np.min([[best_time(call, 1, 20) for call in calls] for _ in range(10)], axis=0)
    return ours / len(points), min(theirs) / len(points)


def fuzzy_objective_time():
    """On the points of an early search, near the first system."""
    rows, rng = plain_rows(FUZZY_SHAPE), np.random.default_rng(0)
    problem = PaperFuzzy(rows, plain.RULES, 1, rng)
    point, fitness = rng.uniform(0.5, 1.5, (1, len(problem.bound))), np.empty(1)
    call = partial(plain.fuzzy_objective(rows.x, rows.y, problem.base), point[0])
    problem.evaluate(point, fitness, 0)
    np.testing.assert_allclose(fitness, call(), rtol=1e-4)
    return best_time(call, 10, 100)


class NewWalks:
    """In place of ALO's pool: two walks for each coordinate of each ant, in every iteration."""

    def __init__(self, pool, length, rng):
        weights = plain.HIDDEN * (NETWORK_SHAPE[1] + 2) + 1
        self.make = partial(Walks, 2 * PAPER_RUN["population"] * weights, length, rng)
        self.taken = 0

    def step(self):
        self.taken += 1
        walks = self.make()
        for _ in range(self.taken):
            shares = walks.step()
        return shares


def headline():
    (mealpy,) = mealpy_runs({"method": "alo", "sampled": 3, **PAPER_RUN})
    ann = best_time(warm_fit(PAPER_ANN, NETWORK_SHAPE), 5)
    with patch("optim.search.alo.Walks", NewWalks):
        unpooled = best_time(warm_fit(PAPER_ANN, NETWORK_SHAPE), 1)
    anfis = best_time(warm_fit(PAPER_ANFIS, FUZZY_SHAPE), 5)
    kernel, batched = network_kernel_times()
    lines = [
        ("ALO-ANN, 400 × 1000", ann, "mealpy OriginalALO, extrapolated", mealpy["seconds"], "s"),
        ("ALO-ANN without pooled walks", unpooled, "The same", mealpy["seconds"], "s"),
        ("Network kernel, a candidate", kernel * 1e6, "batched float32 NumPy", batched * 1e6, "µs"),
        ("LCA-ANFIS, 200 × 1000", anfis, "NumPy objective, extrapolated",
         200_000 * fuzzy_objective_time(), "s"),
    ]  # fmt: skip
    print_table(
        ["At the papers' sizes", "Soilcast", "Peer", "Peer's time", "Times as fast"],
        [
            (name, f"{ours:.3f} {unit}", peer, f"{theirs:.2f} {unit}", f"{theirs / ours:.1f}")
            for name, ours, peer, theirs, unit in lines
        ],
    )
    fits = {"ALO-ANN": (PAPER_ANN, NETWORK_SHAPE), "LCA-ANFIS": (PAPER_ANFIS, FUZZY_SHAPE)}
    print_table(
        ["At the papers' sizes", "Peak MB"],
        [(name, f"{measure_alone(*fit)[1]:.0f}") for name, fit in fits.items()],
    )


def optimizers():
    def line(method):
        (mealpy,) = mealpy_runs({"method": method, "sampled": 2, **PAPER_RUN})
        ours = best_time(warm_fit(PAPER_ANN, NETWORK_SHAPE, optimizer=method), 1)
        return method, f"{ours:.2f}", f"{mealpy['seconds']:.0f}", f"{mealpy['seconds'] / ours:.0f}"

    header = ["Optimizer", "400 × 1000, s", "mealpy, extrapolated", "Times as fast"]
    print_table(header, map(line, (method for method in OPTIMIZERS if method != "lca")))


def kernel_calls(threads):
    """Work that hardly needs the GIL, which shows what the machine itself gives two threads."""
    problem = RobustNetwork(plain_rows((20_000, 12)), hidden=4, penalty=10.0)
    points = problem.start(48, np.random.default_rng(0))

    def call():
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(lambda _: problem.evaluate(points, np.empty(48), 0), range(32)))

    return call


def threads():
    def line(name, rows, fits):
        rounds = [[best_time(fit, 1, clock=perf_counter) for fit in fits] for _ in range(5)]
        one, two = np.min(rounds, axis=0)
        return name, rows, f"{one:.3f}", f"{two:.3f}", f"{one / two:.2f}"

    def lines():
        for target in FILES:
            samples = samples_of(target)
            fit = partial(fit_only, TrainingSpec(target=target), samples, ignore_progress)
            rows = f"{len(samples)} real tests"
            yield line(f"The service's, {target}", rows, [partial(fit, 1), partial(fit, 2)])
        for (name, estimator), count in product(SMALLEST.items(), (702, 3000)):
            fits = [warm_fit(estimator, (count, 12), n_jobs=jobs) for jobs in (1, 2)]
            yield line(name, f"{count:,} × 12", fits)
        yield line("Control: long kernel calls alone", "", [kernel_calls(1), kernel_calls(2)])

    header = ["Fit", "Rows", "One thread, s", "Two threads, s", "Times as fast"]
    print_table(header, lines())


def rows():
    def line(name, count):
        seconds, peak, added = measure_alone(SMALLEST[name], (count, 12))
        each = f"{seconds / count * 1e6:.0f}"
        return name, f"{count:,}", f"{seconds:.2f}", each, f"{peak:.0f}", f"{added:.0f}"

    print_table(
        ["Smallest size", "Rows", "Seconds", "µs a row", "Peak MB", "Added MB"],
        (line(name, count) for name in SMALLEST for count in (1000, 10_000, 100_000)),
    )


if __name__ == "__main__":
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
    threadpool_limits(1)
    print(machine())
    parts = {part.__name__: part for part in (headline, optimizers, threads, rows)}
    for chosen in sys.argv[1:] or parts:
        parts[chosen]()
