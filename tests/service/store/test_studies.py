from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import event

from service.errors import Conflict
from service.store.views import Failure
from service.workflows.studies import advance_studies
from tests.support.stored import contents, submit_job, submit_study, trial_result


def finish_trial(store):
    claim = store.leases.claim("w")
    assert store.leases.finish(claim, trial_result(claim))


def test_each_step_is_planned_once_when_the_last_has_ended(store, settings, open_store):
    study = submit_study(store)
    assert (study.state, study.expected_trials) == ("queued", 6)
    for step in (1, 2, 3):
        finish_trial(store)
        advance_studies(store)
        assert store.studies.jobs(study.id).total == 2 * step
        assert store.studies.get(study.id).progress == pytest.approx((2 * step - 1) / 6)
        finish_trial(store)
        # Stores that know nothing of the study so far, as after a restart
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda _: advance_studies(open_store(settings)), range(4)))

    ended = store.studies.get(study.id)
    assert (ended.state, ended.progress, ended.job_counts["succeeded"]) == ("succeeded", 1, 6)
    steps = [result.trial.candidate.step for result in store.studies.snapshot(study.id).results]
    assert steps == [1, 1, 2, 2, 3, 3]
    assert store.jobs.list().total == 0


def test_single_jobs_go_first_and_studies_take_turns(store):
    first, second, job = submit_study(store), submit_study(store), submit_job(store)
    claims = [store.leases.claim("w") for _ in range(5)]
    assert [claim.study_id or claim.id for claim in claims] == [job.id, *[first.id, second.id] * 2]
    assert [claim.neighbours for claim in claims] == [0, 1, 2, 3, 4]


def test_a_failed_trial_fails_the_study_and_stops_the_rest(store):
    study, claim = submit_study(store), store.leases.claim("w")
    store.leases.finish(claim, Failure(code="worker_lost", detail="It died."))
    advance_studies(store)
    ended = store.studies.get(study.id)
    assert (ended.state, ended.error.code) == ("failed", "worker_lost")
    assert ended.error.detail == f"{store.jobs.get(claim.id).label}: It died."
    assert store.leases.claim("w") is None


def test_a_cancelled_study_keeps_its_results_and_plans_no_more(store):
    study = submit_study(store)
    finish_trial(store)
    running = store.leases.claim("w")
    for refused in (store.jobs.cancel, store.jobs.delete):
        with pytest.raises(Conflict, match=study.id):
            refused(running.id)
    with pytest.raises(Conflict):
        store.studies.delete(study.id)

    assert store.studies.cancel(study.id).state == "cancelled"
    assert not store.leases.finish(running, trial_result(running))
    advance_studies(store)
    assert store.leases.claim("w") is None
    assert len(store.studies.snapshot(study.id).results) == 1

    store.studies.delete(study.id)
    assert not any(contents(store)[name] for name in ("studies", "jobs", "datasets", "samples"))


def test_a_studys_progress_jobs_and_results_are_of_one_moment(store, settings, open_store):
    study, other = submit_study(store), open_store(settings)
    finish_trial(store)
    # Another process finishes the second trial as soon as the study's row has been read.
    reads = iter([lambda: finish_trial(other)])

    @event.listens_for(store.database.engine, "after_cursor_execute")
    def interrupt(_, __, statement, *___):
        if "FROM studies" in statement:
            next(reads, lambda: None)()

    for finished in (1, 2):
        seen, jobs, results = store.studies.snapshot(study.id)
        assert seen.progress == pytest.approx(finished / 6)
        assert len(results) == [job.state for job in jobs].count("succeeded") == finished
