"""OTLP JSON. The decoder's records are the spans, so reading builds no second copy and leaves attributes as bytes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from itertools import chain
from operator import attrgetter
from typing import Any

from msgspec import Raw, field

from verify_tui.schema import Aspect, LogRecord, Span, SpanEvent

from .. import ids
from ..omissions import Omissions
from ..outcomes import DROPPED, settle_times, status_of
from ..salvage import Strict
from .otlp_values import attributes_in, decoded, integer, objects, pairs, unwrapped

_EMPTY = Raw(b"[]")
# OTLP specifies numbers for its enums, but exports also use the names.
_KINDS: dict[int | str | None, str] = {
    spelling: name
    for number, name in enumerate(ids.KINDS)
    for spelling in (number, str(number), name, name.title(), name.upper(), f"SPAN_KIND_{name.upper()}")
}
_status_of = lru_cache(maxsize=64)(status_of)


class _Status(Strict):
    code: int | str | None = 0
    message: str | None = ""


class _Link(Strict, rename="camel"):
    trace_id: str = ""
    span_id: str = ""
    trace_state: Any = None
    attributes: Raw = _EMPTY
    dropped_attributes_count: Any = None
    flags: Any = None


# Each also makes equal strings one object, which saves a third of the memory that spans take.
_trace_id = lru_cache(maxsize=65536)(partial(ids.hex_id, digits=ids.TRACE_DIGITS))
_shared = lru_cache(maxsize=4096)(str)


class OtlpSpan(Strict):
    trace_id: ids.Id = field(name="traceId")
    span_id: ids.Id = field(name="spanId")
    parent_id: str | None = field(default=None, name="parentSpanId")
    name: str = ""
    raw_kind: int | str | None = field(default=0, name="kind")
    start_ns: int = field(default=0, name="startTimeUnixNano")
    end_ns: int = field(default=0, name="endTimeUnixNano")
    raw_status: _Status | None = field(default=None, name="status")
    raw_attributes: Raw = field(default=_EMPTY, name="attributes")
    raw_events: Raw = field(default=_EMPTY, name="events")
    raw_links: list[_Link] | None = field(default=None, name="links")
    dropped_events: int | None = field(default=0, name="droppedEventsCount")
    dropped_attributes: int | None = field(default=0, name="droppedAttributesCount")
    dropped_links: int | None = field(default=0, name="droppedLinksCount")
    trace_state: Any = field(default=None, name="traceState")
    flags: Any = None
    # These are set by its block. The space keeps them apart from any key of OTLP.
    status: str = field(default="unset", name=" status")
    service: str = field(default="", name=" service")
    raw_resource: Raw = field(default=_EMPTY, name=" resource")
    unknown: tuple[Aspect, ...] = field(default=(), name=" unknown")

    @property
    def ref(self) -> str:
        return f"trace:{self.trace_id}:{self.span_id}"

    @property
    def resource(self) -> Mapping[str, Any]:
        return attributes_in(self.raw_resource)

    @property
    def kind(self) -> str:
        return _KINDS.get(self.raw_kind, "unspecified")

    @property
    def duration_ns(self) -> int:
        return self.end_ns - self.start_ns

    @property
    def error(self) -> bool:
        return self.status == "error"

    @property
    def status_message(self) -> str:
        return (self.raw_status and self.raw_status.message) or ""

    @property
    def attributes(self) -> Mapping[str, Any]:
        return attributes_in(self.raw_attributes)

    @property
    def links(self) -> Sequence[tuple[str, str]]:
        return [ids.link(link.trace_id, link.span_id) for link in self.raw_links] if self.raw_links else ()

    @property
    def events(self) -> Sequence[SpanEvent]:
        if len(self.raw_events) <= len(_EMPTY):
            return []
        return [
            SpanEvent(str(each.get("name", "")), integer(each.get("timeUnixNano")) or 0, pairs(each.get("attributes")))
            for each in objects(decoded(bytes(self.raw_events)))
        ]


class _Resource(Strict, rename="camel"):
    attributes: Raw = _EMPTY
    dropped_attributes_count: int | None = 0
    entity_refs: Raw = _EMPTY


class _Scoped(Strict, rename="camel"):
    scope: Raw = _EMPTY
    instrumentation_library: Raw = _EMPTY
    schema_url: Raw = _EMPTY


class _Scope(_Scoped):
    spans: list[OtlpSpan] | None = None


class ResourceSpans(Strict, rename="camel"):
    schema_url: Raw = _EMPTY
    resource: _Resource | None = None
    scope_spans: list[_Scope] | None = None
    instrumentation_library_spans: list[_Scope] | None = None  # the old name, which some exports write as well

    def __post_init__(self) -> None:
        """Done as each block is decoded, so that the strings it replaces are freed before the next is read."""
        resource = self.resource.attributes if self.resource else _EMPTY
        service = ids.service_in(attributes_in(resource))
        for spans in self.lists():
            _respell_ids(spans)
            for span in spans:  # the one loop in Python that every span of a file goes through
                span.trace_id = _trace_id(span.trace_id)
                span.name = _shared(span.name)
                span.raw_resource = resource
                span.service = service
                if not span.parent_id:
                    span.parent_id = None
                if not 0 < span.start_ns <= span.end_ns:
                    settle_times(span)
                if (status := span.raw_status) is not None:
                    if status.code:
                        span.status = (known := _status_of(status.code)) or "unset"
                        span.unknown += () if known else ("status",)
                    if not status.message:
                        span.raw_status = None
                if span.dropped_events or span.dropped_attributes or span.dropped_links:
                    span.unknown += tuple(aspect for aspect in DROPPED if getattr(span, f"dropped_{aspect}"))

    def lists(self) -> list[list[OtlpSpan]]:
        return [scope.spans for scope in self.scope_spans or self.instrumentation_library_spans or () if scope.spans]


def _respell_ids(spans: list[OtlpSpan]) -> None:
    """Nearly every export already spells its ids as we do, which one test of them all together shows."""
    every = [*map(attrgetter("span_id"), spans), *filter(None, map(attrgetter("parent_id"), spans))]
    text = ",".join(every).encode(errors="replace")
    commas = b"," * (len(every) - 1)
    aligned = len(text) == 17 * len(every) - 1 and text[16::17] == commas
    if not aligned or text.translate(None, b"0123456789abcdef") != commas or "0" * 16 in every:
        for span in spans:
            span.span_id, span.parent_id = ids.hex_id(span.span_id, ids.SPAN_DIGITS), ids.parent_id(span.parent_id)


class _Log(Strict, rename="camel"):
    time_unix_nano: int | None = None
    observed_time_unix_nano: int | None = None
    severity_number: int | str | None = None
    severity_text: str | None = None
    body: Any = None
    attributes: Raw = _EMPTY
    trace_id: str | None = None
    span_id: str | None = None
    event_name: str | None = None
    dropped_attributes_count: int | None = 0
    flags: Any = None


class _LogScope(_Scoped, rename="camel"):
    log_records: list[_Log] | None = None


class ResourceLogs(Strict, rename="camel"):
    schema_url: Raw = _EMPTY
    resource: _Resource | None = None
    scope_logs: list[_LogScope] | None = None
    instrumentation_library_logs: list[_LogScope] | None = None


def spans_of(blocks: Iterable[ResourceSpans]) -> list[Span]:
    return list(chain.from_iterable(spans for block in blocks for spans in block.lists()))


def logs_of(blocks: Sequence[ResourceLogs], omissions: Omissions) -> list[LogRecord]:
    if not blocks:
        return []
    from ..levels import of_otel
    from ..log_rows import completed, text_of

    logs = []
    for number, (log, resource) in enumerate(_with_resources(blocks), 1):
        if log.dropped_attributes_count:
            omissions.add("attributes of log records were dropped before export", ("attributes",))
        record = LogRecord(
            time_ns=log.time_unix_nano or log.observed_time_unix_nano or 0,
            service=ids.service_in(resource),
            level=of_otel(log.severity_text, log.severity_number),
            body=text_of(unwrapped(log.body)),
            attributes={**resource, **attributes_in(log.attributes)},
            trace_id=ids.optional_id(log.trace_id, ids.TRACE_DIGITS),
            span_id=ids.optional_id(log.span_id, ids.SPAN_DIGITS),
            number=number,
        )
        logs.append(completed(record, log.event_name))
    return logs


def _with_resources(blocks: Iterable[ResourceLogs]) -> Iterator[tuple[_Log, Mapping[str, Any]]]:
    for block in blocks:
        resource = attributes_in(block.resource.attributes if block.resource else _EMPTY)
        for scope in block.scope_logs or block.instrumentation_library_logs or ():
            for log in scope.log_records or ():
                yield log, resource
