"""Java, a generated TypeScript client and a web page each predict and make a site."""

import json
import shutil
import subprocess
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import Error, sync_playwright

from service.soil.synthetic import EXAMPLE_FILE
from tests.support.bodies import tiny_site
from tests.support.browser import launch_chromium
from tests.support.servers import free_port, program
from tests.support.service import Service

HERE = Path(__file__).parent
PAGE_PORT = free_port()
PAGE_SCRIPT = """async ([url, site]) => {
  const post = (path, body) => fetch(url + path, {
    method: "POST", headers: {"Content-Type": "application/json"}, body: JSON.stringify(body),
  });
  const answer = await post("/predict/shear-strength", {moisture_content_pct: 30});
  const made = await post("/sites", site);
  const parameters = await fetch(`${url}${made.headers.get("Location")}/parameters`);
  return [await answer.json(), await parameters.json()];
}"""


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    origin = f"http://127.0.0.1:{PAGE_PORT}"
    with Service(tmp_path_factory.mktemp("clients"), cors_origins=origin) as running:
        yield running


@pytest.fixture(scope="module")
def expected(service):
    """The answer and the stratum that Python gets."""
    http = service.client
    answer = http.post("/predict/shear-strength", json={"moisture_content_pct": 30}).json()
    site = http.post("/sites", json=tiny_site()).headers["location"]
    (stratum,) = http.get(f"{site}/parameters").json()["strata"]
    return answer, stratum


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_javas_default_client(service, expected, tmp_path):
    (tmp_path / "site.json").write_text(json.dumps(tiny_site()))
    java = (program("java"), "-Dfile.encoding=UTF-8", HERE / "java" / "Call.java")
    printed = run(*java, service.url, "site.json", cwd=tmp_path)
    answer, _, parameters = map(json.loads, printed.splitlines())
    assert (answer, *parameters["strata"]) == expected


def test_a_typescript_client_generated_from_the_document(service, expected, tmp_path):
    folder = shutil.copytree(HERE / "typescript", tmp_path / "client")
    (folder / "openapi.json").write_text(service.client.get("/openapi.json").text)
    run(program("npm"), "ci", "--ignore-scripts", "--no-audit", cwd=folder)
    run("npm", "run", "build", cwd=folder)
    printed = run("node", "call.js", service.url, EXAMPLE_FILE, json.dumps(tiny_site()), cwd=folder)
    answer, stratum = expected
    assert json.loads(printed) == {
        "upper": answer["interval"]["upper"],
        "refusal": "invalid_sample",
        "fromFile": answer["value"],
        "cautiousMean": stratum["characteristic"]["mean"],
        "trainedAlgorithm": "pso-ann",
    }


@contextmanager
def empty_pages(folder, port):
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", port), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def test_a_page_on_a_listed_origin_and_on_no_other(service, expected, tmp_path):
    with (
        empty_pages(tmp_path, PAGE_PORT) as listed,
        empty_pages(tmp_path, 0) as other,
        sync_playwright() as playwright,
    ):
        page = launch_chromium(playwright).new_page()
        page.goto(listed)
        answer, parameters = page.evaluate(PAGE_SCRIPT, [service.url, tiny_site()])
        assert (answer, *parameters["strata"]) == expected
        page.goto(other)
        with pytest.raises(Error, match="Failed to fetch"):
            page.evaluate(PAGE_SCRIPT, [service.url, tiny_site()])
