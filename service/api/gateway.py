"""What every request passes through: its id, the access check, the size limit, metrics and log."""

import itertools
import logging
import re
import secrets
import time

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from service import limits
from service.api.backend import Backend
from service.api.problems import http_error_response, problem_response
from service.errors import Problem
from service.logs import request_id

logger = logging.getLogger(__name__)

_CALLERS_ID = re.compile(rb"[\w.-]{1,64}")
_SAFE_HEADERS = (
    (b"x-content-type-options", b"nosniff"),
    (b"x-frame-options", b"DENY"),
    (b"cross-origin-resource-policy", b"same-origin"),
)
# By a path's last part.
_BODY_LIMITS = {
    "datasets": limits.UPLOAD_BYTES,
    "file": limits.UPLOAD_BYTES,
    "import": limits.MODEL_FILE_BYTES,
    **dict.fromkeys(("batch", "calibrate", "studies", "train"), limits.JSON_BODY_BYTES),
}


class Gateway:
    """Plain ASGI, because each microsecond here is paid by every prediction."""

    def __init__(self, app: ASGIApp, backend: Backend) -> None:
        self._app = app
        self._backend = backend
        self._id_prefix = secrets.token_hex(4).encode()
        self._count = itertools.count(1)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        started, status = time.perf_counter(), 0
        headers = dict(scope["headers"])
        identifier = headers.get(b"x-request-id")
        if not identifier or not _CALLERS_ID.fullmatch(identifier):
            identifier = b"%s-%x" % (self._id_prefix, next(self._count))
        token = request_id.set(identifier.decode())

        async def send_with_headers(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                own = message.get("headers", ())
                message["headers"] = [*own, (b"x-request-id", identifier), *_SAFE_HEADERS]
            await send(message)

        try:
            self._backend.access.check(scope, headers)
            await self._app(scope, _limited(scope["path"], headers, receive), send_with_headers)
        except ClientDisconnect:
            status = status or 499  # nginx's number for a caller who left
        except Exception as error:
            response = _failure(error)
            if not status:
                await response(scope, receive, send_with_headers)
        finally:
            self._record(scope, status, time.perf_counter() - started)
            request_id.reset(token)

    def _record(self, scope: Scope, status: int, seconds: float) -> None:
        # The route's pattern, never the URL: a caller may have put a key in that.
        route = getattr(scope.get("route"), "path", "other")
        method = scope["method"] if route != "other" else "other"
        self._backend.metrics.observe(method, route, status, seconds)
        routine = status < 400 and (method != "DELETE" if method != "POST" else "predict" in route)
        level = logging.DEBUG if routine else logging.INFO
        if logger.isEnabledFor(level):
            logger.log(level, "%s %s %d in %.1f ms", scope["method"], route, status, seconds * 1e3)


def _failure(error: Exception) -> Response:
    if isinstance(error, Problem):
        return problem_response(error)
    if isinstance(error, HTTPException):
        return http_error_response(error)
    logger.exception("The request failed")
    detail = f"Soilcast failed. Its log has the cause under request id {request_id.get()}."
    return problem_response(Problem("internal_error", detail), 500)


def _limited(path: str, headers: dict[bytes, bytes], receive: Receive) -> Receive:
    """Starlette's own limit answers in plain text, and only once a route has been entered."""
    limit = _BODY_LIMITS.get(path.rstrip("/").rpartition("/")[2], limits.SMALL_BODY_BYTES)
    if b"transfer-encoding" not in headers:
        if int(headers.get(b"content-length", 0)) > limit:
            raise _too_large(limit)
        return receive
    received = 0

    async def receive_within_limit() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        if received > limit:
            raise _too_large(limit)
        return message

    return receive_within_limit


def _too_large(limit: int) -> HTTPException:
    # While it reads a body, FastAPI turns any other exception into a 400.
    size = f"{limit // limits.MEGABYTE} MB" if limit >= limits.MEGABYTE else f"{limit // 1024} kB"
    return HTTPException(413, f"The body is larger than this route's limit of {size}.")
