"""What is read from a stored revision: its values in a unit, its predictions and its chapter."""

import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import BaseModel

from service.errors import refusal
from service.export.chapter import write_chapter
from service.export.chapter.chapter import Chapter
from service.export.chapter.units import ChapterUnits
from service.site.parameters import PARAMETERS
from service.site.results import ParameterResults, ProfilePoint
from service.store import Store
from service.store.sites import Site
from service.workflows.sites.packing import unpack_analysis, unpack_definition

if TYPE_CHECKING:
    from service.site.local import SitePredictor

Results = TypeVar("Results", bound=BaseModel)

# The members of a site's results that are in the parameter's unit
_VALUES = frozenset(
    {"value", "lower", "upper", "lowest", "median", "highest"}
    | {"mean", "local", "characteristic", "tests_alone"}
)


def chosen_unit(site: Site, target: str, unit: str | None) -> str:
    if target not in site.parameters:
        message = f"This site was made without that target. Use: {', '.join(site.parameters)}."
        raise refusal("wrong_target", "target", message)
    return PARAMETERS[target].chosen_unit(unit)


def parameter_results(store: Store, site: Site, target: str) -> ParameterResults:
    return unpack_analysis(store.sites.packed(site, "analysis")).parameters[target]


def in_unit(results: Sequence[Results], target: str, unit: str) -> list[Results]:
    factor = PARAMETERS[target].units[unit]
    return list(results) if factor == 1 else [_divided(each, factor) for each in results]


def _divided(part: Any, factor: float, name: str = "") -> Any:
    if isinstance(part, BaseModel):
        return part.model_copy(update={key: _divided(each, factor, key) for key, each in part})
    if isinstance(part, list):
        return [_divided(each, factor) for each in part]
    return part / factor if name in _VALUES and part is not None else part


@functools.lru_cache(maxsize=2)  # one site is asked about many times in a row
def site_predictor(definition: bytes, target: str) -> "SitePredictor":
    from service.site.local import SitePredictor  # only the process that computes loads scipy

    return SitePredictor(unpack_definition(definition), target)


def borehole_profile(definition: bytes, target: str, borehole: str) -> list[ProfilePoint]:
    return site_predictor(definition, target).profile(borehole)


def stored_chapter(
    site: Site, definition: bytes, analysis: bytes, units: ChapterUnits, format: str
) -> bytes:
    chapter = Chapter(
        name=site.name or site.id,
        reference=f"{site.id}, revision {site.revision}",
        dated=site.revised_at,
        definition=unpack_definition(definition),
        analysis=unpack_analysis(analysis),
        units=units,
        import_notes=tuple(site.import_notes),
    )
    return write_chapter(chapter, format)
