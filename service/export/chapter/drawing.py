"""The look of the chapter's figures."""

import io
import warnings
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure as Drawing

from service.export.chapter.blocks import Figure

INK, ACCENT, CAUTIOUS, QUIET = "#1b2730", "#17607d", "#a82a22", "#8b98a1"
COLOURS = (
    *("#c2570c", "#1c6b45", "#8e4585", "#b8960c", "#2f8fd0"),
    *("#d1497e", "#6aa84f", "#6b4f3a", "#3b3f9e", "#555555"),
)
MARKERS = ("o", "s", "^", "D", "v", "P", "*")

_WIDTH_INCHES, _DOTS_AN_INCH = 6.8, 170
_LOOK: dict[Any, Any] = {
    "font.size": 7.5,
    "text.parse_math": False,
    "axes.edgecolor": QUIET,
    "axes.formatter.useoffset": False,
    "axes.formatter.limits": (-6, 9),
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e4e8eb",
    "grid.linewidth": 0.5,
    "legend.frameon": False,
    "legend.handletextpad": 0.5,
    "legend.columnspacing": 1.4,
    "lines.linewidth": 1.2,
    "lines.markersize": 4,
    "lines.markeredgewidth": 0.7,
}


def new_drawing(height_inches: float) -> Drawing:
    """Its axes are placed by hand: automatic layout would draw everything twice."""
    return Drawing((_WIDTH_INCHES, height_inches), _DOTS_AN_INCH)


def picture(figure: Figure) -> bytes:
    """As PNG. Matplotlib's settings are global, so a process draws one figure at a time."""
    content = io.BytesIO()
    with rc_context(_LOOK), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        options = {"compress_level": 3}
        figure.draw().savefig(content, format="png", pil_kwargs=options)
    return content.getvalue()


def shortened(name: str, most: int) -> str:
    return name if len(name) <= most else f"{name[: most - 1]}…"
