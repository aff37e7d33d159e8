"""What a report is made of, and the HTML that it becomes."""

from collections.abc import Sequence
from dataclasses import dataclass

from jinja2 import Environment, PackageLoader, StrictUndefined


@dataclass(frozen=True, slots=True)
class Facts:
    items: Sequence[tuple[str, str]]


@dataclass(frozen=True, slots=True)
class PrintedTable:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    marked: int | None = None


@dataclass(frozen=True, slots=True)
class Chart:
    svg: str  # the only text that is not escaped
    caption: str


Block = Facts | PrintedTable | Chart | str
Section = tuple[str, Sequence[Block]]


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
