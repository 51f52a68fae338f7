"""What OpenTelemetry's Python console exporter prints."""

from typing import Any

from msgspec import field

from verify_tui.schema import PlainSpan, SpanEvent

from .. import ids
from ..outcomes import settled, status_of
from ..salvage import Strict
from ..times import instant_ns


class _Context(Strict):
    trace_id: str
    span_id: str
    trace_state: Any = None


class _Link(Strict):
    context: _Context
    attributes: Any = None


class _Status(Strict):
    status_code: str = ""
    description: str | None = None


class _Event(Strict):
    name: str = ""
    timestamp: str = ""
    attributes: dict[str, Any] | None = None


class Record(Strict):
    context: _Context
    name: str = ""
    kind: str = ""
    parent_id: str | None = None
    start_time: str | None = None
    end_time: str | None = None
    status: _Status = field(default_factory=_Status)
    attributes: dict[str, Any] | None = None
    events: list[_Event] | None = None
    links: list[_Link] | None = None
    resource: dict[str, Any] | None = None


def is_record(record: dict[str, Any]) -> bool:
    return isinstance(record.get("context"), dict) and "span_id" in record["context"] and "start_time" in record


def span_of(record: Record) -> PlainSpan:
    resource = record.resource or {}
    if isinstance(resource.get("attributes"), dict):  # older versions print the attributes bare
        resource = resource["attributes"]
    span = PlainSpan(
        trace_id=ids.hex_id(record.context.trace_id, ids.TRACE_DIGITS),
        span_id=ids.hex_id(record.context.span_id, ids.SPAN_DIGITS),
        parent_id=ids.parent_id(record.parent_id),
        service=str(resource.get("service.name") or ids.UNKNOWN_SERVICE),
        name=record.name,
        kind=ids.kind_of(record.kind),
        start_ns=instant_ns(record.start_time) or 0,
        end_ns=instant_ns(record.end_time) or 0,
        error=False,
        status_message=record.status.description or "",
        attributes=record.attributes or {},
        events=[SpanEvent(e.name, instant_ns(e.timestamp) or 0, e.attributes or {}) for e in record.events or ()],
        resource=resource,
        links=[ids.link(link.context.trace_id, link.context.span_id) for link in record.links or ()],
    )
    return settled(span, [status_of(record.status.status_code)])
