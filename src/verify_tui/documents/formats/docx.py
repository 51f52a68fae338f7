"""Word documents, read as they would print with every tracked change accepted."""

import posixpath
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from ..extract import Enclosure, Extract
from ..furniture import kept_once
from ..limits import MAX_LINES, Unreadable, require_at_most
from ..lines import BLANK, Kind, Line, clean
from ..markers import EMPTY_BOX, TICKED_BOX
from ..marks import Mark, Run, footnote
from ..symbols import field_symbol, in_font
from ..tables import GridCell, grid_lines
from .docx_numbering import AutomaticNumbers
from .docx_styles import Styles, is_on, shading, value
from .equations import equation
from .office import Package
from .values import integer, points

EMU = 12_700  # to a point

_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_SKIPPED = {"pPr", "rPr", "sdtPr", "Fallback", "delInstrText", "rt"}
_CHANGES = {"del": Mark.STRUCK, "moveFrom": Mark.STRUCK, "ins": Mark.INSERTED, "moveTo": Mark.INSERTED}
_OBJECTS = {"OLEObject": "An embedded object", "chart": "A chart", "relIds": "A diagram", "subDoc": "A linked document"}


def read_docx(package: Package) -> Extract:
    main = next((name for kind, name in _links(package, "").values() if kind == "officeDocument"), "word/document.xml")
    root = package.part(main)
    if (body := root.find("body")) is None:
        raise Unreadable("it is a ZIP file but not a Word document or an ODT; unpack it, or save it as DOCX or PDF")
    return _Reader(package, _links(package, main), root).read(body)


def _links(package: Package, name: str) -> dict[str | None, tuple[str, str]]:
    """The kind and the name of each part that this one refers to, by id."""
    folder, base = posixpath.split(name)
    return {
        link.get("Id"): (
            link.get("Type", "").rpartition("/")[2],
            posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/"),
        )
        for link in package.part(posixpath.join(folder, "_rels", f"{base}.rels"))
    }


