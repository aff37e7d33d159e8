"""Making a large site stalls no prediction.  python -m benchmarks.serving_site

One caller predicts in a loop: first alone, then while another uploads a synthetic investigation of
3,000 strength tests, makes a site of it and asks for its chapter. Linux only.
"""

import math
import re
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.harness import machine, print_table
from service.examples.synthetic_site import synthetic_site
from service.intake.importer import import_files
from service.intake.options import ImportOptions, Upload
from soilcast.client import Client
from tests.support.service import Service

TESTS = 3000


def investigation() -> bytes:
    boreholes, tests = 100, 0
    while tests < TESTS:
        boreholes = math.ceil(boreholes * TESTS / tests) if tests else boreholes
        content = synthetic_site(boreholes)
        records = import_files([Upload("site.ags", content)], ImportOptions()).records
        tests = sum(any(name.endswith("strength_kpa") for name in record) for record in records)
    print(f"Synthetic: {boreholes} boreholes, {tests:,} samples with a strength")
    return content


def beside(service: Service, step: str, work: Callable[[], Any], rows: list[tuple]) -> Any:
    waits, started = [], time.perf_counter()
    with ThreadPoolExecutor(1) as thread:
        working = thread.submit(work)
        while not working.done():
            asked = time.perf_counter()
            sample = {"moisture_content_pct": 25}
            service.client.post("/predict/shear-strength", json=sample).raise_for_status()
            waits.append((time.perf_counter() - asked) * 1000)
    figures = (f"{ms:.1f}" for ms in np.percentile(waits, (50, 99, 100)))
    seconds = f"{time.perf_counter() - started:.1f}"
    rows.append((step, seconds, f"{len(waits):,}", *figures, f"{peak_megabytes(service):.0f}"))
    return working.result()


def peak_megabytes(service: Service) -> float:
    """Of all its processes together, since they started."""
    statuses = (Path(f"/proc/{process.pid}/status").read_text() for process in service.family())
    return sum(int(kb) for text in statuses for kb in re.findall(r"VmHWM:\s*(\d+)", text)) / 1024


def main() -> None:
    print(machine())
    rows: list[tuple] = []
    with (
        tempfile.TemporaryDirectory() as folder,
        Service(folder, worker=False) as service,
        Client(service.url) as client,
    ):
        file = Path(folder) / "site.ags"
        file.write_bytes(investigation())
        beside(service, "Nothing", lambda: time.sleep(5), rows)
        dataset = beside(service, "The upload", lambda: client.upload(file), rows)["id"]
        site = beside(service, "The site", lambda: client.create_site(dataset_id=dataset), rows)
        beside(service, "Its chapter", lambda: client.site_report(site["id"]), rows)
    header = ("Beside", "Seconds", "Predictions", "Median, ms", "99th percentile", "Longest")
    print_table((*header, "Peak MB"), rows)


if __name__ == "__main__":
    main()
