"""Answers a single prediction ahead of FastAPI's router, which costs more than the answer does.

A query that is not plainly valid goes on to the route, which explains what is wrong with it.
"""

import functools
from types import SimpleNamespace
from urllib.parse import parse_qsl

from pydantic import ValidationError
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Receive, Scope, Send

from service.api.backend import Backend
from service.api.batches import AnswerQuery
from service.prediction.answer import AnswerOptions
from service.soil.targets import TARGETS

_TARGETS_BY_PATH = {f"/predict/{target}": target for target in TARGETS}
_ROUTE = SimpleNamespace(path="/predict/{target}")


class Shortcut:
    def __init__(self, app: ASGIApp, backend: Backend) -> None:
        self._app = app
        self._backend = backend

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        target = scope.get("method") == "POST" and _TARGETS_BY_PATH.get(scope["path"])
        if not target or not (query := _parse_query(scope["query_string"])):
            await self._app(scope, receive, send)
            return
        scope["route"] = _ROUTE
        model_id, options = query
        predictor = await self._backend.catalogue.predictor(target, model_id)
        content = await self._backend.singles.answer(predictor, options, await _body(receive))
        headers = (
            (b"content-type", b"application/json"),
            (b"content-length", b"%d" % len(content)),
        )
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        await send({"type": "http.response.body", "body": content})


@functools.lru_cache(maxsize=256)
def _parse_query(text: bytes) -> tuple[str | None, AnswerOptions] | None:
    try:
        pairs = parse_qsl(text.decode("latin-1"), keep_blank_values=True)
        query = AnswerQuery.model_validate(dict(pairs))
    except ValidationError:
        return None
    return query.model, query.options()


async def _body(receive: Receive) -> bytes:
    body = b""
    while (message := await receive())["type"] == "http.request":
        chunk: bytes = message.get("body", b"")
        body += chunk
        if not message.get("more_body"):
            return body
    raise ClientDisconnect
