"""`soilcast predict`: answers for every sample in some files, with no server running."""

import hashlib
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from service import limits
from service.errors import Conflict, InvalidInput, NotFound, TooLarge
from service.intake.options import ImportOptions
from soilcast.cli import files
from soilcast.cli.output import write_whole

if TYPE_CHECKING:
    from service.export.results.formats import ResultFormat
    from service.model.document import ModelDocument

    Models = list[tuple[str, ModelDocument]]


@files.reads_files
def predict(
    paths: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="AGS, CSV, TSV, xlsx, xls or ods.")
    ],
    reading: ImportOptions,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="Such as out.xlsx or out.ags. Default: print CSV."),
    ] = None,
    format: Annotated[str | None, typer.Option(help="Default: from the output's name.")] = None,
    target: Annotated[
        str | None, typer.Option(help="Such as shear-strength. Default: every target.")
    ] = None,
    model: Annotated[
        list[str] | None,
        typer.Option(
            help="A model's id or file; one for each target. Default: the default models."
        ),
    ] = None,
    coverage: Annotated[float, typer.Option(help="Of the interval.")] = 0.9,
    unit: Annotated[
        str | None, typer.Option(help="Of the answers, such as psf or kgf/cm2,cm2/kgf.")
    ] = None,
    depth_unit: Annotated[
        Literal["m", "ft"] | None,
        typer.Option(help="Also restates the files' own columns in the chosen units."),
    ] = None,
    extrapolate: Annotated[
        bool, typer.Option("--extrapolate", help="Answer outside the model's domain too.")
    ] = False,
    data_dir: files.DataDir = None,
) -> None:
    """Predict for every sample in some files."""
    from service.export.results.notes import tally
    from service.prediction.answer import AnswerOptions
    from service.prediction.predictor import Predictor
    from service.workflows.predict_file import predict_uploads

    write = _result_format(format, output).write
    files.check_output(output, [*paths, *map(Path, model or ())])
    chosen = _for_target(_find_models(model or [], data_dir), target)
    predictors = [Predictor(document, model_id) for model_id, document in chosen]
    asked = AnswerOptions(coverage, unit, extrapolate)
    predictions = predict_uploads(files.read_uploads(paths), reading, predictors, asked, depth_unit)
    if output:
        write_whole(output, write(predictions))
    else:
        typer.echo(write(predictions), nl=False)
    files.show_report(predictions.report)
    for answers in predictions.answers:
        used = f"{answers.target.name}, model {answers.predictor.model_id}"
        typer.echo(f"{used}: {tally(answers)}.", err=True)


def _result_format(name: str | None, output: Path | None) -> "ResultFormat":
    from service.export.results.formats import RESULT_FORMATS

    format = RESULT_FORMATS.get(name or (output.suffix.lower()[1:] if output else "csv"))
    if format is None:
        known = ", ".join(RESULT_FORMATS)
        raise InvalidInput(
            "invalid_option", f"End -o's name in, or give --format, one of: {known}."
        )
    if not format.is_text and not output:
        raise InvalidInput("invalid_option", f"Give -o a name that ends in .{format.name}.")
    return format


def _find_models(names: list[str], data_dir: Path | None) -> "Models":
    ids = [name for name in names if not Path(name).is_file()]
    from_files = [_read_model(Path(name)) for name in names if name not in ids]
    return from_files + _stored_models(ids, data_dir) if ids or not names else from_files


def _read_model(path: Path) -> "tuple[str, ModelDocument]":
    from service.model.document import parse_document

    with files.file_errors():
        if path.stat().st_size > limits.MODEL_FILE_BYTES:
            raise TooLarge("file_too_large", f"{path} is too large to be a model file.")
        content = path.read_bytes()
    return f"file-{hashlib.sha256(content).hexdigest()[:12]}", parse_document(content)


def _stored_models(ids: list[str], data_dir: Path | None) -> "Models":
    """The named models, or else the defaults. Predicting never creates or changes a database."""
    from service.settings import load_settings
    from service.starters import starter_models
    from service.store import Store
    from service.store.schema import stored_revision
    from service.store.tables import REVISION

    settings = load_settings(data_dir=data_dir)
    with closing(Store(settings)) as store:
        if store.database.file is None or store.database.file.exists():
            with store.database.read() as connection:
                if stored_revision(connection) != REVISION:
                    message = "The database is not at this version's schema. Run soilcast migrate."
                    raise Conflict("database_not_migrated", message)
            wanted = ids or list(store.models.defaults().values())
            return [(model_id, store.models.document(model_id)) for model_id in wanted]
    if data_dir and (not settings.data_dir.is_dir() or any(settings.data_dir.iterdir())):
        message = f"{data_dir} holds no database. Mend --data-dir, or omit it for the starters."
        raise NotFound("no_database", message)
    starters = dict(starter_models())
    if unknown := [model_id for model_id in ids if model_id not in starters]:
        message = (
            f"{unknown[0]} is not a file, and {settings.data_dir} holds no database of models."
        )
        raise NotFound("model_not_found", message)
    return [(model_id, starters[model_id]) for model_id in ids or starters]


def _for_target(models: "Models", target: str | None) -> "Models":
    from service.soil.targets import TARGETS

    targets = [document.target for _, document in models]
    if len(set(targets)) < len(targets):
        raise InvalidInput("invalid_option", "Give at most one --model for each target.")
    if target and target not in targets:
        message = f"--target is {target}, but the models predict: {', '.join(targets)}."
        raise InvalidInput("invalid_option", message)
    chosen = [model for model in models if target in (None, model[1].target)]
    return sorted(chosen, key=lambda model: list(TARGETS).index(model[1].target))
