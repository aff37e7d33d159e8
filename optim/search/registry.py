"""Optimizers by name. A module is imported on first use, so listing the names needs no numba."""

from pkgutil import resolve_name
from typing import Any

from numpy.typing import ArrayLike

from optim.search.contract import Optimizer, Seed

OPTIMIZERS = {
    "alo": "optim.search.alo:AntLion",
    "lca": "optim.search.lca:LeagueChampionship",
    "sho": "optim.search.sho:SpottedHyena",
    "da": "optim.search.da:Dragonfly",
    "hho": "optim.search.hho:HarrisHawks",
    "abc": "optim.search.abc:BeeColony",
    "ica": "optim.search.ica:ImperialistCompetition",
    "eho": "optim.search.eho:ElephantHerding",
    "pso": "optim.search.pso:ParticleSwarm",
    "cmaes": "optim.search.cma:CovarianceAdaptation",
}


def create_optimizer(
    method: str,
    lower: ArrayLike,
    upper: ArrayLike,
    *,
    population: int,
    iterations: int,
    seed: Seed,
    start: ArrayLike | None = None,
    max_evaluations: int | None = None,
    **options: Any,
) -> Optimizer:
    """`options` are the keywords of that optimizer's own constructor."""
    if method not in OPTIMIZERS:
        raise ValueError(f"Unknown optimizer {method!r}. Choose from: {', '.join(OPTIMIZERS)}.")
    optimizer_class: type[Optimizer] = resolve_name(OPTIMIZERS[method])
    return optimizer_class(
        lower,
        upper,
        population=population,
        iterations=iterations,
        seed=seed,
        start=start,
        max_evaluations=max_evaluations,
        **options,
    )
