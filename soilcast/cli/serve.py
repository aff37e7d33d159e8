"""The commands that keep running: serve and worker."""

import socket
from typing import Annotated

import typer

from service.workflows.imports import lasting_imports
from soilcast.cli.database import DataDir, open_store, set_up


def serve(
    host: Annotated[
        str | None,
        typer.Option(help="Any but a loopback address needs a key.", show_default="127.0.0.1"),
    ] = None,
    port: Annotated[int | None, typer.Option(min=1, max=65535, show_default="8000")] = None,
    data_dir: DataDir = None,
    worker: Annotated[
        bool, typer.Option(help="Without one, training is left to `soilcast worker`.")
    ] = True,
) -> None:
    """Migrate the database, then run the API and a worker."""
    with lasting_imports():
        from soilcast import launcher

    launcher.serve(set_up(data_dir, host=host, port=port), with_worker=worker)


def worker(
    data_dir: DataDir = None,
    check: Annotated[
        bool, typer.Option("--check", help="Only tell whether a worker on this host is alive.")
    ] = False,
    until_input_ends: Annotated[bool, typer.Option(hidden=True)] = False,
) -> None:
    """Run training jobs and studies from the queue."""
    if check:
        with open_store(data_dir) as store:
            alive = store.workers.alive(socket.gethostname())
        typer.echo(f"Workers alive on this host: {alive}")
        raise typer.Exit(0 if alive else 1)

    with lasting_imports():
        from service.workflows.installation import prepare
        from worker.main import Worker

    settings = set_up(data_dir)
    running = Worker(settings)
    if until_input_ends:
        running.stop_when_input_ends()
    prepare(settings)
    running.run()
