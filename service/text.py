"""Users' text: names, labels and descriptions that every database and file format can hold."""

import re
from collections.abc import Collection
from typing import Annotated

from pydantic import AfterValidator, Field, WithJsonSchema

from service import limits

# NUL breaks PostgreSQL, control characters break XML, and a lone surrogate is not Unicode.
_UNSTORABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff]")


def text_fault(text: str, longest: int = limits.TEXT_CHARACTERS) -> str | None:
    if len(text) > longest:
        return f"The text is longer than {longest} characters."
    if not text.isprintable() and _UNSTORABLE.search(text):  # the first test is the quicker
        return "The text holds a control character or is not valid Unicode."
    return None


def storable(text: str, longest: int = limits.TEXT_CHARACTERS) -> str:
    """For text that must be shown whatever it holds, such as a file's name."""
    text = text[:longest]
    return text if text.isprintable() else _UNSTORABLE.sub("\ufffd", text)


def _checked(text: str) -> str:
    if fault := text_fault(text, len(text)):
        raise ValueError(fault)
    return text


ShortText = Annotated[str, Field(max_length=limits.TEXT_CHARACTERS), AfterValidator(_checked)]
LongText = Annotated[str, Field(max_length=limits.DESCRIPTION_CHARACTERS), AfterValidator(_checked)]


def one_of(names: Collection[str], noun: str) -> tuple[AfterValidator, WithJsonSchema]:
    """Annotates text that must be a name in a registry."""

    def known(name: str) -> str:
        if name not in names:
            raise ValueError(f"Unknown {noun}. Use one of: {', '.join(names)}.")
        return name

    return AfterValidator(known), WithJsonSchema({"type": "string", "enum": list(names)})
