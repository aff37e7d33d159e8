"""The models that ship with Soilcast. `python -m service.starters.rebuild` makes them."""

import hashlib
from pathlib import Path

from service.model.document import ModelDocument, parse_document

FOLDER = Path(__file__).parent


def starter_models() -> list[tuple[str, ModelDocument]]:
    """The current one of each target."""
    return _models("*.json")


def retired_starters() -> list[tuple[str, ModelDocument]]:
    """Byte for byte, each under the release that first had it, so that their ids still answer."""
    return _models("retired/*/*.json")


def _models(pattern: str) -> list[tuple[str, ModelDocument]]:
    """An id follows from the content, so a rebuilt starter never takes an earlier one's place."""
    models = []
    for path in sorted(FOLDER.glob(pattern)):
        content = path.read_bytes().strip()
        document = parse_document(content)
        digest = hashlib.sha256(content).hexdigest()[:8]
        models.append((f"starter-{document.target}-{digest}", document))
    return models
