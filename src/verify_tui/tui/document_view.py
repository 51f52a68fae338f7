"""A whole document, with the cited words marked."""

import itertools
import re
from bisect import bisect_right
from typing import ClassVar

from rich.segment import Segment
from textual.binding import Binding, BindingType
from textual.message import Message

from verify_tui.presentation import printable
from verify_tui.schema import Document

from .rows import Rows
from .text import wrapped

_GUTTER = 2


class DocumentView(Rows):
    """The cited words are marked with a bar beside them, and those that decide are underlined. Enter picks the
    clause under the cursor, to give as the right one when you reject a verdict."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "pick", "Pick clause")]

    class Moved(Message):
        pass

    document: Document | None = None
    picked: tuple[str, str] | None = None  # the name and ref of the clause that the analyst pointed at
    _quote = (0, 0)
    _deciding = (0, 0)
    _match = (0, 0)
    _target = 0  # the offset to bring into view
    _laid_out = 0

    def __init__(self) -> None:
        super().__init__(id="document")
        self._lines: list[tuple[int, int]] = []  # a line with a negative end is the rule above that page

    def show(self, document: Document, quote: tuple[int, int] | None = None, deciding: str = "") -> None:
        if document is not self.document:
            self.document, self.picked, self._laid_out = document, None, 0
        self._quote, self._match = quote or (0, 0), (0, 0)
        start = document.text.find(deciding, *self._quote) if deciding else -1
        self._deciding = (start, start + len(deciding)) if start >= 0 else (0, 0)
        self._target = max(start, self._quote[0])
        self._lay_out(self._target)

    def on_resize(self) -> None:
        if self.width != self._laid_out:
            moved = self._laid_out and self.cursor != self._row_of(self._target)
            self._lay_out(self.offset_at_cursor if moved else self._target)

    def _lay_out(self, offset: int) -> None:
        if not self.document or self.width <= _GUTTER:
            return
        if self.width != self._laid_out:
            self._laid_out = self.width
            rules = [(start, -page) for page, start in enumerate(self.document.page_starts, 1)]
            gaps = [
                (passage.start, 0)
                for passage in self.document.passages[1:]
                if self.document.text[passage.start - 1] == "\n"
            ]
            self._lines = sorted(
                [*wrapped(self.document.text, self.width - _GUTTER), *rules[len(rules) == 1 :], *gaps],
                key=lambda line: (line[0], line[1] > 0, abs(line[1])),
            )
            self.resize_to(len(self._lines))
        self._reveal(offset)

    def _row_of(self, offset: int) -> int:
        return bisect_right(self._lines, offset, key=lambda line: line[0]) - 1

    def _reveal(self, offset: int) -> None:
        row = self._row_of(offset)
        lead = max(self.size.height // 5, 1) if offset else row
        if self._deciding[1] and offset == self._deciding[0]:
            # As much of the clause's opening as leaves all of the deciding words in view.
            spare = self.size.height - 1 - (self._row_of(self._deciding[1] - 1) - row)
            lead = max(min(lead + row - self._row_of(self._quote[0]), spare - 1), 0)
        self.go_to(row, lead)

    @property
    def offset_at_cursor(self) -> int:
        return self._lines[self.cursor][0] if self._lines else 0

    @property
    def place(self) -> str:
        if not self.document or not self.document.passages:
            return "no text could be read"
        label = self.document.passage_at(self.offset_at_cursor).label
        page = f"page {self.document.page_at(self.offset_at_cursor)} of {len(self.document.page_starts)}"
        return f"{page}, clause {label}" if label else page

    def moved(self) -> None:
        self.post_message(self.Moved())

    def find(self, words: str) -> str:
        """Go to the next match, and say which it is."""
        text = self.document.text if self.document else ""
        matches = [m.span() for m in re.finditer(r"\s+".join(map(re.escape, words.split())), text, re.IGNORECASE)]
        if not matches:
            return "no match"
        after = max(self._match[1], self.offset_at_cursor)
        index = next((index for index, (start, _) in enumerate(matches) if start >= after), 0)
        self._match = matches[index]
        self._reveal(self._match[0])
        return f"match {index + 1} of {len(matches)}"

    def action_pick(self) -> None:
        if self.document and self.document.passages:
            passage = self.document.passage_at(self.offset_at_cursor)
            self._quote, self._deciding = (passage.start, passage.end), (0, 0)
            self.picked = (passage.label or f"the passage on page {passage.page}", self.document.ref(*self._quote))
            self.notify("Picked. Press r to reject with this as the right clause.")
            self.refresh()

    def draw(self, row: int) -> list[Segment]:
        assert self.document
        start, end = self._lines[row]
        here = self.has_focus and row == self.cursor
        if end <= 0:
            unread = " (not read)" if -end in self.document.unread_pages else ""
            rule = f" page {-end}{unread} ".center(self.width - _GUTTER, "─") if end else ""
            return [Segment(("› " if here else "  ") + rule, self.look("muted"))]
        quoted = start < self._quote[1] and self._quote[0] < end
        segments = [Segment("› " if here else "▌ " if quoted else "  ", self.look("bar"))]
        # The first that covers a character gives its look.
        looks = {"match": self._match, "deciding": self._deciding}
        looks["context" if self._deciding[1] else "quote"] = self._quote
        cuts = sorted({start, end, *(cut for span in looks.values() for cut in span if start < cut < end)})
        for left, right in itertools.pairwise(cuts):
            look = next((name for name, (first, last) in looks.items() if first <= left < last), "")
            segments.append(Segment(printable(self.document.text[left:right]).replace("\t", "│"), self.look(look)))
        return segments
