"""One trace as a waterfall, with its critical path and its logs."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from rich.cells import set_cell_size
from rich.segment import Segment
from textual.binding import Binding, BindingType
from textual.message import Message

from verify_tui import presentation as say
from verify_tui.schema import LogRecord, Span
from verify_tui.telemetry.ids import short_id

from .base import app_of
from .dialogs import Choice, TextDialog
from .rows import Rows

if TYPE_CHECKING:
    from verify_tui.incidents.reviews.layout import Trace, TraceBook

_COLUMNS = ("took", "self", "start")
_FIGURE = 8  # cells
_TICK = 14  # cells between the marks of the axis, at least


class Waterfall(Rows):
    """One row for each span, with its logs under it. ✗ marks an error, ↗ a link, and a solid bar the critical path.
    "Self" is the time in which no child ran. A narrow pane shows one figure at a time, and F2 fills the screen."""

    FIXED = 1
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "details", "Details"),
        Binding("space", "fold", "Fold"),
        Binding("plus,equals_sign", "zoom(0.5)", "Zoom in", key_display="+"),
        Binding("minus", "zoom(2)", "Zoom out", show=False),
        Binding("z", "fit", "Fit the axis to this span, or to the trace again", show=False),
        Binding("left", "pan(-0.25)", "Earlier", show=False),
        Binding("right", "pan(0.25)", "Later", show=False),
        Binding("l", "logs", "Logs"),
        Binding("t", "column", "Duration, self time or start", show=False),
        Binding("j", "link", "Follow a link", show=False),
    ]

    @dataclass
    class Moved(Message):
        title: str

    def __init__(self, **options: str) -> None:
        super().__init__(**options)  # type: ignore[arg-type]
        self._book: TraceBook | None = None
        self.trace: Trace | None = None
        self._rows: list[tuple[int, Span | LogRecord]] = []
        self._folded: dict[str, int] = {}  # by span id, with the rows that it hides
        self._view = 0.0, 1.0  # from the trace's start, and how long
        self._cited, self._shows_logs, self._column = "", True, 0
        self._wanted: object = None

    def open(self, book: "TraceBook", ref: str = "", trace_id: str | None = None) -> None:
        """Show the trace of a span or a log. With neither, the first."""
        self._wanted = wanted = object()

        def lay_out() -> "Trace":
            book.linked(book.spans[0]) if book.spans else None  # so that drawing need not wait for it
            return book.lay_out(trace_id or (book.trace_of(ref) if ref else next(iter(book.by_id), "")))

        def show(trace: "Trace") -> None:
            if self._wanted is wanted:  # the selection may have moved on meanwhile
                self._book, self.trace, self._cited, self._folded = book, trace, ref, {}
                self._view, self._shows_logs = (0, trace.length_ns), self._shows_logs or ref.startswith("log:")
                self._arrange(None)
                cited = next((row for row, (_, item) in enumerate(self._rows) if item.ref == ref), 0) if ref else 0
                self._marked = self._rows[cited][1] if ref and self._rows else None
                self.go_to(cited, lead=max(self.size.height // 2, 3))

        app_of(self).background(lay_out, show)

    _marked: Span | LogRecord | None = None

    def _arrange(self, kept: Span | LogRecord | None) -> None:
        self._rows, fold = [], None
        for depth, item in self.trace.rows if self.trace else ():
            if fold and depth > fold[0]:
                self._folded[fold[1]] += not isinstance(item, LogRecord)
            elif self._shows_logs or not isinstance(item, LogRecord):
                self._rows.append((depth, item))
                fold = (
                    (depth, item.span_id) if not isinstance(item, LogRecord) and item.span_id in self._folded else None
                )
                self._folded |= {fold[1]: 0} if fold else {}
        self.resize_to(len(self._rows))
        if kept:
            self.go_to(next((row for row, (_, item) in enumerate(self._rows) if item is kept), self.cursor))

    def on_resize(self) -> None:
        self.go_to(self.cursor)

    def moved(self) -> None:
        if self._book and self.trace:
            self.post_message(self.Moved(f"{self._book.name}, trace {short_id(self.trace.id) or 'none'}"))

    @property
    def current(self) -> Span | LogRecord | None:
        return self._rows[self.cursor][1] if self._rows else None

    @property
    def _span(self) -> Span | None:
        """The current one, or the one that wrote the current line."""
        above = (self._rows[row][1] for row in range(self.cursor, -1, -1) if self._rows)
        return next((item for item in above if not isinstance(item, LogRecord)), None)

    @property
    def place(self) -> str:
        item = self.current
        if item is None or isinstance(item, LogRecord):
            return f"log of {item.service}" if item else "no spans"
        return f"{item.service}, {self._figures(item)[0]}, {item.status_message or item.status}"

    def action_fold(self) -> None:
        if span := self._span:
            if self._folded.pop(span.span_id, None) is None:
                self._folded[span.span_id] = 0
            self._arrange(span)

    def action_logs(self) -> None:
        self._shows_logs = not self._shows_logs
        self._arrange(self._span)

    def action_column(self) -> None:
        self._column = (self._column + 1) % len(_COLUMNS)
        self.refresh()

    def _look_at(self, start: float, length: float) -> None:
        whole = self.trace.length_ns if self.trace else 1
        length = min(max(length, 100), whole)
        self._view = min(max(start, 0), whole - length), length
        self.refresh()

    def action_zoom(self, factor: float) -> None:
        if (span := self._span) and self.trace:
            length = self._view[1] * factor
            self._look_at(span.start_ns - self.trace.start_ns - max(length - span.duration_ns, 0) / 2, length)

    def action_fit(self) -> None:
        if (span := self._span) and self.trace:
            own = span.start_ns - self.trace.start_ns, span.duration_ns
            self._look_at(*((0, self.trace.length_ns) if self._view == own else own))

    def action_pan(self, share: float) -> None:
        self._look_at(self._view[0] + share * self._view[1], self._view[1])

    def action_link(self) -> None:
        span, book = self._span, self._book
        if not (span and book):
            return
        refs = book.linked(span)
        found = [one for ref in refs[:200] for one in book.by_id.get(book.trace_of(ref), ()) if one.ref == ref]
        if len(found) == 1:
            self.open(book, found[0].ref)
        elif found:
            choices = [(f"{short_id(one.trace_id)} {one.service} {one.name}", one.ref) for one in found]
            self.app.push_screen(Choice("Follow a link", choices), lambda ref: self.open(book, ref) if ref else None)
        else:
            self.notify("What it links to is not in these files." if refs else "This span has no link.", timeout=3)

    def action_details(self) -> None:
        from verify_tui.incidents.wording import instant

        if (item := self.current) is None:
            return
        if isinstance(item, LogRecord):
            lines = [f"{item.level} {item.body}", instant(item.time_ns) if item.time_ns else "no time"]
        else:
            took, own, start = self._figures(item)
            lines = [
                f"{item.name} ({item.kind}), {took}, of which {own} by itself",
                f"starts {start} into the trace, at {instant(item.start_ns)}",
                f"status: {item.status} {item.status_message}",
                *(f"event {event.name}: {event.attributes}" for event in item.events),
                *(f"link: {ref}" for ref in (self._book.linked(item)[:20] if self._book else ())),
            ]
        attributes = [f"{name} = {value}" for name, value in item.attributes.items()]
        self.app.push_screen(TextDialog(item.service, "\n".join([*lines, item.ref, "", *attributes])))

    def _figures(self, span: Span) -> list[str]:
        """In the order of the columns."""
        assert self.trace
        times = span.duration_ns, self.trace.own_ns[span.span_id], span.start_ns - self.trace.start_ns
        lacking = ["duration" in span.unknown] * 2 + ["time" in span.unknown]
        return [say.UNKNOWN if lacks else say.duration(time) for time, lacks in zip(times, lacking, strict=True)]

    def draw(self, row: int) -> list[Segment]:
        shown = range(len(_COLUMNS)) if self.width >= 100 else [self._column]
        room = self.width - 2 - _FIGURE * len(shown)
        names = min(room * 11 // 20, 64)
        if row < 0:
            heads = "".join(_COLUMNS[at].rjust(_FIGURE) for at in shown)
            return [Segment(f"{' ' * (names + 2)}{self._axis(room - names)}{heads}", self.look() + self.ink("muted"))]
        depth, item = self._rows[row]
        is_here, is_cited = row == self.cursor and self.has_focus, item is self._marked
        base = self.look("cursor" if is_here else "quote" if is_cited else "")
        gutter = Segment("›" if is_here else "▌" if is_cited else " ", self.look("bar"))
        indent = " " * min(depth, names // 4)
        if isinstance(item, LogRecord):
            told = f" {indent}· {say.message_of(item)} ({item.level or 'no level'})"
            return [gutter, Segment(told, base + self.ink("low" if item.error else "muted"))]
        assert self.trace
        from verify_tui.incidents.rules.meanings import has_failed

        failed, start = has_failed(item), item.start_ns - self.trace.start_ns - self._view[0]
        left, size = say.bar_cells(start, item.duration_ns, self._view[1], max(room - names, 1))
        bar = (" " * left + ("█" if item.span_id in self.trace.critical else "░") * size).ljust(room - names)
        return [
            gutter,
            Segment(
                self._label(item, "✗" if failed else " ", indent, names), base + self.ink("low") if failed else base
            ),
            Segment(bar, base + self.ink("low" if failed else "bar")),
            Segment("".join(self._figures(item)[at].rjust(_FIGURE) for at in shown), base),
        ]

    def _label(self, span: Span, mark: str, indent: str, room: int) -> str:
        folded = f"▸{self._folded[span.span_id]} " if span.span_id in self._folded else ""
        link = "↗" * bool(self._book and self._book.linked(span))
        head, name = (
            f"{mark}{indent}{folded}{link}{say.one_line(span.service, max(room // 3, 5))} ",
            say.one_line(span.name),
        )
        if len(head + name) > room:  # the end of an operation's name says most: shop.PaymentService/Refund
            name = re.split(r"(?<=\w)[/.](?=[A-Za-z])", name)[-1]
        return set_cell_size(head + name, max(room, 0)) + " "

    def _axis(self, cells: int) -> str:
        start, length = self._view
        ticks, last = max(cells // _TICK, 1), f"{say.duration(start + length)}┐"
        axis = ""
        for at in range(ticks):
            time = start + length * (cells * at // ticks) / max(cells, 1)
            axis = axis.ljust(cells * at // ticks, "─") + f"┬{say.duration(time) if time else 0}"
        room = max(cells - len(last), 0)
        return ((axis if len(axis) < room else axis[: axis.rindex("┬") + 1]).ljust(room, "─")[:room] + last)[:cells]
