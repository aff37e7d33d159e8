"""What a site gives: parameters by stratum, evidence, predictions and the chapter."""

from typing import Annotated, Literal

from fastapi import APIRouter, Path, Query, Request, Response
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool

from service.api.backend import Backend, BackendDep
from service.api.batches import answer_batch
from service.api.problems import documented
from service.api.results import BatchResults, json_body
from service.api.routes.naming import download_name
from service.api.routes.sites import RevisionQuery
from service.api.schemas import Id
from service.api.uploads import attachment
from service.export.chapter import CHAPTER_FORMATS
from service.export.chapter.units import ChapterUnits
from service.prediction.answer import AnswerOptions
from service.site import results
from service.site.parameters import PARAMETERS
from service.soil.checking import check_point
from service.store.sites import Site
from service.text import ShortText, one_of
from service.workflows.sites import readings
from service.workflows.sites.packing import unpack_analysis

router = APIRouter(prefix="/sites/{site_id}", tags=["Sites"], responses=documented(404, 422))

ParameterName = Annotated[str, *one_of(PARAMETERS, "target")]
_UNITS = "; ".join(f"{name}: {', '.join(p.units)}" for name, p in PARAMETERS.items() if p.unit)
Unit = Annotated[ShortText | None, Field(description=f"The first is the default. {_UNITS}.")]
_BINARY = {"schema": {"type": "string", "format": "binary"}}


class TargetQuery(RevisionQuery):
    target: ParameterName = "shear-strength"


class ValuesQuery(TargetQuery):
    unit: Unit = None


class ProfileQuery(ValuesQuery):
    borehole: ShortText


class NextTestsQuery(TargetQuery):
    count: int = Field(10, ge=1, le=1000, description="At most this many.")


class SiteAnswerQuery(RevisionQuery):
    coverage: float = Field(0.9, gt=0, lt=1, description="The interval's probability.")
    unit: Unit = None
    extrapolate: bool = Field(False, description="Answer even outside the model's domain.")


class ReportQuery(RevisionQuery):
    format: Annotated[str, *one_of(CHAPTER_FORMATS, "format")] = "html"
    unit: ShortText | None = Field(
        None, description="Of strength: kPa, kgf/cm2 or psf. Compressibility's follows it."
    )
    depth_unit: Literal["m", "ft"] | None = Field(None, description="Default: ft with psf, else m.")


class Ground(BaseModel):
    boreholes: list[results.Borehole]
    samples: list[results.SiteSample]


class SiteParameters(BaseModel):
    revision: int
    target: str
    unit: str
    model_id: str
    measurement: str = Field(description="The test whose result the values describe.")
    cautious_side: Literal["lower", "upper"]
    strata: list[results.StratumParameters]
    check: results.SiteCheck
    flags: list[results.Flag]
    caveats: list[str] = Field(
        description="What the values bound, which corrections they lack, and who adopts them."
    )


class SiteEvidence(BaseModel):
    unit: str
    evidence: list[results.EvidencePoint]
    evidence_labels: dict[str, str] = Field(description="For each `kind` of evidence.")


class Profile(BaseModel):
    unit: str
    points: list[results.ProfilePoint] = Field(description="With 90% intervals, from the top down.")


class NextTests(BaseModel):
    samples: list[results.NextTest] = Field(description="The most useful first.")


def _stored_results(
    backend: Backend, site_id: str, query: TargetQuery, unit: str | None = None
) -> tuple[Site, str, results.ParameterResults]:
    """With the unit to answer in. The results are still in Soilcast's own."""
    site = backend.store.sites.get(site_id, query.revision)
    unit = readings.chosen_unit(site, query.target, unit)
    return site, unit, readings.parameter_results(backend.store, site, query.target)


@router.get("/ground")
def get_site_ground(
    site_id: Id, query: Annotated[RevisionQuery, Query()], backend: BackendDep
) -> Ground:
    """Its boreholes, with their logs by stratum, and its samples."""
    sites = backend.store.sites
    analysis = unpack_analysis(sites.packed(sites.get(site_id, query.revision), "analysis"))
    return Ground(boreholes=analysis.boreholes, samples=analysis.samples)


