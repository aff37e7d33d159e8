"""Both papers' protocols on the real tables.  python -m benchmarks.papers [--jobs 2] [--seeds 10]

Everything uses the `paper` preset, and each seed draws its own random fifth of the rows for
testing. The models are fitted with the published settings on the other four fifths, as in the
papers. The sweeps and the comparison are Soilcast's studies, which keep a fifth of those for
validation. Errors are in the papers' units, and times are a one-thread fit's CPU time. A p-value
is from Wilcoxon's test over the seeds; their rows overlap, so it overstates the evidence.
"""

import argparse
import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from typing import Any

import numpy as np

from benchmarks.accuracy_data import COMPRESSION, STRENGTH
from benchmarks.harness import data_dir, machine, print_table
from optim.arrays import Floats
from service.intake.importer import import_files
from service.intake.options import ImportOptions, Upload
from service.model.history import Scores
from service.progress import ignore_progress
from service.soil.checking import check_samples
from service.soil.sample import Sample
from service.soil.targets import TARGETS
from service.studies.plan import next_trials
from service.studies.ranking import paired_p_value, rank_test
from service.studies.results import TrialResult
from service.studies.schema import StudyTable
from service.studies.spec import StudySpec
from service.studies.split import hold_out
from service.studies.table import summarise
from service.studies.trial import run_trial
from service.training.scores import score
from service.training.screening import usable_rows
from service.training.spec import TrainingSpec
from service.training.train import fit_only

FILES = {STRENGTH: "shear_strength.csv", COMPRESSION: "compression_coefficient.csv"}
MEAN = "Training mean"
LINEAR = {"algorithm": "anfis", "options": {"rules": 1}}  # one rule is one least-squares plane
MODELS: dict[str, dict[str, dict[str, Any]]] = {
    STRENGTH: {
        "ALO-ANN": {"algorithm": "alo-ann", "options": {"population": 400}},
        "SHO-ANN": {"algorithm": "sho-ann", "options": {"population": 200}},
        "ANN": {"algorithm": "ann"},
        "Linear regression": LINEAR,
        "ALO-ANN, robust preset": {"algorithm": "alo-ann", "preset": "robust"},
    },
    COMPRESSION: {
        "LCA-ANFIS": {"algorithm": "lca-anfis"},
        "ANFIS": {"algorithm": "anfis"},
        "Linear regression": LINEAR,
        "LCA-ANFIS, robust preset": {"algorithm": "lca-anfis", "preset": "robust"},
    },
}
CLAIMS = {
    STRENGTH: [
        ("ALO-ANN", "SHO-ANN"),
        ("SHO-ANN", "ANN"),
        ("ALO-ANN", "ANN"),
        ("ALO-ANN", "Linear regression"),
    ],
    COMPRESSION: [("LCA-ANFIS", "ANFIS"), ("LCA-ANFIS", "Linear regression")],
}
STUDIES: dict[str, dict[str, Any]] = {
    "Optimizers at 400,000 evaluations": {"kind": "optimizers", "target": STRENGTH},
    "Population": {"kind": "population", "target": STRENGTH, "algorithms": ["alo-ann", "sho-ann"]},
    "The three steps of LCA": {"kind": "lca-steps", "target": COMPRESSION},
}

Scored = dict[str, dict[str, Scores]]  # by model, then "training" or "test"


@cache
def samples_of(target: str) -> list[Sample]:
    upload = Upload(FILES[target], (data_dir() / FILES[target]).read_bytes())
    return check_samples(import_files([upload], ImportOptions()).records)


def paper_unit(target: str) -> float:
    """One of the paper's units, in Soilcast's."""
    return TARGETS[target].quantity.units[TARGETS[target].paper_unit]


def score_models(target: str, seed: int) -> Scored:
    table = usable_rows(target, samples_of(target))
    fitted, test = hold_out(np.arange(len(table)), table.copies(), [seed, 0])
    parts = {"training": fitted, "test": test}
    training = [table.samples[row] for row in parts["training"]]
    predicted = {}
    for name, fields in MODELS[target].items():
        spec = TrainingSpec(**{"target": target, "preset": "paper", "seed": seed, **fields})
        predicted[name] = fit_only(spec, training, ignore_progress).values(table.samples)
    predicted[MEAN] = np.full(len(table), table.measured[parts["training"]].mean())
    unit = paper_unit(target)
    return {
        name: {
            part: score(values[rows] / unit, table.measured[rows] / unit)
            for part, rows in parts.items()
        }
        for name, values in predicted.items()
    }


