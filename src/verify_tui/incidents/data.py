"""The spans and logs of one run, from all its files."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from verify_tui.schema import InputError, LogRecord, Span, SpanEvent, Telemetry
from verify_tui.telemetry import joined
from verify_tui.telemetry.clocks import skewed_services, without_skew
from verify_tui.telemetry.conventions import logged_exception
from verify_tui.telemetry.halves import told_apart
from verify_tui.telemetry.storage import as_plain

from .context import related_logs, surroundings
from .coverage import Coverage
from .gaps import Gaps
from .rules import SpanIndex
from .rules.log_entries import LogEntry, as_entry
from .rules.tree import mentions_logs
from .wording import counted, duration, listed

if TYPE_CHECKING:
    from .english import Vocabulary


class TraceData:
    def __init__(self, sources: Sequence[Telemetry], trace_ids: Sequence[str] = ()) -> None:
        """`trace_ids` keeps only those traces, as one session. The start of an id is enough, if it fits one trace."""
        self.sources = list(sources)
        self.label = listed([source.name for source in sources])
        spans = joined(sources)
        # The same file given twice must not double its logs.
        self.logs = [log for source in {s.sha256 or id(s): s for s in sources}.values() for log in source.logs]
        self._left_out, self._session = 0, False
        if trace_ids:
            known = {span.trace_id for span in spans} | {log.trace_id for log in self.logs if log.trace_id}
            wanted = {find_trace(typed, known, self.label) for typed in trace_ids}
            spans = [span for span in spans if span.trace_id in wanted]
            self.logs = [log for log in self.logs if log.trace_id in wanted]
            self._left_out, self._session = len(known - wanted), len(wanted) > 1
        self.index = SpanIndex(spans)
        if len(self.index.positions) < len(spans):
            self.index = SpanIndex(told_apart(spans))
        self._attach_exceptions()
        moved: dict[int, int] = {}
        if skewed := skewed_services(self.index.spans, self.index.parents):
            self.index.spans, moved = without_skew(self.index.spans, self.index.parents)
        self.gaps = Gaps(self.sources, self.index, self.logs)
        self.coverage = Coverage(self.index, self.gaps, skewed, moved)

    def _attach_exceptions(self) -> None:
        """Current conventions write an exception as a log record, where older ones wrote an event of the span."""
        logged = [(log, thrown) for log in self.logs if log.trace_id and (thrown := logged_exception(log))]
        if not logged:
            return
        spans = list(self.index.spans)
        own = {(span.trace_id, span.service): row for row, span in reversed(list(enumerate(spans)))}
        for log, thrown in logged:
            row = self._row_at(log.span_ref or "")
            # A record that names only its trace goes to a span of its service there.
            if (row := own.get((log.trace_id or "", log.service)) if not log.span_id else row) is not None:
                spans[row] = span = as_plain(spans[row])
                span.events.append(SpanEvent("exception", log.time_ns, thrown))
        self.index.spans = spans

    @cached_property
    def vocabulary(self) -> "Vocabulary":
        from .english import Vocabulary

        return Vocabulary(self.index, self.logs, self._session)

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

    def _row_at(self, ref: str) -> int | None:
        kind, _, ids = ref.partition(":")
        trace, _, span = ids.partition(":")
        return self.index.positions.get((trace, span)) if kind == "trace" else None

    def span_at(self, ref: str) -> Span | None:
        return None if (row := self._row_at(ref)) is None else self.index.spans[row]

    def log_at(self, ref: str) -> LogRecord | None:
        return self.logs[self._log_rows[ref]] if ref.startswith("log:") and ref in self._log_rows else None

    def entry_at(self, ref: str) -> Span | None:
        """A span, or a log record as rules see it."""
        if self.log_at(ref):
            return self._with_logs.spans[len(self.index.spans) + self._log_rows[ref]]
        return self.span_at(ref)

    def source_of(self, record: Span | LogRecord) -> str:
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
        return surroundings(self.index, [row for ref in spans if (row := self._row_at(ref)) is not None])

    def context_logs(self, refs: Iterable[str]) -> list[LogRecord]:
        """The cited log records, and others of the cited traces, in order of time."""
        cited = dict.fromkeys(refs)
        return related_logs(self.logs, [log for ref in cited if (log := self.log_at(ref))], cited)

    def limitations(self) -> list[str]:
        read = []
        if spans := self.index.spans:
            traces = counted(len(self.index.distinct("trace:id")), "trace")
            read.append(f"{counted(len(spans), 'span')} in {traces} over {duration(self.coverage.extent_ns)}")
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
        if spans and (loose := sum(self._row_at(log.span_ref or "") is None for log in self.logs)):
            notes.append(f"No span that was read wrote {counted(loose, 'log record')}.")
        return notes + self.coverage.limitations() + [note for source in self.sources for note in source.notes]


def find_trace(typed: str, known: Collection[str], label: str) -> str:
    start = typed.strip().lower().removeprefix("0x")
    if start.zfill(32) in known:
        return start.zfill(32)
    found = [trace for trace in known if start.strip("0") and trace.lstrip("0").startswith(start.lstrip("0"))]
    if len(found) != 1:
        count = "several traces" if found else "no trace"
        raise InputError(f"{label} has {count} whose id starts with {typed!r}. Supply a full trace id.")
    return found[0]
