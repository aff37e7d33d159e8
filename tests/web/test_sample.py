import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import fits_a_phone

CLAY = {"Moisture content": "28", "Depth": "6", "Liquid limit": "52", "Plastic limit": "23"}
RECORD = {"moisture_content_pct": 28, "depth_m": 6, "liquid_limit_pct": 52, "plastic_limit_pct": 23}


def box(page, label):
    return page.get_by_role("textbox", name=label)


def type_in(page, values):
    for label, text in values.items():
        box(page, label).fill(text)


def card(page, name="Shear strength"):
    return page.get_by_role("region", name=name)


def assert_shows(region, answer):
    """The value to two digits, within an interval that holds the service's."""
    expect(region.page.locator("[aria-busy]")).to_have_count(0)
    assert float(region.locator("output").inner_text()) == float(f"{answer['value']:.2g}")
    bounds = re.search(r"interval: (\S+) to (\S+)", region.inner_text()).groups()
    lower, upper = answer["interval"]["lower"], answer["interval"]["upper"]
    assert 0.9 * lower < float(bounds[0]) <= lower
    assert upper <= float(bounds[1]) < 1.1 * upper


@pytest.fixture
def predict(service):
    return lambda target="shear-strength", record=RECORD, **query: service.client.post(
        f"/predict/{target}", json=record, params=query
    ).json()


def test_both_answers_appear_as_the_user_types(page, predict):
    page.goto("/")
    expect(card(page)).to_contain_text("Type the moisture content")
    type_in(page, CLAY)

    assert_shows(card(page), predict())
    assert_shows(card(page, "Compression coefficient"), predict("compression-coefficient"))
    expect(card(page)).to_contain_text("unconsolidated triaxial test")
    expect(card(page)).to_contain_text("Inside")
    expect(card(page).get_by_role("list", name="Factors")).to_contain_text("Moisture content")
    expect(page.get_by_role("img", name="liquid limit 52%, plasticity index 29%")).to_be_visible()
    expect(box(page, "Plasticity index")).to_have_attribute("placeholder", "= 29")
    expect(page.get_by_text("not a characteristic value")).to_be_visible()
    assert fits_a_phone(page)


def test_the_users_units_are_converted_and_remembered(page, predict):
    page.goto("/")
    page.get_by_label("Unit of depth").select_option("ft")
    page.get_by_label("Unit of wet density").select_option("kN/m3")
    page.get_by_label("Unit of shear strength").select_option("psf")
    page.reload()
    page.get_by_label("Interval", exact=True).select_option("80%")
    type_in(page, CLAY | {"Depth": "50", "Wet density": "19,1"})

    record = RECORD | {"depth_m": 15.24, "wet_density_g_cm3": 19.1 / 9.80665}
    assert_shows(card(page), predict(record=record, unit="psf", coverage=0.8))

    page.get_by_label("Unit of wet density").select_option("kg/m3")
    expect(box(page, "Wet density")).to_have_accessible_description(re.compile("500 to 3000 kg/m³"))


def test_a_fault_stands_beside_its_field_and_leaves_no_old_answer(page):
    page.goto("/")
    type_in(page, CLAY)
    expect(card(page).locator("output")).to_be_visible()
    for text, message in (("60", "above liquid limit"), ("2x", "Type a number")):
        type_in(page, {"Plastic limit": text})
        expect(box(page, "Plastic limit")).to_have_accessible_description(re.compile(message))
        expect(box(page, "Plastic limit")).to_have_attribute("aria-invalid", "true")
        expect(page.locator("output")).to_have_count(0)


def test_a_soil_outside_the_domain_is_answered_only_on_request(page):
    page.goto("/")
    type_in(page, {"Moisture content": "20", "Plastic limit": "NP"})
    expect(card(page)).to_contain_text("no undrained value")
    expect(card(page).locator("output")).to_have_count(0)
    page.get_by_label("Extrapolate").check()
    expect(card(page)).to_contain_text("This is an extrapolation")


def test_a_late_answer_does_not_replace_a_newer_one(page, predict):
    page.goto("/")
    expect(card(page)).to_contain_text("Type the moisture content")
    held = []
    page.route("**/shear-strength/batch?*", lambda route: held.append(route), times=1)
    with page.expect_response("**/compression-coefficient/batch?*"):
        type_in(page, {"Moisture content": "70"})
    type_in(page, {"Moisture content": "12"})
    newer = predict(record={"moisture_content_pct": 12})
    assert_shows(card(page), newer)

    held[0].continue_()
    page.wait_for_timeout(500)
    assert_shows(card(page), newer)


def test_the_keyboard_reaches_the_form_and_an_outage_offers_a_retry(visit, page):
    visit.allow("ERR_INTERNET_DISCONNECTED")
    page.goto("/")
    expect(card(page)).to_contain_text("Type the moisture content")
    visit.context.set_offline(True)
    page.get_by_role("link", name="API").focus()
    page.keyboard.press("Tab")
    page.keyboard.type("28")
    expect(card(page)).to_contain_text("Check that it is running")

    visit.context.set_offline(False)
    card(page).get_by_role("button", name="Try again").press("Enter")
    expect(card(page).locator("output")).to_be_visible()
