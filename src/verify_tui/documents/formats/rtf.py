"""Rich Text Format. striprtf knows its words and character sets but drops formatting, so the marks are kept here."""

import codecs
import re
from dataclasses import dataclass, field, replace

from striprtf.striprtf import charset_map, destinations, specialchars

from ..extract import Extract
from ..furniture import kept_once
from ..limits import MAX_DEPTH, MAX_ENCLOSED_BYTES, MAX_LINES, MAX_TAGS, Unreadable, require_at_most
from ..lines import Kind, Line, clean
from ..markers import EMPTY_BOX, TICKED_BOX
from ..marks import Mark, Run, footnote, lightness
from ..symbols import field_symbol, in_font
from ..tables import GridCell, grid_lines
from .values import unseen

TWIPS = 20  # to a point
MAX_WORDS = 4 * MAX_TAGS  # Word repeats every property on every run

_TOKEN = re.compile(r"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\'([0-9a-fA-F]{2})|\\(.)|([{}])|([^\\{}]+)", re.S)
_MARKS = dict.fromkeys(("strike", "striked", "deleted"), Mark.STRUCK) | {"v": Mark.HIDDEN, "revised": Mark.INSERTED}
_MARKS |= {"super": Mark.RAISED, "up": Mark.RAISED}
_STORY = re.compile("footnote|annotation|shptxt|(?:head|foot)er[lrf]?")  # text that stands apart from the body
# These only wrap what is read. Other destinations hold no text of the document.
_WRAPPERS = {"field", "fldrslt", "listtext", "pntext", "shp", "shpinst", "shppict", "nesttableprops"}
_WRAPPERS |= {"mmath", "moMath", "moMathPara", "mr", "mf", "mnum", "mden", "me", "msSup", "msup", "md", "rtf"}
_SILENT = {"fonttbl", "colortbl", "fldinst", "formfield", "pict"}  # their words are heeded, and their text is not shown
_EQUATION = {"mf": " ", "mden": "/", "msup": "^"}
_DEFAULT_CHOICE = 25  # what Word writes for a form field that was left as it came


@dataclass(slots=True)
class _Story:
    """The body, a footnote, a header or the like, as far as it has been read."""

    name: str = ""
    lines: list[Line] = field(default_factory=list)
    runs: list[Run] = field(default_factory=list)
    beside: list[Line] = field(default_factory=list)  # waits for the end of the paragraph
    cell: list[Line] = field(default_factory=list)
    row: list[list[Line]] = field(default_factory=list)
    table: list[list[tuple[GridCell, int, int]]] = field(default_factory=list)  # each cell with its edges


@dataclass(slots=True)
class _Group:
    """What is in force between a pair of braces."""

    story: _Story
    silent: str = ""  # the destination that keeps its text from showing
    mark: Mark = Mark.NONE
    settings: dict[str, int] = field(default_factory=dict)  # the last value of each word that is heeded


_CHARACTER_SETTINGS = ("f", "fs", "cf", "cb", "highlight", "chcbpat")
_PARAGRAPH_SETTINGS = ("intbl", "cbpat", "outlinelevel")


def read_rtf(data: bytes) -> Extract:
    require_at_most(len(data), MAX_ENCLOSED_BYTES, "bytes")
    require_at_most(data.count(b"\\") + data.count(b"{"), MAX_WORDS, "control words")
    return _Reader().read(data.decode("latin-1"))


