"""What a user asks of a training job, and the refusals that need no training."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from optim.search.registry import OPTIMIZERS
from service import limits
from service.errors import refusal
from service.model.bounded import MOST_FEATURES, InputName
from service.soil.sample import Sample
from service.soil.targets import TARGETS, TargetName
from service.text import ShortText, one_of
from service.training.features import FEWEST_VALUES, rows_with_copies
from service.training.presets import DEFAULT_PRESET, PRESETS, Preset, PresetName
from service.training.recipe import AUTO_ALGORITHMS, FAMILIES, FIT_BYTES, Recipe, make_recipe
from service.training.rows import TrainingRows, left_out_rows, sound_samples, training_rows

FOLDS = 5
FEWEST_TEST_ROWS = 5

ALGORITHMS = (
    *(f"{optimizer}-{family}" for family in FAMILIES for optimizer in OPTIMIZERS),
    *FAMILIES,
    "auto",
)

Algorithm = Annotated[str, *one_of(ALGORITHMS, "algorithm")]
OwnSplit = Annotated[
    Literal["column"] | None,
    Field(
        description="`column` fits the samples whose `split` is `train`, and scores those whose "
        "`split` is `test`. Default: the preset holds out rows of its own choice."
    ),
]


class TrainingOptions(BaseModel):
    """Null takes the preset's value. An algorithm reads only the options that apply to it.

    Under `robust`, size, penalty, population and iterations follow the data unless one is given.
    """

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    population: int | None = Field(None, ge=2, le=5_000)
    iterations: int | None = Field(None, ge=1, le=100_000)
    hidden: int | None = Field(None, ge=1, le=100, description="Hidden neurons of a network.")
    rules: int | None = Field(None, ge=1, le=100, description="Rules of an ANFIS.")
    members: int | None = Field(None, ge=1, le=32, description="Models averaged in the ensemble.")
    penalty: float | None = Field(None, ge=0, le=1e6, description="On the size of the weights.")
    success_probability: float | None = Field(None, gt=0, lt=1, description="Of LCA.")
    formation: Literal["best", "recent"] | None = Field(None, description="Of LCA.")
    inputs: list[InputName] | None = Field(
        None,
        min_length=1,
        max_length=MOST_FEATURES,
        description="The inputs that the model may use. One of your own is `extra_inputs.NAME`.",
    )


class TrainingSpec(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    target: TargetName
    algorithm: Algorithm | None = Field(None, description="Default: the target's own.")
    preset: PresetName = DEFAULT_PRESET.name
    options: TrainingOptions = Field(default_factory=TrainingOptions)
    seed: int = Field(0, ge=0, lt=2**32)
    split: OwnSplit = None
    measurement: ShortText | None = Field(None, description="The test that the target came from.")

    @property
    def chosen_algorithm(self) -> str:
        return self.algorithm or TARGETS[self.target].default_algorithm

    @property
    def chosen_preset(self) -> Preset:
        return PRESETS[self.preset]

    def inputs_with(self, extras: Sequence[str]) -> Sequence[str]:
        """Those asked for; or else the preset's that bear on the target, and the user's own."""
        unhelpful = TARGETS[self.target].unhelpful
        usual = [
            name for name in self.chosen_preset.default_inputs(self.target) if name not in unhelpful
        ]
        return self.options.inputs or [*usual, *extras]

    def recipes(self) -> list[Recipe]:
        algorithms = AUTO_ALGORITHMS if self.algorithm == "auto" else (self.chosen_algorithm,)
        given = self.options.model_dump(exclude_none=True)
        return [make_recipe(algorithm, self.chosen_preset, given) for algorithm in algorithms]


def tested_samples(target: str, samples: Sequence[Sample]) -> list[Sample]:
    field = TARGETS[target].field
    return [sample for sample in samples if field in sample.measured]


def usable_rows(target: str, samples: Sequence[Sample]) -> TrainingRows:
    return training_rows(target, sound_samples(tested_samples(target, samples)))


def check_training(spec: TrainingSpec, samples: Sequence[Sample]) -> None:
    """Samples without a measured target, or with impossible numbers, do not count."""
    field = TARGETS[spec.target].field
    table = checked_rows(spec.target, samples, limits.FEWEST_TRAINING_ROWS, "Training")
    if spec.algorithm == "auto" and not spec.chosen_preset.penalised:
        message = "The papers have no automatic choice. Use auto with the robust preset."
        raise refusal("invalid_options", "preset", message)
    if spec.options.penalty and not spec.chosen_preset.penalised:
        message = "The papers' recipe has no penalty. Use the robust preset."
        raise refusal("invalid_options", "options.penalty", message)
    if spec.split:
        _check_own_split(table, field)
    check_cost(spec, _fitted_rows(spec, table, samples), len(_checked_inputs(spec, table)))


def checked_rows(target: str, samples: Sequence[Sample], fewest: int, work: str) -> TrainingRows:
    field, tested = TARGETS[target].field, tested_samples(target, samples)
    if len(tested) > limits.TRAINING_ROWS:
        message = f"Training takes at most {limits.TRAINING_ROWS} rows; there are {len(tested)}."
        raise refusal("too_many_rows", field, message)
    sound = sound_samples(tested)
    if len(sound) < fewest:
        message = (
            f"{work} needs at least {fewest} samples with {field}, and there are {len(sound)}."
        )
        if left_out := left_out_rows(TARGETS[target], tested):
            message += f" Another {len(left_out)} cannot be used. One: {left_out[0]['left_out']}"
        elif sound:
            message += " With a few tests, calibrate an existing model instead."
        raise refusal("too_few_rows", field, message)
    table = training_rows(target, sound)
    if not np.ptp(table.measured):
        raise refusal("constant_target", field, f"Every sample has the same {field}.")
    return table


def _check_own_split(table: TrainingRows, field: str) -> None:
    sides = [sample.details.get("split") for sample in table.samples]
    counts = Counter(sides)
    if counts[None]:
        message = (
            f"{counts[None]} of the {len(table)} tested samples have no split. Give each train or "
            "test, and name that column in the import's split_column."
        )
        raise refusal("invalid_split", "split", message)
    if counts["train"] < limits.FEWEST_TRAINING_ROWS or counts["test"] < FEWEST_TEST_ROWS:
        message = (
            f"A split needs at least {limits.FEWEST_TRAINING_ROWS} samples marked train and "
            f"{FEWEST_TEST_ROWS} marked test. There are {counts['train']} and {counts['test']}."
        )
        raise refusal("invalid_split", "split", message)
    if not np.ptp(table.measured[[side == "train" for side in sides]]):
        raise refusal("constant_target", field, f"Every sample marked train has the same {field}.")


def _checked_inputs(spec: TrainingSpec, table: TrainingRows) -> list[str]:
    wanted = spec.inputs_with(table.extras)
    inputs = table.usable_inputs(wanted)
    lacking = [name for name in wanted if name not in inputs]
    if not inputs or (spec.options.inputs and lacking):
        message = f"Fewer than {FEWEST_VALUES} tested samples have {', '.join(lacking)}."
        raise refusal("too_few_rows", "options.inputs", message)
    columns = table.columns(inputs)
    if np.array_equal(np.nanmin(columns, axis=0), np.nanmax(columns, axis=0)):
        message = "Every sample has the same inputs, so there is nothing to learn from."
        raise refusal("constant_inputs", inputs[0], message)
    return inputs


def _fitted_rows(spec: TrainingSpec, table: TrainingRows, samples: Sequence[Sample]) -> int:
    """At most. A penalised model of strength also learns from the other kinds of test."""
    if TARGETS[spec.target].is_strength and spec.chosen_preset.penalised:
        return sum(len(sample.strengths) for sample in samples)
    return len(table)


def check_cost(spec: TrainingSpec, rows: int, features: int) -> None:
    preset = spec.chosen_preset
    if preset.trains_with_gaps:
        rows = rows_with_copies(rows)
    memory = max(recipe.memory(rows, features) for recipe in spec.recipes())
    if memory > FIT_BYTES:
        message = (
            f"These options need about {memory / 1e9:.1f} GB of memory, and a job may take "
            f"{FIT_BYTES / 1e9:g}. Lower population, hidden or rules, or use fewer inputs or rows."
        )
        raise refusal("too_much_work", "options", message)
    fits = FOLDS + 1 if preset.cross_validates else 1
    work = fits * sum(recipe.work(rows, features) for recipe in spec.recipes())
    if work > limits.TRAINING_WORK:
        message = (
            f"On this many rows these options are {work / limits.TRAINING_WORK:.2g} times the work "
            "that a job may take. Lower population, iterations, members, hidden or rules."
        )
        raise refusal("too_much_work", "options", message)
