"""Stored models, which never change, and which of them is each target's default."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, RowMapping, func, select

from service.errors import Conflict
from service.model.document import ModelDocument, parse_document
from service.store.database import Database, Now
from service.store.rows import find, has_id, insert_new, page
from service.store.tables import models, promotions
from service.store.views import ModelSummary, Page, Promotion
from service.text import storable
from service.training.outcome import RowResult

_LATEST = promotions.c.number.in_(
    select(func.max(promotions.c.number)).group_by(promotions.c.target).correlate(None)
)
_DEFAULTS = select(promotions.c.target, promotions.c.model_id).where(_LATEST)
_SUMMARIES = select(
    *models.c["id", "name", "target", "starter", "job_id", "created_at", "summary"],
    models.c.id.in_(select(promotions.c.model_id).where(_LATEST)).label("default"),
)


class Models:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(
        self, document: ModelDocument, rows: Sequence[RowResult] = (), name: str | None = None
    ) -> ModelSummary:
        with self._database.write() as connection:
            model_id = insert_model(connection, document, rows, name=name and storable(name))
            return _get(connection, model_id)

    def install_starters(self, starters: Sequence[tuple[str, ModelDocument]]) -> None:
        """A starter becomes the default only where there is none: an upgrade changes no answer."""
        if {model_id for model_id, _ in starters} <= self.ids():
            return
        with self._database.exclusive() as connection:
            present = set(connection.scalars(select(models.c.id)))
            for model_id, document in starters:
                if model_id not in present:
                    insert_model(
                        connection, document, (), id=model_id, starter=True, name="Starter"
                    )
                if document.target not in _defaults(connection):
                    _promote(connection, document.target, model_id)

    def get(self, model_id: str) -> ModelSummary:
        with self._database.read() as connection:
            return _get(connection, model_id)

    def document(self, model_id: str) -> ModelDocument:
        return parse_document(self._column(model_id, "document"))

    def rows(self, model_id: str) -> list[RowResult]:
        """Empty for a model that was not trained here."""
        return list(self._column(model_id, "rows"))

    def ids(self) -> set[str]:
        with self._database.read() as connection:
            return set(connection.scalars(select(models.c.id)))

    def defaults(self) -> dict[str, str]:
        with self._database.read() as connection:
            return _defaults(connection)

    def promote(self, model_id: str) -> ModelSummary:
        with self._database.exclusive() as connection:
            model = _get(connection, model_id)
            if not model.default:
                _promote(connection, model.target, model_id)
            return model.model_copy(update={"default": True})

    def promotions(self, target: str | None = None) -> list[Promotion]:
        """The newest first."""
        query = select(promotions).order_by(promotions.c.number.desc())
        with self._database.read() as connection:
            found = connection.execute(query.filter_by(target=target) if target else query)
            return [Promotion.model_validate(row) for row in found.mappings()]

    def list(
        self, target: str | None = None, limit: int = 100, offset: int = 0
    ) -> Page[ModelSummary]:
        query = _SUMMARIES.order_by(models.c.number.desc())
        if target:
            query = query.where(models.c.target == target)
        with self._database.read() as connection:
            return page(connection, query, _view, limit, offset)

    def delete(self, model_id: str) -> None:
        with self._database.exclusive() as connection:
            model = _get(connection, model_id)
            if model.default:
                raise Conflict("model_in_use", "This is the default model. Promote another first.")
            if model.starter:
                raise Conflict("starter_model", "A starter model is a part of Soilcast, and stays.")
            connection.execute(models.delete().filter_by(id=model_id))

    def _column(self, model_id: str, name: str) -> Any:
        query = select(models.c[name]).where(has_id(models, model_id))
        with self._database.read() as connection:
            return find(connection, query, "model")[name]


def insert_model(
    connection: Connection, document: ModelDocument, rows: Sequence[RowResult], **values: Any
) -> str:
    content = document.model_dump(mode="json")
    summary = {name: content[name] for name in ("algorithm", "preset", "measurement", "metrics")}
    values = {"starter": False, "target": document.target, "summary": summary, **values}
    return insert_new(connection, models, "model", document=content, rows=list(rows), **values)


def _get(connection: Connection, model_id: str) -> ModelSummary:
    return _view(find(connection, _SUMMARIES.where(has_id(models, model_id)), "model"))


def _view(row: RowMapping) -> ModelSummary:
    return ModelSummary.model_validate({**row, **row["summary"]})


def _defaults(connection: Connection) -> dict[str, str]:
    return dict(connection.execute(_DEFAULTS).all())


def _promote(connection: Connection, target: str, model_id: str) -> None:
    connection.execute(
        promotions.insert().values(target=target, model_id=model_id, promoted_at=Now())
    )