class _Reader:
    def __init__(self, package: Package, links: dict[str | None, tuple[str, str]], root: Element) -> None:
        self.package, self.links, self.extract = package, links, Extract()
        self.styles, self.numbers = Styles(self._part("styles")), AutomaticNumbers(self._part("numbering"))
        self.footnotes = {
            (f"{note.tag}Reference", note.get("id")): note
            for kind in ("footnotes", "endnotes")
            for note in self._part(kind)
        }
        self.page, self.page_has_text, self.count, self.cited = 1, False, 0, 0
        self.fields: list[bool] = []  # of each field that is open, whether its result has begun
        self.carried: list[Run] = []  # the words of a paragraph whose end was deleted
        # White text shows on a coloured page, and may lie over a shape or a picture.
        is_plain = root.find("background") is None and root.find(".//anchor[@behindDoc='1']") is None
        self.paper: float | None = 1.0 if is_plain else None

    def _part(self, kind: str) -> Element:
        return self.package.part(next((name for one, name in self.links.values() if one == kind), f"word/{kind}.xml"))

    def read(self, body: Element) -> Extract:
        extract = self.extract
        lines = self._blocks(body, self.paper)
        extract.pages = max([extract.pages, *(line.page for line in lines)])
        pictures = extract.unread_pages.copy(), extract.picture_pages.copy()
        used = (one.get("id") for one in body.iter() if one.tag in ("headerReference", "footerReference"))
        margins = [self.package.part(self.links[link][1]) for link in dict.fromkeys(used) if link in self.links]
        extract.lines = lines + kept_once([self._blocks(part, self.paper) for part in margins], extract)
        extract.unread_pages, extract.picture_pages = pictures  # one in a header is a letterhead
        for comment in self._part("comments"):
            extract.marks.drop(" ".join(comment.itertext()), Mark.COMMENT)
        return extract

    def _blocks(self, parent: Element, paper: float | None) -> list[Line]:
        lines: list[Line] = []
        last = next((child for child in reversed(parent) if child.tag == "p"), None)
        for child in parent:
            if child.tag == "p":
                lines += self._paragraph(child, paper, is_last=child is last)
            elif child.tag == "tbl":
                styles = self.styles.named(value(child, "tblPr/tblStyle"))
                is_shaded = any(style.find(".//shd") is not None for style in styles)
                beneath = shading(child.find("tblPr/shd"), None if is_shaded else paper)
                lines += grid_lines([self._row(row, beneath) for row in _inside(child, "tr")])
            elif child.tag == "altChunk" and child.get("id") in self.links:
                name = self.links[child.get("id")][1]
                self.extract.enclosures.append(Enclosure(posixpath.basename(name), self.package.read(name)))
            elif _CHANGES.get(child.tag) is Mark.STRUCK:
                self.extract.marks.drop(" ".join(child.itertext()), Mark.STRUCK)
            elif child.tag not in _SKIPPED:
                lines += self._blocks(child, paper)
        return lines

    def _row(self, row: Element, paper: float | None) -> list[GridCell]:
        if row.find("trPr/del") is not None:
            self.extract.marks.drop(" ".join(row.itertext()), Mark.STRUCK)
            return []
        skipped = integer(value(row, "trPr/gridBefore"), 0)
        cells = [GridCell([], skipped)] if skipped else []
        for cell in _inside(row, "tc"):
            lines = self._blocks(cell, shading(cell.find("tcPr/shd"), paper))
            columns = integer(value(cell, "tcPr/gridSpan"), 1)
            if cells and value(cell, "tcPr/hMerge") in ("", "continue"):
                cells[-1].columns += columns
            else:
                goes_on = value(cell, "tcPr/vMerge") in ("", "continue")
                cells.append(GridCell(lines, columns, is_heading=is_on(row, "trPr/tblHeader"), goes_on=goes_on))
        return cells

    def _paragraph(self, paragraph: Element, paper: float | None, is_last: bool) -> list[Line]:
        if is_on(paragraph, "pPr/pageBreakBefore"):
            self._turn_page()
        chain, style = self.styles.chain(paragraph), value(paragraph, "pPr/pStyle")
        for one in reversed(chain):
            paper = shading(one.find("pPr/shd"), paper)
        beside: list[Element] = []
        page, runs, self.carried = 0, self.carried, []
        for run in self._runs(paragraph, beside, style, paper):
            if run[0].strip():
                page, self.page_has_text = page or self.page, True
            runs.append(run)
        self.fields = [is_shown for is_shown in self.fields if is_shown]  # one left open must not hide the rest
        end_is_deleted = any(paragraph.find(f"pPr/rPr/{change}") is not None for change in ("del", "moveFrom"))
        if end_is_deleted and not is_last:
            self.carried = runs
            return []
        words = self.extract.marks.words(runs).strip()
        ends_section = paragraph.find("pPr/sectPr") is not None
        # An empty paragraph uses up a number, unless it only holds a section break or does not show.
        is_gone = (
            ends_section or end_is_deleted or Mark.HIDDEN in self.styles.look(paragraph.find("pPr/rPr"), style, None)[0]
        )
        number = "" if is_gone and not words else self.numbers.next(chain)
        texts = [text for text in map(clean, f"{number} {words}".split("\n")) if text] if words else []
        lines = [Line(text, page or self.page, _kind(chain)) for text in texts]
        self.count += len(lines)
        require_at_most(self.count, MAX_LINES, "lines")
        lines += [line for element in beside for line in self._beside(element)]
        if ends_section and value(paragraph, "pPr/sectPr/type") != "continuous":
            self._turn_page()
        return lines

    def _beside(self, element: Element) -> list[Line]:
        """A text box, or a footnote that the paragraph cites."""
        if element.tag == "txbxContent":
            return self._blocks(element, None)
        self.cited += 1
        text = " ".join(line.text for line in self._blocks(element, self.paper))
        return [Line(footnote(self.cited, text), self.page, Kind.FOOTNOTE)] if text else []

    def _turn_field(self, step: str | None) -> None:
        if step == "begin":
            self.fields.append(False)
        elif self.fields:
            self.fields[-1:] = [True] * (step == "separate")

    def _turn_page(self) -> None:
        """Word often records one break twice: as typed, and as last laid out."""
        self.page += self.page_has_text
        self.page_has_text = False

    def _runs(
        self, parent: Element, beside: list[Element], style: str | None, paper: float | None, mark: Mark = Mark.NONE
    ) -> Iterator[Run]:
        font = ""
        if parent.tag == "r":
            own, font = self.styles.look(parent.find("rPr"), style, paper)
            mark |= own
        shows = not mark & (Mark.STRUCK | Mark.HIDDEN)
        for child in parent:
            tag = child.tag
            if tag == "fldChar":
                self._turn_field(child.get("fldCharType"))
            if tag == "t" and not all(self.fields):  # a field's result inside another's instruction does not show
                continue
            if (text := _text_of(child, font)) is not None:
                if child.get("type") == "page":
                    self._turn_page()
                yield text, mark
            elif tag == "lastRenderedPageBreak":
                self._turn_page()
            elif tag in ("footnoteReference", "endnoteReference"):
                note = self.footnotes.pop((tag, child.get("id")), None)
                beside += [note] if shows and note is not None else []
            elif tag == "txbxContent":
                beside += [child] * shows
            elif tag in _OBJECTS:
                self.extract.left_out += [f"{_OBJECTS[tag]} on page {self.page} was not read."] * shows
            elif tag in ("inline", "anchor", "shape") and (size := _picture_size(child)):
                self.page_has_text |= shows and self.extract.add_picture(self.page, *size)
            elif tag not in _SKIPPED:
                yield from self._runs(child, beside, style, paper, mark | _CHANGES.get(tag, Mark.NONE))


