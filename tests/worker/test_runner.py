"""The runner on a real store. Where the work must misbehave, the test supplies the work."""

import subprocess
import sys
import time
from contextlib import closing

import pytest

from service.errors import InvalidInput
from service.progress import Progress
from service.settings import Settings
from service.store import Store
from service.workflows.installation import prepare
from tests.support.service import environment
from tests.support.stored import submit_job, trained
from worker.runner import Runner


@pytest.fixture
def store(tmp_path):
    prepare(Settings(data_dir=tmp_path))
    with closing(Store(Settings(data_dir=tmp_path))) as store:
        yield store


@pytest.fixture
def drain(store, monkeypatch):
    def run(work, **settings):
        monkeypatch.setattr("service.training.train.train_model", work)
        Runner(Settings(**settings), store, "w").drain()

    return run


def until_interrupted(spec, samples, on_progress, threads):
    for _ in range(6000):
        on_progress(Progress(0.5, "fitting"))
        time.sleep(0.01)
    raise AssertionError("Never interrupted.")


def test_a_job_past_its_deadline_fails(store, drain):
    job = submit_job(store)
    drain(until_interrupted, job_seconds=0.1)
    assert store.jobs.get(job.id).error.code == "deadline_exceeded"


def test_a_cancel_stops_the_work_and_frees_the_slot(store, drain, caplog):
    first, second = submit_job(store, seed=0), submit_job(store, seed=1)

    def work(spec, samples, on_progress, threads):
        if spec.seed == 0:
            store.jobs.cancel(first.id)
            until_interrupted(spec, samples, on_progress, threads)
        return trained()

    drain(work)
    assert [store.jobs.get(job.id).state for job in (first, second)] == ["cancelled", "succeeded"]
    assert "Never interrupted" not in caplog.text


@pytest.mark.parametrize(
    ("error", "code", "shown"),
    [
        (InvalidInput("no_fit", "Private."), "no_fit", True),
        (OSError("Private."), "internal_error", False),
    ],
)
def test_only_a_message_meant_for_users_reaches_them(store, drain, error, code, shown):
    def work(*_, **__):
        raise error

    job = submit_job(store)
    drain(work)
    failed = store.jobs.get(job.id)
    assert (failed.state, failed.attempt, failed.error.code) == ("failed", 1, code)
    assert ("Private." in failed.error.detail) == shown


def test_a_job_takes_the_threads_that_its_neighbours_leave(store, drain):
    given = []

    def work(spec, samples, on_progress, threads):
        given.append(threads)
        return trained()

    for _ in range(2):
        submit_job(store)
        drain(work, threads=8)
        submit_job(store)
        store.leases.claim("w")
    assert given == [8, 4]


def test_a_hung_job_fails_and_loses_its_process(store, tmp_path):
    job = submit_job(store)
    script = """
import time
from worker.runner import Runner, Settings, Store

Runner._compute = lambda *_: time.sleep(300)
Runner(Settings(), Store(Settings()), "w").drain()
"""
    env = environment(data_dir=tmp_path, job_seconds=0.1, lease=1)
    ended = subprocess.run([sys.executable, "-c", script], env=env, timeout=120)
    assert ended.returncode == 1
    assert store.jobs.get(job.id).error.code == "deadline_exceeded"
