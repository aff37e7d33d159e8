"""The real, openly licensed tests that the starters are trained on."""

import csv
from pathlib import Path

from service.intake.importer import import_files
from service.intake.options import Upload
from service.soil.checking import check_sample, restore_sample
from service.soil.fields import QUANTITIES
from service.soil.sample import Record, Sample, same_name
from service.soil.units import GRAVITY_M_S2

UK_CREDIT = (
    "Contains data supplied by Natural Environment Research Council. Contains public sector "
    "information licensed under the Open Government Licence v3.0."
)
FINNISH_CREDIT = (
    "Finnish clays from the FI-CLAY/14/856 database of Löfman and Korkiala-Tanttu "
    "(doi 10.5281/zenodo.5040083), CC BY 4.0."
)
FINNISH_FILE = "finnish_soft_clay.csv"
FALL_CONE = "fall_cone_strength_kpa"
# Projects whose names share one of these were in the same ground, and are held out together.
_SAME_GROUND = {
    "balmedie": "Balmedie",
    "bridlington": "Bridlington",
    "forth replacement": "Forth",
    "frc ": "Forth",
    "motherwell": "Motherwell",
    "newry": "Newry",
    "portadown": "Portadown",
    "sighthill": "Sighthill",
}


def uk_samples(folder: Path) -> list[Sample]:
    """Those with a strength or an oedometer test, through the same importer as an upload."""
    paths = sorted(path for path in (folder / "ags").iterdir() if path.suffix.lower() == ".ags")
    imported = import_files([Upload(path.name, path.read_bytes()) for path in paths])
    return [
        restore_sample(
            sample.record | {"site": ground_of(str(sample.labels["site"]))}, sample.origin
        )
        for sample in imported.investigation.samples
        if sample.measured or sample.load_steps
    ]


def finnish_samples(folder: Path) -> list[Sample]:
    with (folder / FINNISH_FILE).open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    samples, seen = [], set()
    for row in rows:
        record: Record = {"site": row["site"], "borehole": row["borehole"], "soil_type": "clay"}
        record |= {name: float(cell) for name, cell in row.items() if cell and name in QUANTITIES}
        if weight := row["unit_weight_kn_m3"]:
            record["wet_density_g_cm3"] = float(weight) / GRAVITY_M_S2
        # Neighbouring specimens repeat one fall-cone test, which counts once.
        test = row["site"], row[FALL_CONE], row["liquid_limit_pct"]
        if test in seen:
            record.pop(FALL_CONE, None)
        seen.add(test)
        samples.append(check_sample(record))
    return samples


def ground_of(site: str) -> str:
    """The name that a site is held out under."""
    return next((name for words, name in _SAME_GROUND.items() if words in same_name(site)), site)
