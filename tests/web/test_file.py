import io
import re
from xml.etree import ElementTree

import openpyxl
from playwright.sync_api import expect

from tests.support.browser import choose_file, downloaded, fits_a_phone
from tests.support.files import investigation, xlsx


def open_file(page, name, content):
    page.goto("/#/file")
    choose_file(page, re.compile("Choose a(nother)? file"), name, content)


def region(page, name):
    return page.get_by_role("region", name=re.compile(f"^{name}$"))


def table_rows(page):
    rows = region(page, "samples").locator("tr")
    expect(rows.first).to_be_visible()
    heads, *body = rows.evaluate_all("rows => rows.map(r => [...r.cells].map(c => c.innerText))")
    return [dict(zip([head.split("\n")[0] for head in heads], row, strict=True)) for row in body]


def stiff_site():
    """Synthetic clay, all of it far stronger than its moisture suggests."""
    lines = [f"BH{n % 4},{2 + n},{30 + n % 5},{400 + 10 * n}" for n in range(12)]
    return "\n".join(["borehole,depth_m,moisture_content_pct,shear_strength_kpa", *lines])


def test_an_ags_file_gives_a_report_a_profile_and_a_workbook(page):
    open_file(page, "mill.ags", investigation().replace("BH1", "<script>"))

    expect(region(page, "File")).to_contain_text("AGS4 · Mill Lane")
    page.get_by_text("Import report and columns").click()
    expect(region(page, "entries")).to_contain_text("Borrowed")
    profile = page.get_by_role("img", name="Depth profile of <script>")
    expect(profile.locator(".band")).to_have_count(1)
    expect(profile.locator(".measured")).to_have_text(["2 m: measured 65 kPa"])
    expect(profile.locator(".refused")).to_have_count(1)
    marks = profile.locator("g").evaluate_all("all => all.map(g => [g.getBBox().y, g.textContent])")
    assert [text.split()[0] for _, text in sorted(marks)] == ["2", "2.5", "4"]
    rows = table_rows(page)
    assert {row["Borehole"] for row in rows} == {"<script>"}
    assert [row["Depth"] for row in rows if "no undrained value" in row["Remarks"]] == ["7.00"]
    expect(page.locator("main script")).to_have_count(0)
    assert fits_a_phone(page)
    picture = ElementTree.parse(downloaded(page, "Save the profile of <script>").path()).getroot()
    assert {"<script>", "A prediction is not a characteristic value."} <= set(picture.itertext())
    assert picture.find(".//*[@class='measured']").get("fill") == "rgb(194, 87, 12)"

    page.get_by_label("Predict", exact=True).select_option("Compression coefficient")
    expect(profile.locator(".measured")).to_have_text(["4 m: measured 0.35 MPa⁻¹"])
    download = downloaded(page, "Download Excel")
    assert download.suggested_filename == "mill-compression-coefficient.xlsx"
    sheet = openpyxl.load_workbook(io.BytesIO(download.path().read_bytes())).worksheets[0]
    assert sum("<script>" in row for row in sheet.values) == len(rows)


def test_a_column_and_its_unit_are_mended_on_the_page(visit, page):
    visit.allow("422")
    lines = [["Hole", "Depth (m)", "Reading A", "Su"], ["A", 3, 25, 0.8], ["A", 5, 31, 0.5]]
    open_file(page, "lab.xlsx", xlsx(Lab=lines))

    expect(page.get_by_role("alert")).to_contain_text("Say below what its columns hold")
    page.get_by_label("Read Reading A as").select_option("Moisture content")
    expect(page.get_by_role("alert")).to_contain_text("unit is not stated")
    page.get_by_label("Unit of Su").select_option("kgf/cm2")
    assert [(row["w"], row["Measured"]) for row in table_rows(page)] == [
        ("25", "78.5"),
        ("31", "49"),
    ]

    page.get_by_role("button", name="Keep as a dataset").click()
    page.get_by_role("link", name="train on it").click()
    expect(page.get_by_label("Target")).to_contain_text("Shear strength (2 tests)")


def test_calibration_reaches_the_table_and_the_download_but_not_the_next_file(page, service):
    open_file(page, "quay.csv", stiff_site())
    before = table_rows(page)
    with page.expect_response("**/calibrate") as response:
        page.get_by_role("button", name="Calibrate", exact=True).click()
    model = response.value.json()
    step = model["lineage"][-1]

    panel = region(page, "Calibration")
    expect(panel).to_contain_text("the download now use the calibrated model")
    expect(panel).to_contain_text(
        re.compile(f"{step['error_before']:.3f}.*{step['error_after']:.3f}")
    )
    expect(panel).to_contain_text("on tests left out, one borehole")
    after = table_rows(page)
    assert all(
        float(b["Predicted"]) > float(a["Predicted"]) for a, b in zip(before, after, strict=True)
    )
    expected = service.client.post(
        "/predict/shear-strength/file",
        params={"model": model["id"]},
        files={"file": ("quay.csv", stiff_site())},
    )
    assert downloaded(page, "CSV").path().read_bytes() == expected.content

    open_file(page, "elsewhere.csv", stiff_site())
    expect(panel).to_contain_text("Calibrate to the site")
    assert table_rows(page) == before


def test_of_several_sites_one_is_calibrated_and_shown(page):
    page.goto("/#/file")
    page.get_by_role("button", name="Try the synthetic example").click()
    page.get_by_label("Site to calibrate to").select_option("Synthetic site 2")
    page.get_by_role("button", name="Calibrate", exact=True).click()
    expect(region(page, "Calibration")).to_contain_text("Only this site is shown")
    assert all(row["Borehole"].startswith("BH2-") for row in table_rows(page))

    page.get_by_role("button", name="Undo the calibration").click()
    expect(page.get_by_label("Site to calibrate to")).to_be_visible()
    expect(page.get_by_label("Model").locator(":checked")).to_contain_text("(default)")


def test_vane_tests_are_recorded_as_vane_tests(page):
    open_file(page, "vanes.csv", stiff_site())
    page.get_by_text("Import report and columns").click()
    page.get_by_label("Take strength from").select_option("Vane")
    expect(region(page, "Profiles")).to_contain_text(
        "own results are: Peak undrained strength in a vane"
    )
    page.get_by_role("button", name="Calibrate", exact=True).click()
    expect(region(page, "Profiles")).to_contain_text("Predicted: Peak undrained strength in a vane")


def test_an_unreadable_file_says_what_to_do(visit, page):
    visit.allow("422")
    open_file(page, "scan.pdf", "%PDF-1.7 and so on")
    expect(page.get_by_role("alert")).to_contain_text("Choose another file")
    expect(page.get_by_role("button", name="Download Excel")).to_be_hidden()


def test_hundreds_of_real_boreholes_are_paged_and_found(page, real_data):
    open_file(page, "C2030.ags", (real_data / "ags" / "C2030.ags").read_bytes())
    profiles = region(page, "Profiles")
    expect(profiles).to_contain_text(re.compile(r"1 to 8 of \d{3} boreholes"))
    assert page.locator("main *").count() < 5000
    page.get_by_role("button", name="Next boreholes").click()
    expect(profiles).to_contain_text("9 to 16 of")

    name = profiles.locator("figcaption strong").last.inner_text()
    page.get_by_label("Find a borehole").fill(name.lower())
    assert all(name in row["Borehole"] for row in table_rows(page))
    expect(page.get_by_role("img", name=f"Depth profile of {name}", exact=True)).to_be_visible()
