"""The models that ship with Soilcast. `python -m service.starters.rebuild` makes them."""

import hashlib
from pathlib import Path

from service.model.document import ModelDocument, parse_document

FOLDER = Path(__file__).parent


def starter_models() -> list[tuple[str, ModelDocument]]:
    """The current one of each target."""
    return _models_in(FOLDER)


def retired_starters() -> list[tuple[str, ModelDocument]]:
    """Those of earlier releases, byte for byte, so that their ids still answer."""
    return _models_in(FOLDER / "retired")


def _models_in(folder: Path) -> list[tuple[str, ModelDocument]]:
    """An id follows from the content, so a rebuilt starter never takes an earlier one's place."""
    models = []
    for path in sorted(folder.glob("*.json")):
        content = path.read_bytes().strip()
        document = parse_document(content)
        digest = hashlib.sha256(content).hexdigest()[:8]
        models.append((f"starter-{document.target}-{digest}", document))
    return models
