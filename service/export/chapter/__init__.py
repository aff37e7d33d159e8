"""A site's chapter on design parameters. A new format is one entry in CHAPTER_FORMATS.

Matplotlib and python-docx are slow to import, so only the process that writes a chapter does so.
"""

from dataclasses import dataclass
from pkgutil import resolve_name

from service.export.chapter.chapter import Chapter

_OFFICE = "application/vnd.openxmlformats-officedocument"


@dataclass(frozen=True, slots=True)
class ChapterFormat:
    label: str
    media_type: str
    writer: str  # module:function, within this package


CHAPTER_FORMATS = {
    "docx": ChapterFormat("Word", f"{_OFFICE}.wordprocessingml.document", "word:write_word"),
    "html": ChapterFormat("HTML", "text/html", "html:write_html"),
    "xlsx": ChapterFormat("Excel", f"{_OFFICE}.spreadsheetml.sheet", "workbook:write_workbook"),
}


def write_chapter(chapter: Chapter, format: str) -> bytes:
    content: bytes = resolve_name(f"{__name__}.{CHAPTER_FORMATS[format].writer}")(chapter)
    return content
