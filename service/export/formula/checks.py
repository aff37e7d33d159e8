"""The service's checks of a sample, as spreadsheet formulas. A test holds the two together."""

from collections.abc import Iterator
from itertools import pairwise
from math import log

from service.export.formula.check import Check, graded, when
from service.export.formula.input_checks import slip_checks, validity_checks
from service.export.formula.names import variables
from service.export.wording import usual_range
from service.model import soil_kinds
from service.model.contradictions import ADVICE, SOFT, STIFF
from service.model.document import ModelDocument
from service.model.findings import EDGE, OUTSIDE, SLIP
from service.model.inputs import quantity_of
from service.model.plausibility import SENSITIVE
from service.model.tolerances import Contradictions, Tolerances
from service.soil.phases import PARTICLE_DENSITY
from service.soil.quantities import MOISTURE
from service.soil.targets import TARGETS


def checks(document: ModelDocument) -> list[Check]:
    """Of equally severe ones, the first is the likeliest cause."""
    return [
        *validity_checks(document),
        *slip_checks(document.tolerances),
        *_phases(document.tolerances),
        *_kinds(document),
        *contradiction_checks(document),
        *_domain(document),
    ]


def _phases(tolerances: Tolerances) -> Iterator[Check]:
    moisture = f"N({MOISTURE})"
    is_organic = f'OR({moisture}>{tolerances.organic_above_moisture_pct},soil_type="peat")'
    solids = f"IF({is_organic},{tolerances.organic_particle_density},{PARTICLE_DENSITY})"
    voids = f"MAX({PARTICLE_DENSITY}/tested_dry-1,0.001)"
    for what, name, saturation in (
        ("Void ratio", "typed_void_ratio", f"{moisture}*{solids}/typed_void_ratio"),
        ("Density", "tested_dry", f"{moisture}*{PARTICLE_DENSITY}/{voids}"),
    ):
        yield Check(
            f"{what} and moisture content give a saturation well above 100%. Check both.",
            f"IF(ISNUMBER({name}),{_at_most(saturation, *tolerances.saturation_pct)},0)",
        )
    wet, dry = "typed_wet_density_g_cm3", "typed_dry_density_g_cm3"
    mismatch = _at_most(f"ABS({dry}*(1+{MOISTURE}/100)/{wet}-1)", *tolerances.density_mismatch)
    yield Check(
        "Dry density disagrees with wet density and moisture content.",
        f"IF(COUNT({wet},{dry},{MOISTURE})=3,{mismatch},0)",
    )
    organic, mineral = (
        graded("tested_dry*(1+typed_void_ratio)", (low, high), (lowest, highest))
        for lowest, low, high, highest in (tolerances.organic_solids, tolerances.mineral_solids)
    )
    yield Check(
        "Void ratio and density give an unusual particle density. Check both.",
        f"IF(COUNT(tested_dry,typed_void_ratio)=2,IF({is_organic},{organic},{mineral}),0)",
    )


def _at_most(value: str, edge: float, outside: float) -> str:
    return graded(value, (0, edge), (0, outside))


