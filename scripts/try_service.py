"""Uses an installed Soilcast from start to stop, on any platform. Needs only what it installs."""

import os
import socket
import sqlite3
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

from service.examples import SYNTHETIC_SITE
from service.soil.synthetic import EXAMPLE_FILE
from soilcast.client import Client

TARGET = "shear-strength"
TINY = {"population": 8, "iterations": 5, "hidden": 2, "members": 1}
ENDLESS = {"population": 500, "iterations": 50_000, "hidden": 2, "members": 1}
STARTED = time.monotonic()


def passed(step: str) -> None:
    print(f"{time.monotonic() - STARTED:5.0f} s  {step}")


def wait_until(condition: Callable[[], object], what: str, seconds: float = 180) -> None:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(httpx.TransportError):
            if condition():
                return
        time.sleep(0.2)
    raise TimeoutError(f"Waited {seconds} s for {what}.")


@contextmanager
def serving(folder: Path) -> Iterator[tuple[subprocess.Popen[bytes], str]]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url, log = f"http://127.0.0.1:{port}", folder / "serve.log"
    with log.open("w") as output:
        process = subprocess.Popen(
            [sys.executable, "-m", "soilcast", "serve", f"--port={port}"],
            cwd=folder,
            env=os.environ | {"SOILCAST_CONCURRENCY": "2"},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    try:
        wait_until(lambda: httpx.get(f"{url}/health/ready").json()["workers"], "a worker")
        yield process, url
    except BaseException:
        print(log.read_text(errors="replace"))
        raise
    finally:
        process.kill()
        process.wait()


def use(client: Client, url: str) -> str:
    dataset = client.upload(EXAMPLE_FILE)["id"]
    passed("upload")
    job = client.train(TARGET, dataset_id=dataset, options=TINY)
    model = client.wait(job["id"], timeout=500)["model_id"]
    passed("train")
    assert client.predict(TARGET, {"moisture_content_pct": 30}, model=model)["value"] > 0
    assert client.predict_file(TARGET, EXAMPLE_FILE, "xlsx").startswith(b"PK")
    passed("predict")
    assert "<svg" in httpx.get(f"{url}/models/{model}/report", timeout=300).text
    site = client.create_site(dataset_id=client.upload(SYNTHETIC_SITE)["id"])
    assert client.site_report(site["id"], "docx").startswith(b"PK")
    passed("report, and a site's chapter")
    return dataset


def jobs_and_workers(folder: Path) -> tuple[list[tuple[str, int]], int]:
    with closing(sqlite3.connect(folder / "soilcast-data" / "soilcast.db")) as database:
        jobs = database.execute("SELECT state, losses FROM jobs WHERE state != 'succeeded'")
        return jobs.fetchall(), database.execute("SELECT count(*) FROM workers").fetchone()[0]


def main(folder: Path) -> None:
    with serving(folder) as (process, url), Client(url) as client:
        passed("serve")
        dataset = use(client, url)
        jobs = [client.train(TARGET, dataset_id=dataset, options=ENDLESS)["id"] for _ in range(2)]

        def both_run() -> bool:
            return all(j["state"] == "running" and j["progress"] for j in map(client.job, jobs))

        wait_until(both_run, "two jobs to run at once")
        process.terminate()  # on Windows, without warning, as the Task Manager does
        wait_until(lambda: jobs_and_workers(folder) == ([("queued", 0)] * 2, 0), "the jobs", 15)
        passed("stop, with two running jobs handed back")


if __name__ == "__main__":
    with TemporaryDirectory(ignore_cleanup_errors=True) as name:
        main(Path(name))
