"""HTML, read as a browser shows it. Nothing that it links to is fetched."""

import re
from collections import Counter
from dataclasses import dataclass, field
from html.parser import HTMLParser

from .furniture import find_sheets, without_furniture
from .limits import MAX_DEPTH, MAX_LINES, MAX_TAGS, Unreadable, require_at_most
from .lines import DELETIONS_NOTE, HIDDEN_NOTE, Extract, Kind, Line, clean
from .markers import read_marker, spell_number
from .plain import printed_lines
from .tables import row_lines

_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_NESTING = {"div", "table", "ul", "ol", "dl", "blockquote", "section", "article"}
_BLOCKS = _HEADINGS | _NESTING | {"p", "li", "dt", "dd", "tr", "td", "th", "pre", "center", "caption", "hr", "page"}
_BLOCKS |= {"header", "footer", "main", "aside", "address", "figure", "form", "fieldset", "summary", "body"}
_VOID = {"br", "hr", "img", "input", "meta", "link", "col", "area", "base", "wbr", "embed", "source", "page"}
_NOT_TEXT = {"script", "style", "title", "template", "nav", "svg", "xml"}
_DELETED = {"del", "s", "strike"}
_CLOSED_BY = {"p": {"p"}, "li": {"li"}, "td": {"td", "th"}, "th": {"td", "th"}, "tr": {"tr"}}
_CLOSED_BY |= {"dt": {"dt", "dd"}, "dd": {"dt", "dd"}}
_LIST_STYLES = {"lower-alpha": "a", "lower-latin": "a", "upper-alpha": "A", "upper-latin": "A"}
_LIST_STYLES |= {"lower-roman": "i", "upper-roman": "I", "none": ""}
_PAGE_BREAK = re.compile(r"break-(before|after):(?:always|page)")
_LINE_BREAK = "\ud800"  # stands for <br>, and cannot come from a decoded file


@dataclass(slots=True)
class _Element:
    tag: str
    is_silent: bool = False
    ends_page: bool = False
    series: str = ""  # of a list: "1", "a", "A", "i", "I" or "•"
    count: int = 0
    cells: list[list[Line]] = field(default_factory=list)


def read_html(text: str, is_paged: bool = True) -> Extract:
    require_at_most(text.count("<"), MAX_TAGS, "tags")
    # Unclosed, these would swallow the rest, and make some versions of the parser quadratic.
    if text.rfind("<!--") > text.rfind("-->") or re.search(r"<[a-zA-Z/!?]", text[text.rfind(">") + 1 :]):
        raise Unreadable("the HTML is cut off")
    parser = _Parser()
    try:
        parser.feed(text)
        parser.close()
    except AssertionError as error:  # how the parser reports a malformed declaration
        raise Unreadable("the HTML is damaged") from error
    lines = parser.finish()
    if lines and is_paged:
        lines = without_furniture(find_sheets(lines))
    return Extract(lines, lines[-1].page if lines else 1, notes=sorted(parser.notes))


