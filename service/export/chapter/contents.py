"""The chapter's sections, in order."""

from collections.abc import Iterator

from service.export.chapter.blocks import Block, numbered
from service.export.chapter.chapter import Chapter
from service.export.chapter.sections import checks, ground, method, strata, summary

_SECTIONS = (
    summary.design_parameters,
    ground.investigation,
    strata.each_stratum,
    checks.own_check,
    checks.next_tests,
    method.engineers_changes,
    method.method_and_limits,
)


def contents(chapter: Chapter) -> Iterator[Block]:
    return numbered(block for section in _SECTIONS for block in section(chapter))
