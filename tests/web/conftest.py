import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.browser import Visit, launch_chromium
from tests.support.service import Service

# A loaded machine is slow, and the first fit compiles its kernels.
expect.set_options(timeout=120_000)


# Playwright keeps an event loop running, which tests in other modules must not meet.
@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield launch_chromium(playwright)


@pytest.fixture(scope="session")
def service(tmp_path_factory):
    with Service(tmp_path_factory.mktemp("workbench")) as running:
        yield running


@pytest.fixture
def visit(browser, service):
    with Visit(browser, service.url) as opened:
        yield opened


@pytest.fixture
def page(visit):
    return visit.page
