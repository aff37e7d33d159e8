"""Finds the models that a command is to use, with no server running."""

import hashlib
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from service import limits
from service.errors import NotFound, TooLarge
from soilcast.cli.output import file_errors

if TYPE_CHECKING:
    from service.model.document import ModelDocument

    Models = list[tuple[str, ModelDocument]]


def find_models(names: list[str], data_dir: Path | None) -> "Models":
    """Each with its id. `names` are ids or files; without any, the default models."""
    ids = [name for name in names if not Path(name).is_file()]
    from_files = [_read_model(Path(name)) for name in names if name not in ids]
    if names and not ids:
        return from_files
    return from_files + _stored_models(ids, data_dir)


def _read_model(path: Path) -> "tuple[str, ModelDocument]":
    from service.model.importing import import_document

    with file_errors(path):
        if path.stat().st_size > limits.MODEL_FILE_BYTES:
            raise TooLarge("file_too_large", f"{path} is too large to be a model file.")
        content = path.read_bytes()
    return f"file-{hashlib.sha256(content).hexdigest()[:12]}", import_document(content)


def _stored_models(ids: list[str], data_dir: Path | None) -> "Models":
    """The named models, or else the defaults. Predicting never creates or changes a database."""
    from service.settings import load_settings
    from service.starters import starter_models
    from service.store import Store
    from service.store.schema import require_current

    settings = load_settings(data_dir=data_dir)
    with closing(Store(settings)) as store:
        if store.database.file is None or store.database.file.exists():
            require_current(store.database)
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
