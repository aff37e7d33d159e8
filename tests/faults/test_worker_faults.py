"""Faults aimed at one job. The tests of a deployment share a service, and leave it idle."""

import signal
from contextlib import closing

import pytest

from service import limits
from service.settings import Settings
from service.store import Store
from tests.support.bodies import endless_training, tiny_training
from tests.support.cluster import LEASE, job_log, slot_of
from tests.support.processes import end, frozen, signal_all
from tests.support.servers import wait_until
from tests.support.service import DEPLOYMENTS, Service, deployment


@pytest.fixture(scope="module", params=DEPLOYMENTS)
def running(request, tmp_path_factory):
    with (
        deployment(request.param) as settings,
        Service(tmp_path_factory.mktemp("faults"), lease=LEASE, **settings) as service,
        closing(Store(Settings(data_dir=service.data_dir, **settings))) as store,
    ):
        yield service, store


def start(running, body):
    """The job's id, and the process that has begun it."""
    job_id = running[0].client.post("/train", json=body).json()["id"]
    return job_id, slot_after(running, job_id, attempt=0)


def slot_after(running, job_id, attempt):
    service, store = running

    def found():
        job = store.jobs.get(job_id)
        return job.attempt > attempt and slot_of(job, service)

    return wait_until(found, f"a process to begin attempt {attempt + 1}")


def test_a_job_that_always_crashes_fails_clearly(running):
    service, store = running
    job_id, slot = start(running, endless_training())
    for attempt in range(1, limits.JOB_ATTEMPTS):
        signal_all([slot], signal.SIGKILL)
        slot = slot_after(running, job_id, attempt)
    signal_all([slot], signal.SIGKILL)

    job = service.wait_for_job(job_id)
    assert (job["state"], job["error"]["code"]) == ("failed", "worker_lost")
    assert (job["attempt"], job["model_id"]) == (limits.JOB_ATTEMPTS, None)
    assert store.workers.alive() == 1


def test_a_worker_goes_on_after_an_idle_slot_is_killed(running):
    service, _ = running
    job_id, slot = start(running, tiny_training())
    service.wait_for_job(job_id)
    wait_until(lambda: slot.cpu_percent(interval=0.3) == 0, "the slot to be idle")
    signal_all([slot], signal.SIGKILL)

    job_id, _ = start(running, tiny_training())
    assert service.wait_for_job(job_id)["state"] == "succeeded"


def test_a_task_that_thaws_after_its_job_was_redone_stores_nothing(running):
    service, store = running
    models = store.models.list().total
    # A new process spends seconds on imports, so even a tiny job is caught unfinished.
    job_id, slot = start(running, tiny_training())
    with store.database.write():  # so that it is not frozen with SQLite's lock in hand
        signal_all([slot], signal.SIGSTOP)
    with frozen([slot]), service.extra_worker():
        assert service.wait_for_job(job_id)["attempt"] >= 2

    def gave_up():
        ends = ("Job was taken from this worker", "The job does not stop")
        own = (line for line in job_log(job_id, service) if line["pid"] == slot.pid)
        return any(line["message"].startswith(ends) for line in own)

    wait_until(gave_up, "the thawed task to give up")
    assert store.jobs.get(job_id).state == "succeeded"
    assert store.models.list().total == models + 1


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL], ids=["Ctrl-C", "kill -9"])
def test_ending_the_launcher_ends_everything_and_hands_the_job_back(running, number):
    service, store = running
    job_id, _ = start(running, endless_training())
    with service.client.stream("GET", f"/train/{job_id}/events"):
        end(service, number, group=number == signal.SIGINT)

    assert service.process.returncode == (0 if number == signal.SIGINT else -number)
    assert (store.jobs.get(job_id).state, store.workers.alive()) == ("queued", 0)
    assert "leaked" not in service.log
    service.start()
    assert slot_after(running, job_id, attempt=1)
    service.client.post(f"/train/{job_id}/cancel").raise_for_status()


def test_the_launcher_replaces_a_killed_worker(running):
    service, _ = running
    (worker,) = [member for member in service.family() if "worker" in member.cmdline()]
    worker.kill()
    job = service.client.post("/train", json=tiny_training()).json()
    assert service.wait_for_job(job["id"])["state"] == "succeeded"
