"""Models: their records, their files, and which is the default."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import HTMLResponse, PlainTextResponse
from pydantic import ConfigDict, Field
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile

from service.api.backend import BackendDep
from service.api.problems import documented
from service.api.routes.model_record import Model, Unit, model_record
from service.api.routes.naming import (
    Name,
    NameFilter,
    Renaming,
    download_name,
    saved_as,
    without_ending,
)
from service.api.schemas import EXAMPLE_SAMPLE, Id, SampleSource, TargetPaging
from service.api.uploads import also_as, attachment, printable_page, read_upload
from service.errors import InvalidInput, refusal
from service.export.formula.text import formula_text
from service.export.formula.workbook import formula_workbook
from service.export.printable import draw_model_report
from service.intake.options import Upload
from service.model.document import ModelDocument
from service.model.importing import import_document
from service.soil.targets import TARGETS, TargetName
from service.store import Store
from service.store.views import ModelSummary, Page, Promotion
from service.text import ShortText
from service.workflows import models as workflows

router = APIRouter(prefix="/models", tags=["Models"], responses=documented(404, 422))

Force = Annotated[bool, Query(description="Even if it did worse than the tests' plain mean.")]
_MODEL_FILE = {
    "application/json": {"schema": {"$ref": "#/components/schemas/ModelDocument"}},
    "multipart/form-data": {
        "schema": {
            "type": "object",
            "properties": {"file": {"type": "string", "format": "binary"}},
            "required": ["file"],
        }
    },
}


class ModelsQuery(TargetPaging):
    name: NameFilter = None
    site: ShortText | None = Field(None, description="Only those calibrated to this site.")
    unit: ShortText | None = Field(None, description="For the metrics. It needs `target`.")


class CalibrationRequest(SampleSource):
    model_config = ConfigDict(
        json_schema_extra={
            "examples": [{"samples": [{**EXAMPLE_SAMPLE, "shear_strength_kpa": 85}]}]
        }
    )

    name: Name = None
    site: Name = Field(None, description="Which site's tests to take, if there are several.")
    measurement: ShortText | None = Field(None, description="The test that the results came from.")


def _record(store: Store, summary: ModelSummary, unit: str | None = None) -> Model:
    return model_record(summary, store.models.document(summary.id), unit)


@router.get("")
def list_models(query: Annotated[ModelsQuery, Query()], backend: BackendDep) -> Page[ModelSummary]:
    """The newest first."""
    if query.unit is not None:
        if query.target is None:
            raise refusal("invalid_request", "unit", "Give `target` too: each has its own units.")
        TARGETS[query.target].per_unit(query.unit)  # refused also when nothing is found
    page = backend.store.models.list(
        query.target, query.limit, query.offset, query.name, query.site
    )
    page.items = [model.in_unit(query.unit) for model in page.items]
    return page


@router.get("/promotions")
def list_promotions(backend: BackendDep, target: TargetName | None = None) -> list[Promotion]:
    """Which model became the default when, the newest first. To go back, promote that one again."""
    return backend.store.models.promotions(target)


@router.post(
    "/import",
    status_code=201,
    responses=documented(400, 413),
    openapi_extra={"requestBody": {"required": True, "content": _MODEL_FILE}},
)
async def import_model(
    request: Request, response: Response, backend: BackendDep, name: Name = None
) -> Model:
    """Takes an exported model, as the body or as the form's `file`, and gives it a new id.

    Without `name`, it keeps the one that it was exported with, or else takes its file's.
    A file that was edited is refused.
    """
    upload = await _model_file(request)
    document = await run_in_threadpool(import_document, upload.content)
    name = name or document.name or without_ending(upload.name)
    summary = await run_in_threadpool(backend.store.models.add, document, (), name)
    response.headers["Location"] = f"/models/{summary.id}"
    return model_record(summary, document)


async def _model_file(request: Request) -> Upload:
    if not request.headers.get("content-type", "").startswith("multipart/form-data"):
        return Upload("", await request.body())
    async with request.form() as form:
        parts = form.multi_items()
        if len(parts) == 1 and isinstance(file := form.get("file"), UploadFile):
            return await read_upload(file)
    message = (
        "Send one model file as the form's `file`, and nothing else. `name` goes in the query."
    )
    raise InvalidInput("invalid_model", message)


@router.get("/{model_id}")
def get_model(model_id: Id, backend: BackendDep, unit: Unit = None) -> Model:
    """Its scores beside the baselines, its domain and its provenance."""
    return _record(backend.store, backend.store.models.get(model_id), unit)


@router.patch("/{model_id}", responses=documented(400, 409))
def rename_model(model_id: Id, request: Renaming, backend: BackendDep) -> Model:
    """Nothing else of a model ever changes."""
    return _record(backend.store, backend.store.models.rename(model_id, request.name))


@router.get("/{model_id}/export", response_model=ModelDocument)
def export_model(model_id: Id, backend: BackendDep) -> Response:
    """The whole model as JSON. It holds no training row."""
    models = backend.store.models
    content = models.exported(model_id).model_dump_json().encode()
    return attachment(content, download_name(models.get(model_id).name, model_id, ".json"), "json")


@router.get("/{model_id}/formula", response_class=PlainTextResponse, responses=also_as("xlsx"))
def get_formula(
    model_id: Id, backend: BackendDep, format: Literal["text", "xlsx"] = "text", unit: Unit = None
) -> Response:
    """Its equations or rules as text, or as a workbook with live formulas."""
    models = backend.store.models
    document, name = models.document(model_id), models.get(model_id).name
    if format == "text":
        text = PlainTextResponse(formula_text(document, model_id, unit))
        return saved_as(text, download_name(name, model_id, ".txt"))
    workbook = formula_workbook(document, model_id, unit)
    return attachment(workbook, download_name(name, model_id, ".xlsx"), "xlsx")


@router.get("/{model_id}/report", response_class=HTMLResponse)
async def get_model_report(model_id: Id, backend: BackendDep, unit: Unit = None) -> Response:
    """One printable HTML file."""
    models = backend.store.models
    document, summary, rows = await run_in_threadpool(
        lambda: (models.document(model_id), models.get(model_id), models.rows(model_id))
    )
    page = await backend.offload.run(
        draw_model_report, document, model_id, summary.name, rows, unit
    )
    return saved_as(printable_page(page), download_name(summary.name, model_id, ".html"))


@router.post("/{model_id}/promote", responses=documented(409))
def promote_model(model_id: Id, backend: BackendDep, force: Force = False) -> Model:
    """Makes it the default for its target, at once. A calibrated model is refused."""
    summary = workflows.promote_model(backend.store, model_id, force)
    backend.catalogue.refresh()
    return _record(backend.store, summary)


@router.post("/{model_id}/calibrate", status_code=201, responses=documented(400, 413))
def calibrate_model(
    model_id: Id, request: CalibrationRequest, response: Response, backend: BackendDep
) -> Model:
    """A new model: this one, shrunk toward a few tests from one site.

    The last step of its `lineage` has the error before and after, on tests left out.
    """
    summary = workflows.calibrate_model(
        backend.store,
        model_id,
        request.dataset_id,
        request.samples or (),
        request.name,
        request.measurement,
        request.site,
    )
    response.headers["Location"] = f"/models/{summary.id}"
    return _record(backend.store, summary)


@router.delete("/{model_id}/samples", status_code=204)
def delete_model_samples(model_id: Id, backend: BackendDep) -> None:
    """Deletes the tests that its report plots, as deleting its dataset does. It still answers."""
    backend.store.models.delete_samples(model_id)


@router.delete("/{model_id}", status_code=204, responses=documented(409))
def delete_model(model_id: Id, backend: BackendDep) -> None:
    """Refused for a default model and for a starter, as its `undeletable` says."""
    backend.store.models.delete(model_id)
    backend.catalogue.refresh()
