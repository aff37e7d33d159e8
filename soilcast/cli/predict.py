"""`soilcast predict`: answers for every sample in a file, with no server running."""

import hashlib
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from service import limits
from service.errors import Conflict, InvalidInput, NotFound, TooLarge
from soilcast.cli import files

if TYPE_CHECKING:
    from service.model.document import ModelDocument

    Models = list[tuple[str, ModelDocument]]

Format = Literal["csv", "xlsx", "json"]
_FORMATS: dict[str, Format] = {".csv": "csv", ".xlsx": "xlsx", ".json": "json"}


def predict(
    file: Annotated[Path, typer.Argument(help="An AGS, CSV, TSV, xlsx, xls or ods file.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="An .xlsx, .csv or .json file. Default: print CSV."),
    ] = None,
    format: Annotated[Format | None, typer.Option(help="Default: from the output's name.")] = None,
    target: Annotated[
        str | None, typer.Option(help="shear-strength or compression-coefficient. Default: both.")
    ] = None,
    model: Annotated[
        list[str] | None,
        typer.Option(
            help="A model's id or file; one for each target. Default: the default models."
        ),
    ] = None,
    coverage: Annotated[float, typer.Option(help="Of the interval.")] = 0.9,
    unit: Annotated[str | None, typer.Option(help="Of the answers, such as kgf/cm2.")] = None,
    extrapolate: Annotated[
        bool, typer.Option("--extrapolate", help="Answer outside the model's domain too.")
    ] = False,
    data_dir: files.DataDir = None,
    mapping: files.Mapping = None,
    units: files.Units = None,
    sites: files.Sites = None,
    strength_test: files.StrengthTest = None,
    decimal: files.Decimal = None,
) -> None:
    """Predict for every sample in a file that has a moisture content."""
    from service.export.results.formats import render
    from service.export.results.notes import tally
    from service.prediction.answer import AnswerOptions
    from service.prediction.predictor import Predictor
    from service.workflows.predict_file import predict_upload

    format = format or (_FORMATS.get(output.suffix.lower()) if output else "csv")
    if format is None or (format == "xlsx" and not output):
        raise InvalidInput("invalid_option", "Give -o a name that ends in .xlsx, .csv or .json.")
    files.check_output(output, [file, *map(Path, model or ())])
    reading = files.import_options(mapping, units, sites, strength_test, decimal)
    chosen = _for_target(_find_models(model or [], data_dir), target)
    predictors = [Predictor(document, model_id) for model_id, document in chosen]
    (upload,) = files.read_uploads([file])
    with files.flag_hints():
        asked = AnswerOptions(coverage, unit, extrapolate)
        predictions = predict_upload(upload, reading, predictors, asked)
    content = render(predictions, format)
    if output:
        with files.file_errors():
            output.write_bytes(content)
    else:
        typer.echo(content, nl=False)
    files.show_report(predictions.report)
    for answers in predictions.answers:
        used = f"{answers.target.name}, model {answers.predictor.model_id}"
        typer.echo(f"{used}: {tally(answers)}.", err=True)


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
