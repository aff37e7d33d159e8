"""Datasets: files in, samples out."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, Path, Query, Response, UploadFile
from pydantic import Field
from starlette.concurrency import run_in_threadpool

from service import limits
from service.api.backend import BackendDep
from service.api.problems import documented
from service.api.schemas import Id, PagingQuery, TargetPaging
from service.api.uploads import ImportForm, also_as, attachment, read_upload
from service.export.delimited import records_to_csv
from service.intake.importer import import_files
from service.store.views import Dataset, DatasetSummary, Page
from service.text import ShortText

router = APIRouter(prefix="/datasets", tags=["Datasets"], responses=documented(404, 422))


class DatasetForm(ImportForm):
    files: list[UploadFile] = Field(description="AGS3, AGS4, CSV, TSV, xlsx, xls or ods.")
    name: ShortText | None = Field(None, description="Default: the first file's name.")


class SamplesQuery(TargetPaging):
    format: Literal["json", "csv"] = Field("json", description="JSON is paged; CSV is whole.")


class SamplePage(Page[dict[str, Any]]):
    """Each item has the fields of `Sample`."""


@router.post("", status_code=201, responses=documented(400, 413))
async def create_dataset(
    form: Annotated[DatasetForm, Form(media_type="multipart/form-data")],
    response: Response,
    backend: BackendDep,
) -> Dataset:
    """Reads one or more files as one dataset, and keeps them.

    A refusal that `mapping`, `units` or `decimal` can mend carries the import `report`.
    """
    uploads = [await read_upload(file) for file in form.files]
    imported = await backend.offload.run(import_files, uploads, form.options())
    name = form.name or uploads[0].name
    dataset = await run_in_threadpool(backend.store.datasets.add, name, uploads, imported)
    response.headers["Location"] = f"/datasets/{dataset.id}"
    return dataset


@router.get("")
def list_datasets(paging: PagingQuery, backend: BackendDep) -> Page[DatasetSummary]:
    """The newest first."""
    return backend.store.datasets.list(paging.limit, paging.offset)


@router.get("/{dataset_id}")
def get_dataset(dataset_id: Id, backend: BackendDep) -> Dataset:
    """Its counts and its import report."""
    return backend.store.datasets.get(dataset_id)


@router.get("/{dataset_id}/samples", response_model=SamplePage, responses=also_as("csv"))
def list_samples(
    dataset_id: Id, query: Annotated[SamplesQuery, Query()], backend: BackendDep
) -> SamplePage | Response:
    """All samples, or with `target` those that were tested for it."""
    datasets = backend.store.datasets
    if query.format == "csv":
        content = records_to_csv(datasets.records(dataset_id, query.target))
        return attachment(content, f"{dataset_id}.csv", "csv")
    dataset = datasets.get(dataset_id)
    return SamplePage(
        items=datasets.records(dataset_id, query.target, query.limit, query.offset),
        total=dataset.samples.get(query.target, 0) if query.target else dataset.rows,
        limit=query.limit,
        offset=query.offset,
    )


@router.get("/{dataset_id}/files/{index}", response_class=Response, responses=also_as("bin"))
def download_dataset_file(
    dataset_id: Id,
    index: Annotated[int, Path(ge=0, lt=limits.UPLOAD_FILES, description="Into `files`.")],
    backend: BackendDep,
) -> Response:
    """A file exactly as it was uploaded."""
    upload = backend.store.datasets.upload(dataset_id, index)
    return attachment(upload.content, upload.name, "bin")


@router.delete("/{dataset_id}", status_code=204, responses=documented(409))
def delete_dataset(dataset_id: Id, backend: BackendDep) -> None:
    """Refused while an unfinished job or study uses it. Models trained on it stay."""
    backend.store.datasets.delete(dataset_id)
