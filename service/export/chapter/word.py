"""The chapter as a Word document. It uses Word's own styles, so a firm's template restyles it."""

import io
from itertools import zip_longest

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor
from docx.text.paragraph import Paragraph as WordParagraph

from service.export.chapter.blocks import Block, Bullets, Figure, Heading, Paragraph, Table
from service.export.chapter.chapter import Chapter
from service.export.chapter.contents import contents
from service.export.chapter.drawing import picture
from service.export.chapter.word_table import add_table, add_text, for_xml
from service.text import storable

_A4_MM, _LETTER_MM, _TEXT_WIDTH_MM = (210, 297), (215.9, 279.4), 172
_INK = RGBColor(0x17, 0x3F, 0x52)
# Style: (size, space before, space after), in points
_STYLES = {
    "Normal": (10, 0, 6),
    "List Bullet": (10, 0, 4),
    "Title": (20, 0, 6),
    "Subtitle": (10, 0, 10),
    "Heading 1": (14, 16, 6),
    "Heading 2": (12, 14, 4),
    "Caption": (9, 8, 4),
    "Table Note": (8, 3, 8),
    "Footer": (8, 0, 0),
}


def write_word(chapter: Chapter) -> bytes:
    document = docx.Document()
    _set_styles(document)
    _set_page(document, chapter)
    properties = document.core_properties
    properties.title, properties.comments = storable(for_xml(chapter.title)), ""
    properties.author = properties.last_modified_by = "Soilcast"
    properties.created = properties.modified = chapter.dated
    document.add_paragraph(for_xml(chapter.title), "Title")
    document.add_paragraph(for_xml(chapter.subtitle), "Subtitle")
    blocks = list(contents(chapter))
    for block, following in zip_longest(blocks, blocks[1:]):
        _add(document, block, introduces=isinstance(following, Table | Figure))
    content = io.BytesIO()
    document.save(content)
    return content.getvalue()


def _add(document: Document, block: Block, introduces: bool) -> None:
    match block:
        case Heading():
            document.add_heading(f"{block.number}  {for_xml(block.text)}", block.level)
        case Paragraph():
            paragraph = add_text(document.add_paragraph(), block.text)
            paragraph.paragraph_format.keep_with_next = introduces
        case Bullets():
            for item in block.items:
                add_text(document.add_paragraph(style="List Bullet"), item)
        case Table():
            caption = add_text(document.add_paragraph(style="Caption"), block.caption)
            caption.paragraph_format.keep_with_next = True
            add_table(document, block, _TEXT_WIDTH_MM)
            add_text(document.add_paragraph(style="Table Note"), block.note)
        case Figure():
            frame = document.add_paragraph()
            frame.paragraph_format.keep_with_next = True
            frame.paragraph_format.space_after = Pt(0)
            frame.add_run().add_picture(io.BytesIO(picture(block)), Mm(_TEXT_WIDTH_MM))
            add_text(document.add_paragraph(style="Caption"), block.caption)


def _set_styles(document: Document) -> None:
    styles = document.styles
    styles.add_style("Table Note", WD_STYLE_TYPE.PARAGRAPH).base_style = styles["Normal"]
    styles["Normal"].font.name = "Calibri"
    styles["Normal"].paragraph_format.line_spacing = 1.0
    for name, (size, before, after) in _STYLES.items():
        style = styles[name]
        style.font.size = Pt(size)
        style.paragraph_format.space_before = Pt(before)
        style.paragraph_format.space_after = Pt(after)
    for name in ("Title", "Subtitle", "Heading 1", "Heading 2", "Caption"):
        styles[name].font.color.rgb = _INK


def _set_page(document: Document, chapter: Chapter) -> None:
    (section,) = document.sections
    width, height = _LETTER_MM if chapter.units.length == "ft" else _A4_MM
    section.page_width, section.page_height = Mm(width), Mm(height)
    section.left_margin = section.right_margin = Mm((width - _TEXT_WIDTH_MM) / 2)
    section.top_margin, section.bottom_margin = Mm(18), Mm(20)
    section.footer_distance = Mm(10)
    (footer,) = section.footer.paragraphs
    footer.add_run(f"{for_xml(chapter.name)} · For the engineer to check and adopt · Page ")
    _add_page_number(footer)


def _add_page_number(paragraph: WordParagraph) -> None:
    # python-docx has no call for fields; its documentation reaches for the XML too.
    paragraph._p.append(OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"}))
