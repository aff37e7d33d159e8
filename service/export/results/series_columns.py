"""A specimen's load steps, or its triaxial stages, as the text of one cell."""

from collections.abc import Callable
from typing import Any

from service.export.results.column import Column
from service.export.results.units import ShownUnits
from service.intake.parsed import Row

_OF_A_STEP = {"compression_coefficient_per_mpa": ("a_v", "1/MPa"), "mv_m2_per_mn": ("m_v", "m2/MN")}


def _stage(strength: float, units: ShownUnits) -> str:
    return units["kPa"].text(strength)


def _step(step: dict[str, float], units: ShownUnits) -> str:
    results = ", ".join(
        f"{symbol} {units[unit].text(step[name])}"
        for name, (symbol, unit) in _OF_A_STEP.items()
        if name in step
    )
    return f"{units['kPa'].text(step['stress_from_kpa'], step['stress_to_kpa'])}: {results}"


SERIES: dict[str, tuple[str, Callable[[Any, ShownUnits], str]]] = {
    "triaxial_stages_kpa": ("Measured triaxial stages", _stage),
    "load_steps": ("Measured load steps", _step),
}


def series_column(field: str, rows: list[Row], units: ShownUnits) -> Column:
    title, text_of = SERIES[field]
    texts = ("; ".join(text_of(each, units) for each in row.record.get(field, ())) for row in rows)
    return Column(title.lower().replace(" ", "_"), title, list(texts), field)
