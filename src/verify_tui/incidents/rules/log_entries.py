"""Log records as leaves of the span tree, so that every operator of a rule works on them too."""

from dataclasses import dataclass

from verify_tui.schema import LogRecord, PlainSpan


@dataclass(slots=True, kw_only=True)
class LogEntry(PlainSpan):
    record: LogRecord

    @property
    def ref(self) -> str:
        return self.record.ref


def as_entry(log: LogRecord, row: int) -> LogEntry:
    return LogEntry(
        trace_id=log.trace_id or "",
        span_id=f"log {row}",
        parent_id=log.span_id,
        service=log.service,
        name=log.body,
        kind="unspecified",
        start_ns=log.time_ns,
        end_ns=log.time_ns,
        error=log.error,
        attributes=log.attributes,
        resource=log.attributes,
        record=log,
    )
