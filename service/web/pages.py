"""Serves the workbench's files."""

import mimetypes
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.staticfiles import StaticFiles
from starlette.types import Scope

_SHARED_POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
# Trusted Types makes the browser refuse any string given to it as markup.
_WORKBENCH_POLICY = (
    f"{_SHARED_POLICY}; style-src 'self'; img-src 'self'; require-trusted-types-for 'script'"
)
# A report is one file, so its styles and pictures are inline.
_REPORT_POLICY = f"{_SHARED_POLICY}; style-src 'self' 'unsafe-inline'; img-src 'self' data:"


class _Files(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        policy = _REPORT_POLICY if path == "report.html" else _WORKBENCH_POLICY
        response.headers["Content-Security-Policy"] = policy
        # Revalidation goes by a file's time and size, which an upgrade can leave as they were.
        response.headers["Cache-Control"] = "no-store"
        return response


def mount(app: FastAPI) -> None:
    # Windows may know .js as plain text, and a browser runs no module served so.
    mimetypes.add_type("text/javascript", ".js")
    files = _Files(directory=Path(__file__).with_name("static"))
    app.mount("/static", files)

    @app.get("/", include_in_schema=False)
    async def workbench(request: Request) -> Response:
        return await files.get_response("index.html", request.scope)
