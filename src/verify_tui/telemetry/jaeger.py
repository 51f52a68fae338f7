"""The JSON that Jaeger's UI and query API export."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any

from msgspec import Meta, Struct, field

from verify_tui.schema import PlainSpan, SpanEvent

from . import ids

_Id = Annotated[str, Meta(min_length=1)]
_NS_PER_US = 1000


class _Tag(Struct, gc=False):
    key: str
    value: str | bool | int | float | None = None


class _Reference(Struct, gc=False):
    span_id: str = field(name="spanID")
    trace_id: str = field(default="", name="traceID")
    type: str = field(default="CHILD_OF", name="refType")


class _Log(Struct, gc=False):
    timestamp: int = 0
    fields: list[_Tag] | None = None


class Process(Struct, gc=False, rename="camel"):
    service_name: str = ""
    tags: list[_Tag] | None = None


class JaegerSpan(Struct, gc=False, rename="camel"):
    trace_id: _Id = field(name="traceID")
    span_id: _Id = field(name="spanID")
    start_time: int
    duration: int
    operation_name: str = ""
    references: list[_Reference] | None = None
    parent_span_id: str | None = field(default=None, name="parentSpanID")  # older exports
    tags: list[_Tag] | None = None
    logs: list[_Log] | None = None
    process_id: str = field(default="", name="processID")
    process: Process | None = None


class Trace(Struct, gc=False):
    spans: list[JaegerSpan] | None = None
    processes: dict[str, Process] | None = None


def spans_of(traces: Iterable[Trace]) -> Iterator[PlainSpan]:
    for trace in traces:
        origins = {key: _origin(process) for key, process in (trace.processes or {}).items()}  # keys are local
        for span in trace.spans or ():
            yield _convert(span, origins.get(span.process_id) or _origin(span.process or Process()))


def _origin(process: Process) -> dict[str, Any]:
    return _pairs(process.tags) | {"service.name": process.service_name or ids.UNKNOWN_SERVICE}


def _convert(span: JaegerSpan, resource: dict[str, Any]) -> PlainSpan:
    tags = _pairs(span.tags)
    trace_id = ids.hex_id(span.trace_id, ids.TRACE_DIGITS)
    status = str(tags.get("otel.status_code")).lower()
    return PlainSpan(
        trace_id=trace_id,
        span_id=ids.hex_id(span.span_id, ids.SPAN_DIGITS),
        parent_id=_parent(span, trace_id),
        service=resource["service.name"],
        name=span.operation_name,
        kind=ids.kind_of(tags.get("span.kind")),
        start_ns=span.start_time * _NS_PER_US,
        end_ns=(span.start_time + span.duration) * _NS_PER_US,
        error=status == "error" or str(tags.get("error")).lower() == "true",
        ok=status == "ok",
        status_message=str(tags.get("otel.status_description") or ""),
        attributes=tags,
        events=[_event(log) for log in span.logs or ()],
        resource=resource,
    )


def _parent(span: JaegerSpan, trace_id: str) -> str | None:
    """CHILD_OF, or else FOLLOWS_FROM: work that its originator does not wait for was still caused by it."""
    local = [
        reference
        for reference in span.references or ()
        if not reference.trace_id or ids.hex_id(reference.trace_id, ids.TRACE_DIGITS) == trace_id
    ]
    best = min(local, key=lambda reference: reference.type != "CHILD_OF", default=None)
    return ids.parent_id(best.span_id if best else span.parent_span_id)


def _event(log: _Log) -> SpanEvent:
    fields = _pairs(log.fields)
    return SpanEvent(str(fields.pop("event", None) or "log"), log.timestamp * _NS_PER_US, fields)


def _pairs(tags: list[_Tag] | None) -> dict[str, Any]:
    return {tag.key: tag.value for tag in tags or ()}
