"""What the routes of named things share: finding by name, and renaming."""

from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from service.text import ShortText

Name = Annotated[ShortText | None, AfterValidator(lambda name: (name or "").strip() or None)]
NameFilter = Annotated[
    ShortText | None, Field(description="Only those whose name holds this text, in any case.")
]


class Renaming(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: Name = Field(description="Null takes the name away.")
