"""A study's table, for a terminal."""

import json

from rich import box
from rich.console import Console
from rich.table import Column, Table

from service.studies.ranking import RankTest
from service.studies.table import Spread, StudyTable


def show_table(table: StudyTable, dataset_id: str) -> None:
    console = Console(markup=False, highlight=False)
    error = "RMSE of ln" if table.criterion == "rmse_ln" else f"RMSE in {table.unit}"
    title = f"{error}, mean ± SD over the runs"
    grid = _grid(title, "Step", "Candidate", "Runs", "Training", "Validation", "Test", "Seconds")
    for row in table.rows:
        errors = (_figure(row.training.mean), _spread(row.validation), _figure(row.test.mean))
        grid.add_row(str(row.step), row.label, str(row.runs), *errors, f"{row.seconds.median:.2g}")
    console.print(grid, *map(_ranks, table.rank_tests))

    lines = []
    if (split := table.split) and table.baseline is not None:
        lines.append(
            f"{split.training} training, {split.validation} validation and {split.test} test rows, "
            f"split by {split.kept_together}. The training mean scores {_figure(table.baseline)}."
        )
    lines += table.notes
    if winner := table.winner:
        lines += [
            f"Winner on validation rows: {winner.label}. Its test error: {_figure(winner.test)}.",
            "To train it, POST to /train:",
            json.dumps({**winner.train, "dataset_id": dataset_id}),
        ]
    console.print("\n".join(lines), soft_wrap=True)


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


def _figure(value: float) -> str:
    return f"{value:.4g}"


def _spread(spread: Spread) -> str:
    return _figure(spread.mean) + ("" if spread.sd is None else f" ± {spread.sd:.2g}")
