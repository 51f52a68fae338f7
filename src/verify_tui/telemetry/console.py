"""What OpenTelemetry's Python console exporter prints."""

from typing import Any

from msgspec import Struct, convert, field

from verify_tui.schema import PlainSpan, SpanEvent

from . import ids
from .times import instant_ns


class _Context(Struct):
    trace_id: str
    span_id: str


class _Status(Struct):
    status_code: str = ""
    description: str | None = None


class _Event(Struct):
    name: str = ""
    timestamp: str = ""
    attributes: dict[str, Any] | None = None


class _Record(Struct):
    context: _Context
    name: str = ""
    kind: str = ""
    parent_id: str | None = None
    start_time: str | None = None
    end_time: str | None = None
    status: _Status = field(default_factory=_Status)
    attributes: dict[str, Any] | None = None
    events: list[_Event] | None = None
    resource: dict[str, Any] | None = None


def is_record(record: dict[str, Any]) -> bool:
    return isinstance(record.get("context"), dict) and "span_id" in record["context"] and "start_time" in record


def span_of(raw: dict[str, Any]) -> PlainSpan:
    record = convert(raw, _Record)
    resource = record.resource or {}
    if isinstance(resource.get("attributes"), dict):  # older versions print the attributes bare
        resource = resource["attributes"]
    status = record.status.status_code.upper()
    return PlainSpan(
        trace_id=ids.hex_id(record.context.trace_id, ids.TRACE_DIGITS),
        span_id=ids.hex_id(record.context.span_id, ids.SPAN_DIGITS),
        parent_id=ids.parent_id(record.parent_id),
        service=str(resource.get("service.name") or ids.UNKNOWN_SERVICE),
        name=record.name,
        kind=ids.kind_of(record.kind),
        start_ns=instant_ns(record.start_time) or 0,
        end_ns=instant_ns(record.end_time) or 0,
        error=status == "ERROR",
        ok=status == "OK",
        status_message=record.status.description or "",
        attributes=record.attributes or {},
        events=[SpanEvent(e.name, instant_ns(e.timestamp) or 0, e.attributes or {}) for e in record.events or ()],
        resource=resource,
    )
