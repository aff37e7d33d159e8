import pytest

from tests.support.files import at, entries, group, lab, read

EAST, NORTH = 451_230.4, 262_870.1


def project(name, east=EAST, north=NORTH, *, level=40, grid="", number=None, moisture=20, step=30):
    """Holes BH1 to BH3 in a row, each with a sample."""
    holes = [[f"BH{n}", east + step * n, north, level, grid] for n in (1, 2, 3)]
    return "".join(
        [
            group("PROJ", "PROJ_ID PROJ_NAME", [number or name[:1], name]),
            group("LOCA", "LOCA_ID LOCA_NATE LOCA_NATN LOCA_GL LOCA_GREF", *holes),
            lab("LNMC", "LNMC_MC", *((at(2, hole=hole[0]), moisture) for hole in holes)),
        ]
    )


def sites(*files, **options):
    return read(*files, **options).investigation.sites


def test_phases_are_merged_reported_and_their_namesake_holes_kept_apart():
    first = project("Quayside Phase 1", number="J100")
    imported = read(first, project("Quayside Phase 2", north=NORTH + 60, number="J200"))
    assert imported.investigation.sites == ["Quayside"]
    (merged,) = imported.report.merged_sites
    assert merged.phases == ["Quayside Phase 1", "Quayside Phase 2"]
    northings = {record["borehole"]: record["northing_m"] for record in imported.records}
    assert (len(northings), northings["BH1"], northings["BH1 (J200)"]) == (6, NORTH, NORTH + 60)
    assert [each.name for each in imported.investigation.locations] == list(northings)
    assert imported.records[3]["ags_keys"]["LOCA_ID"] == "BH1"
    assert len(entries(imported, "note")) == 3


def test_coordinates_alone_merge_projects_with_unlike_names():
    assert len(sites(project("Depot"), project("Retail Park", north=NORTH + 90))) == 1


def test_one_hole_in_two_files_is_one_hole():
    imported = read(project("Depot"), project("All data", east=EAST + 0.4))
    assert (len(imported.investigation.locations), len(imported.records)) == (3, 3)


def test_holes_of_one_project_name_are_told_apart_too():
    imported = read(project("Depot"), project("Depot", north=NORTH + 60, moisture=30))
    assert len(imported.investigation.locations) == 6


STRANGERS = {
    "far apart": ({}, {"north": NORTH + 2000}),
    "zeros": [{"east": 0, "north": 0, "step": 0}] * 2,
    "one placeholder for every hole": [{"step": 0}] * 2,
    "nines": [{"east": 999_999, "north": 999_999, "step": 0}] * 2,
    "a local grid": [{"east": 1000, "north": 5000}] * 2,
    "a local grid with a false origin": [{"east": 100_050, "north": 200_020}] * 2,
    "a grid named local": [{"grid": "LOCAL"}] * 2,
    "degrees": [{"east": -1.5, "north": 52.3, "step": 0.001}] * 2,
    "two national grids": ({"grid": "OSGB"}, {"grid": "OSI"}),
    "other levels": ({}, {"level": 140}),
}


@pytest.mark.parametrize(("one", "other"), STRANGERS.values(), ids=STRANGERS)
def test_strangers_are_not_merged(one, other):
    imported = read(
        project("Proposed site at Ash", **one), project("Proposed site at Elm", **other)
    )
    assert (len(imported.investigation.sites), len(imported.records)) == (2, 6)
    assert imported.report.merged_sites == []


def test_a_site_that_the_user_names_is_never_merged():
    files = project("Depot"), project("Retail Park", north=NORTH + 90)
    assert sites(*files, sites={"Depot": "Depot"}) == ["Depot", "Retail Park"]
