"""Trials gathered by candidate, and the one rule that says which candidate leads."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import Literal

from service.model.history import Scores
from service.studies.results import TrialResult

Criterion = Literal["rmse", "rmse_ln"]
Runs = list[TrialResult]


def criterion_of(preset: str) -> Criterion:
    """Each preset is judged by the error that it is trained on."""
    return "rmse" if preset == "paper" else "rmse_ln"


def error_of(scores: Scores, criterion: Criterion) -> float:
    if criterion == "rmse":
        return scores.rmse
    assert scores.rmse_ln is not None, "A model of the logarithm predicts positive values."
    return scores.rmse_ln


def by_candidate(results: Sequence[TrialResult]) -> list[Runs]:
    """In the order planned, whatever the order finished."""
    runs: dict[tuple[int, int], Runs] = defaultdict(list)
    for result in sorted(results, key=lambda result: result.trial.repeat):
        runs[result.trial.candidate.step, result.trial.position].append(result)
    return [runs[place] for place in sorted(runs)]


def leader(results: Sequence[TrialResult]) -> Runs:
    """The lowest mean error on validation rows; of equals, the first planned."""
    criterion = criterion_of(results[0].trial.candidate.training.preset)
    return min(
        by_candidate(results),
        key=lambda runs: fmean(error_of(run.validation, criterion) for run in runs),
    )
