"""The importer against 65 real AGS files, and two tables that another program drew from them."""

import csv

import pytest

from service.export.delimited import records_to_csv
from service.intake.importer import import_files
from service.intake.options import Upload
from service.soil.checking import check_samples
from tests.support.files import read

TABLES = {
    "shear_strength.csv": "shear_strength_kpa",
    "compression_coefficient.csv": "compression_coefficient_per_mpa",
}
W = "moisture_content_pct"


@pytest.fixture(scope="module")
def imported(real_data):
    paths = sorted((real_data / "ags").iterdir())
    return import_files([Upload(path.name, path.read_bytes()) for path in paths])


def reference(real_data, table):
    with (real_data / table).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_every_file_gives_tests_or_says_why_not(imported):
    files = imported.report.files
    assert len(files) == 65
    assert {file.format for file in files} == {"AGS3", "AGS4"}
    assert all(any(file.tests.values()) != bool(file.note) for file in files)
    assert imported.report.unread_files == []
    assert len(check_samples(imported.records)) == sum(file.samples for file in files)


@pytest.mark.parametrize(("table", "field"), TABLES.items())
def test_the_reference_rows_are_found(imported, real_data, table, field):
    rows = reference(real_data, table)
    unmatched = [record for record in imported.records if field in record]
    pairs = []
    for row in rows:
        depth, target = float(row["depth_m"]), float(row[field])
        here = [
            record
            for record in unmatched
            if record["borehole"] == row["borehole"] and abs(record["depth_m"] - depth) < 0.011
        ]
        if here:
            match = min(here, key=lambda r: (abs(r[W] - float(row[W])), abs(r[field] - target)))
            unmatched.remove(match)
            pairs.append((match, row))
    assert len(pairs) >= 0.97 * len(rows)
    assert len(unmatched) <= 0.05 * len(rows)
    for name in (field, W, "wet_density_g_cm3", "liquid_limit_pct", "clay_pct"):
        stated = [(record.get(name), float(row[name])) for record, row in pairs if row[name]]
        slack = 0.05 if name == "clay_pct" else 0  # the importer gives one decimal
        agreeing = sum(
            ours == pytest.approx(theirs, rel=0.02, abs=slack) for ours, theirs in stated
        )
        assert agreeing >= 0.97 * len(stated), name


@pytest.mark.parametrize(("table", "field"), TABLES.items())
def test_the_reference_tables_import_whole(real_data, table, field):
    records = read((real_data / table).read_bytes()).records
    assert [r[field] for r in records] == [float(row[field]) for row in reference(real_data, table)]


def test_the_real_dataset_survives_export(imported):
    assert read(records_to_csv(imported.records)).records == imported.records
