"""API keys. Only their hashes are stored."""

import hashlib
import secrets

from sqlalchemy import Connection, select

from service.store import rows
from service.store.database import Database, Now
from service.store.tables import keys
from service.store.views import Key, Scope
from service.text import storable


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

    def scopes(self) -> dict[str, Scope]:
        """Hash → scope, of the keys that are not revoked."""
        query = select(keys.c.hash, keys.c.scope).where(keys.c.revoked_at.is_(None))
        with self._database.read() as connection:
            return {row.hash: row.scope for row in connection.execute(query)}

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
