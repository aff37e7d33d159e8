"""Undrained strength, from triaxial tests or from vane tests."""

from collections.abc import Iterator

from service.intake.ags.rows import AgsRow, Groups
from service.intake.ags.specimens import (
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
from service.soil.fields import RESULTS

STRENGTH = "shear_strength_kpa"
_MOISTURE_HEADINGS = {"TRIT": "TRIT_IMC", "TRIX": "TRIX_MC", "TRIG": ""}
_VANE_HEADINGS = {"LVAN": "LVAN_VNPK", "CLSS": "CLSS_VNPK"}


def triaxial_specimens(groups: Groups, wanted: bool, log: Log) -> Iterator[Specimen]:
    """Specimens whose strength is unusable, or not `wanted`, still give moisture and density."""
    general = by_specimen(groups["TRIG"], log)
    staged = by_specimen([*groups["TRIT"], *groups["TRIX"]], log)
    of_sample = {key.sample: rows for key, rows in reversed(general.items())}
    staged_samples = {key.sample for key in staged}
    unstaged = {key: rows for key, rows in general.items() if key.sample not in staged_samples}
    for key, rows in (staged | unstaged).items():
        about = general.get(key) or of_sample.get(key.sample, [])
        if is_remade(about):
            if wanted:
                reason = "The triaxial specimen was remoulded or recompacted."
                log.add("skipped", rows[0].line, reason, STRENGTH)
            continue
        stages = in_sequence(rows, f"{rows[0].group}_TESN")
        specimen = weighed(key, [row for _, row in stages], _MOISTURE_HEADINGS[rows[0].group])
        if wanted and (fault := _take_strength(specimen, stages, about, general.get(key, []))):
            log.add("skipped", specimen.line, fault, STRENGTH)
        yield specimen


def _take_strength(
    specimen: Specimen,
    stages: list[tuple[int | None, AgsRow]],
    about: list[AgsRow],
    summary: list[AgsRow],
) -> str | None:
    """Gives the specimen its first stage's strength, or says why not."""
    kind = next((text.upper() for row in about if (text := row.text("TRIG_TYPE"))), "")
    pressures = (
        row.number(heading, STRENGTH) for _, row in stages for heading in ("TRIX_PWPI", "TRIX_PWPF")
    )
    if kind.startswith("C") or (not kind.startswith(("U", "Q")) and any(pressures)):
        return "The triaxial test was consolidated."
    for position, (number, row) in enumerate(stages):
        if strength := _stage_strength(row):
            later = number and number > 1 and (position or len(stages) > 1)
            if later and kind.endswith("M"):
                return "The first stage of the multistage test has no usable strength."
            specimen.line, specimen.own[STRENGTH] = row.line, strength
            return None
    if strength := first_value(summary, "TRIG_CU", STRENGTH):
        specimen.own[STRENGTH] = strength
        return None
    return "The triaxial test has no usable strength."


def _stage_strength(row: AgsRow) -> float | None:
    if strength := row.value(f"{row.group}_CU", STRENGTH):
        return strength
    half = (row.number(f"{row.group}_DEVF", STRENGTH) or 0) / 2
    return half if RESULTS[STRENGTH].lowest <= half <= RESULTS[STRENGTH].highest else None


def vane_specimens(groups: Groups, wanted: bool, log: Log) -> Iterator[Specimen]:
    for group, heading in _VANE_HEADINGS.items():
        tested = [row for row in groups[group] if row.text(heading)]
        for key, rows in by_specimen(tested, log).items():
            specimen = weighed(key, rows, "LVAN_MC")
            if wanted and (strength := first_value(rows, heading, STRENGTH)):
                specimen.own[STRENGTH] = strength
            yield specimen
    for row in groups["IVAN"] if wanted else ():
        hole, depth = row.text("LOCA_ID"), row.value("IVAN_DPTH", "depth_m")
        if not (strength := row.value("IVAN_IVAN", STRENGTH)):
            continue
        if hole and depth is not None:
            sample = SampleKey(hole, depth, f" {row.text('IVAN_TESN')}", "field vane")
            yield Specimen(SpecimenKey(sample, "", depth), row.line, own={STRENGTH: strength})
        else:
            log.add("skipped", row.line, "The vane test names no hole or no depth.", STRENGTH)
