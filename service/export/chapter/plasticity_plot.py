"""The plasticity chart."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure as Drawing

from service.export.chapter import drawing
from service.site.results import SiteSample

Limits = dict[str, list[tuple[float, float]]]  # stratum → (liquid limit, plasticity index)

_NAMED_STRATA = 12
_WIDEST_LIQUID_LIMIT = 160  # peat's would shrink all else into a corner
_CLASSES = {27: "Low", 42.5: "Medium", 60: "High", 85: "Very high"}


def limits_by_stratum(samples: Sequence[SiteSample]) -> tuple[Limits, int]:
    """The strata with most results first, and how many results lie beyond the chart."""
    found: Limits = defaultdict(list)
    beyond = 0
    for sample in samples:
        liquid, plastic = sample.liquid_limit_pct, sample.plastic_limit_pct
        if liquid and plastic and liquid > _WIDEST_LIQUID_LIMIT:
            beyond += 1
        elif liquid and plastic:
            found[sample.stratum or "No stratum"].append((liquid, liquid - plastic))
    ranked = sorted(found.items(), key=lambda item: -len(item[1]))
    others = [point for _, points in ranked[_NAMED_STRATA:] for point in points]
    return dict(ranked[:_NAMED_STRATA]) | ({"Other strata": others} if others else {}), beyond


def draw_plasticity(limits: Limits) -> Drawing:
    figure = drawing.new_drawing(3.2)
    axes = figure.add_axes((0.07, 0.13, 0.58, 0.84))
    marks = [
        axes.plot(
            *np.array(points).T,
            drawing.MARKERS[place % len(drawing.MARKERS)],
            color=drawing.COLOURS[place % len(drawing.COLOURS)],
            fillstyle="none",
            markersize=3.5,
        )[0]
        for place, points in enumerate(limits.values())
    ]
    right, top = np.maximum(1.06 * np.vstack(list(limits.values())).max(axis=0), (100, 60))
    axes.plot([10, 25.5, right], [4, 4, 0.73 * (right - 20)], color=drawing.INK, linewidth=0.8)
    axes.text(91, 47, "A-line", color=drawing.INK, va="top")
    axes.vlines([35, 50, 70], 0, top, drawing.QUIET, linewidth=0.6)
    for liquid, name in _CLASSES.items():
        axes.text(liquid, 0.96 * top, name, ha="center", va="top", color="#566570", fontsize=6.5)
    axes.set(xlim=(0, right), ylim=(0, top))
    axes.set(xlabel="Liquid limit (%)", ylabel="Plasticity index (%)")
    names = [f"{drawing.shortened(name, 34)} ({len(points)})" for name, points in limits.items()]
    figure.legend(marks, names, loc="upper left", bbox_to_anchor=(0.655, 0.98), fontsize=6.5)
    return figure
