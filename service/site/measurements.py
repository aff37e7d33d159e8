"""What one sample's tests give for a parameter: each result's kind, value and load step."""

import math
from collections.abc import Hashable, Iterator

import numpy as np

from service.site.parameters import Parameter
from service.soil.correlations import STROUD_KPA_PER_BLOW
from service.soil.details import DEFAULT_LOAD_STEP_KPA
from service.soil.measurements import STRENGTH_TESTS
from service.soil.phases import particle_density, saturated_void_ratio
from service.soil.quantities import MOISTURE
from service.soil.sample import Sample

SPT, OEDOMETER, OTHER_STEP = "spt", "oedometer", "oedometer_other_step"
PREDICTED = "predicted"  # a kind of evidence in the results, but no measurement
KIND_LABELS = {name: test.label for name, test in STRENGTH_TESTS.items()} | {
    SPT: f"SPT, as {STROUD_KPA_PER_BLOW} N",
    OEDOMETER: "Oedometer",
    OTHER_STEP: "Oedometer (another load step)",
}
# Quick index tests: they inform an estimate, but no characteristic value rests on them alone.
INDICATIVE = frozenset({SPT, "hand_vane", "penetrometer"})
_BEDDING_BELOW_KPA = 50.0  # a step that starts lower measures bedding and swelling
_A_V, _M_V = "compression_coefficient_per_mpa", "mv_m2_per_mn"

Step = tuple[float, float]


def results_of(sample: Sample, parameter: Parameter) -> Iterator[tuple[str, float, Step]]:
    """Each result's kind, value and load step. One step speaks for an oedometer specimen."""
    if parameter.is_strength:
        for kind, strength in sample.strengths.items():
            yield kind, strength, DEFAULT_LOAD_STEP_KPA
    elif not parameter.has_load_step:
        if value := sample.measured.get("compression_index"):
            yield OEDOMETER, value, DEFAULT_LOAD_STEP_KPA
    elif steps := measured_steps(sample, parameter):
        step = min(steps, key=lambda each: abs(stress_position(each)))
        yield OEDOMETER if is_usual(step) else OTHER_STEP, steps[step], step


def measured_steps(sample: Sample, parameter: Parameter) -> dict[Step, float]:
    """a_v or m_v by load step. Each gives the other where the void ratio is known."""
    wanted, other = (_M_V, _A_V) if parameter.per_volume else (_A_V, _M_V)
    volume = _specific_volume(sample)
    steps: list[dict[str, float]] = [dict(step) for step in sample.load_steps]  # type: ignore[arg-type]
    if (usual := sample.measured.get(_A_V)) and all(step.get(_A_V) != usual for step in steps):
        start, end = sample.load_step
        steps.insert(0, {"stress_from_kpa": start, "stress_to_kpa": end, _A_V: usual})
    found = {}
    for step in steps:
        if step["stress_from_kpa"] >= _BEDDING_BELOW_KPA and (wanted in step or volume):
            value = step.get(wanted) or step[other] * volume ** (-1 if parameter.per_volume else 1)
            found[step["stress_from_kpa"], step["stress_to_kpa"]] = value
    return found


def stress_position(step: Step) -> float:
    """ln of the step's middle stress over the usual step's."""
    return math.log(sum(step) / sum(DEFAULT_LOAD_STEP_KPA))


def is_usual(step: Step) -> bool:
    return abs(stress_position(step)) < math.log(1.35)


def identity(sample: Sample, kind: str, value: float) -> Hashable:
    """Equal for a test that is given twice, whatever its id."""
    borehole, values = sample.label("borehole"), sample.values
    place = borehole, values.get("depth_m"), values.get(MOISTURE)
    inputs = () if borehole and "depth_m" in values else tuple(sorted(values.items()))
    return kind, f"{value:.4g}", place, inputs


def _specific_volume(sample: Sample) -> float:
    """1 + e: as measured, or else of saturated soil. Zero if nothing tells."""
    values = sample.values
    if voids := values.get("void_ratio"):
        return 1 + voids
    moisture = np.array(values.get(MOISTURE, 0.0))
    if dry := values.get("dry_density_g_cm3"):
        return float(particle_density(moisture)) / dry
    return 1 + float(saturated_void_ratio(moisture)) if MOISTURE in values else 0.0
