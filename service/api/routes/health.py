"""Liveness, readiness and metrics."""

from typing import Literal

from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST
from pydantic import BaseModel, Field

from service.api.context import ContextDep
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
async def get_readiness(response: Response, context: ContextDep) -> Readiness:
    """What works just now."""
    live_workers = await context.database_probe.live_workers()
    database, workers = live_workers is not None, live_workers or 0
    broker = context.dispatcher.broker_ok
    predictions = context.catalogue.default_ids.keys() >= TARGETS.keys()
    status: Literal["ready", "degraded", "unavailable"] = "ready"
    if not (database and predictions):
        status, response.status_code = "unavailable", 503
    elif not (broker and workers):
        status = "degraded"
    return Readiness(
        status=status, database=database, broker=broker, workers=workers, predictions=predictions
    )


@router.get("/metrics", response_class=PlainTextResponse)
def get_metrics(context: ContextDep) -> Response:
    """In Prometheus's text format. A project's key gets only its own jobs, and what is up."""
    content = context.metrics.of_queue(context.store)
    if context.project is None:
        content += context.metrics.of_process()
    return Response(content, media_type=CONTENT_TYPE_LATEST)
