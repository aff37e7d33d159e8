"""The parts of a model's report that need its rows: their statistics, and the model's errors."""

from collections.abc import Sequence
from functools import partial
from math import ceil

import numpy as np
from matplotlib.axes import Axes

from optim.arrays import Floats
from service.export.printable.drawing import ACCENT, MEASURED, QUIET, chart, log_scale
from service.export.printable.page import Block, PrintedTable, input_value
from service.export.wording import short, with_unit
from service.model.document import ModelDocument
from service.model.inputs import quantity_of
from service.soil.quantities import INPUTS
from service.soil.targets import TARGETS
from service.training.outcome import RowResult
from service.training.reported_unit import ReportedUnit

_MOST_POINTS = 1500  # in a panel; more only blot it, and swell the file
_BINS = 20
_MOST_LISTED = 200


def describe_rows(rows: Sequence[RowResult], target: str, unit: ReportedUnit) -> list[Block]:
    own = sorted({name for row in rows for name in row["inputs"]} - {*INPUTS})
    table, panels = [], []
    for quantity in map(quantity_of, (*INPUTS, *own)):
        given = [row["inputs"][quantity.name] for row in rows if quantity.name in row["inputs"]]
        if not given:
            continue
        title, values = with_unit(quantity), np.array(given)
        if quantity.levels:
            terms = (input_value(quantity, each) for each in np.percentile(values, [0, 50, 100]))
            lowest, middle, highest = terms
            table.append([title, f"{len(given):,}", lowest, middle, "–", highest, "–", "–"])
        else:
            table.append([title, f"{len(given):,}", *_statistics(values)])
            panels.append(partial(_histogram, title, values))
    measured = np.array([row["measured"] for row in rows]) * unit.factor
    table.append([unit.label(target), f"{len(rows):,}", *_statistics(measured)])
    panels.append(partial(_histogram, unit.label(target), measured))
    header = ["", "Tests", "Lowest", "Median", "Mean", "Highest", "Std. dev.", "Skewness"]
    return [
        PrintedTable(header, table),
        chart("Histograms of the inputs and the target, in tests.", panels, columns=4, height=1.5),
    ]


def list_left_out(
    rows: Sequence[RowResult], document: ModelDocument, unit: ReportedUnit
) -> list[Block]:
    left_out = [row for row in rows if "left_out" in row]
    count = len(left_out) or (0 if document.is_calibrated else document.provenance.left_out)
    if not count:
        return []
    summary = f"Neither fitted nor scored, and in no other table of this report: {count:,}."
    if count > _MOST_LISTED and left_out:
        summary += f" The first {_MOST_LISTED} are listed."
    listed = [
        [
            ", ".join(map(str, row["labels"].values())) or "Not named",
            short(row["inputs"].get("depth_m")),
            short(row["measured"] * unit.factor),
            row["left_out"],
        ]
        for row in left_out[:_MOST_LISTED]
    ]
    header = ["Sample", "Depth (m)", unit.label(TARGETS[document.target].quantity.label), "Why"]
    return [summary, PrintedTable(header, listed, ends_in_text=True)] if listed else [summary]


def _statistics(values: Floats) -> list[str]:
    varies = np.ptp(values) > 0
    deviation = values.std(ddof=1) if varies else None
    skewness = np.mean(((values - values.mean()) / values.std()) ** 3) if varies else None
    numbers = (values.min(), np.median(values), values.mean(), values.max(), deviation, skewness)
    return [short(number) for number in numbers]


def _histogram(title: str, values: Floats, axes: Axes) -> None:
    # Equal but for rounding, the values would leave no room for the bins.
    values = values.round(9)
    # A few peats would press all the rest into one bin.
    is_skewed = 0 < 5 * np.median(values) < values.max() and values.min() > 0
    bins = np.geomspace(values.min(), values.max(), _BINS + 1) if is_skewed else _BINS
    axes.stairs(*np.histogram(values, bins), fill=True, color=ACCENT)
    axes.set_xlabel(title.replace("Compression coefficient", "Compression coeff."))
    axes.locator_params(nbins=4)
    if is_skewed:
        log_scale(axes, "x")


def show_errors(rows: Sequence[RowResult], unit: ReportedUnit, is_log: bool) -> list[Block]:
    """On the scale that the model was trained on."""
    if not rows:
        return []
    pairs = {
        "Fitted rows": [(r["measured"], r["fitted"]) for r in rows if r["fitted"] is not None],
        "Held-out rows": [
            (r["measured"], r["held_out"]) for r in rows if r["held_out"] is not None
        ],
    }
    parts = {title: np.array(each).T * unit.factor for title, each in pairs.items() if each}
    label, scale = (
        ("ln(measured / predicted)", np.log)
        if is_log
        else (unit.label("Measured − predicted"), np.asarray)
    )
    errors = {title: scale(part[0]) - scale(part[1]) for title, part in parts.items()}
    thinned = ""
    if len(rows) > _MOST_POINTS:
        thinned = f" At most {_MOST_POINTS:,} evenly spaced rows are drawn."
    return [
        chart(
            f"Measured against predicted. On the line the two are equal.{thinned}",
            [partial(_agreement, unit, *part) for part in parts.items()],
            height=3.4,
        ),
        chart(
            f"Errors, in the order of the rows.{thinned}",
            [partial(_errors, label, *part) for part in errors.items()],
            height=2.3,
        ),
        chart(
            "Histograms of the errors, in tests.",
            [partial(_error_histogram, label, *part) for part in errors.items()],
            height=2.1,
        ),
    ]


def _drawn(count: int) -> slice:
    return slice(None, None, ceil(count / _MOST_POINTS))


def _agreement(unit: ReportedUnit, title: str, pairs: Floats, axes: Axes) -> None:
    ends = [pairs.min(), pairs.max()]
    axes.plot(ends, ends, color=QUIET, linewidth=0.8)
    axes.plot(*pairs[:, _drawn(pairs.shape[1])], ".", color=ACCENT, alpha=0.5, markeredgewidth=0)
    axes.set(title=title, xlabel=unit.label("Measured"), ylabel=unit.label("Predicted"))
    # A logarithmic scale would hide a `paper` model's negative values.
    if ends[0] > 0:
        log_scale(axes, "x")
        log_scale(axes, "y")


def _errors(label: str, title: str, errors: Floats, axes: Axes) -> None:
    drawn, numbers = _drawn(len(errors)), np.arange(1, len(errors) + 1)
    axes.axhline(0, color=QUIET, linewidth=0.8)
    axes.plot(numbers[drawn], errors[drawn], ".", color=MEASURED, alpha=0.6, markeredgewidth=0)
    axes.set(title=title, xlabel="Row", ylabel=label)


def _error_histogram(label: str, title: str, errors: Floats, axes: Axes) -> None:
    axes.stairs(*np.histogram(errors.round(9), 2 * _BINS), fill=True, color=MEASURED)
    summary = f"mean {short(errors.mean())}, std. dev. {short(errors.std())}"
    axes.set(title=f"{title}: {summary}", xlabel=label)
