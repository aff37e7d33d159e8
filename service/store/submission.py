"""What accepting a job and accepting a study have in common."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import orjson
from sqlalchemy import Connection, Table, select

from service import limits
from service.errors import Busy, Conflict, FieldError, InvalidInput, TooLarge
from service.soil.checking import check_samples
from service.soil.sample import Record, Sample
from service.store import rows
from service.store.database import Database
from service.store.datasets import insert_dataset, listed, read_records
from service.store.tables import datasets, jobs, studies
from service.store.views import ACTIVE
from service.studies.spec import StudySpec
from service.text import text_fault
from service.training.spec import TrainingSpec

Spec = TypeVar("Spec", TrainingSpec, StudySpec)
# Writes the work's rows, given the columns that jobs and studies share, and returns its id
Insert = Callable[[Connection, dict[str, object]], str]


@dataclass(frozen=True)
class Submission(Generic[Spec]):
    table: Table
    spec: Spec
    dataset_id: str | None
    records: Sequence[Record] | None
    idempotency_key: str | None

    def accept(
        self, database: Database, queue_limit: int, plan: Callable[[Spec, list[Sample]], Insert]
    ) -> str:
        """The id of the new work, or of the work that the same request made before.

        `plan` checks the request. That can take a while, so it runs outside any transaction.
        """
        self._check_form()
        samples = None if self.records is None else check_samples(self.records)
        request_hash = self._hash()
        spec = self.spec
        with database.read() as connection:
            if earlier := self._earlier(connection, request_hash, database.project):
                return earlier
            _check_room(connection, queue_limit)
            if self.dataset_id is not None:
                measurement = spec.measurement or self._measurements(connection).get(spec.target)
                spec = spec.model_copy(update={"measurement": measurement})
                stored = read_records(connection, self.dataset_id)
        insert = plan(spec, check_samples(stored) if samples is None else samples)

        with database.exclusive() as connection:
            if earlier := self._earlier(connection, request_hash, database.project):
                return earlier
            _check_room(connection, queue_limit)
            shared: dict[str, object] = {
                "spec": spec.model_dump(mode="json"),
                "dataset_id": self._stored_dataset(connection),
                "idempotency_key": self.idempotency_key,
                "request_hash": request_hash,
            }
            return insert(connection, shared)

    def _check_form(self) -> None:
        if (self.dataset_id is None) == (self.records is None):
            raise _refusal("dataset_id", "Give either dataset_id or samples.")
        if self.records is not None and len(self.records) > limits.TRAINING_ROWS:
            raise TooLarge("too_many_rows", f"Give at most {limits.TRAINING_ROWS:,} samples.")
        if self.idempotency_key is not None:
            fault = text_fault(self.idempotency_key) if self.idempotency_key else "It is empty."
            if fault:
                raise _refusal("Idempotency-Key", fault)

    def _hash(self) -> str | None:
        if self.idempotency_key is None:
            return None
        # Without defaults, so that an option added by an upgrade leaves the hash as it was.
        spec = self.spec.model_dump(mode="json", exclude_defaults=True)
        request = [spec, self.dataset_id and ascii(self.dataset_id), self.records]
        return hashlib.sha256(orjson.dumps(request, option=orjson.OPT_SORT_KEYS)).hexdigest()

    def _earlier(
        self, connection: Connection, request_hash: str | None, project: str | None
    ) -> str | None:
        if self.idempotency_key is None:
            return None
        query = select(*self.table.c["id", "request_hash"])
        row = connection.execute(
            query.filter_by(idempotency_key=self.idempotency_key, project=project)
        ).first()
        if row and row.request_hash != request_hash:
            message = f"This Idempotency-Key made {row.id}, from another request. Use a new key."
            raise Conflict("idempotency_key_reused", message)
        return row.id if row else None

    def _measurements(self, connection: Connection) -> dict[str, str]:
        query = select(datasets.c.measurements).where(listed(str(self.dataset_id)))
        return dict(rows.find(connection, query, "dataset")["measurements"])

    def _stored_dataset(self, connection: Connection) -> str | None:
        if self.records is not None:
            return insert_dataset(connection, self.records, inline=True, measurements={}, files=[])
        self._measurements(connection)  # NotFound, if it was deleted in the meantime
        return self.dataset_id


def delete_work(connection: Connection, table: Table, work_id: str, noun: str) -> None:
    """Samples that came inline go with their job or study."""
    query = select(table.c.state, table.c.dataset_id).where(rows.has_id(table, work_id))
    work = rows.find(connection, query, noun)
    if work["state"] in ACTIVE:
        raise Conflict(f"{noun}_in_use", f"This {noun} has not finished. Cancel it first.")
    connection.execute(table.delete().filter_by(id=work_id))
    connection.execute(datasets.delete().filter_by(id=work["dataset_id"], inline=True))


def _check_room(connection: Connection, queue_limit: int) -> None:
    single = rows.count(connection, select(jobs).filter_by(state="queued", study_id=None))
    unfinished = rows.count(connection, select(studies).where(studies.c.state.in_(ACTIVE)))
    if single + unfinished >= queue_limit:
        message = f"The queue is full, with {queue_limit:,} jobs and studies. Try again later."
        raise Busy("queue_full", message)


def _refusal(field: str, message: str) -> InvalidInput:
    return InvalidInput("invalid_request", f"{field}: {message}", [FieldError(field, message)])
