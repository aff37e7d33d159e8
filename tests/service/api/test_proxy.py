"""The service under a sub-path behind nginx, and called from pages on other origins."""

import re
from urllib.parse import urljoin

import httpx
import pytest

from soilcast.client import Client
from tests.support.bodies import tiny_training
from tests.support.problems import assert_problem
from tests.support.proxy import Nginx
from tests.support.service import Service, bearer

LISTED = "https://app.example"
SAMPLE = {"moisture_content_pct": 25}


@pytest.fixture(scope="module")
def behind(tmp_path_factory):
    folder = tmp_path_factory.mktemp("behind")
    with Service(folder, worker=False, root_path="/soil", cors_origins=LISTED) as service:
        service.key = service.create_key()
        yield service


@pytest.fixture(scope="module", params=[True, False], ids=["prefix stripped", "prefix kept"])
def http(request, behind):
    with (
        Nginx(behind, strip=request.param) as nginx,
        httpx.Client(base_url=nginx.url, headers=bearer(behind.key), timeout=120) as client,
    ):
        yield client


def test_the_pages_find_their_files_and_the_document_its_server(http):
    for page in ("", "docs"):
        response = httpx.get(f"{http.base_url}{page}").raise_for_status()
        links = re.findall(r"""(?:src=|href=|url: )["']([^"'#]+)""", response.text)
        assert len(links) >= 3
        for link in links:
            assert httpx.get(urljoin(str(response.url), link)).is_success, link
    assert http.get("/openapi.json").json()["servers"] == [{"url": "/soil"}]


def test_a_location_leads_to_what_was_made(http):
    table = {"files": ("a.csv", "moisture_content_pct\n20\n")}
    for made in (http.post("/datasets", files=table), http.post("/train", json=tiny_training())):
        assert made.headers["location"].startswith("/soil/")
        found = http.get(made.url.join(made.headers["location"]))
        assert found.json()["id"] == made.json()["id"]


def test_a_redirect_names_no_scheme_and_stays_under_the_sub_path(http, idle_service):
    for client, expected in (
        (http, "/soil/models?limit=1"),
        (idle_service.client, "/models?limit=1"),
    ):
        moved = client.get("/models/?limit=1")
        assert (moved.status_code, moved.headers["location"]) == (307, expected)


def test_keys_and_limits_hold_under_the_sub_path(http, behind):
    assert_problem(httpx.get(f"{http.base_url}datasets"), 401, "key_required")
    with Client(str(http.base_url), behind.create_key("predict")) as client:
        assert len(client.predict_batch("shear-strength", [SAMPLE] * 5000)) == 5000


@pytest.mark.parametrize(
    "origin", [LISTED, f"{LISTED}.other.example", "http://app.example", "null"]
)
def test_only_a_listed_origin_may_call_and_it_can_read_refusals(behind, origin):
    asking = {
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": "authorization",
    }
    preflight = behind.client.options("/train", headers={"Origin": origin, **asking})
    refusal = behind.client.post("/train", headers={"Origin": origin})
    assert (preflight.is_success, refusal.status_code) == (origin == LISTED, 401)
    for response in (preflight, refusal):
        allowed = response.headers.get("access-control-allow-origin")
        assert allowed == (LISTED if origin == LISTED else None)
