"""Which model is each target's default. Each project has its own, and so has the installation."""

from typing import NamedTuple

from sqlalchemy import Connection, func, select

from service.store.database import Now
from service.store.tables import models, promotions
from service.store.views import Promotion

_LAST = select(func.max(promotions.c.number)).group_by(promotions.c.project, promotions.c.target)
_PROMOTED = select(promotions).where(promotions.c.number.in_(_LAST.correlate(None)))
_STARTERS = select(models.c.target, models.c.id).where(models.c.starter).order_by(models.c.number)


class Serving(NamedTuple):
    """Ids of models."""

    here: set[str]  # the caller's own defaults
    anywhere: set[str]  # those of every project that it can see
    starters: set[str]  # each target's newest


def current(connection: Connection, project: str | None) -> dict[str, str]:
    """A project begins with the newest starters: others' defaults may rest on others' data."""
    promoted = connection.execute(_PROMOTED.filter_by(project=project))
    own = {row.target: row.model_id for row in promoted}
    return own if project is None else _starters(connection) | own


def serving(connection: Connection, project: str | None) -> Serving:
    anywhere = {row.model_id for row in connection.execute(_PROMOTED)}
    here = set(current(connection, project).values())
    return Serving(here, anywhere, set(_starters(connection).values()))


def choose(connection: Connection, project: str | None, target: str, model_id: str) -> None:
    """Choosing the starter that serves already is a choice too: an upgrade then keeps it."""
    last = connection.execute(_PROMOTED.filter_by(project=project, target=target)).first()
    if last and last.model_id == model_id:
        connection.execute(promotions.update().filter_by(number=last.number).values(chosen=True))
    else:
        _record(connection, target, model_id, chosen=True)


def offer(connection: Connection, target: str, starter_id: str) -> None:
    last = connection.execute(_PROMOTED.filter_by(project=None, target=target)).first()
    if not (last and last.chosen):
        _record(connection, target, starter_id, chosen=False)


def history(connection: Connection, project: str | None, target: str | None) -> list[Promotion]:
    """The newest first."""
    name = select(models.c.name).where(models.c.id == promotions.c.model_id).scalar_subquery()
    query = select(
        *promotions.c["target", "model_id", "promoted_at"],
        func.coalesce(name, promotions.c.model_name).label("model_name"),
    ).where(promotions.c.project == project, *([promotions.c.target == target] if target else []))
    found = connection.execute(query.order_by(promotions.c.number.desc()))
    return [Promotion.model_validate(row) for row in found.mappings()]


def _starters(connection: Connection) -> dict[str, str]:
    return dict(connection.execute(_STARTERS).all())


def _record(connection: Connection, target: str, model_id: str, chosen: bool) -> None:
    values = {"target": target, "model_id": model_id, "chosen": chosen}
    connection.execute(promotions.insert().values(promoted_at=Now(), **values))
