"""AGS files, delimited text and workbooks → samples and an import report."""
