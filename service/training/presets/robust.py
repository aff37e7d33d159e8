"""The default: the papers' algorithms, made to hold at a site that they have not seen."""

from service.training.presets.preset import Preset

ROBUST = Preset(
    name="robust",
    label="Robust (recommended)",
    description=(
        "A penalised ensemble on the logarithm of the target, sized to the data, and validated on "
        "whole sites or boreholes that it has not seen."
    ),
    paper_inputs_only=False,
    physical_scales=True,
    log_target=True,
    trains_with_gaps=True,
    unscaled_families=(),
    penalised=True,
    holds_out_groups=True,
    cross_validates=True,
    criterion="rmse_ln",
)
