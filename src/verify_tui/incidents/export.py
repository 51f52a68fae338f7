"""The spans and logs that one review rests on."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import UTC, datetime, timedelta
from functools import cached_property

from verify_tui.schema import Evidence, LogRecord, Side, Span, Telemetry

from .data import TraceData
from .gaps import is_untimed
from .wording import describe, describe_log, printable

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def to_ns(moment: datetime) -> int:
    """A time with no zone is UTC, as the times in exports are."""
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH) // timedelta(microseconds=1) * 1000


def clock(ns: int) -> str:
    return f"{_EPOCH + timedelta(seconds=min(max(ns, 0), 2**63) // 10**9):%Y-%m-%d %H:%M:%S} UTC"


def content_of(item: Span | LogRecord) -> str:
    return describe_log(item) if isinstance(item, LogRecord) else describe(item)


class Export:
    def __init__(self, sources: Sequence[Telemetry], trace_ids: Collection[str] = ()) -> None:
        self.sources = list(sources)
        self.data = TraceData(sources, list(trace_ids))
        self.index = self.data.index
        self.spans = self.index.spans
        self.traces = {span.trace_id for span in self.spans}
        self.logs = self.data.logs

    @cached_property
    def period(self) -> tuple[int, int]:
        timed = [span for span in self.spans if not is_untimed(span)]
        return (min(span.start_ns for span in timed), max(span.end_ns for span in timed)) if timed else (0, 0)

    @cached_property
    def logs_by_span(self) -> dict[str, list[LogRecord]]:
        """By the span's ref. A line that names only its trace goes to the first span of its service there."""
        first: dict[tuple[str | None, str], str] = {}
        loose = {log.trace_id for log in self.logs if not self.at(log.span_ref or "")}
        for span in sorted((span for span in self.spans if span.trace_id in loose), key=lambda span: span.start_ns):
            first.setdefault((span.trace_id, span.service), span.ref)
        groups = defaultdict(list)
        for log in self.logs:
            if ref := log.span_ref if self.at(log.span_ref or "") else first.get((log.trace_id, log.service)):
                groups[ref].append(log)
        return dict(groups)

    def at(self, ref: str) -> Span | LogRecord | None:
        return self.data.log_at(ref) or self.data.span_at(ref)

    def cite(self, item: Span | LogRecord, supports: Side = "neutral") -> Evidence:
        trace = f", trace {printable(item.trace_id.lstrip('0')[:8])}" if item.trace_id else ""
        return Evidence(
            type="log" if isinstance(item, LogRecord) else "trace",
            ref=item.ref,
            content=content_of(item),
            supports=supports,
            location=self.data.label + trace,
        )
