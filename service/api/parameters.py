"""No route ignores a parameter in silence: an unknown or repeated one is refused."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, get_origin

from fastapi import Request
from fastapi.dependencies.models import Dependant
from fastapi.params import Form
from fastapi.routing import APIRoute
from pydantic import BaseModel

from service import limits
from service.api.problems import unknown_name
from service.errors import FieldError, invalid_fields
from service.text import storable

# Name → whether it may be given several times
Names = Mapping[str, bool]


async def refuse_ignored_parameters(request: Request) -> None:
    """A dependency of the whole application."""
    route: APIRoute = request.scope["route"]
    if not route.include_in_schema:  # a page, whose address a link may have added to
        return
    if request.scope["query_string"]:
        given = (name for name, _ in request.query_params.multi_items())
        _check_names(given, _query_names(route.dependant))
    if route.body_field and isinstance(route.body_field.field_info, Form):
        given = (name for name, _ in (await request.form()).multi_items())
        _check_names(given, dict(_flattened(route.dependant.body_params)))


def _check_names(given: Iterable[str], known: Names) -> None:
    errors = []
    for name, times in list(Counter(given).items())[: limits.REPORTED_ERRORS]:
        if name not in known:
            errors.append(FieldError(storable(name), unknown_name(name, known)))
        elif times > 1 and not known[name]:
            errors.append(FieldError(name, "Give it only once."))
    if errors:
        raise invalid_fields(errors)


def _query_names(dependant: Dependant) -> Names:
    names = dict(_flattened(dependant.query_params))
    for dependency in dependant.dependencies:
        names |= _query_names(dependency)
    return names


def _flattened(parameters: Iterable[Any]) -> Iterator[tuple[str, bool]]:
    for parameter in parameters:
        kind = parameter.field_info.annotation
        if isinstance(kind, type) and issubclass(kind, BaseModel):
            for name, field in kind.model_fields.items():
                yield field.alias or name, _is_list(field.annotation)
        else:
            yield parameter.alias, _is_list(kind)


def _is_list(kind: Any) -> bool:
    return get_origin(kind) in (list, tuple) or any(map(_is_list, getattr(kind, "__args__", ())))
