"""What storing a job and storing a study have in common."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Table, select

from service.errors import Busy, Conflict
from service.soil.sample import Record
from service.store import rows
from service.store.database import Database
from service.store.datasets import find_dataset, insert_dataset
from service.store.idempotency import Idempotency, key_reused
from service.store.tables import datasets, jobs, studies
from service.store.views import ACTIVE


@dataclass(frozen=True, slots=True)
class Submission:
    """Where a job's or study's samples are, and how to know the same request again."""

    dataset_id: str | None
    records: Sequence[Record] | None
    idempotency: Idempotency | None


class Work:
    """Jobs or studies. Each project has its own idempotency keys, and its own room in the queue."""

    _table: Table
    _noun: str

    def __init__(self, database: Database, queue_limit: int) -> None:
        self._database = database
        self._queue_limit = queue_limit

    def earlier(self, submission: Submission) -> str | None:
        """The id of what the same request made before. A new one raises if there is no room."""
        with self._database.read() as connection:
            return self._earlier(connection, submission)

    def _earlier(self, connection: Connection, submission: Submission) -> str | None:
        if sent := submission.idempotency:
            same_key = {"project": self._database.project, "idempotency_key": sent.key}
            if found := connection.execute(select(self._table).filter_by(**same_key)).first():
                if found.request_hash != sent.request_hash:
                    raise key_reused(found.id)
                return str(found.id)
        self._check_room(connection)
        return None

    def _check_room(self, connection: Connection) -> None:
        project, limit = self._database.project, self._queue_limit
        single = select(jobs).filter_by(project=project, state="queued", study_id=None)
        unfinished = select(studies).filter_by(project=project, state="running")
        if rows.count(connection, single) + rows.count(connection, unfinished) >= limit:
            message = f"The queue is full, with {limit:,} jobs and studies. Try again later."
            raise Busy("queue_full", message)

    def _insert(self, connection: Connection, submission: Submission, **values: Any) -> str:
        dataset_id = submission.dataset_id
        if dataset_id is None:
            records = submission.records or ()
            dataset_id = insert_dataset(connection, records, inline=True, measurements={}, files=[])
        else:
            find_dataset(connection, dataset_id)  # it may have been deleted in the meantime
        if sent := submission.idempotency:
            values |= {"idempotency_key": sent.key, "request_hash": sent.request_hash}
        return rows.insert_new(connection, self._table, self._noun, dataset_id=dataset_id, **values)

    def _delete(self, connection: Connection, work_id: str) -> None:
        """Samples that came inline go with their job or study."""
        table, noun = self._table, self._noun
        query = select(table.c.state, table.c.dataset_id).where(rows.has_id(table, work_id))
        work = rows.find(connection, query, noun)
        if work["state"] in ACTIVE:
            raise Conflict(f"{noun}_in_use", f"This {noun} has not finished. Cancel it first.")
        connection.execute(table.delete().filter_by(id=work_id))
        connection.execute(datasets.delete().filter_by(id=work["dataset_id"], inline=True))
