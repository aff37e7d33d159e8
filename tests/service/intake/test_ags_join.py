import pytest

from tests.support.files import at, entries, group, investigation, lab, read, strata

W, LL, PL = "moisture_content_pct", "liquid_limit_pct", "plastic_limit_pct"
SU, AV = "shear_strength_kpa", "compression_coefficient_per_mpa"
TEST = lab("TRIT", "TRIT_IMC TRIT_CU", (at(5, depth=5.1), 30, 60))


def values(field, *texts, **options):
    return [record[field] for record in read(*texts, **options).records if field in record]


def test_limits_are_taken_in_order_of_kinship():
    lenders = [
        (at(5, specimen="b", depth=5.4), 51, 20),
        (at(5, "2", "B", depth=5.3), 52, 20),
        (at(5.2, "3", "D"), 53, 20),
        (at(4.1, "4", "D"), 54, 20),
        (at(6.2, "5", "D"), 55, 20),
        (at(5, hole="BH2"), 56, 20),
    ]
    for first, expected in enumerate([[51], [52], [53], [54], []]):
        imported = read(TEST + lab("LLPL", "LLPL_LL LLPL_PL", *reversed(lenders[first:])))
        assert [record[LL] for record in imported.records if LL in record] == expected
        assert len(entries(imported, "borrowed")) == (first in (1, 2, 3))


def test_nothing_is_borrowed_across_a_stratum_boundary():
    limits = lab("LLPL", "LLPL_LL LLPL_PL", (at(5.5, "2"), 40, 20), (at(4.3, "3"), 60, 25))
    assert values(LL, TEST + limits + strata((0, 5.4, "CLAY"), (5.4, 9, "SILT"))) == [60]


def test_borrowed_limits_that_give_a_liquidity_index_above_five_are_dropped():
    imported = read(TEST + lab("LLPL", "LLPL_LL LLPL_PL", (at(5.5, "2"), 19, 17)))
    assert LL not in imported.records[0]
    assert "liquidity index of 6.5" in entries(imported, "dropped")[0][1]


@pytest.mark.parametrize("heading", ["LDEN_BDEN", "LDEN_DDEN"])
def test_a_borrowed_density_that_leaves_no_room_for_the_water_is_dropped(heading):
    sound, dense = (read(TEST + lab("LDEN", heading, (at(5.5, "2"), d))) for d in (1.5, 2.2))
    assert [name for name in sound.records[0] if "density" in name]
    assert not [name for name in dense.records[0] if "density" in name]
    assert "its density would give a saturation of" in entries(dense, "dropped")[0][1]


def test_the_report_names_the_lender_and_its_line():
    text = investigation()
    line, reason = entries(read(text), "borrowed")[0]
    lender = text.splitlines().index('"DATA","BH1","2.5","2","D","","","52","23"') + 1
    assert "25.4" in text.splitlines()[line - 1]
    assert f"limits from BH1 2.50 m D2 (line {lender})" in reason


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ((27, "NP"), {LL: 27, "non_plastic": True}),
        ((0, 0), {}),
        ((">130", 40), {PL: 40}),
        ((20, 50), {}),
    ],
)
def test_dirty_limits_cost_the_limits_and_not_the_test(cells, expected):
    (record,) = read(TEST + lab("LLPL", "LLPL_LL LLPL_PL", (at(5), *cells))).records
    assert record[SU] == 60
    assert {name: record[name] for name in (LL, PL, "non_plastic") if name in record} == expected


@pytest.mark.parametrize(("density", "expected"), [(19.6133, [2]), (4.26, []), ("n.d.", [])])
def test_density_is_checked_by_value(density, expected):
    row = (at(5), 30, density, "1,069")
    text = lab("TRIT", "TRIT_IMC TRIT_BDEN TRIT_DEVF", row, units={"TRIT_BDEN": "Mg/m3"})
    assert (values("wet_density_g_cm3", text), values(SU, text)) == (expected, [534.5])


@pytest.mark.parametrize(("stated", "depth"), [(5.2, 5.2), (0.2, 5), (9, 5), ("5.20-5.65", 5.2)])
def test_specimen_depth(stated, depth):
    assert values("depth_m", lab("LNMC", "LNMC_MC", (at(5, depth=stated), 20))) == [depth]


def test_grading_from_a_curve_is_interpolated_in_log_size():
    points = [(20, 100), (0.001, 10), (0.004, 30), (0.063, 55), (2, 90)]
    curve = lab("GRAT", "GRAT_SIZE GRAT_PERP", *((at(5), *point) for point in points))
    (record,) = read(TEST + curve).records
    assert (record["sand_pct"], record["silt_pct"], record["clay_pct"]) == (35, 35, 20)
    sieved = lab("GRAT", "GRAT_SIZE GRAT_PERP", (at(5), 0.063, 55), (at(5), 2, 90))
    assert (values("sand_pct", TEST + sieved), values("clay_pct", TEST + sieved)) == ([35], [])
    summary = lab("GRAG", "GRAG_SAND GRAG_SILT GRAG_CLAY", (at(5), 33, 36, 21))
    assert values("sand_pct", TEST + curve + summary) == [33]


