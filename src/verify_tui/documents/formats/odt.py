"""OpenDocument texts, read as they would print with every tracked change accepted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from xml.etree.ElementTree import Element

from ..extract import Extract
from ..furniture import kept_once
from ..limits import MAX_COLUMNS, MAX_LINES, Unreadable, require_at_most
from ..lines import Kind, Line, clean
from ..markers import EMPTY_BOX, TICKED_BOX, bullet, spell_number
from ..marks import Mark, Run, footnote
from ..symbols import in_font
from ..tables import GridCell, grid_lines
from .equations import equation
from .office import Package
from .values import hex_lightness, integer, points, unseen

MAX_STYLE_CHAIN = 20
LEVELS = 10

_CHARACTERS = {"s": " ", "tab": " ", "line-break": "\n"}
_SKIPPED = {
    "number",
    "title",
    "desc",
    "forms",
    "ruby-text",
    "binary-data",
    "table-of-content-source",
    "covered-table-cell",
}
_MARGIN = re.compile("(?:head|foot)er(?:-left|-first)?")


@dataclass(frozen=True, slots=True)
class _Look:
    mark: Mark = Mark.NONE  # set by what the text stands in, and so not to be undone by a style
    properties: tuple[tuple[str, str], ...] = ()
    paper: float | None = 1.0


def read_odt(package: Package) -> Extract:
    if b"encryption-data" in package.read("META-INF/manifest.xml"):
        raise Unreadable("it has a password; save it without one")
    content = package.part("content.xml")
    if (body := content.find("body/text")) is None:
        raise Unreadable("it is an OpenDocument file but not a text; save it as PDF")
    return _Reader(package, package.part("styles.xml"), content).read(body)


class _Reader:
    def __init__(self, package: Package, shared: Element, content: Element) -> None:
        self.package, self.shared, self.extract = package, shared, Extract()
        self.styles = _styles_in(shared) | _styles_in(content)
        self.lists = {one.get("name"): one for root in (shared, content) for one in root.iter("list-style")}
        self.outline = shared.find(".//outline-style")
        self.controls = {control.get("id"): control for form in content.iter("form") for control in form.iter()}
        self.deletions = {one.get("id") for one in content.iter("changed-region") if one.find("deletion") is not None}
        self.counters: dict[Element | None, list[int]] = {}  # by list style
        self.change = Mark.NONE  # of the tracked change that the text is inside
        self.page, self.count = 1, 0

    def read(self, body: Element) -> Extract:
        extract = self.extract
        lines = self._blocks(body, _Look())
        extract.pages = max([extract.pages, *(line.page for line in lines)])
        pictures = extract.unread_pages.copy(), extract.picture_pages.copy()
        self.styles |= _styles_in(self.shared)  # its automatic styles reuse the body's names
        margins = [one for one in self.shared.iter() if _MARGIN.fullmatch(one.tag) and one.get("display") != "false"]
        extract.lines = lines + kept_once([self._blocks(margin, _Look()) for margin in margins], extract)
        extract.unread_pages, extract.picture_pages = pictures  # one in a header is a letterhead
        return extract

    def _chain(self, element: Element, family: str) -> list[Element]:
        chain: list[Element] = []
        name = element.get("style-name")
        while len(chain) < MAX_STYLE_CHAIN and (style := self.styles.get((family, name))) is not None:
            chain.append(style)
            name = style.get("parent-style-name")
        return chain

    def _styled(self, look: _Look, element: Element, family: str) -> _Look:
        own = {
            name: text for style in self._chain(element, family)[::-1] for one in style for name, text in one.items()
        }
        paper = hex_lightness(own.get("fill-color") if own.get("fill") == "solid" else own.get("background-color"))
        inherited = dict(look.properties) | own if family in ("paragraph", "text") else {}
        return _Look(look.mark, tuple(inherited.items()), look.paper if paper is None else paper)

    def _blocks(self, parent: Element, look: _Look, style: Element | None = None, depth: int = 0) -> list[Line]:
        """`style` and `depth` are those of the list that this stands in."""
        lines: list[Line] = []
        is_numbered = parent.tag == "list-item"
        for child in parent:
            if child.tag in ("p", "h"):
                lines += self._paragraph(
                    child, look, (style, depth, parent.get("start-value")) if is_numbered else None
                )
                is_numbered = False
            elif child.tag == "list":
                own = self.lists.get(child.get("style-name"), style)
                if not depth and not (child.get("continue-numbering") == "true" or child.get("continue-list")):
                    self.counters.pop(own, None)
                lines += self._blocks(child, look, own, depth + 1)
            elif child.tag == "table":
                lines += grid_lines(list(self._rows(child, self._styled(look, child, "table"))))
            elif child.tag == "tracked-changes":
                for paragraph in child.iterfind(".//deletion/*"):
                    self.extract.marks.drop(
                        "".join(paragraph.itertext()) * (paragraph.tag != "change-info"), Mark.STRUCK
                    )
            elif child.tag == "section" and _is_hidden(child):
                lines += self._blocks(child, replace(look, mark=look.mark | Mark.HIDDEN))
            elif child.tag in ("frame", "change-start", "change-end", "soft-page-break"):
                beside: list[Line] = []
                self.extract.marks.words(self._element(child, look, beside))
                lines += beside
            elif child.tag not in _SKIPPED:
                found = self._blocks(child, look, style, depth)
                is_contents = child.tag == "table-of-content"
                lines += [replace(line, kind=Kind.CONTENTS) for line in found] if is_contents else found
        return lines

    def _rows(self, parent: Element, look: _Look) -> Iterator[list[GridCell]]:
        for child in parent:
            self.page += child.tag == "soft-page-break"
            if child.tag != "table-row":
                yield from self._rows(child, look)
                continue
            row_look, cells = self._styled(look, child, "table-row"), []
            for cell in child.iterfind("table-cell"):
                lines = self._blocks(cell, self._styled(row_look, cell, "table-cell"))
                spans = (integer(cell.get(f"number-{side}-spanned"), 1) for side in ("columns", "rows"))
                one = GridCell(lines, next(spans), next(spans), is_heading=parent.tag == "table-header-rows")
                cells += [one] * min(integer(cell.get("number-columns-repeated"), 1), MAX_COLUMNS)
            yield cells

    def _paragraph(
        self, paragraph: Element, look: _Look, item: tuple[Element | None, int, str | None] | None
    ) -> list[Line]:
        look = self._styled(look, paragraph, "paragraph")
        self.page += dict(look.properties).get("break-before") == "page" and self.count > 0
        beside: list[Line] = []
        page = self.page
        words = self.extract.marks.words(self._runs(paragraph, look, beside)).strip()
        if item is None and paragraph.tag == "h" and paragraph.get("is-list-header") != "true":
            item = self.outline, integer(paragraph.get("outline-level"), 1), None
        if item and item[0] is None:
            names = (style.get("list-style-name") for style in self._chain(paragraph, "paragraph"))
            item = self.lists.get(next(filter(None, names), None)), item[1], item[2]
        if not words:
            return beside
        number = self._number(*item) if item else ""
        kind = Kind.HEADING if paragraph.tag == "h" or paragraph.get("style-name") == "Title" else Kind.PARAGRAPH
        lines = [Line(text, page, kind) for text in map(clean, f"{number} {words}".split("\n")) if text]
        self.count += len(lines)
        require_at_most(self.count, MAX_LINES, "lines")
        return lines + beside

    def _number(self, style: Element | None, depth: int, restart: str | None) -> str:
        """Count a list's item, and return the number that it shows."""
        levels = {integer(level.get("level"), 1): level for level in ([] if style is None else style)}
        if depth not in levels or depth > LEVELS:
            return ""
        level, counters = levels[depth], self.counters.setdefault(style, [])
        is_new = len(counters) < depth
        while len(counters) < depth:
            counters.append(integer(levels.get(len(counters) + 1, level).get("start-value"), 1))
        counters[depth - 1 :] = [integer(restart, counters[depth - 1] + (not is_new))]
        if level.tag.endswith(("bullet", "image")):
            return bullet(level.get("bullet-char", ""))
        if not level.get("num-format"):
            return ""

        def spell(shown: int) -> str:
            series = levels.get(shown, level).get("num-format", "1")[:1]
            return spell_number(counters[shown - 1], series) if 0 < shown <= depth else ""

        if pattern := level.get("num-list-format"):  # LibreOffice's own, which can say more
            return re.sub(r"%(\d\d?)%", lambda match: spell(int(match[1])), pattern[:100])
        first = max(depth - integer(level.get("display-levels"), 1), 0) + 1
        return level.get("num-prefix", "") + ".".join(map(spell, range(first, depth + 1))) + level.get("num-suffix", "")

    def _runs(self, parent: Element, look: _Look, beside: list[Line]) -> Iterator[Run]:
        properties = dict(look.properties)
        mark, font = look.mark | _marks(properties, look.paper), properties.get("font-name", "")
        yield in_font(re.sub(r"\s", " ", parent.text or ""), font), mark | self.change
        for child in parent:
            yield from self._element(child, look, beside, mark)
            if child.tail:
                yield in_font(re.sub(r"\s", " ", child.tail), font), mark | self.change

    def _element(self, element: Element, look: _Look, beside: list[Line], mark: Mark = Mark.NONE) -> Iterator[Run]:
        tag, mark = element.tag, mark | self.change
        if tag in _CHARACTERS:
            yield _CHARACTERS[tag], mark
        elif tag == "soft-page-break":
            self.page += 1
        elif tag in ("change-start", "change-end"):
            inside = Mark.STRUCK if element.get("change-id") in self.deletions else Mark.INSERTED
            self.change = inside if tag == "change-start" else Mark.NONE
        elif tag == "annotation":
            yield " ".join("".join(one.itertext()) for one in element.iter("p")), Mark.COMMENT
        elif tag == "note":
            text = " ".join(
                line.text
                for body in element.iterfind("note-body")
                for line in self._blocks(body, _Look(mark & ~Mark.RAISED))
            )
            number = clean(element.findtext("note-citation", ""))
            beside += [Line(footnote(number, text), self.page, Kind.FOOTNOTE)] if text else []
        elif (shown := self._control(element)) is not None:
            yield shown, mark
        elif tag in ("frame", "custom-shape"):
            yield self._frame(element, _Look(mark, paper=None), beside), mark
        elif tag in ("hidden-text", "hidden-paragraph") and element.get("is-hidden") == "true":
            yield "".join(element.itertext()), Mark.HIDDEN
        elif tag not in _SKIPPED:
            yield from self._runs(element, self._styled(look, element, "text"), beside)

    def _control(self, element: Element) -> str | None:
        """What a form's control shows."""
        if element.tag == "content-control" and element.get("checkbox") == "true":
            return TICKED_BOX if element.get("checked") == "true" else EMPTY_BOX
        if element.tag == "fieldmark" and element.get("type", "").endswith("FORMCHECKBOX"):
            state = element.find("param[@name='Checkbox_Checked'][@value='true']")
            return EMPTY_BOX if state is None else TICKED_BOX
        if element.tag != "control" or (control := self.controls.get(element.get("control"))) is None:
            return None
        if control.tag in ("checkbox", "radio"):
            is_ticked = control.get("current-state") == "checked" or control.get("current-selected") == "true"
            return f"{TICKED_BOX if is_ticked else EMPTY_BOX} {control.get('label', '')} "
        chosen = control.find("option[@current-selected='true']")
        return control.get("current-value", "") if chosen is None else chosen.get("label", "")

    def _frame(self, frame: Element, look: _Look, beside: list[Line]) -> str:
        """Reads a text box and accounts for a picture. Returns the text of a formula."""
        if (inner := frame.find("object")) is not None or frame.find("object-ole") is not None:
            folder = "" if inner is None else inner.get("href", "").removeprefix("./")
            if (root := self.package.part(f"{folder}/content.xml") if folder else frame).tag == "math":
                return equation(root)
            self.extract.left_out.append(f"An embedded object on page {self.page} was not read.")
        elif frame.find("image") is not None:
            self.extract.add_picture(self.page, points(frame.get("width")) or 0, points(frame.get("height")) or 0)
        else:
            beside += self._blocks(frame, look)
        return ""


def _styles_in(root: Element) -> dict[tuple[str | None, str | None], Element]:
    return {(style.get("family"), style.get("name")): style for style in root.iter("style")}


def _is_hidden(section: Element) -> bool:
    return section.get("display") == "none" or section.get("is-hidden") == "true"


def _marks(properties: dict[str, str], paper: float | None) -> Mark:
    ink = None if properties.get("use-window-font-color") == "true" else hex_lightness(properties.get("color"))
    mark = unseen(points(properties.get("font-size"), whole=12), ink, paper)
    if properties.get("text-line-through-style", "none") != "none":
        mark |= Mark.STRUCK
    if properties.get("display") == "none":
        mark |= Mark.HIDDEN
    if re.match(r"super|[1-9]\d", properties.get("text-position", "")):
        mark |= Mark.RAISED
    return mark
