"""Findings about a sample that need no training data: the wrong kind of soil, a slip of units, or
numbers that cannot belong together."""

from collections.abc import Collection, Mapping

from service.soil import phases
from service.soil.quantities import GRADING, INPUTS, MOISTURE
from service.soil.sample import Notice, Sample
from service.soil.targets import Target

INSIDE, EDGE, OUTSIDE = 0, 1, 2
Finding = tuple[int, Notice]

# No soil has these percentages so low, while nearly every soil has the fractions so low.
FRACTION_BELOW = {MOISTURE: 1.5, "liquid_limit_pct": 5.0, "plastic_limit_pct": 2.0}
SATURATION_EDGE, SATURATION_OUTSIDE = phases.PLAUSIBLE_SATURATION_PCT, 150
DENSITY_MISMATCH_EDGE, DENSITY_MISMATCH_OUTSIDE = 0.05, 0.15
ORGANIC_MOISTURE = 100
ORGANIC_PARTICLE_DENSITY = 1.5
# Particle densities: (lowest possible, lowest usual, highest usual, highest possible)
MINERAL_SOLIDS, ORGANIC_SOLIDS = (1.8, 2.3, 3.1, 3.7), (1.0, 1.2, 3.1, 3.7)
COARSE_BELOW_FINES = 15

MADE_GROUND = "Made ground varies too much for index tests to describe it well."
ROCK = "This is rock, and the model describes soil."
RARE_PEAT = "The model has seen little or no peat."


def finding(severity: int, code: str, field: str, message: str) -> Finding:
    return severity, {"code": code, "field": field, "message": message}


def number_findings(sample: Sample) -> list[Finding]:
    """Fractions given for percentages, and phase relations that fail."""
    values = sample.values
    findings: list[Finding] = []
    for name, least in FRACTION_BELOW.items():
        if values.get(name, least) < least:
            findings.append(_fraction(name, values[name]))
    if values.get("clay_pct", values.get("silt_pct", 100)) <= 1:
        given = [name for name in GRADING if name in values]
        if len(given) > 1 and 0 < sum(values[name] for name in given) <= 1.02:
            findings += [_fraction(name, values[name]) for name in given if values[name]]
    if "dry_density_g_cm3" in values or "void_ratio" in values:
        _check_phases(sample, findings)
    return findings


def soil_type_finding(sample: Sample, target: Target, familiar: Collection[str]) -> Finding | None:
    """`familiar` names the soil types that were common among the training rows."""
    kind, values = sample.soil_type, sample.values
    if kind == "rock" and kind not in familiar:
        # Rock that has weathered to a plastic clay is tested as a soil.
        return finding(
            EDGE if "plasticity_index_pct" in values else OUTSIDE, kind, "soil_type", ROCK
        )
    if kind == "sand" or kind == "gravel":
        code, field, soil = "coarse_soil", "soil_type", kind.capitalize()
    elif sample.non_plastic:
        code, field, soil = "non_plastic", "non_plastic", "Non-plastic soil"
    elif values.get("silt_pct", 100) + values.get("clay_pct", 100) < COARSE_BELOW_FINES and (
        "plasticity_index_pct" not in values
    ):
        code, field = "coarse_soil", "clay_pct"
        soil = f"With under {COARSE_BELOW_FINES}% of silt and clay, this soil"
    elif kind == "made_ground":
        return finding(EDGE, "made_ground", "soil_type", MADE_GROUND)
    elif kind == "peat" and kind not in familiar:
        return finding(EDGE, "rare_soil", "soil_type", RARE_PEAT)
    else:
        return None
    if target.cohesive_only:
        message = f"{soil} drains as it is loaded, so it has no undrained value."
        return finding(OUTSIDE, code, field, message)
    if kind in familiar and field == "soil_type":
        return None
    return finding(
        EDGE, code, field, f"{soil} is unlike the cohesive soil that the model describes."
    )


def _fraction(name: str, value: float) -> Finding:
    message = (
        f"{INPUTS[name].label} {value:g} looks like a fraction. "
        f"Give a percentage, such as {value * 100:g}."
    )
    return finding(OUTSIDE, "fraction_for_percentage", name, message)


def _check_phases(sample: Sample, findings: list[Finding]) -> None:
    values = sample.values
    moisture, dry, voids = (
        values[MOISTURE],
        values.get("dry_density_g_cm3"),
        values.get("void_ratio"),
    )
    organic = moisture > ORGANIC_MOISTURE or sample.soil_type == "peat"
    saturation, field = 0.0, "void_ratio"
    if voids:
        saturation = phases.saturation_pct(moisture, voids)
        if organic:
            saturation *= ORGANIC_PARTICLE_DENSITY / phases.PARTICLE_DENSITY
    if dry:
        by_density = phases.saturation_pct(moisture, max(phases.void_ratio(dry), 1e-3))
        if by_density > saturation:
            saturation, field = by_density, _stated_density(sample)
        if not ("dry_density_g_cm3" in sample.derived or "wet_density_g_cm3" in sample.derived):
            _check_densities(values, findings)
        if voids:
            _check_solids(
                dry * (1 + voids), ORGANIC_SOLIDS if organic else MINERAL_SOLIDS, findings
            )
    if saturation > SATURATION_EDGE:
        message = (
            f"{INPUTS[field].label} {values[field]:g} and moisture content {moisture:g}% give a "
            f"saturation of {saturation:.0f}%, and 100% is full. Check both."
        )
        severity = OUTSIDE if saturation > SATURATION_OUTSIDE else EDGE
        findings.append(finding(severity, "oversaturated", field, message))


def _stated_density(sample: Sample) -> str:
    return "wet_density_g_cm3" if "dry_density_g_cm3" in sample.derived else "dry_density_g_cm3"


def _check_densities(values: Mapping[str, float], findings: list[Finding]) -> None:
    dry = values["dry_density_g_cm3"]
    expected = phases.dry_density(values["wet_density_g_cm3"], values[MOISTURE])
    mismatch = abs(dry / expected - 1)
    if mismatch > DENSITY_MISMATCH_EDGE:
        message = (
            f"Dry density is {dry:g}, but wet density and moisture content give {expected:.3g}."
        )
        severity = OUTSIDE if mismatch > DENSITY_MISMATCH_OUTSIDE else EDGE
        findings.append(finding(severity, "densities_disagree", "dry_density_g_cm3", message))


def _check_solids(solids: float, bounds: tuple[float, ...], findings: list[Finding]) -> None:
    if not bounds[1] <= solids <= bounds[2]:
        message = (
            f"Void ratio and density give a particle density of {solids:.2f} g/cm3; "
            f"{bounds[1]:g} to {bounds[2]:g} is usual. Check both."
        )
        severity = EDGE if bounds[0] <= solids <= bounds[3] else OUTSIDE
        findings.append(finding(severity, "particle_density", "void_ratio", message))
