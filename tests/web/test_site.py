"""Looking at a site. Its data is synthetic, but for the one test that names a real file."""

import re

import pytest
from playwright.sync_api import expect

from service.examples import SYNTHETIC_SITE
from tests.support.browser import (
    button,
    chart,
    downloaded,
    drop_files,
    fits_a_phone,
    open_tab,
    region,
    saved_picture,
    table_rows,
)
from tests.support.files import strata

pytestmark = pytest.mark.shared_tab

TILL = "Glacial Till"
TWO_SITES = """site,borehole,depth_m,moisture_content_pct,Cu
North,A,2,30,40
North,B,4,28,55
South,C,3,22,90
"""


def selected(page):
    chips = page.get_by_role("group", name="Selected boreholes").locator(".chip")
    return [text.removesuffix(" ×") for text in chips.all_inner_texts()]


def select_boreholes(page, *names):
    for name in names:
        page.get_by_label("Select a borehole by name").fill(name)
        page.keyboard.press("Enter")


def click_on(page, mark):
    mark.scroll_into_view_if_needed()
    box = mark.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def test_a_drop_shows_the_plan_and_the_services_values_at_once(page, service):
    page.goto("/#/sites")
    drop_files(region(page, "New site"), {"quay.ags": SYNTHETIC_SITE.read_bytes()})

    expect(chart(page, "Plan of the boreholes").locator(".hole")).to_have_count(8)
    path = re.search(r"#(/sites/[\w-]+)", page.url)[1]
    results = service.client.get(f"{path}/parameters").json()
    rows = table_rows(page, "strata")
    chapter = service.client.get(f"{path}/report").text
    assert [row["Stratum"] for row in rows] == [each["name"] for each in results["strata"]]
    for row, stratum in zip(rows, results["strata"], strict=True):
        if bounds := stratum["characteristic"]:
            assert 0.9 * bounds["mean"] < float(row["Characteristic"]) <= bounds["mean"]
            assert 0.9 * bounds["local"] < float(row["Local"]) <= bounds["local"]
            assert f">{row['Mean']}<" in chapter
        else:
            assert row["Characteristic"] == "Does not apply"
    assert {bool(stratum["characteristic"]) for stratum in results["strata"]} == {True, False}
    expect(region(page, "Limits")).to_contain_text(results["caveats"][-1])
    assert fits_a_phone(page)


def test_the_address_holds_what_is_shown_in_the_users_units(page, service, site):
    page.get_by_label("Parameter", exact=True).select_option("volume-compressibility")
    page.get_by_label("Unit of coefficient of volume").select_option("ft2/kip")
    page.get_by_label("Unit of depth").select_option("ft")
    button(region(page, "strata"), "Alluvium").click()
    page.get_by_label("Against").select_option("Level")
    select_boreholes(page, "bh3")
    page.reload()

    expect(chart(page, "Evidence in Alluvium")).to_contain_text("Level (ft)")
    assert selected(page) == ["BH3"]
    query = {"target": "volume-compressibility", "unit": "ft2/kip"}
    bound = service.client.get(f"{site}/parameters", params=query).json()["strata"][1]
    row = table_rows(page, "strata")[1]
    upper = bound["characteristic"]["mean"]
    assert upper <= float(row["Characteristic"]) < 1.1 * upper
    base = service.client.get(site).json()["strata"][1]["base_m"]
    assert row["Depth"].endswith(f"to {base / 0.3048:.2f}")


def test_the_plan_and_the_plot_select_together(page, service, site):
    button(region(page, "strata"), TILL).click()
    plot, plan = chart(page, f"Evidence in {TILL}"), chart(page, "Plan of the boreholes")
    evidence = service.client.get(f"{site}/evidence").json()["evidence"]
    own = [point for point in evidence if point["stratum"] == TILL]
    expect(plot.locator(".test, .inferred")).to_have_count(len(own))
    expect(plot.locator(".mean-line, .cautious-line, .local-line")).to_have_count(3)

    click_on(page, plot.locator(".test").first)
    [name] = selected(page)
    expect(plot.get_by_role("status")).to_contain_text(re.compile(f"Sample .*{name}, .* m deep"))
    expect(plan.locator(".selected")).to_have_count(1)

    click_on(page, plan.locator(".hole").first)
    both = selected(page)
    assert len(both) == 2
    marks = sum(point["borehole"] in both for point in own)
    expect(plot.locator(".chosen :is(.test, .inferred)")).to_have_count(marks)
    assert {row["Borehole"] for row in table_rows(page, "tests")} == set(both)

    box = plan.bounding_box()
    page.mouse.move(box["x"] + 3, box["y"] + 3)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] - 3)
    page.mouse.up()
    assert sorted(selected(page)) == ["BH1", "BH2", "BH5", "BH6"]

    name, _, words = saved_picture(page, "Save the plot")
    assert name == f"Synthetic site {TILL} shear-strength by depth.svg"
    assert all(part in words for part in ("Characteristic mean", "Triaxial", "revision 1"))


