"""A whole deployment of real processes, and the ways to break it.

It has a launcher with its worker, a second API and a second worker. Each fault is a context
manager: the deployment is broken inside it, and whatever an operator would restart is restarted
on the way out. Soilcast has to mend the rest.
"""

import itertools
import json
import re
import signal
import sqlite3
from contextlib import ExitStack, closing, contextmanager, suppress

import httpx
import psutil

from service.settings import Settings
from service.store import Store
from tests.support.processes import end, frozen, signal_all
from tests.support.servers import Postgres, Redis, wait_until
from tests.support.service import Service

LEASE = 2


def job_log(job_id, *processes):
    """A full disk leaves lines unfinished, so only whole ones are read."""
    whole = re.compile(rf'{{"time[^{{\n]*"job_id": "{job_id}"}}')
    lines = (line for process in processes for line in process.log.splitlines() if job_id in line)
    return [json.loads(found[0]) for line in lines if (found := whole.search(line))]


def slot_of(job, *processes):
    """The live process that runs this attempt of the job, as the logs tell."""
    for line in job_log(job.id, *processes):
        if line["message"] == f"Job started, attempt {job.attempt}":
            family = (member for process in processes for member in process.family())
            return next((member for member in family if member.pid == line["pid"]), None)
    return None


class Cluster:
    def __init__(self, folder, deployment):
        self._folder, self._deployment = folder, deployment
        self.postgres = self.redis = None

    def __enter__(self):
        with ExitStack() as stack:
            settings = {"data_dir": self._folder / "data", "lease": LEASE}
            if self._deployment == "servers":
                self.postgres = stack.enter_context(Postgres())
                self.redis = stack.enter_context(Redis())
                settings["database_url"] = self.postgres.new_database()
                settings["broker_url"] = self.redis.url
            self.settings = Settings(**settings)
            self.store = stack.enter_context(closing(Store(self.settings)))
            self.launcher = Service(self._folder / "launcher", **settings)
            self.api = Service(self._folder / "api", worker=False, **settings)
            self.worker = self.api.extra_worker()
            self.processes = (self.worker, self.launcher, self.api)
            for process in self.processes:
                stack.enter_context(process)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def faults(self):
        """Name → (fault, the part that cannot answer meanwhile, the processes that it hits)."""
        both = (self.launcher, self.worker)
        faults = {
            "kill -9 of a task": (self._kill_task, None, both),
            "kill -9 of a worker": (self._kill_worker, None, [self.worker]),
            "kill -9 of the API": (self._kill_api, None, both),
            "kill -9 of the launcher": (self._kill_launcher, None, [self.launcher]),
            "Ctrl-C of the launcher": (self._interrupt_launcher, None, [self.launcher]),
            "worker frozen, then thawed": (self._freeze_worker, None, [self.worker]),
        }
        if self.postgres:
            return faults | {
                "Redis down, then back empty": (self._stop_redis, "broker", both),
                "Redis frozen": (self._freeze_redis, "broker", both),
                "PostgreSQL restarted": (self._stop_postgres, "database", both),
                "database cannot be written": (self._read_only_postgres, "database", both),
            }
        return faults | {
            "broker's file locked": (self._lock_broker, "broker", both),
            "database cannot be written": (self._fill_disk, "database", both),
        }

    def post(self, path, status, launcher_first=False, **request):
        """As a client should: the same request again, until one of the two APIs answers."""
        apis = (self.launcher, self.api) if launcher_first else (self.api, self.launcher)
        turns = itertools.cycle(apis)

        def attempt():
            with suppress(httpx.TransportError):
                response = next(turns).client.post(path, **request)
                assert response.status_code in (status, 503), response.text
                return response.status_code == status and response.json()

        return wait_until(attempt, f"an answer to {path}", interval=0.2)

    def busy_slot(self, processes):
        running = self.store.jobs.list("running").items
        return next(filter(None, (slot_of(job, *processes) for job in running)), None)

    @contextmanager
    def _kill_task(self, slot):
        signal_all([slot], signal.SIGKILL)
        yield

    def _kill_worker(self, _):
        return self._restarted(self.worker, signal.SIGKILL)

    def _kill_api(self, _):
        return self._restarted(self.api, signal.SIGKILL)

    def _kill_launcher(self, _):
        return self._restarted(self.launcher, signal.SIGKILL)

    def _interrupt_launcher(self, _):
        return self._restarted(self.launcher, signal.SIGINT, group=True)

    def _freeze_worker(self, _):
        return frozen(self.worker.family())

    def _freeze_redis(self, _):
        return frozen([psutil.Process(self.redis.process.pid)])

    def _stop_redis(self, _):
        return self._stopped(self.redis)

    def _stop_postgres(self, _):
        return self._stopped(self.postgres)

    @contextmanager
    def _restarted(self, process, number, group=False):
        end(process, number, group)
        yield
        process.start()

    @contextmanager
    def _stopped(self, server):
        server.stop()
        yield
        server.start()

    @contextmanager
    def _read_only_postgres(self, _):
        reload = "SELECT pg_reload_conf()"
        self.postgres.execute("ALTER SYSTEM SET default_transaction_read_only = on", reload)
        yield
        self.postgres.execute("ALTER SYSTEM RESET default_transaction_read_only", reload)

    @contextmanager
    def _lock_broker(self, _):
        """Its messages are gone afterwards, like those of a Redis that comes back empty."""
        with closing(sqlite3.connect(self.settings.broker_file, timeout=60)) as broker, broker:
            broker.execute("DELETE FROM kombu_message")
            yield

    @contextmanager
    def _fill_disk(self, _):
        """A limit on file size fails every write as a full disk does, even for root."""

        def limit_files(size):
            for member in (member for process in self.processes for member in process.family()):
                with suppress(psutil.NoSuchProcess):
                    member.rlimit(psutil.RLIMIT_FSIZE, (size, psutil.RLIM_INFINITY))

        limit_files(0)
        try:
            yield
        finally:
            for _ in range(2):  # a child born during the first pass inherits the limit
                limit_files(psutil.RLIM_INFINITY)
