"""Liveness, readiness and metrics."""

from typing import Literal

from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import BaseModel, Field

from service.api.backend import BackendDep
from service.errors import Unavailable
from service.soil.targets import TARGETS

router = APIRouter(tags=["Operations"])


class Liveness(BaseModel):
    status: Literal["alive"] = "alive"


class Readiness(BaseModel):
    status: Literal["ready", "degraded", "unavailable"] = Field(
        description="`degraded`: every route works, but jobs wait for the broker or a worker."
    )
    database: bool = Field(description="It takes writes.")
    broker: bool
    workers: int
    predictions: bool = Field(description="Each target's default model is in memory.")


@router.get("/health/live")
async def get_liveness() -> Liveness:
    """The process answers."""
    return Liveness()


@router.get(
    "/health/ready",
    responses={503: {"model": Readiness, "description": "Some routes would fail."}},
)
def get_readiness(response: Response, backend: BackendDep) -> Readiness:
    """What works just now."""
    try:
        backend.store.ping()
        database, workers = True, backend.store.workers.alive()
    except Unavailable:
        database, workers = False, 0
    broker = backend.dispatcher.broker_ok
    predictions = backend.catalogue.default_ids.keys() >= TARGETS.keys()
    status: Literal["ready", "degraded", "unavailable"] = "ready"
    if not (database and predictions):
        status, response.status_code = "unavailable", 503
    elif not (broker and workers):
        status = "degraded"
    return Readiness(
        status=status, database=database, broker=broker, workers=workers, predictions=predictions
    )


@router.get("/metrics", response_class=PlainTextResponse)
def get_metrics(backend: BackendDep) -> Response:
    """In Prometheus's text format."""
    return Response(generate_latest(backend.metrics.registry), media_type=CONTENT_TYPE_LATEST)
