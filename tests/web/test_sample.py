import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import button, fits_a_phone, region

CLAY = {"Moisture content": "28", "Depth": "6", "Liquid limit": "52", "Plastic limit": "23"}
RECORD = {"moisture_content_pct": 28, "depth_m": 6, "liquid_limit_pct": 52, "plastic_limit_pct": 23}


def box(page, label):
    return page.get_by_role("textbox", name=label, exact=True)


def type_in(page, values):
    for label, text in values.items():
        box(page, label).fill(text)


def card(page, name="Shear strength"):
    return region(page, name)


def open_empty_form(page):
    page.goto("/#/sample")
    button(page, "Clear the form").click()
    expect(card(page)).to_contain_text("Begin with any of")


def assert_shows(shown, answer):
    """The value to two digits, within an interval that holds the service's."""
    expect(shown.page.locator("[aria-busy]")).to_have_count(0)
    assert float(shown.locator("output").inner_text()) == float(f"{answer['value']:.2g}")
    bounds = re.search(r"interval: (\S+) to (\S+)", shown.inner_text()).groups()
    lower, upper = answer["interval"]["lower"], answer["interval"]["upper"]
    assert 0.9 * lower < float(bounds[0]) <= lower
    assert upper <= float(bounds[1]) < 1.1 * upper


@pytest.fixture
def predict(service):
    return lambda target="shear-strength", record=RECORD, **query: service.client.post(
        f"/predict/{target}", json=record, params=query
    ).json()


@pytest.mark.shared_tab
def test_every_answer_appears_as_the_user_types(page, predict):
    open_empty_form(page)
    type_in(page, CLAY)

    assert_shows(card(page), predict())
    assert_shows(card(page, "Compression coefficient"), predict("compression-coefficient"))
    assert_shows(card(page, "Compression index"), predict("compression-index"))
    expect(card(page)).to_contain_text("unconsolidated triaxial test")
    expect(card(page)).to_contain_text("Inside")
    expect(card(page).get_by_role("list", name="Factors")).to_contain_text("Moisture content")
    expect(page.get_by_role("img", name="liquid limit 52%, plasticity index 29%")).to_be_visible()
    expect(box(page, "Plasticity index")).to_have_attribute("placeholder", "= 29")
    expect(page.get_by_text("not a characteristic value")).to_be_visible()
    assert fits_a_phone(page)


def test_the_users_units_are_converted_and_remembered(page, predict):
    page.goto("/#/sample")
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


@pytest.mark.shared_tab
def test_a_fault_stands_beside_its_field_and_leaves_no_old_answer(page):
    open_empty_form(page)
    type_in(page, CLAY)
    expect(card(page).locator("output")).to_be_visible()
    for text, message in (("60", "above liquid limit"), ("2x", "Type a number")):
        type_in(page, {"Plastic limit": text})
        expect(box(page, "Plastic limit")).to_have_accessible_description(re.compile(message))
        expect(box(page, "Plastic limit")).to_have_attribute("aria-invalid", "true")
        expect(page.locator("output")).to_have_count(0)


def test_a_soil_outside_the_domain_is_answered_only_on_request(page):
    page.goto("/#/sample")
    type_in(page, {"Moisture content": "20", "Plastic limit": "NP"})
    expect(card(page)).to_contain_text("no undrained value")
    expect(card(page).locator("output")).to_have_count(0)
    expect(page.get_by_label("Non-plastic")).to_have_attribute("aria-invalid", "true")
    page.get_by_label("Extrapolate").check()
    expect(card(page)).to_contain_text("This is an extrapolation")


@pytest.mark.shared_tab
def test_a_log_and_an_spt_need_no_laboratory_and_stand_beside_the_textbook(page, predict):
    open_empty_form(page)
    type_in(page, {"Description": "Stiff brown sandy CLAY", "SPT N": "20", "Depth": "6"})
    record = {"consistency": "stiff", "soil_type": "clay", "spt_n": 20, "depth_m": 6}
    assert_shows(card(page), predict(record=record))
    expect(page.get_by_label("Consistency").locator(":checked")).to_have_text("= Stiff")
    expect(card(page)).to_contain_text(re.compile(r"90 kPa\s*su = 4.5 N.*Stroud"))
    expect(card(page, "Compression index")).to_contain_text(re.compile("moisture", re.I))

    page.get_by_label("Consistency").select_option("Soft to firm")
    assert_shows(card(page), predict(record=record | {"consistency": "soft_to_firm"}))


