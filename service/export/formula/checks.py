"""The service's checks of a sample, as spreadsheet formulas. A test holds the two together."""

from collections.abc import Iterator
from dataclasses import dataclass

from service.export.wording import short
from service.model.document import ModelDocument
from service.prediction import plausibility
from service.prediction.plausibility import EDGE, OUTSIDE
from service.soil.derivation import GRADING_SUM
from service.soil.phases import PARTICLE_DENSITY
from service.soil.quantities import GRADING, INPUTS, MOISTURE, SOIL_TYPES
from service.soil.targets import TARGETS

INVALID = OUTSIDE + 1

_GRADING = ",".join(GRADING)
_ORGANIC = f'OR({MOISTURE}>{plausibility.ORGANIC_MOISTURE},soil_type="peat")'


@dataclass(frozen=True, slots=True)
class Check:
    message: str
    severity: str  # a formula that gives 0 if all is well


def checks(document: ModelDocument) -> list[Check]:
    """Of equally severe ones, the first is the likeliest cause."""
    return [*_validity(), *_fractions(), *_phases(), *_kinds(document), *_domain(document)]


def _when(condition: str, severity: int, message: str) -> Check:
    return Check(message, f"IF({condition},{severity},0)")


def _graded(value: str, usual: tuple[float, float], allowed: tuple[float, float]) -> str:
    edge, outside = (f"OR({value}<{low!r},{value}>{high!r})" for low, high in (usual, allowed))
    return f"IF({outside},{OUTSIDE},IF({edge},{EDGE},0))"


def _validity() -> Iterator[Check]:
    for name, quantity in INPUTS.items():
        typed, low, high = f"typed_{name}", quantity.lowest, quantity.highest
        yield _when(
            f'IF(ISNUMBER({typed}),OR({typed}<{low},{typed}>{high}),TRIM({typed})<>"")',
            INVALID,
            f"{quantity.label} must be a number from {low:g} to {high:g} {quantity.unit}".strip()
            + ".",
        )
    liquid, index = "typed_liquid_limit_pct", "N(tested_index)"
    known_types = ",".join(f'soil_type<>"{kind}"' for kind in ("", *SOIL_TYPES))
    answers = ",".join(f'TRIM(typed_non_plastic)<>"{word}"' for word in ("", "yes", "no"))
    densities = "typed_wet_density_g_cm3,typed_dry_density_g_cm3"
    faults = {
        f"COUNT({MOISTURE})=0": "Moisture content is required, in percent.",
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
    for condition, message in faults.items():
        yield _when(condition, INVALID, message)


def _fractions() -> Iterator[Check]:
    advice = "looks like a fraction. Give a percentage."
    for name, least in plausibility.FRACTION_BELOW.items():
        condition = f"AND(ISNUMBER({name}),N({name})<{least})"
        yield _when(condition, OUTSIDE, f"{INPUTS[name].label} {advice}")
    total = f"SUM({_GRADING})"
    condition = f"AND(COUNT({_GRADING})>1,{total}>0,{total}<={GRADING_SUM / 100})"
    yield _when(condition, OUTSIDE, f"The grading {advice}")


def _phases() -> Iterator[Check]:
    solids = f"IF({_ORGANIC},{plausibility.ORGANIC_PARTICLE_DENSITY},{PARTICLE_DENSITY})"
    saturations = {
        "typed_void_ratio": f"{MOISTURE}*{solids}/typed_void_ratio",
        "tested_dry": f"{MOISTURE}*{PARTICLE_DENSITY}/MAX({PARTICLE_DENSITY}/tested_dry-1,0.001)",
    }
    for (name, saturation), what in zip(
        saturations.items(), ("Void ratio", "Density"), strict=True
    ):
        graded = _graded(
            saturation, (0, plausibility.SATURATION_EDGE), (0, plausibility.SATURATION_OUTSIDE)
        )
        yield Check(
            f"{what} and moisture content give a saturation well above 100%. Check both.",
            f"IF(ISNUMBER({name}),{graded},0)",
        )
    wet, dry = "typed_wet_density_g_cm3", "typed_dry_density_g_cm3"
    graded = _graded(
        f"ABS({dry}*(1+{MOISTURE}/100)/{wet}-1)",
        (0, plausibility.DENSITY_MISMATCH_EDGE),
        (0, plausibility.DENSITY_MISMATCH_OUTSIDE),
    )
    yield Check(
        "Dry density disagrees with wet density and moisture content.",
        f"IF(COUNT({wet},{dry})=2,{graded},0)",
    )
    organic, mineral = (
        _graded("tested_dry*(1+typed_void_ratio)", (low, high), (lowest, highest))
        for lowest, low, high, highest in (plausibility.ORGANIC_SOLIDS, plausibility.MINERAL_SOLIDS)
    )
    yield Check(
        "Void ratio and density give an unusual particle density. Check both.",
        f"IF(COUNT(tested_dry,typed_void_ratio)=2,IF({_ORGANIC},{organic},{mineral}),0)",
    )


def _kinds(document: ModelDocument) -> Iterator[Check]:
    familiar, cohesive_only = document.domain.soil_types, TARGETS[document.target].cohesive_only
    severity, why = (
        (OUTSIDE, "drains as it is loaded, so it has no undrained value.")
        if cohesive_only
        else (EDGE, "is unlike the cohesive soil that the model describes.")
    )
    for kind in ("sand", "gravel"):
        if cohesive_only or kind not in familiar:
            yield _when(f'soil_type="{kind}"', severity, f"{kind.capitalize()} {why}")
    finer = 'soil_type<>"sand",soil_type<>"gravel"'
    yield _when(f"AND({finer},non_plastic)", severity, f"Non-plastic soil {why}")
    fines = plausibility.COARSE_BELOW_FINES
    yield _when(
        f"AND({finer},COUNT(silt_pct,clay_pct)=2,SUM(silt_pct,clay_pct)<{fines},"
        "COUNT(plasticity_index_pct)=0)",
        severity,
        f"With under {fines}% of silt and clay, this soil {why}",
    )
    yield _when('soil_type="made_ground"', EDGE, plausibility.MADE_GROUND)
    if "rock" not in familiar:
        by_plasticity = f"IF(COUNT(plasticity_index_pct)=1,{EDGE},{OUTSIDE})"
        yield Check(plausibility.ROCK, f'IF(soil_type="rock",{by_plasticity},0)')
    if "peat" not in familiar:
        yield _when('soil_type="peat"', EDGE, plausibility.RARE_PEAT)


def _domain(document: ModelDocument) -> Iterator[Check]:
    for span in document.domain.ranges:
        quantity, (low, high) = INPUTS[span.input], map(short, span.usual)
        usual = f"{low} to {high} {quantity.unit}".strip()
        yield Check(
            f"{quantity.label} is beyond what most training rows have, {usual}.",
            f"IF(ISNUMBER({span.input}),{_graded(span.input, span.usual, span.allowed)},0)",
        )
    yield Check(
        "The inputs together are rare among the training rows.",
        f"IF(distance>outside_distance,{OUTSIDE},IF(distance>edge_distance,{EDGE},0))",
    )
