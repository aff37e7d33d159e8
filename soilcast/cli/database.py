"""The commands that look after the database: migrate, backup and restore."""

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from service.errors import InvalidInput, NotFound

if TYPE_CHECKING:
    from service.settings import Settings
    from service.store import Store

DataDir = Annotated[
    Path | None,
    typer.Option(help="Holds the embedded database and broker.", show_default="./soilcast-data"),
]
_STREAM = Path("-")


def set_up(data_dir: Path | None, **overrides: object) -> "Settings":
    from service.logs import configure_logging
    from service.settings import load_settings

    settings = load_settings(data_dir=data_dir, **overrides)
    configure_logging(settings)
    return settings


@contextmanager
def open_store(data_dir: Path | None) -> Iterator["Store"]:
    """The store of an existing installation. Run in the wrong folder, it makes no second one."""
    from service.store import Store
    from service.store.schema import require_current

    with closing(Store(set_up(data_dir))) as store:
        file = store.database.file
        if file and not file.exists():
            message = (
                f"There is no database at {file}. Give the service's --data-dir, "
                "or start a new one with `soilcast migrate`."
            )
            raise NotFound("no_database", message)
        require_current(store.database)
        yield store


def migrate(data_dir: DataDir = None) -> None:
    """Create or upgrade the database, and install the starter models."""
    from service.workflows.installation import prepare

    prepare(set_up(data_dir))
    typer.echo("The database is up to date.")


def backup(
    file: Annotated[Path, typer.Argument(help="A new file, or - for standard output.")],
    data_dir: DataDir = None,
) -> None:
    """Copy the whole database into one file. The service may keep running."""
    from service.store.backup import write_backup

    if file == _STREAM and sys.stdout.isatty():
        raise InvalidInput("terminal", "A backup is not text. Redirect it to a file.")
    with open_store(data_dir) as store, _file_errors(file):
        write_backup(store.database, sys.stdout.buffer if file == _STREAM else file)
    typer.echo("The backup is complete.", err=True)


def restore(
    file: Annotated[Path, typer.Argument(help="A backup, or - for standard input.")],
    data_dir: DataDir = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Discard all that the database holds now.")
    ] = False,
) -> None:
    """Load a backup, from either kind of database, into this one."""
    from service.store import Store
    from service.store.backup import restore_backup
    from service.workflows.installation import prepare

    settings = set_up(data_dir)
    with (
        _file_errors(file),
        sys.stdin.buffer if file == _STREAM else file.open("rb") as source,
        closing(Store(settings)) as store,
    ):
        restore_backup(source, store.database, replace)
    prepare(settings)
    typer.echo("The backup is restored.")


@contextmanager
def _file_errors(file: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InvalidInput("unusable_file", f"{file}: {error.strerror}.") from None
