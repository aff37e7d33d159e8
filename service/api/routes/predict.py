"""Predictions: one sample, a batch, or a file."""

from pathlib import PurePosixPath
from typing import Annotated, Any

from fastapi import APIRouter, Form, Query, Request, Response, UploadFile
from pydantic import BaseModel, ConfigDict, Field
from starlette.concurrency import run_in_threadpool

from service import limits
from service.api.backend import BackendDep
from service.api.batches import AnswerQuery, answer_batch
from service.api.problems import Fault, documented
from service.api.schemas import EXAMPLE_SAMPLE, SampleRecord, TableFormat, TargetPath
from service.api.uploads import ImportForm, also_as, attachment, read_upload
from service.export.results import predict_file
from service.intake.report import ImportReport
from service.prediction.answer import Answer

router = APIRouter(prefix="/predict", tags=["Predictions"], responses=documented(404, 413, 422))


class Batch(BaseModel):
    model_config = ConfigDict(
        extra="forbid", json_schema_extra={"examples": [{"samples": [EXAMPLE_SAMPLE]}]}
    )

    samples: list[SampleRecord] = Field(max_length=limits.BATCH_ROWS)


class Refusal(BaseModel):
    """A row without an answer. It keeps the sample's labels."""

    model_config = ConfigDict(extra="allow")

    error: Fault


class BatchResults(BaseModel):
    results: list[Answer | Refusal] = Field(description="In the order of `samples`.")


class FileResults(BaseModel):
    results: list[dict[str, Any]] = Field(
        description="Each has `sample`, `measured`, and either an answer's fields or `error`."
    )
    report: ImportReport


class FileQuery(AnswerQuery):
    format: TableFormat = "csv"


class FileForm(ImportForm):
    file: UploadFile = Field(description="AGS3, AGS4, CSV, TSV, xlsx, xls or ods.")


def _json_body(schema: str) -> dict[str, Any]:
    content = {"application/json": {"schema": {"$ref": f"#/components/schemas/{schema}"}}}
    return {"requestBody": {"required": True, "content": content}}


@router.post("/{target}", response_model=Answer, openapi_extra=_json_body("Sample"))
async def predict(
    target: TargetPath,
    query: Annotated[AnswerQuery, Query()],
    request: Request,
    backend: BackendDep,
) -> Response:
    """One sample's value, with its interval and applicability. Only moisture content is required.

    Refusals: `invalid_sample`, `outside_domain`, `coverage_unsupported`, `non_positive_prediction`.
    """
    predictor = await backend.catalogue.predictor(target, query.model)
    content = await backend.singles.answer(predictor, query.options(), await request.body())
    return Response(content, media_type="application/json")


@router.post("/{target}/batch", response_model=BatchResults, openapi_extra=_json_body("Batch"))
async def predict_batch(
    target: TargetPath,
    query: Annotated[AnswerQuery, Query()],
    request: Request,
    backend: BackendDep,
) -> Response:
    """Many samples at once. A bad row gets an `error` in its place, and spoils no other."""
    predictor = await backend.catalogue.predictor(target, query.model)
    body = await request.body()
    content = await run_in_threadpool(answer_batch, predictor, query.options(), body)
    return Response(content, media_type="application/json")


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
