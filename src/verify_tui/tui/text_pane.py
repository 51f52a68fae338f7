"""An audited text, coloured sentence by sentence as the results come in."""

import itertools
from bisect import bisect_right
from collections.abc import Sequence
from typing import ClassVar

from rich.segment import Segment
from textual import events
from textual.binding import Binding, BindingType
from textual.message import Message

from verify_tui import presentation as say
from verify_tui.schema import Document, Part

from .rows import Rows
from .text import plain, wrapped

_LOOKS = {"pass": "high", "uncertain": "medium", "fail": "low", None: "muted"}
_RULED = {"adopted": " [adopted]", "rejected": " [rejected]", "doubtful": " [doubtful]", "overturned": " [overturned]"}


class TextPane(Rows):
    """Each sentence has its mark: ✓ supported, ✗ contradicted, ∅ not in the source, ? not checkable, – an opinion,
    ↳ rests on a sentence that does not stand. The steps, the evidence and the verdict are those of the selected
    sentence, and so is a ruling. Press n for the next problem."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,left", "step(-1)", "The sentence before", show=False),
        Binding("down,right", "step(1)", "The next sentence", show=False),
    ]

    class Selected(Message):
        pass

    def __init__(self) -> None:
        super().__init__(classes="pane")
        self.display = False
        self.parts: list[Part] = []
        self.number = 0  # of the selected sentence; 0 is the text as a whole
        self._documents: Sequence[Document] = ()
        self._shown = ""
        self._spans: list[tuple[int, int]] = []  # where each sentence stands in what is shown
        self._lines: list[tuple[int, int]] = []

    @property
    def part(self) -> Part | None:
        return self.parts[self.number - 1] if self.number else None

    def load(self, documents: Sequence[Document]) -> None:
        self._documents, self.parts, self.number, self.display = documents, [], 0, bool(documents)
        self.border_title = plain(", ".join(document.name for document in documents))

    def show(self, parts: Sequence[Part]) -> None:
        self.parts, self._shown, self._spans = list(parts), "", []
        document, at = None, 0
        for part in parts:
            own, span = next(((one, span) for one in self._documents if (span := one.locate(part.ref))), (None, (0, 0)))
            if own is not document:
                self._shown += f"{document.text[at:] if document else ''}\n"
                document, at = own, 0
            self._shown += own.text[at : span[0]] if own and span[0] >= at else " "
            mark = "" if part.status == "no_claim" else f"{say.sentence_mark(part)}\xa0"
            words = f"{mark}{part.claim}{_RULED.get(part.review_state, '')}"
            self._spans.append((len(self._shown), len(self._shown) + len(words)))
            self._shown, at = self._shown + words, span[1]
        self._shown += document.text[at:] if document else ""
        waiting = sum(say.is_a_problem(part) and part.review_state == "pending" for part in parts)
        self.border_subtitle = f"{waiting} to look at (n)" if waiting else ""
        self.on_resize()

    def on_resize(self) -> None:
        self._lines = list(wrapped(self._shown, self.width - 2))
        self.resize_to(len(self._lines))

    def select(self, number: int) -> None:
        self.number = number
        for offset in self._spans[number - 1][::-1] if number else ():  # its end, and then its start
            self.go_to(bisect_right(self._lines, offset, key=lambda line: line[0]) - 1)
        self.refresh()
        self.post_message(self.Selected())

    def next_problem(self) -> bool:
        problems = [number for number, part in enumerate(self.parts, 1) if say.is_a_problem(part)]
        waiting = [number for number in problems if self.parts[number - 1].review_state == "pending"]
        if waiting:
            self.select(next((number for number in waiting if number > self.number), waiting[0]))
            self.focus()
        return bool(waiting)

    def action_step(self, direction: int) -> None:
        self.select(max(min(self.number + direction, len(self.parts)), 0))

    def on_click(self, event: events.Click) -> None:
        event.prevent_default()
        if (offset := event.get_content_offset(self)) and (row := offset.y + self.scroll_offset.y) < len(self._lines):
            at = min(self._lines[row][0] + offset.x - 1, self._lines[row][1])
            self.select(bisect_right(self._spans, at, key=lambda span: span[0]))

    def draw(self, row: int) -> list[Segment]:
        start, end = self._lines[row]
        first = max(bisect_right(self._spans, start, key=lambda span: span[0]) - 1, 0)
        spans = self._spans[first : bisect_right(self._spans, end, key=lambda span: span[0])]
        chosen = self._spans[self.number - 1] if self.number else (0, 0)
        segments = [Segment("▌" if chosen[0] < end and start < chosen[1] else " ", self.look("bar"))]
        cuts = sorted({start, end, *(cut for span in spans for cut in span if start < cut < end)})
        for left, right in itertools.pairwise(cuts):
            number = next((n for n, (a, b) in enumerate(spans, first + 1) if a <= left < b), 0)
            part = self.parts[number - 1] if number else None
            style = self.look("cursor" if number and number == self.number else "")
            if part and part.status:
                style += self.ink("medium" if part.rests_on and not part.verdict else _LOOKS[part.verdict])
            segments.append(Segment(say.printable(self._shown[left:right]).replace("\t", "│"), style))
        return segments
