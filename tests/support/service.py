"""Real `soilcast` processes for tests.

with Service(tmp_path) as service:
    job = service.client.post("/train", json=tiny_training()).json()
    assert service.wait_for_job(job["id"])["state"] == "succeeded"
"""

import os
import subprocess
import sys
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import httpx

from service.settings import Settings
from service.store import Store
from tests.support.processes import Process
from tests.support.servers import Postgres, Redis, free_port, wait_until

SOILCAST = (sys.executable, "-m", "soilcast")
DEPLOYMENTS = ("embedded", "servers")
FINISHED = ("succeeded", "failed", "cancelled")
# Soilcast treats this spelling of 127.0.0.1 as a public address, so no test has to open one.
NOT_KNOWN_AS_LOOPBACK = "127.1"


def bearer(secret):
    return {"Authorization": f"Bearer {secret}"}


def environment(**settings):
    """`lease=2` becomes SOILCAST_LEASE=2. The caller's own settings never reach a test."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("SOILCAST_")}
    inherited.pop("PYTHONDONTWRITEBYTECODE", None)  # it would treble the time of every start
    return inherited | {f"SOILCAST_{name.upper()}": str(value) for name, value in settings.items()}


@contextmanager
def deployment(name):
    """The settings of a deployment, with its servers running."""
    with ExitStack() as stack:
        if name == "embedded":
            yield {}
        else:
            postgres, redis = stack.enter_context(Postgres()), stack.enter_context(Redis())
            yield {"database_url": postgres.new_database(), "broker_url": redis.url}


class Service(Process):
    """`soilcast serve` on a free port, with its data and log in `folder`.

    Further keywords are settings. It has one slot unless `concurrency` says otherwise.
    """

    def __init__(self, folder, *, worker=True, command=SOILCAST, **settings):
        self.folder, self.soilcast = Path(folder), command
        self.data_dir, self.port = self.folder / "data", free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.client = httpx.Client(base_url=self.url, timeout=120, trust_env=False)
        # At a low priority a worker would crawl while other tests run.
        defaults = {"data_dir": self.data_dir, "concurrency": 1, "worker_nice": 0}
        arguments = ["serve", "--port", str(self.port), *([] if worker else ["--no-worker"])]
        env = environment(**defaults | settings)
        super().__init__([*command, *arguments], env, self.folder / "serve.log")

    def __exit__(self, *_):
        self.stop()
        self.client.close()

    def start(self):
        super().start()
        wait_until(self._answers, "the API to start")
        return self

    def extra_worker(self, name="worker"):
        """A `soilcast worker` of this service, not yet started."""
        return Process([*self.soilcast, "worker"], self.env, self.folder / f"{name}.log")

    def run(self, *arguments, **options):
        """Runs another `soilcast` command with this service's settings."""
        options = {"env": self.env, "capture_output": True, "text": True, "timeout": 120, **options}
        self.folder.mkdir(parents=True, exist_ok=True)
        return subprocess.run([*self.soilcast, *map(str, arguments)], cwd=self.folder, **options)

    def create_key(self, scope="full", project=None):
        """The secret of a new key, once the service takes it."""
        url = self.env.get("SOILCAST_DATABASE_URL")
        with closing(Store(Settings(data_dir=self.data_dir, database_url=url))) as store:
            _, secret = store.keys.create(scope=scope, project=project)
        wait_until(lambda: self.client.get("/models", headers=bearer(secret)).is_success, "the key")
        return secret

    def operations(self):
        """Every (method, path) of the OpenAPI document."""
        paths = self.client.get("/openapi.json").json()["paths"]
        return [(method.upper(), path) for path in paths for method in paths[path]]

    def wait_for_job(self, job_id, states=FINISHED, timeout=240):
        return self._wait_for(f"/train/{job_id}", states, timeout)

    def wait_for_study(self, study_id, states=FINISHED, timeout=240):
        return self._wait_for(f"/studies/{study_id}", states, timeout)

    def _wait_for(self, path, states, timeout):
        def arrived():
            work = self.client.get(path).raise_for_status().json()
            assert work["state"] in states or work["state"] not in FINISHED, work
            return work["state"] in states and work

        return wait_until(arrived, f"{path} to be {' or '.join(states)}", timeout, interval=0.1)

    def _answers(self):
        assert self.process.poll() is None, self.log
        try:
            return self.client.get("/health/live").is_success
        except httpx.TransportError:
            return False
