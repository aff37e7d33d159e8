"""The ways to train a model. A new one is a file here and an entry in `PRESETS`."""

from typing import Annotated

from pydantic import AfterValidator, WithJsonSchema

from service.training.presets.paper import PAPER
from service.training.presets.preset import Criterion, Preset
from service.training.presets.robust import ROBUST

__all__ = ["DEFAULT_PRESET", "PRESETS", "Criterion", "Preset", "PresetName"]

PRESETS = {preset.name: preset for preset in (ROBUST, PAPER)}
DEFAULT_PRESET = ROBUST


def _known_preset(name: str) -> str:
    if name not in PRESETS:
        raise ValueError(f"Unknown preset. Use one of: {', '.join(PRESETS)}.")
    return name


PresetName = Annotated[
    str, AfterValidator(_known_preset), WithJsonSchema({"type": "string", "enum": list(PRESETS)})
]
