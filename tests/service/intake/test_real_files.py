"""The importer against 65 real AGS files, and two tables that another program drew from them."""

import csv
import statistics
from collections import Counter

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
W, SU = "moisture_content_pct", "shear_strength_kpa"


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
            if record["ags_keys"]["LOCA_ID"] == row["borehole"]
            and abs(record["depth_m"] - depth) < 0.011
        ]
        if here:
            match = min(
                here, key=lambda r: (abs(r.get(W, 0) - float(row[W])), abs(r[field] - target))
            )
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


def test_most_triaxial_tests_have_their_place_and_evidence(imported):
    tests = [record for record in imported.records if "shear_strength_kpa" in record]
    for name, share in {"consistency": 0.93, "spt_n": 0.65, "easting_m": 0.9}.items():
        assert sum(name in record for record in tests) >= share * len(tests), name


@pytest.mark.parametrize(
    ("file", "hole", "depth", "expected"),
    [
        ("132028", "BBH32", 5.5, {SU: 149}),
        ("FINAL_06", "BH01", 6.6, {SU: 232, "reported_strength_kpa": 276}),
        ("19-0952", "PBH02", 6.05, {SU: 110, W: None}),
    ],
)
def test_tests_that_were_once_misread(imported, file, hole, depth, expected):
    (record,) = (
        sample.record
        for sample in imported.investigation.samples
        if sample.origin["file"].startswith(file) and SU in sample.record
        if (sample.record["ags_keys"]["LOCA_ID"], sample.record["depth_m"]) == (hole, depth)
    )
    assert {name: record.get(name) for name in expected} == pytest.approx(expected, abs=0.5)


def test_the_phases_of_real_sites_are_merged(imported):
    phases = {merged.site.split()[0]: len(merged.phases) for merged in imported.report.merged_sites}
    expected = {"Portadown": 3, "Forth": 6, "Sighthill": 2, "BRIDLINGTON": 2, "A90": 2}
    assert phases == expected | {"Newry": 2, "Dalziel": 2}


def test_a_real_site_has_a_short_list_of_units(imported):
    units = Counter(unit.site for unit in imported.report.geological_units)
    assert max(units.values()) <= 25 and statistics.median(units.values()) <= 8


def test_the_real_dataset_survives_export(imported):
    records = imported.records[::10]
    assert read(records_to_csv(records)).records == records
