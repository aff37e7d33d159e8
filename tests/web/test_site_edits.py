"""Editing a synthetic site, and downloading its chapter."""

import io
import zipfile

import openpyxl
import pytest
from playwright.sync_api import expect

from tests.support.browser import (
    button,
    chart,
    choose_file,
    downloaded,
    open_tab,
    region,
    saved_picture,
    table_rows,
)

pytestmark = pytest.mark.shared_tab

TILL = "Glacial Till"


def strata(page):
    return {row["Stratum"]: row for row in table_rows(page, "strata")}


def at_revision(page, number):
    expect(region(page, "This site")).to_contain_text(f"Revision {number}:")


def edit(page, stratum, kind, fields):
    button(region(page, "strata"), stratum).click()
    button(page, kind).click()
    dialog = page.get_by_role("dialog")
    for label, text in fields.items():
        control = dialog.get_by_label(label)
        control.check() if text is True else control.fill(text)
    button(dialog, kind).click()


def tab_to(page, control):
    element = control.element_handle()
    for _ in range(80):
        if element.evaluate("(control) => control === document.activeElement"):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"The keyboard does not reach {control}.")


def test_strata_are_split_and_merged_and_each_step_is_undone(page, service, site):
    before = strata(page)
    page.get_by_label("Unit of depth").select_option("ft")
    edit(page, TILL, "Split", {"Depth or level": "40", "Name of that part": "Lower till"})
    at_revision(page, 2)
    split = strata(page)
    assert split["Lower till"]["Depth"].startswith("40.00 to")
    assert int(split[TILL]["Tests"]) + int(split["Lower till"]["Tests"]) == int(
        before[TILL]["Tests"]
    )
    assert service.client.get(site).json()["edits"][0]["below_depth_m"] == pytest.approx(12.192)

    edit(page, TILL, "Merge", {"Alluvium": True, "Name of the merged": "Upper clays"})
    at_revision(page, 3)
    assert {"Upper clays", "Lower till"} < set(strata(page)) and TILL not in strata(page)

    button(page, "Undo").dblclick()
    at_revision(page, 4)
    assert strata(page) == split
    button(page, "Undo").click()
    at_revision(page, 5)
    page.get_by_label("Unit of depth").select_option("m")
    assert strata(page) == before
    expect(button(page, "Undo")).to_have_count(0)

    open_tab(page, "History")
    button(page, "Show revision 3").click()
    expect(region(page, "This site")).to_contain_text("cannot be edited")
    button(region(page, "strata"), "Upper clays").click()
    expect(button(page, "Split")).to_have_count(0)
    assert b"Upper clays" in downloaded(page, "HTML").path().read_bytes()


def test_by_keyboard_a_test_is_found_excluded_and_taken_back(page, service, site):
    tests = int(strata(page)[TILL]["Tests"])
    tab_to(page, button(region(page, "strata"), TILL))
    page.keyboard.press("Enter")
    plot = chart(page, f"Evidence in {TILL}")
    tab_to(page, plot)
    for _ in range(60):
        page.keyboard.press("ArrowDown")
        if "Triaxial" in plot.get_by_role("status").inner_text():
            break
    for key in ("Enter", "Tab", "Enter"):
        page.keyboard.press(key)
    page.keyboard.type("Fissured specimen\n")

    at_revision(page, 2)
    assert int(strata(page)[TILL]["Tests"]) == tests - 1
    expect(plot.locator(".struck")).to_have_count(1)
    expect(region(page, "tests")).to_contain_text("Excluded: Fissured specimen")
    expect(page.locator(":focus")).to_have_text("Include")
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    at_revision(page, 3)
    assert int(strata(page)[TILL]["Tests"]) == tests

    tab_to(page, page.get_by_role("tab", name="Stratum"))
    page.keyboard.press("ArrowRight")
    expect(chart(page, "Log and profile")).to_be_visible()


def test_an_edit_that_does_not_fit_or_comes_too_late_changes_nothing(visit, page, service, site):
    visit.allow("4(09|22)")
    edit(page, TILL, "Split", {"Depth or level": "90"})
    expect(page.get_by_role("dialog").get_by_role("alert")).to_be_visible()
    page.keyboard.press("Escape")

    theirs = {"kind": "rename", "stratum": "Alluvium", "name": "Estuarine clay"}
    button(page, "Rename").click()
    service.client.post(f"{site}/revisions", json={"edits": [theirs]}).raise_for_status()
    page.keyboard.type("Boulder clay\n")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_be_visible()
    page.keyboard.press("Escape")
    at_revision(page, 2)
    assert {"Estuarine clay", TILL} < set(strata(page))


def test_later_results_join_the_site(page, site):
    tests = int(strata(page)[TILL]["Tests"])
    open_tab(page, "Files")
    later = "borehole,depth_m,moisture_content_pct,shear_strength_kpa\nBH1,12.25,17,105\n"
    choose_file(page, "Choose files", "later.csv", later)
    button(page, "Add to the site").click()
    at_revision(page, 2)
    assert int(strata(page)[TILL]["Tests"]) == tests + 1


def test_a_strange_name_stays_text_in_the_page_and_in_every_download(page, site):
    edit(page, "Alluvium", "Rename", {"Name": "=1+1"})
    at_revision(page, 2)
    edit(page, TILL, "Rename", {"Name": "<script>"})
    at_revision(page, 3)
    assert {"=1+1", "<script>"} < set(strata(page))
    expect(page.locator("main script")).to_have_count(0)

    _, picture, words = saved_picture(page, "Save the plot")
    assert "<script>" in words and picture.find(".//{*}script") is None
    html = downloaded(page, "HTML").path().read_text()
    assert "&lt;script&gt;" in html and "<script" not in html
    word = zipfile.ZipFile(downloaded(page, "Word").path()).read("word/document.xml")
    assert b"&lt;script&gt;" in word and b"=1+1" in word
    workbook = openpyxl.load_workbook(io.BytesIO(downloaded(page, "Excel").path().read_bytes()))
    cells = [cell for sheet in workbook for row in sheet for cell in row if cell.value == "=1+1"]
    assert {cell.data_type for cell in cells} == {"s"}
    assert b'"<script>"' in downloaded(page, "AGS 4.1").path().read_bytes()
