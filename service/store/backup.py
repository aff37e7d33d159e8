"""A backup is an SQLite file in Soilcast's own schema, followed by its checksum.

So it needs no other program, it restores into either database, and an old one is upgraded by the
same migrations as any other.
"""

import codecs
import hashlib
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO, NamedTuple

from sqlalchemy import URL

from service.errors import InvalidInput
from service.store.copying import copy_rows
from service.store.database import Database
from service.store.schema import migrate, stored_revision

_SEAL = b"\nSoilcast backup, SHA-256: "
_SEAL_BYTES = len(_SEAL) + 64
_UNSEALED_REVISION = "0001"  # version 1 wrote no checksum
_TEXT_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF8)
_DISK_FAULTS = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN")


class OpenBackup(NamedTuple):
    database: Database  # a scratch copy, not yet migrated
    sealed: bool


class _Scratch(Database):
    """Its failures are those of a file, and no outage of the service."""

    def __init__(self, file: Path) -> None:
        super().__init__(URL.create("sqlite", database=str(file)))

    def _failure(self, cause: Any, verb: str) -> Exception:
        return _fault(cause)


def write_backup(database: Database, target: BinaryIO, scratch: Path | None = None) -> None:
    """One moment of the database. It is put together in `scratch`, or the temporary folder."""
    with TemporaryDirectory(prefix=".soilcast-", dir=scratch) as folder:
        file = Path(folder, "backup.db")
        with closing(_Scratch(file)) as copy:
            migrate(copy)
            with copy.write() as destination:
                copy_rows(database, destination)
        _run(file, "PRAGMA journal_mode = DELETE")  # all in the one file
        with file.open("rb") as content:
            shutil.copyfileobj(content, target)
        target.write(_seal_of(file))


@contextmanager
def open_backup(backup: BinaryIO) -> Iterator[OpenBackup]:
    """Raises InvalidInput if it is damaged, as far as its checksum and its structure tell."""
    with TemporaryDirectory() as folder:
        file = Path(folder, "backup.db")
        with file.open("wb") as content:
            shutil.copyfileobj(backup, content)
        sealed = _unseal(file)
        if _run(file, "PRAGMA integrity_check") != [("ok",)]:
            raise damaged("Its pages do not fit together.")
        with closing(_Scratch(file)) as copy:
            with copy.read() as connection:
                if not sealed and stored_revision(connection) != _UNSEALED_REVISION:
                    raise damaged("It has no checksum. Backups are made by `soilcast backup`.")
            if _run(file, "PRAGMA foreign_key_check"):
                raise damaged("A row refers to one that is missing.")
            yield OpenBackup(copy, sealed)


def damaged(cause: str) -> InvalidInput:
    message = f"The file is damaged, or is not a Soilcast backup. {cause} Nothing was changed."
    return InvalidInput("not_a_backup", message)


def _seal_of(file: Path) -> bytes:
    with file.open("rb") as content:
        return _SEAL + hashlib.file_digest(content, "sha256").hexdigest().encode()


def _unseal(file: Path) -> bool:
    """Checks the checksum and cuts it off. False if there is none."""
    with file.open("r+b") as content:
        if content.read(3).startswith(_TEXT_MARKS):
            raise damaged("It was saved as text, as PowerShell's `>` does.")
        end = content.seek(max(0, file.stat().st_size - _SEAL_BYTES))
        seal = content.read()
        if not seal.startswith(_SEAL):
            return False
        content.truncate(end)
    if seal != _seal_of(file):
        raise damaged("Its checksum does not match.")
    return True


def _run(file: Path, statement: str) -> list[Any]:
    try:
        with closing(sqlite3.connect(file)) as connection:
            return connection.execute(statement).fetchall()
    except (sqlite3.Error, UnicodeDecodeError) as error:
        raise _fault(error) from None


def _fault(cause: Exception) -> Exception:
    if getattr(cause, "sqlite_errorname", "").startswith(_DISK_FAULTS):
        return OSError(f"Its working copy cannot be written: {cause}")
    return damaged("SQLite cannot read it.")
