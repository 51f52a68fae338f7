"""Word documents, read as they would print with every tracked change accepted."""

import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser

from .docx_numbering import AutomaticNumbers, Styles, is_on, value
from .limits import MAX_DEPTH, MAX_LINES, MAX_MARKUP_BYTES, MAX_TAGS, Unreadable, require_at_most
from .lines import DELETIONS_NOTE, HIDDEN_NOTE, Extract, Kind, Line, clean
from .tables import row_lines

TRACKED_NOTE = "The file has tracked changes, which were read as accepted."
COMMENTS_NOTE = "The file has comments, which were not read."
EMBEDDED_NOTE = "The file embeds another document, which was not read."
SCAN_AREA = 20 * 914_400**2  # a picture of 20 square inches may be a scanned page

_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_SKIPPED = {"del", "moveFrom", "pPr", "rPr", "sdtPr", "Fallback", "instrText", "rt"}


def read_docx(data: bytes) -> Extract:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            package = _Package(archive)
            main = package.related("").get("officeDocument", "word/document.xml")
            body = package.part(main).find("body")
            if body is None:
                raise Unreadable("it is a ZIP file but not a Word document")
            related = package.related(main)
            styles, numbering, *notes = (
                package.part(related.get(name, f"word/{name}.xml"))
                for name in ("styles", "numbering", "footnotes", "endnotes")
            )
    except (zipfile.BadZipFile, zlib.error, ParseError, EOFError, RuntimeError, ValueError, LookupError) as error:
        raise Unreadable("the DOCX is damaged or cut off") from error
    return _Reader(body, Styles(styles), AutomaticNumbers(numbering)).read(notes)


class _Builder(TreeBuilder):
    """Drops namespaces, which differ between Word's two dialects, and stops at hostile XML."""

    depth = 0

    def start(self, tag: str, attributes: dict[str, str]) -> Element:
        self.depth += 1
        require_at_most(self.depth, MAX_DEPTH, "levels of nesting")
        return super().start(_local(tag), {_local(name): text for name, text in attributes.items()})

    def end(self, tag: str) -> Element:
        self.depth -= 1
        return super().end(_local(tag))

    def doctype(self, *_declaration: str) -> None:
        raise Unreadable("its XML declares entities, which no Word document does")


def _local(name: str) -> str:
    return name.rpartition("}")[2]


class _Package:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive = archive
        self.names = {name.lower(): name for name in archive.namelist()}
        self.size = self.tags = 0

    def part(self, name: str) -> Element:
        if name.lower() not in self.names:
            return Element("missing")
        with self.archive.open(self.names[name.lower()]) as file:
            xml = file.read(MAX_MARKUP_BYTES + 1)  # the size that the archive states may be false
        self.size += len(xml)
        self.tags += xml.count(b"<")
        require_at_most(self.size, MAX_MARKUP_BYTES, "bytes of XML once unpacked")
        require_at_most(self.tags, MAX_TAGS, "tags")
        parser = XMLParser(target=_Builder())
        parser.feed(xml)
        root: Element = parser.close()
        return root

    def related(self, name: str) -> dict[str, str]:
        folder, base = posixpath.split(name)
        return {
            link.get("Type", "").rpartition("/")[2]: posixpath.join(folder, link.get("Target", "")).lstrip("/")
            for link in self.part(posixpath.join(folder, "_rels", f"{base}.rels"))
        }


