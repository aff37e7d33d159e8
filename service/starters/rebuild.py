"""Rebuilds the starter models from the British Geological Survey's AGS files.

python -m service.starters.rebuild FOLDER_OF_AGS_FILES
"""

import sys
from collections.abc import Sequence
from pathlib import Path

from service.intake.importer import Imported, import_files
from service.intake.options import ImportOptions, Upload
from service.model.document import ModelDocument
from service.progress import ignore_progress
from service.soil.checking import check_samples
from service.starters import FOLDER
from service.training.spec import TrainingSpec
from service.training.train import train_model

ATTRIBUTION = (
    "Contains data supplied by Natural Environment Research Council. Contains public sector "
    "information licensed under the Open Government Licence v3.0."
)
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


def import_sites(uploads: Sequence[Upload]) -> Imported:
    projects = [file.project for file in import_files(uploads).report.files if file.project]
    sites = {
        project: site
        for project in projects
        for words, site in _SAME_GROUND.items()
        if words in project.casefold()
    }
    return import_files(uploads, ImportOptions(sites=sites))


def build_starters(folder: Path) -> list[ModelDocument]:
    paths = sorted(path for path in folder.iterdir() if path.suffix.lower() == ".ags")
    imported = import_sites([Upload(path.name, path.read_bytes()) for path in paths])
    samples = check_samples(imported.records)
    documents = []
    for target, measurement in imported.measurements.items():
        spec = TrainingSpec(target=target, measurement=measurement)
        document = train_model(spec, samples, ignore_progress).document
        provenance = document.provenance.model_copy(update={"attribution": ATTRIBUTION})
        documents.append(document.model_copy(update={"provenance": provenance}))
    return documents


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    for starter in build_starters(Path(sys.argv[1])):
        path = FOLDER / f"{starter.target}.json"
        path.write_text(starter.model_dump_json() + "\n", encoding="utf-8")
        tests, sites = starter.provenance.rows, starter.provenance.sites
        print(f"{path.name}: {tests} tests, {sites} sites. {starter.baselines.verdict}")
