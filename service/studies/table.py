"""A study's results as one table."""

import math
from collections.abc import Callable, Sequence
from statistics import fmean, median, stdev
from typing import Any

from pydantic import BaseModel, Field

from service.model.history import Scores
from service.soil.quantities import INPUTS
from service.soil.targets import TARGETS
from service.studies.plan import is_complete
from service.studies.ranking import RankTest, rank_test
from service.studies.results import Grouping, TrialResult
from service.studies.spec import Kind, StudySpec
from service.studies.standings import Criterion, Runs, by_candidate, criterion_of, error_of, leader


class Spread(BaseModel):
    """One measure, over a candidate's runs."""

    mean: float
    sd: float | None
    median: float
    lowest: float
    highest: float


class StudyRow(BaseModel):
    step: int
    parameter: str
    value: int | float | str | list[str]
    label: str
    algorithm: str
    runs: int
    fitness: Spread = Field(description="The trainer's own objective, at its end.")
    training: Spread
    validation: Spread
    test: Spread
    seconds: Spread
    evaluations: int


class Winner(BaseModel):
    row: int = Field(description="Its index in `rows`.")
    label: str
    validation: float = Field(description="The mean error that chose it.")
    test: float = Field(description="The mean error on rows that had no part in the choice.")
    train: dict[str, Any] = Field(description="Add `dataset_id` or `samples`, and POST to /train.")


class SplitSummary(BaseModel):
    """Rows in the first repeat. The test rows are the same in all."""

    training: int
    validation: int
    test: int
    kept_together: Grouping


class StudyTable(BaseModel):
    kind: Kind
    criterion: Criterion = Field(description="What `training`, `validation` and `test` measure.")
    unit: str = Field(description="The target's, and so that of `rmse`.")
    rows: list[StudyRow]
    split: SplitSummary | None = None
    baseline: float | None = Field(None, description="The test error of the training rows' mean.")
    winner: Winner | None = Field(None, description="Once every trial has finished.")
    rank_tests: list[RankTest] = []
    notes: list[str] = []


def summarise(spec: StudySpec, results: Sequence[TrialResult]) -> StudyTable:
    criterion = criterion_of(spec.preset)
    candidates = by_candidate(results)
    table = StudyTable(
        kind=spec.kind,
        criterion=criterion,
        unit=TARGETS[spec.target].quantity.unit,
        rows=[_row(runs, criterion) for runs in candidates],
    )
    if not results:
        return table
    first = candidates[0][0]
    table.split = SplitSummary(
        training=first.training.rows,
        validation=first.validation.rows,
        test=first.test.rows,
        kept_together=first.trial.kept_together,
    )
    table.baseline = fmean(error_of(run.baseline, criterion) for run in candidates[0])
    if is_complete(spec, results):
        table.winner = _winner(candidates, leader(results), table.rows)
        if spec.kind == "optimizers" and spec.seeds > 1:
            table.rank_tests = _rank_tests(candidates, criterion)
    table.notes = _notes(spec, table, candidates)
    return table


def _spread(values: Sequence[float]) -> Spread:
    return Spread(
        mean=fmean(values),
        sd=stdev(values) if len(values) > 1 else None,
        median=median(values),
        lowest=min(values),
        highest=max(values),
    )


def _row(runs: Runs, criterion: Criterion) -> StudyRow:
    def errors(parts: list[Scores]) -> Spread:
        return _spread([error_of(scores, criterion) for scores in parts])

    candidate = runs[0].trial.candidate
    return StudyRow(
        step=candidate.step,
        parameter=candidate.parameter,
        value=candidate.value,
        label=candidate.label,
        algorithm=candidate.algorithm,
        runs=len(runs),
        fitness=_spread([run.fitness for run in runs]),
        training=errors([run.training for run in runs]),
        validation=errors([run.validation for run in runs]),
        test=errors([run.test for run in runs]),
        seconds=_spread([run.seconds for run in runs]),
        evaluations=round(fmean(run.evaluations for run in runs)),
    )


def _winner(candidates: list[Runs], best: Runs, rows: list[StudyRow]) -> Winner:
    index = [runs[0] for runs in candidates].index(best[0])
    row = rows[index]
    # A row of inputs is labelled only with the one that it adds.
    inputs = row.value if isinstance(row.value, list) else []
    return Winner(
        row=index,
        label=", ".join(INPUTS[name].label for name in inputs) or row.label,
        validation=row.validation.mean,
        test=row.test.mean,
        train=best[0].trial.candidate.training.model_dump(mode="json", exclude_none=True),
    )


def _rank_tests(candidates: list[Runs], criterion: Criterion) -> list[RankTest]:
    measures: dict[str, Callable[[TrialResult], float]] = {
        "fitness": lambda run: run.fitness,
        "validation": lambda run: error_of(run.validation, criterion),
        "seconds": lambda run: run.seconds,
    }
    return [
        rank_test(name, {runs[0].trial.candidate.label: [*map(of, runs)] for runs in candidates})
        for name, of in measures.items()
    ]


def _is_close(runs: Runs, best: Runs, criterion: Criterion) -> bool:
    """Behind by no more than two standard errors, taken over the repeats that both share."""
    gaps = [
        error_of(run.validation, criterion) - error_of(rival.validation, criterion)
        for run, rival in zip(runs, best, strict=True)
    ]
    return any(gaps) and fmean(gaps) <= 2 * stdev(gaps) / math.sqrt(len(gaps))


def _notes(spec: StudySpec, table: StudyTable, candidates: list[Runs]) -> list[str]:
    notes = []
    if table.split and table.split.kept_together != "site":
        cause = (
            "The paper preset splits rows at random"
            if spec.preset == "paper"
            else "The tests name too few sites, or too uneven ones, to hold whole sites out"
        )
        notes.append(f"{cause}. Expect a larger error at a new site.")
    if table.winner and table.baseline is not None and table.winner.test >= table.baseline:
        notes.append("On the test rows, the winner does no better than the training rows' mean.")
    if table.winner and spec.seeds > 1:
        best = candidates[table.winner.row]
        if close := sum(_is_close(runs, best, table.criterion) for runs in candidates):
            notes.append(
                f"The winner's lead over {close} of the other {len(candidates) - 1} candidates "
                "is within the noise between runs."
            )
    # Of n paired runs, Wilcoxon's least p is 2 / 2^n, and Holm multiplies it by the rivals.
    if table.rank_tests and (len(candidates) - 1) * 2 / 2**spec.seeds >= 0.05:
        notes.append(f"With {spec.seeds} seeds no pair can reach p < 0.05. Use more seeds.")
    return notes
