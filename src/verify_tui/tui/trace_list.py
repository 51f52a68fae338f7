"""A list of traces to sort and filter, above the waterfall of the selected one."""

from collections.abc import Callable
from typing import TYPE_CHECKING, ClassVar

from rich.cells import set_cell_size
from rich.segment import Segment
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.widgets import Footer, Input

from verify_tui import presentation as say
from verify_tui.telemetry.ids import written_id

from .base import app_of
from .dialogs import Choice
from .guards import ClosesOnce, LineInput
from .rows import Rows
from .text import plain
from .waterfall import Waterfall

if TYPE_CHECKING:
    from verify_tui.incidents.reviews.layout import TraceBook, TraceLine

_ID = 12  # digits; the first eight of X-Ray's are a time
ORDERS: dict[str, Callable[["TraceLine"], object]] = {
    "errors first": lambda line: (not line.errors, not line.error_logs, -line.length_ns),
    "slowest first": lambda line: -line.length_ns,
    "earliest first": lambda line: line.start_ns,
    "latest first": lambda line: -line.start_ns,
    "most spans first": lambda line: -line.spans,
}


class TraceList(Rows):
    """A trace lasts from its first start to its last end."""

    FIXED = 1
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "app.focus_next", "Waterfall")]
    lines: "list[TraceLine]" = []  # noqa: RUF012 - replaced, never changed

    class Moved(Message):
        pass

    def moved(self) -> None:
        self.post_message(self.Moved())

    def draw(self, row: int) -> list[Segment]:
        from verify_tui.incidents.wording import instant

        if row < 0:
            cells = ["trace", "start (UTC)", "request", "took", "spans", "failed", "err logs"]
            look = self.look() + self.ink("muted")
        else:
            line = self.lines[row]
            times = [say.time_of_day(instant(line.start_ns)), say.duration(line.length_ns)]
            start, took = times if line.start_ns else [say.UNKNOWN] * 2
            counts = (f"{count:,}" for count in (line.spans, line.errors, line.error_logs))
            cells = [written_id(line.id)[:_ID], start, f"{line.service} {line.operation}", took, *counts]
            look = self.look("cursor" if row == self.cursor else "")
            look += self.ink("low") if line.errors or line.error_logs else None
        name = set_cell_size(say.one_line(cells[2]), max(self.width - _ID - 46, 0))
        figures = "".join(cell.rjust(width) for cell, width in zip(cells[3:], (9, 6, 7, 9), strict=True))
        mark = "›" if row == self.cursor else " "
        return [Segment(f"{mark}{say.one_line(cells[0]):<{_ID}} {cells[1]:<13}{name}{figures}", look)]


class TracesScreen(ClosesOnce[None]):
    """The filter takes plain words, which are also looked for in logs, or a selector such as { duration > 1s }."""

    AUTO_FOCUS = "TraceList"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss", "Back"),
        Binding("slash", "filter", "Filter"),
        Binding("s", "sort", "Sort"),
    ]

    def __init__(self, book: "TraceBook", selector: str = "", asks: bool = False) -> None:
        super().__init__()
        self._book, self._order = book, next(iter(ORDERS))
        self._filter = LineInput(selector, placeholder="Filter: words, or a selector", compact=True)
        self._asks = asks  # for a filter first
        self._refs: dict[str, str] = {}  # the longest match in each trace
        self.list, self.waterfall = TraceList(classes="pane"), Waterfall(classes="pane")

    def compose(self) -> ComposeResult:
        yield from (self._filter, self.list, self.waterfall, Footer(compact=True, show_command_palette=False))

    def on_mount(self) -> None:
        self._find()

    @on(Input.Submitted)
    def _find(self) -> None:
        book, words, traces = self._book, self._filter.value.strip(), app_of(self).workspace.traces

        def find() -> "tuple[list[TraceLine], dict[str, str]]":
            found = traces.search_spans(words, book.spans, None, book.logs) if words else []
            refs = {span.trace_id: span.ref for span in sorted(found, key=lambda span: span.duration_ns)}
            return [line for line in book.lines if not words or line.id in refs], refs

        def show(found: "tuple[list[TraceLine], dict[str, str]]") -> None:
            self.list.lines, self._refs = found
            self._sort(self._order)
            (self._filter if self._asks else self.list).focus()
            self._asks = False

        app_of(self).background(find, show)

    def _sort(self, order: str | None) -> None:
        self._order = order or self._order
        self.list.lines = sorted(self.list.lines, key=ORDERS[self._order])  # type: ignore[arg-type]
        self.list.border_title = f"{len(self.list.lines):,} of {len(self._book.lines):,} traces, {self._order}"
        self.list.resize_to(len(self.list.lines))
        self.list.go_to(0)

    @on(TraceList.Moved)
    def _show_trace(self) -> None:
        self.waterfall.display = bool(self.list.lines)
        if self.list.lines:
            trace = self.list.lines[self.list.cursor].id
            self.waterfall.open(self._book, self._refs.get(trace, ""), trace)

    @on(Waterfall.Moved)
    def _say_where(self, message: Waterfall.Moved) -> None:
        self.waterfall.border_title, self.waterfall.border_subtitle = plain(message.title), plain(self.waterfall.place)

    def action_filter(self) -> None:
        self._filter.focus()

    def action_sort(self) -> None:
        self.app.push_screen(Choice("Sort", [(name, name) for name in ORDERS]), self._sort)