@router.get("/parameters")
def get_site_parameters(
    site_id: Id, query: Annotated[ValuesQuery, Query()], backend: BackendDep
) -> SiteParameters:
    """Each stratum's mean, lines and characteristic values, with the site's own check."""
    site, unit, found = _stored_results(backend, site_id, query, query.unit)
    asked = {"unit": unit, "strata": readings.in_unit(found.strata, query.target, unit)}
    return SiteParameters.model_validate({**dict(found), **asked, "revision": site.revision})


@router.get("/evidence")
def get_site_evidence(
    site_id: Id, query: Annotated[ValuesQuery, Query()], backend: BackendDep
) -> SiteEvidence:
    """Every test, SPT and prediction that bears on one parameter."""
    _, unit, found = _stored_results(backend, site_id, query, query.unit)
    evidence = readings.in_unit(found.evidence, query.target, unit)
    return SiteEvidence(unit=unit, evidence=evidence, evidence_labels=found.evidence_labels)


@router.get("/next-tests")
def get_next_tests(
    site_id: Id, query: Annotated[NextTestsQuery, Query()], backend: BackendDep
) -> NextTests:
    """The untested samples that would narrow a stratum's cautious value most."""
    _, _, found = _stored_results(backend, site_id, query)
    return NextTests(samples=found.next_tests[: query.count])


@router.get("/profile", responses=documented(429))
async def get_borehole_profile(
    site_id: Id, query: Annotated[ProfileQuery, Query()], backend: BackendDep
) -> Profile:
    """Predictions all the way down one borehole."""
    sites = backend.store.sites
    site = await run_in_threadpool(sites.get, site_id, query.revision)
    unit = readings.chosen_unit(site, query.target, query.unit)
    definition = await run_in_threadpool(sites.packed, site, "definition")
    points = await backend.offload.run(
        readings.borehole_profile, definition, query.target, query.borehole
    )
    return Profile(unit=unit, points=readings.in_unit(points, query.target, unit))


@router.post(
    "/predict/{target}",
    response_model=BatchResults,
    responses=documented(413, 429),
    openapi_extra=json_body("Batch"),
)
async def predict_at_site(
    site_id: Id,
    target: Annotated[ParameterName, Path(description="What to predict.")],
    query: Annotated[SiteAnswerQuery, Query()],
    request: Request,
    backend: BackendDep,
) -> Response:
    """As a batch. A borehole and a depth are enough: the log gives the rest."""
    sites = backend.store.sites
    site = await run_in_threadpool(sites.get, site_id, query.revision)
    unit = readings.chosen_unit(site, target, query.unit)
    options = AnswerOptions(query.coverage, unit, query.extrapolate)
    definition = await run_in_threadpool(sites.packed, site, "definition")
    content = await backend.offload.run(_answer, definition, target, options, await request.body())
    return Response(content, media_type="application/json")


def _answer(definition: bytes, target: str, options: AnswerOptions, body: bytes) -> bytes:
    return answer_batch(readings.site_predictor(definition, target), options, body, check_point)


@router.get(
    "/report",
    response_class=Response,
    responses={200: {"content": {f.media_type: _BINARY for f in CHAPTER_FORMATS.values()}}}
    | documented(429),
)
async def get_site_report(
    site_id: Id, query: Annotated[ReportQuery, Query()], backend: BackendDep
) -> Response:
    """The chapter on design parameters. A revision always gives the same values."""
    sites, units = backend.store.sites, ChapterUnits.chosen(query.unit, query.depth_unit)
    site = await run_in_threadpool(sites.get, site_id, query.revision)
    definition = await run_in_threadpool(sites.packed, site, "definition")
    analysis = await run_in_threadpool(sites.packed, site, "analysis")
    content = await backend.offload.run(
        readings.stored_chapter, site, definition, analysis, units, query.format
    )
    name = download_name(site.name, site.id, f", revision {site.revision}.{query.format}")
    return attachment(content, name, CHAPTER_FORMATS[query.format].media_type)
