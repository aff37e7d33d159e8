"""A backup is an SQLite file in Soilcast's own schema, whichever database it came from.

So it needs no other program, it restores into either database, and an old one is upgraded by the
same migrations as any other.
"""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from sqlalchemy import URL, Connection, select

from service.errors import Conflict, InvalidInput
from service.store import rows, tables
from service.store.database import Database
from service.store.leases import BACK_IN_QUEUE
from service.store.schema import migrate

_ROWS_AT_ONCE = {tables.samples: 2_000, tables.jobs: 200}  # a row of any other table may be large


def write_backup(database: Database, target: Path | BinaryIO) -> None:
    """One moment of the database. A file appears whole or not at all, and replaces no other."""
    if isinstance(target, Path) and target.exists():
        raise Conflict("file_exists", f"{target} exists already. Give a new name.")
    with TemporaryDirectory(dir=target.parent if isinstance(target, Path) else None) as folder:
        file = Path(folder, "backup.db")
        with closing(_open(file)) as copy:
            migrate(copy)
            with database.read() as source, copy.write() as destination:
                _copy(source, destination)
        with closing(sqlite3.connect(file)) as connection:
            connection.execute("PRAGMA journal_mode = DELETE")  # all in the one file
        if isinstance(target, Path):
            file.rename(target)
        else:
            with file.open("rb") as content:
                shutil.copyfileobj(content, target)


def restore_backup(backup: BinaryIO, database: Database, replace: bool) -> None:
    """In one transaction: after any failure the database is as it was."""
    with TemporaryDirectory() as folder:
        file = Path(folder, "backup.db")
        with file.open("wb") as content:
            shutil.copyfileobj(backup, content)
        _check(file)
        with closing(_open(file)) as copy:
            migrate(copy)
            migrate(database)
            with copy.read() as source, database.exclusive() as destination:
                if not replace and _is_in_use(destination):
                    message = "The database is not empty. Add --replace to discard all it holds."
                    raise Conflict("database_not_empty", message)
                for table in reversed(tables.metadata.sorted_tables):
                    if table is not tables.workers:
                        destination.execute(table.delete())
                _copy(source, destination)


def _open(file: Path) -> Database:
    return Database(URL.create("sqlite", database=str(file)))


def _copy(source: Connection, destination: Connection) -> None:
    for table in tables.metadata.sorted_tables:
        if table is tables.workers:
            continue
        # The destination numbers the rows anew, in order, which keeps its sequences right.
        query = select(*(column for column in table.c if column.name != "number"))
        query = query.order_by(*table.primary_key)
        found = source.execute(query.execution_options(yield_per=_ROWS_AT_ONCE.get(table, 1)))
        for part in found.mappings().partitions():
            destination.execute(table.insert(), [dict(row) for row in part])
    destination.execute(tables.jobs.update().filter_by(state="running").values(BACK_IN_QUEUE))


def _check(file: Path) -> None:
    try:
        with closing(sqlite3.connect(file)) as connection:
            sound = connection.execute("PRAGMA integrity_check").fetchone() == ("ok",)
            connection.execute("SELECT version_num FROM alembic_version, promotions LIMIT 1")
    except sqlite3.DatabaseError:
        sound = False
    if not sound:
        raise InvalidInput("not_a_backup", "The file is damaged, or is not a Soilcast backup.")


def _is_in_use(connection: Connection) -> bool:
    own_models = select(tables.models).where(~tables.models.c.starter)
    others = map(select, (tables.datasets, tables.jobs, tables.studies, tables.keys))
    return any(rows.count(connection, query) for query in (own_models, *others))
