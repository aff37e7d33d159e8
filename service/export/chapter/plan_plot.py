"""The location plan."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Drawing
from matplotlib.ticker import MaxNLocator

from optim.arrays import Floats
from service.export.chapter import drawing
from service.export.chapter.units import ChapterUnits
from service.site.results import Borehole

_WIDTH_INCHES, _MARGIN_INCHES = 5.7, 0.72
_LOWEST_INCHES, _HIGHEST_INCHES = 2.2, 5.0
_LEAST_SPAN = 20.0
# The room that a label takes, in points
_LETTER, _LINE, _GAP = 3.7, 6.5, 3.0


def placed(boreholes: Sequence[Borehole]) -> list[Borehole]:
    return [hole for hole in boreholes if None not in (hole.easting_m, hole.northing_m)]


def draw_plan(holes: Sequence[Borehole], tested: Collection[str], units: ChapterUnits) -> Drawing:
    """`holes` all have coordinates. Both axes have one scale."""
    holes = sorted(holes, key=lambda hole: hole.name not in tested)
    places = units.distance(1.0) * np.array([(hole.easting_m, hole.northing_m) for hole in holes])
    span = np.maximum(np.ptp(places, axis=0), _LEAST_SPAN) * (1.25, 1.12)
    height = float(np.clip(_WIDTH_INCHES * span[1] / span[0], _LOWEST_INCHES, _HIGHEST_INCHES))
    inches = np.array([_WIDTH_INCHES, height])
    extent = inches * (span / inches).max()
    corner = (places.min(axis=0) + places.max(axis=0) - extent) / 2

    figure = drawing.new_drawing(height + _MARGIN_INCHES)
    size = figure.get_size_inches()
    axes = figure.add_axes((0.125, 0.42 / size[1], _WIDTH_INCHES / size[0], height / size[1]))
    is_tested = np.array([hole.name in tested for hole in holes])
    for chosen, label, fill in (
        (~is_tested, "Other locations", "white"),
        (is_tested, "With a strength or oedometer test", drawing.ACCENT),
    ):
        if chosen.any():
            axes.plot(*places[chosen].T, "o", color=drawing.ACCENT, mfc=fill, ms=3.5, label=label)
    axes.set_xlim(corner[0], corner[0] + extent[0])
    axes.set_ylim(corner[1], corner[1] + extent[1])
    axes.set(xlabel=f"Easting ({units.length})", ylabel=f"Northing ({units.length})")
    for axis, length in zip((axes.xaxis, axes.yaxis), inches, strict=True):
        axis.set_major_locator(MaxNLocator(int(1.2 * length) + 1, steps=[1, 2, 5, 10]))
    figure.legend(loc="upper center", ncols=2)
    names = [drawing.shortened(hole.name, 16) for hole in holes]
    _label(axes, names, places, (places - corner) / extent * inches * 72)
    return figure


def _label(axes: Axes, names: list[str], places: Floats, points: Floats) -> None:
    """Each name goes right or left of its mark, or is left out where it would cover another."""
    taken = np.hstack([points - 1.5, points + 1.5])
    for name, place, (x, y) in zip(names, places, points, strict=True):
        width = _LETTER * len(name)
        for side, left in (("left", x + _GAP), ("right", x - _GAP - width)):
            box = np.array([left, y - _LINE / 2, left + width, y + _LINE / 2])
            covers = ((taken[:, :2] < box[2:]) & (taken[:, 2:] > box[:2])).all(axis=1).any()
            if not covers and 0 < left < _WIDTH_INCHES * 72 - width:
                offset = (_GAP if side == "left" else -_GAP, 0)
                look: dict[str, Any] = {"ha": side, "va": "center", "fontsize": 5.5}
                axes.annotate(name, tuple(place), offset, textcoords="offset points", **look)
                taken = np.vstack([taken, box])
                break