class _Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.stack: list[_Element] = []
        self.open: Counter[str] = Counter()
        self.silent = 0
        self.outputs: list[list[Line]] = [[]]  # the document, then each open table cell
        self.words: list[str] = []
        self.number = ""  # of the list item whose words are awaited
        self.page, self.at_break, self.turned, self.count = 1, False, False, 0
        self.notes: set[str] = set()

    def finish(self) -> list[Line]:
        self._close_from(0)
        self._end_paragraph()
        return self.outputs[0]

    def handle_data(self, data: str) -> None:
        if not self.silent:
            self.words.append(data)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = {name: value or "" for name, value in attrs}
        style = "".join(attributes.get("style", "").lower().split())
        if tag in _BLOCKS:
            self._end_paragraph()
            self._close_sibling(tag)
        page_break = _PAGE_BREAK.search(style)
        if tag == "page" or (page_break and (page_break[1] == "before" or tag in _VOID)):
            self._end_paragraph()
            self.turned = self.at_break = True
        if tag == "br":
            self.handle_data(_LINE_BREAK)
        elif tag == "hr":
            self.at_break = True
        elif tag == "input":
            self.handle_data(_input_value(attributes))
        # Old pages leave thousands of <font> tags open, so elements that change nothing here are not tracked.
        is_deleted = tag in _DELETED or "line-through" in style
        is_hidden = "display:none" in style or "visibility:hidden" in style or "hidden" in attributes
        is_silent = is_deleted or is_hidden or tag in _NOT_TEXT
        if tag in _VOID or not (tag in _BLOCKS or is_silent or self.open[tag]):
            return
        if (is_deleted or is_hidden) and not self.silent:
            self.notes.add(DELETIONS_NOTE if is_deleted else HIDDEN_NOTE)
        element = _Element(tag, is_silent, ends_page=bool(page_break and page_break[1] == "after"))
        self._start_structure(element, attributes, style)
        self.stack.append(element)
        self.open[tag] += 1
        self.silent += is_silent
        require_at_most(len(self.stack), MAX_DEPTH, "levels of nesting")

    def _start_structure(self, element: _Element, attributes: dict[str, str], style: str) -> None:
        if element.tag in ("ol", "ul"):
            named = re.search(r"list-style(?:-type)?:([a-z-]+)", style)
            default = attributes.get("type", "1") if element.tag == "ol" else "•"
            element.series = _LIST_STYLES.get(named[1], default) if named else default
            element.count = _whole_number(attributes.get("start", ""), 1) - 1
        elif element.tag == "li" and (owner := self._innermost({"ol", "ul"})):
            owner.count = _whole_number(attributes.get("value", ""), owner.count + 1)
            is_numbered = owner.series not in ("", "•")
            self.number = f"{spell_number(owner.count, owner.series)}." if is_numbered else owner.series
        elif element.tag in ("td", "th"):
            self.outputs.append([])

    def handle_endtag(self, tag: str) -> None:
        if self.open[tag]:
            self._close_from(max(index for index, element in enumerate(self.stack) if element.tag == tag))
        elif tag in _BLOCKS:
            self._end_paragraph()

    def _innermost(self, tags: set[str]) -> _Element | None:
        return next((element for element in reversed(self.stack) if element.tag in tags), None)

    def _close_sibling(self, tag: str) -> None:
        """<p>, <li> and <td> need no end tag: the next one ends them."""
        for index in reversed(range(len(self.stack) if tag in _CLOSED_BY else 0)):
            other = self.stack[index].tag
            if other in _CLOSED_BY[tag]:
                self._close_from(index)
                return
            if other in ("table", "ol", "ul", "dl"):
                return

    def _close_from(self, depth: int) -> None:
        while len(self.stack) > depth:
            if self.stack[-1].tag in _BLOCKS:
                self._end_paragraph()
            element = self.stack.pop()
            self.open[element.tag] -= 1
            self.silent -= element.is_silent
            if element.tag in ("td", "th"):
                cell, row = self.outputs.pop(), self._innermost({"tr", "table"})
                if row:
                    row.cells.append(cell)
                else:
                    self.outputs[-1] += cell
            elif element.cells:
                self.outputs[-1] += row_lines(element.cells)
            if element.tag == "li":
                self.number = ""
            if element.ends_page:
                self.turned = self.at_break = True

    def _end_paragraph(self) -> None:
        words = "".join(self.words)
        self.words.clear()
        if not words.strip():
            return
        if self.open["pre"]:
            lines = printed_lines(words.replace(_LINE_BREAK, "\n"), 1)
        elif _LINE_BREAK in words.strip().strip(_LINE_BREAK) and not self._innermost(_HEADINGS):
            lines = printed_lines("\n".join(map(clean, words.split(_LINE_BREAK))), 1)
        else:
            text = clean(words.replace(_LINE_BREAK, " "))
            lines = [Line(text, 1, Kind.HEADING if self._innermost(_HEADINGS) else Kind.PARAGRAPH)] if text else []
        if not lines:
            return
        self.page += self.turned and self.count > 0
        for line in lines:
            line.page = self.page
        first = lines[0]
        if self.number and not (self.number == "•" and read_marker(first.text)):
            first.text = f"{self.number} {first.text}"
        first.spaced, first.after_break = True, self.at_break
        self.number, self.at_break, self.turned = "", False, False
        self.outputs[-1] += lines
        self.count += len(lines)
        require_at_most(self.count, MAX_LINES, "lines")


def _whole_number(text: str, default: int) -> int:
    return int(text) if text.isdecimal() and len(text) < 5 else default


def _input_value(attributes: dict[str, str]) -> str:
    kind = attributes.get("type", "text").lower()
    if kind in ("checkbox", "radio"):
        return "☒ " if "checked" in attributes else "☐ "
    return attributes.get("value", "") if kind in ("text", "date", "number", "email") else ""
