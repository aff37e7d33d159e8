"""The import report: what was read, converted, borrowed and skipped, and why."""

from typing import Literal

from pydantic import BaseModel, Field

EntryKind = Literal["error", "skipped", "dropped", "converted", "note", "borrowed"]


class Entry(BaseModel):
    file: str
    sheet: str | None = None
    line: int | None = Field(default=None, description="From 1, as an editor shows it.")
    kind: EntryKind = Field(
        description="error: must be mended. skipped: a line, test or file was left out. "
        "dropped: one value was left out. borrowed: an input came from another sample."
    )
    field: str | None = None
    reason: str

    @property
    def place(self) -> str:
        parts = (self.file, self.sheet and f"sheet {self.sheet}", self.line and f"line {self.line}")
        return ", ".join(str(part) for part in parts if part)


class ColumnReport(BaseModel):
    heading: str = Field(description="The key to use in `mapping` and `units`.")
    sheet: str | None = None
    field: str | None = Field(default=None, description="Null when the column was not used.")
    unit: str | None = Field(default=None, description="The unit that its numbers were read in.")
    needs_unit: bool = False
    unit_choices: list[str] = []
    examples: list[str] = []
    note: str | None = None


class FileReport(BaseModel):
    name: str
    format: str = Field(default="unknown", description="AGS3, AGS4, CSV or workbook.")
    project: str | None = Field(default=None, description="An AGS file's project.")
    sites: list[str] = []
    samples: int = 0
    tests: dict[str, int] = Field(default={}, description="Measured results, by target.")
    measurements: dict[str, str] = Field(default={}, description="The test behind each target.")
    columns: list[ColumnReport] = Field(default=[], description="Empty for an AGS file.")
    note: str | None = Field(default=None, description="Why the file holds no usable test.")


class ImportReport(BaseModel):
    files: list[FileReport] = []
    counts: dict[EntryKind, int] = Field(default={}, description="All entries, listed or not.")
    entries: list[Entry] = []
    omitted: int = Field(default=0, description="Entries past the report's size limit.")