class _Reader:
    def __init__(self, body: Element, styles: Styles, numbers: AutomaticNumbers) -> None:
        self.body, self.styles, self.numbers = body, styles, numbers
        self.tags = {element.tag for element in body.iter()}
        self.page, self.page_has_text, self.count = 1, False, 0
        self.carried = ""  # the words of a paragraph whose end was deleted
        self.pictures: set[int] = set()
        self.cited: set[tuple[str, str | None]] = set()
        self.notes: set[str] = set()

    def read(self, note_parts: list[Element]) -> Extract:
        lines = self._blocks(self.body)
        for note in (note for part in note_parts for note in part):
            if (f"{note.tag}Reference", note.get("id")) in self.cited:
                text = " ".join(line.text for line in self._blocks(note))
                lines += [Line(text, self.page, Kind.PARAGRAPH)] if text else []
        for tags, remark in (
            ({"ins", "del", "moveFrom", "moveTo"}, TRACKED_NOTE),
            ({"commentReference"}, COMMENTS_NOTE),
            ({"altChunk", "OLEObject"}, EMBEDDED_NOTE),
        ):
            if tags & self.tags:
                self.notes.add(remark)
        pages = max([1, *self.pictures, *(line.page for line in lines)])
        return Extract(lines, pages, sorted(self.pictures), notes=sorted(self.notes))

    def _blocks(self, parent: Element) -> list[Line]:
        lines: list[Line] = []
        last = next((child for child in reversed(parent) if child.tag == "p"), None)
        for child in parent:
            if child.tag == "p":
                lines += self._paragraph(child, is_last=child is last)
            elif child.tag == "tr":
                if child.find("trPr/del") is None:
                    lines += row_lines([self._blocks(cell) for cell in _cells(child)])
            elif child.tag not in _SKIPPED:
                lines += self._blocks(child)
        return lines

    def _paragraph(self, paragraph: Element, is_last: bool) -> list[Line]:
        if is_on(paragraph, "pPr/pageBreakBefore"):
            self._turn_page()
        boxes: list[Element] = []
        page, parts = 0, [self.carried]
        for part in self._words(paragraph, boxes):
            if part.strip():
                page, self.page_has_text = page or self.page, True
            parts.append(part)
        words, self.carried = "".join(parts), ""
        end_is_deleted = any(paragraph.find(f"pPr/rPr/{change}") is not None for change in ("del", "moveFrom"))
        if end_is_deleted and not (is_last and words.strip()):
            self.carried = words
            return []
        chain = list(self.styles.chain(paragraph))
        ends_section = paragraph.find("pPr/sectPr") is not None
        # An empty paragraph uses up a number, unless it only holds a section break.
        number = "" if ends_section and not words.strip() else self.numbers.next(chain)
        kind = _kind(chain)
        texts = [text for text in map(clean, f"{number} {words.lstrip()}".split("\n")) if text] if words.strip() else []
        lines = [Line(text, page or self.page, kind) for text in texts]
        self.count += len(lines)
        require_at_most(self.count, MAX_LINES, "lines")
        lines += [line for box in boxes for line in self._blocks(box)]
        if ends_section and value(paragraph, "pPr/sectPr/type") != "continuous":
            self._turn_page()
        return lines

    def _turn_page(self) -> None:
        """Word often records one break twice: as typed, and as last laid out."""
        self.page += self.page_has_text
        self.page_has_text = False

    def _words(self, parent: Element, boxes: list[Element]) -> Iterator[str]:
        for child in parent:
            tag = child.tag
            if tag == "t":
                yield (child.text or "").replace("\n", " ")
            elif tag == "lastRenderedPageBreak" or (tag == "br" and child.get("type") == "page"):
                self._turn_page()
                yield "\n" * (tag == "br")
            elif tag in _CHARACTERS:
                yield _CHARACTERS[tag]
            elif tag == "sym" and re.fullmatch("[0-9A-Fa-f]{4}", child.get("char", "")):
                yield chr(int(child.get("char", ""), 16))
            elif tag == "checkBox":
                yield "☒" if is_on(child, "default" if child.find("checked") is None else "checked") else "☐"
            elif tag == "ddList":
                choices = {str(index): entry.get("val", "") for index, entry in enumerate(child.iter("listEntry"))}
                yield choices.get(value(child, "result") or value(child, "default") or "0", "")
            elif tag in ("footnoteReference", "endnoteReference"):
                self.cited.add((tag, child.get("id")))
            elif tag == "txbxContent":
                boxes.append(child)
            elif tag in ("inline", "anchor") and _is_scan(child):
                self.pictures.add(self.page)
                self.page_has_text = True
            elif tag == "r" and (remark := _left_out(child)):
                self.notes.add(remark)
            elif tag not in _SKIPPED:
                yield from self._words(child, boxes)


def _cells(parent: Element) -> Iterator[Element]:
    for child in parent:
        yield from [child] if child.tag == "tc" else _cells(child)


def _kind(chain: list[Element]) -> Kind:
    names = [(value(style, "name") or "").lower() for style in chain[1:]]
    if any(re.fullmatch(r"toc \d", name) for name in names):
        return Kind.CONTENTS
    return Kind.HEADING if any(re.fullmatch(r"heading \d|title", name) for name in names) else Kind.PARAGRAPH


def _left_out(run: Element) -> str:
    """The note to give, if this run's words do not count."""
    properties = run.find("rPr")
    if properties is None or run.find("t") is None:
        return ""
    if is_on(properties, "vanish"):
        return HIDDEN_NOTE
    return DELETIONS_NOTE if is_on(properties, "strike") or is_on(properties, "dstrike") else ""


def _is_scan(drawing: Element) -> bool:
    extent = drawing.find("extent")
    sides = [] if extent is None else [extent.get(side, "")[:12] for side in ("cx", "cy")]
    is_large = bool(sides) and all(map(str.isdecimal, sides)) and int(sides[0]) * int(sides[1]) > SCAN_AREA
    return is_large and drawing.find(".//blip") is not None and drawing.find(".//txbxContent") is None
