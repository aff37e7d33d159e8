"""A real Chromium on the workbench, watched for errors and for calls to other hosts."""

import os
import re
import shutil

import pytest

_NARROW = {"width": 360, "height": 740}


def launch_chromium(playwright):
    path = os.environ.get("SOILCAST_TEST_CHROMIUM") or shutil.which("chromium")
    if not path:
        pytest.skip("Put chromium on PATH, or its path in SOILCAST_TEST_CHROMIUM.")
    return playwright.chromium.launch(
        executable_path=path, args=["--disable-gpu", "--disable-quic"]
    )


class Visit:
    """Fails at its end if the console had an error, or a request left the service."""

    def __init__(self, browser, url):
        self.url, self.errors, self.requests, self._expected = url, [], [], []
        self.context = browser.new_context(base_url=url, viewport={"width": 1280, "height": 900})
        self.context.set_default_timeout(120_000)
        self.context.on("console", self._log)
        self.context.on("weberror", lambda failure: self.errors.append(str(failure.error)))
        self.context.on("request", lambda request: self.requests.append(request.url))
        self.page = self.context.new_page()

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        self.context.close()
        if not failure:
            assert [
                e for e in self.errors if not any(re.search(p, e) for p in self._expected)
            ] == []
            own = (f"{self.url}/", f"blob:{self.url}/", "data:")
            assert [url for url in self.requests if not url.startswith(own)] == []

    def allow(self, cause):
        """Chromium logs each refused request, even one that the page handles."""
        self._expected.append(f"^Failed to load resource: .*{cause}")

    def _log(self, message):
        if message.type == "error":
            self.errors.append(f"{message.text} at {message.location['url']}")


def choose_file(page, label, name, content):
    content = content.encode() if isinstance(content, str) else content
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.get_by_label(label).set_input_files(file)


def downloaded(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button, exact=True).click()
    return download.value


def opened_report(page):
    with page.context.expect_page() as tab:
        page.get_by_role("link", name="Open the report").click()
    return tab.value


def fits_a_phone(page):
    wide = page.viewport_size
    page.set_viewport_size(_NARROW)
    width = page.evaluate("document.documentElement.scrollWidth")
    page.set_viewport_size(wide)
    return width <= _NARROW["width"]