class _Reader:
    def __init__(self) -> None:
        self.extract = Extract()
        self.groups = [_Group(_Story())]
        self.margins: list[list[Line]] = []
        self.last: dict[str, int] = {}  # the latest value of every word, for the tables and pictures being defined
        self.fonts: dict[int, str] = {}
        self.charsets: dict[int, str] = {}
        self.colours: list[float | None] = []
        self.edges: list[tuple[GridCell, int]] = []  # the cells of the row being defined
        self.choices: list[str] = []
        self.instruction = ""  # of the field being read
        self.bytes = bytearray()
        self.skip = self.count = self.cited = 0  # `skip` counts the stand-ins that follow a Unicode character
        self.page = 1

    def read(self, text: str) -> Extract:
        at, is_optional = 0, False
        while token := _TOKEN.match(text, at):
            at = token.end()
            word, number, code, symbol, brace, plain = token.groups()
            if code or plain:
                raw = bytes.fromhex(code) if code else plain.encode("latin-1").translate(None, b"\r\n")
                self.bytes += raw[self.skip :]
                self.skip = max(self.skip - len(raw), 0)
                continue
            if symbol == "\\":
                self.bytes += b"\\"
                continue
            self._decode()
            self.skip = 0
            if brace == "{":
                self.groups.append(replace(self.groups[-1], settings=self.groups[-1].settings.copy()))
                require_at_most(len(self.groups), MAX_DEPTH, "levels of nesting")
            elif brace:
                self._close()
                if len(self.groups) == 1:
                    return self._finish()
            elif word == "bin":
                at += max(int(number or 0), 0)
            elif symbol != "*":
                self._word(word or ("par" if symbol in "\r\n" else symbol), int(number or 1), is_optional)
            is_optional = symbol == "*"
        raise Unreadable("the RTF is cut off")

    def _finish(self) -> Extract:
        lines = self._whole(self.groups[0].story)
        self.extract.pages = max([self.extract.pages, *(line.page for line in lines)])
        self.extract.lines = lines + kept_once(self.margins, self.extract)
        return self.extract

    def _word(self, word: str, number: int, is_optional: bool) -> None:
        group = self.groups[-1]
        if word == "objdata" and not group.silent:
            self.extract.left_out.append(f"An embedded object on page {self.page} was not read.")
        if word == "ud" and group.silent == "upr":  # the Unicode one of a pair of wordings
            group.silent = ""
        elif word == "ffl" and group.silent == "formfield":
            group.silent = word
        elif group.silent and group.silent not in _SILENT:
            return
        elif _STORY.fullmatch(word):
            self.groups[-1] = _Group(
                _Story(word), mark=group.mark & ~Mark.RAISED | Mark.COMMENT * (word == "annotation")
            )
        elif (is_optional or word in destinations or word in _SILENT or word == "upr") and word not in _WRAPPERS:
            group.silent = group.silent if group.silent == "fonttbl" and not is_optional else word
        elif group.silent:
            self.last[word] = number
            if word == "fcharset" and number > 2:
                self.charsets[self.last.get("f", 0)] = charset_map.get(number, "")
        else:
            self.last[word] = number
            self._format(word, number, group)
            self._structure(word, number, group)

    def _format(self, word: str, number: int, group: _Group) -> None:
        if word in _MARKS:
            group.mark = group.mark | _MARKS[word] if number else group.mark & ~_MARKS[word]
        elif word in ("nosupersub", "sub"):
            group.mark &= ~Mark.RAISED
        elif word in ("plain", "pard"):
            group.mark &= Mark.COMMENT if word == "plain" else group.mark
            for name in _CHARACTER_SETTINGS if word == "plain" else _PARAGRAPH_SETTINGS:
                group.settings.pop(name, None)
        elif word in _CHARACTER_SETTINGS or word in _PARAGRAPH_SETTINGS or word == "uc":
            group.settings[word] = number

    def _structure(self, word: str, number: int, group: _Group) -> None:
        story = group.story
        if word == "u":
            self._add(chr(number % 0x10000))
            self.skip = group.settings.get("uc", 1)
        elif word in ("par", "sect", "page", "cell", "nestrow"):
            if (
                word == "par"
                and group.mark & Mark.STRUCK
                and any(not mark for text, mark in story.runs if text.strip())
            ):
                return  # the paragraph's end was deleted
            self._end_paragraph(story, group, in_cell="intbl" in group.settings or word == "cell")
            self.page += word == "page"
            if word == "cell":
                story.row.append(story.cell)
                story.cell = []
        elif word == "row":
            self._end_row(story)
        elif word == "trowd":
            self.edges = []
            for name in ("trhdr", "trleft", "clvmrg", "clmrg"):
                self.last.pop(name, None)
        elif word == "cellx":
            cell = GridCell([], is_heading="trhdr" in self.last, goes_on=bool(self.last.pop("clvmrg", 0)))
            self.edges.append((replace(cell, columns=0) if self.last.pop("clmrg", 0) else cell, number))
        elif word in specialchars or word in _EQUATION:
            self._add(" " if word in ("tab", "nestcell") else _EQUATION.get(word) or specialchars[word])

    def _close(self) -> None:
        group, outer = self.groups[-1], self.groups[-2]
        if group.story is not outer.story:
            self._end_story(group.story, outer.story)
        self.groups.pop()
        last = self.last
        if group.silent == "pict" != outer.silent and not group.story.name:
            width, height = (last.pop(f"pic{a}goal", 0) * last.pop(f"picscale{b}", 100) / 100 for a, b in ("wx", "hy"))
            self.extract.add_picture(self.page, width / TWIPS, height / TWIPS)
        elif group.silent == "fldinst" != outer.silent:
            group.story.runs.append((field_symbol(self.instruction), group.mark))
            self.instruction = ""
        elif group.silent == "formfield" != outer.silent:
            kind, chosen, default = (last.pop(name, 0) for name in ("fftype", "ffres", "ffdefres"))
            chosen = default if chosen == _DEFAULT_CHOICE else chosen
            shown = [EMPTY_BOX, TICKED_BOX] if kind == 1 else self.choices
            group.story.runs += [(text, group.mark) for text in shown[chosen : chosen + 1]]
            self.choices = []

    def _end_story(self, story: _Story, outer: _Story) -> None:
        lines = self._whole(story)
        if story.name == "footnote" and lines:
            self.cited += 1
            outer.beside.append(
                Line(footnote(self.cited, " ".join(line.text for line in lines)), self.page, Kind.FOOTNOTE)
            )
        elif story.name == "shptxt":
            outer.beside += lines
        else:
            self.margins.append(lines)

    def _decode(self) -> None:
        if not self.bytes:
            return
        raw, self.bytes = self.bytes, bytearray()
        group = self.groups[-1]
        if group.silent == "fonttbl":
            number = self.last.get("f", 0)
            self.fonts[number] = self.fonts.get(number, "") + raw.decode("latin-1").strip("; ")
        elif group.silent == "colortbl":
            for _ in range(raw.count(b";")):
                channels = [self.last.pop(name) for name in ("red", "green", "blue") if name in self.last]
                self.colours.append(lightness(*channels) if len(channels) == 3 else None)
        elif group.silent == "fldinst":
            self.instruction += raw.decode("latin-1")
        elif group.silent in ("", "ffl"):
            font = group.settings.get("f", self.last.get("deff", 0))
            encoding = self.charsets.get(font) or f"cp{self.last.get('ansicpg', 1252)}"
            encoding = {"cp10000": "mac_roman", "cp65001": "utf-8", "cp0": "cp1252"}.get(encoding, encoding)
            try:
                codecs.lookup(encoding)
            except LookupError:
                raise Unreadable(f"its character set ({encoding}) is not known; save it as DOCX") from None
            text = raw.decode(encoding, errors="replace")
            self.choices.append(text) if group.silent else self._add(text)

    def _add(self, text: str) -> None:
        group = self.groups[-1]
        settings = group.settings

        def colour(name: str) -> float | None:
            return self.colours[settings[name]] if 0 < settings.get(name, 0) < len(self.colours) else None

        shades = [shade for name in ("highlight", "chcbpat", "cb", "cbpat") if (shade := colour(name)) is not None]
        # A cell's own shading may be defined after its text, so it counts as unknown.
        paper = shades[0] if shades else None if "intbl" in settings or group.story.name else 1.0
        mark = group.mark | unseen(settings.get("fs", 24) / 2, colour("cf"), paper)
        group.story.runs.append((in_font(text, self.fonts.get(settings.get("f", -1), "")), mark))

    def _end_paragraph(self, story: _Story, group: _Group | None = None, in_cell: bool = False) -> None:
        words = self.extract.marks.words(story.runs).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        kind = Kind.HEADING if group and group.settings.get("outlinelevel", 9) < 9 else Kind.PARAGRAPH
        lines = [Line(text, self.page, kind) for text in map(clean, words.split("\n")) if text] + story.beside
        story.runs, story.beside = [], []
        self.count += len(lines)
        require_at_most(self.count, MAX_LINES, "lines")
        if in_cell:
            story.cell += lines
        else:
            story.lines += _table_lines(story.table) + lines
            story.table = []

    def _end_row(self, story: _Story) -> None:
        row: list[tuple[GridCell, int, int]] = []
        left = self.last.get("trleft", 0)
        for index, lines in enumerate(story.row):
            cell, right = self.edges[index] if index < len(self.edges) else (GridCell([]), left + 1)
            if row and not cell.columns:  # merged with the cell before it
                row[-1] = row[-1][0], row[-1][1], right
            else:
                row.append((replace(cell, lines=lines), left, right))
            left = right
        story.table.append(row)
        story.row = []

    def _whole(self, story: _Story) -> list[Line]:
        story.row += [story.cell] if story.cell else []
        self._end_row(story)
        self._end_paragraph(story)
        return story.lines


def _table_lines(table: list[list[tuple[GridCell, int, int]]]) -> list[Line]:
    """RTF gives each cell's right edge, so the columns are the edges of all rows together."""
    columns = {edge: number for number, edge in enumerate(sorted({right for row in table for _, _, right in row}), 1)}
    for row in table:
        done = 0
        for cell, _, right in row:
            cell.columns, done = columns[right] - done, columns[right]
    return grid_lines([[cell for cell, _, _ in row] for row in table])
