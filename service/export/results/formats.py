"""Every format of results. A new one is a module with its writer, and one entry here."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

from pydantic import AfterValidator, WithJsonSchema

from service.export.ags.predictions import write_ags
from service.export.results.as_csv import write_results_csv
from service.export.results.as_json import write_json
from service.export.results.as_workbook import write_workbook
from service.export.results.predictions import Predictions


@dataclass(frozen=True, slots=True)
class ResultFormat:
    name: str  # also its files' extension
    label: str
    media_type: str
    write: Callable[[Predictions], bytes]
    is_text: bool = True


_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

RESULT_FORMATS = {
    format.name: format
    for format in (
        ResultFormat("csv", "CSV", "text/csv", write_results_csv),
        ResultFormat("xlsx", "Excel", _XLSX, write_workbook, is_text=False),
        ResultFormat("json", "JSON", "application/json", write_json),
        ResultFormat("ags", "AGS 4.1", "text/plain", write_ags),
    )
}


def _known_format(name: str) -> str:
    if name not in RESULT_FORMATS:
        raise ValueError(f"Unknown format. Use one of: {', '.join(RESULT_FORMATS)}.")
    return name


ResultFormatName = Annotated[
    str,
    AfterValidator(_known_format),
    WithJsonSchema({"type": "string", "enum": list(RESULT_FORMATS)}),
]
