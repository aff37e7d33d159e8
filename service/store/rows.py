"""Making, finding and paging rows: what every collection needs."""

import re
import secrets
from collections.abc import Callable
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, Connection, RowMapping, Select, Table, false, func, select

from service.errors import NotFound
from service.soil.sample import same_name
from service.store.database import Now
from service.store.views import Page

T = TypeVar("T")
Query = Select[*tuple[Any, ...]]

_ID = re.compile(r"[a-z0-9-]{1,100}")
_LARGEST_OFFSET = 2**31 - 1


def insert_new(connection: Connection, table: Table, noun: str, **values: Any) -> str:
    values.setdefault("id", new_id(noun))
    connection.execute(table.insert().values(created_at=Now(), **values))
    return str(values["id"])


def new_id(noun: str) -> str:
    return f"{noun}-{secrets.token_hex(8)}"


def has_id(table: Table, identifier: str) -> ColumnElement[bool]:
    """Text that cannot be an id never reaches the database, which would choke on some of it."""
    return table.c.id == identifier if _ID.fullmatch(identifier) else false()


def find(connection: Connection, query: Query, noun: str) -> RowMapping:
    row = connection.execute(query).mappings().first()
    if row is None:
        raise NotFound(f"{noun}_not_found", f"No {noun} has this id.")
    return row


def rename(connection: Connection, table: Table, identifier: str, name: str | None) -> None:
    connection.execute(table.update().where(has_id(table, identifier)).values(name=name))


def matching(
    connection: Connection, query: Query, name: str | None = None, site: str | None = None
) -> Query:
    """Keeps the rows whose `name` holds that text and whose `site` is that one, in any case.

    Compared here, since SQLite folds the case of ASCII letters alone.
    """
    if name is None and site is None:
        return query
    columns = query.selected_columns
    wanted = [columns[key] for key in ("id", "name", "site") if key in columns]
    found = [
        row.id
        for row in connection.execute(query.with_only_columns(*wanted))
        if name is None or same_name(name) in same_name(row.name or "")
        if site is None or same_name(site) == same_name(row.site or "")
    ]
    return query.where(columns["id"].in_(found))


def window(query: Query, limit: int | None, offset: int) -> Query:
    return query.limit(limit).offset(min(offset, _LARGEST_OFFSET))


def count(connection: Connection, query: Query) -> int:
    rows = query.with_only_columns(func.count(), maintain_column_froms=True).order_by(None)
    return int(connection.execute(rows).scalar_one())


def exists(connection: Connection, *conditions: ColumnElement[bool]) -> bool:
    return connection.execute(select(1).where(*conditions).limit(1)).first() is not None


def page(
    connection: Connection, query: Query, view: Callable[[RowMapping], T], limit: int, offset: int
) -> Page[T]:
    items = [view(row) for row in connection.execute(window(query, limit, offset)).mappings().all()]
    return Page(items=items, total=count(connection, query), limit=limit, offset=offset)
