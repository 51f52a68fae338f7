"""OTLP JSON. The decoder's records are the spans, so reading builds no second copy and leaves attributes as bytes."""

import json
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Annotated, Any

from msgspec import Meta, Raw, Struct, field

from verify_tui.schema import Span, SpanEvent

from . import ids

MAX_VALUE_DEPTH = 32  # of lists and maps inside one attribute; anything deeper reads as null

_Id = Annotated[str, Meta(min_length=1)]
_EMPTY = Raw(b"[]")
_KIND_NAMES = ("unspecified", "internal", "server", "client", "producer", "consumer")


def _spellings(prefix: str, names: Sequence[str]) -> dict[int | str | None, str]:
    """OTLP specifies numbers for its enums, but exports also use the names."""
    return {
        spelling: name
        for number, name in enumerate(names)
        for spelling in (number, str(number), name, name.title(), name.upper(), prefix + name.upper())
    }


_KINDS = _spellings("SPAN_KIND_", _KIND_NAMES)
_STATUSES = _spellings("STATUS_CODE_", ("unset", "ok", "error"))


class _Status(Struct, gc=False):
    code: int | str | None = 0
    message: str | None = ""


class OtlpSpan(Struct, gc=False):
    raw_trace_id: _Id = field(name="traceId")
    raw_span_id: _Id = field(name="spanId")
    raw_parent_id: str | None = field(default=None, name="parentSpanId")
    name: str = ""
    raw_kind: int | str | None = field(default=0, name="kind")
    start_ns: int = field(default=0, name="startTimeUnixNano")
    end_ns: int = field(default=0, name="endTimeUnixNano")
    raw_status: _Status | None = field(default=None, name="status")
    raw_attributes: Raw = field(default=_EMPTY, name="attributes")
    raw_events: Raw = field(default=_EMPTY, name="events")
    origin: Any = None  # its _Resource, set once the file is decoded

    @property
    def trace_id(self) -> str:
        return ids.hex_id(self.raw_trace_id, ids.TRACE_DIGITS)

    @property
    def span_id(self) -> str:
        return ids.hex_id(self.raw_span_id, ids.SPAN_DIGITS)

    @property
    def parent_id(self) -> str | None:
        return ids.parent_id(self.raw_parent_id)

    @property
    def ref(self) -> str:
        return f"trace:{self.trace_id}:{self.span_id}"

    @property
    def resource(self) -> Mapping[str, Any]:
        return _attributes(self.origin.attributes)

    @property
    def service(self) -> str:
        origin: _Resource = self.origin
        if not origin.service:
            origin.service = str(self.resource.get("service.name") or ids.UNKNOWN_SERVICE)
        return origin.service

    @property
    def kind(self) -> str:
        return _KINDS.get(self.raw_kind, "unspecified")

    @property
    def duration_ns(self) -> int:
        return self.end_ns - self.start_ns

    @property
    def status(self) -> str:
        return _STATUSES.get(self.raw_status.code, "unset") if self.raw_status else "unset"

    @property
    def error(self) -> bool:
        return self.status == "error"

    @property
    def status_message(self) -> str:
        return (self.raw_status and self.raw_status.message) or ""

    @property
    def attributes(self) -> Mapping[str, Any]:
        return _attributes(self.raw_attributes)

    @property
    def events(self) -> Sequence[SpanEvent]:
        if len(self.raw_events) <= len(_EMPTY):
            return []
        return [
            SpanEvent(
                str(event.get("name", "")), _integer(event.get("timeUnixNano")) or 0, _pairs(event.get("attributes"))
            )
            for event in _objects(_decode(bytes(self.raw_events)))
        ]


class _Resource(Struct, gc=False):
    attributes: Raw = _EMPTY
    service: str = field(default="", name=" service")  # a cache: the space keeps it apart from any key of OTLP


class _Scope(Struct, gc=False):
    spans: list[OtlpSpan] | None = None


class ResourceSpans(Struct, gc=False, rename="camel"):
    resource: _Resource | None = None
    scope_spans: list[_Scope] | None = None
    instrumentation_library_spans: list[_Scope] | None = None  # the old name, which some exports write as well


class _LogScope(Struct, gc=False, rename="camel"):
    log_records: list[Raw] | None = None


class ResourceLogs(Struct, gc=False, rename="camel"):
    scope_logs: list[_LogScope] | None = None

    def count(self) -> int:
        return sum(len(scope.log_records or ()) for scope in self.scope_logs or ())


def spans_of(blocks: Iterable[ResourceSpans]) -> list[Span]:
    spans: list[Span] = []
    for block in blocks:
        origin = block.resource or _Resource()
        for scope in block.scope_spans or block.instrumentation_library_spans or ():
            for span in scope.spans or ():
                span.origin = origin
            spans += scope.spans or ()
    return spans


def _attributes(raw: Raw) -> Mapping[str, Any]:
    return _decoded_attributes(bytes(raw))


@lru_cache(maxsize=1024)  # a rule reads several attributes of one span in a row, and resources repeat
def _decoded_attributes(data: bytes) -> Mapping[str, Any]:
    return _pairs(_decode(data))


def _decode(data: bytes) -> Any:
    """The file is known to be JSON, so this fails only on nesting or a number that is beyond any real use."""
    try:
        return json.loads(data)
    except (ValueError, RecursionError):
        return None


def _objects(items: Any) -> list[dict[str, Any]]:
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def _pairs(items: Any, depth: int = 0) -> dict[str, Any]:
    return {str(pair.get("key", "")): _value(pair.get("value"), depth) for pair in _objects(items)}


def _value(wrapped: Any, depth: int) -> Any:
    """Unwrap an AnyValue."""
    if not isinstance(wrapped, dict) or not wrapped or depth > MAX_VALUE_DEPTH:
        return None
    kind, value = next(iter(wrapped.items()))
    if kind == "intValue":
        return _integer(value)
    if not isinstance(value, dict | list):
        return value
    inner = value.get("values") if isinstance(value, dict) else None
    if kind == "arrayValue":
        return [_value(item, depth + 1) for item in _objects(inner)]
    return _pairs(inner, depth + 1)


def _integer(value: Any) -> int | None:
    try:
        return int(value)
    except (TypeError, ValueError, OverflowError):
        return None
