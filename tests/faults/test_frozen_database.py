import signal

import psutil

from tests.support.problems import assert_problem
from tests.support.processes import end, frozen
from tests.support.servers import Postgres, wait_until
from tests.support.service import Service


def test_a_database_that_answers_nothing_holds_up_neither_readiness_nor_a_stop(tmp_path):
    with (
        Postgres() as postgres,
        Service(tmp_path, database_url=postgres.new_database()) as service,
        service.extra_worker() as worker,
    ):
        http, server = service.client, psutil.Process(postgres.process.pid)
        wait_until(lambda: http.get("/health/ready").json()["workers"] == 2, "both workers")
        with frozen([server]), frozen(server.children()):
            readiness = http.get("/health/ready", timeout=20)
            assert (readiness.status_code, readiness.json()["database"]) == (503, False)
            assert_problem(http.get("/datasets", timeout=25), 503, "database_unavailable")
            assert http.post(
                "/predict/shear-strength", json={"moisture_content_pct": 25}
            ).is_success
            worker.process.terminate()
            end(service, signal.SIGTERM)
            assert (service.process.returncode, worker.process.wait(20)) == (0, 0)
