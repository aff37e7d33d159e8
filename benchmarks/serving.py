"""Serving speed and memory. Needs Linux, two cores and `wrk`.

Each server is pinned to one core and `wrk` to another, with 16 connections. The servers take turns
for three rounds of five seconds, and the median counts. Soilcast gets the real strength table's
rows in rotation (those that it answers), and its starter model gives each an interval and checks.
"""

import csv
import json
import os
import re
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path

import httpx
import psutil

from benchmarks import serving_rivals
from benchmarks.harness import data_dir, machine, print_table
from service.soil.quantities import INPUTS
from soilcast.client import Client

PREDICT = "/predict/shear-strength"
SERVER_CORE, LOAD_CORE = sorted(os.sched_getaffinity(0))[:2]

_WRK_SCRIPT = """
local requests, turn = {}, 0
function init(args)
  for body in io.lines(args[1]) do
    table.insert(requests, wrk.format("POST", nil, {["Content-Type"] = "application/json"}, body))
  end
end
function request()
  turn = turn % #requests + 1
  return requests[turn]
end
function done(run, latency)
  local e = run.errors
  local failed = e.connect + e.read + e.write + e.status + e.timeout
  print("RESULT", run.requests, run.duration, failed, latency:percentile(99))
end
"""


@dataclass
class Load:
    requests: int
    rate: float
    failed: int
    p99_ms: float


def load(folder: Path, url: str, bodies: list[dict], seconds: int) -> Load:
    (folder / "load.lua").write_text(_WRK_SCRIPT)
    (folder / "bodies").write_text("\n".join(map(json.dumps, bodies)))
    wrk = ["wrk", "-t1", "-c16", f"-d{seconds}s", "-s", "load.lua", url, "--", "bodies"]
    output = subprocess.check_output(["taskset", "-c", str(LOAD_CORE), *wrk], cwd=folder, text=True)
    requests, microseconds, failed, p99 = map(int, re.split(r"RESULT\s", output)[1].split())
    return Load(requests, requests / microseconds * 1e6, failed, p99 / 1000)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def running(command: list[str], folder: Path, port: int) -> Iterator[psutil.Process]:
    with (folder / f"{port}.log").open("w") as log:
        process = psutil.Popen(command, cwd=folder, stdout=log, stderr=log)
    try:
        while True:
            if process.poll() is not None:
                sys.exit((folder / f"{port}.log").read_text())
            try:
                httpx.get(f"http://127.0.0.1:{port}/")
                break
            except httpx.TransportError:
                time.sleep(0.2)
        yield process
    finally:
        process.terminate()
        process.wait()


def real_rows() -> list[dict]:
    with (data_dir() / "shear_strength.csv").open() as file:
        rows = list(csv.DictReader(file))
    return [{name: float(row[name]) for name in INPUTS if row.get(name)} for row in rows]


def batch_seconds(url: str, samples: list[dict], rows: int) -> float:
    body = json.dumps({"samples": list(islice(cycle(samples), rows))}).encode()
    times = []
    with httpx.Client(timeout=120) as http:
        for _ in range(5):
            started = time.perf_counter()
            http.post(f"{url}{PREDICT}/batch", content=body).raise_for_status()
            times.append(time.perf_counter() - started)
    return statistics.median(times)


def sequential_seconds(url: str, samples: list[dict]) -> float:
    """Per row, as a program sees it that calls in a loop over one connection."""
    with httpx.Client() as http:
        started = time.perf_counter()
        for sample in islice(cycle(samples), 3000):
            http.post(url + PREDICT, json=sample).raise_for_status()
    return (time.perf_counter() - started) / 3000