def _kinds(document: ModelDocument) -> Iterator[Check]:
    familiar, cohesive_only = document.domain.soil_types, TARGETS[document.target].cohesive_only
    tolerances, known = document.tolerances, () if cohesive_only else familiar
    why = soil_kinds.DRAINS if cohesive_only else soil_kinds.UNLIKE
    refused = OUTSIDE if cohesive_only or tolerances.refuses_coarse_soil else EDGE
    for kind in ("sand", "gravel"):
        if kind not in known:
            yield when(f'soil_type="{kind}"', refused, f"{kind.capitalize()} {why}")
    decided = ("sand", "gravel") if "rock" in familiar else ("sand", "gravel", "rock")
    finer = ",".join(f'soil_type<>"{kind}"' for kind in decided)
    fines = tolerances.coarse_below_fines_pct
    yield when(
        f"AND({finer},COUNT(silt_pct,clay_pct)=2,SUM(silt_pct,clay_pct)<{fines},"
        "COUNT(plasticity_index_pct)=0)",
        EDGE if "sand" in known else refused,
        f"With under {fines:g}% of silt and clay, this soil {why}",
    )
    severity = OUTSIDE if cohesive_only else EDGE
    yield when(f"AND({finer},non_plastic)", severity, f"Non-plastic soil {why}")
    if "sand" not in known:
        yield when(
            f"AND({finer},NOT(non_plastic),N(sand_pct)>{100 - fines},COUNT(silt_pct,clay_pct)<2)",
            SLIP,
            f"Soil with so much sand {why} {soil_kinds.SAND_ALONE}",
        )
    yield when('soil_type="made_ground"', EDGE, soil_kinds.MADE_GROUND)
    if "rock" not in familiar:
        by_plasticity = f"IF(COUNT(plasticity_index_pct)=1,{EDGE},{OUTSIDE})"
        yield Check(soil_kinds.ROCK, f'IF(soil_type="rock",{by_plasticity},0)')
    if "peat" not in familiar:
        yield when('soil_type="peat"', EDGE, soil_kinds.RARE_PEAT)
    if sensitive := tolerances.sensitive_above_liquidity:
        by_limit = f"IF(ISNUMBER(liquid_limit_pct),N({MOISTURE})/liquid_limit_pct,0)"
        least = f"IF(ISNUMBER(liquidity_index),liquidity_index,{by_limit})"
        yield when(f"{least}>{sensitive!r}", EDGE, SENSITIVE)


def contradiction_checks(document: ModelDocument) -> Iterator[Check]:
    if not (rules := document.tolerances.contradictions):
        return
    driven = _level_by_blows(rules)
    apart = f"IF(spt_refusal,{driven}-consistency,ABS({driven}-consistency))>={rules.levels_apart}"
    message = f"The log and the SPT contradict each other. {ADVICE}"
    yield when(f"IF(COUNT(consistency,spt_n)=2,{apart},FALSE)", EDGE, message)
    for what, name, level, is_exact in (
        ("log", "consistency", "consistency", "TRUE"),
        ("SPT", "spt_n", driven, "NOT(spt_refusal)"),
    ):
        wet = f"AND({level}>={STIFF},liquidity_index>{rules.stiff_above_liquidity})"
        dry = f"AND({is_exact},{level}<={SOFT},liquidity_index<{rules.soft_below_liquidity})"
        message = f"The {what} and the liquidity index contradict each other. {ADVICE}"
        yield when(f"IF(COUNT({name},liquidity_index)=2,OR({wet},{dry}),FALSE)", EDGE, message)


def _level_by_blows(rules: Contradictions) -> str:
    """A linear interpolation, as a sum of ramps."""
    strength = f"LN({rules.kpa_per_blow!r}*typed_spt_n+1E-9)"
    logs = [log(each) for each in rules.level_strengths_kpa]
    ramps = (f"MEDIAN(0,1,({strength}-({low!r}))/({high - low!r}))" for low, high in pairwise(logs))
    return f"({'+'.join(ramps)})"


def _domain(document: ModelDocument) -> Iterator[Check]:
    names = variables(document.equation)
    for span in document.domain.ranges:
        quantity, name = quantity_of(span.input), names[span.input]
        usual = f"{usual_range(span)} {quantity.unit}".strip()
        yield Check(
            f"{quantity.label} is beyond what most training rows have, {usual}.",
            f"IF(ISNUMBER({name}),{graded(name, span.usual, span.allowed)},0)",
        )
    if steps := document.load_steps:
        message = "The load step is beyond those that the model has seen."
        yield Check(message, graded("stress_position", steps.seen, steps.allowed))
    yield Check(
        "The inputs together are rare among the training rows.",
        f"IF(distance>outside_distance,{OUTSIDE},IF(distance>edge_distance,{EDGE},0))",
    )
