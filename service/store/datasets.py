"""Samples, and the files that they came from. A dataset never changes."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from sqlalchemy import ColumnElement, Connection, select

from service.errors import Conflict, NotFound
from service.intake.options import Upload
from service.soil.sample import Record
from service.soil.targets import TARGETS
from service.store import rows, tables
from service.store.database import Database
from service.store.tables import datasets, samples
from service.store.views import ACTIVE, Dataset, DatasetSummary, Page
from service.text import storable

if TYPE_CHECKING:
    from service.intake.importer import Imported

_SUMMARIES = select(*(datasets.c[name] for name in DatasetSummary.model_fields))


class Datasets:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, name: str | None, uploads: Sequence[Upload], imported: "Imported") -> Dataset:
        names = [storable(upload.name) for upload in uploads]
        with self._database.write() as connection:
            dataset_id = insert_dataset(
                connection,
                imported.records,
                inline=False,
                name=name and storable(name),
                measurements=imported.measurements,
                files=names,
                report=imported.report.model_dump(mode="json"),
            )
            for position, upload in enumerate(uploads):
                file = {"position": position, "name": names[position], "content": upload.content}
                connection.execute(tables.uploads.insert(), {"dataset_id": dataset_id, **file})
            return _get(connection, dataset_id)

    def get(self, dataset_id: str) -> Dataset:
        with self._database.read() as connection:
            return _get(connection, dataset_id)

    def records(
        self, dataset_id: str, target: str | None = None, limit: int | None = None, offset: int = 0
    ) -> list[Record]:
        """In the order of the files. With a target, only the samples tested for it."""
        with self._database.read() as connection:
            rows.find(connection, _SUMMARIES.where(listed(dataset_id)), "dataset")
            return read_records(connection, dataset_id, target, limit, offset)

    def upload(self, dataset_id: str, index: int) -> Upload:
        files = tables.uploads
        with self._database.read() as connection:
            names = rows.find(connection, _SUMMARIES.where(listed(dataset_id)), "dataset")["files"]
            if not 0 <= index < len(names):
                raise NotFound("file_not_found", f"The dataset has {len(names)} files, from 0.")
            query = select(files.c.content).filter_by(dataset_id=dataset_id, position=index)
            return Upload(names[index], connection.execute(query).scalar_one())

    def list(self, limit: int = 100, offset: int = 0) -> Page[DatasetSummary]:
        query = _SUMMARIES.where(~datasets.c.inline).order_by(datasets.c.number.desc())
        with self._database.read() as connection:
            return rows.page(connection, query, DatasetSummary.model_validate, limit, offset)

    def delete(self, dataset_id: str) -> None:
        with self._database.exclusive() as connection:
            rows.find(connection, _SUMMARIES.where(listed(dataset_id)), "dataset")
            for work in (tables.jobs, tables.studies):
                if rows.exists(
                    connection, work.c.dataset_id == dataset_id, work.c.state.in_(ACTIVE)
                ):
                    message = "An unfinished job or study uses this dataset. Cancel that first."
                    raise Conflict("dataset_in_use", message)
            connection.execute(datasets.delete().filter_by(id=dataset_id))


def listed(dataset_id: str) -> ColumnElement[bool]:
    return rows.has_id(datasets, dataset_id) & ~datasets.c.inline


def insert_dataset(connection: Connection, records: Sequence[Record], **values: Any) -> str:
    tested = {
        name: sum(record.get(target.field) is not None for record in records)
        for name, target in TARGETS.items()
    }
    dataset_id = rows.insert_new(
        connection, datasets, "dataset", rows=len(records), samples=tested, **values
    )
    parts = [{"dataset_id": dataset_id, "position": i, "record": r} for i, r in enumerate(records)]
    if parts:
        connection.execute(samples.insert(), parts)
    return dataset_id


def read_records(
    connection: Connection,
    dataset_id: str,
    target: str | None = None,
    limit: int | None = None,
    offset: int = 0,
) -> list[Record]:
    query = select(samples.c.record).filter_by(dataset_id=dataset_id).order_by(samples.c.position)
    if target:
        query = query.where(samples.c.record[TARGETS[target].field].as_float().is_not(None))
    return list(connection.execute(rows.window(query, limit, offset)).scalars())


def _get(connection: Connection, dataset_id: str) -> Dataset:
    query = select(datasets).where(listed(dataset_id))
    return Dataset.model_validate(rows.find(connection, query, "dataset"))