@pytest.mark.parametrize(
    ("kind", "condition", "pore_pressure", "first_stage", "cause"),
    [
        ("CU", "", "", 100, "consolidated"),
        ("", "", 300, 100, "consolidated"),
        ("UU", "Remoulded", "", 100, "remoulded"),
        ("UUM", "", "", "Unsuitable", "first stage"),
    ],
)
def test_unfit_triaxial_tests_are_left_out(kind, condition, pore_pressure, first_stage, cause):
    stages = [(at(9), 1, 20, first_stage, pore_pressure), (at(9), 2, 20, 150, pore_pressure)]
    imported = read(
        lab("TRIG", "TRIG_TYPE TRIG_COND", (at(9), kind, condition), version=3)
        + lab("TRIX", "TRIX_TESN TRIX_MC TRIX_DEVF TRIX_PWPI", *stages, version=3)
        + lab("CLSS", "CLSS_NMC", (at(1), 20), version=3)
    )
    assert all(SU not in record for record in imported.records)
    assert cause in entries(imported, "skipped")[0][1]


def test_vane_strength_is_chosen_instead_of_triaxial():
    field = [["BH1", 5.5, 44], ["BH1", 5.6, ">130"], ["BH1", 20, 50]]
    text = TEST + lab("LVAN", "LVAN_VNPK LVAN_MC", (at(8), 35, 41))
    text += group("IVAN", "LOCA_ID IVAN_DPTH IVAN_IVAN", *field)
    assert values(SU, text) == [60]
    imported = read(text, strength_test="vane")
    assert [(r[W], r.get(SU)) for r in imported.records] == [(30, None), (30, 44), (41, 35)]
    assert "vane" in imported.measurements["shear-strength"]
    assert "No moisture" in entries(imported, "skipped")[0][1]


def loading(*points):
    return [(number, "", stress, voids, "") for number, (stress, voids) in enumerate(points, 1)]


# Each step: CONS_INCN, CONS_IVR, CONS_INCF, CONS_INCE, CONS_INMV
OEDOMETER = {
    "next row has one more decimal": (
        [(1, 0.8, 100, 0.78, 9), (2, 0.781, 200, 0.75, 9), (3, 0.746, 400, 0.7, 9)],
        0.35,
    ),
    "two decimals": ([(1, "", 100, "0.780", 0.1), (2, "", 200, "0.750", 0.2)], 0.2 * 1.78),
    "out of order": ([(10, "", 200, 0.746, ""), (9, "", 100, 0.781, "")], 0.35),
    "reload loop": (loading((100, 0.781), (200, 0.746), (100, 0.751), (200, 0.744)), 0.35),
    "first loading after a loop": (
        loading((100, 0.785), (50, 0.79), (100, 0.781), (200, 0.746)),
        0.35,
    ),
    "placeholders": ([(1, 1, 100, 1, 0.1), (2, 1, 200, 1, 0.2)], 0.2 * 1.8 * 0.99),
    "initial ratio repeated": (
        [(1, 0.803, 100, 0.78, 0.1), (2, 0.803, 200, 0.75, 0.2), (3, 0.803, 400, 0.7, 0.1)],
        0.2 * 1.78,
    ),
    "out of range": ([(1, "", 200, 0.781, 0.1), (2, "", 400, 0.746, 0.1)], None),
    "a step is missing": ([(1, "", 50, 0.801, 0.1), (3, "", 200, 0.746, 0.1)], None),
    "swelling": ([(1, "", 100, 0.781, ""), (2, "", 200, 0.792, "")], None),
}


@pytest.mark.parametrize("split", [False, True], ids=["whole", "a specimen a step"])
@pytest.mark.parametrize(("steps", "expected"), OEDOMETER.values(), ids=OEDOMETER)
def test_compression_coefficient(steps, expected, split):
    rows = [(at(4, specimen=step[0] if split else ""), *step) for step in steps]
    text = lab("CONG", "CONG_MCI CONG_DDEN CONG_PDEN", (at(4), 30, 1.5, "#2.70"))
    imported = read(text + lab("CONS", "CONS_INCN CONS_IVR CONS_INCF CONS_INCE CONS_INMV", *rows))
    (record,) = imported.records
    assert record.get(AV) == (expected and pytest.approx(expected, rel=1e-3))
    assert record["void_ratio"] == pytest.approx(0.8, abs=0.005)
    assert bool(entries(imported, "skipped")) == (expected is None)


def test_a_test_in_two_files_counts_once_even_when_rounded():
    compilation = investigation(3, "All phases").replace('"25.4"', '"25"')
    assert values(SU, investigation(), compilation) == [65]
    assert values(AV, investigation(), compilation) == [0.35]
    same_hole_name = investigation(project="Elsewhere").replace('"130"', '"140"')
    assert values(SU, investigation(), same_hole_name) == [65, 70]


def test_each_project_is_a_site_that_can_be_named_or_merged():
    texts = [investigation(project=name).replace("BH1", name) for name in ("North", "South")]
    assert set(values("site", *texts)) == {"North", "South"}
    assert set(values("site", *texts, sites={"North": "Bridge", "file2": "Bridge"})) == {"Bridge"}
