"""Files → a stored dataset, and a stored dataset → its investigation."""

from collections.abc import Sequence

from service.errors import InvalidInput
from service.ground.investigation import Investigation, Location
from service.ground.stored import locations_from_json, locations_to_json
from service.intake.importer import import_files
from service.intake.options import ImportOptions, Upload
from service.intake.report import FileReport, ImportReport
from service.store import Store
from service.store.datasets import DatasetContent


def read_dataset(uploads: Sequence[Upload], options: ImportOptions | None = None) -> DatasetContent:
    """The one place where a dataset's samples are checked. `store.datasets.add` keeps them."""
    imported = import_files(uploads, options)
    samples = imported.investigation.samples
    return DatasetContent(
        records=[sample.record for sample in samples],
        origins=[sample.origin for sample in samples],
        locations=locations_to_json(imported.investigation.locations),
        measurements=imported.measurements,
        report=imported.report.model_dump(mode="json"),
    )


def preview_dataset(uploads: Sequence[Upload], options: ImportOptions) -> ImportReport:
    return import_files(uploads, options).report


def load_investigation(store: Store, dataset_id: str) -> Investigation:
    samples = store.datasets.samples(dataset_id)
    stored = store.datasets.locations(dataset_id)
    if stored is not None:
        return Investigation(samples, locations_from_json(stored))
    # Version 1 kept no ground, but it kept the files.
    locations = {place.key: place for place in Investigation.of_samples(samples).locations}
    files = store.datasets.get(dataset_id).report.files
    for index, file in reversed(list(enumerate(files))):  # the first to log a borehole wins
        read = _locations_in(store.datasets.upload(dataset_id, index), file)
        locations |= {place.key: place for place in read}
    return Investigation(samples, list(locations.values()))


def _locations_in(upload: Upload, file: FileReport) -> list[Location]:
    """Read as it was then: the report tells which site, fields and units the user gave."""
    columns = [column for column in file.columns if column.field]
    options = ImportOptions(
        sites={upload.name: file.sites[0]} if len(file.sites) == 1 else {},
        mapping={column.heading: column.field for column in columns},
        units={column.heading: column.unit for column in columns if column.unit},
    )
    try:
        return import_files([upload], options).investigation.locations
    except InvalidInput:
        return []  # its samples still name their boreholes
