"""The site's test results for one parameter. Each counts once, under a key that lasts."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace

from service.site.definition import SiteDefinition
from service.site.edits import exclusions
from service.site.layout import Layout, Spot
from service.site.logs import SPT_REACH_M
from service.site.parameters import PARAMETERS, Parameter
from service.soil.correlations import STROUD_KPA_PER_BLOW
from service.soil.details import DEFAULT_LOAD_STEP_KPA
from service.soil.measurements import STRENGTH_TESTS
from service.soil.phases import PARTICLE_DENSITY
from service.soil.quantities import MOISTURE, SPT_N
from service.soil.sample import Sample

SPT, OEDOMETER, OTHER_STEP = "spt", "oedometer", "oedometer_other_step"
KIND_LABELS = {name: test.label for name, test in STRENGTH_TESTS.items()} | {
    SPT: f"SPT, as {STROUD_KPA_PER_BLOW} N",
    OEDOMETER: "Oedometer",
    OTHER_STEP: "Oedometer (another load step)",
}
# Quick index tests: they inform an estimate, but no characteristic value rests on them alone.
INDICATIVE = frozenset({SPT, "hand_vane", "penetrometer"})
BEDDING_BELOW_KPA = 50.0  # a step that starts lower measures bedding and swelling
_LEAST_BLOWS = 0.5  # rods that sink under their own weight still have a logarithm
_A_V, _M_V = "compression_coefficient_per_mpa", "mv_m2_per_mn"

Step = tuple[float, float]


@dataclass(frozen=True, slots=True)
class Observation:
    key: str
    kind: str
    value: float
    spot: Spot
    lower_bound: bool = False
    step: Step = DEFAULT_LOAD_STEP_KPA


class Findings:
    """A site's ground, with what was measured in it and what the engineer has excluded."""

    def __init__(self, definition: SiteDefinition) -> None:
        self.constants = definition.constants
        self.layout = Layout(definition.investigation, definition.edits)
        spts = [*_logged_spts(self.layout), *_samples_spts(self.layout)]
        self.observations = {
            name: _distinct(self.layout.spots, parameter) + (spts if parameter.is_strength else [])
            for name, parameter in PARAMETERS.items()
        }
        keys = {each.key for found in self.observations.values() for each in found}
        keys |= {self.layout.spt_key(log, spt) for log in self.layout.logs for spt in log.spts}
        self.excluded = exclusions(definition.edits, keys)
        self._forget([each for each in spts if each.key in self.excluded])

    def _forget(self, spts: list[Observation]) -> None:
        """An excluded SPT is no input either."""
        for log in self.layout.logs if self.excluded else ():
            kept = [s for s in log.spts if self.layout.spt_key(log, s) not in self.excluded]
            log.location = replace(log.location, spts=kept)
        drives = defaultdict(list)
        for spt in spts:
            drives[_drive(spt.spot)].append(spt.spot.depth or 0)
        for spot in self.layout.spots if drives else ():
            reach = 2 * SPT_REACH_M if spot.log else 0
            if any(
                abs(depth - (spot.depth or 0)) <= reach for depth in drives.get(_drive(spot), ())
            ):
                values = {name: v for name, v in spot.sample.values.items() if name != SPT_N}
                spot.sample = replace(spot.sample, values=values)


def pooled(tests: list[Observation]) -> list[Observation]:
    """Quick readings repeated at one place tell little more than their middle one."""
    places: dict[Hashable, list[Observation]] = {}
    for test in tests:
        spot = test.spot
        is_repeatable = test.kind in INDICATIVE and spot.log and spot.depth is not None
        place = (test.kind, spot.borehole, spot.depth) if is_repeatable else test.key
        places.setdefault(place, []).append(test)
    by_value = (sorted(alike, key=lambda each: each.value) for alike in places.values())
    return [alike[(len(alike) - 1) // 2] for alike in by_value]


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
        if step["stress_from_kpa"] >= BEDDING_BELOW_KPA and (wanted in step or volume):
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
    if dry := values.get("dry_density_g_cm3"):
        return PARTICLE_DENSITY / dry
    return 1 + PARTICLE_DENSITY * values[MOISTURE] / 100 if MOISTURE in values else 0.0


def _distinct(spots: list[Spot], parameter: Parameter) -> list[Observation]:
    found: dict[Hashable, Observation] = {}
    for spot in spots:
        for kind, value, step in results_of(spot.sample, parameter):
            # One key covers all that an oedometer specimen gave, so one exclusion does too.
            key = f"{spot.key}-{kind if parameter.is_strength else OEDOMETER}"
            observation = Observation(key, kind, value, spot, step=step)
            found.setdefault(identity(spot.sample, kind, value), observation)
    return list(found.values())


def _spt(key: str, blows: float, spot: Spot, is_refusal: bool) -> Observation:
    return Observation(key, SPT, STROUD_KPA_PER_BLOW * max(blows, _LEAST_BLOWS), spot, is_refusal)


def _logged_spts(layout: Layout) -> Iterator[Observation]:
    for log in layout.logs:
        for spt in {spt.depth_m: spt for spt in log.spts}.values():
            if layer := log.layer_of(spt):
                spot = layout.spot_in_log(log, layer, spt.depth_m)
                spot.sample.values[SPT_N] = spt.n
                yield _spt(layout.spt_key(log, spt), spt.n, spot, spt.refusal)


def _samples_spts(layout: Layout) -> Iterator[Observation]:
    """Where a borehole lists no SPTs. Neighbouring samples often carry the N of one drive."""
    latest: dict[Hashable, float] = {}
    for spot in sorted(layout.spots, key=lambda each: each.depth or 0):
        blows, depth = spot.sample.values.get(SPT_N), spot.depth or 0
        if blows is None or (spot.log and spot.log.spts):
            continue
        if depth - latest.get(_drive(spot), -math.inf) > (SPT_REACH_M if spot.log else 0):
            latest[_drive(spot)] = depth
            is_refusal = spot.sample.details.get("spt_refusal", False)
            yield _spt(f"{spot.key}-{SPT}", blows, replace(spot), is_refusal)


def _drive(spot: Spot) -> Hashable:
    return spot.borehole, spot.sample.values.get(SPT_N)
