"""What a report is made of, and the HTML that it becomes."""

from collections.abc import Sequence
from dataclasses import dataclass

from jinja2 import Environment, PackageLoader, StrictUndefined

from service.export.wording import short
from service.soil.quantity import Input


@dataclass(frozen=True, slots=True)
class Facts:
    items: Sequence[tuple[str, str]]


@dataclass(frozen=True, slots=True)
class PrintedTable:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    marked: int | None = None
    ends_in_text: bool = False  # so that its last column is not set as figures are


@dataclass(frozen=True, slots=True)
class Chart:
    svg: str  # the only text that is not escaped
    caption: str


Block = Facts | PrintedTable | Chart | str
Section = tuple[str, Sequence[Block]]


def input_value(quantity: Input, value: float) -> str:
    """A category as its term, with a stroke between two so that a range can say "to"."""
    if not quantity.levels:
        return short(value)
    return quantity.term_of(value).replace("_to_", "/").replace("_", " ")


def render(title: str, subtitle: str, sections: Sequence[Section]) -> str:
    """A section with nothing in it is left out."""
    templates = Environment(
        loader=PackageLoader(__package__, "."), autoescape=True, undefined=StrictUndefined
    )
    return templates.get_template("page.html").render(
        title=title,
        subtitle=subtitle,
        sections=[
            (heading, [(type(block).__name__, block) for block in blocks])
            for heading, blocks in sections
            if blocks
        ],
    )
