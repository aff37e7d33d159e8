"""The compression coefficient a_v, from an oedometer test's load steps."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from service.intake.ags.rows import AgsRow, Groups
from service.intake.ags.specimens import (
    DRY,
    MOISTURE,
    WET,
    SampleKey,
    Specimen,
    SpecimenKey,
    by_specimen,
    first_value,
    in_sequence,
    is_remade,
    weighed,
)
from service.intake.journal import Log
from service.soil import phases
from service.soil.fields import QUANTITIES

COEFFICIENT, VOIDS = "compression_coefficient_per_mpa", "void_ratio"
_STRESS = "shear_strength_kpa"  # lends its units
_LOW_KPA, _HIGH_KPA = 100, 200


@dataclass(slots=True)
class _Step:
    row: AgsRow
    stress: float  # at its end
    follows: bool  # no increment is missing before it
    start_voids: float | None = None
    end_voids: float | None = None
    precise: bool = False  # whether `end_voids` has three decimals


def oedometer_specimens(groups: Groups, log: Log) -> Iterator[Specimen]:
    general = by_specimen(groups["CONG"], log)
    tests = _whole_tests(by_specimen(groups["CONS"], log))
    of_sample = {key.sample: rows for key, rows in reversed(general.items())}
    loaded_samples = {key.sample for key in tests}
    unloaded: dict[SpecimenKey, list[AgsRow]] = {
        key: [] for key in general if key.sample not in loaded_samples
    }
    for key, rows in (tests | unloaded).items():
        about = general.get(key) or of_sample.get(key.sample, [])
        line = (about or rows)[0].line
        if is_remade(about):
            reason = "The oedometer specimen was remoulded or recompacted."
            log.add("skipped", line, reason, COEFFICIENT)
            continue
        specimen = weighed(key, about, "CONG_MCI") if about else Specimen(key, line)
        steps = _steps(rows)
        initial = _initial_voids(specimen, about, steps)
        if initial:
            specimen.own[VOIDS] = initial
        if fault := _take_coefficient(specimen, steps, initial):
            log.add("skipped", line, fault, COEFFICIENT)
        yield specimen


def _whole_tests(tests: dict[SpecimenKey, list[AgsRow]]) -> dict[SpecimenKey, list[AgsRow]]:
    """Some exporters write each load step as a specimen of its own."""
    whole: dict[SpecimenKey, list[AgsRow]] = defaultdict(list)
    first_of_sample: dict[SampleKey, SpecimenKey] = {}
    for key, rows in tests.items():
        whole[first_of_sample.setdefault(key.sample, key) if len(rows) == 1 else key] += rows
    return whole


def _steps(rows: list[AgsRow]) -> list[_Step]:
    steps: list[_Step] = []
    last = None
    for number, row in in_sequence(rows, "CONS_INCN"):
        stress = row.number("CONS_INCF", _STRESS)
        if stress is not None and (number is None or number != last):
            steps.append(_Step(row, stress, number is None or last in (None, number - 1)))
            last = number
    starts, precise_starts = _void_ratios(steps, "CONS_IVR")
    ends, precise_ends = _void_ratios(steps, "CONS_INCE")
    if len(set(starts) - {None}) == 1:  # the initial void ratio, repeated in every row
        starts[1:] = [None] * (len(starts) - 1)
    for index, step in enumerate(steps):
        joined = index + 1 < len(steps) and steps[index + 1].follows
        following = starts[index + 1] if joined else None
        step.start_voids = starts[index]
        end = ends[index]
        # The next row's start often repeats this row's end with one more decimal.
        if following and (not end or (not precise_ends and abs(following - end) < 0.011)):
            step.end_voids, step.precise = following, precise_starts
        elif end:
            step.end_voids, step.precise = end, precise_ends
    return steps


def _void_ratios(steps: list[_Step], heading: str) -> tuple[list[float | None], bool]:
    """A column's values, and whether they have a third decimal that is more than padding."""
    values = [step.row.number(heading, VOIDS) for step in steps]
    if all(value is None or value.is_integer() for value in values):  # placeholders
        return [None] * len(steps), False
    values = [value if value and _is_possible(VOIDS, value) else None for value in values]
    return values, any(value != round(value, 2) for value in values if value)


def _is_possible(name: str, value: float) -> bool:
    return QUANTITIES[name].lowest <= value <= QUANTITIES[name].highest


def _initial_voids(specimen: Specimen, about: list[AgsRow], steps: list[_Step]) -> float | None:
    stated = first_value(about, "CONG_IVR", VOIDS) or (steps[0].start_voids if steps else None)
    values = specimen.sets.get("moisture", {}) | specimen.sets.get("density", {})
    dry = values.get(DRY)
    if not dry and WET in values and MOISTURE in values:
        dry = phases.dry_density(values[WET], values[MOISTURE])
    particle = next(filter(None, (row.number("CONG_PDEN", WET) for row in about)), None)
    computed = round(particle / dry - 1, 3) if particle and dry else 0
    if _is_possible(VOIDS, computed) and (not stated or (stated == 1 and abs(computed - 1) > 0.1)):
        return float(computed)
    return stated


def _take_coefficient(specimen: Specimen, steps: list[_Step], initial: float | None) -> str | None:
    """Gives the specimen a_v from the first-loading step nearest the range, or says why not."""
    candidates, greatest = [], 0.0
    for index, (before, step) in enumerate(itertools.pairwise(steps), 1):
        greatest = max(greatest, before.stress)
        if step.follows and step.stress > before.stress == greatest:
            middle = math.sqrt(before.stress * step.stress)
            if _LOW_KPA <= middle <= _HIGH_KPA:
                candidates.append((abs(math.log(middle**2 / (_LOW_KPA * _HIGH_KPA))), index))
    if not candidates:
        return f"The oedometer test has no first-loading step at {_LOW_KPA} to {_HIGH_KPA} kPa."
    index = min(candidates)[1]
    before, step = steps[index - 1], steps[index]
    start = before.end_voids or step.start_voids or _voids_after(steps[:index], initial)
    if before.precise and step.precise and start and step.end_voids:
        coefficient = (start - step.end_voids) / (step.stress - before.stress) * 1000
    elif start and (volume_change := step.row.number("CONS_INMV", COEFFICIENT)):
        coefficient = volume_change * (1 + start)
    else:
        return "The oedometer step has neither void ratios to three decimals, nor m_v and one."
    if not _is_possible(COEFFICIENT, coefficient):
        return f"The oedometer step gives a_v = {coefficient:.3g} 1/MPa, which is impossible."
    specimen.line, specimen.own[COEFFICIENT] = step.row.line, float(f"{coefficient:.4g}")
    return None


def _voids_after(steps: list[_Step], voids: float | None) -> float | None:
    """Follows m_v down from the initial void ratio, for a test that lists no later ones."""
    stress = 0.0
    for step in steps if voids else ():
        strain = (step.row.number("CONS_INMV", COEFFICIENT) or 0) * (step.stress - stress) / 1000
        voids, stress = (1 + (voids or 0)) * (1 - strain) - 1, step.stress
    return voids if voids and voids > 0 else None
