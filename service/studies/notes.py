"""What a reader of a study's table should know before trusting it."""

import math
from statistics import fmean, stdev

from service.studies.schema import StudyTable
from service.studies.spec import StudySpec
from service.studies.standings import Runs, deciding_error


def notes_on(spec: StudySpec, table: StudyTable, candidates: list[Runs]) -> list[str]:
    notes = _on_the_split(spec, table)
    if table.winner and table.baseline is not None and table.winner.test >= table.baseline:
        notes.append("On the test rows, the winner does no better than the training rows' mean.")
    if table.winner and spec.seeds > 1:
        best = candidates[table.winner.row]
        if close := sum(_is_close(runs, best) for runs in candidates):
            others = len(candidates) - 1
            rivals = f"{close} of the other {others} candidates" if others > 1 else "the other one"
            notes.append(f"The winner's lead over {rivals} is within the noise between runs.")
    # Of n paired runs, Wilcoxon's least p is 2 / 2^n, and Holm multiplies it by the rivals.
    if table.rank_tests and (len(candidates) - 1) * 2 / 2**spec.seeds >= 0.05:
        notes.append(f"With {spec.seeds} seeds no pair can reach p < 0.05. Use more seeds.")
    return notes


def _on_the_split(spec: StudySpec, table: StudyTable) -> list[str]:
    notes = []
    if table.chosen_on == "training":
        notes.append(
            "The papers' protocol: the winner has the lowest error on the rows that it was fitted "
            "on. That rewards overfitting, so judge it by its test error."
        )
    if spec.split:
        notes.append(
            "The test rows are those of your own split. Their error holds for a new site only if "
            "they come from other sites than the training rows."
        )
    elif table.split and table.split.kept_together != "site":
        cause = (
            "The tests name too few sites, or too uneven ones, to hold whole sites out"
            if spec.chosen_preset.holds_out_groups
            else f"The {spec.preset} preset splits rows at random"
        )
        notes.append(f"{cause}. Expect a larger error at a new site.")
    return notes


def _is_close(runs: Runs, best: Runs) -> bool:
    """Behind by no more than two standard errors, taken over the repeats that both share."""
    pairs = zip(runs, best, strict=True)
    gaps = [deciding_error(run) - deciding_error(rival) for run, rival in pairs]
    return any(gaps) and fmean(gaps) <= 2 * stdev(gaps) / math.sqrt(len(gaps))
