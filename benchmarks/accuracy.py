"""How good the answers are at sites that a model has never seen.

    python -m benchmarks.accuracy [--part all|scores|time] [--seeds 5] [--jobs 1] [--target NAME]

scores: for each of the five folds of whole sites, a whole training job runs on the other four, so
its scaling, gap filling, intervals and `auto`'s choice see nothing of the fold that scores it.
Errors are the RMSE of ln(target), pooled over the folds and averaged over the seeds. Refused rows
are scored too, through `extrapolate`. At each site of 20 rows or more, every borehole is scored
after calibrating on tests drawn from the site's other boreholes.

time: the CPU seconds of a default job on the strength table, against CatBoost's defaults on five
folds and a final fit. Both have one thread and run warm; each is the best of three.
"""

import argparse
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.accuracy_data import VIEWS, RealTable, load_table, root_mean_square
from benchmarks.accuracy_peers import TWO_INPUT_RIDGE, catboost_python, run_catboost, run_peers
from benchmarks.accuracy_runs import (
    ANSWERED,
    COVERED,
    ERROR,
    FACTOR,
    LOCAL_TESTS,
    SITE_ROWS,
    Run,
    run_folds,
)
from benchmarks.harness import data_dir, machine, print_table
from optim.arrays import Floats
from service.progress import ignore_progress
from service.soil.quantities import MOISTURE
from service.soil.targets import TARGETS
from service.training.spec import TrainingSpec
from service.training.train import train_model

_DRAWS = 4  # of local tests, for each borehole and seed


def scores(table: RealTable, seeds: int, jobs: int) -> None:
    python, default = catboost_python(), TARGETS[table.target].default_algorithm
    with ProcessPoolExecutor(jobs, initializer=threadpool_limits, initargs=(1,)) as pool:
        peers = [pool.submit(run_peers, python, table, seed) for seed in range(seeds)]
        futures = {
            name: [
                pool.submit(
                    run_folds,
                    table,
                    TrainingSpec(target=table.target, algorithm=name, seed=seed),
                    _DRAWS if name == default else 0,
                )
                for seed in range(seeds)
            ]
            for name in (default, "auto")
        }
        runs = {name: [future.result() for future in each] for name, each in futures.items()}
    print(f"\n## {table.target}: {len(table.records)} tests, {seeds} seeds")
    _print_errors(table, runs, [future.result() for future in peers])
    choices = Counter(choice for run in runs["auto"] for choice in run.choices)
    print(f"\nauto chose: {', '.join(f'{name} {count}' for name, count in choices.most_common())}")
    _print_coverage(table, runs)
    _print_sites(table, runs[default])
    _print_calibration(runs[default])


def _mean_error(errors: Iterable[Floats]) -> str:
    return f"{np.mean([root_mean_square(each) for each in errors]):.3f}"


def _stacked(runs: Sequence[Run], view: str = VIEWS[0]) -> Floats:
    return np.stack([run.views[view] for run in runs])


def _print_errors(
    table: RealTable, runs: dict[str, list[Run]], peers: list[dict[str, Floats]]
) -> None:
    mineral = table.column(MOISTURE) <= 100
    rows = []
    for name, own in runs.items():
        errors, *fewer = (_stacked(own, view)[..., ERROR] for view in VIEWS)
        rows.append([f"Soilcast {name}", *map(_mean_error, (errors, errors[:, mineral], *fewer))])
    for name in peers[0]:
        errors = np.array([each[name] - table.logs for each in peers if name in each])
        every, dry = _mean_error(errors), _mean_error(errors[:, mineral])
        rows.append(
            [name, "", "", "", every] if name == TWO_INPUT_RIDGE else [name, every, dry, "", ""]
        )
    header = ["Model", "All rows", "Moisture up to 100%", "No densities", "Depth and moisture"]
    print_table(header, rows)


