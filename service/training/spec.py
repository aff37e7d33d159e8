"""What a user asks of a training job, and the refusals that need no training."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, WithJsonSchema

from optim.search.registry import OPTIMIZERS
from service import limits
from service.errors import FieldError, InvalidInput
from service.prediction.parts import InputName
from service.soil.quantities import INPUTS
from service.soil.sample import Sample
from service.soil.targets import TARGETS, TargetName
from service.text import ShortText

ALGORITHMS = (
    *(f"{optimizer}-{family}" for family in ("ann", "anfis") for optimizer in OPTIMIZERS),
    "ann",
    "anfis",
    "auto",
)


def _known_algorithm(name: str) -> str:
    if name not in ALGORITHMS:
        raise ValueError(f"Unknown algorithm. Use one of: {', '.join(ALGORITHMS)}.")
    return name


Algorithm = Annotated[
    str,
    AfterValidator(_known_algorithm),
    WithJsonSchema({"type": "string", "enum": list(ALGORITHMS)}),
]


class TrainingOptions(BaseModel):
    """Null takes the preset's value. An algorithm reads only the options that apply to it."""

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
        None, min_length=1, max_length=len(INPUTS), description="The inputs that the model may use."
    )


class TrainingSpec(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    target: TargetName
    algorithm: Algorithm | None = Field(None, description="Default: the target's own.")
    preset: Literal["robust", "paper"] = "robust"
    options: TrainingOptions = Field(default_factory=TrainingOptions)
    seed: int = Field(0, ge=0, lt=2**32)
    measurement: ShortText | None = Field(None, description="The test that the target came from.")

    @property
    def chosen_algorithm(self) -> str:
        return self.algorithm or TARGETS[self.target].default_algorithm


def tested_samples(target: str, samples: Sequence[Sample]) -> list[Sample]:
    field = TARGETS[target].field
    return [sample for sample in samples if field in sample.measured]


def check_training(spec: TrainingSpec, samples: Sequence[Sample]) -> None:
    """Samples without a measured target are left out, as training leaves them out."""
    field = TARGETS[spec.target].field
    tested = tested_samples(spec.target, samples)
    if len(tested) < limits.FEWEST_TRAINING_ROWS:
        raise _refusal(
            "too_few_rows",
            field,
            f"Training needs at least {limits.FEWEST_TRAINING_ROWS} samples with {field}, and "
            f"there are {len(tested)}. With a few tests, calibrate an existing model instead.",
        )
    if len(tested) > limits.TRAINING_ROWS:
        message = f"Training takes at most {limits.TRAINING_ROWS} rows; there are {len(tested)}."
        raise _refusal("too_many_rows", field, message)
    if len({sample.measured[field] for sample in tested}) == 1:
        raise _refusal("constant_target", field, f"Every sample has the same {field}.")


def _refusal(code: str, field: str, message: str) -> InvalidInput:
    return InvalidInput(code, message, [FieldError(field, message)])
