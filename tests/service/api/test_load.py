"""Callers who leave, too many at once, bodies that swell, and a full temporary folder."""

import re
import socket
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx
import psutil
import pytest

from service import limits
from tests.support.bodies import tiny_site
from tests.support.problems import assert_problem
from tests.support.processes import is_running
from tests.support.servers import wait_until
from tests.support.service import Service, bearer

FILE = "/predict/shear-strength/file"
ONE_ROW = ("one.csv", "moisture_content_pct\n25\n")


def table(rows):
    return "large.csv", "depth_m,moisture_content_pct\n" + "".join(
        f"{1 + row % 997 / 50},{20 + row % 1009 / 50}\n" for row in range(rows)
    )


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        temporary = tmp_path_factory.mktemp("temporary")
        patch.setenv("TMPDIR", str(temporary))
        service = Service(tmp_path_factory.mktemp("loaded"), worker=False)
    with service:
        service.temporary = temporary
        service.other = bearer(service.create_key(project="other"))
        service.client.headers.update(bearer(service.create_key(project="busy")))
        yield service


@contextmanager
def sent(service, path, announced=None, **parts):
    """A request whose caller leaves at the end of the block. Its body may be only `announced`."""
    request = service.client.build_request("POST", path, **parts)
    body = request.read()
    request.headers["Content-Length"] = str(announced or len(body))
    head = "".join(f"{name}: {value}\r\n" for name, value in request.headers.items())
    with socket.create_connection(("127.0.0.1", service.port), timeout=60) as connection:
        connection.sendall(f"POST {path} HTTP/1.1\r\n{head}\r\n".encode() + body)
        yield


def pool_processes(service):
    return [p for p in service.family() if is_running(p) and "spawn_main" in "".join(p.cmdline())]


@contextmanager
def held_up(service):
    """Two processes that get nowhere, as if their files were endless."""
    with ExitStack() as callers:
        for _ in range(2):
            callers.enter_context(sent(service, "/datasets", files={"files": table(150_000)}))
        wait_until(lambda: len(list(service.temporary.iterdir())) == 2, "the work to begin")
        wait_until(lambda: len(pool_processes(service)) == 2, "two processes")
        for process in (stuck := pool_processes(service)):
            process.suspend()
        yield callers
    wait_until(lambda: not any(map(is_running, stuck)), "the abandoned work to stop", timeout=30)
    wait_until(lambda: not any(service.temporary.iterdir()), "its temporary files to go")


def test_waiting_work_is_bounded_holds_up_no_site_and_stops_when_abandoned(loaded):
    site = loaded.client.post("/sites", json=tiny_site()).headers["location"]

    def refused():
        try:
            return [loaded.client.post(FILE, files={"file": ONE_ROW}, timeout=0.5)]
        except httpx.ReadTimeout:  # it was let in ahead of one of the others
            callers.enter_context(sent(loaded, FILE, files={"file": ONE_ROW}))

    with held_up(loaded) as callers:
        for _ in range(limits.OFFLOADED_REQUESTS - 2):
            callers.enter_context(sent(loaded, "/datasets", files={"files": ONE_ROW}))
        (response,) = wait_until(refused, "a refusal")
        assert_problem(response, 429, "busy")
        assert response.headers["retry-after"]
        with pytest.raises(httpx.ReadTimeout):  # another project's request may still wait
            loaded.client.post(FILE, files={"file": ONE_ROW}, headers=loaded.other, timeout=0.5)
        point = {"samples": [{"borehole": "BH1", "depth_m": 3}]}
        at_site = loaded.client.post(f"{site}/predict/shear-strength", json=point)
        assert at_site.raise_for_status().json()["results"][0]["value"] > 0
        assert loaded.client.get(f"{site}/profile?borehole=BH1").json()["points"]

    assert loaded.client.post(FILE, files={"file": ONE_ROW}).is_success
    assert loaded.client.get("/datasets").json()["total"] == 0
    assert "The request failed" not in loaded.log


def test_large_bodies_in_progress_are_bounded_for_each_project(loaded):
    def status(headers=None):
        padded = b'{"samples": []}' + b" " * 2 * limits.MEGABYTE
        batch = "/predict/shear-strength/batch"
        return loaded.client.post(batch, content=padded, headers=headers).status_code

    form = {"Content-Type": "multipart/form-data; boundary=x"}

    def refused_after_another_upload():
        callers.enter_context(sent(loaded, "/datasets", limits.UPLOAD_BYTES, headers=form))
        return status() == 429

    with ExitStack() as callers:
        wait_until(refused_after_another_upload, "a refusal", timeout=30, interval=0.2)
        assert status(loaded.other) == 200
        assert loaded.client.post(FILE, files={"file": ONE_ROW}).is_success
    wait_until(lambda: status() == 200, "room again")


@pytest.mark.parametrize("item", [b"{},", b"1.5,"])
def test_no_json_route_swells_on_a_body_of_tiny_values(loaded, item):
    def peak():
        status = Path(f"/proc/{loaded.process.pid}/status").read_text()
        return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024

    body, before = b'{"samples":[%s{}]}' % (item * (63 * limits.MEGABYTE // len(item))), peak()
    site = loaded.client.post("/sites", json=tiny_site()).json()["id"]
    paths = loaded.client.get("/openapi.json").json()["paths"]
    for method, path in loaded.operations():
        content = paths[path][method.lower()].get("requestBody", {}).get("content", {})
        if "application/json" in content:
            url = re.sub(r"{\w+}", site, path.replace("{target}", "shear-strength"))
            headers = {"Content-Type": "application/json"}
            assert_problem(loaded.client.request(method, url, content=body, headers=headers), 413)
    assert peak() - before < 3 * len(body)


def test_rows_sent_as_members_are_refused_as_one_fault(loaded):
    rows = {str(row): {} for row in range(100_000)}
    (fault,) = assert_problem(loaded.client.post("/sites", json=rows), 422)["errors"]
    assert "`samples`" in fault["message"]


@pytest.mark.parametrize("query", ["", "?format=xlsx"], ids=["upload", "Excel output"])
def test_a_full_temporary_folder_is_a_503_with_the_cause_and_then_recovers(loaded, query):
    def predict():
        name, text = table(3000)
        padding = "" if query else "\n" * limits.MEGABYTE  # a larger upload waits on disk
        return loaded.client.post(FILE + query, files={"file": (name, text + padding)})

    def limit_files(size):
        """Fails a write as a full disk does, and needs no file system of its own."""
        for process in filter(is_running, loaded.family()):
            process.rlimit(psutil.RLIMIT_FSIZE, (size, psutil.RLIM_INFINITY))

    limit_files(200_000)
    try:
        problem = assert_problem(predict(), 503, "temporary_folder_full")
    finally:
        limit_files(psutil.RLIM_INFINITY)
    assert "File too large" in problem["detail"]
    assert list(loaded.temporary.iterdir()) == []
    assert predict().is_success
