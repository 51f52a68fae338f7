"""The verifier's own view of an export. It walks down from spans where the drafter builds up from leaves."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from verify_tui.schema import LogRecord, Span

from ...data import Export
from ...data.gaps import is_untimed
from ...rules.meanings import REQUESTS, absorbs, follows, has_failed, http_status, is_call, is_edge, target, timed_out
from ...rules.paths import placed
from ...verify.marking import Marking
from .messages import Messages
from .visits import START, Event, Operation, Window, call_event


class Tree:
    def __init__(self, export: Export, messages: Messages) -> None:
        self.export, self.messages = export, messages

    @cached_property
    def _family(self) -> tuple[dict[int, Span], dict[int | None, list[Span]]]:
        traces: dict[str, dict[str | None, Span]] = defaultdict(dict)
        for span in self.export.spans:
            traces[span.trace_id][span.span_id] = span
        parents: dict[int, Span] = {}
        children: dict[int | None, list[Span]] = defaultdict(list)
        for span in self.export.spans:
            parent = traces[span.trace_id].get(span.parent_id)
            if parent is None or parent is span:
                children[None].append(span)
            else:
                parents[id(span)] = parent
                children[id(parent)].append(span)
        return parents, dict(children)

    @cached_property
    def _failures(self) -> set[int]:
        return {id(span) for span in self.export.spans if has_failed(span)}

    @cached_property
    def spans(self) -> list[Span]:
        return list(self.beneath(self.children(None)))

    @cached_property
    def requests(self) -> list[Span]:
        return list(Marking(self.export.spans).matching(REQUESTS))

    def span(self, ref: str) -> Span | None:
        item = self.export.at(ref)
        return None if isinstance(item, LogRecord) else item

    def parent(self, span: Span) -> Span | None:
        return self._family[0].get(id(span))

    def children(self, span: Span | None) -> list[Span]:
        return self._family[1].get(None if span is None else id(span), [])

    def failed(self, span: Span) -> bool:
        return id(span) in self._failures

    def beneath(self, tops: Iterable[Span]) -> Iterator[Span]:
        """These spans and all under them."""
        stack = list(tops)
        while stack:
            yield (span := stack.pop())
            stack += self.children(span)

    def is_entry(self, span: Span) -> bool:
        parent = self.parent(span)
        return parent is None or parent.service != span.service

    def entries(self, operation: Operation) -> list[Span]:
        service, name = operation
        return [span for span in self.spans if span.service == service and span.name == name and self.is_entry(span)]

    def call_of(self, entry: Span) -> Span:
        parent = self.parent(entry)
        return parent if parent and is_call(parent, self.children(parent), self.is_entry(parent)) else entry

    def visit(self, entry: Span) -> tuple[list[Span], list[Span]]:
        """The service's own spans under an entry, and the entries of its callees."""
        own, callees = [entry], list[Span]()
        for span in own:
            for child in self.children(span):
                (own if child.service == entry.service else callees).append(child)
        return own, callees

    def own_ns(self, entry: Span) -> int:
        return idle_ns(entry, [self.call_of(callee) for callee in self.visit(entry)[1]])

    def events(self, entry: Span) -> set[Event]:
        own, callees = self.visit(entry)
        events = {START, *map(call_event, callees), *(("span", span.name) for span in own[1:])}
        events.update(("failure", span.name) for span in own if self.failed(span))
        logs = self.export.logs_by_span
        return events | {self.messages.event(log) for span in own for log in logs.get(span.ref, ())}

    def gaps(self, caller: str | None, callee: str | None) -> list[tuple[int, Span]]:
        """The gap and the callee's span for each call between two services. None stands for any."""
        entries = (span for span in self.spans if callee in (None, span.service) and self.is_entry(span))
        return [
            (max(call.duration_ns - entry.duration_ns, 0), entry)
            for entry in entries
            if (call := self.call_of(entry)) is not entry
            and caller in (None, call.service)
            and not (is_untimed(call) or is_untimed(entry))
        ]

    def same_calls(self, parent: Span) -> dict[tuple[str, str, str], list[Span]]:
        groups = defaultdict(list)
        for child in sorted(self.children(parent), key=lambda span: span.start_ns):
            groups[child.service, child.name, target(child, self.children(child))].append(child)
        return groups

    @cached_property
    def retried(self) -> dict[int, tuple[Span, bool]]:
        """Each failed call that was made again next, and whether one such attempt then succeeded."""
        found = {}
        parents = {id(p): p for span in self.spans if self.failed(span) and (p := self.parent(span))}
        for calls in (calls for parent in parents.values() for calls in self.same_calls(parent).values()):
            healed = False
            for call, again in zip(calls[-2::-1], calls[::-1], strict=False):
                healed = follows(call, again) and (healed or not self.failed(again))
                if self.failed(call) and follows(call, again):
                    found[id(call)] = call, healed
        return found

    @cached_property
    def origins(self) -> dict[str, Span]:
        """For each trace with a failed request, the first to end of the deepest errors that reached its edge."""
        origins: dict[str, Span] = {}
        stack = [(root, False, False) for root in self.children(None)] if self._failures else []
        while stack:
            span, served, reaches = stack.pop()
            failed, parent = self.failed(span), self.parent(span)
            healed = self.retried.get(id(span), (span, False))[1]
            edge = is_edge(span, parent, served)
            if edge and not healed and (failed or http_status(span) >= 400):
                reaches = True
            elif healed or (not failed and absorbs(span)):
                reaches = False
            if reaches and failed and not self._passes_on(span):
                first = origins.setdefault(span.trace_id, span)
                if (span.end_ns, span.span_id) < (first.end_ns, first.span_id):
                    origins[span.trace_id] = span
            stack += [(child, served or healed or span.kind == "server", reaches) for child in self.children(span)]
        return origins

    def answerer(self, error: Span) -> Span:
        """Who is behind an error: whoever used most of the time beneath it, if the error is only that of waiting."""
        busiest = max(self.beneath([error]), key=lambda span: idle_ns(span, self.children(span)))
        return busiest if error.kind == "client" or timed_out(error) else error

    def _passes_on(self, span: Span) -> bool:
        """Whether an error from beneath reached this span."""
        stack = list(self.children(span))
        while stack:
            child = stack.pop()
            if not self.failed(child):
                stack += [] if absorbs(child) else self.children(child)
            elif not self.retried.get(id(child), (child, False))[1]:
                return True
        return False


@dataclass(frozen=True)
class Trees:
    now: Tree
    baseline: Tree
    _split: dict[Window, "Trees"] = field(default_factory=dict, compare=False)

    def within(self, window: Window | None) -> "Trees":
        """With a window, the rest of the export is the baseline."""
        if window and window not in self._split:
            inside, outside = (Tree(part, self.now.messages) for part in self.now.export.split(*window))
            self._split[window] = Trees(inside, outside)
        return self._split[window] if window else self


def idle_ns(span: Span, others: Iterable[Span]) -> int:
    """The time of a span during which none of the others ran, by a sweep over their starts and ends."""
    marks = [(span.end_ns, 0)]
    for other in others:
        began, ended = placed(other, span)
        if ended > began:
            marks += [(began, 1), (ended, -1)]
    idle, running, last = 0, 0, span.start_ns
    for time, step in sorted(marks):
        time = min(max(time, span.start_ns), span.end_ns)
        idle += 0 if running else time - last
        running, last = running + step, time
    return max(idle, 0)
