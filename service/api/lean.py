"""A route that spares itself FastAPI's solving of parameters, which costs more than a prediction.

It is matched by the router and described in OpenAPI like any other, and calls its own function.
"""

from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import Request, Response
from fastapi.routing import APIRoute

from service.api.backend import backend_for
from service.api.parameters import refuse_ignored_parameters

_REMEMBERED_ADDRESSES = 256


class LeanRoute(APIRoute):
    """For a function of `request`, `backend`, and path and query parameters that never change.

    FastAPI reads each new address in full. What it made of the address is then used again.
    """

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        dependant, endpoint = self.dependant, self.endpoint
        dependencies = {dependency.call for dependency in dependant.dependencies}
        if dependencies != {refuse_ignored_parameters, backend_for} or any(
            (dependant.header_params, dependant.cookie_params, dependant.body_params)
        ):
            raise TypeError(f"{self.name} needs more than a lean route would give it.")
        known: dict[tuple[str, bytes], dict[str, Any]] = {}

        async def remember(request: Request, backend: object, **parameters: Any) -> Any:
            if len(known) >= _REMEMBERED_ADDRESSES:
                known.clear()
            known[_address(request)] = parameters
            return await endpoint(request=request, backend=backend, **parameters)

        dependant.call = remember
        in_full = super().get_route_handler()

        async def handle(request: Request) -> Response:
            if (parameters := known.get(_address(request))) is None:
                return await in_full(request)
            backend = await backend_for(request)
            response: Response = await endpoint(request=request, backend=backend, **parameters)
            return response

        return handle


def _address(request: Request) -> tuple[str, bytes]:
    return request.scope["path"], request.scope["query_string"]
