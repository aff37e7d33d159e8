"""One trial: fit on the training rows, and score all three parts."""

import time
from collections.abc import Sequence
from functools import cache

import numpy as np

from optim.search.contract import Floats
from service.prediction.record import Scores
from service.progress import OnProgress, ignore_progress
from service.soil.sample import Sample, check_samples
from service.soil.synthetic import synthetic_records
from service.soil.targets import TARGETS
from service.studies.results import Curve, Trial, TrialResult
from service.studies.split import group_numbers, split_rows
from service.training.spec import TrainingOptions, TrainingSpec, tested_samples
from service.training.train import fit_only

_CURVE_POINTS = 100
# A model that has blown up must lose, and still be stored: JSON holds no infinity.
_WILDEST_PREDICTION = 1e30


def run_trial(
    trial: Trial, samples: Sequence[Sample], on_progress: OnProgress, threads: int = 1
) -> TrialResult:
    spec = trial.candidate.training
    tested = tested_samples(spec.target, samples)
    split = split_rows(group_numbers(tested, trial.kept_together), spec.seed, trial.repeat)
    training = [tested[row] for row in split.training]
    seeded = spec.model_copy(update={"seed": spec.seed + trial.repeat})

    # A comparison ranks times. One thread's CPU time holds however busy the machine is.
    if trial.candidate.parameter == "algorithm":
        threads = 1
    clock = time.thread_time if threads == 1 else time.perf_counter
    _warm_up(spec.target, spec.chosen_algorithm, spec.preset)
    began = clock()
    fitted = fit_only(seeded, training, on_progress, threads, trial.max_evaluations)
    seconds = clock() - began

    measured = np.array([sample.measured[TARGETS[spec.target].field] for sample in tested])
    predicted = np.nan_to_num(fitted.values(tested), nan=_WILDEST_PREDICTION)
    predicted = predicted.clip(-_WILDEST_PREDICTION, _WILDEST_PREDICTION)
    seen = measured[split.training]
    mean = seen.mean() if spec.preset == "paper" else np.exp(np.log(seen).mean())
    return TrialResult(
        trial=trial,
        **{
            name: _scores(measured[rows], predicted[rows]) for name, rows in split._asdict().items()
        },
        baseline=_scores(measured[split.test], np.full(len(split.test), mean)),
        fitness=fitted.history[-1],
        curve=_thinned(fitted.history),
        evaluations=fitted.evaluations,
        seconds=seconds,
    )


@cache
def _warm_up(target: str, algorithm: str, preset: str) -> None:
    """Imports and compiles on a tiny synthetic fit, so that the first trial's time is fair."""
    options = TrainingOptions(population=4, iterations=2, members=1)
    spec = TrainingSpec(target=target, algorithm=algorithm, preset=preset, options=options)
    fit_only(spec, check_samples(synthetic_records(30, 0)), ignore_progress)


def _scores(measured: Floats, predicted: Floats) -> Scores:
    errors = predicted - measured
    non_positive = int((predicted <= 0).sum())
    return Scores(
        rows=len(measured),
        rmse=np.sqrt(np.mean(errors**2)),
        mae=np.abs(errors).mean(),
        r2=1 - np.mean(errors**2) / measured.var() if np.ptp(measured) else None,
        rmse_ln=None if non_positive else np.sqrt(np.mean(np.log(predicted / measured) ** 2)),
        non_positive=non_positive,
    )


def _thinned(history: Sequence[float]) -> Curve:
    kept = np.unique(np.linspace(0, len(history) - 1, _CURVE_POINTS).round().astype(int))
    return Curve(iterations=(kept + 1).tolist(), fitness=np.take(history, kept).tolist())
