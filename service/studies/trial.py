"""One trial: fit on the training rows, and score all three parts."""

import time
from collections.abc import Sequence
from functools import cache

import numpy as np

from service.progress import OnProgress, ignore_progress
from service.soil.checking import check_samples
from service.soil.sample import Sample
from service.soil.synthetic import synthetic_records
from service.studies.results import Curve, Trial, TrialResult
from service.studies.split import Splitter
from service.training.rows import evenly
from service.training.scores import score
from service.training.screening import usable_rows
from service.training.spec import TrainingOptions, TrainingSpec
from service.training.train import fit_only

_CURVE_POINTS = 100


def run_trial(
    trial: Trial, samples: Sequence[Sample], on_progress: OnProgress, threads: int = 1
) -> TrialResult:
    spec = trial.candidate.training
    table = usable_rows(spec.target, samples)
    split = Splitter(table, spec, trial.protocol).split(trial.kept_together, trial.repeat)
    training = [table.samples[row] for row in split.training]
    seeded = spec.model_copy(update={"seed": spec.seed + trial.repeat})

    # A comparison ranks times, and handing work between threads would add to some more than others.
    if trial.candidate.parameter == "algorithm":
        threads = 1
    _warm_up(spec.chosen_algorithm, spec.preset)
    began = time.process_time()
    fitted = fit_only(seeded, training, on_progress, threads, trial.max_evaluations)
    seconds = time.process_time() - began

    measured, predicted = table.measured, fitted.values(table.samples)
    seen, aside = measured[split.training], split.validation
    mean = np.exp(np.log(seen).mean()) if spec.chosen_preset.log_target else seen.mean()
    return TrialResult(
        trial=trial,
        training=score(predicted[split.training], seen),
        validation=score(predicted[aside], measured[aside]) if len(aside) else None,
        test=score(predicted[split.test], measured[split.test]),
        baseline=score(np.full(len(split.test), mean), measured[split.test]),
        fitness=fitted.history[-1],
        curve=_thinned(fitted.history),
        evaluations=fitted.evaluations,
        seconds=seconds,
    )


@cache
def _warm_up(algorithm: str, preset: str) -> None:
    """Imports and compiles on a tiny synthetic fit, so that the first trial's time is fair."""
    options = TrainingOptions(population=4, iterations=2, members=1)
    spec = TrainingSpec(
        target="shear-strength", algorithm=algorithm, preset=preset, options=options
    )
    fit_only(spec, check_samples(synthetic_records(30, 0)), ignore_progress)


def _thinned(history: Sequence[float]) -> Curve:
    kept = evenly(len(history), _CURVE_POINTS)
    return Curve(iterations=[i + 1 for i in kept], fitness=[history[i] for i in kept])
