"""Answers that are files: their names, their headers and their place in OpenAPI."""

import re
from typing import Any
from urllib.parse import quote

from fastapi import Response

from service.export import EXCEL_MEDIA_TYPE

_MEDIA_TYPES = {
    "csv": "text/csv",
    "json": "application/json",
    "xlsx": EXCEL_MEDIA_TYPE,
    "bin": "application/octet-stream",
}
_DATA_FILE_ENDING = re.compile(r"\.(ags|csv|tsv|txt|xls[xm]?|ods|json)$", re.IGNORECASE)
_NOT_IN_FILE_NAMES = re.compile(r'[\\/:*?"<>|\s]+')


def without_ending(file_name: str) -> str:
    return _DATA_FILE_ENDING.sub("", file_name)


def download_name(name: str | None, identifier: str, ending: str) -> str:
    """One that every system can save. Without a name, the id will do."""
    stem = _NOT_IN_FILE_NAMES.sub(" ", without_ending(name or "")).strip(" .")[:100]
    return f"{stem or identifier}{ending}"


def saved_as(response: Response, file_name: str) -> Response:
    """A browser still shows it, and offers this name when it is saved."""
    response.headers["Content-Disposition"] = (
        f"inline; filename*=UTF-8''{quote(file_name, safe='')}"
    )
    return response


def attachment(content: bytes, name: str, kind: str) -> Response:
    """`kind` is a media type, or its short name."""
    plain = re.sub(r"[^A-Za-z0-9._-]", "_", name)
    disposition = f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(name, safe='')}"
    return Response(
        content, headers={"Content-Disposition": disposition}, media_type=_media_type(kind)
    )


def printable_page(html: str, file_name: str) -> Response:
    """A report holds users' text, so it is served with no right to run or load anything."""
    policy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
    page = Response(html, headers={"Content-Security-Policy": policy}, media_type="text/html")
    return saved_as(page, file_name)


def also_as(*kinds: str) -> dict[int | str, dict[str, Any]]:
    """The OpenAPI `responses` of a route that can answer with files of these kinds."""
    binary = {"schema": {"type": "string", "format": "binary"}}
    return {200: {"content": {_media_type(kind): binary for kind in kinds}}}


def _media_type(kind: str) -> str:
    return _MEDIA_TYPES.get(kind, kind)
