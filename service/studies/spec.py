"""What a user asks of a study."""

from typing import Annotated, Literal, Self, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from optim.search.registry import OPTIMIZERS
from service.soil.targets import TARGETS, TargetName
from service.text import ShortText
from service.training.spec import Algorithm, TrainingOptions

Kind = Literal["population", "hidden", "rules", "lca-steps", "optimizers", "inputs"]
T = TypeVar("T")

# The kinds that read each of these fields
_KINDS_READING: dict[str, tuple[Kind, ...]] = {
    "algorithms": ("population", "hidden", "rules", "optimizers"),
    "populations": ("population", "lca-steps"),
    "sizes": ("hidden", "rules"),
    "success_probabilities": ("lca-steps",),
    "evaluations": ("optimizers",),
}
# The options that each kind sets by itself
_VARIED: dict[Kind, tuple[str, ...]] = {
    "population": ("population",),
    "hidden": ("hidden",),
    "rules": ("rules",),
    "lca-steps": ("population",),
}
# The kinds that fit only some algorithms: the default, what a name must hold, and that in words
_NEEDS: dict[Kind, tuple[str | None, str, str]] = {
    "population": (None, "-", "a metaheuristic"),
    "hidden": ("alo-ann", "ann", "a network"),
    "rules": ("lca-anfis", "anfis", "an ANFIS"),
    "lca-steps": ("lca-anfis", "lca-", "lca-anfis or lca-ann"),
}


def _distinct(values: list[T]) -> list[T]:
    return list(dict.fromkeys(values))


def family_of(algorithm: str) -> str:
    """ann or anfis."""
    return algorithm.rpartition("-")[2]


Choices = Annotated[list[T], Field(min_length=1, max_length=50), AfterValidator(_distinct)]


class StudySpec(BaseModel):
    """A sweep of one option, the three steps that tune LCA, a comparison, or a choice of inputs."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    kind: Kind
    target: TargetName
    algorithm: Algorithm | None = Field(
        None,
        description="Default: the target's own, if the kind can study it. "
        "A comparison trains this algorithm's model with every optimizer.",
    )
    algorithms: Choices[Algorithm] | None = Field(
        None, description="Several, in place of `algorithm`, for a sweep or a comparison."
    )
    preset: Literal["robust", "paper"] = "robust"
    options: TrainingOptions = Field(
        default_factory=TrainingOptions,
        description="For every fit. A choice of inputs picks among `inputs`.",
    )
    measurement: ShortText | None = None
    seed: int = Field(0, ge=0, lt=2**31, description="Decides the splits and every run.")
    seeds: int = Field(10, ge=1, le=100, description="How many times each candidate is run.")
    populations: Choices[int] | None = Field(None, description="Default: the papers' 10 to 500.")
    sizes: Choices[int] | None = Field(
        None, description="Hidden neurons or rules. Default: 1 to 10."
    )
    success_probabilities: Choices[float] | None = Field(
        None, description="Default: the paper's 0.2, 0.4, 0.6, 0.8 and 0.99."
    )
    evaluations: int | None = Field(
        None,
        ge=1,
        le=10**9,
        description="A comparison's budget for a fit. Default: population × iterations × members.",
    )

    @property
    def chosen_algorithms(self) -> list[str]:
        if self.algorithms:
            return self.algorithms
        default = _NEEDS[self.kind][0] if self.kind in _NEEDS else None
        algorithm = self.algorithm or default or TARGETS[self.target].default_algorithm
        if self.kind != "optimizers":
            return [algorithm]
        return [f"{optimizer}-{family_of(algorithm)}" for optimizer in OPTIMIZERS]

    @model_validator(mode="after")
    def _algorithms_suit_the_kind(self) -> Self:
        algorithms = self.chosen_algorithms
        if "auto" in (self.algorithm, *algorithms):
            raise ValueError("A study needs named algorithms: auto makes a choice of its own.")
        if self.kind in _NEEDS:
            _, part, words = _NEEDS[self.kind]
            if unfit := [algorithm for algorithm in algorithms if part not in algorithm]:
                raise ValueError(f"A {self.kind} study needs {words}, not {unfit[0]}.")
        if self.kind == "optimizers" and len(algorithms) < 2:
            raise ValueError("A comparison needs two or more algorithms.")
        if self.kind == "optimizers" and len(set(map(family_of, algorithms))) > 1:
            raise ValueError("Compare optimizers on one model: all networks, or all ANFIS.")
        return self

    @model_validator(mode="after")
    def _nothing_is_ignored(self) -> Self:
        if self.algorithm and self.algorithms:
            raise ValueError("Give algorithm or algorithms, not both.")
        for name, kinds in _KINDS_READING.items():
            if getattr(self, name) is not None and self.kind not in kinds:
                raise ValueError(f"{name} applies only to the kinds: {', '.join(kinds)}.")
        for name in _VARIED.get(self.kind, ()):
            if getattr(self.options, name) is not None:
                values = "populations" if name == "population" else "sizes"
                raise ValueError(f"This study varies options.{name}. List its values in {values}.")
        if self.evaluations and self.options.iterations:
            raise ValueError("Give evaluations or options.iterations, not both.")
        return self
