"""Predictions for one sample or a batch: of one target, or of all."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.routing import APIRoute
from starlette.concurrency import run_in_threadpool

from service.api.batches import answer_batch, answer_batch_by_target, answer_by_target
from service.api.cached_route import CachedRoute
from service.api.context import Context, ContextDep
from service.api.problems import documented
from service.api.queries import AllTargetsQuery, AnswerQuery
from service.api.results import AllAnswers, AllBatchResults, BatchResults, json_body
from service.api.schemas import TargetPath
from service.prediction.answer import Answer, AnswerOptions
from service.prediction.predictor import Predictor

router = APIRouter(prefix="/predict", tags=["Predictions"], responses=documented(404, 413, 422))


def add_single_routes(application: APIRouter) -> None:
    """At the head of the application's own router, where they are found soonest."""
    for path, endpoint, answer, kind in (
        ("/{target}", predict, Answer, CachedRoute),
        ("/all", predict_all, AllAnswers, APIRoute),
    ):
        application.add_api_route(
            router.prefix + path,
            endpoint,
            methods=["POST"],
            response_model=answer,
            tags=router.tags,
            responses=router.responses,
            openapi_extra=json_body("Sample"),
            route_class_override=kind,
        )
        application.routes.insert(0, application.routes.pop())


async def predict(
    target: TargetPath,
    query: Annotated[AnswerQuery, Query()],
    request: Request,
    context: ContextDep,
) -> Response:
    """One sample's value, with its interval and applicability.

    Refusals: `invalid_sample`, `outside_domain`, `coverage_unsupported`, `other_site`.
    """
    predictor = await context.catalogue.predictor(target, query.model)
    return _json(await context.batcher.answer(predictor, query.options(), await request.body()))


async def predict_all(
    query: Annotated[AllTargetsQuery, Query()], request: Request, context: ContextDep
) -> Response:
    """Every target of one sample. A target that is refused gets an `error` in its place."""
    return _json(answer_by_target(await _every_target(context, query), await request.body()))


@router.post("/all/batch", response_model=AllBatchResults, openapi_extra=json_body("Batch"))
async def predict_all_batch(
    query: Annotated[AllTargetsQuery, Query()], request: Request, context: ContextDep
) -> Response:
    """Every target of many samples."""
    asked = await _every_target(context, query)
    return _json(await run_in_threadpool(answer_batch_by_target, asked, await request.body()))


@router.post("/{target}/batch", response_model=BatchResults, openapi_extra=json_body("Batch"))
async def predict_batch(
    target: TargetPath,
    query: Annotated[AnswerQuery, Query()],
    request: Request,
    context: ContextDep,
) -> Response:
    """Many samples at once. A bad row gets an `error` in its place, and spoils no other."""
    predictor = await context.catalogue.predictor(target, query.model)
    body = await request.body()
    return _json(await run_in_threadpool(answer_batch, predictor, query.options(), body))


async def _every_target(
    context: Context, query: AllTargetsQuery
) -> dict[str, tuple[Predictor, AnswerOptions]]:
    predictors = await context.catalogue.every_target(query.model)
    return {name: (predictors[name], asked) for name, asked in query.options_by_target().items()}


def _json(content: bytes) -> Response:
    return Response(content, media_type="application/json")
