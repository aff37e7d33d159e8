"""A study is a row and its trials' jobs. Each step is planned when the one before it has ended."""

import logging
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, RowMapping, func, select

from service.errors import Problem
from service.soil.checking import check_samples
from service.soil.sample import Record, Sample
from service.store import rows
from service.store.database import Database, Now
from service.store.datasets import read_records
from service.store.jobs import cancel_jobs, count_states, job_page
from service.store.submission import Insert, Submission, delete_work
from service.store.tables import datasets, jobs, studies
from service.store.views import ACTIVE, Failure, Job, Page, State, Study
from service.store.workers import notice
from service.studies.plan import check_study, expected_trials, next_trials
from service.studies.results import Trial, TrialResult
from service.studies.spec import StudySpec

logger = logging.getLogger(__name__)

_OWN_JOBS = jobs.c.study_id == studies.c.id
_STUDIES = select(
    studies,
    select(datasets.c.inline).where(datasets.c.id == studies.c.dataset_id).label("inline"),
    select(func.sum(jobs.c.progress)).where(_OWN_JOBS).label("trials_done"),
    select(func.max(jobs.c.attempt)).where(_OWN_JOBS).label("begun"),
)
_HAS_FAILURE = select(1).where(_OWN_JOBS, jobs.c.state == "failed").exists()
_HAS_WORK = select(1).where(_OWN_JOBS, jobs.c.state.in_(ACTIVE)).exists()
_DUE = select(studies).where(studies.c.state == "running", _HAS_FAILURE | ~_HAS_WORK)


class Studies:
    def __init__(self, database: Database, queue_limit: int) -> None:
        self._database = database
        self._queue_limit = queue_limit

    def submit(
        self,
        spec: StudySpec,
        dataset_id: str | None = None,
        records: Sequence[Record] | None = None,
        idempotency_key: str | None = None,
    ) -> Study:
        """Checks the samples and the request, and queues the first step."""
        submission = Submission(studies, spec, dataset_id, records, idempotency_key)
        return self.get(submission.accept(self._database, self._queue_limit, _plan))

    def get(self, study_id: str) -> Study:
        with self._database.read() as connection:
            return _view(connection, _find(connection, study_id))

    def results(self, study_id: str) -> list[TrialResult]:
        """Of the trials that have succeeded so far, in the order of their planning."""
        with self._database.read() as connection:
            _find(connection, study_id)
            return _results(connection, study_id)

    def jobs(self, study_id: str, limit: int = 100, offset: int = 0) -> Page[Job]:
        with self._database.read() as connection:
            _find(connection, study_id)
            return job_page(connection, [jobs.c.study_id == study_id], jobs.c.turn, limit, offset)

    def list(self, limit: int = 100, offset: int = 0) -> Page[Study]:
        query = _STUDIES.order_by(studies.c.number.desc())
        with self._database.read() as connection:
            return rows.page(connection, query, lambda row: _view(connection, row), limit, offset)

    def cancel(self, study_id: str) -> Study:
        """Finished trials keep their results. A study that has ended stays as it is."""
        with self._database.exclusive() as connection:
            _find(connection, study_id)
            _end(connection, study_id, "cancelled")
            return _view(connection, _find(connection, study_id))

    def delete(self, study_id: str) -> None:
        with self._database.exclusive() as connection:
            delete_work(connection, studies, study_id, "study")

    def advance(self) -> None:
        """Plans the next step of each study that is due one, or ends it.

        Any process may call this at any time: of several that plan a step, one writes it.
        """
        with self._database.read() as connection:
            due = connection.execute(_DUE).mappings().all()
        for study in due:
            self._advance(study)

    def _advance(self, study: RowMapping) -> None:
        with self._database.read() as connection:
            failure = _first_failure(connection, study["id"])
            results = _results(connection, study["id"])
            records = read_records(connection, study["dataset_id"])
        trials: Sequence[Trial] = ()
        if not failure:
            if len(results) != study["planned_trials"]:
                return  # another process was quicker
            try:
                spec = StudySpec.model_validate(study["spec"])
                trials = next_trials(spec, check_samples(records), results)
            except Exception as error:
                failure = describe_failure(error)

        with self._database.exclusive() as connection:
            same = select(studies).filter_by(
                id=study["id"], state="running", planned_trials=study["planned_trials"]
            )
            if not rows.count(connection, same):
                return
            if trials:
                _queue(
                    connection, study["id"], study["dataset_id"], study["planned_trials"], trials
                )
            else:
                _end(connection, study["id"], "failed" if failure else "succeeded", failure)


