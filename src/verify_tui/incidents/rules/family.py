"""Fields and groups that depend on a span's kin. Each evaluator finds the kin in its own way."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from functools import cached_property
from itertools import pairwise
from statistics import median
from typing import Any

from verify_tui.schema import Span

from . import fields, meanings
from . import tree as t
from .log_entries import LogEntry
from .paths import uncovered

FIELDS = ("is:incoming", "is:calling", "selfTime", "queueTime", "slowness", "alike", "serial")
_LONGEST_NAME = 160
_MOST_SHARED = 8
# What differs from one line of a message to the next: times and ids.
_PARTICULAR = re.compile(
    r"(?i)(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d[.,\d]*|\b(?:(?:trace|span)_?id\W{1,3})?[0-9a-f-]{16,}\b"
)


class Family:
    def __init__(
        self, spans: Sequence[Span], parent: Callable[[Span], Span | None], children: Callable[[Span], list[Span]]
    ) -> None:
        self._spans, self.parent, self._children = spans, parent, children
        self._by_trace: dict[str, dict[str, str]] = {}
        self._runs: dict[int, tuple[int, int]] = {}

    def children(self, span: Span) -> list[Span]:
        return [child for child in self._children(span) if not isinstance(child, LogEntry)]

    def values(self, span: Span, field: str) -> list[Any]:
        match field:
            case "is:incoming":
                return [self._is_incoming(span)]
            case "is:calling":
                return [meanings.is_call(span, self.children(span), self._is_incoming(span))]
            case "selfTime":
                return [uncovered(span, self.children(span))]
            case "queueTime":
                sender = self._sender(span) if meanings.TRAITS["is:consume"](span) else None
                return [max(span.start_ns - sender.end_ns, 0)] if sender else []
            case "slowness":
                return [span.duration_ns / max(self._usual[span.service, span.name], 1)]
            case "alike" | "serial":
                return [self._run(span)[field == "serial"]]
        return fields.values(span, field)

    def _is_incoming(self, span: Span) -> bool:
        parent = self.parent(span)
        return parent is None or parent.service != span.service

    def _sender(self, consumer: Span) -> Span | None:
        """The span that published its message: one that is linked to it, or else its parent."""
        sent = (self._publishes.get(key) for key in (*consumer.links, (consumer.trace_id, consumer.parent_id or "")))
        found = [*filter(None, sent), *self._sent_to.get((consumer.trace_id, consumer.span_id), ())]
        return max(found, key=lambda span: span.end_ns, default=None)

    @cached_property
    def _publishes(self) -> dict[tuple[str, str], Span]:
        return {(span.trace_id, span.span_id): span for span in filter(meanings.TRAITS["is:publish"], self._spans)}

    @cached_property
    def _sent_to(self) -> dict[tuple[str, str], list[Span]]:
        senders = defaultdict(list)
        for span in self._publishes.values():
            for link in span.links:
                senders[link].append(span)
        return senders

    @cached_property
    def _usual(self) -> dict[tuple[str, str], float]:
        times = defaultdict(list)
        for span in self._spans:
            times[span.service, span.name].append(span.duration_ns)
        return {operation: median(own) for operation, own in times.items()}

    def _run(self, span: Span) -> tuple[int, int]:
        """How many such calls its parent made, and the same again if they came one after another."""
        if id(span) not in self._runs and (parent := self.parent(span)):
            calls = defaultdict(list)
            for child in sorted(self.children(parent), key=lambda child: child.start_ns):
                calls[child.service, child.name, meanings.target(child, self.children(child))].append(child)
            for run in calls.values():
                is_serial = all(meanings.follows(*pair) for pair in pairwise(run))
                self._runs |= dict.fromkeys(map(id, run), (len(run), len(run) if is_serial else 1))
        return self._runs.get(id(span), (1, 1))

    @cached_property
    def _services(self) -> dict[str, str]:
        return {fields.service_key(service): service for service in sorted({span.service for span in self._spans})}

    def _ends(self, span: Span) -> tuple[str, str]:
        """The caller and the callee, whichever half of the call this is."""
        parent = self.parent(span)
        if parent and parent.service != span.service and not isinstance(span, LogEntry):
            return parent.service, span.service
        if span.links and span.kind == "consumer" and (sender := self._sender(span)):
            return sender.service, span.service
        answering = [child.service for child in self.children(span) if child.service != span.service]
        if span.kind in ("client", "producer") and answering:
            return span.service, min(answering)
        if named := fields.peer(span):
            return span.service, self._services.get(fields.service_key(named[0]), named[0])
        return span.service if parent or span.kind == "client" else "", min(answering, default=span.service)

    def group(self, group: str, span: Span) -> str:
        """The name of the group that a span counts towards, or nothing if it is in none."""
        match group:
            case "traces":
                return span.trace_id
            case "services":
                return span.service
            case "callers" | "callees":
                return self._ends(span)[group == "callees"]
            case "endpoints" if path := meanings.endpoint(span):
                return f"{path[:_LONGEST_NAME]} ({span.service})"
            case "spans" | "operations" | "endpoints":
                query = meanings.query_of(span) if group == "spans" else ""
                return f"{span.name[:_LONGEST_NAME]} ({span.service})" + f": {query[:_LONGEST_NAME]}" * bool(query)
            case "messages":
                said = span.name if isinstance(span, LogEntry) else meanings.complaint(span)
                return " ".join(_PARTICULAR.sub("", said[: 4 * _LONGEST_NAME]).split())[: 2 * _LONGEST_NAME]
            case "minutes":
                return f"{datetime.fromtimestamp(min(max(span.start_ns, 0), 2**63) // 10**9, UTC):%Y-%m-%d %H:%M}"
        if group.startswith("trace."):
            return self._of_traces(group.removeprefix("trace")).get(span.trace_id, "")
        found = fields.values(span, "code" if group == "codes" else group)
        return str(found[0])[:_LONGEST_NAME] if found else ""

    def _of_traces(self, field: str) -> dict[str, str]:
        """For each trace, the value on its first span that has one."""
        if field not in self._by_trace:
            latest_first = sorted(self._spans, key=lambda span: (-span.start_ns, span.span_id))
            self._by_trace[field] = {span.trace_id: own for span in latest_first if (own := self.group(field, span))}
        return self._by_trace[field]

    def traits(self, span: Span, with_kin: bool) -> set[str]:
        """What it could have in common with others. `with_kin` adds all that happened beneath it."""
        found, waiting = set[str](), [span]
        while waiting:
            found.update(_traits(own := waiting.pop()))
            waiting += [child for child in self.children(own) if child is not span] if with_kin else []
        return found


def telling(ours: Mapping[str, int], size: int, theirs: Mapping[str, int], others: int) -> tuple[str, ...]:
    """Of the traits that most of some spans have, those that best tell them from the others."""
    gains = {name: own / size - theirs.get(name, 0) / max(others, 1) for name, own in ours.items() if own >= 0.6 * size}
    best = sorted((name for name in gains if gains[name] > 0.2), key=lambda name: (-gains[name], " = " in name, name))
    return tuple(
        f"{name}, in {ours[name]:,} of {size:,}"
        + f" against {theirs.get(name, 0):,} of {others:,} others" * bool(others)
        for name in best[:_MOST_SHARED]
    )


def _traits(span: Span) -> Iterator[str]:
    yield f"service {span.service}"
    yield f"{'an error in ' * meanings.has_failed(span)}{span.name[:_LONGEST_NAME]} ({span.service})"
    if said := meanings.complaint(span):
        yield f"the message “{said[:_LONGEST_NAME]}”"
    for key, value in (*span.attributes.items(), *span.resource.items()):
        if not key.startswith(("error", "otel.", "telemetry.", "process.", "os.", t.SERVICE.removeprefix("resource."))):
            yield f"{key} = {str(value)[:_LONGEST_NAME]}"
