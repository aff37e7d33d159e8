"""Headings above headings, rows that are no samples, and labels that are written once."""

import pytest

from tests.support.files import entries, read, refusal, xlsx

W, SU, AV = "moisture_content_pct", "shear_strength_kpa", "compression_coefficient_per_mpa"
WET, DRY = "wet_density_g_cm3", "dry_density_g_cm3"


def values(imported, *names):
    return [tuple(record.get(name) for name in names) for record in imported.records]


@pytest.mark.parametrize(
    ("table", "record"),
    [
        ("Level (mOD),,w\nTop,Base,\n42,41.5,30", {}),
        (",Reduced level,\nw,From (m),To (m)\n30,42,41.5", {}),
        ("w,Groundwater,\n,Depth (m),Date\n30,2,x", {}),
        ("w,Ground level (m),Elevation (m)\n30,44,42.5", {"ground_level_m": 44, "depth_m": 1.5}),
        ("w,Depth (ft),\n,From,To\n30,10,12", {"depth_m": 3.048}),
        ("w,Depth below ground level (m),\n,Top,Base\n30,3,3.5", {"depth_m": 3}),
        ("w,Density (Mg/m3),\n,Bulk,Dry\n30,1.95,1.5", {WET: 1.95, DRY: 1.5}),
        (",Compaction,,\nw,Type,Dry density,w (%)\n30,2.5kg,1.8,15", {}),
        ("w,MCV test,\n,MCV,Bulk density\n30,9,2.05", {}),
        ("w,,Compaction,\n,Dry density,OMC,Rammer\n30,1.8,15,2.5kg", {}),
        ("Initial,,Final,\nw,e,w,e\n30,0.8,24,0.6", {"void_ratio": 0.8}),
        ("w,Hand vane (kPa),\n,Peak,Residual\n30,60,20", {"hand_vane_strength_kpa": 60}),
        ("w,Fall cone test,\n,Su (kPa),St\n30,20,4", {"fall_cone_strength_kpa": 20}),
        ("w,Shear box,\n,Strength (kPa),Angle\n30,20,28", {}),
        ("w,Remoulded,\n,Density,Su (kPa)\n30,1.9,20", {}),
        ("w,Grading,\n,Cu,Cc\n30,6,1.1", {}),
        ("Độ ẩm,Giới hạn chảy\nW,W\n%,%\n30,50", {"liquid_limit_pct": 50}),
        ("w,av\n%,1/MPa\n,10-2\n30,40", {AV: 0.4}),
        ("w,av,Remarks\n%,1/MPa,\n,x10-2,see log\n30,40,", {AV: 0.4}),
        ("w,av\n%,1/MPa\n,0.01\n30,40", {AV: 0.4}),
        ("Compaction and index tests\nw,Density\n30,1.9", {WET: 1.9}),
    ],
)
def test_the_heading_above_counts(table, record):
    assert read(table).records == [{W: 30, **record}]


def test_merged_cells_say_how_far_a_heading_reaches():
    rows = [[None, "Proctor"], ["Hole", "Dry density", "OMC", "w"], ["TP1", 1.8, 15, 30]]
    content = xlsx(Lab=rows, edit=lambda book: book["Lab"].merge_cells("B1:C1"))
    assert read(content).records == [{"borehole": "TP1", W: 30}]


def test_a_sheets_name_stands_above_its_columns():
    position = ["Hole", "Depth (m)"]
    sheets = {
        "Index": [[*position, "w"], ["BH1", 2, 30]],
        "CBR tests": [[*position, "w", "Bulk density"], ["BH1", 2, 16, 2.1]],
        "Hand vane": [[*position, "Su (kPa)"], ["BH1", 2, 60]],
    }
    assert read(xlsx(**sheets)).records == [
        {"borehole": "BH1", "depth_m": 2, W: 30, "hand_vane_strength_kpa": 60}
    ]


def test_a_multiplier_that_may_go_either_way_is_not_guessed():
    table = "w,Su (kPa) x10\n30,45\n"
    assert "multiply or divide" in refusal(table).detail
    assert read(table, units={"Su (kPa) x10": "0.1 kPa"}).records[0][SU] == 4.5


def test_a_compressibility_that_would_close_every_void_is_left_out():
    imported = read("w,e,av (cm2/kg)\n30,0.85,3.8\n")
    assert AV not in imported.records[0] and "multiplier" in entries(imported, "dropped")[0][1]


def test_an_impossible_void_ratio_costs_its_row():
    assert values(read("w,e,av (1/MPa)\n30,-4,\n31,0.8,0.3\n"), W) == [(31,)]


HEADER = "Sample,Depth (m),w,LL,Su (kPa)\n"
SAMPLES = "U1,2,31,48,41\nU2,4,36,52,33\nU3,6,44,62,22\n"