def describe_failure(error: Exception) -> Failure:
    """A Problem is meant for the user. Anything else is a defect, told in full only to the log."""
    if isinstance(error, Problem):
        return Failure(code=error.code, detail=error.detail)
    logger.error("The work failed", exc_info=error)
    detail = f"The work stopped with {type(error).__name__}. The service's log says more."
    return Failure(code="internal_error", detail=detail)


def _plan(spec: StudySpec, samples: list[Sample]) -> Insert:
    check_study(spec, samples)
    trials, expected = next_trials(spec, samples, ()), expected_trials(spec, samples)

    def insert(connection: Connection, shared: dict[str, Any]) -> str:
        counts = {"planned_trials": 0, "expected_trials": expected}
        study_id = rows.insert_new(
            connection, studies, "study", state="running", **counts, **shared
        )
        _queue(connection, study_id, shared["dataset_id"], 0, trials)
        return study_id

    return insert


def _queue(
    connection: Connection, study_id: str, dataset_id: str, planned: int, trials: Sequence[Trial]
) -> None:
    project = connection.scalar(select(studies.c.project).filter_by(id=study_id))
    shared = {"state": "queued", "study_id": study_id, "dataset_id": dataset_id, "project": project}
    new_jobs = [
        {"id": rows.new_id("job"), "turn": turn, "spec": trial.model_dump(mode="json"), **shared}
        for turn, trial in enumerate(trials, planned + 1)
    ]
    if new_jobs:
        connection.execute(jobs.insert().values(created_at=Now()), new_jobs)
    study = studies.update().filter_by(id=study_id)
    connection.execute(study.values(planned_trials=planned + len(trials)))


def _end(connection: Connection, study_id: str, state: State, error: Failure | None = None) -> None:
    unfinished = studies.update().filter_by(id=study_id, state="running")
    ending = unfinished.values(state=state, error=error and error.model_dump(), finished_at=Now())
    if connection.execute(ending).rowcount:
        cancel_jobs(connection, jobs.c.study_id == study_id)
        logger.info("Study %s %s", study_id, state)


def _first_failure(connection: Connection, study_id: str) -> Failure | None:
    query = select(jobs.c.spec, jobs.c.error).filter_by(study_id=study_id, state="failed")
    job = connection.execute(query.order_by(jobs.c.turn).limit(1)).first()
    if job is None:
        return None
    detail = f"{Trial.model_validate(job.spec).label}: {job.error['detail']}"
    return Failure(code=job.error["code"], detail=detail)


def _results(connection: Connection, study_id: str) -> list[TrialResult]:
    query = select(jobs.c.result).filter_by(study_id=study_id, state="succeeded")
    return [TrialResult.model_validate(r) for r in connection.scalars(query.order_by(jobs.c.turn))]


def _find(connection: Connection, study_id: str) -> RowMapping:
    return rows.find(connection, _STUDIES.where(rows.has_id(studies, study_id)), "study")


def _view(connection: Connection, row: RowMapping) -> Study:
    # Claiming a trial leaves the study's row alone, so the trials tell whether it has begun.
    state = "queued" if row["state"] == "running" and not row["begun"] else row["state"]
    trials = max(row["expected_trials"], row["planned_trials"], 1)
    return Study.model_validate(
        {
            **row,
            "state": state,
            "kind": row["spec"]["kind"],
            "target": row["spec"]["target"],
            "dataset_id": None if row["inline"] else row["dataset_id"],
            "progress": 1 if state == "succeeded" else (row["trials_done"] or 0) / trials,
            "job_counts": count_states(connection, jobs.c.study_id == row["id"]),
            "notice": notice(connection) if state in ACTIVE else None,
        }
    )
