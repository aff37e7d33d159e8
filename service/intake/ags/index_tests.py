"""Moisture, density and limits, from the groups of either AGS version."""

from collections.abc import Iterator

from service.intake.ags.groups import Groups
from service.intake.ags.natural import natural
from service.intake.ags.rows import AgsRow
from service.intake.ags.specimens import Specimen, by_specimen, first_value, report_rivals, weighed
from service.intake.measures import LIQUID, PLASTIC, PLASTICITY_INDEX
from service.intake.spelling import means_non_plastic
from service.soil.sample import Record

_MOISTURE_HEADINGS = {"LNMC": "LNMC_MC", "LDEN": "LDEN_MC", "CLSS": "CLSS_NMC", "LLPL": ""}


def index_specimens(groups: Groups) -> Iterator[Specimen]:
    for group, moisture_heading in _MOISTURE_HEADINGS.items():
        compared = moisture_heading, f"{group}_BDEN", f"{group}_LL"
        for key, rows in by_specimen(natural(groups[group])).items():
            report_rivals(rows, *compared)
            specimen = weighed(key, rows, moisture_heading)
            if group in ("CLSS", "LLPL") and (limits := _limits(rows, group)):
                if passing := first_value(rows, f"{group}_425", "sand_pct"):
                    limits["passing_425_pct"] = passing
                specimen.sets["limits"] = limits
            yield specimen


def _limits(rows: list[AgsRow], group: str) -> Record:
    liquid = first_value(rows, f"{group}_LL", LIQUID)
    plastic = first_value(rows, f"{group}_PL", PLASTIC)
    if liquid and plastic:
        if plastic <= liquid:
            return {LIQUID: liquid, PLASTIC: plastic}
        reason = f"Plastic limit {plastic:g} is above liquid limit {liquid:g}."
        rows[0].report("dropped", reason, PLASTIC)
        return {}
    limits = {name: value for name, value in ((LIQUID, liquid), (PLASTIC, plastic)) if value}
    texts = (row.text(f"{group}_{name}") for row in rows for name in ("LL", "PL", "PI"))
    if not plastic and any(text and means_non_plastic(text) for text in texts):
        return {"non_plastic": True} | limits
    # The missing limit follows from the index, unless the index was computed from a blank.
    index = first_value(rows, f"{group}_PI", PLASTICITY_INDEX)
    if index and (not liquid or index < liquid - 1):
        limits[PLASTICITY_INDEX] = index
    return limits
