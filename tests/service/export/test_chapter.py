import html
import io
import re
from dataclasses import replace

import docx
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from service.examples import SYNTHETIC_SITE
from service.export.chapter import CHAPTER_FORMATS, write_chapter
from service.export.chapter.blocks import Figure, Table
from service.export.chapter.contents import contents
from service.export.chapter.units import ChapterUnits, significant
from service.intake.importer import import_files
from service.intake.options import Upload
from service.site.definition import SiteDefinition
from service.soil.units import KPA_PER_PSF
from tests.support.sites import borehole, chapter_of, site, starters, till_tests

MARKUP, FORMULA = "<script>alert(1)</script> & $x^$", "=1+1"


def of_records(*records, **options):
    return chapter_of(site(records, locations=[], targets=None), **options)


@pytest.fixture(scope="module")
def chapter():
    upload = Upload(SYNTHETIC_SITE.name, SYNTHETIC_SITE.read_bytes())
    return chapter_of(SiteDefinition(import_files([upload]).investigation, starters()))


@pytest.fixture(scope="module")
def awkward():
    soil = {"borehole": MARKUP, "moisture_content_pct": 20, "consistency": "firm"}
    limits = {"liquid_limit_pct": 40, "plastic_limit_pct": 20, "easting_m": 5, "northing_m": 9}
    return of_records(
        {**soil, **limits, "stratum": MARKUP, "depth_m": 2, "shear_strength_kpa": 50},
        {**soil, "stratum": FORMULA, "depth_m": 6},
        name=FORMULA,
    )


def tables(chapter):
    blocks = [block for block in contents(chapter) if isinstance(block, Table)]
    return {block.caption.partition(". ")[2]: block for block in blocks}


def text_of(chapter, format):
    content = write_chapter(chapter, format)
    if format == "docx":
        body = docx.Document(io.BytesIO(content)).element.body
        return "".join(node.text or "" for node in body.xpath(".//w:t"))
    if format == "xlsx":
        sheets = openpyxl.load_workbook(io.BytesIO(content))
        cells = [cell for sheet in sheets for row in sheet for cell in row]
        return " ".join(cell.value for cell in cells if cell.data_type == "s")
    return html.unescape(re.sub(r"<[^>]*>", "", content.decode()))


def words(chapter):
    """All of its text, with no figure drawn."""
    return " ".join(b.caption if isinstance(b, Figure) else str(b) for b in contents(chapter))


def till(chapter):
    strata = chapter.analysis.parameters["shear-strength"].strata
    return next(each for each in strata if each.name == "Glacial Till")


def test_the_chapter_draws_the_plan_the_plasticity_chart_and_each_clay(chapter):
    captions = " ".join(b.caption for b in contents(chapter) if isinstance(b, Figure))
    for expected in ("Location plan", "Plasticity chart", "Alluvium: m_v against depth and level"):
        assert expected in captions
    assert "Glacial Till: su against depth and level" in captions
    assert "River Terrace" not in captions
    pictures = docx.Document(io.BytesIO(write_chapter(chapter, "docx"))).inline_shapes
    assert len(pictures) == captions.count("Figure")


def test_the_parameter_table_is_in_the_users_units_and_rounded_to_the_safe_side(chapter):
    in_psf = replace(chapter, units=ChapterUnits.chosen("psf", None))
    found = tables(in_psf)
    row = next(r for r in found["Undrained shear strength, su (psf)"].rows if "Till" in r[0])
    exact = till(chapter).characteristic.mean / KPA_PER_PSF
    assert 0.9 * exact < float(row[3].replace(",", "")) <= exact
    assert "Coefficient of volume compressibility, m_v (ft²/kip)" in found
    assert not re.search(r"\d (kPa|m)\b|\((kPa|m)\)", words(in_psf))


def test_the_workbook_holds_the_values_as_numbers(chapter):
    sheet = openpyxl.load_workbook(io.BytesIO(write_chapter(chapter, "xlsx")))["Parameters"]
    header, *rows = sheet.values
    row = dict(zip(header, next(r for r in rows if r[:2] == ("Glacial Till", "su")), strict=True))
    assert row["Characteristic mean"] == pytest.approx(till(chapter).characteristic.mean)
    assert row["Tests alone: local"] == pytest.approx(till(chapter).tests_alone.local)


