"""A route that parses each query string once: FastAPI's parsing costs more than a prediction.

It is matched by the router and described in OpenAPI like any other, and calls its own function.
"""

from collections.abc import Callable
from typing import Any

from fastapi import Request
from fastapi.routing import APIRoute
from starlette.requests import ClientDisconnect
from starlette.types import Receive, Scope, Send

from service.api.context import context_for
from service.api.parameters import refuse_ignored_parameters

_REMEMBERED_ADDRESSES = 256


class CachedRoute(APIRoute):
    """For a function of `request`, `context`, and path and query parameters that it leaves alone.

    FastAPI reads each new address in full. What it made of the address is then used again.
    """

    def __init__(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        super().__init__(path, endpoint, **options)
        needs = self.dependant
        dependencies = {dependency.call for dependency in needs.dependencies}
        if dependencies != {refuse_ignored_parameters, context_for} or any(
            (needs.header_params, needs.cookie_params, needs.body_params)
        ):
            raise TypeError(f"{self.name} needs more than a cached route would give it.")
        self._known: dict[tuple[str, bytes], dict[str, Any]] = {}
        self._in_full, self.app = self.app, self._answer
        needs.call = self._remember

    async def _remember(self, request: Request, context: object, **parameters: Any) -> Any:
        if len(self._known) >= _REMEMBERED_ADDRESSES:
            self._known.clear()
        self._known[_address(request.scope)] = parameters
        return await self.endpoint(request=request, context=context, **parameters)

    async def _answer(self, scope: Scope, receive: Receive, send: Send) -> None:
        if (parameters := self._known.get(_address(scope))) is None:
            await self._in_full(scope, receive, send)
            return
        request = _SmallRequest(scope, receive)
        context = await context_for(request)
        response = await self.endpoint(request=request, context=context, **parameters)
        await response(scope, receive, send)


class _SmallRequest(Request):
    async def body(self) -> bytes:
        """Once only. Starlette's goes through an asynchronous generator, which is slow to make."""
        body = b""
        while (message := await self.receive())["type"] == "http.request":
            chunk: bytes = message.get("body", b"")
            body += chunk
            if not message.get("more_body"):
                return body
        raise ClientDisconnect


def _address(scope: Scope) -> tuple[str, bytes]:
    return scope["path"], scope["query_string"]
