"""A study's table, for a terminal."""

import json

from rich import box
from rich.console import Console
from rich.table import Column, Table

from service.studies.ranking import RankTest
from service.studies.schema import StudyTable


def show_table(table: StudyTable, dataset_id: str) -> None:
    console = Console(markup=False, highlight=False)
    if table.rows:
        console.print(_errors(table), _scores(table), *map(_ranks, table.rank_tests))

    lines = []
    if (split := table.split) and table.baseline is not None:
        lines.append(f"{split.describe()}. The training mean scores {table.baseline:.4g}.")
    lines += table.notes
    if winner := table.winner:
        lines += [
            f"Winner on {table.chosen_on} rows: {winner.label}. Its test error: {winner.test:.4g}.",
            "To train it, POST to /train:",
            json.dumps({**winner.train, "dataset_id": dataset_id}),
        ]
    console.print("\n".join(lines or ["No fit has finished."]), soft_wrap=True)


def _errors(table: StudyTable) -> Table:
    title = f"{table.error_name}, mean ± SD over the runs"
    parts = map(str.capitalize, table.rows[0].errors)
    grid = _grid(title, "Step", "Candidate", "Runs", *parts, "Seconds")
    for row in table.rows:
        errors = (
            spread.describe() if part == table.chosen_on else f"{spread.mean:.4g}"
            for part, spread in row.errors.items()
        )
        grid.add_row(str(row.step), row.label, str(row.runs), *errors, f"{row.seconds.median:.2g}")
    return grid


def _scores(table: StudyTable) -> Table:
    parts = ("training", "test")
    headings = (f"{part.capitalize()}\n{name}" for part in parts for name in ("RMSE", "MAE", "R²"))
    unit = f", errors in {table.unit}" if table.unit else ""
    grid = _grid(f"Means over the runs{unit}", "Candidate", *headings)
    for row in table.rows:
        grid.add_row(row.label, *(each for part in parts for each in row.scores[part].describe()))
    return grid


def _ranks(test: RankTest) -> Table:
    title = f"Ranks by {test.measure} (p = {test.p_value:.2g})"
    grid = _grid(title, "Candidate", "Mean rank", "p against the first")
    for rank in test.ranks:
        p_value = "" if rank.p_value is None else f"{rank.p_value:.2g}"
        grid.add_row(rank.label, f"{rank.mean_rank:.1f}", p_value)
    return grid


def _grid(title: str, *headings: str) -> Table:
    columns = (Column(name, no_wrap=name != "Candidate", overflow="fold") for name in headings)
    return Table(*columns, title=title, box=box.SIMPLE_HEAD, collapse_padding=True)