def test_a_textbook_bound_that_is_too_wide_is_withheld_from_the_table_and_the_workbook():
    pair = of_records(*({"depth_m": 5, "shear_strength_kpa": each} for each in (50, 100)))
    assert tables(pair)["Undrained shear strength, su (kPa)"].rows[0][5:] == ["7.9", "Too wide"]
    sheet = openpyxl.load_workbook(io.BytesIO(write_chapter(pair, "xlsx")))["Parameters"]
    header, row, *_ = sheet.values
    assert row[header.index("Tests alone: mean")] == pytest.approx(7.93, abs=0.01)
    assert row[header.index("Tests alone: local")] == "Too wide"


def test_an_untested_stratum_is_never_among_the_characteristic_values(awkward):
    listing = [
        name
        for name, table in tables(awkward).items()
        if FORMULA in next(zip(*table.rows, strict=True))
    ]
    assert any(name.startswith("Preliminary") for name in listing)
    assert not any("Characteristic mean" in tables(awkward)[name].header for name in listing)


def test_peat_too_uncertain_for_an_estimate_is_not_passed_over_as_harmless():
    peat = of_records({"borehole": "BH1", "depth_m": 2, "description": "Brown PEAT", "spt_n": 3})
    assert not all(found.strata[0].mean for _, found in peat.design_results())
    text = words(peat)
    assert "Too uncertain: test it" in text
    assert "do not apply" not in text


@pytest.mark.parametrize("format", ["html", "docx", "xlsx"])
def test_every_format_carries_the_caveats_and_keeps_users_text_as_text(awkward, format):
    text = text_of(awkward, format)
    assert MARKUP in text
    assert FORMULA in text
    for caveat in ("adopts", "no correction", "bound"):
        assert caveat in text


@pytest.mark.parametrize(
    "record",
    [
        {"moisture_content_pct": 20},
        {"shear_strength_kpa": 40, "stratum": "粘土"},
        {"spt_n": 0, "borehole": 1, "depth_m": 0, "soil_type": "clay"},
        {"spt_n": 20, "borehole": "BH1", "depth_m": 3, "soil_type": "sand"},
    ],
)
def test_the_barest_site_still_gives_a_chapter(record):
    bare = of_records(record)
    assert all(write_chapter(bare, format) for format in CHAPTER_FORMATS)


def test_logs_with_no_sample_give_preliminary_estimates_in_every_format():
    logged = chapter_of(site([], locations=[borehole(0, blows=lambda depth: 20)], targets=None))
    preliminary, *_ = tables(logged).values()
    assert preliminary.caption.startswith("Table 1. Preliminary")
    assert [row[0] for row in preliminary.rows] == ["Alluvium", "Till"]
    assert "1 location, no sample and 8 SPTs" in words(logged)
    for format in CHAPTER_FORMATS:
        assert "Till" in text_of(logged, format)


@given(st.floats(1e-4, 1e6))
def test_rounding_never_crosses_to_the_unsafe_side(number):
    lower, upper = (float(significant(number, s).replace(",", "")) for s in ("lower", "upper"))
    assert 0.9 * number <= lower <= number * (1 + 1e-9)
    assert number * (1 - 1e-9) <= upper <= 1.11 * number


def test_a_chapter_in_feet_leaves_a_boreholes_name_as_it_is():
    tests = till_tests(12)
    tests[5] |= {"borehole": "CH 120 m", "stratum": "Till", "shear_strength_kpa": 5}
    assert "in “CH 120 m” at 36 ft" in words(chapter_of(site(tests), unit="psf"))


@pytest.mark.parametrize("format", ["docx", "xlsx"])
def test_a_character_that_xml_forbids_breaks_no_chapter(format):
    name = "Till\uffff"
    record = {"stratum": name, "borehole": name, "consistency": "firm", "shear_strength_kpa": 50}
    assert "Till" in text_of(of_records(record, name=name), format)
