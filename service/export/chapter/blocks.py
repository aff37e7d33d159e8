"""What a chapter is made of, whichever format it is written in."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from matplotlib.figure import Figure as Drawing

_SYMBOL = re.compile(r"\b(?:(s)(u)|([ma])_(v)|(C)(c))\b")


@dataclass(frozen=True, slots=True)
class Heading:
    text: str
    level: int = 1
    number: str = ""


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: str


@dataclass(frozen=True, slots=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True, slots=True)
class Table:
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    widths: Sequence[float]  # relative
    text_columns: Sequence[int] = (0,)  # set to the left; the others hold figures
    strong_columns: Sequence[int] = ()
    note: str = ""


@dataclass(frozen=True, slots=True)
class Figure:
    caption: str
    draw: Callable[[], Drawing]


Block = Heading | Paragraph | Bullets | Table | Figure


def numbered(blocks: Iterable[Block]) -> Iterator[Block]:
    """Numbers the headings, tables and figures, and leaves out what is empty."""
    counts: Counter[str] = Counter()
    for block in blocks:
        match block:
            case Table(rows=[]) | Bullets(items=[]):
                continue
            case Heading(level=1):
                counts["section"] += 1
                counts["part"] = 0
                yield replace(block, number=str(counts["section"]))
            case Heading():
                counts["part"] += 1
                yield replace(block, number=f"{counts['section']}.{counts['part']}")
            case Table() | Figure():
                kind = type(block).__name__
                counts[kind] += 1
                yield replace(block, caption=f"{kind} {counts[kind]}. {block.caption}")
            case _:
                yield block


def with_subscripts(text: str) -> Iterator[tuple[str, str]]:
    """The text in pieces, each with the subscript that follows it, as in m_v."""
    start = 0
    for symbol in _SYMBOL.finditer(text):
        letter, subscript = filter(None, symbol.groups())
        yield text[start : symbol.start()] + letter, subscript
        start = symbol.end()
    yield text[start:], ""
