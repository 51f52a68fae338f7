"""One trace as a waterfall, with its critical path and its logs."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from rich.cells import set_cell_size
from rich.segment import Segment
from textual.binding import Binding, BindingType
from textual.message import Message

from verify_tui.presentation import one_line
from verify_tui.schema import LogRecord, Span
from verify_tui.telemetry import by_trace, waterfall

from .dialogs import TextDialog
from .rows import Rows

_DEEPEST_INDENT = 8


def duration(nanoseconds: int) -> str:
    size, unit = next(((n, u) for n, u in ((10**9, "s"), (10**6, "ms")) if nanoseconds >= n), (10**3, "µs"))
    return f"{nanoseconds / size:.{0 if nanoseconds >= 100 * size else 1}f} {unit}"


@dataclass(frozen=True)
class Trace:
    rows: list[tuple[int, Span | LogRecord]]
    critical: set[str]
    start_ns: int
    length_ns: int
    position: dict[str, int]  # of each row, by its ref


class Traces:
    """Spans and logs, laid out one trace at a time. Laying out a large one takes a while, so do it off the screen."""

    def __init__(self, name: str, spans: Sequence[Span], logs: Sequence[LogRecord]) -> None:
        self.name = name
        self.spans = spans
        self._logs = logs
        self._laid_out: dict[str, Trace] = {}

    @cached_property
    def by_id(self) -> dict[str, list[Span]]:
        return by_trace(self.spans)

    @cached_property
    def _logs_by_trace(self) -> dict[str, list[LogRecord]]:
        found = defaultdict(list)
        for log in self._logs:
            found[log.trace_id if log.trace_id in self.by_id else ""].append(log)
        return found

    def trace_of(self, ref: str) -> str:
        """The id of the trace that holds a span or a log. Logs outside any trace share the empty id."""
        if ref.startswith("trace:"):
            return ref.split(":")[1]
        return next((trace for trace, logs in self._logs_by_trace.items() if any(log.ref == ref for log in logs)), "")

    def lay_out(self, trace_id: str) -> Trace:
        from verify_tui.incidents.rules.paths import critical_path

        if trace_id not in self._laid_out:
            spans = self.by_id.get(trace_id, [])
            known = {span.span_id for span in spans}
            logs = defaultdict(list)
            for log in self._logs_by_trace.get(trace_id, []):
                logs[log.span_id if log.span_id in known else None].append(log)
            rows: list[tuple[int, Span | LogRecord]] = []
            for depth, span in waterfall(spans):
                rows += [(depth, span), *((depth + 1, log) for log in logs.get(span.span_id, []))]
            rows += [(0, log) for log in logs.get(None, [])]
            start = min((span.start_ns for span in spans), default=0)
            length = max((span.end_ns for span in spans), default=0) - start
            position = {item.ref: row for row, (_, item) in enumerate(rows)}
            self._laid_out[trace_id] = Trace(
                rows, critical_path(spans) if spans else set(), start, max(length, 1), position
            )
        return self._laid_out[trace_id]


class Waterfall(Rows):
    """One row for each span, with its logs under it. ✗ marks an error, and a solid bar the critical path."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "details", "Details")]

    class Moved(Message):
        pass

    trace = Trace([], set(), 0, 1, {})
    _cited = -1

    def __init__(self) -> None:
        super().__init__(id="waterfall")

    def show(self, trace: Trace, ref: str = "") -> None:
        self.trace, self._cited = trace, trace.position.get(ref, -1)
        self.resize_to(len(trace.rows))
        self.go_to(max(self._cited, 0), lead=max(self.size.height // 2, 3))

    def on_resize(self) -> None:
        self.go_to(self.cursor)

    def moved(self) -> None:
        self.post_message(self.Moved())

    @property
    def current(self) -> Span | LogRecord | None:
        return self.trace.rows[self.cursor][1] if self.trace.rows else None

    @property
    def place(self) -> str:
        item = self.current
        if item is None or isinstance(item, LogRecord):
            return f"log of {item.service}" if item else "no spans"
        return f"{item.service}, {duration(item.duration_ns)}, {item.status_message or item.status}"

    def action_details(self) -> None:
        if (item := self.current) is None:
            return
        if isinstance(item, LogRecord):
            lines = [f"{item.level} {item.body}"]
        else:
            events = [f"event {event.name}: {event.attributes}" for event in item.events]
            lines = [
                f"{item.name} ({item.kind}), {duration(item.duration_ns)}",
                f"status: {item.status} {item.status_message}",
                *events,
            ]
        attributes = [f"{name} = {value}" for name, value in item.attributes.items()]
        self.app.push_screen(TextDialog(item.service, "\n".join([*lines, item.ref, "", *attributes])))

    def draw(self, row: int) -> list[Segment]:
        depth, item = self.trace.rows[row]
        base = self.look("cursor" if row == self.cursor and self.has_focus else "quote" if row == self._cited else "")
        gutter = Segment(
            "›" if row == self.cursor and self.has_focus else "▌" if row == self._cited else " ", self.look("bar")
        )
        indent = " " * min(depth, _DEEPEST_INDENT)
        if isinstance(item, LogRecord):
            return [
                gutter,
                Segment(f" {indent}· {one_line(f'{item.level} {item.body[:400]}')}", base + self.ink("muted")),
            ]
        narrow = self.width < 60
        bars = 5 if narrow else (self.width - 10) // 3
        room = self.width - bars - 10
        mark, name = ("✗" if item.error else " ") + indent[: 4 if narrow else None], one_line(item.name)
        head = f"{mark}{one_line(item.service, 7 if narrow else 24)} "
        if len(head + name) > room:  # the end of an operation's name says most: shop.PaymentService/Refund
            name = re.split(r"(?<=\w)[/.](?=[A-Za-z])", name)[-1]
        label = set_cell_size(head + name, room)
        left = min((item.start_ns - self.trace.start_ns) * bars // self.trace.length_ns, bars - 1)
        size = min(max(round(item.duration_ns * bars / self.trace.length_ns), 1), bars - left)
        bar = (" " * left + ("█" if item.span_id in self.trace.critical else "░") * size).ljust(bars)
        return [
            gutter,
            Segment(label + " ", base + self.ink("low") if item.error else base),
            Segment(bar, base + self.ink("low" if item.error else "bar")),
            Segment(duration(item.duration_ns).rjust(8)[:8], base),
        ]
