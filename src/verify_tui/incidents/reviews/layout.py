"""Traces laid out to be read: each as a line of a list, and as a waterfall."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from verify_tui.schema import LogRecord, Span
from verify_tui.telemetry import by_trace, waterfall

from ..data.gaps import is_untimed
from ..rules.meanings import has_failed, operation_of
from ..rules.paths import critical_path, uncovered


@dataclass(frozen=True)
class Trace:
    """It lasts from its first start to its last end, since asynchronous work outlives the root."""

    id: str = ""
    rows: Sequence[tuple[int, Span | LogRecord]] = ()  # each with its depth
    critical: set[str] = field(default_factory=set)
    start_ns: int = 0
    length_ns: int = 1
    own_ns: dict[str, int] = field(default_factory=dict)  # by span id: the time in which no child ran


@dataclass(frozen=True)
class TraceLine:
    id: str
    service: str
    operation: str
    start_ns: int
    length_ns: int
    spans: int
    errors: int  # failed spans
    error_logs: int


def _extent(spans: Sequence[Span]) -> tuple[int, int]:
    timed = [span for span in spans if not is_untimed(span)]
    start = min((span.start_ns for span in timed), default=0)
    return start, max((span.end_ns for span in timed), default=0) - start


class TraceBook:
    """Laying out a large trace takes a while, so a screen does it in the background."""

    def __init__(self, name: str, spans: Sequence[Span], logs: Sequence[LogRecord]) -> None:
        self.name, self.spans, self.logs = name, spans, logs
        self._laid_out: dict[str, Trace] = {}

    @cached_property
    def by_id(self) -> dict[str, list[Span]]:
        return by_trace(self.spans)

    @cached_property
    def _logs_by_trace(self) -> dict[str, list[LogRecord]]:
        found = defaultdict(list)
        for log in self.logs:
            found[log.trace_id if log.trace_id in self.by_id else ""].append(log)
        return found

    @cached_property
    def _linking(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for span in self.spans:
            for trace, target in span.links:
                found[f"trace:{trace}:{target}"].append(span.ref)
        return dict(found)

    @cached_property
    def lines(self) -> list[TraceLine]:
        def line(trace: str, spans: list[Span]) -> TraceLine:
            root = min(spans, key=lambda span: (span.parent_id is not None, span.start_ns))
            errors = sum(map(has_failed, spans)), sum(log.error for log in self._logs_by_trace.get(trace, ()))
            return TraceLine(trace, root.service, operation_of(root), *_extent(spans), len(spans), *errors)

        return [line(*pair) for pair in self.by_id.items()]

    def linked(self, span: Span) -> list[str]:
        """The refs of the spans that it links to, and of those that link to it."""
        return [*(f"trace:{trace}:{target}" for trace, target in span.links), *self._linking.get(span.ref, ())]

    def trace_of(self, ref: str) -> str:
        """The id of the trace that holds a span or a log. Logs outside any trace share the empty id."""
        trace = ref.split(":")[1]
        return trace if trace in self.by_id else ""

    def lay_out(self, trace_id: str) -> Trace:
        if trace_id not in self._laid_out:
            spans = self.by_id.get(trace_id, [])
            known, logs, children = {span.span_id for span in spans}, defaultdict(list), defaultdict(list)
            for log in sorted(self._logs_by_trace.get(trace_id, []), key=lambda log: log.time_ns):
                logs[log.span_id if log.span_id in known else None].append(log)
            for span in spans:
                children[span.parent_id].append(span)
            rows: list[tuple[int, Span | LogRecord]] = []
            for depth, span in waterfall(spans):
                rows += [(depth, span), *((depth + 1, log) for log in logs.pop(span.span_id, []))]
            rows += [(0, log) for log in logs.get(None, [])]
            own = {span.span_id: uncovered(span, children[span.span_id]) for span in spans}
            start, length = _extent(spans)
            self._laid_out[trace_id] = Trace(trace_id, rows, critical_path(spans), start, max(length, 1), own)
        return self._laid_out[trace_id]
