"""API keys. Only their hashes are stored."""

import hashlib
import secrets

from sqlalchemy import Connection, select

from service.errors import InvalidInput
from service.soil.sample import same_name
from service.store import rows
from service.store.database import Database, Now
from service.store.tables import keys
from service.store.views import Key, Scope
from service.text import storable, text_fault


def hash_key(secret: str) -> str:
    # A key is 192 random bits, so a slow hash would add nothing but time to each request.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class Keys:
    def __init__(self, database: Database) -> None:
        self._database = database

    def create(
        self, name: str | None = None, scope: Scope = "full", project: str | None = None
    ) -> tuple[Key, str]:
        """The key, and its secret, which cannot be had again."""
        project = None if project is None else _project_name(project)
        with self._database.write() as connection:
            return _create(connection, name, scope, project)

    def create_first(self) -> str | None:
        """The secret of a new full key, unless a key was ever made."""
        if self.list():
            return None
        with self._database.exclusive() as connection:
            if rows.count(connection, select(keys)):
                return None
            return _create(connection, "first key", "full", None)[1]

    def revoke(self, key_id: str) -> Key:
        with self._database.write() as connection:
            active = rows.has_id(keys, key_id) & keys.c.revoked_at.is_(None)
            connection.execute(keys.update().where(active).values(revoked_at=Now()))
            return _get(connection, key_id)

    def active(self) -> dict[str, Key]:
        """By hash, of the keys that are not revoked."""
        query = select(keys).where(keys.c.revoked_at.is_(None))
        with self._database.read() as connection:
            return {
                row["hash"]: Key.model_validate(row) for row in connection.execute(query).mappings()
            }

    def list(self) -> list[Key]:
        """Revoked keys too."""
        with self._database.read() as connection:
            found = connection.execute(select(keys).order_by(keys.c.number))
            return [Key.model_validate(row) for row in found.mappings()]


def _project_name(typed: str) -> str:
    """One project typed two ways is still one. An empty name must not mean every project."""
    name = same_name(typed)
    if fault := text_fault(name) if name else "It is empty.":
        raise InvalidInput("invalid_project", f"The project's name cannot be used. {fault}")
    return name


def _create(
    connection: Connection, name: str | None, scope: Scope, project: str | None
) -> tuple[Key, str]:
    secret = f"soilcast_{secrets.token_hex(24)}"
    values = {"name": name and storable(name), "scope": scope, "project": project}
    key_id = rows.insert_new(connection, keys, "key", hash=hash_key(secret), **values)
    return _get(connection, key_id), secret


def _get(connection: Connection, key_id: str) -> Key:
    query = select(keys).where(rows.has_id(keys, key_id))
    return Key.model_validate(rows.find(connection, query, "key"))
