"""The ways to train a model. A new one is a file here and an entry in `PRESETS`."""

from typing import Annotated

from service.text import one_of
from service.training.presets.paper import PAPER
from service.training.presets.preset import Criterion, Preset
from service.training.presets.robust import ROBUST

__all__ = ["DEFAULT_PRESET", "PRESETS", "Criterion", "Preset", "PresetName"]

PRESETS = {preset.name: preset for preset in (ROBUST, PAPER)}
DEFAULT_PRESET = ROBUST

PresetName = Annotated[str, *one_of(PRESETS, "preset")]
