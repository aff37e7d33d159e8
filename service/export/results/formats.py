"""Every format of results. A new one is a module with its writer, and one entry here."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

from service.export import EXCEL_MEDIA_TYPE
from service.export.ags.predictions import write_ags
from service.export.results.as_csv import write_results_csv
from service.export.results.as_json import write_json
from service.export.results.as_workbook import write_workbook
from service.export.results.predictions import Predictions
from service.text import one_of


@dataclass(frozen=True, slots=True)
class ResultFormat:
    name: str  # also its files' extension
    label: str
    media_type: str
    write: Callable[[Predictions], bytes]
    is_text: bool = True


RESULT_FORMATS = {
    format.name: format
    for format in (
        ResultFormat("csv", "CSV", "text/csv", write_results_csv),
        ResultFormat("xlsx", "Excel", EXCEL_MEDIA_TYPE, write_workbook, is_text=False),
        ResultFormat("json", "JSON", "application/json", write_json),
        ResultFormat("ags", "AGS 4.1", "text/plain", write_ags),
    )
}

ResultFormatName = Annotated[str, *one_of(RESULT_FORMATS, "format")]
