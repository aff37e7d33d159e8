import io
import re

import openpyxl
import pytest
from playwright.sync_api import expect

from tests.support.browser import choose_file, downloaded, fits_a_phone, opened_report

NAME = "<script>alert(1)</script>"


def default_id(service):
    answer = service.client.post("/predict/shear-strength", json={"moisture_content_pct": 25})
    return answer.json()["model"]["id"]


@pytest.fixture
def model(service):
    starter = default_id(service)
    content = service.client.get(f"/models/{starter}/export").json()
    yield service.client.post("/models/import", json=content, params={"name": NAME}).json()
    service.client.post(f"/models/{starter}/promote")


def test_a_model_is_compared_promoted_and_taken_back(page, service, model):
    starter = default_id(service)
    page.goto("/#/models")
    row = page.get_by_role("row").filter(has=page.locator(f"[href$={model['id']}]"))
    expect(row).to_contain_text(f"{model['metrics']['held_out']['rmse_ln']:.3f}")
    expect(row).to_contain_text(re.compile("Beats|Does not beat"))
    row.get_by_role("link", name=NAME).click()

    detail = page.get_by_role("region", name="This model")
    errors = detail.get_by_role("list", name="Held-out errors").locator("li")
    expect(errors).to_have_count(len(model["baselines"]["models"]) + 1)
    expect(detail).to_contain_text("Open Government Licence")
    assert fits_a_phone(page)
    detail.get_by_role("button", name="Make it the default").click()
    expect(row).to_contain_text("Default")
    assert default_id(service) == model["id"]

    page.get_by_role("link", name="One sample").click()
    expect(page.get_by_label("Model", exact=True).first).to_have_value(model["id"])
    page.go_back()
    page.get_by_role("button", name="Go back to Starter").click()
    expect(row).not_to_contain_text("Default")
    assert default_id(service) == starter


def test_the_report_opens_without_scripts_and_the_formula_downloads(page, service, model):
    page.goto(f"/#/models/{model['id']}")
    report = opened_report(page)
    expect(report.locator("body")).to_contain_text(NAME)
    expect(report.locator("script")).to_have_count(0)
    assert report.evaluate("document.styleSheets.length") > 0

    text = downloaded(page, "Formula as text").path().read_bytes()
    assert text == service.client.get(f"/models/{model['id']}/formula").content
    workbook = downloaded(page, "Formula as Excel").path().read_bytes()
    assert openpyxl.load_workbook(io.BytesIO(workbook)).worksheets


def test_a_model_is_exported_imported_and_deleted(visit, page, service, model):
    visit.allow("422")
    page.goto(f"/#/models/{model['id']}")
    content = downloaded(page, "Export the model").path().read_bytes()
    choose_file(page, "Import a model", "broken.json", content[:100])
    expect(page.get_by_role("alert")).to_be_visible()
    choose_file(page, "Import a model", "copy.json", content)
    expect(page.get_by_role("heading", name="copy.json")).to_be_visible()

    copy = page.url.rpartition("/")[2]
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_role("link", name="copy.json")).to_have_count(0)
    assert service.client.get(f"/models/{copy}").status_code == 404
