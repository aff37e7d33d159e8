"""The answers for every sample in some files, in each format that they can be downloaded in."""

from typing import Any


def predict_file(upload: Any, reading: Any, predictors: Any, options: Any, format: str) -> bytes:
    from service.export.results.formats import RESULT_FORMATS
    from service.workflows import predict_file as workflow

    return workflow.predict_file([upload], reading, predictors, options, RESULT_FORMATS[format])
