"""`soilcast study`: files → a study on a running service → its table."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from service.errors import FieldError, InvalidInput, Problem, Unavailable
from service.intake.options import ImportOptions
from soilcast.cli import files
from soilcast.cli.output import file_errors, write_whole

if TYPE_CHECKING:
    from soilcast.client import Client, Study


def _list(panel: str, help: str) -> Any:
    return typer.Option(metavar="A,B,...", help=help, rich_help_panel=panel)


_VARIED, _FIXED = "What to try", "For every fit"
Fixed = Annotated[int | None, typer.Option(help="Default: the preset's.", rich_help_panel=_FIXED)]


@files.reads_files
def study(
    kind: Annotated[
        str,
        typer.Argument(
            help="population, hidden, rules, lca-steps, optimizers, algorithms or inputs."
        ),
    ],
    paths: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="AGS, CSV, TSV, xlsx, xls or ods files.")
    ],
    target: Annotated[str, typer.Option(help="What to predict, such as shear-strength.")],
    reading: ImportOptions,
    preset: Annotated[str, typer.Option(help="robust or paper.")] = "robust",
    protocol: Annotated[
        str, typer.Option(help="three-way; or paper, to split 80/20 and choose on training error.")
    ] = "three-way",
    unit: Annotated[str | None, typer.Option(help="Of the errors, such as kgf/cm2.")] = None,
    seed: int = 0,
    seeds: Annotated[int, typer.Option(help="How many times each candidate is run.")] = 10,
    url: Annotated[
        str, typer.Option(envvar="SOILCAST_URL", help="The service that does the work.")
    ] = "http://127.0.0.1:8000",
    key: Annotated[str | None, typer.Option(envvar="SOILCAST_KEY", help="Its API key.")] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write the table to this JSON file.")
    ] = None,
    report: Annotated[
        Path | None, typer.Option(help="Write the printable report to this HTML file.")
    ] = None,
    algorithm: Annotated[str | None, _list(_VARIED, "One, or several to set side by side.")] = None,
    populations: Annotated[str | None, _list(_VARIED, "Default: the papers' 10 to 500.")] = None,
    sizes: Annotated[str | None, _list(_VARIED, "Neurons or rules. Default: 1 to 10.")] = None,
    success_probabilities: Annotated[str | None, _list(_VARIED, "Default: 0.2 to 0.99.")] = None,
    inputs: Annotated[str | None, _list(_VARIED, "The inputs to use, or to choose from.")] = None,
    evaluations: Fixed = None,
    population: Fixed = None,
    iterations: Fixed = None,
    hidden: Fixed = None,
    rules: Fixed = None,
    members: Fixed = None,
) -> None:
    """Run a sweep or a comparison on a running service's workers. Ctrl-C cancels it."""
    from service.intake.report import ImportReport
    from service.studies.schema import StudyTable
    from service.studies.spec import StudySpec
    from soilcast.cli.study_table import show_table

    algorithms = _items(algorithm) or []
    options = {"population": population, "iterations": iterations, "members": members}
    with files.checked_options():
        spec = StudySpec.model_validate(
            {
                "kind": kind,
                "target": target,
                "preset": preset,
                "protocol": protocol,
                "split": "column" if reading.split_column else None,
                "unit": unit,
                "seed": seed,
                "seeds": seeds,
                "algorithm": algorithms[0] if len(algorithms) == 1 else None,
                "algorithms": algorithms if len(algorithms) > 1 else None,
                "options": {**options, "hidden": hidden, "rules": rules, "inputs": _items(inputs)},
                "populations": _items(populations),
                "sizes": _items(
                    sizes and re.sub(r"(\d{1,3})\s*(?:to|-)\s*(\d{1,3})", _spelt_out, sizes)
                ),
                "success_probabilities": _items(success_probabilities),
                "evaluations": evaluations,
            }
        )
    spec.reported_unit()
    for written in (output, report):
        files.check_output(written, paths)
    for path in paths:
        with file_errors(path):
            path.open("rb").close()

    with _connected(url, key) as client:
        dataset = client.upload(*paths, **reading.model_dump(exclude_unset=True))
        files.show_report(ImportReport.model_validate(dataset["report"]))
        ended = _run(client, dataset["id"], spec.model_dump(exclude_none=True))
        table = StudyTable.model_validate(ended["table"])
        show_table(table, dataset["id"])
        if output:
            write_whole(output, table.model_dump_json(indent=2).encode())
        if report:
            write_whole(report, client.study_report(ended["id"]).encode())
    if ended["state"] != "succeeded":
        raise Problem("cancelled", "The study was cancelled. Its finished trials are kept.")


def _spelt_out(ends: re.Match[str]) -> str:
    low, high = sorted(map(int, ends.groups()))
    return ",".join(map(str, range(low, high + 1)))


def _items(text: str | None) -> list[str] | None:
    return None if text is None else text.replace(",", " ").split()


@contextmanager
def _connected(url: str, key: str | None) -> Iterator["Client"]:
    import httpx

    from soilcast.client import Client, SoilcastError

    try:
        with Client(url, key) as client:
            yield client
    except (httpx.InvalidURL, httpx.UnsupportedProtocol):
        raise InvalidInput("invalid_option", "--url takes http://HOST:PORT.") from None
    except httpx.TransportError:
        message = f"No service answers at {url}. Start one with `soilcast serve`, or give --url."
        raise Unavailable("no_service", message) from None
    except SoilcastError as error:
        faults = [FieldError(**fault) for fault in error.errors]
        raise InvalidInput(error.code, str(error), faults, dict(error.problem)) from None


def _run(client: "Client", dataset_id: str, spec: dict[str, Any]) -> "Study":
    """Until it succeeds or the user cancels it."""
    study_id = None
    try:
        study_id = client.start_study(dataset_id=dataset_id, **spec)["id"]
        typer.echo(f"Started {study_id} on {dataset_id}.", err=True)
        return _follow(client, study_id)
    except KeyboardInterrupt:
        study_id = study_id or _withdraw(client, dataset_id)
        if study_id is None:
            raise
        return client.cancel_study(study_id)


def _withdraw(client: "Client", dataset_id: str) -> str | None:
    """For a request whose reply never came. Gives the study's id, if it has started.

    The request may still be on its way, so looking is not enough. Without its dataset, it fails.
    """
    from soilcast.client import SoilcastError

    try:
        client.delete("dataset", dataset_id)
    except SoilcastError as refusal:
        if refusal.code != "dataset_in_use":
            raise
        return next((s["id"] for s in client.studies() if s["dataset_id"] == dataset_id), None)
    return None


def _follow(client: "Client", study_id: str) -> "Study":
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True)) as bar:
        task = bar.add_task("queued", total=1)
        return client.wait_for_study(
            study_id,
            watch=lambda now: bar.update(
                task, completed=now["progress"], description=now["notice"] or now["state"]
            ),
        )
