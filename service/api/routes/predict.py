"""Predictions for one sample, a batch or a file: of one target, or of all."""

from pathlib import PurePosixPath
from typing import Annotated, Any

from fastapi import APIRouter, Form, Query, Request, Response, UploadFile
from fastapi.routing import APIRoute
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool

from service.api.backend import Backend, BackendDep
from service.api.batches import answer_batch, answer_batch_by_target, answer_by_target
from service.api.lean import LeanRoute
from service.api.problems import documented
from service.api.queries import AllTargetsQuery, AnswerQuery
from service.api.results import AllAnswers, AllBatchResults, BatchResults, json_body
from service.api.schemas import TableFormat, TargetPath
from service.api.uploads import ImportForm, also_as, attachment, read_upload
from service.export.results import predict_file
from service.intake.report import ImportReport
from service.prediction.answer import Answer, AnswerOptions
from service.prediction.predictor import Predictor

router = APIRouter(prefix="/predict", tags=["Predictions"], responses=documented(404, 413, 422))


class FileResults(BaseModel):
    results: list[dict[str, Any]] = Field(
        description="Each has `sample`, `measured`, and either an answer's fields or `error`."
    )
    report: ImportReport


class FileQuery(AnswerQuery):
    format: TableFormat = "csv"


class FileForm(ImportForm):
    file: UploadFile = Field(description="AGS3, AGS4, CSV, TSV, xlsx, xls or ods.")


def add_single_routes(application: APIRouter) -> None:
    """On the application's own router, which reaches them sooner than an included one would."""
    for path, endpoint, answer, kind in (
        ("/all", predict_all, AllAnswers, APIRoute),
        ("/{target}", predict, Answer, LeanRoute),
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


async def predict(
    target: TargetPath,
    query: Annotated[AnswerQuery, Query()],
    request: Request,
    backend: BackendDep,
) -> Response:
    """One sample's value, with its interval and applicability.

    Refusals: `invalid_sample`, `outside_domain`, `coverage_unsupported`, `other_site`.
    """
    predictor = await backend.catalogue.predictor(target, query.model)
    return _json(await backend.singles.answer(predictor, query.options(), await request.body()))


async def predict_all(
    query: Annotated[AllTargetsQuery, Query()], request: Request, backend: BackendDep
) -> Response:
    """Every target of one sample. A target that is refused gets an `error` in its place."""
    return _json(answer_by_target(await _every_target(backend, query), await request.body()))


@router.post("/all/batch", response_model=AllBatchResults, openapi_extra=json_body("Batch"))
async def predict_all_batch(
    query: Annotated[AllTargetsQuery, Query()], request: Request, backend: BackendDep
) -> Response:
    """Every target of many samples."""
    asked = await _every_target(backend, query)
    return _json(await run_in_threadpool(answer_batch_by_target, asked, await request.body()))


@router.post("/{target}/batch", response_model=BatchResults, openapi_extra=json_body("Batch"))
async def predict_batch(
    target: TargetPath,
    query: Annotated[AnswerQuery, Query()],
    request: Request,
    backend: BackendDep,
) -> Response:
    """Many samples at once. A bad row gets an `error` in its place, and spoils no other."""
    predictor = await backend.catalogue.predictor(target, query.model)
    body = await request.body()
    return _json(await run_in_threadpool(answer_batch, predictor, query.options(), body))


@router.post(
    "/{target}/file",
    response_model=FileResults,
    responses=also_as("csv", "xlsx") | documented(400),
)
async def predict_from_file(
    target: TargetPath,
    query: Annotated[FileQuery, Query()],
    form: Annotated[FileForm, Form(media_type="multipart/form-data")],
    backend: BackendDep,
) -> Response:
    """Every sample in a file that has a moisture content, tested or not. Nothing is stored."""
    predictor = await backend.catalogue.predictor(target, query.model)
    upload = await read_upload(form.file)
    content = await backend.offload.run(
        predict_file, upload, form.options(), [predictor], query.options(), query.format
    )
    name = f"{PurePosixPath(upload.name).stem}-{target}.{query.format}"
    return attachment(content, name, query.format)


async def _every_target(
    backend: Backend, query: AllTargetsQuery
) -> dict[str, tuple[Predictor, AnswerOptions]]:
    predictors = await backend.catalogue.every_target(query.model)
    return {name: (predictors[name], asked) for name, asked in query.options_by_target().items()}


def _json(content: bytes) -> Response:
    return Response(content, media_type="application/json")
