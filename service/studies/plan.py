"""Which trials come next. It follows from the results alone, so a study can resume anywhere."""

from collections.abc import Sequence

from service import limits
from service.errors import refusal
from service.soil.sample import Sample
from service.studies.candidates import (
    LCA_STEPS,
    evaluation_budget,
    first_candidates,
    later_candidates,
    offered_inputs,
)
from service.studies.results import Candidate, Grouping, Trial, TrialResult
from service.studies.spec import StudySpec
from service.studies.split import Splitter
from service.studies.standings import leader
from service.training.checks import check_training, checked_rows
from service.training.rows import TrainingRows
from service.training.screening import usable_rows


def check_study(spec: StudySpec, samples: Sequence[Sample]) -> None:
    """Raises InvalidInput for a study that could not run to its end."""
    spec.reported_unit()  # refuses an unknown unit
    table = checked_rows(spec.target, samples, limits.FEWEST_STUDY_ROWS, "A study")
    if spec.kind == "inputs" and len(offered_inputs(spec, table)) < 2:
        message = "There is nothing to choose from: the tests have only one input."
        raise refusal("invalid_study", "options.inputs", message)
    if (trials := _count_trials(spec, table)) > limits.STUDY_TRIALS:
        message = f"A study takes at most {limits.STUDY_TRIALS} fits, and this one needs {trials}."
        raise refusal("study_too_large", "seeds", f"{message} Use fewer seeds or values.")
    trainings = (candidate.training for candidate in first_candidates(spec, table))
    heaviest = max(
        trainings,
        key=lambda each: each.recipes()[0].work(len(table), len(each.inputs_with(table.extras))),
    )
    check_training(heaviest, table.samples)
    _grouping(spec, table)


def expected_trials(spec: StudySpec, samples: Sequence[Sample]) -> int:
    """Exact, except that a choice of inputs may end sooner."""
    return _count_trials(spec, usable_rows(spec.target, samples))


def next_trials(
    spec: StudySpec, samples: Sequence[Sample], results: Sequence[TrialResult]
) -> list[Trial]:
    """The next step's trials, given the results of all before it; none when the study is over."""
    table = usable_rows(spec.target, samples)
    if not results:
        candidates, grouping = first_candidates(spec, table), _grouping(spec, table)
    elif best := _builds_on(spec, results):
        candidates = later_candidates(spec, table, _last_step(results) + 1, best)
        grouping = results[0].trial.kept_together
    else:
        return []
    # Repeat by repeat, so that a table of partial results soon has every row.
    return [
        Trial(
            candidate=candidate,
            position=position,
            step_trials=len(candidates) * spec.seeds,
            repeat=repeat,
            kept_together=grouping,
            protocol=spec.protocol,
            max_evaluations=evaluation_budget(spec, candidate.algorithm),
        )
        for repeat in range(spec.seeds)
        for position, candidate in enumerate(candidates)
    ]


def is_complete(spec: StudySpec, results: Sequence[TrialResult]) -> bool:
    last = _of_step(results, _last_step(results))
    return len(last) == last[0].trial.step_trials and _builds_on(spec, results) is None


def _builds_on(spec: StudySpec, results: Sequence[TrialResult]) -> Candidate | None:
    """The candidate that a further step starts from, if there is such a step."""
    step = _last_step(results)
    last = _of_step(results, step)
    if spec.kind == "lca-steps" and step < LCA_STEPS:
        return leader(last)[0].trial.candidate
    if spec.kind != "inputs":
        return None
    # Forward selection: from one input, while the best addition lowers the error.
    path = [run for run in results if run.trial.candidate.step > 1 or run.trial.position == 0]
    best = leader(path)[0].trial.candidate
    none_left = step > 1 and last[0].trial.step_trials == spec.seeds
    return best if best.step == step and not none_left else None


def _count_trials(spec: StudySpec, table: TrainingRows) -> int:
    first = first_candidates(spec, table)
    count = len(first)
    if spec.kind == "lca-steps":
        steps = range(2, LCA_STEPS + 1)
        count += sum(len(later_candidates(spec, table, step, first[0])) for step in steps)
    elif spec.kind == "inputs":
        count += sum(range(len(offered_inputs(spec, table))))
    return count * spec.seeds


def _grouping(spec: StudySpec, table: TrainingRows) -> Grouping:
    training = first_candidates(spec, table)[0].training
    if grouping := Splitter(table, training, spec.protocol).widest_grouping(spec.seeds):
        return grouping
    message = "Too few of the tests differ to fill training, validation and test rows."
    raise refusal("too_few_rows", "target", message)


def _last_step(results: Sequence[TrialResult]) -> int:
    return max(result.trial.candidate.step for result in results)


def _of_step(results: Sequence[TrialResult], step: int) -> list[TrialResult]:
    return [result for result in results if result.trial.candidate.step == step]
