"""Prediction from a file: every sample in it, answered as CSV, Excel or JSON."""

from service.export.results.formats import FileFormat, predict_file

__all__ = ["FileFormat", "predict_file"]
