"""The kinds of study. Each describes itself, for the checks, the report and the forms."""

from collections.abc import Callable
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from service.text import one_of
from service.training.recipe import family_of
from service.training.spec import ALGORITHMS

_NAMED_ALGORITHMS = [name for name in ALGORITHMS if name != "auto"]
_PAPER_POPULATIONS: list[int | float] = [10, 25, 50, 75, 100, 200, 300, 400, 500]
_SIZES: list[int | float] = [*range(1, 11)]


class StudyKind(BaseModel):
    model_config = ConfigDict(frozen=True)

    name: str
    label: str
    description: str
    algorithms: list[str] = Field(_NAMED_ALGORITHMS, description="Those that it can study.")
    needs: str = Field("a named algorithm", description="The same, in words.")
    default_algorithms: list[str] = Field([], description="Empty: the target's own.")
    takes_several: bool = Field(True, description="Whether the request may have `algorithms`.")
    varies: str | None = Field(None, description="The option that its first step sweeps.")
    lists: dict[str, list[int | float]] = Field(
        {}, description="The request's lists of values, with defaults. The first is for `varies`."
    )
    is_comparison: bool = Field(False, description="A row for each algorithm, and rank tests.")
    has_equal_budgets: bool = Field(False, description="Whether it reads `evaluations`.")

    @property
    def swept_list(self) -> str:
        return next(iter(self.lists))

    def reads(self, field: str) -> bool:
        """Of the request's fields that not every kind has."""
        flags = {"algorithms": self.takes_several, "evaluations": self.has_equal_budgets}
        return flags.get(field, field in self.lists)


def _those(suits: Callable[[str], bool]) -> list[str]:
    return list(filter(suits, _NAMED_ALGORITHMS))


KINDS = {
    kind.name: kind
    for kind in (
        StudyKind(
            name="population",
            label="Population sweep",
            description="How large a population the search needs.",
            algorithms=_those(lambda name: name != family_of(name)),
            needs="a metaheuristic",
            varies="population",
            lists={"populations": _PAPER_POPULATIONS},
        ),
        StudyKind(
            name="hidden",
            label="Sweep of hidden neurons",
            description="How large a network the data supports.",
            algorithms=_those(lambda name: family_of(name) == "ann"),
            needs="a network",
            default_algorithms=["alo-ann"],
            varies="hidden",
            lists={"sizes": _SIZES},
        ),
        StudyKind(
            name="rules",
            label="Sweep of fuzzy rules",
            description="How many rules the data supports.",
            algorithms=_those(lambda name: family_of(name) == "anfis"),
            needs="an ANFIS",
            default_algorithms=["lca-anfis"],
            varies="rules",
            lists={"sizes": _SIZES},
        ),
        StudyKind(
            name="lca-steps",
            label="LCA tuned in three steps",
            description="The population, then the probability of success, then the formation.",
            algorithms=["lca-anfis", "lca-ann"],
            needs="lca-anfis or lca-ann",
            default_algorithms=["lca-anfis"],
            takes_several=False,
            varies="population",
            lists={
                "populations": _PAPER_POPULATIONS,
                "success_probabilities": [0.2, 0.4, 0.6, 0.8, 0.99],
            },
        ),
        StudyKind(
            name="optimizers",
            label="Comparison of optimizers",
            description="One model trained by each optimizer, at an equal number of evaluations.",
            is_comparison=True,
            has_equal_budgets=True,
        ),
        StudyKind(
            name="algorithms",
            label="Comparison of algorithms",
            description="Networks and ANFIS side by side, each with its own settings.",
            default_algorithms=["alo-ann", "sho-ann", "ann", "lca-anfis", "anfis"],
            is_comparison=True,
        ),
        StudyKind(
            name="inputs",
            label="Selection of inputs",
            description="From one input, adding the best other while the error falls.",
            takes_several=False,
        ),
    )
}

KindName = Annotated[str, *one_of(KINDS, "kind of study")]
