"""Files in and out of HTTP."""

import re
from typing import Any, Literal
from urllib.parse import quote

from fastapi import Response
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic_core import from_json
from starlette.datastructures import UploadFile

from service.api.problems import invalid_request
from service.errors import FieldError, InvalidInput
from service.intake.options import ImportOptions, StrengthTest, Upload
from service.text import storable

_MEDIA_TYPES = {
    "csv": "text/csv",
    "json": "application/json",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "bin": "application/octet-stream",
}
_JSON_FIELDS = ("mapping", "units", "sites")


def _option(name: str, json_example: str = "") -> Any:
    meaning = ImportOptions.model_fields[name].description
    return Field(
        None, description=f"{meaning} As JSON: `{json_example}`." if json_example else meaning
    )


class ImportForm(BaseModel):
    """How to read the files. A form holds only text, so its tables travel as JSON."""

    model_config = ConfigDict(extra="forbid")

    mapping: str | None = _option("mapping", '{"Water": "moisture_content_pct"}')
    units: str | None = _option("units", '{"Su": "kPa"}')
    sites: str | None = _option("sites", '{"phase-2.ags": "Quay"}')
    extra_inputs: list[str] | None = _option("extra_inputs")
    strength_test: StrengthTest | None = Field(None, description="In AGS files, triaxial if unset.")
    decimal: Literal[".", ","] | None = _option("decimal")
    encoding: str | None = _option("encoding")
    split_column: str | None = _option("split_column")

    def options(self) -> ImportOptions:
        given = {name: value for name in ImportForm.model_fields if (value := getattr(self, name))}
        for name in given.keys() & _JSON_FIELDS:
            given[name] = parse_json(given[name], name)
        try:
            return ImportOptions.model_validate(given)
        except ValidationError as error:
            raise invalid_request(error.errors()) from None


def parse_json(text: str | bytes, field: str = "body") -> Any:
    """NaN is let through, so that the check of a sample can name the field that holds it."""
    try:
        return from_json(text, allow_inf_nan=True)
    except (ValueError, TypeError) as error:
        message = f"This is not valid JSON: {error}."
        raise InvalidInput(
            "invalid_json", f"{field}: {message}", [FieldError(field, message)]
        ) from None


async def read_upload(file: UploadFile) -> Upload:
    name = re.split(r"[/\\]", file.filename or "")[-1]
    return Upload(storable(name or "upload"), await file.read())


def attachment(content: bytes, name: str, kind: str) -> Response:
    """`kind` is a media type, or its short name."""
    plain = re.sub(r"[^A-Za-z0-9._-]", "_", name)
    disposition = f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(name, safe='')}"
    return Response(
        content, headers={"Content-Disposition": disposition}, media_type=_media_type(kind)
    )


def printable_page(html: str) -> Response:
    """A report holds users' text, so it is served with no right to run or load anything."""
    policy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
    return Response(html, headers={"Content-Security-Policy": policy}, media_type="text/html")


def also_as(*kinds: str) -> dict[int | str, dict[str, Any]]:
    """The OpenAPI `responses` of a route that can answer with files of these kinds."""
    binary = {"schema": {"type": "string", "format": "binary"}}
    return {200: {"content": {_media_type(kind): binary for kind in kinds}}}


def _media_type(kind: str) -> str:
    return _MEDIA_TYPES.get(kind, kind)