def _print_coverage(table: RealTable, runs: dict[str, list[Run]]) -> None:
    every, limits = table.folds > 0, np.isfinite(table.column("liquid_limit_pct"))
    cases = {
        "All": (VIEWS[0], every),
        "With limits": (VIEWS[0], limits),
        "Without limits": (VIEWS[0], ~limits),
        "Densities and void ratio removed": (VIEWS[1], every),
        "Depth and moisture only": (VIEWS[2], every),
        "Wetter than 40%": (VIEWS[0], table.column(MOISTURE) > 40),
    }
    rows = [
        [case, chosen.sum(), *(c for own in runs.values() for c in _cells(own, view, chosen))]
        for case, (view, chosen) in cases.items()
    ]
    columns = [f"{name}: {what}" for name in runs for what in ("covered", "factor", "answered")]
    print_table(["Rows, 90% interval", "Count", *columns], rows)


def _cells(runs: Sequence[Run], view: str, chosen: np.ndarray) -> list[str]:
    judged = _stacked(runs, view)[:, chosen]
    covered, answered = judged[..., COVERED].mean(), judged[..., ANSWERED].mean()
    return [f"{covered:.1%}", f"{np.median(judged[..., FACTOR]):.2f}", f"{answered:.1%}"]


def _print_sites(table: RealTable, runs: Sequence[Run]) -> None:
    sites = table.labels("site")
    sizes = Counter(sites.tolist())
    cases = {site: sites == site for site, size in sizes.most_common() if size >= SITE_ROWS // 2}
    cases[f"The other {len(sizes) - len(cases)}"] = ~np.isin(sites, list(cases))
    errors = _stacked(runs)[..., ERROR]
    rows = [
        [site, chosen.sum(), _mean_error(errors[:, chosen]), *_cells(runs, VIEWS[0], chosen)]
        for site, chosen in cases.items()
    ]
    print_table(["Site", "Rows", "Error", "Covered", "Factor", "Answered"], rows)


def _print_calibration(runs: Sequence[Run]) -> None:
    sites = sorted({site for site, _ in runs[0].calibrated})
    rows = []
    for name, members in [*((site, [site]) for site in sites), ("Pooled", sites)]:
        row = [name]
        for tests in LOCAL_TESTS:
            pairs = [run.calibrated[site, tests] for run in runs for site in members]
            before, after = np.concatenate(pairs, axis=1)
            errors = root_mean_square(before[:, ERROR]), root_mean_square(after[:, ERROR])
            row.append(f"{errors[1] / errors[0] - 1:+.1%}")
        row.insert(1, f"{errors[0]:.3f}")
        row.append(" → ".join(f"{each[:, COVERED].mean():.1%}" for each in (before, after)))
        row.append(" → ".join(f"{np.median(each[:, FACTOR]):.2f}" for each in (before, after)))
        rows.append(row)
    changes = [f"With {tests}" for tests in LOCAL_TESTS]
    print_table(["Calibrated site", "Error before", *changes, "Covered, 10", "Factor, 10"], rows)


def timing(table: RealTable) -> None:
    python, spec = catboost_python(), TrainingSpec(target=table.target)
    samples, ours, theirs = table.samples(table.folds > 0), [], []
    for _ in range(3):
        started = time.process_time()
        train_model(spec, samples, ignore_progress)
        ours.append(time.process_time() - started)
        theirs.append(run_catboost(python, table, 0)[1])
    print(f"\n## A default job on the strength table\n\n{machine()}")
    row = [f"{min(ours):.1f} s", f"{min(theirs):.1f} s", f"{min(ours) / min(theirs):.2f}"]
    print_table(["Soilcast, with validation and baselines", "CatBoost, six fits", "Ratio"], [row])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--part", choices=("all", "scores", "time"), default="all")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--target", choices=TARGETS)
    arguments = parser.parse_args()
    if arguments.part != "time":
        for target in [arguments.target] if arguments.target else TARGETS:
            scores(load_table(data_dir(), target), arguments.seeds, arguments.jobs)
    if arguments.part != "scores":
        timing(load_table(data_dir(), "shear-strength"))


if __name__ == "__main__":
    main()