@pytest.mark.parametrize(
    "numbers",
    [
        "1,2,3,4,5",
        "(1),(2),(3),(4),(5)",
        "-1,-2,-3,-4,-5",
        "A,1,2,3,4",
        "1,2,5,6,8",
        "2,1,3,5,4",
        "1.0,2.0,3.0,4.0,5.0",
    ],
)
def test_the_columns_own_numbers_are_no_sample(numbers):
    assert read(f"{HEADER}{numbers}\n{SAMPLES}").records == read(HEADER + SAMPLES).records


@pytest.mark.parametrize(
    "row",
    [
        "Std. dev.,,6.6,7.2,9.5",
        "5% fractile,,26,42,16",
        "n = 3,,3,3,3",
        "Mean BH1,4,37,54,32",
        "Écart-type,1.6,6.6,7.2,9.5",
        "Átlag,4,37,54,32",  # a language that is not known: by its values
        "Szórás,,6.6,7.2,9.5",  # and by its place
        "Hajonta,2,6.6,7.2,9.5",
        ",Medio,37,54,32",
        ",,37,54,32",
        "Adopted,,35,50,25\n,,30,45,20",
    ],
)
def test_statistics_are_no_samples(row):
    imported = read(f"{HEADER}{SAMPLES}{row}\nU4,8,40,60,25\n")
    assert values(imported, "id") == [("U1",), ("U2",), ("U3",), ("U4",)]
    assert entries(imported, "skipped")[0][0] == 5


@pytest.mark.parametrize("row", ["U4,,40,60,25", "Bulk,8,40,60,25", ",8,40,60,25"])
def test_an_unusual_sample_is_still_one(row):
    assert len(read(f"{HEADER}{SAMPLES}{row}\n").records) == 4


@pytest.mark.parametrize(
    "table",
    [
        "Site,Hole,w\nAlder,BH1,30\n,,31\n,BH2,32\nBirch,BH1,33",
        'Site,Hole,w\nAlder,BH1,30\nditto,"""",31\nditto,BH2,32\nBirch,BH1,33',
        "Site: Alder\nHole,w\nBH1,30\n,31\nBH2,32\nSite: Birch\nBH1,33",
        "Project:,Ring road\nSite:,Alder\nid,w\nBH1\na,30\nb,31\nBH2\nc,32\nSite:,Birch\nBH1\nd,33",
        "Site: Alder; Borehole: BH1\nw,LL\n30,50\n31,50\n\nBorehole,BH2\nw,LL\n32,50\n\n"
        "Site:,Birch,,Hole:,BH1\nLL,w\n50,33",
    ],
)
def test_a_label_holds_until_another_is_written(table):
    assert values(read(table), "site", "borehole") == [
        ("Alder", "BH1"),
        ("Alder", "BH1"),
        ("Alder", "BH2"),
        ("Birch", "BH1"),
    ]


def test_a_total_in_the_column_of_sites_is_no_site():
    table = "Site,Hole,Depth (m),w\nRange,BH1,2,30\n,,4,31\n,,6,32\nTotal,,12,93\n"
    assert values(read(table), "site") == [("Range",)] * 3


def test_a_borehole_does_not_carry_over_to_another_site():
    assert values(read("Site,Hole,w\nAlder,BH1,30\nBirch,,31\n"), "borehole")[1] == (None,)


def test_a_title_gives_a_boreholes_position():
    table = "Borehole:,BH7,Ground level:,42.5 mOD\nEasting: 451200,Northing: 210300\n"
    (record,) = read(table + "Depth (m),w\n2,30\n").records
    assert record.items() >= {"borehole": "BH7", "ground_level_m": 42.5}.items()
    assert (record["easting_m"], record["northing_m"]) == (451200, 210300)


@pytest.mark.parametrize(
    ("names", "sites", "holes"),
    [
        (("BH1", "TP-2"), (None, None), ("BH1", "TP-2")),
        (("Borehole 3", "WS4 lab"), (None, None), ("Borehole 3", "WS4")),
        (("Mill Lane", "Quay"), ("Mill Lane", "Quay"), (None, None)),
        (("Sheet1", "Sheet2"), (None, None), (None, None)),
        (("Batch A", "Batch B"), (None, None), (None, None)),
        (("Clay", "Peat"), (None, None), (None, None)),
    ],
)
def test_a_sheets_name_may_be_a_label(names, sites, holes):
    sheets = {name: [["Depth (m)", "w"], [2, 30 + 5 * n]] for n, name in enumerate(names)}
    assert values(read(xlsx(**sheets)), "site", "borehole") == list(zip(sites, holes, strict=True))


def test_a_cover_sheet_names_the_site():
    content = xlsx(Cover=[["Site:", "Quay"], ["Client:", "Port"]], Lab=[["w"], [30]])
    assert read(content).records == [{"site": "Quay", W: 30}]


def test_a_mapping_passes_over_an_empty_column_of_the_same_name():
    table = "Vocht,Vocht\n[%],[-]\n212,\n64,\n"
    assert values(read(table, mapping={"Vocht": W}), W) == [(212,), (64,)]
