"""What a user hands to the importer."""

from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from service import limits
from service.text import ShortText

StrengthTest = Literal["triaxial", "vane"]


@dataclass(frozen=True, slots=True)
class Upload:
    name: str
    content: bytes


class ImportOptions(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    mapping: dict[ShortText, ShortText | None] = Field(
        default={},
        max_length=limits.FILE_COLUMNS,
        description="Column heading → sample field, or null to ignore the column.",
    )
    units: dict[ShortText, ShortText] = Field(
        default={},
        max_length=limits.FILE_COLUMNS,
        description="Column heading or sample field → the unit that the file's numbers are in.",
    )
    strength_test: StrengthTest = Field(
        default="triaxial", description="The test to take shear strength from. Never pooled."
    )
    sites: dict[ShortText, ShortText] = Field(
        default={},
        max_length=2 * limits.UPLOAD_FILES,
        description="File name, project or site → site name. Equal names merge into one site.",
    )
    decimal: Literal[".", ","] | None = Field(
        default=None, description="The decimal mark, for a table whose numbers leave it open."
    )
