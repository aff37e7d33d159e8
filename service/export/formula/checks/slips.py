"""Mirrors `service.model.slips`."""

from collections.abc import Iterator

from service.export.formula.checks.check import Check, when
from service.model.findings import SLIP
from service.model.slips import FRACTIONS_SUM, LIMIT_ROUNDING
from service.model.tolerances import Tolerances
from service.soil.quantities import GRADING, INPUTS, MOISTURE

_GRADING = ",".join(GRADING)


def slip_checks(tolerances: Tolerances) -> Iterator[Check]:
    advice = "looks like a fraction. Give a percentage."
    both_limits = "COUNT(typed_liquid_limit_pct,typed_plastic_limit_pct)=2"
    for name, least in tolerances.fraction_below.items():
        is_stated = f"NOT({both_limits})" if name == "plasticity_index_pct" else "TRUE"
        condition = f"AND({is_stated},ISNUMBER({name}),N({name})<{least})"
        yield when(condition, SLIP, f"{INPUTS[name].label} {advice}")
    total = f"SUM({_GRADING})"
    condition = f"AND(COUNT({_GRADING})>1,{total}>0,{total}<={FRACTIONS_SUM})"
    yield when(condition, SLIP, f"The grading {advice}")
    is_dry = f"ISNUMBER({MOISTURE}),N({MOISTURE})<{tolerances.driest_peat_pct}"
    yield when(f'AND(soil_type="peat",{is_dry})', SLIP, f"For peat, the moisture content {advice}")

    wrong_side = [
        f"AND(ISNUMBER({limit}),ABS({MOISTURE}-N({limit}))>{LIMIT_ROUNDING},"
        f"({MOISTURE}-N({limit}))*(liquidity_index-{at_limit})<0)"
        for limit, at_limit in (("liquid_limit_pct", 1), ("plastic_limit_pct", 0))
    ]
    impossible = f"OR({','.join(wrong_side)},{MOISTURE}<=liquidity_index*N(plasticity_index_pct))"
    yield when(
        f"IF(COUNT({MOISTURE},liquidity_index)=2,{impossible},FALSE)",
        SLIP,
        "The liquidity index cannot go with the other inputs. Check its decimal point.",
    )
