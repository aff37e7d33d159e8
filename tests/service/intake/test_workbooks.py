import datetime
import io
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from service import limits
from service.errors import Problem, TooLarge
from tests.support.files import entries, read, refusal, xlsx

W = "moisture_content_pct"
# One synthetic workbook as LibreOffice saves it: a title, a units row, and clay shown as percent.
SAVED = Path(__file__).with_name("saved")


def formatted(code, *cells):
    def edit(workbook):
        for cell in cells:
            workbook["Lab"][cell].number_format = code

    return edit


@pytest.mark.parametrize(("suffix", "units"), [("ods", {}), ("xls", {"Clay": "fraction"})])
def test_other_workbook_formats(suffix, units):
    records = read((SAVED / f"lab.{suffix}").read_bytes(), units=units).records
    assert records == [
        {"borehole": "BH1", W: 28.4, "clay_pct": 35, "shear_strength_kpa": 65.5},
        {"borehole": "12", W: 33.1, "clay_pct": 35, "shear_strength_kpa": 48},
    ]


def test_percent_formats_in_xls_are_named_as_the_cause():
    assert "formatted as percentages" in refusal((SAVED / "lab.xls").read_bytes()).detail


@pytest.mark.parametrize("code", ["0%", "0.0%", "#,##0.000 %"])
def test_a_cell_formatted_as_percent_is_read_as_shown(code):
    rows = [["w", "Clay"], [0.35, 40], [28, 0.29]]
    records = read(xlsx(Lab=rows, edit=formatted(code, "A2", "B3"))).records
    assert records == [{W: 35, "clay_pct": 40}, {W: 28, "clay_pct": 29}]


def test_a_percent_sign_that_is_only_printed_changes_nothing():
    assert read(xlsx(Lab=[["w"], [35]], edit=formatted('0.0"%"', "A2"))).records == [{W: 35}]


def test_dates_and_errors_are_named():
    rows = [["w", "e"], [30, datetime.date(2024, 5, 1)], [31, "#DIV/0!"], [32, True]]
    imported = read(xlsx(Lab=rows))
    assert imported.records == [{W: 30}, {W: 31}, {W: 32}]
    reasons = dict(entries(imported, "dropped"))
    assert "into a date" in reasons[2] and "spreadsheet error" in reasons[3]


def test_every_visible_sheet_with_samples_is_read():
    def hide(workbook):
        workbook["Old"].sheet_state = "hidden"

    sheets = {"Cover": [["Report"]], "A": [["w"], [30]], "Empty": [], "Old": [["w"], [99]]}
    imported = read(xlsx(**sheets, B=[[], [None, "LL", "MC"], [None, 50, 31]], edit=hide))
    assert imported.records == [{W: 30}, {W: 31, "liquid_limit_pct": 50}]
    assert {entry.sheet for entry in imported.report.entries} == {"Cover", "Old"}


def test_merged_cells():
    def merge(workbook):
        for cells in ("A1:A2", "B1:B2", "C1:D1", "A3:A4"):
            workbook["Lab"].merge_cells(cells)

    rows = [["Hole", "w (%)", "Limits"], [None, None, "LL", "PL"], ["BH1", 30, 50, 20], [None, 31]]
    first, second = read(xlsx(Lab=rows, edit=merge)).records
    assert first == {"borehole": "BH1", W: 30, "liquid_limit_pct": 50, "plastic_limit_pct": 20}
    assert second == {"borehole": "BH1", W: 31}


@pytest.mark.parametrize("cell", ["XFD1048576", "A900000", "ZZ3", "RZ190000"])
def test_one_far_away_cell_is_refused_by_name(cell):
    content = xlsx(Lab=[["w"], [30]], edit=lambda workbook: workbook["Lab"].__setitem__(cell, "x"))
    with pytest.raises(TooLarge, match=cell):
        read(content)


def test_a_far_away_cell_that_is_only_formatted_does_no_harm():
    assert read(xlsx(Lab=[["w"], [30]], edit=formatted("0.0", "XFD1048576"))).records == [{W: 30}]


def rewritten(content, member, change):
    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(result, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == member else old.read(name))
    return result.getvalue()


def test_a_row_repeated_without_end_in_ods_is_refused():
    repeated = b'<table:table-row table:number-rows-repeated="900000" '
    content = rewritten(
        (SAVED / "lab.ods").read_bytes(),
        "content.xml",
        lambda xml: xml.replace(b"<table:table-row ", repeated, 1),
    )
    with pytest.raises(TooLarge, match="rows"):
        read(content)


def test_the_unpacked_size_is_limited(monkeypatch):
    content = xlsx(Lab=[["w", "note"], [30, "x" * 30_000]])
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 3 * len(content))
    with pytest.raises(TooLarge, match="unpacks"):
        read(content)


WORKBOOK = xlsx(Lab=[["w", "LL"], [30, 50]])


@given(
    st.sampled_from([WORKBOOK, *(path.read_bytes() for path in sorted(SAVED.iterdir()))]),
    st.floats(0, 1),
    st.binary(max_size=8),
    st.booleans(),
)
def test_a_damaged_workbook_gives_records_or_a_message(content, share, junk, cut):
    place = int(len(content) * share)
    try:
        assert read(content[:place] + junk + (b"" if cut else content[place + len(junk) :])).records
    except Problem as problem:
        assert problem.detail
