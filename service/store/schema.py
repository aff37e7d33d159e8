"""Brings a database to this release's schema. Any number of processes may do so at once."""

import sqlite3
import time
from contextlib import closing, suppress
from importlib import resources
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection, inspect, text

from service.errors import Conflict, Unavailable
from service.store.database import Database
from service.store.tables import REVISION

if TYPE_CHECKING:
    from alembic.config import Config

_JOURNAL_TRIES = 100


def migrate(database: Database) -> None:
    if database.file:
        create_file(database.file)
    with database.read() as connection:
        # The usual case needs neither Alembic, which is slow to import, nor a write.
        if stored_revision(connection) == REVISION:
            return
    from alembic import command

    with database.migration() as connection:
        _refuse_newer(connection)
        is_upgrade = stored_revision(connection) not in (None, REVISION)
        command.upgrade(alembic_config(connection), "head")
    if is_upgrade and database.file:
        with suppress(Unavailable):  # it needs room for a second copy, and can be done later
            database.compact()


def require_current(database: Database) -> None:
    """For commands that must not change the schema under a running service."""
    with database.read() as connection:
        if stored_revision(connection) != REVISION:
            _refuse_newer(connection)
            message = "The database is not set up for this version. Run `soilcast migrate`."
            raise Conflict("not_migrated", message)


def stored_revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.execute(text("SELECT version_num FROM alembic_version")).scalar()


def alembic_config(connection: Connection) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_migrations()).replace("%", "%%"))
    return config


def create_file(file: Path) -> None:
    """An SQLite file that only its owner can read, in which readers never wait for a writer."""
    try:
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not file.exists():
            file.touch(mode=0o600)
        _use_write_ahead_log(file)
    except (OSError, sqlite3.Error) as error:
        raise Unavailable("database_unavailable", f"Cannot open {file}: {error}") from None


def _refuse_newer(connection: Connection) -> None:
    from alembic.script import ScriptDirectory

    scripts = ScriptDirectory.from_config(alembic_config(connection)).walk_revisions()
    found = stored_revision(connection)
    if found not in (None, *(script.revision for script in scripts)):
        raise Conflict(
            "newer_database",
            f"This database is from a newer version of Soilcast: its schema is {found}, and "
            f"this version knows up to {REVISION}. Nothing was changed. Upgrade Soilcast.",
        )


def _use_write_ahead_log(file: Path) -> None:
    # SQLite does not wait for this lock: of two processes that ask at once, one is refused.
    for tries_left in reversed(range(_JOURNAL_TRIES)):
        try:
            with closing(sqlite3.connect(file)) as connection:
                connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or not tries_left:
                raise
            time.sleep(0.05)


def _migrations() -> Path:
    # An editable install holds a copy too, which goes stale; in site-packages, alembic/ is the
    # library, which has no env.py.
    checkout = Path(__file__).parents[2] / "alembic"
    if (checkout / "env.py").exists():
        return checkout
    return Path(str(resources.files("soilcast_migrations") / "env.py")).parent
