"""What the routes of named things share: finding by name, renaming, and naming a download."""

import re
from typing import Annotated
from urllib.parse import quote

from fastapi import Response
from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from service.text import ShortText

_DATA_FILE_ENDING = re.compile(r"\.(ags|csv|tsv|txt|xls[xm]?|ods|json)$", re.IGNORECASE)
_NOT_IN_FILE_NAMES = re.compile(r'[\\/:*?"<>|\s]+')

Name = Annotated[ShortText | None, AfterValidator(lambda name: (name or "").strip() or None)]
NameFilter = Annotated[
    ShortText | None, Field(description="Only those whose name holds this text, in any case.")
]


class Renaming(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: Name = Field(description="Null takes the name away.")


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
