import re

import pytest
from playwright.sync_api import expect

from service.soil.synthetic import EXAMPLE_FILE
from tests.support.browser import choose_file, fits_a_phone, opened_report


@pytest.fixture(scope="module")
def dataset(service):
    files = {"files": (EXAMPLE_FILE.name, EXAMPLE_FILE.read_bytes())}
    return service.client.post("/datasets", files=files).json()["id"]


def set_options(page, options):
    page.get_by_text("Options", exact=True).click()
    for label, value in options.items():
        page.get_by_label(label, exact=True).fill(str(value))


def test_files_become_a_dataset_and_a_model(page, service, dataset):
    page.goto("/#/train")
    page.get_by_text("Add a dataset").click()
    choose_file(page, "Choose files", EXAMPLE_FILE.name, EXAMPLE_FILE.read_bytes())
    page.get_by_label("Dataset name").fill("=1+1")
    page.get_by_role("button", name="Add the dataset").click()
    expect(page.get_by_label("Dataset", exact=True).locator(":checked")).to_have_text("=1+1")

    page.get_by_label("Target").select_option("compression-coefficient")
    expect(page.get_by_label("Algorithm")).to_have_value("lca-anfis")
    set_options(page, {"Population": 8, "Iterations": 20, "Ensemble members": 1})
    with page.expect_response(lambda response: response.status == 202) as queued:
        page.get_by_role("button", name="Start training").click()

    job = page.get_by_role("region", name="This job")
    expect(page).to_have_url(re.compile(queued.value.json()["id"]))
    expect(job).to_contain_text(re.compile(r"=1\+1.*Succeeded.*held-out"))
    expect(job.get_by_role("img", name="Convergence")).to_be_visible()
    stored = service.wait_for_job(queued.value.json()["id"])
    assert (stored["spec"]["options"]["iterations"], stored["spec"]["options"]["rules"]) == (
        20,
        None,
    )
    assert fits_a_phone(page)
    page.get_by_role("link", name="Compare and promote").click()
    expect(page).to_have_url(re.compile(stored["model_id"]))
    expect(page.get_by_role("region", name="This model")).to_contain_text("=1+1")


def test_a_running_job_is_watched_across_a_reload_and_cancelled(page, service, dataset):
    page.goto("/#/train")
    page.get_by_label("Dataset", exact=True).select_option(dataset)
    page.get_by_label("Algorithm").select_option("pso-ann")
    set_options(page, {"Iterations": 100_000})
    page.get_by_role("button", name="Start training").click()
    job = page.get_by_role("region", name="This job")
    expect(job).to_contain_text("Running")

    page.reload()
    curve = job.get_by_role("img", name="Convergence").locator(".trace")
    expect(curve).not_to_have_attribute("points", curve.get_attribute("points"))
    job.get_by_role("button", name="Cancel").click()
    expect(job).to_contain_text("No model was made")
    assert service.wait_for_job(page.url.rpartition("/")[2])["state"] == "cancelled"


def test_a_refused_job_says_why(visit, page, dataset):
    visit.allow("422")
    page.goto("/#/train")
    page.get_by_label("Dataset", exact=True).select_option(dataset)
    page.get_by_label("Algorithm").select_option("auto")
    page.get_by_label("Preset").select_option("paper")
    page.get_by_role("button", name="Start training").click()
    expect(page.get_by_role("alert")).to_contain_text("Use auto with the robust preset")


def test_a_study_finds_a_winner_which_is_then_trained(page, service, dataset):
    page.goto("/#/studies")
    page.get_by_label("Dataset", exact=True).select_option(dataset)
    page.get_by_label("Kind of study").select_option("Fuzzy rules")
    options = {"Population": 8, "Iterations": 5, "Ensemble members": 1, "Runs of each": 2}
    set_options(page, options | {"Values to try": "2, 3"})
    page.get_by_role("button", name="Start the study").click()

    expect(page.get_by_role("button", name="Train the winner")).to_be_visible()
    winner = service.wait_for_study(page.url.rpartition("/")[2])["table"]["winner"]
    rows = page.get_by_role("region", name="candidates").locator("tbody tr")
    expect(rows).to_have_count(2)
    expect(rows.nth(winner["row"])).to_have_class("current")
    assert fits_a_phone(page)
    expect(opened_report(page).locator("body")).to_contain_text(winner["label"])

    page.get_by_role("button", name="Train the winner").click()
    expect(page.get_by_role("region", name="This job")).to_contain_text("Succeeded")
    job = service.wait_for_job(page.url.rpartition("/")[2])
    assert job["spec"]["options"]["rules"] == winner["train"]["options"]["rules"]
