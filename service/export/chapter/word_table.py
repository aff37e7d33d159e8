"""Tables and text in Word.

python-docx takes milliseconds a cell and has no call for a repeated header, so a table is written
as WordprocessingML.
"""

from collections.abc import Sequence
from xml.sax.saxutils import escape

from docx.document import Document
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Mm
from docx.text.paragraph import Paragraph

from service.export.chapter.blocks import Table, with_subscripts

_KEPT_WHOLE_ROWS = 16
_RULE = 'w:val="single" w:sz="4" w:space="0" w:color="B8C2C8"'
_TABLE_LOOK = (
    f"<w:tblBorders><w:top {_RULE}/><w:bottom {_RULE}/><w:insideH {_RULE}/></w:tblBorders>"
    '<w:tblLayout w:type="fixed"/><w:tblCellMar><w:left w:w="60" w:type="dxa"/>'
    '<w:right w:w="60" w:type="dxa"/></w:tblCellMar>'
)
_HEADER_LOOK = '<w:shd w:val="clear" w:color="auto" w:fill="E6F0F4"/><w:vAlign w:val="bottom"/>'
_SIZE = '<w:sz w:val="16"/>'
_SUBSCRIPT = '<w:vertAlign w:val="subscript"/>'
_NOT_IN_XML = dict.fromkeys((0xFFFE, 0xFFFF), "\ufffd")


def for_xml(text: str) -> str:
    """Users' text may hold two characters that XML forbids."""
    return text.translate(_NOT_IN_XML)


def add_text(paragraph: Paragraph, text: str) -> Paragraph:
    for plain, subscript in with_subscripts(for_xml(text)):
        paragraph.add_run(plain)
        if subscript:
            paragraph.add_run(subscript).font.subscript = True
    return paragraph


def add_table(document: Document, table: Table, width_mm: float) -> None:
    widths = [Mm(width_mm * share / sum(table.widths)).twips for share in table.widths]
    # A short table stays on one page, with its note.
    kept = len(table.rows) if len(table.rows) <= _KEPT_WHOLE_ROWS else 1
    rows = [_row(table, table.header, widths, is_header=True, keep=True)]
    rows += [_row(table, row, widths, False, i < kept) for i, row in enumerate(table.rows)]
    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
    markup = (
        f'<w:tbl {nsdecls("w")}><w:tblPr><w:tblW w:w="{sum(widths)}" w:type="dxa"/>{_TABLE_LOOK}'
        f"</w:tblPr><w:tblGrid>{grid}</w:tblGrid>{''.join(rows)}</w:tbl>"
    )
    document.element.body.sectPr.addprevious(parse_xml(markup))


def _row(table: Table, texts: Sequence[str], widths: list[int], is_header: bool, keep: bool) -> str:
    cells = []
    for column, (text, width) in enumerate(zip(texts, widths, strict=True)):
        side = "left" if column in table.text_columns else "center"
        runs = _runs(text, bold=is_header or column in table.strong_columns)
        cells.append(
            f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/>{_HEADER_LOOK * is_header}</w:tcPr>'
            f'<w:p><w:pPr>{"<w:keepNext/>" * keep}<w:spacing w:before="30" w:after="30"/>'
            f'<w:jc w:val="{side}"/><w:rPr>{_SIZE}</w:rPr></w:pPr>{runs}</w:p></w:tc>'
        )
    repeated = "<w:tblHeader/>" * is_header
    return f"<w:tr><w:trPr><w:cantSplit/>{repeated}</w:trPr>{''.join(cells)}</w:tr>"


def _runs(text: str, bold: bool) -> str:
    return "".join(
        f"<w:r><w:rPr>{'<w:b/>' * bold}{_SIZE}{look}</w:rPr>"
        f'<w:t xml:space="preserve">{escape(piece)}</w:t></w:r>'
        for plain, subscript in with_subscripts(for_xml(text))
        for piece, look in ((plain, ""), (subscript, _SUBSCRIPT))
        if piece
    )