@pytest.mark.shared_tab
def test_compressibility_follows_the_load_step(page, predict):
    open_empty_form(page)
    type_in(page, CLAY | {"Load step from": "200", "Load step to": "400"})
    step = {"stress_from_kpa": 200, "stress_to_kpa": 400}
    answer = predict("compression-coefficient", RECORD | step)
    shown = card(page, "Compression coefficient")
    assert_shows(shown, answer)
    expect(shown).to_contain_text(f"mv: {answer['mv_m2_per_mn']:#.2g} m²/MN")
    expect(shown).to_contain_text("from 200 to 400 kPa")


@pytest.mark.shared_tab
def test_a_likely_slip_stands_at_its_field_and_is_never_extrapolated(page):
    open_empty_form(page)
    type_in(page, {"Moisture content": "0.24"})
    expect(box(page, "Moisture content")).to_have_attribute("aria-invalid", "true")
    expect(box(page, "Moisture content")).to_have_accessible_description(re.compile("24"))
    expect(card(page)).not_to_contain_text("Extrapolate")
    page.get_by_label("Extrapolate").check()
    expect(page.locator("[aria-busy]")).to_have_count(0)
    expect(page.locator("output")).to_have_count(0)

    page.get_by_label("Extrapolate").uncheck()
    type_in(page, {"Moisture content": "24"})
    page.get_by_label("Soil type").select_option("Sand")
    expect(page.get_by_label("Soil type")).to_have_attribute("aria-invalid", "true")
    expect(box(page, "Moisture content")).not_to_have_attribute("aria-invalid", "true")


def test_messages_stand_at_their_fields_in_the_users_units(page):
    page.goto("/#/sample")
    for name, unit in (("depth", "ft"), ("wet density", "pcf"), ("dry density", "pcf")):
        page.get_by_label(f"Unit of {name}").select_option(unit)
    type_in(page, CLAY | {"Depth": "200"})
    expect(box(page, "Depth")).to_have_accessible_description(re.compile(r"\d ft"))

    type_in(page, {"Depth": "20", "Wet density": "100", "Dry density": "125"})
    expect(box(page, "Dry density")).to_have_accessible_description(re.compile("wet density"))
    expect(page.get_by_role("form")).not_to_contain_text(re.compile(r"2\.00|1\.60"))


def test_a_comma_is_read_the_one_way_that_is_possible(page, predict):
    page.goto("/#/sample")
    type_in(page, {"Moisture content": "28", "Wet density": "2,002"})
    record = {"moisture_content_pct": 28, "wet_density_g_cm3": 2.002}
    assert_shows(card(page), predict(record=record))
    page.get_by_label("Unit of wet density").select_option("kg/m3")
    assert_shows(card(page), predict(record=record))


def test_the_sample_outlives_a_reload_and_a_look_at_the_api(page, predict):
    page.goto("/#/sample")
    type_in(page, CLAY)
    page.get_by_label("Interval", exact=True).select_option("80%")
    page.goto("/docs")
    page.go_back()
    page.reload()
    expect(box(page, "Liquid limit")).to_have_value("52")
    assert_shows(card(page), predict(coverage=0.8))

    button(page, "Clear the form").click()
    page.reload()
    expect(card(page)).to_contain_text("Begin with any of")


def test_when_the_service_hangs_the_old_numbers_go_and_a_message_follows(page):
    page.clock.install()
    page.goto("/#/sample")
    type_in(page, CLAY)
    expect(page.locator(".readout")).to_contain_text("kPa")
    page.route("**/batch?*", lambda _: None)
    with page.expect_request("**/batch?*"):
        type_in(page, {"Moisture content": "60"})
    page.clock.run_for(10_000)
    expect(page.locator("output")).to_have_count(0)
    expect(page.locator(".readout")).to_have_text(re.compile(r"^\D*has not answered yet\D*$"))


def test_a_late_answer_does_not_replace_a_newer_one(page, predict):
    page.goto("/#/sample")
    expect(card(page)).to_contain_text("Begin with any of")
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
    page.goto("/#/sample")
    expect(card(page)).to_contain_text("Begin with any of")
    visit.context.set_offline(True)
    page.get_by_role("link", name="API").focus()
    page.keyboard.press("Tab")
    page.keyboard.type("28")
    expect(card(page)).to_contain_text("Check that it is running")

    visit.context.set_offline(False)
    card(page).get_by_role("button", name="Try again").press("Enter")
    expect(card(page).locator("output")).to_be_visible()