def _text_of(element: Element, font: str) -> str | None:
    """What an element shows by itself, or None if that is up to its children."""
    tag = element.tag
    if tag in ("t", "delText"):
        return in_font((element.text or "").replace("\n", " "), font)
    if tag == "sym" and re.fullmatch("[0-9A-Fa-f]{4}", element.get("char", "")):
        return in_font(chr(int(element.get("char", ""), 16)), element.get("font", ""))
    if tag == "instrText" or (tag == "fldSimple" and element.find(".//t") is None):
        return field_symbol(element.get("instr") or element.text or "")
    if tag == "checkBox":
        return TICKED_BOX if is_on(element, "default" if element.find("checked") is None else "checked") else EMPTY_BOX
    if tag == "sdt" and (box := element.find("sdtPr/checkbox")) is not None:
        return TICKED_BOX if is_on(box, "checked") else EMPTY_BOX
    if tag == "sdt" and is_on(element, "sdtPr/showingPlcHdr"):  # its prompt is no answer
        return BLANK
    if tag == "ddList":
        choices = {str(index): entry.get("val", "") for index, entry in enumerate(element.iter("listEntry"))}
        return choices.get(value(element, "result") or value(element, "default") or "0", "")
    return equation(element) if tag == "oMath" else _CHARACTERS.get(tag)


def _inside(parent: Element, tag: str) -> Iterator[Element]:
    """Rows and cells may be wrapped in content controls."""
    for child in parent:
        yield from [child] if child.tag == tag else _inside(child, tag)


def _kind(chain: list[Element]) -> Kind:
    names = [(value(style, "name") or "").lower() for style in chain[1:]]
    if any(re.fullmatch(r"toc \d", name) for name in names):
        return Kind.CONTENTS
    return Kind.HEADING if any(re.fullmatch(r"heading \d|title", name) for name in names) else Kind.PARAGRAPH


def _picture_size(drawing: Element) -> tuple[float, float] | None:
    if drawing.find(".//txbxContent") is not None:
        return None
    if drawing.find("imagedata") is not None:  # the older markup, which has its size in a style
        sides = dict(re.findall(r"(?<![\w-])(width|height):([^;]+)", drawing.get("style", "")))
        return points(sides.get("width")) or 0, points(sides.get("height")) or 0
    extent = drawing.find("extent")
    if extent is None or drawing.find(".//blip") is None:
        return None
    return integer(extent.get("cx"), 0) / EMU, integer(extent.get("cy"), 0) / EMU