def test_a_log_stands_beside_its_profile_and_a_section_puts_logs_at_their_levels(
    page, service, site
):
    holes = {h["name"]: h for h in service.client.get(f"{site}/ground").json()["boreholes"]}
    select_boreholes(page, "BH4", "BH1", "BH2")
    open_tab(page, "Borehole")
    log = chart(page, "Log and profile of BH2")
    expect(log.locator(".layer")).to_have_count(4)
    expect(log.locator(".band")).to_have_count(2)  # the gravel parts the two clays
    descriptions = [row["Description"] for row in table_rows(page, "layers")]
    assert descriptions == [layer["description"] for layer in holes["BH2"]["layers"]]
    assert fits_a_phone(page)

    open_tab(page, "Section")
    button(page, "Order them along a line").click()
    names = selected(page)
    assert names == ["BH1", "BH2", "BH4"]
    layers = chart(page, "Section").locator(".layer")
    tops = [float(layers.nth(4 * index).get_attribute("y")) for index in range(3)]
    per_metre = float(layers.first.get_attribute("height")) / holes["BH1"]["layers"][0]["base_m"]
    falls = [holes["BH1"]["ground_level_m"] - holes[name]["ground_level_m"] for name in names]
    assert [(top - tops[0]) / per_metre for top in tops] == pytest.approx(falls)
    assert fits_a_phone(page)


def test_the_check_and_the_next_tests_are_the_services(page, service, site):
    check = service.client.get(f"{site}/parameters").json()["check"]
    open_tab(page, "Check")
    expect(page.get_by_role("tabpanel")).to_contain_text(check["verdict"])
    errors = [check[name]["rmse_ln"] for name in ("site_model", "model_alone", "stratum_mean")]
    shown = [float(row["RMSE"]) for row in table_rows(page, "scores")]
    assert shown == pytest.approx(errors, abs=5e-4)

    open_tab(page, "Test next")
    best = service.client.get(f"{site}/next-tests").json()["samples"][0]
    assert table_rows(page, "samples to test")[0]["Sample"] == best["id"]
    button(page, "Select their boreholes on the plan").click()
    assert selected(page)[0] == best["borehole"]


def test_a_textbook_bound_that_says_nothing_is_not_shown(page, service):
    samples = [
        {"borehole": f"BH{hole}", "stratum": "Till", "depth_m": 5, "shear_strength_kpa": strength}
        for hole, strength in enumerate([40, 100])
    ]
    made = service.client.post("/sites", json={"samples": samples}).raise_for_status().json()
    page.goto(f"/#/sites/{made['id']}")
    # ln(63.2) − 6.314 × 0.458 gives 3.5 kPa for the mean, and with √3 times that margin 0.42.
    assert table_rows(page, "strata")[0]["Tests alone"] == "3.5 / Too wide"


def test_logs_without_samples_make_a_site_whose_every_tab_opens(page):
    page.goto("/#/sites")
    logs = strata((0, 2, "Spongy PEAT"), (2, 5, "Firm brown CLAY"), (5, 9, "Dense SAND"))
    drop_files(region(page, "New site"), {"logs.ags": logs})
    expect(region(page, "This site")).to_contain_text("1 borehole · 3 strata · 0 samples")
    rows = table_rows(page, "strata")
    assert [row["Characteristic"] for row in rows] == ["Preliminary"] * 2 + ["Does not apply"]
    assert rows[0]["Mean"] == "Too uncertain"

    select_boreholes(page, "BH1")
    for tab, text in {
        "Borehole": "The site's prediction",
        "Section": "Drawn by depth",
        "Check": "Nothing is flagged",
        "Test next": "No untested sample",
        "History": "The site was made",
        "Files": "logs.ags",
        "Stratum": "Ends of the lines",
    }.items():
        open_tab(page, tab)
        expect(page.get_by_role("tabpanel")).to_contain_text(text)
        expect(page.locator("main")).not_to_contain_text(re.compile("NaN|undefined|null"))


def test_files_that_need_a_word_are_asked_about_and_leave_nothing_behind(visit, page, service):
    visit.allow("422")
    before = service.client.get("/datasets").json()["total"]
    page.goto("/#/sites")
    drop_files(region(page, "New site"), {"two.csv": TWO_SITES})
    page.get_by_label("Unit of Cu").select_option("kPa")
    page.get_by_label("Site to open").select_option("North")
    button(page, "Open the site").click()

    expect(region(page, "This site")).to_contain_text(re.compile("North.*2 boreholes"))
    expect(region(page, "Plan")).to_contain_text("no coordinates")
    assert service.client.get("/datasets").json()["total"] == before + 1

    button(page, "Delete the site").click()
    page.get_by_label("Delete its files too").check()
    button(page, "Delete").click()
    expect(region(page, "New site")).to_be_visible()
    assert service.client.get("/datasets").json()["total"] == before


def test_a_damaged_file_among_several_is_named_at_the_top(page):
    page.goto("/#/sites")
    files = {"good.ags": SYNTHETIC_SITE.read_bytes(), "scan.pdf": "%PDF-1.7 and so on"}
    drop_files(region(page, "New site"), files)
    expect(region(page, "This site").get_by_role("alert")).to_contain_text("scan.pdf")


def test_the_real_file_with_most_boreholes_stays_light(page, real_data):
    page.goto("/#/sites")
    page.get_by_label("Choose files").set_input_files(real_data / "ags" / "132028.ags")
    plan = chart(page, "Plan of the boreholes")
    expect(plan).to_be_visible()
    assert plan.locator(".hole").count() > 500
    assert page.locator("main *").count() < 5000

    button(page, "Zoom in").click()
    plan.press("End")
    plan.press("Enter")
    expect(plan.locator(".selected")).to_have_count(1)
    open_tab(page, "Borehole")
    expect(chart(page, f"Log and profile of {selected(page)[0]}")).to_be_visible()
    assert downloaded(page, "Save the plan").suggested_filename.endswith(" plan.svg")
