"""The job protocol: claim, renew, finish, hand back, expire.

The job's row is the truth. A claim raises `attempt`, and every later write of that worker is
conditional on it. So a worker that was cancelled, or given up for dead, can change nothing.
"""

import logging
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Update, func, select

from service import limits
from service.progress import Progress
from service.soil.sample import Sample
from service.store import rows
from service.store.database import Database, Now
from service.store.datasets import read_samples
from service.store.models import insert_model
from service.store.tables import jobs, workers
from service.store.views import Failure
from service.store.workers import live_slots
from service.studies.results import TrialResult
from service.training.outcome import Trained

logger = logging.getLogger(__name__)

_CURVE_POINTS = 200
_QUEUED = select(jobs.c.id).filter_by(state="queued")
_WAITING_PROJECTS = _QUEUED.with_only_columns(jobs.c.project).distinct()
BACK_IN_QUEUE = {
    "state": "queued",
    "progress": 0,
    **dict.fromkeys(("worker_id", "lease_until", "started_at", "stage", "curve")),
}
_KEEPS_CRASHING = Failure(
    code="worker_lost",
    detail=f"The job's process died or hung in each of {limits.JOB_ATTEMPTS} attempts. "
    "It may need more memory than the worker has.",
)


@dataclass(frozen=True, slots=True)
class Claim:
    id: str
    attempt: int
    worker_id: str
    spec: dict[str, Any]  # a TrainingSpec, or in a study a Trial
    dataset_id: str
    study_id: str | None
    neighbours: int  # other jobs that the same worker is running


class Leases:
    def __init__(self, database: Database, lease: float) -> None:
        self._database = database
        self._lease = lease

    def claim(self, worker_id: str) -> Claim | None:
        with self._database.read() as connection:
            projects = list(connection.scalars(_WAITING_PROJECTS))
        # Slots that chose at the same moment would all choose the same project.
        transaction = self._database.exclusive if len(projects) > 1 else self._database.write
        with transaction() as connection:
            job_id = _next_job(connection, projects)
            if job_id is None:
                return None
            running = select(jobs).filter_by(state="running", worker_id=worker_id)
            neighbours = rows.count(connection, running)
            taking = jobs.update().filter_by(id=job_id)
            taking = taking.values(
                state="running",
                stage="starting",
                attempt=jobs.c.attempt + 1,
                worker_id=worker_id,
                started_at=Now(),
                lease_until=Now() + self._lease,
            )
            columns = jobs.c["id", "attempt", "worker_id", "spec", "dataset_id", "study_id"]
            job = connection.execute(taking.returning(*columns)).mappings().one()
            return Claim(**job, neighbours=neighbours)

    def samples(self, dataset_id: str) -> list[Sample]:
        with self._database.read() as connection:
            return read_samples(connection, dataset_id)

    def renew(self, claim: Claim, progress: Progress | None = None) -> bool:
        """False when the job is no longer this worker's."""
        values: dict[str, Any] = {"lease_until": Now() + self._lease}
        if progress:
            fraction = min(max(0.0, progress.fraction), 1.0)
            values |= {"progress": fraction, "stage": progress.stage}
            if len(progress.curve):
                values["curve"] = _thinned(progress.curve)
        with self._database.write() as connection:
            return bool(connection.execute(_held(claim).values(values)).rowcount)

    def finish(self, claim: Claim, outcome: Trained | TrialResult | Failure) -> bool:
        """The state and the model are one transaction. Safe to repeat if its fate is unknown."""
        values: dict[str, Any] = {"state": "succeeded", "progress": 1}
        if isinstance(outcome, Failure):
            values = {"state": "failed", "error": outcome.model_dump()}
        elif isinstance(outcome, TrialResult):
            values |= {"result": outcome.model_dump(mode="json"), "curve": None}
        else:
            values["curve"] = _thinned(outcome.document.convergence)
        with self._database.write() as connection:
            ending = _held(claim).values(finished_at=Now(), stage=None, **values)
            if not connection.execute(ending).rowcount:
                return False
            if isinstance(outcome, Trained):
                own = select(jobs.c.id.label("job_id"), *jobs.c["dataset_id", "name", "project"])
                job = connection.execute(own.where(jobs.c.id == claim.id)).mappings().one()
                insert_model(connection, outcome.document, outcome.rows, **job)
            return True

    def retire(self, worker_id: str) -> None:
        """A worker that stops in good order hands its jobs back, at no cost to their attempts."""
        with self._database.write() as connection:
            own = jobs.update().filter_by(state="running", worker_id=worker_id)
            connection.execute(own.values(BACK_IN_QUEUE))
            connection.execute(workers.delete().filter_by(id=worker_id))

    def any_running(self) -> bool:
        with self._database.read() as connection:
            return rows.exists(connection, jobs.c.state == "running")

    def expire(self) -> None:
        """Requeues jobs whose lease has run out, and fails those that did so too often."""
        expired = select(jobs.c.id, jobs.c.losses).where(
            jobs.c.state == "running", jobs.c.lease_until < Now()
        )
        with self._database.write() as connection:
            for job in connection.execute(expired.with_for_update(skip_locked=True)).all():
                _give_up_attempt(connection, job.id, job.losses + 1)

    def wanted_wake_ups(self) -> int:
        """A woken slot works until the queue is empty, so one for each slot is enough."""
        with self._database.read() as connection:
            return min(rows.count(connection, _QUEUED), max(live_slots(connection), 1))


def _next_job(connection: Connection, projects: list[str | None]) -> str | None:
    """Of the project with the fewest jobs running; among equals, the one served longest ago.

    Within a project single jobs go first, the oldest first. Then the study that is least far on.
    """
    if len(projects) > 1:
        projects = sorted(projects, key=lambda project: _served(connection, project))
    for project in projects:
        first = _QUEUED.filter_by(project=project).order_by(jobs.c.turn, jobs.c.number).limit(1)
        if job_id := connection.scalar(first.with_for_update(skip_locked=True)):
            return str(job_id)
    return None


def _served(connection: Connection, project: str | None) -> tuple[int, float]:
    """How many slots it holds, and when it last got one."""
    running = func.count().filter(jobs.c.state == "running")
    query = select(running, func.max(jobs.c.started_at)).where(jobs.c.project == project)
    slots, last = connection.execute(query).one()
    return slots, last or 0


def _held(claim: Claim) -> Update:
    return jobs.update().filter_by(
        id=claim.id, attempt=claim.attempt, worker_id=claim.worker_id, state="running"
    )


def _give_up_attempt(connection: Connection, job_id: str, losses: int) -> None:
    values: dict[str, Any] = BACK_IN_QUEUE
    if losses >= limits.JOB_ATTEMPTS:
        error = _KEEPS_CRASHING.model_dump()
        values = {"state": "failed", "stage": None, "error": error, "finished_at": Now()}
    connection.execute(jobs.update().filter_by(id=job_id).values(losses=losses, **values))
    logger.warning("Job %s lost its worker, and is now %s", job_id, values["state"])


def _thinned(curve: Sequence[float]) -> list[float]:
    """Evenly spaced points that end with the latest."""
    step = math.ceil(len(curve) / _CURVE_POINTS) or 1
    return [
        float(point) for point in curve[(len(curve) - 1) % step :: step] if math.isfinite(point)
    ]