def run_study(name: str, seed: int) -> StudyTable:
    spec = StudySpec(**STUDIES[name], preset="paper", seed=seed, seeds=1)
    samples = samples_of(spec.target)
    results: list[TrialResult] = []
    while trials := next_trials(spec, samples, results):
        results += [run_trial(trial, samples, ignore_progress) for trial in trials]
    return summarise(spec, results)


def middle(values: Sequence[float], unit: float = 1) -> str:
    return f"{np.median(values) / unit:#.3g}"


def wins(first: Floats, second: Floats) -> str:
    return f"{(first < second).sum()} of {len(first)} (p = {paired_p_value(first, second):.2g})"


def print_models(target: str, runs: list[Scored]) -> None:
    def measure(model: str, part: str, name: str = "rmse") -> Any:
        return np.array([getattr(run[model][part], name) for run in runs])

    print(f"\n## {target}, in {TARGETS[target].paper_unit}: medians of {len(runs)} seeds")
    print_table(
        ["Model", "Training RMSE", "Test RMSE", "Worst test RMSE", "Test MAE", "Test R²", "≤ 0"],
        [
            [
                model,
                middle(measure(model, "training")),
                middle(measure(model, "test")),
                f"{measure(model, 'test').max():#.3g}",
                middle(measure(model, "test", "mae")),
                middle(measure(model, "test", "r2")),
                f"{measure(model, 'test', 'non_positive').sum()} of "
                f"{measure(model, 'test', 'rows').sum()}",
            ]
            for model in runs[0]
        ],
    )
    rows = []
    for better, worse in CLAIMS[target]:
        pairs = [(measure(better, part), measure(worse, part)) for part in ("training", "test")]
        rows.append([f"{better} ahead of {worse}", *(wins(*pair) for pair in pairs)])
    print_table(["Claim", "Seeds, by training RMSE", "Seeds, by test RMSE"], rows)


def print_study(name: str, tables: list[StudyTable]) -> None:
    unit = paper_unit(STUDIES[name]["target"])
    lines = {rows[0].label: rows for rows in zip(*(table.rows for table in tables), strict=True)}
    # The candidate that validation rows chose, in each step of each seed
    chosen = Counter(
        min((row for row in table.rows if row.step == step), key=lambda r: r.validation.mean).label
        for table in tables
        for step in {row.step for row in table.rows}
    )
    parts = ("training", "validation", "test")
    print(f"\n## {name}: medians of {len(tables)} seeds")
    print_table(
        ["Candidate", "Training RMSE", "Validation RMSE", "Test RMSE", "CPU s", "Times chosen"],
        [
            [
                label,
                *(middle([getattr(row, part).mean for row in rows], unit) for part in parts),
                middle([row.seconds.mean for row in rows]),
                chosen[label],
            ]
            for label, rows in lines.items()
        ],
    )
    if STUDIES[name]["kind"] == "optimizers" and len(tables) > 1:
        for measure in ("training", "test", "seconds"):
            values = {
                label: [getattr(r, measure).mean for r in rows] for label, rows in lines.items()
            }
            print_ranks(measure, values)


def print_ranks(measure: str, values: dict[str, list[float]]) -> None:
    test, alo = rank_test(measure, values), np.array(values["alo-ann"])
    print_table(
        [f"By {measure} (Friedman p = {test.p_value:.2g})", "Mean rank", "Seeds with ALO ahead"],
        [
            [rank.label, f"{rank.mean_rank:.1f}", wins(alo, np.array(values[rank.label]))]
            for rank in test.ranks
        ],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=1, help="processes")
    parser.add_argument("--seeds", type=int, default=10)
    arguments = parser.parse_args()
    seeds, began = range(arguments.seeds), time.monotonic()
    print(f"{machine()}; {', '.join(f'{len(usable_rows(t, samples_of(t)))} {t}' for t in FILES)}")
    with ProcessPoolExecutor(arguments.jobs) as pool:
        for target in FILES:
            print_models(target, list(pool.map(partial(score_models, target), seeds)))
        for name in STUDIES:
            print_study(name, list(pool.map(partial(run_study, name), seeds)))
    print(f"\nIn all {time.monotonic() - began:.0f} s, with {arguments.jobs} at a time.")


if __name__ == "__main__":
    main()
