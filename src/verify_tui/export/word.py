"""A memo as a Word document. Its look is all in named styles, so a firm's template can restyle it."""

import io
from datetime import UTC, datetime
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor

from verify_tui.presentation import one_line, printable

from .blocks import HIGHLIGHT, TONES, Banner, Block, Bullets, Heading, Marked, Memo, Paragraph, Quote, Table

_PAGE_MM, _MARGIN_MM = (210, 297), 22
_NAVY, _GREY = "1F3A5F", "56606A"


def render(memo: Memo) -> bytes:
    document: Any = docx.Document()
    _set_up(document, one_line(memo.title, 250))
    writer = _Writer(document)
    for block in memo.blocks:
        writer.add(block)
    writer.finish()
    stream = io.BytesIO()
    document.save(stream)
    return stream.getvalue()


class _Writer:
    """python-docx searches the body on each append, and the styles on each use. A review is too long for that."""

    def __init__(self, document: Any) -> None:
        self._document = document
        self._style_ids = {style.name: style.style_id for style in document.styles}
        self._end = document.add_paragraph()

    def add(self, block: Block) -> None:
        match block:
            case Heading(level, text):
                self._paragraph(one_line(text), "Title" if level == 1 else f"Heading {level - 1}")
            case Paragraph(text, label):
                self._paragraph(one_line(text), "Normal", label)
            case Banner(text, tone):
                self._paragraph(text, f"Verdict {tone}")
            case Quote(source, before, deciding, after):
                self._paragraph(one_line(source), "Quote Source")
                paragraph = self._paragraph(before, "Quote")
                if deciding:
                    paragraph.add_run(printable(deciding))._r.style = self._style_ids["Deciding Words"]
                paragraph.add_run(printable(after))
            case Bullets(items):
                for item in items:
                    self._paragraph(one_line(item), "List Bullet")
            case Table():
                self._table(block)
            case Marked():
                self._marked(block)

    def finish(self) -> None:
        self._end._p.getparent().remove(self._end._p)

    def _paragraph(self, text: str, style: str, label: str = "") -> Any:
        paragraph = self._end.insert_paragraph_before()
        if label:
            paragraph.add_run(f"{one_line(label)}: ").bold = True
        self._fill(paragraph, text, style)
        return paragraph

    def _fill(self, paragraph: Any, text: str, style: str) -> None:
        paragraph._p.style = self._style_ids[style]
        paragraph.add_run(printable(text))

    def _marked(self, block: Marked) -> None:
        paragraph = self._paragraph("", "Heading 2" if block.is_heading else "Normal")
        for piece in block.pieces:
            run = paragraph.add_run(printable(piece.text))
            if piece.tone:
                run._r.style = self._style_ids[f"Sentence {piece.tone}"]
                paragraph.add_run(f" {piece.mark}").font.superscript = True
            if piece.comment:
                self._document.add_comment(run, "\n".join(map(one_line, piece.comment)), "verify-tui", "vt")

    def _table(self, block: Table) -> None:
        table = self._document.add_table(0, len(block.columns), "Table Grid")
        table.autofit = False
        for column, share in zip(table.columns, block.columns.values(), strict=True):
            column.width = Mm((_PAGE_MM[0] - 2 * _MARGIN_MM) * share / 100)
        head = table.add_row()
        head._tr.get_or_add_trPr().append(_element("tblHeader"))
        for place, name in zip(head.cells, block.columns, strict=True):
            self._fill(place.paragraphs[0], name, "Table Heading")
            place._tc.get_or_add_tcPr().append(_shading("none"))
        for cells in block.rows:
            row = table.add_row()
            row._tr.get_or_add_trPr().append(_element("cantSplit"))
            for place, cell in zip(row.cells, cells, strict=True):
                paragraph = place.paragraphs[0]
                paragraph._p.style = self._style_ids["Table Code" if cell.code else "Table Text"]
                for words, is_bold in cell.stretches():
                    paragraph.add_run(printable(words).replace("\t", " ")).bold = is_bold or None
                if cell.tone:
                    place._tc.get_or_add_tcPr().append(_shading(cell.tone))
        self._end._p.addprevious(table._tbl)
        self._paragraph("", "Table Text")  # a table has no space of its own after it


def _set_up(document: Any, title: str) -> None:
    about = document.core_properties
    about.title, about.author, about.last_modified_by, about.comments = title, "verify-tui", "", ""
    about.created = about.modified = datetime.now(UTC)
    page = document.sections[0]
    page.page_width, page.page_height = map(Mm, _PAGE_MM)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(_MARGIN_MM)
    footer = page.footer.paragraphs[0]
    footer.add_run("Page ")
    footer._p.append(_element("fldSimple", instr="PAGE"))

    def style(name: str, size: float, before: int, after: int, ink: str = "1C2126", **font: Any) -> Any:
        styles = document.styles
        found = styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        if name != "Normal":
            found.base_style = styles["Normal"]
        found.font.size, found.font.color.rgb = Pt(size), RGBColor.from_string(ink)
        found.paragraph_format.space_before, found.paragraph_format.space_after = Pt(before), Pt(after)
        for key, value in font.items():
            setattr(found.font, key, value)
        return found

    normal = style("Normal", 10.5, 0, 4)
    normal.font.name, normal.paragraph_format.line_spacing = "Calibri", 1.05
    normal.element.rPr.rFonts.set(qn("w:eastAsia"), "Microsoft YaHei")
    normal.element.rPr.append(_element("lang", eastAsia="zh-CN"))
    style("Title", 22, 0, 10, _NAVY)
    for level, (size, before) in enumerate([(14, 16), (12, 14), (10.5, 8)], 1):
        style(f"Heading {level}", size, before, 3, _NAVY)
    style("Footer", 8.5, 0, 0, _GREY)
    style("Quote Source", 9, 6, 1, _GREY).paragraph_format.keep_with_next = True
    quote = style("Quote", 10.5, 0, 6, italic=False)
    quote.paragraph_format.left_indent = Mm(5)
    border = _element("pBdr")
    border.append(_element("left", val="single", sz="18", space="8", color="9AA5B1"))
    quote.element.pPr.spacing.addprevious(border)
    deciding = document.styles.add_style("Deciding Words", WD_STYLE_TYPE.CHARACTER)
    deciding.font.bold = True
    deciding.element.rPr.append(_element("shd", val="clear", color="auto", fill=HIGHLIGHT))
    style("Table Text", 9.5, 2, 2)
    style("Table Heading", 9.5, 2, 2, bold=True).paragraph_format.keep_with_next = True
    style("Table Code", 7.5, 3, 2).font.name = "Courier New"
    for tone, (ink, _) in TONES.items():
        banner = style(f"Verdict {tone}", 13, 2, 8, ink, bold=True)
        sentence = document.styles.add_style(f"Sentence {tone}", WD_STYLE_TYPE.CHARACTER)
        sentence.element.get_or_add_rPr().append(_shading(tone))
        banner.paragraph_format.keep_with_next = True
        banner.element.pPr.spacing.addprevious(_shading(tone))


def _shading(tone: str) -> Any:
    return _element("shd", val="clear", color="auto", fill=TONES[tone][1])


def _element(name: str, **attributes: str) -> Any:
    return OxmlElement(f"w:{name}", {qn(f"w:{key}"): value for key, value in attributes.items()})
