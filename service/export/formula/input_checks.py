"""What makes typed input invalid, or a likely slip."""

from collections.abc import Iterator

from service.export.formula.check import INVALID, Check, when
from service.export.formula.names import variables
from service.model.document import ModelDocument
from service.model.findings import SLIP
from service.model.inputs import quantity_of
from service.model.slips import FRACTIONS_SUM, LIMIT_ROUNDING
from service.model.tolerances import Tolerances
from service.soil.derivation import GRADING_SUM
from service.soil.quantities import GRADING, INPUTS, MOISTURE, SOIL_TYPES

_GRADING = ",".join(GRADING)


def validity_checks(document: ModelDocument) -> Iterator[Check]:
    for name, variable in variables(document.equation).items():
        quantity = quantity_of(name)
        typed, low, high = f"typed_{variable}", quantity.lowest, quantity.highest
        if quantity.levels:
            message = f"Choose the {quantity.label.lower()} from the list, or leave it empty."
            yield when(f'AND(TRIM({typed})<>"",COUNT({name})=0)', INVALID, message)
            continue
        yield when(
            f'IF(ISNUMBER({typed}),OR({typed}<{low},{typed}>{high}),TRIM({typed})<>"")',
            INVALID,
            f"{quantity.label} must be a number from {low:g} to {high:g} {quantity.unit}".strip()
            + ".",
        )
    liquid, index = "typed_liquid_limit_pct", "N(tested_index)"
    known_types = ",".join(f'soil_type<>"{kind}"' for kind in ("", *SOIL_TYPES))
    answers = ",".join(f'TRIM(typed_non_plastic)<>"{word}"' for word in ("", "yes", "no"))
    densities = "typed_wet_density_g_cm3,typed_dry_density_g_cm3"
    needed = [name for name in document.domain.needs_one_of if name in INPUTS]
    faults = {
        f"COUNT({','.join(needed)})=0": (
            f"{' or '.join(INPUTS[name].label for name in needed)} is required."
        ),
        "AND(spt_refusal,COUNT(spt_n)=0)": "Give the blows that were counted before the refusal.",
        f"AND({known_types})": "Choose the soil type from the list, or leave it empty.",
        f"AND({answers})": "Non-plastic is yes, no or empty.",
        f"SUM({_GRADING})>{GRADING_SUM}": "Sand, silt and clay sum to more than 100%.",
        f"AND(COUNT({densities})=2,typed_dry_density_g_cm3>typed_wet_density_g_cm3)": (
            "Dry density is above wet density. Are they swapped?"
        ),
        f"{index}<0": "The plastic limit is above the liquid limit. Are they swapped?",
        f"AND(ISNUMBER({liquid}),{index}>=N({liquid}))": (
            "The plasticity index must be below the liquid limit."
        ),
        f"AND(non_plastic,{index}>0)": "A soil with a plasticity index is not non-plastic.",
    }
    if document.load_steps:
        start, end = "typed_stress_from_kpa", "typed_stress_to_kpa"
        faults[f"OR(COUNT({start},{end})<2,N({start})<0,N({end})<=N({start}))"] = (
            "The load step must end at a higher stress than it begins. Give both ends."
        )
    for condition, message in faults.items():
        yield when(condition, INVALID, message)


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
