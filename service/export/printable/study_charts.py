"""The charts of a study's report, among them the curves that the papers draw."""

from collections import defaultdict
from functools import partial

from matplotlib.axes import Axes

from service.export.printable.drawing import ACCENT, MEASURED, Panel, chart, log_scale
from service.export.printable.page import Block
from service.studies.schema import StudyRow, StudyTable
from service.studies.standings import Runs

_MOST_CURVES = 12


def errors(table: StudyTable) -> list[Block]:
    error = table.error_name
    steps: dict[int, list[StudyRow]] = defaultdict(list)
    for row in table.rows:
        steps[row.step].append(row)
    charts: list[Block] = []
    for step, rows in steps.items():
        caption = f"Step {step}. " if len(steps) > 1 else ""
        if isinstance(rows[0].value, int | float):
            panels: list[Panel] = [partial(_sweep, rows, part, error) for part in _parts(rows)]
            charts.append(chart(f"{caption}Means, with one standard deviation each way.", panels))
        else:
            caption += "Means, with the lowest and highest run."
            panels = [partial(_ranking, rows, error)]
            charts.append(chart(caption, panels, columns=1, height=0.9 + 0.22 * len(rows)))
    return charts


def _parts(rows: list[StudyRow]) -> list[str]:
    """Training rows, and validation rows or else test rows."""
    return list(rows[0].errors)[:2]


def _sweep(rows: list[StudyRow], part: str, error: str, axes: Axes) -> None:
    for algorithm in dict.fromkeys(row.algorithm for row in rows):
        own = sorted((row for row in rows if row.algorithm == algorithm), key=lambda r: r.value)
        spreads = [row.errors[part] for row in own]
        means, deviations = [each.mean for each in spreads], [each.sd or 0 for each in spreads]
        values = [row.value for row in own]
        axes.errorbar(values, means, deviations, marker="o", elinewidth=0.6, label=algorithm)
    parameter = rows[0].parameter.replace("_", " ").capitalize()
    axes.set(title=f"{part.capitalize()} rows", xlabel=parameter, ylabel=error)
    if isinstance(rows[0].value, int):
        axes.locator_params("x", integer=True)
    axes.legend()


def _ranking(rows: list[StudyRow], error: str, axes: Axes) -> None:
    for part, offset, colour in zip(_parts(rows), (-0.15, 0.15), (ACCENT, MEASURED), strict=True):
        spreads = [row.errors[part] for row in rows]
        places = [i + offset for i in range(len(rows))]
        ends = [each.lowest for each in spreads], [each.highest for each in spreads]
        axes.hlines(places, *ends, colour, linewidth=0.7)
        label = f"{part.capitalize()} rows"
        axes.plot([each.mean for each in spreads], places, "o", color=colour, label=label)
    axes.set_yticks(range(len(rows)), [row.label for row in rows])
    axes.set(xlabel=error, ylim=(len(rows) - 0.5, -0.5))
    # One wild overfit would press all the rest into a line.
    low, high = axes.dataLim.intervalx
    if 0 < 10 * low < high:
        log_scale(axes, "x")
    _legend_beside(axes)


def _best(table: StudyTable) -> list[int]:
    """The rows that a chart has room for: those with the lowest error."""
    ranked = sorted(range(len(table.rows)), key=lambda i: table.rows[i].deciding.mean)
    return sorted(ranked[:_MOST_CURVES])


def _thinned(table: StudyTable) -> str:
    if len(table.rows) <= _MOST_CURVES:
        return ""
    return f" These are the {_MOST_CURVES} best candidates by {table.chosen_on} error."


def _name(table: StudyTable, row: StudyRow) -> str:
    return f"{row.step}: {row.label}" if table.rows[-1].step > 1 else row.label


def convergence(table: StudyTable, candidates: list[Runs]) -> list[Block]:
    curves = {}
    for i in _best(table):
        runs = sorted(candidates[i], key=lambda run: run.fitness)
        curves[_name(table, table.rows[i])] = runs[len(runs) // 2].curve
    values = [value for curve in curves.values() for value in curve.fitness]
    if not values:
        return []

    def panel(axes: Axes) -> None:
        for name, curve in curves.items():
            axes.plot(curve.iterations, curve.fitness, label=name)
        axes.set(xlabel="Iteration", ylabel="Best fitness")
        if 0 < 3 * min(values) < max(values):
            log_scale(axes, "y")
        _legend_beside(axes)

    caption = f"Each candidate's run with the median final fitness.{_thinned(table)}"
    return [chart(caption, [panel], columns=1, height=3)]


def times(table: StudyTable) -> list[Block]:
    rows = [table.rows[i] for i in _best(table)]
    seconds = [row.seconds.mean for row in rows]

    def panel(axes: Axes) -> None:
        for i, row in enumerate(rows):
            marker, name = "osD^"[i % 4], _name(table, row)
            axes.plot(row.seconds.mean, row.fitness.mean, marker, markersize=6, label=name)
        axes.set(xlabel="CPU seconds of a fit", ylabel="Final fitness")
        if 0 < 10 * min(seconds) < max(seconds):
            log_scale(axes, "x")
        _legend_beside(axes)

    caption = f"Means over the runs. The lower left is fast and fits well.{_thinned(table)}"
    return [chart(caption, [panel], columns=1, height=3)]


def _legend_beside(axes: Axes) -> None:
    axes.legend(loc="upper left", bbox_to_anchor=(1.01, 1))
