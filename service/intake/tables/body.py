"""Tells a table's samples from the rows that only look like them."""

import math
import re
from collections import Counter

from service.intake.journal import quoted
from service.intake.tables.cells import Written, parse
from service.intake.tables.columns import Column
from service.intake.tables.layout import Block
from service.soil.fields import QUANTITIES
from service.soil.quantities import MOISTURE

SHORT_ROW = "The row has fewer cells than the header. Check that only its last ones are missing."
_STATISTIC = re.compile(
    r"\W*(?:(?:grand|overall|site|sub)\W*)?(?:totals?|sum|averages?|avg|mean|median|mode|count|"
    r"min(?:imum)?|max(?:imum)?|range|variance|st(?:andar)?d?\W*dev(?:iation)?|std|summe|gesamt|"
    r"mittelwert|moyenne|promedio)(?:\W+(?:values?|of\b.*|for\b.*|\(.*))?\W*"
    r"|.{1,30} (?:total|average|mean)",
    re.IGNORECASE,
)


def false_rows(block: Block, separated: bool) -> dict[int, str]:
    """The reason, by line, for each row that is a statistic or whose cells have shifted."""
    width = len(block.headings)
    lengths = Counter(len(cells) for _, cells in block.body)
    words = [
        next((cell for cell in cells if isinstance(cell, str) and cell.strip()[:1].isalpha()), "")
        for _, cells in block.body
    ]
    # A word that heads most rows is a name: there are sites called Range.
    marks = {
        word
        for word, count in Counter(words).items()
        if count <= len(words) / 2 and len(word) < 60 and _STATISTIC.fullmatch(word)
    }
    reasons = {}
    for (line, cells), first in zip(block.body, words, strict=True):
        if first in marks:
            reasons[line] = f"{quoted(first)} marks a row of statistics, not a sample."
        elif separated and len(cells) > width and (any(cells[width:]) or lengths[width]):
            reasons[line] = (
                f"The row has {len(cells)} cells and the header {width}. A decimal comma or a "
                "separator inside a value needs quotes around it."
            )
    return reasons


def short_rows(block: Block) -> set[int]:
    """Lines with fewer cells than the header, where most have them all."""
    short = {line for line, cells in block.body if len(cells) < len(block.headings)}
    return short if len(short) < len(block.body) / 2 else set()


def unlabelled_total(columns: list[Column]) -> str | None:
    """Whether the last row has no label, and holds the sum or mean of each column above."""
    used = [column for column in columns if column.report.field]
    if any(column.cells[-1] for column in used if column.report.field not in QUANTITIES):
        return None
    checked = set()
    for column in used:
        name = column.report.field
        if name in QUANTITIES and column.cells[-1] != "":
            parsed = (parse(cell, name) for cell in column.cells)
            numbers = [min(v.readings.values()) if isinstance(v, Written) else v for v in parsed]
            above = [number for number in numbers[:-1] if isinstance(number, float)]
            last, total = numbers[-1], sum(above)
            if not isinstance(last, float) or len(set(above)) < 3:
                continue
            if not any(math.isclose(last, x, rel_tol=0.005) for x in (total, total / len(above))):
                return None
            checked.add(name)
    if MOISTURE in checked and len(checked) > 1:
        return "The last row is the sum or the mean of the rows above, not a sample."
    return None
