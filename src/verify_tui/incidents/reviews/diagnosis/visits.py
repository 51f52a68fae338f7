"""An export cut into visits: what one service did to answer one call."""

from collections import defaultdict
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property

from verify_tui.schema import LogRecord, Span

from ...data import Export
from ...data.gaps import is_untimed
from ...rules.meanings import is_call
from ...rules.paths import uncovered
from .messages import Messages

Operation = tuple[str, str]  # a service, and the name of the span with which it takes a call
# Something done during a visit: a span, a call, a failure, or a log line (log, warning or error), and its name.
Event = tuple[str, str]
Window = tuple[int, int]  # the first and the last start of the traces in a stretch of time
START: Event = ("start", "")
TROUBLE = ("error", "warning", "failure")


@dataclass(eq=False, slots=True)
class Visit:
    entry: Span
    caller: "Visit | None"
    call: Span  # the caller's half of the call if it recorded one, or else `entry`
    callees: "list[Visit]" = field(default_factory=list)
    events: dict[Event, int] = field(default_factory=dict)  # when each was first complete

    @property
    def operation(self) -> Operation:
        return self.entry.service, self.entry.name

    @property
    def own_ns(self) -> int:
        """The time in which it waited for no other service."""
        return uncovered(self.entry, [callee.call for callee in self.callees])

    @property
    def gap_ns(self) -> int | None:
        """By how much the caller's span outlasts the callee's. Skewed clocks do not change it."""
        if self.call is self.entry or is_untimed(self.call) or is_untimed(self.entry):
            return None
        return max(self.call.duration_ns - self.entry.duration_ns, 0)

    def note(self, event: Event, time: int) -> None:
        if time < self.events.setdefault(event, time):
            self.events[event] = time


def call_event(entry: Span) -> Event:
    return "call", f"{entry.name} in {entry.service}"


class Visits:
    def __init__(self, export: Export, messages: Messages) -> None:
        self.export, self.messages = export, messages
        self.spans, self.parents, self._children = export.spans, export.index.parents, export.index.children
        self.failed = export.failed
        self.order = list(self._children.get(None, ()))  # parents first; spans whose parents form a loop are left out
        for row in self.order:
            self.order += self._children.get(row, ())
        self.all: list[Visit] = []  # callers first
        self.of_row: dict[int, Visit] = {}
        self.of_log: dict[int, Visit] = {}
        for row in self.order:
            self._place(row)
        self._join_logs()

    def part(self, export: Export) -> "Visits":
        """The same visits, of some traces only."""
        part, traces = copy(self), export.traces
        part.export, part.all = export, [visit for visit in self.all if visit.entry.trace_id in traces]
        for grouping in ("by_operation", "trouble_lines"):
            vars(part).pop(grouping, None)
        return part

    def children(self, row: int) -> Sequence[int]:
        return self._children.get(row, ())

    def child_spans(self, row: int) -> list[Span]:
        return [self.spans[child] for child in self._children.get(row, ())]

    @cached_property
    def by_operation(self) -> dict[Operation, list[Visit]]:
        groups = defaultdict(list)
        for visit in self.all:
            groups[visit.operation].append(visit)
        return dict(groups)

    @cached_property
    def trouble_lines(self) -> dict[tuple[str, Event], list[LogRecord]]:
        """Each service's warnings and errors."""
        groups = defaultdict(list)
        for log in self.export.logs:
            if (event := self.messages.event(log))[0] in TROUBLE:
                groups[log.service, event].append(log)
        return dict(groups)

    def _place(self, row: int) -> None:
        span, above = self.spans[row], self.parents[row]
        visit = None if above is None else self.of_row[above]
        if visit is not None and visit.entry.service == span.service:
            visit.note(("span", span.name), span.end_ns)
        else:
            visit = Visit(span, visit, span)
            self.all.append(visit)
            if above is not None and (caller := visit.caller):
                parent = self.spans[above]
                if len(self.children(above)) == 1 and is_call(parent, [span], parent is caller.entry):
                    visit.call = parent
                caller.callees.append(visit)
                caller.note(call_event(span), visit.call.end_ns - 1)
        self.of_row[row] = visit
        if self.failed[row]:
            visit.note(("failure", span.name), span.end_ns)

    def _join_logs(self) -> None:
        logs = self.export.logs_by_span
        for row, visit in self.of_row.items() if logs else ():
            for log in logs.get(self.spans[row].ref, ()):
                visit.note(self.messages.event(log), log.time_ns or visit.entry.end_ns)
                self.of_log[id(log)] = visit
