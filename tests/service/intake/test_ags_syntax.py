import pytest
from hypothesis import given
from hypothesis import strategies as st

from service import limits
from service.errors import Problem, TooLarge
from service.soil.checking import check_samples
from tests.support.files import at, entries, group, investigation, lab, read, refusal

W = "moisture_content_pct"
PLACE = {"site": "Mill Lane", "borehole": "BH1"}
LIMITS = {"liquid_limit_pct": 52, "plastic_limit_pct": 23, "soil_type": "clay"}
RECORDS = [
    {"id": "BH1 2.00 m U1", **PLACE, "depth_m": 2, W: 25.4, **LIMITS}
    | {"wet_density_g_cm3": 1.98, "shear_strength_kpa": 65},
    {"id": "BH1 2.50 m D2", **PLACE, "depth_m": 2.5, W: 27, **LIMITS, "wet_density_g_cm3": 1.98},
    {"id": "BH1 4.00 m U3", **PLACE, "depth_m": 4, W: 30, "soil_type": "clay", "void_ratio": 0.821}
    | {"wet_density_g_cm3": 1.92, "compression_coefficient_per_mpa": 0.35},
    {"id": "BH1 7.00 m B4", **PLACE, "depth_m": 7, W: 14, "soil_type": "sand"},
]

DIRT = {
    "clean": lambda text: text,
    "Unix lines": lambda text: text.replace("\r\n", "\n"),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "not UTF-8": lambda text: text.encode().replace(b"Firm", b"Firm 20\xb0 \x81"),
    "line breaks in a value": lambda text: text.replace("Firm brown ", "Firm\r\n\r\nbrown\n"),
    "line break ends a value": lambda text: text.replace('CLAY"', 'CLAY\r\n"'),
    "stray quote": lambda text: text.replace("Firm brown", 'Firm 2" brown'),
    "quotes and a comma": lambda text: text.replace("Firm brown", '""Firm"",""brown""'),
    "saved by a spreadsheet": lambda text: text.replace('"', "").replace("\r\n", ",,,\r\n"),
    "damage in another group": lambda text: text + group("ISPT", "A B", ["1"]) + '"DATA","\x1a',
}


@pytest.mark.parametrize("version", [3, 4])
@pytest.mark.parametrize("dirt", DIRT.values(), ids=DIRT)
def test_both_versions_give_the_same_samples_through_dirt(version, dirt):
    imported = read(dirt(investigation(version)))
    assert imported.records == RECORDS
    assert imported.report.files[0].format == f"AGS{version}"
    assert imported.report.files[0].tests == {"shear-strength": 1, "compression-coefficient": 1}
    assert "triaxial" in imported.measurements["shear-strength"]
    assert imported.report.files[0].measurements == imported.measurements


def test_ags3_continuations_and_dictionary():
    text = (
        '"**DICT"\n"*DICT_TYPE","*DICT_GRP"\n"GROUP","CLSS"\n\n'
        '"**GEOL"\n"*HOLE_ID","*GEOL_TOP","*GEOL_BASE","*GEOL_DESC"\n'
        '"BH1","0","9","Dense clayey SA"\n"<CONT>","","","ND"\n\n'
        '"**CLSS"\n"*HOLE_ID","*SAMP_TOP",\n"*CLSS_NMC","*?CLSS_BDEN"\n'
        '"<UNITS>","ft","%",\n"kg/m3"\n"BH1","10","21",""\n"<CONT>","","","1900"\n'
    )
    (record,) = read(text).records
    assert (
        record.items() >= {"depth_m": 3.048, "wet_density_g_cm3": 1.9, "soil_type": "sand"}.items()
    )


@pytest.mark.parametrize("version", [3, 4])
def test_a_bad_line_costs_that_line(version):
    text = investigation(version).replace('"7","4","B",', '"7","4",')
    imported = read(text)
    assert imported.records == RECORDS[:3]
    ((line, reason),) = entries(imported, "skipped")
    assert '"7","4",' in text.splitlines()[line - 1] and "headings" in reason


def test_rows_are_never_read_under_the_group_before_a_lost_group_line():
    text = lab("LNMC", "LNMC_MC", (at(1), 20)) + lab("LLPL", "LLPL_LL", (at(5), 60))
    assert [record[W] for record in read(text.replace('"GROUP","LLPL"', "")).records] == [20]


def test_an_unknown_unit_is_not_guessed():
    text = lab("TRIT", "TRIT_IMC TRIT_CU", (at(1), 20, 2), units={"TRIT_CU": "kg"})
    assert "shear_strength_kpa" not in read(text).records[0]
    assert '{"TRIT_CU": "kPa"}' in entries(read(text), "dropped")[0][1]
    assert read(text, units={"TRIT_CU": "kgf/cm2"}).records[0]["shear_strength_kpa"] == 196.133
    assert read(text.replace('"kg"', '"kN/m"')).records[0]["shear_strength_kpa"] == 2


def test_a_file_with_no_usable_test_says_why():
    assert "no triaxial or oedometer" in refusal(group("PROJ", "PROJ_ID", ["1"])).detail
    consolidated = lab("TRIG", "TRIG_TYPE", (at(1), "CU")) + lab("TRIT", "TRIT_IMC", (at(1), 20))
    assert "consolidated (1)" in read(consolidated).report.files[0].note


def test_the_lines_of_tests_are_limited(monkeypatch):
    monkeypatch.setattr(limits, "AGS_LINES", 20)
    with pytest.raises(TooLarge):
        read(investigation())


JUNK = st.sampled_from(
    ['"', ",", '","', "\n", "\r", "\0", "-", "0", "1e308", "nan", "<CONT>", "*", '"HEADING",', ""]
) | st.text(max_size=4, alphabet=st.characters(codec="utf-8"))
DAMAGE = st.lists(st.tuples(st.floats(0, 1), st.integers(0, 30), JUNK), min_size=1, max_size=8)


def survives(text, **options):
    try:
        imported = read(text, **options)
    except Problem as problem:
        return problem.detail and problem.extra["report"]["files"]
    return check_samples(imported.records) and imported.report.model_dump_json()


@given(st.sampled_from([3, 4]), DAMAGE)
def test_damaged_text_gives_a_report_or_a_message(version, damage):
    text = investigation(version)
    for share, length, junk in damage:
        place = int(len(text) * share)
        text = text[:place] + junk + text[place + length :]
    assert survives(text)


@given(st.sampled_from([3, 4]), st.data())
def test_any_values_give_a_report_or_a_message(version, data):
    cells = investigation(version).split('"')
    numbers = [index for index, cell in enumerate(cells) if cell[:1].isdigit()]
    for index in data.draw(st.lists(st.sampled_from(numbers), min_size=1, max_size=10)):
        cells[index] = str(data.draw(st.floats() | st.integers(-2, 300) | st.just("")))
    assert survives('"'.join(cells))
