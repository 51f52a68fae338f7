"""The spans and logs of one run, from all its files."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from itertools import compress, count, repeat
from operator import attrgetter, is_

from verify_tui.schema import Evidence, InputError, LogRecord, Side, Span, SpanEvent, Telemetry
from verify_tui.telemetry import joined
from verify_tui.telemetry.clocks import skewed_services, without_skew
from verify_tui.telemetry.conventions import logged_exception
from verify_tui.telemetry.halves import told_apart
from verify_tui.telemetry.ids import short_id, written_id
from verify_tui.telemetry.storage import as_plain

from ..rules import SpanIndex
from ..rules.log_entries import LogEntry, as_entry
from ..rules.meanings import has_failed
from ..rules.tree import Spanset, mentions_logs
from ..wording import counted, describe, describe_log, duration, listed, printable
from .context import related_logs, surroundings
from .gaps import Gaps, is_untimed


def content_of(item: Span | LogRecord) -> str:
    return describe_log(item) if isinstance(item, LogRecord) else describe(item)


class Export:
    def __init__(self, sources: Sequence[Telemetry], trace_ids: Collection[str] = ()) -> None:
        """`trace_ids` keeps only those traces, as one session. The start of an id is enough, if it fits one trace."""
        self.sources = list(sources)
        self.label = listed([source.name for source in sources])
        spans = joined(sources)
        # The same file given twice must not double its logs.
        self.logs = [log for source in {s.sha256 or id(s): s for s in sources}.values() for log in source.logs]
        self._left_out, self.is_session = 0, False
        if trace_ids:
            known = {span.trace_id for span in spans} | {log.trace_id for log in self.logs if log.trace_id}
            wanted = {find_trace(typed, known, self.label) for typed in trace_ids}
            spans = [span for span in spans if span.trace_id in wanted]
            self.logs = [log for log in self.logs if log.trace_id in wanted]
            self._left_out, self.is_session = len(known - wanted), len(wanted) > 1
        self.index = SpanIndex(spans)
        if len(self.index.positions) < len(spans):
            self.index = SpanIndex(told_apart(spans))
        self._attach_exceptions()
        self.skewed = skewed_services(self.index.spans, self.index.parents)  # their clocks are corrected
        self.moved: dict[int, int] = {}  # how far off each row may still be
        if self.skewed:
            self.index.spans, self.moved = without_skew(self.index.spans, self.index.parents)
        self.spans = self.index.spans
        self.gaps = Gaps(self.sources, self.index, self.logs)

    def _attach_exceptions(self) -> None:
        """Current conventions write an exception as a log record, where older ones wrote an event of the span."""
        logged = [(log, thrown) for log in self.logs if log.trace_id and (thrown := logged_exception(log))]
        if not logged:
            return
        spans = list(self.index.spans)
        own = {(span.trace_id, span.service): row for row, span in reversed(list(enumerate(spans)))}
        for log, thrown in logged:
            row = self.row_at(log.span_ref or "")
            # A record that names only its trace goes to a span of its service there.
            if (row := own.get((log.trace_id or "", log.service)) if not log.span_id else row) is not None:
                spans[row] = span = as_plain(spans[row])
                span.events.append(SpanEvent("exception", log.time_ns, thrown))
        self.index.spans = spans

    @property
    def traces(self) -> set[str]:
        return self.index.distinct("trace:id")

    @cached_property
    def orphans(self) -> list[int]:
        tops = compress(count(), map(is_, self.index.parents, repeat(None)))
        return [row for row in tops if self.spans[row].parent_id]

    @cached_property
    def period(self) -> tuple[int, int]:
        """From the first start to the last end: of the spans, or else of the logs."""
        timed = [span for span in self.spans if not is_untimed(span)] if self.gaps.unsound else self.spans
        if timed:
            return min(map(attrgetter("start_ns"), timed)), max(map(attrgetter("end_ns"), timed))
        times = [log.time_ns for log in self.logs if log.time_ns and not self.spans]
        return min(times, default=0), max(times, default=0)

    @cached_property
    def failed(self) -> list[bool]:
        return list(map(has_failed, self.spans))

    def among_errors(self, spans: Spanset) -> list[int]:
        """The rows of a set that needs a failed span in the trace, so that all other traces can be left out."""
        broken = {span.trace_id for span in compress(self.spans, self.failed)}
        rows = [row for row, span in enumerate(self.spans) if span.trace_id in broken]
        return [rows[at] for at in SpanIndex([self.spans[row] for row in rows]).select(spans)]

    @cached_property
    def trace_starts(self) -> dict[str, int]:
        """0 for a trace with no time."""
        starts = dict.fromkeys(self.traces, 0)
        for span in self.spans:
            if span.start_ns > 0 and not 0 < starts[span.trace_id] <= span.start_ns:
                starts[span.trace_id] = span.start_ns
        return starts

    def split(self, since: int, until: int) -> tuple["Export", "Export"]:
        """The traces that start from one time to the other, both included, and the rest."""
        starts = self.trace_starts

        def part(is_inside: bool) -> Export:
            spans = [span for span in self.spans if (since <= starts[span.trace_id] <= until) == is_inside]
            logs = [
                log for log in self.logs if (since <= starts.get(log.trace_id or "", log.time_ns) <= until) == is_inside
            ]
            return Export([Telemetry(self.label, "", spans, logs=logs)])

        return part(True), part(False)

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

    @cached_property
    def _with_logs(self) -> SpanIndex:
        """The spans come first, so that they keep their rows."""
        return SpanIndex([*self.index.spans, *(as_entry(log, row) for row, log in enumerate(self.logs))], True)

    @cached_property
    def _log_rows(self) -> dict[str, int]:
        return {log.ref: row for row, log in enumerate(self.logs)}

    def index_for(self, node: object) -> SpanIndex:
        """Where a rule is to be evaluated."""
        return self._with_logs if mentions_logs(node) else self.index

    def row_at(self, ref: str) -> int | None:
        kind, _, ids = ref.partition(":")
        trace, _, span = ids.partition(":")
        return self.index.positions.get((trace, span)) if kind == "trace" else None

    def span_at(self, ref: str) -> Span | None:
        return None if (row := self.row_at(ref)) is None else self.index.spans[row]

    def log_at(self, ref: str) -> LogRecord | None:
        return self.logs[self._log_rows[ref]] if ref.startswith("log:") and ref in self._log_rows else None

    def at(self, ref: str) -> Span | LogRecord | None:
        return self.log_at(ref) or self.span_at(ref)

    def cite(self, item: Span | LogRecord, supports: Side = "neutral", note: str = "") -> Evidence:
        trace = f", trace {printable(short_id(item.trace_id))}" if item.trace_id else ""
        return Evidence(
            type="log" if isinstance(item, LogRecord | LogEntry) else "trace",
            ref=item.ref,
            content=content_of(item),
            supports=supports,
            location=self._source_of(item) + trace,
            note=note,
        )

    def _source_of(self, record: Span | LogRecord) -> str:
        """The name of the file that holds it."""
        own = record.record if isinstance(record, LogEntry) else record
        if isinstance(own, LogRecord):
            return next(source.name for source in self.sources if any(own is log for log in source.logs))
        having = [source for source in self.sources if source.records]
        found = (
            source
            for source in having[:-1]
            for span in source.records
            if span.trace_id == own.trace_id and own.span_id.startswith(span.span_id) and span.service == own.service
        )
        return next(found, having[-1]).name

    def context(self, refs: Iterable[str]) -> list[Span]:
        """The cited spans and those that wrote the cited logs, with enough of their traces to draw a waterfall."""
        spans = ((log.span_ref or "") if (log := self.log_at(ref)) else ref for ref in refs)
        return surroundings(self.index, [row for ref in spans if (row := self.row_at(ref)) is not None])

    def context_logs(self, refs: Iterable[str]) -> list[LogRecord]:
        """The cited log records, and others of the cited traces, in order of time."""
        cited = dict.fromkeys(refs)
        return related_logs(self.logs, [log for ref in cited if (log := self.log_at(ref))], cited)

    def limitations(self) -> list[str]:
        read = []
        if spans := self.index.spans:
            traces = counted(len(self.index.distinct("trace:id")), "trace")
            extent = f" over {duration(self.period[1] - self.period[0])}" * bool(self.period[0])
            read.append(f"{counted(len(spans), 'span')} in {traces}{extent}")
        if self.logs or not spans:
            times = [log.time_ns for log in self.logs if log.time_ns]
            extent = f" over {duration(max(times) - min(times))}" if times else ""
            read.append(counted(len(self.logs), "log record") + extent)
        notes = [
            f"This rests on {' and '.join(read)}, from {self.label}. "
            "Requests that were not sampled or exported are not covered."
        ]
        if self._left_out:
            notes.append(f"The choice of traces left out {counted(self._left_out, 'other')}.")
        if spans and (loose := sum(self.row_at(log.span_ref or "") is None for log in self.logs)):
            notes.append(f"No span that was read wrote {counted(loose, 'log record')}.")
        notes += self.gaps.limitations()
        if self.orphans:
            services = listed(sorted({self.spans[row].service for row in self.orphans}))
            notes.append(f"The parent is missing for {counted(len(self.orphans), 'span')} (in {services}).")
        if self.skewed:
            notes.append(f"Clock skew: spans of {listed(self.skewed)} lay outside their callers, and were moved.")
        return notes + [note for source in self.sources for note in source.notes]


def find_trace(typed: str, known: Collection[str], label: str) -> str:
    start = typed.strip().lower().removeprefix("0x").removeprefix("1-").replace("-", "")  # X-Ray has dashes
    if start.zfill(32) in known:
        return start.zfill(32)
    found = [trace for trace in known if start.strip("0") and written_id(trace).startswith(start)] or [
        trace for trace in known if start.strip("0") and trace.lstrip("0").startswith(start.lstrip("0"))
    ]
    if len(found) != 1:
        count = "several traces" if found else "no trace"
        raise InputError(f"{label} has {count} whose id starts with {typed!r}. Supply a full trace id.")
    return found[0]
