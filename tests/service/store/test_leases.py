from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy.exc import IntegrityError

from service import limits
from service.errors import Busy, Conflict, InvalidInput, Problem
from service.progress import Progress
from service.store.views import Failure
from service.training.spec import TrainingSpec
from service.workflows import submit
from tests.support.stored import (
    RECORDS,
    TARGET,
    contents,
    outlive_leases,
    submit_job,
    submit_study,
    trained,
)


def at_once(action, times):
    """Each call's result, or the Problem that it raised."""

    def attempt(index):
        try:
            return action(index)
        except Problem as problem:
            return problem

    with ThreadPoolExecutor(8) as pool:
        return list(pool.map(attempt, range(times)))


def own_models(store):
    return [model for model in store.models.list().items if not model.starter]


def test_a_job_goes_from_the_queue_to_one_model(store):
    job = submit_job(store)
    claim = store.leases.claim("w")
    assert store.leases.renew(claim, Progress(0.5, "fitting", list(range(1000))))
    running = store.jobs.get(job.id)
    assert (running.state, running.progress, running.stage) == ("running", 0.5, "fitting")
    assert len(running.curve) == 200
    assert running.curve[-1] == 999

    assert store.leases.finish(claim, trained())
    assert not store.leases.finish(claim, trained())
    (model,) = own_models(store)
    done = store.jobs.get(job.id)
    assert (done.state, done.progress, done.model_id) == ("succeeded", 1, model.id)
    assert store.models.document(model.id) == trained().document
    assert not model.default


def test_success_and_the_model_are_one_transaction(store, monkeypatch):
    job = submit_job(store)
    taken = store.models.defaults()[TARGET]
    monkeypatch.setattr("service.store.rows.new_id", lambda noun: taken)
    with pytest.raises(IntegrityError):
        store.leases.finish(store.leases.claim("w"), trained())
    assert store.jobs.get(job.id).state == "running"


def test_racing_workers_claim_each_job_once(store):
    submitted = [submit_job(store, seed).id for seed in range(20)]
    claims = at_once(lambda index: store.leases.claim(f"w{index}"), 40)
    assert sorted(claim.id for claim in claims if claim) == sorted(submitted)


def test_an_earlier_holder_can_change_nothing(store):
    job = submit_job(store)
    stale = store.leases.claim("w")
    store.leases.expire()
    assert store.jobs.get(job.id).state == "running"
    outlive_leases(store)
    fresh = store.leases.claim("w")

    assert not store.leases.renew(stale)
    assert not store.leases.finish(stale, trained())
    assert not store.leases.finish(stale, Failure(code="late", detail="Late."))
    assert store.leases.finish(fresh, trained())
    assert len(own_models(store)) == 1


def test_lost_attempts_count_and_handed_back_ones_do_not(store):
    job = submit_job(store)
    for _ in range(limits.JOB_ATTEMPTS + 1):
        store.leases.claim("w")
        store.leases.retire("w")
    for _ in range(limits.JOB_ATTEMPTS):
        assert store.leases.claim("w").id == job.id
        outlive_leases(store)
    failed = store.jobs.get(job.id)
    assert (failed.state, failed.error.code) == ("failed", "worker_lost")


def test_a_cancel_that_races_the_finish_has_one_winner(store):
    for seed in range(20):
        job, claim = submit_job(store, seed), store.leases.claim("w")
        with ThreadPoolExecutor(2) as pool:
            finishing = pool.submit(store.leases.finish, claim, trained())
            cancelling = pool.submit(store.jobs.cancel, job.id)
        expected = "succeeded" if finishing.result() else "cancelled"
        ended = store.jobs.get(job.id)
        assert ended.state == cancelling.result().state == expected
        assert bool(ended.model_id) == finishing.result()


def test_a_cancelled_job_stores_no_model(store):
    job, claim = submit_job(store), store.leases.claim("w")
    assert store.jobs.cancel(job.id).state == "cancelled"
    assert not store.leases.renew(claim)
    assert not store.leases.finish(claim, trained())
    assert own_models(store) == []


def test_one_idempotency_key_makes_one_job(store):
    assert len({job.id for job in at_once(lambda _: submit_job(store, key="k"), 12)}) == 1
    assert len(contents(store)["datasets"]) == 1
    reordered = [dict(reversed(record.items())) for record in RECORDS]
    submit.submit_job(store, TrainingSpec(target=TARGET, preset="robust"), None, reordered, "k")
    assert store.jobs.list().total == 1
    with pytest.raises(Conflict, match="another request"):
        submit_job(store, seed=1, key="k")
    with pytest.raises(Conflict, match="another request"):
        submit.submit_job(store, TrainingSpec(target=TARGET), None, RECORDS[1:], "k")
    assert submit_study(store, key="s").id == submit_study(store, key="s").id


@pytest.mark.parametrize("key", ["", "a\x00", "k" * 5000])
def test_an_unusable_idempotency_key_is_refused(store, key):
    with pytest.raises(InvalidInput, match="Idempotency-Key"):
        submit_job(store, key=key)


def test_the_queue_limit_holds_under_a_race_and_counts_a_study_once(store, settings):
    first = submit_job(store, key="first")
    submit_study(store)
    outcomes = at_once(lambda seed: submit_job(store, seed), settings.queued_jobs + 5)
    assert sum(not isinstance(job, Busy) for job in outcomes) == settings.queued_jobs - 2
    with pytest.raises(Busy):
        submit_study(store)
    assert submit_job(store, key="first").id == first.id


def test_a_refused_job_leaves_nothing_behind(store):
    before = contents(store)
    with pytest.raises(InvalidInput):
        submit.submit_job(store, TrainingSpec(target=TARGET), None, RECORDS[:3])
    assert contents(store) == before


def test_a_waiting_job_says_when_no_worker_is_alive(store):
    job = submit_job(store)
    assert "No worker is alive" in job.notice
    store.workers.renew("w", "here", 4)
    assert store.jobs.get(job.id).notice is None
    assert (store.workers.alive(), store.workers.alive("elsewhere")) == (1, 0)
    outlive_leases(store)
    assert store.workers.alive() == 0
    assert store.jobs.get(job.id).notice
