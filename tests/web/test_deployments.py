"""One flow, from a file to its chapter, wherever the workbench may find itself."""

import re
import zipfile

from playwright.sync_api import expect

from tests.support.browser import Visit, button, downloaded, opened_report, region
from tests.support.proxy import Nginx
from tests.support.service import Service, deployment


def test_on_postgresql_with_two_workers_under_a_sub_path_a_site_outlives_a_restart(
    browser, tmp_path
):
    with (
        deployment("servers") as settings,
        Service(tmp_path, root_path="/soil", **settings) as service,
        service.extra_worker(),
        Nginx(service) as proxy,
        Visit(browser, proxy.url) as visit,
    ):
        visit.allow("401")
        key, page = service.create_key(), visit.page
        page.goto("./")
        page.get_by_role("dialog").get_by_role("textbox").fill(key)
        page.keyboard.press("Enter")
        button(page, "Try the synthetic example").click()
        button(page, "Rename").click()
        page.keyboard.type("Founding clay\n")
        expect(region(page, "strata")).to_contain_text("Founding clay")

        service.restart()
        page.reload()
        expect(page.get_by_role("application", name="Evidence in Founding clay")).to_be_visible()
        chapter = zipfile.ZipFile(downloaded(page, "Word").path())
        assert b"Founding clay" in chapter.read("word/document.xml")

        page.get_by_role("link", name="Train").click()
        page.get_by_text("Add a dataset").click()
        button(page, "Try the synthetic example").click()
        button(page, "Add the dataset").click()
        expect(page.get_by_label("Dataset", exact=True).locator(":checked")).to_contain_text(".csv")
        page.get_by_text("Options", exact=True).click()
        for label in ("Population", "Iterations", "Hidden neurons", "Ensemble members"):
            page.get_by_label(label).fill("3")
        button(page, "Start training").click()
        expect(region(page, "This job")).to_contain_text(re.compile("Succeeded.*held-out"))
        expect(opened_report(page).locator("table").first).to_be_visible()
