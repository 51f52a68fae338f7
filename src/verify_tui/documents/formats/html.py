"""HTML, read as a browser shows it. Nothing that it links to is fetched."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ..extract import Extract
from ..furniture import find_sheets, without_furniture
from ..layout import Piece, Row, fill_in, rows_of
from ..limits import MAX_DEPTH, MAX_LINES, MAX_TAGS, Unreadable, require_at_most
from ..lines import Kind, Line, clean
from ..markers import EMPTY_BOX, TICKED_BOX, read_marker, spell_number
from ..marks import Mark, Run
from ..page_lines import page_lines
from ..symbols import in_font
from ..tables import GridCell, grid_lines
from .css import Look, Style, StyleSheet
from .equations import on_one_line
from .plain import printed_lines
from .values import integer, points

_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_NESTING = {"div", "table", "ul", "ol", "dl", "blockquote", "section", "article", "center", "header", "footer", "main"}
_NESTING |= {"aside", "address", "figure", "fieldset", "details"}
_BLOCKS = _HEADINGS | _NESTING | {"p", "li", "dt", "dd", "tr", "td", "th", "pre", "caption", "hr", "form", "summary"}
_FORMATTING = "(?:font|[bius]|em|strong|big|small|code|tt|strike|nobr)"
_NOT_TEXT = {"script", "style", "title", "template", "nav", "xml", "head", "datalist"}
_IMPLIED: dict[str, Style] = {tag: {"text-decoration": "line-through"} for tag in ("del", "s", "strike")}
_IMPLIED |= {"sup": {"vertical-align": "super"}, "mark": {"background": "yellow"}}
_ATTRIBUTES = {
    "color": "color",
    "bgcolor": "background",
    "background": "background-image",
    "face": "font-family",
    "text": "color",
}
_ROLES = {"table": "table", "tr": "table-row", "td": "table-cell", "th": "table-cell", "row": "table-row"}
_ROLES |= dict.fromkeys(("cell", "gridcell", "columnheader", "rowheader"), "table-cell")
_LIST_STYLES = {"lower-alpha": "a", "lower-latin": "a", "upper-alpha": "A", "upper-latin": "A"}
_LIST_STYLES |= {"lower-roman": "i", "upper-roman": "I", "none": ""}
_COMMENT = re.compile(r"(?i)\bmsocom(?:txt|anchor|off)\b|\bMsoComment(?:Text|Reference)\b")
_NOTE_LINK = re.compile(r"(?i)#(?:sd)?_?(?:footnote|endnote|ftn|edn|fn)")
_LINE_BREAK = "\ud800"  # stands for <br>, and cannot come from a decoded file


@dataclass(slots=True)
class _Open:
    """An element whose end has not been reached."""

    tag: str
    children: Iterator[LexborNode]
    look: Look
    role: str = ""  # its part in a table, if any
    is_block: bool = False
    ends_page: bool = False
    is_flexible: bool = False
    place: tuple[float, float] | None = None  # where it is positioned, in points
    series: str = ""  # of a list: "1", "a", "A", "i", "I" or "•"
    count: int = 0
    cell: GridCell | None = None
    rows: list[list[GridCell]] = field(default_factory=list)


def read_html(text: str, is_paged: bool = True) -> Extract:
    tags = text.count("<")
    require_at_most(tags, MAX_TAGS, "tags")
    if text.rfind("<!--") > text.rfind("-->") or re.search(r"<[a-zA-Z/!?]", text[text.rfind(">") + 1 :]):
        raise Unreadable("the HTML is cut off")
    _require_shallow(text)
    reader = _Reader(LexborHTMLParser(re.sub(r"(?i)<page>", '<hr style="break-before:page">', text)), tags)
    extract, lines = reader.extract, reader.read()
    extract.lines = without_furniture(find_sheets(lines), extract) if lines and is_paged else lines
    extract.pages = max([extract.pages, *(line.page for line in lines)])
    return extract


def _require_shallow(text: str) -> None:
    """Before parsing, which takes longer for each tag the more are open."""
    opened: Counter[str] = Counter()
    depth = 0
    for closes, tag in re.findall(rf"(?i)<(/?)({'|'.join(_NESTING)})\b", text):
        step = -(opened[tag.lower()] > 0) if closes else 1
        opened[tag.lower()] += step
        require_at_most(depth := depth + step, MAX_DEPTH, "levels of nesting")
    # A browser opens each unclosed <font> again in every paragraph, up to three of a kind.
    formatting = Counter(re.findall(rf"(?i)<{_FORMATTING}\b[^<>]*>", text))
    unclosed = formatting.total() - len(re.findall(rf"(?i)</{_FORMATTING}>", text))
    paragraphs = len(re.findall(r"(?i)<(?:p|div|li)\b", text))
    require_at_most(min(unclosed, 3 * len(formatting)) * paragraphs, MAX_TAGS, "tags, with those that are left open")


class _Reader:
    def __init__(self, tree: LexborHTMLParser, tags: int) -> None:
        self.extract, self.sheet = Extract(), StyleSheet(tree, tags)
        if self.sheet.is_elsewhere:
            self.extract.notes.append("Its style sheet is in another file, which was not read.")
        # Without its style sheet, white text may be on any colour.
        look = Look(paper=None if self.sheet.is_elsewhere else 1.0)
        self.stack = [_Open("", iter([tree.root] if tree.root else []), look)]
        self.blocks = self.stack.copy()  # those of the stack that give the text its structure
        self.outputs: list[list[Line]] = [[]]  # the document, then each open table cell
        self.runs: list[Run] = []
        self.pieces: list[Piece] = []  # positioned text that awaits the end of its page
        self.number = ""  # of the list item whose words are awaited
        self.page, self.at_break, self.turned, self.count = 1, False, False, 0

    def read(self) -> list[Line]:
        while self.stack:
            top = self.stack[-1]
            if (node := next(top.children, None)) is None:
                self._close(top)
                self.stack.pop()
            elif node.is_text_node:
                self.runs.append((in_font(node.text_content or "", top.look.font), top.look.marks))
            elif node.is_element_node and node.tag not in _NOT_TEXT:
                self._open(node, node.tag or "", top.look)
        self._end_paragraph()
        self._lay_out()
        return self.outputs[0]

    def _open(self, node: LexborNode, tag: str, outer: Look) -> None:
        attributes = _attributes(node)
        style = _IMPLIED.get(tag, {}) | {
            css: attributes[old].lower() for old, css in _ATTRIBUTES.items() if old in attributes
        }
        style |= {"font-size": "medium"} if tag == "font" and "size" in attributes else {}
        style |= {"display": "none"} if "hidden" in attributes else {}
        style |= self.sheet.style_of(node, tag, attributes)
        look = outer.within(style)
        if tag == "ins" or _is_comment(node, tag, attributes):
            look = replace(look, mark=look.mark | (Mark.INSERTED if tag == "ins" else Mark.COMMENT))
        if tag == "a" and _NOTE_LINK.match(attributes.get("href", "")) and len(node.text()) < 6:
            look = replace(look, mark=look.mark | Mark.RAISED)
        if (text := self._own_text(node, tag, attributes, style, look)) is not None:
            self.runs.append((text, look.marks))
            if tag != "br" or not style:
                return
        display = style.get("display", "")
        role = display if display.startswith("table") else _ROLES.get(tag) or _ROLES.get(attributes.get("role", ""), "")
        element = _Open(tag, node.iter(include_text=True), look, role)
        element.place = self._place(style)
        breaks = [
            side
            for side in ("before", "after")
            if re.match("always|page", style.get(f"page-break-{side}") or style.get(f"break-{side}", ""))
        ]
        element.is_block = bool(
            role or element.place or breaks or display == "block" or (tag in _BLOCKS and display != "inline")
        )
        element.is_flexible = display.endswith(("flex", "grid"))
        self.runs += [(" ", look.marks)] * self.stack[-1].is_flexible  # its children stand apart
        self.stack.append(element)
        if not element.is_block:
            return
        self._end_paragraph()
        if style.get("position") == "relative" and not self.blocks[-1].place:
            self._lay_out()
        self.blocks.append(element)
        require_at_most(len(self.blocks), 2 * MAX_DEPTH, "levels of nesting")  # with rows, cells and items
        self.turned |= "before" in breaks
        self.at_break |= "before" in breaks or tag == "hr"
        element.ends_page = "after" in breaks
        self._start_structure(element, node, attributes, style)

    def _own_text(self, node: LexborNode, tag: str, attributes: dict[str, str], style: Style, look: Look) -> str | None:
        """What an element shows by itself, or None if that is up to its children."""
        shows = not look.marks & (Mark.HIDDEN | Mark.STRUCK)
        match tag:
            case "br":
                return _LINE_BREAK
            case "input":
                return _input_value(attributes)
            case "button" if not (self._innermost(*_HEADINGS) or "aria-expanded" in attributes):
                return ""  # one that unfolds a section is its heading
            case "select":
                return ", ".join(one.text() for one in node.css("option[selected]") or node.css("option")[:1])
            case "math":
                return _equation(node, 0)
            case "iframe" | "frame" | "embed" | "object":
                self.extract.left_out += ["Something that it embeds was not read."] * shows
                return ""
            case "img":
                width, height = (points(style.get(side) or attributes.get(side)) or 0 for side in ("width", "height"))
                # A converted PDF lays its text over a picture of the page's lines.
                if shows and self._is_overlaid(node):
                    self.extract.notes.append("Its text lies over pictures, and lines drawn in those were not read.")
                elif shows:
                    self.extract.add_picture(self.page + self.turned, width, height)
                return ""
        return None

    def _is_overlaid(self, picture: LexborNode) -> bool:
        following = next(
            (node for node in (picture.next, picture.next and picture.next.next) if node and node.is_element_node), None
        )
        if following is None or following.tag == "img":
            return False
        return self.sheet.style_of(following, following.tag or "", _attributes(following)).get("position") == "absolute"

    def _place(self, style: Style) -> tuple[float, float] | None:
        left, top, bottom = (points(style.get(side)) for side in ("left", "top", "bottom"))
        if style.get("position") != "absolute" or left is None or (top is None and bottom is None):
            return None
        x, y = next((one.place for one in reversed(self.blocks) if one.place), (0, 0))
        return x + left, y + (-(bottom or 0) if top is None else top)

    def _start_structure(self, element: _Open, node: LexborNode, attributes: dict[str, str], style: Style) -> None:
        if element.tag in ("ol", "ul"):
            named = (style.get("list-style-type") or style.get("list-style", "")).partition(" ")[0]
            element.series = _LIST_STYLES.get(named, attributes.get("type", "1") if element.tag == "ol" else "•")
            element.count = integer(attributes.get("start"), 1) - 1
        elif element.tag == "li" and (owner := self._innermost("ol", "ul")) and Mark.HIDDEN not in element.look.mark:
            owner.count = integer(attributes.get("value"), owner.count + 1)
            self.number = owner.series if owner.series in ("", "•") else f"{spell_number(owner.count, owner.series)}."
        if element.role == "table-row":
            self._table().rows.append([])
        elif element.role == "table-cell":
            is_heading = element.tag == "th" or attributes.get("role") == "columnheader"
            is_heading |= bool(node.parent and node.parent.parent and node.parent.parent.tag == "thead")
            spans = integer(attributes.get("colspan"), 1), integer(attributes.get("rowspan"), 1) or MAX_LINES
            element.cell = GridCell([], *spans, is_heading)
            self.outputs.append(element.cell.lines)

    def _innermost(self, *tags: str) -> _Open | None:
        return next((element for element in reversed(self.blocks) if element.tag in tags), None)

    def _table(self) -> _Open:
        """What holds the rows. CSS needs no table around them."""
        return next(one for one in reversed(self.blocks) if one.role == "table" or not one.role)

    def _close(self, element: _Open) -> None:
        if not element.is_block:
            return
        self._end_paragraph()
        self.blocks.pop()
        if element.rows:
            self.outputs[-1] += grid_lines(element.rows)
        if element.cell:
            self.outputs.pop()
            rows = self._table().rows
            rows += [] if rows else [[]]
            rows[-1].append(element.cell)
        if element.tag == "li":
            self.number = ""
        if element.ends_page:
            self.turned = self.at_break = True

    def _end_paragraph(self) -> None:
        runs, self.runs = self.runs, []
        if not any(text.strip() for text, _ in runs) or not (words := self.extract.marks.words(runs)).strip():
            return
        if (block := self.blocks[-1]).place and len(words) < 300:
            size = block.look.size if block.look.size > 2 else 12
            for index, text in enumerate(
                re.sub(r"\s+", " ", words, flags=re.ASCII).replace("\xa0", " ").split(_LINE_BREAK)
            ):
                self.pieces.append(
                    Piece.estimated(f"{text} ", block.place[0], block.place[1] + (1 + 1.2 * index) * size, size)
                )
            return
        self._lay_out()
        heading = self._innermost(*_HEADINGS)
        if self._innermost("pre"):
            lines = printed_lines(words.replace(_LINE_BREAK, "\n"), 1, self.extract.marks)
        elif _LINE_BREAK in words.strip().strip(_LINE_BREAK) and not heading:
            lines = printed_lines("\n".join(map(clean, words.split(_LINE_BREAK))), 1, self.extract.marks)
        else:
            text = clean(words.replace(_LINE_BREAK, " "))
            lines = [Line(text, 1, Kind.HEADING if heading else Kind.PARAGRAPH)] if text else []
        if lines and self.number and not (self.number == "•" and read_marker(lines[0].text)):
            lines[0].text = f"{self.number} {lines[0].text}"
        self._add(lines)

    def _lay_out(self) -> None:
        """Positioned text is read by where it stands, as on a page of a PDF."""
        if pieces := self.pieces:
            self.pieces = []
            self._add(page_lines(_rows(pieces), 1, self.extract.marks))
            self.turned = self.at_break = len(pieces) > 5

    def _add(self, lines: list[Line]) -> None:
        if not lines:
            return
        self.page += self.turned and self.count > 0
        for line in lines:
            line.page = self.page
        lines[0].spaced, lines[0].after_break = True, self.at_break
        self.number, self.at_break, self.turned = "", False, False
        self.outputs[-1] += lines
        self.count += len(lines)
        require_at_most(self.count, MAX_LINES, "lines")


def _is_comment(node: LexborNode, tag: str, attributes: dict[str, str]) -> bool:
    """As Word and Google Docs save one, or the link to one."""
    opening = node.child and node.child.child if tag == "div" else None
    links = attributes.get("href", ""), (opening.attributes.get("href") or "" if opening and opening.tag == "a" else "")
    return bool(_COMMENT.search(attributes.get("class", ""))) or any(link.startswith("#cmnt") for link in links)


def _attributes(node: LexborNode) -> dict[str, str]:
    return {name: value or "" for name, value in node.attributes.items()}


def _rows(pieces: list[Piece]) -> list[Row]:
    pieces = [piece for piece in pieces if piece.text.strip()]
    boxes = [piece for piece in pieces if piece.text.strip() in (EMPTY_BOX, TICKED_BOX)]
    rows = rows_of([piece for piece in pieces if piece.text.strip() not in (EMPTY_BOX, TICKED_BOX)])
    for left, piece in (pair for row in rows for pair in pairwise(row)):
        if piece.size < 0.8 * left.size and piece.y < left.y:
            left.text, piece.mark = left.text.rstrip(), Mark.RAISED
    for box in boxes:  # they may stand in gaps that were left in a line
        fill_in(rows, "", replace(box, text=box.text.strip()))
    return rows


def _equation(node: LexborNode, depth: int) -> str:
    require_at_most(depth, MAX_DEPTH, "levels of nesting")
    parts = [_equation(child, depth + 1) for child in node.iter() if child.is_element_node]
    return on_one_line(node.tag or "", parts or [node.text()])


def _input_value(attributes: dict[str, str]) -> str:
    kind = attributes.get("type", "text").lower()
    if kind in ("checkbox", "radio"):
        return f"{TICKED_BOX if 'checked' in attributes else EMPTY_BOX} "
    return attributes.get("value", "") if kind in ("text", "date", "number", "email") else ""
