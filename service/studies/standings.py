"""Trials gathered by candidate, and the one rule that says which candidate leads."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from service.model.history import Scores
from service.studies.results import TrialResult
from service.training.presets import Criterion

Runs = list[TrialResult]


def error_of(scores: Scores, criterion: Criterion) -> float:
    if criterion == "rmse":
        return scores.rmse
    assert scores.rmse_ln is not None, "A model of the logarithm predicts positive values."
    return scores.rmse_ln


def deciding_error(run: TrialResult) -> float:
    """On validation rows, or under the papers' protocol, which has none, on training rows."""
    criterion = run.trial.candidate.training.chosen_preset.criterion
    return error_of(run.validation or run.training, criterion)


def by_candidate(results: Sequence[TrialResult]) -> list[Runs]:
    """In the order planned, whatever the order finished."""
    runs: dict[tuple[int, int], Runs] = defaultdict(list)
    for result in sorted(results, key=lambda result: result.trial.repeat):
        runs[result.trial.candidate.step, result.trial.position].append(result)
    return [runs[place] for place in sorted(runs)]


def leader(results: Sequence[TrialResult]) -> Runs:
    """Of equals, the first planned."""
    return min(by_candidate(results), key=lambda runs: fmean(map(deciding_error, runs)))
