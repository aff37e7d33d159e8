import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.files import at, entries, lab, read, values

AV, MV = "compression_coefficient_per_mpa", "mv_m2_per_mn"
STEP_HEADINGS = "CONS_INCN CONS_IVR CONS_INCF CONS_INCE CONS_INMV"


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
    imported = read(text + lab("CONS", STEP_HEADINGS, *rows))
    (record,) = imported.records
    assert record.get(AV) == (expected and pytest.approx(expected, rel=1e-3))
    assert record["void_ratio"] == pytest.approx(0.8, abs=0.005)
    said = [entry for entry in imported.report.entries if entry.field == AV]
    assert bool(said) == (expected is None)


def oedometer(*points, depth=4, initial=1.2):
    general = lab("CONG", "CONG_MCI CONG_IVR", (at(depth), 44, initial))
    return general + lab("CONS", STEP_HEADINGS, *((at(depth), *step) for step in loading(*points)))


def test_every_first_loading_step_is_kept_with_its_stresses():
    points = [(50, 1.181), (100, 1.151), (50, 1.157), (100, 1.149), (400, 0.999), (25, 1.08)]
    (steps,) = values("load_steps", oedometer(*points, initial=1.201))
    assert [(s["stress_from_kpa"], s["stress_to_kpa"]) for s in steps] == [
        (0, 50),
        (50, 100),
        (100, 400),
    ]
    assert [step[AV] for step in steps] == pytest.approx([0.4, 0.6, 0.5])
    assert [step[MV] for step in steps] == pytest.approx(
        [0.4 / 2.201, 0.6 / 2.181, 0.5 / 2.149], 1e-3
    )


@pytest.mark.parametrize("heading", ["CONG_IVR", "CONS_IVR"])
def test_an_initial_void_ratio_is_as_precise_as_it_is_written(heading):
    def first_step(initial):
        general, start = (initial, "") if heading == "CONG_IVR" else ("", initial)
        text = lab("CONG", "CONG_MCI CONG_IVR", (at(4), 18, general))
        return read(text + lab("CONS", STEP_HEADINGS, (at(4), 1, start, 50, "0.478", "")))

    (step,) = first_step("0.490").records[0]["load_steps"]
    assert (step["stress_to_kpa"], step[AV], step[MV]) == (50, 0.24, 0.1611)
    rounded = first_step("0.49")
    assert "load_steps" not in rounded.records[0]
    assert "three decimals" in entries(rounded, "dropped")[0][1]


@pytest.mark.parametrize("stated", ["", "1.000"], ids=["none", "a placeholder"])
def test_a_void_ratio_computed_from_densities_yields_to_the_laboratory_s_m_v(stated):
    text = lab("CONG", "CONG_DDEN CONG_PDEN CONG_IVR", (at(4), 1.78, 2.65, stated))
    (record,) = read(text + lab("CONS", STEP_HEADINGS, (at(4), 1, "", 25, 0.488, 0.14))).records
    assert (record["void_ratio"], record["load_steps"][0][MV]) == (0.489, 0.14)


@given(st.floats(0.1, 0.8), st.sampled_from([25, 50, 100]))
def test_the_compression_index_is_the_virgin_line_s_slope(index, yield_stress):
    def voids(stress):
        reloading = 0.03 * math.log10(min(stress, yield_stress) / 10)
        return round(1.2001 - reloading - index * max(math.log10(stress / yield_stress), 0), 4)

    points = [(stress, voids(stress)) for stress in (12.5, 25, 50, 100, 200, 400)]
    assert values("compression_index", oedometer(*points)) == [pytest.approx(index, rel=0.01)]


def test_no_compression_index_short_of_the_virgin_line():
    steepening = [(50, 1.191), (100, 1.181), (200, 1.161), (400, 1.101)]
    assert values("compression_index", oedometer(*steepening)) == []
    straight = [(25, 1.191), (50, 1.181), (100, 1.171), (200, 1.161)]
    assert values("compression_index", oedometer(*straight, depth=2))
    assert values("compression_index", oedometer(*straight, depth=30)) == []


@pytest.mark.parametrize(
    ("stated", "stresses"),
    [("100 to 200", (100, 200)), ("50-100kPa", (50, 100)), ("p'0 to p'0 + 100", (36, 136))],
)
def test_an_ags3_summary_m_v_is_a_step_over_its_stated_range(stated, stresses):
    row = (at(3), 30, 0.8, 0.25, stated)
    (record,) = read(lab("CONG", "CONG_MCI CONG_IVR CONG_INCM CONG_INCD", row, version=3)).records
    (step,) = record["load_steps"]
    assert (step["stress_from_kpa"], step["stress_to_kpa"]) == pytest.approx(stresses, abs=5)
    assert (step[MV], step[AV]) == (0.25, 0.45)
    assert record.get(AV) == (0.45 if stated == "100 to 200" else None)


def test_an_m_v_with_no_range_is_named_and_not_guessed():
    imported = read(lab("CONG", "CONG_MCI CONG_INCM", (at(6), 30, 0.25), version=3))
    assert "load_steps" not in imported.records[0]
    assert "0.25 m2/MN" in entries(imported, "dropped")[0][1]
