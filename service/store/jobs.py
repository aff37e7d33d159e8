"""Training jobs as users see them. What workers do to them is in leases.py."""

from collections.abc import Collection, Sequence
from typing import get_args

from sqlalchemy import ColumnElement, Connection, RowMapping, func, select

from service.errors import Conflict
from service.store import rows
from service.store.database import Now
from service.store.submission import Submission, Work
from service.store.tables import datasets, jobs, models
from service.store.views import ACTIVE, Job, Page, State
from service.store.workers import no_worker_notice
from service.studies.results import Trial
from service.training.spec import TrainingSpec

_JOBS = select(
    *(column for column in jobs.c if column.name not in ("curve", "result", "dataset_id")),
    select(models.c.id).where(models.c.job_id == jobs.c.id).label("model_id"),
    select(datasets.c.id)
    .where(datasets.c.id == jobs.c.dataset_id, ~datasets.c.inline)
    .label("dataset_id"),
    jobs.c.dataset_id.is_(None).label("dataset_deleted"),
)


class Jobs(Work):
    _table, _noun = jobs, "job"

    def add(self, submission: Submission, spec: TrainingSpec, name: str | None = None) -> str:
        values = {"state": "queued", "spec": spec.model_dump(mode="json"), "name": name}
        with self._database.exclusive() as connection:
            earlier = self._earlier(connection, submission)
            return earlier or self._insert(connection, submission, **values)

    def get(self, job_id: str) -> Job:
        with self._database.read() as connection:
            return _get(connection, job_id)

    def change_marks(self, job_ids: Collection[str]) -> dict[str, object]:
        """Cheap to ask for. A job's mark changes when it does, and a deleted job has none."""
        query = select(*jobs.c["id", "state", "progress", "stage", "attempt"])
        with self._database.read() as connection:
            notice = no_worker_notice(connection)
            found = connection.execute(query.where(jobs.c.id.in_(job_ids)))
            return {row.id: (*row, notice) for row in found}

    def list(self, state: State | None = None, limit: int = 100, offset: int = 0) -> Page[Job]:
        """Single jobs, the newest first. A study lists its own."""
        chosen = [jobs.c.study_id.is_(None), *([jobs.c.state == state] if state else [])]
        with self._database.read() as connection:
            return job_page(connection, chosen, jobs.c.number.desc(), limit, offset)

    def cancel(self, job_id: str) -> Job:
        """A job that has already ended stays as it is."""
        with self._database.write() as connection:
            _refuse_trial(_get(connection, job_id), "Cancel")
            cancel_jobs(connection, jobs.c.id == job_id)
            return _get(connection, job_id)

    def delete(self, job_id: str) -> None:
        """Its model stays."""
        with self._database.erasing() as connection:
            _refuse_trial(_get(connection, job_id), "Delete")
            self._delete(connection, job_id)

    def counts(self) -> dict[State, int]:
        with self._database.read() as connection:
            return count_states(connection)


def count_states(connection: Connection, *conditions: ColumnElement[bool]) -> dict[State, int]:
    query = select(jobs.c.state, func.count()).where(*conditions).group_by(jobs.c.state)
    found = dict(connection.execute(query).all())
    return {state: found.get(state, 0) for state in get_args(State)}


def cancel_jobs(connection: Connection, chosen: ColumnElement[bool]) -> None:
    """Takes effect at once: a worker can no longer finish the job, and stops when it learns so."""
    unfinished = jobs.update().where(chosen, jobs.c.state.in_(ACTIVE))
    connection.execute(unfinished.values(state="cancelled", stage=None, finished_at=Now()))


def job_page(
    connection: Connection,
    chosen: Sequence[ColumnElement[bool]],
    order: ColumnElement[int],
    limit: int,
    offset: int,
) -> Page[Job]:
    notice = no_worker_notice(connection)
    query = _JOBS.where(*chosen).order_by(order)
    return rows.page(connection, query, lambda row: _view(row, notice), limit, offset)


def _get(connection: Connection, job_id: str) -> Job:
    query = _JOBS.add_columns(jobs.c.curve).where(rows.has_id(jobs, job_id))
    return _view(rows.find(connection, query, "job"), no_worker_notice(connection))


def _view(row: RowMapping, notice: str | None) -> Job:
    trial = Trial.model_validate(row["spec"]) if row["study_id"] else None
    spec = trial.candidate.training if trial else TrainingSpec.model_validate(row["spec"])
    return Job.model_validate(
        {
            **row,
            "spec": spec,
            "target": spec.target,
            "label": trial.label if trial else None,
            "curve": row.get("curve") or [],
            "notice": notice if row["state"] in ACTIVE else None,
        }
    )


def _refuse_trial(job: Job, verb: str) -> None:
    if job.study_id:
        message = f"This job is a part of {job.study_id}. {verb} the study."
        raise Conflict("part_of_study", message)
