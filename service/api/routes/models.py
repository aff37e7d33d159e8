"""Models: their records, their files, and which is the default."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import HTMLResponse, PlainTextResponse
from pydantic import ConfigDict, Field
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile

from service.api.backend import BackendDep
from service.api.problems import documented
from service.api.schemas import EXAMPLE_SAMPLE, Id, SampleSource, TargetPaging
from service.api.uploads import also_as, attachment, printable_page
from service.errors import InvalidInput
from service.export.formula.text import formula_text
from service.export.formula.workbook import formula_workbook
from service.export.printable import draw_model_report
from service.model.document import ModelDocument, parse_document
from service.model.history import (
    Baselines,
    Calibration,
    Candidate,
    Importance,
    Provenance,
)
from service.model.intervals import InputRange
from service.site.calibrate import calibrate
from service.soil.checking import check_samples
from service.soil.targets import TARGETS, TargetName
from service.store.views import ModelSummary, Page, Promotion
from service.text import ShortText

router = APIRouter(prefix="/models", tags=["Models"], responses=documented(404, 422))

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


class Model(ModelSummary):
    """How a model was made and how well it did. Its weights are in its export."""

    unit: str = Field(description="Of its errors, other than those in ln(target).")
    baselines: Baselines
    selection: list[Candidate] = Field(description="What `auto` chose among.")
    convergence: list[float]
    importance: list[Importance]
    ranges: list[InputRange]
    highest_coverage: float = Field(description="The most that its data supports.")
    provenance: Provenance
    lineage: list[Calibration] = Field(description="Its calibrations, the oldest first.")


class CalibrationRequest(SampleSource):
    model_config = ConfigDict(
        json_schema_extra={
            "examples": [{"samples": [{**EXAMPLE_SAMPLE, "shear_strength_kpa": 85}]}]
        }
    )

    name: ShortText | None = None
    measurement: ShortText | None = Field(None, description="The test that the results came from.")


def _record(summary: ModelSummary, document: ModelDocument) -> Model:
    return Model.model_validate(
        {
            **dict(summary),
            **dict(document),
            "unit": TARGETS[document.target].quantity.unit,
            "ranges": document.domain.ranges,
            "highest_coverage": document.intervals.coverages[-1],
        }
    )


@router.get("")
def list_models(query: Annotated[TargetPaging, Query()], backend: BackendDep) -> Page[ModelSummary]:
    """The newest first."""
    return backend.store.models.list(query.target, query.limit, query.offset)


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
    request: Request, response: Response, backend: BackendDep, name: ShortText | None = None
) -> Model:
    """Takes an exported model, as the body or as the form's `file`, and gives it a new id."""
    document = await run_in_threadpool(parse_document, await _model_file(request))
    summary = await run_in_threadpool(backend.store.models.add, document, (), name)
    response.headers["Location"] = f"/models/{summary.id}"
    return _record(summary, document)


async def _model_file(request: Request) -> bytes:
    if not request.headers.get("content-type", "").startswith("multipart/form-data"):
        return await request.body()
    async with request.form() as form:
        if isinstance(file := form.get("file"), UploadFile):
            return await file.read()
    raise InvalidInput("invalid_model", "Send the model file as the form's `file`.")


@router.get("/{model_id}")
def get_model(model_id: Id, backend: BackendDep) -> Model:
    """Its scores beside the baselines, its domain and its provenance."""
    models = backend.store.models
    return _record(models.get(model_id), models.document(model_id))


@router.get("/{model_id}/export", response_model=ModelDocument)
def export_model(model_id: Id, backend: BackendDep) -> Response:
    """The whole model as JSON. It holds no training row."""
    content = backend.store.models.document(model_id).model_dump_json().encode()
    return attachment(content, f"{model_id}.json", "json")


@router.get("/{model_id}/formula", response_class=PlainTextResponse, responses=also_as("xlsx"))
def get_formula(
    model_id: Id, backend: BackendDep, format: Literal["text", "xlsx"] = "text"
) -> Response:
    """Its equations or rules as text, or as a workbook with live formulas."""
    document = backend.store.models.document(model_id)
    if format == "text":
        return PlainTextResponse(formula_text(document, model_id))
    return attachment(formula_workbook(document, model_id), f"{model_id}.xlsx", "xlsx")


@router.get("/{model_id}/report", response_class=HTMLResponse)
async def get_model_report(model_id: Id, backend: BackendDep) -> Response:
    """One printable HTML file."""
    models = backend.store.models
    document, summary, rows = await run_in_threadpool(
        lambda: (models.document(model_id), models.get(model_id), models.rows(model_id))
    )
    page = await backend.offload.run(draw_model_report, document, model_id, summary.name, rows)
    return printable_page(page)


@router.post("/{model_id}/promote")
def promote_model(model_id: Id, backend: BackendDep) -> Model:
    """Makes it the default for its target, at once."""
    summary = backend.store.models.promote(model_id)
    backend.catalogue.refresh()
    return _record(summary, backend.catalogue.load(model_id).document)


@router.post("/{model_id}/calibrate", status_code=201, responses=documented(400, 413))
def calibrate_model(
    model_id: Id, request: CalibrationRequest, response: Response, backend: BackendDep
) -> Model:
    """A new model: this one, shrunk toward a few tests from one site.

    The last step of its `lineage` has the error before and after, on tests left out.
    """
    store = backend.store
    parent = store.models.document(model_id)
    records, measurement = request.samples or [], request.measurement
    if request.dataset_id is not None:
        records = store.datasets.records(request.dataset_id, parent.target)
        dataset = store.datasets.get(request.dataset_id)
        measurement = measurement or dataset.measurements.get(parent.target)
    calibrated = calibrate(parent, model_id, check_samples(records), measurement)
    summary = store.models.add(calibrated.document, calibrated.rows, request.name)
    response.headers["Location"] = f"/models/{summary.id}"
    return _record(summary, calibrated.document)


@router.delete("/{model_id}", status_code=204, responses=documented(409))
def delete_model(model_id: Id, backend: BackendDep) -> None:
    """Refused for a default model and for a starter."""
    backend.store.models.delete(model_id)
    backend.catalogue.refresh()