def compare_rates(folder: Path, url: str, samples: list[dict]) -> float:
    pinned = ["taskset", "-c", str(SERVER_CORE)]
    empty, mlserver = free_port(), free_port()
    cases = {
        "Soilcast": (url + PREDICT, samples),
        "Empty FastAPI route": (f"http://127.0.0.1:{empty}/empty", samples),
        "MLServer 1.7": (
            f"http://127.0.0.1:{mlserver}{serving_rivals.MLSERVER_PATH}",
            [serving_rivals.MLSERVER_BODY],
        ),
    }
    with ExitStack() as servers:
        for port, command in (
            (empty, serving_rivals.empty_route_command(folder, empty)),
            (mlserver, serving_rivals.mlserver_command(folder, mlserver, free_port())),
        ):
            servers.enter_context(running(pinned + command, folder, port))
        rounds = [{name: load(folder, *case, 5) for name, case in cases.items()} for _ in range(3)]
    rates = {name: statistics.median(turn[name].rate for turn in rounds) for name in cases}
    print_table(
        ("Server", "Requests a second", "Soilcast's rate over it", "Failed"),
        [
            (
                name,
                f"{rate:,.0f}",
                f"{rates['Soilcast'] / rate:.2f}",
                sum(turn[name].failed for turn in rounds),
            )
            for name, rate in rates.items()
        ],
    )
    return rates["Soilcast"]


def compare_batches(url: str, samples: list[dict], rate: float) -> None:
    small, large = batch_seconds(url, samples, 10_000), batch_seconds(url, samples, 100_000)
    a_row = {
        "Single calls, one after another": sequential_seconds(url, samples),
        "Single calls, 16 at a time": 1 / rate,
        "A batch of 10,000": small / 10_000,
        "A batch of 100,000": large / 100_000,
    }
    print_table(
        ("How", "µs a row", "Over a row of the batch of 10,000"),
        [(how, f"{t * 1e6:.1f}", f"{t / (small / 10_000):.2f}") for how, t in a_row.items()],
    )


def watch_memory(folder: Path, url: str, samples: list[dict], server: psutil.Process) -> None:
    load(folder, url + PREDICT, samples, 2)
    served, rows = 0, [(0, server.memory_info().rss)]
    while served < 200_000:
        served += load(folder, url + PREDICT, samples, 8).requests
        rows.append((served, server.memory_info().rss))
    print_table(("Requests", "Resident MB"), [(f"{n:,}", f"{rss / 2**20:.1f}") for n, rss in rows])


def load_while_training(folder: Path, url: str, samples: list[dict]) -> None:
    idle = load(folder, url + PREDICT, samples, 10)
    with Client(url) as client:
        dataset = client.upload(data_dir() / "shear_strength.csv")["id"]
        jobs = [client.train("shear-strength", dataset_id=dataset, seed=n)["id"] for n in range(20)]
        while client.job(jobs[0])["progress"] == 0:
            time.sleep(0.2)
        busy = load(folder, url + PREDICT, samples, 20)
        if client.job(jobs[-1])["state"] == "succeeded":
            sys.exit("The training ended before the load did.")
    print_table(
        ("Workers", "Requests a second", "99th percentile, ms", "Failed"),
        [
            (name, f"{run.rate:,.0f}", f"{run.p99_ms:.1f}", f"{run.failed} of {run.requests:,}")
            for name, run in (("Idle", idle), ("Training on every core", busy))
        ],
    )


def main() -> None:
    print(machine())
    with tempfile.TemporaryDirectory() as name:
        folder, port = Path(name), free_port()
        url = f"http://127.0.0.1:{port}"
        serve = [sys.executable, "-m", "soilcast", "serve", f"--port={port}"]
        with running(
            ["taskset", "-c", str(SERVER_CORE), *serve, "--no-worker"], folder, port
        ) as api:
            rows = real_rows()
            with Client(url) as client:
                results = client.predict_batch("shear-strength", rows)
            samples = [row for row, got in zip(rows, results, strict=True) if "value" in got]
            watch_memory(folder, url, samples, api)
            compare_batches(url, samples, compare_rates(folder, url, samples))
        with running(serve, folder, port):
            load_while_training(folder, url, samples)


if __name__ == "__main__":
    main()
