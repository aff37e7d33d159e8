import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.browser import button, launch_firefox, region


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield launch_firefox(playwright)


def test_a_site_is_made_explored_and_edited_and_a_sample_is_answered(page):
    page.goto("/")
    button(page, "Try the synthetic example").click()
    plan = page.get_by_role("application", name="Plan of the boreholes")
    plan.press("Home")
    plan.press("Enter")
    expect(page.locator(".chosen .test").first).to_be_visible()
    button(page, "Rename").click()
    page.keyboard.type("Founding clay")
    page.keyboard.press("Enter")
    expect(region(page, "strata")).to_contain_text("Founding clay")
    page.get_by_role("tab", name="Borehole").click()
    expect(page.get_by_role("application", name="Log and profile of BH1")).to_be_visible()

    page.get_by_role("link", name="One sample").click()
    page.get_by_role("textbox", name="Moisture content").fill("28")
    expect(region(page, "Shear strength").locator("output")).to_be_visible()
