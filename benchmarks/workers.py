"""Two workers against one on a study.  python -m benchmarks.workers

A real service on SQLite, and real `soilcast worker` processes of one slot and one thread each. Each
study runs on the real shear strength table, first with one worker and then with two, after an
untimed study that warms them up. The time runs from the study's creation to its end, on the
service's clock, while a client polls it; the best of two is shown. The errors in the tables must
not depend on the number of workers.
"""

import tempfile
from contextlib import ExitStack
from datetime import datetime
from typing import Any

from benchmarks.harness import data_dir, machine, print_table
from soilcast.client import Client
from tests.support.service import Service

STUDIES: dict[str, dict[str, Any]] = {
    "Population sweep, paper preset": {"kind": "population", "preset": "paper", "seeds": 4},
    "Hidden neurons, robust preset": {"kind": "hidden", "seeds": 4},
}
WARM_UP = {"kind": "hidden", "seeds": 3}
TRIES = 2


def run(client: Client, dataset_id: str, request: dict[str, Any]) -> tuple[float, int, list[float]]:
    """The study's seconds, its fits, and each row's validation error."""
    started = client.start_study(target="shear-strength", dataset_id=dataset_id, **request)
    study: Any = client.wait_for_study(started["id"])
    created, finished = (
        datetime.fromisoformat(study[key]) for key in ("created_at", "finished_at")
    )
    errors = [row["validation"]["mean"] for row in study["table"]["rows"]]
    return (finished - created).total_seconds(), study["expected_trials"], errors


def main() -> None:
    table, runs = data_dir() / "shear_strength.csv", []
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        service = stack.enter_context(Service(folder, worker=False, threads=1))
        client = stack.enter_context(Client(service.url))
        dataset_id = client.upload(table)["id"]
        for name in ("first", "second"):
            stack.enter_context(service.extra_worker(name))
            run(client, dataset_id, WARM_UP)
            runs.append(
                [
                    min(run(client, dataset_id, request) for _ in range(TRIES))
                    for request in STUDIES.values()
                ]
            )
    print(machine())
    print_table(
        ["Study", "Fits", "One worker (s)", "Two workers (s)", "Speed-up", "Same errors"],
        [
            [name, fits, f"{one:.1f}", f"{two:.1f}", f"{one / two:.2f}", "yes" if a == b else "NO"]
            for name, (one, fits, a), (two, _, b) in zip(STUDIES, *runs, strict=True)
        ],
    )


if __name__ == "__main__":
    main()
