"""No job is lost and none gives two models, whatever is killed. It counts; it does not time.

    python -m benchmarks.faults [--jobs 2000] [--faults 300] [--seed 0] [embedded] [servers]

Each deployment runs as real processes: a launcher with its worker, a second API and a second
worker, with a lease of 2 s. `embedded` is SQLite; `servers` starts its own PostgreSQL and Redis.
Tiny jobs on synthetic samples arrive over HTTP, each retried under an Idempotency-Key. Faults come
in seeded order, each once a job is running where it strikes; extra jobs are sent to see to that.
Meanwhile a small site is sent every two seconds, to each API in turn, and retried likewise. In the
end every accepted job is audited against the stored models, and every site against one made in
calm. Linux only. It exits with 1 if the audit fails.
"""

import argparse
import shutil
import sys
import time
from pathlib import Path
from tempfile import mkdtemp

from benchmarks.harness import print_table
from tests.support.cluster import Cluster
from tests.support.service import DEPLOYMENTS
from tests.support.storm import MUST_BE_ZERO, Storm


def show_progress(fault: int) -> None:
    if fault % 20 == 1:
        print(f"{time.strftime('%X')} fault {fault}", file=sys.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(description="Jobs under faults.")
    parser.add_argument("deployments", nargs="*", default=DEPLOYMENTS)
    parser.add_argument("--jobs", type=int, default=2000)
    parser.add_argument("--faults", type=int, default=300)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if not set(arguments.deployments) <= set(DEPLOYMENTS):
        parser.error(f"The deployments are: {', '.join(DEPLOYMENTS)}.")

    for deployment in arguments.deployments:
        folder = Path(mkdtemp(prefix="soilcast-faults-"))
        print(f"The data and logs stay in {folder} unless the audit passes.", flush=True)
        with Cluster(folder, deployment) as cluster:
            storm = Storm(cluster, arguments.seed)
            audit = storm.run(arguments.faults, arguments.jobs, show_progress)
        print_table(("Fault", deployment), sorted(storm.faults.items()))
        print_table(("Outcome", deployment), audit.items())
        if any(audit[name] for name in MUST_BE_ZERO):
            sys.exit(1)
        shutil.rmtree(folder)


if __name__ == "__main__":
    main()
