"""Liveness, readiness and metrics."""

from typing import Literal

from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import BaseModel, Field

from service.api.services import ServicesDep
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
def get_readiness(response: Response, services: ServicesDep) -> Readiness:
    """What works just now."""
    try:
        services.store.ping()
        database, workers = True, services.store.workers.alive()
    except Unavailable:
        database, workers = False, 0
    broker = services.dispatcher.broker_ok
    predictions = services.catalogue.default_ids.keys() >= TARGETS.keys()
    status: Literal["ready", "degraded", "unavailable"] = "ready"
    if not (database and predictions):
        status, response.status_code = "unavailable", 503
    elif not (broker and workers):
        status = "degraded"
    return Readiness(
        status=status, database=database, broker=broker, workers=workers, predictions=predictions
    )


@router.get("/metrics", response_class=PlainTextResponse)
def get_metrics(services: ServicesDep) -> Response:
    """In Prometheus's text format."""
    return Response(generate_latest(services.metrics.registry), media_type=CONTENT_TYPE_LATEST)
