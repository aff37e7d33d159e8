"""A study is a row and its trials' jobs."""

import logging
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, RowMapping, func, select

from service import limits
from service.soil.sample import Sample
from service.store import rows
from service.store.database import Now
from service.store.datasets import read_samples
from service.store.jobs import cancel_jobs, count_states, job_page
from service.store.submission import Submission, Work
from service.store.tables import datasets, jobs, studies
from service.store.views import ACTIVE, Failure, Job, Page, State, Study
from service.store.workers import no_worker_notice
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


class Snapshot(NamedTuple):
    """One moment of a study, so that its progress, its jobs and its table agree."""

    study: Study
    first_jobs: list[Job]
    results: list[TrialResult]  # of the trials that have succeeded, in the order of their planning


class EndedStep(NamedTuple):
    study_id: str
    spec: dict[str, Any]
    planned_trials: int
    samples: list[Sample]
    results: list[TrialResult]
    failure: Failure | None


class Studies(Work):
    _table, _noun = studies, "study"

    def add(
        self, submission: Submission, spec: StudySpec, trials: Sequence[Trial], expected: int
    ) -> str:
        values = {"state": "running", "planned_trials": 0, "expected_trials": expected}
        with self._database.exclusive() as connection:
            if earlier := self._earlier(connection, submission):
                return earlier
            stated = spec.model_dump(mode="json")
            study_id = self._insert(connection, submission, spec=stated, **values)
            _queue(connection, _find(connection, study_id), trials)
            return study_id

    def get(self, study_id: str) -> Study:
        with self._database.read() as connection:
            return _view(connection, _find(connection, study_id))

    def snapshot(self, study_id: str) -> Snapshot:
        with self._database.read() as connection:
            study = _view(connection, _find(connection, study_id))
            first = _jobs(connection, study_id, limits.PAGE_ROWS, 0)
            return Snapshot(study, first.items, _results(connection, study_id))

    def jobs(self, study_id: str, limit: int = 100, offset: int = 0) -> Page[Job]:
        with self._database.read() as connection:
            _find(connection, study_id)
            return _jobs(connection, study_id, limit, offset)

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
        with self._database.erasing() as connection:
            self._delete(connection, study_id)

    def ended_steps(self) -> Iterator[EndedStep]:
        """Of the studies that have a failed trial, or none left to run."""
        with self._database.read() as connection:
            due = connection.scalars(_DUE.with_only_columns(studies.c.id)).all()
        for study_id in due:
            with self._database.read() as connection:
                study = connection.execute(_DUE.filter_by(id=study_id)).first()
                if study is None:
                    continue  # another process was quicker
                step = EndedStep(
                    study_id,
                    study.spec,
                    study.planned_trials,
                    read_samples(connection, study.dataset_id),
                    _results(connection, study_id),
                    _first_failure(connection, study_id),
                )
            yield step

    def advance(
        self, step: EndedStep, trials: Sequence[Trial] = (), failure: Failure | None = None
    ) -> None:
        """Queues the next trials, or with none ends the study, unless that is done already."""
        unmoved = select(studies).filter_by(
            id=step.study_id, state="running", planned_trials=step.planned_trials
        )
        with self._database.exclusive() as connection:
            study = connection.execute(unmoved).mappings().first()
            if study and trials:
                _queue(connection, study, trials)
            elif study:
                _end(connection, step.study_id, "failed" if failure else "succeeded", failure)


def _queue(connection: Connection, study: RowMapping, trials: Sequence[Trial]) -> None:
    planned = study["planned_trials"]
    shared = {
        "study_id": study["id"],
        "dataset_id": study["dataset_id"],
        "project": study["project"],
    }
    new_jobs = [
        {"id": rows.new_id("job"), "turn": turn, "spec": trial.model_dump(mode="json"), **shared}
        for turn, trial in enumerate(trials, planned + 1)
    ]
    if new_jobs:
        connection.execute(jobs.insert().values(state="queued", created_at=Now()), new_jobs)
    own_row = studies.update().filter_by(id=study["id"])
    connection.execute(own_row.values(planned_trials=planned + len(trials)))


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


def _jobs(connection: Connection, study_id: str, limit: int, offset: int) -> Page[Job]:
    return job_page(connection, [jobs.c.study_id == study_id], jobs.c.turn, limit, offset)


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
            "dataset_deleted": row["dataset_id"] is None,
            "progress": 1 if state == "succeeded" else (row["trials_done"] or 0) / trials,
            "job_counts": count_states(connection, jobs.c.study_id == row["id"]),
            "notice": no_worker_notice(connection) if state in ACTIVE else None,
        }
    )
