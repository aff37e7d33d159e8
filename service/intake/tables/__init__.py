"""Delimited text and workbooks: cells → columns → samples."""
