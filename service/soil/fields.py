"""All that a sample can hold: its labels, its inputs, and a measured result for each target."""

from service.soil.quantities import INPUTS, LABELS
from service.soil.targets import TARGETS

RESULTS = {target.field: target.quantity for target in TARGETS.values()}
QUANTITIES = INPUTS | RESULTS
FIELDS = (*LABELS, *INPUTS, "non_plastic", "soil_type", *RESULTS)
