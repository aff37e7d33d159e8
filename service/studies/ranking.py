"""Rank tests over paired runs, after Demšar (J. Mach. Learn. Res. 7, 2006)."""

from collections.abc import Mapping, Sequence

import numpy as np
from pydantic import BaseModel, Field

from optim.arrays import Floats


class Rank(BaseModel):
    label: str
    mean_rank: float = Field(description="1 is the lowest value.")
    p_value: float | None = Field(
        description="Against the leader: Wilcoxon's signed-rank test, with Holm's correction."
    )


class RankTest(BaseModel):
    measure: str
    repeats: int
    p_value: float = Field(description="That all rank alike: Friedman's test; of two, Wilcoxon's.")
    ranks: list[Rank] = Field(description="The leader first.")


def rank_test(measure: str, values: Mapping[str, Sequence[float]]) -> RankTest:
    """`values` holds one number a repeat for each of two or more labels."""
    from scipy import stats

    labels, table = list(values), np.array(list(values.values()))
    mean_ranks = stats.rankdata(table, axis=0).mean(axis=1)
    order = mean_ranks.argsort(kind="stable")
    paired = [paired_p_value(table[order[0]], table[other]) for other in order[1:]]
    if len(labels) == 2 or (table == table[0]).all():
        overall = paired[0]
    else:
        overall = stats.friedmanchisquare(*table).pvalue
    ranks = [
        Rank(label=labels[index], mean_rank=mean_ranks[index], p_value=p_value)
        for index, p_value in zip(order, [None, *_holm(paired)], strict=True)
    ]
    return RankTest(measure=measure, repeats=table.shape[1], p_value=overall, ranks=ranks)


def paired_p_value(first: Floats, second: Floats) -> float:
    """Wilcoxon's two-sided signed-rank test."""
    from scipy import stats

    differences = (first - second)[first != second]
    return float(stats.wilcoxon(differences).pvalue) if len(differences) else 1.0


def _holm(p_values: Sequence[float]) -> list[float]:
    order = np.argsort(p_values)
    scaled = np.take(p_values, order) * np.arange(len(order), 0, -1)
    corrected = np.minimum(np.maximum.accumulate(scaled), 1)
    return [float(p_value) for p_value in corrected[order.argsort()]]
