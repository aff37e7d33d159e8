"""Panels of charts as inline SVG, in one look."""

import io
from collections.abc import Callable, Sequence
from math import ceil
from typing import Any, Literal

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from service.export.printable.page import Chart

Panel = Callable[[Axes], None]

ACCENT, MEASURED, QUIET = "#17607d", "#c2570c", "#8b98a1"
_COLOURS = [ACCENT, MEASURED, "#1c6b45", "#8e4585", "#b8960c", "#4aa3df", "#a82a22", "#1b2730"]
_COLOURS += [QUIET, "#7bb661"]
_WIDTH_INCHES = 7.8
_LOOK: dict[Any, Any] = {
    "font.size": 8,
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "soilcast",
    "axes.prop_cycle": cycler(linestyle=["-", "--", ":"]) * cycler(color=_COLOURS),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": QUIET,
    "axes.titlesize": 9,
    "axes.formatter.useoffset": False,
    "lines.linewidth": 1.3,
    "lines.markersize": 4,
    "legend.frameon": False,
}


def chart(caption: str, panels: Sequence[Panel], columns: int = 2, height: float = 2.6) -> Chart:
    """`height` is that of one row of panels, in inches. Matplotlib's settings are global, so a
    process draws one chart at a time."""
    rows = ceil(len(panels) / columns)
    with rc_context(_LOOK):
        figure = Figure((_WIDTH_INCHES, rows * height), layout="constrained")
        for index, panel in enumerate(panels, 1):
            panel(figure.add_subplot(rows, columns, index))
        svg = io.StringIO()
        unsigned = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        figure.savefig(svg, format="svg", metadata=unsigned)
    text = svg.getvalue()
    return Chart(text[text.index("<svg") :], caption)


def log_scale(axes: Axes, which: Literal["x", "y"]) -> None:
    """With plain numbers at the ticks. Call it once the data is drawn."""
    axis = axes.xaxis if which == "x" else axes.yaxis
    axes.set(**{f"{which}scale": "log"})
    low, high = axis.get_view_interval()
    steps = (1,) if high > 300 * low else (1, 3) if high > 30 * low else (1, 2, 5)
    axis.set_major_locator(LogLocator(subs=steps if high > 5 * low else "all"))
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axis.set_minor_formatter(NullFormatter())
