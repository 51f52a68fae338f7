"""The JSON that Jaeger's UI and query API export."""

from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import field

from verify_tui.schema import PlainSpan, SpanEvent

from .. import ids
from ..omissions import Omissions
from ..outcomes import error_of, in_tags, settled
from ..partial import note_partial
from ..salvage import Strict

_NS_PER_US = 1000


class _Tag(Strict):
    key: str
    value: Any = None
    type: str | None = None


class _Reference(Strict):
    span_id: str = field(name="spanID")
    trace_id: str = field(default="", name="traceID")
    type: str = field(default="CHILD_OF", name="refType")


class _Log(Strict):
    timestamp: int = 0
    fields: list[_Tag] | None = None


class Process(Strict, rename="camel"):
    service_name: str = ""
    tags: list[_Tag] | None = None


class JaegerSpan(Strict, rename="camel"):
    trace_id: ids.Id = field(name="traceID")
    span_id: ids.Id = field(name="spanID")
    start_time: int = 0
    duration: int | None = None
    operation_name: str = ""
    references: list[_Reference] | None = None
    parent_span_id: str | None = field(default=None, name="parentSpanID")  # older exports
    tags: list[_Tag] | None = None
    logs: list[_Log] | None = None
    process_id: str = field(default="", name="processID")
    process: Process | None = None
    flags: Any = None
    warnings: Any = None


class Trace(Strict):
    spans: list[JaegerSpan] | None = None
    processes: dict[str, Process] | None = None
    trace_id: Any = field(default=None, name="traceID")
    warnings: Any = None
    extra: dict[str, Any] = field(default_factory=dict, name=" extra")


def spans_of(traces: Iterable[Trace], omissions: Omissions) -> Iterator[PlainSpan]:
    for trace in traces:
        origins = {key: _origin(process) for key, process in (trace.processes or {}).items()}  # keys are local
        spans = trace.spans or []
        for warnings in filter(None, [trace.warnings, *(span.warnings for span in spans)]):
            note_partial({"warnings": warnings}, len(spans), omissions)
        note_partial(trace.extra, len(spans), omissions)
        for span in spans:
            yield _convert(span, origins.get(span.process_id) or _origin(span.process or Process()))


def _origin(process: Process) -> dict[str, Any]:
    return _pairs(process.tags) | {"service.name": process.service_name or ids.UNKNOWN_SERVICE}


def _convert(span: JaegerSpan, resource: dict[str, Any]) -> PlainSpan:
    tags = _pairs(span.tags)
    trace_id = ids.hex_id(span.trace_id, ids.TRACE_DIGITS)
    start = span.start_time * _NS_PER_US
    # CHILD_OF, or else FOLLOWS_FROM: work that its originator does not wait for was still caused by it.
    references = sorted(span.references or (), key=lambda reference: reference.type != "CHILD_OF")
    causes = [ids.link(reference.trace_id or trace_id, reference.span_id) for reference in references]
    parent = ids.parent_id(next((cause for trace, cause in causes if trace == trace_id), span.parent_span_id))
    converted = PlainSpan(
        trace_id=trace_id,
        span_id=ids.hex_id(span.span_id, ids.SPAN_DIGITS),
        parent_id=parent,
        service=resource["service.name"],
        name=span.operation_name,
        kind=ids.kind_of(tags.get("span.kind")),
        start_ns=start,
        end_ns=0 if span.duration is None else start + span.duration * _NS_PER_US,
        error=False,
        status_message=str(tags.get("otel.status_description") or ""),
        attributes=tags,
        events=[_event(log) for log in span.logs or ()],
        resource=resource,
        links=tuple(cause for cause in causes if cause != (trace_id, parent) and cause[1].strip("0")),
    )
    # A tag may be set twice.
    return settled(converted, [*in_tags(tags), *(error_of(tag.value) for tag in span.tags or () if tag.key == "error")])


def _event(log: _Log) -> SpanEvent:
    fields = _pairs(log.fields)
    return SpanEvent(str(fields.pop("event", None) or "log"), log.timestamp * _NS_PER_US, fields)


def _pairs(tags: list[_Tag] | None) -> dict[str, Any]:
    return {tag.key: tag.value for tag in tags or ()}
