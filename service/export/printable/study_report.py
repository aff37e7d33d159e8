"""A study's report: its table, its winner, and the curves that the papers draw."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from matplotlib.axes import Axes

from service.export.printable.drawing import ACCENT, MEASURED, Panel, chart, log_scale
from service.export.printable.page import Block, Facts, Table, render
from service.export.wording import short, with_unit
from service.soil.targets import TARGETS
from service.studies.ranking import RankTest
from service.studies.results import TrialResult
from service.studies.spec import StudySpec
from service.studies.standings import Runs, by_candidate
from service.studies.table import Spread, StudyRow, StudyTable, summarise

_TITLES = {
    "population": "Population sweep",
    "hidden": "Sweep of hidden neurons",
    "rules": "Sweep of fuzzy rules",
    "lca-steps": "LCA tuned in three steps",
    "optimizers": "Comparison of optimizers",
    "inputs": "Selection of inputs",
}
_MOST_CURVES = 12


def study_report(study_id: str, spec: StudySpec, results: Sequence[TrialResult]) -> str:
    table = summarise(spec, results)
    error = f"RMSE ({table.unit})" if table.criterion == "rmse" else "RMSE of ln(target)"
    return render(
        _TITLES[spec.kind],
        f"{with_unit(TARGETS[spec.target].quantity)}, {spec.preset} preset",
        [
            ("The study", [Facts(_facts(study_id, spec, table))]),
            ("Outcome", [_outcome(table, error), *table.notes]),
            ("Results", _results(table, error) if results else []),
            ("Error by candidate", _errors(table, error) if results else []),
            ("Convergence", _convergence(table, by_candidate(results))),
            ("Time against fitness", _times(table) if results else []),
            ("Rank tests", [block for test in table.rank_tests for block in _ranks(test)]),
        ],
    )


def _facts(study_id: str, spec: StudySpec, table: StudyTable) -> list[tuple[str, str]]:
    options = spec.options.model_dump(exclude_none=True)
    facts = [
        ("Study", study_id),
        ("Algorithms", ", ".join(spec.chosen_algorithms)),
        ("Options", ", ".join(f"{name} {value}" for name, value in options.items()) or "Defaults"),
        ("Runs", f"{spec.seeds} of each candidate, from seed {spec.seed}"),
    ]
    if spec.measurement:
        facts.append(("Test", spec.measurement))
    if split := table.split:
        rows = f"{split.training:,} training, {split.validation:,} validation, {split.test:,} test"
        facts.append(("Rows", f"{rows}; split by {split.kept_together}"))
    return facts


def _outcome(table: StudyTable, error: str) -> str:
    if not (winner := table.winner):
        return "The study has not run to its end, so it has no winner."
    return (
        f"The winner is {winner.label}, chosen by a mean {error} of {short(winner.validation)} on "
        f"validation rows. On test rows that had no part in the choice it has "
        f"{short(winner.test)}, and the training rows' mean has {short(table.baseline)}."
    )


def _results(table: StudyTable, error: str) -> list[Block]:
    def spread(measure: Spread) -> str:
        return f"{measure.mean:.4g}" + ("" if measure.sd is None else f" ± {measure.sd:.2g}")

    rows = [
        [
            row.label,
            str(row.runs),
            *map(spread, (row.training, row.validation, row.test)),
            f"{row.evaluations:,}",
            short(row.seconds.mean),
        ]
        for row in table.rows
    ]
    header = ["Candidate", "Runs", "Training", "Validation", "Test", "Evaluations", "CPU s"]
    return [
        f"Errors are the {error}: the mean ± standard deviation over the runs.",
        Table(header, rows, table.winner.row if table.winner else None),
    ]


def _errors(table: StudyTable, error: str) -> list[Block]:
    steps: dict[int, list[StudyRow]] = defaultdict(list)
    for row in table.rows:
        steps[row.step].append(row)
    charts: list[Block] = []
    for step, rows in steps.items():
        caption = f"Step {step}. " if len(steps) > 1 else ""
        if isinstance(rows[0].value, int | float):
            panels: list[Panel] = [
                partial(_sweep, rows, part, error) for part in ("training", "validation")
            ]
            charts.append(chart(f"{caption}Means, with one standard deviation each way.", panels))
        else:
            caption += "Means, with the lowest and highest run."
            panels = [partial(_ranking, rows, error)]
            charts.append(chart(caption, panels, columns=1, height=0.9 + 0.22 * len(rows)))
    return charts


def _sweep(rows: list[StudyRow], part: str, error: str, axes: Axes) -> None:
    for algorithm in dict.fromkeys(row.algorithm for row in rows):
        own = sorted((row for row in rows if row.algorithm == algorithm), key=lambda r: r.value)
        errors: list[Spread] = [getattr(row, part) for row in own]
        means, deviations = [each.mean for each in errors], [each.sd or 0 for each in errors]
        values = [row.value for row in own]
        axes.errorbar(values, means, deviations, marker="o", elinewidth=0.6, label=algorithm)
    parameter = rows[0].parameter.replace("_", " ").capitalize()
    axes.set(title=f"{part.capitalize()} rows", xlabel=parameter, ylabel=error)
    if isinstance(rows[0].value, int):
        axes.locator_params("x", integer=True)
    axes.legend()


def _ranking(rows: list[StudyRow], error: str, axes: Axes) -> None:
    for part, offset, colour in (("training", -0.15, ACCENT), ("validation", 0.15, MEASURED)):
        errors: list[Spread] = [getattr(row, part) for row in rows]
        places = [i + offset for i in range(len(rows))]
        ends = [each.lowest for each in errors], [each.highest for each in errors]
        axes.hlines(places, *ends, colour, linewidth=0.7)
        label = f"{part.capitalize()} rows"
        axes.plot([each.mean for each in errors], places, "o", color=colour, label=label)
    axes.set_yticks(range(len(rows)), [row.label for row in rows])
    axes.set(xlabel=error, ylim=(len(rows) - 0.5, -0.5))
    _legend_beside(axes)


def _best(table: StudyTable) -> list[int]:
    """The rows that a chart has room for: those with the lowest validation error."""
    ranked = sorted(range(len(table.rows)), key=lambda i: table.rows[i].validation.mean)
    return sorted(ranked[:_MOST_CURVES])


def _thinned(table: StudyTable) -> str:
    if len(table.rows) <= _MOST_CURVES:
        return ""
    return f" These are the {_MOST_CURVES} best candidates by validation error."


def _name(table: StudyTable, row: StudyRow) -> str:
    return f"{row.step}: {row.label}" if table.rows[-1].step > 1 else row.label


def _convergence(table: StudyTable, candidates: list[Runs]) -> list[Block]:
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


def _times(table: StudyTable) -> list[Block]:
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


def _ranks(test: RankTest) -> list[Block]:
    rows = [[rank.label, f"{rank.mean_rank:.2f}", short(rank.p_value)] for rank in test.ranks]
    return [
        f"By {test.measure}, over {test.repeats} paired runs. That all rank alike has "
        f"p = {test.p_value:.2g}.",
        Table(["Candidate", "Mean rank", "p against the leader (Wilcoxon, Holm)"], rows),
    ]
