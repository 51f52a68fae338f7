"""OTLP in protobuf. The bytes do not say whether they hold spans or logs, so each is tried."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from google.protobuf.message import DecodeError

from verify_tui.schema import InputError, LogRecord, PlainSpan, Span, SpanEvent, Telemetry

from . import flat_logs, ids
from .otlp import KIND_NAMES

# The fields that we read, with their numbers in opentelemetry-proto. A star marks a repeated one.
_MESSAGES = {
    "Value": "string:1:string bool:2:bool int:3:int64 double:4:double array:5:Array map:6:Pairs bytes:7:bytes",
    "Array": "values:1:*Value",
    "Pair": "key:1:string value:2:Value",
    "Pairs": "values:1:*Pair",
    "Status": "message:2:string code:3:int32",
    "Event": "time:1:fixed64 name:2:string attributes:3:*Pair",
    "Span": "trace:1:bytes span:2:bytes parent:4:bytes name:5:string kind:6:int32 start:7:fixed64 end:8:fixed64"
    " attributes:9:*Pair events:11:*Event status:15:Status",
    "Log": "time:1:fixed64 severity:2:int32 level:3:string body:5:Value attributes:6:*Pair trace:9:bytes"
    " span:10:bytes observed:11:fixed64",
}
for _signal in ("Span", "Log"):
    _MESSAGES[f"{_signal}Scope"] = f"records:2:*{_signal}"
    _MESSAGES[f"{_signal}Block"] = f"resource:1:Pairs scopes:2:*{_signal}Scope old_scopes:1000:*{_signal}Scope"
    _MESSAGES[f"{_signal}Export"] = f"blocks:1:*{_signal}Block"
_PREFIX = 4  # the collector's file exporter writes each message's length before it


def read_proto(name: str, data: bytes | bytearray) -> Telemetry:
    spans: list[Span] = []
    logs: list[LogRecord] = []
    for message in _messages(bytes(data)):
        if (found := _records("Span", message)) and all(len(r.trace) in (8, 16) and r.span for r, _ in found):
            spans += [_span(record, resource) for record, resource in found]
        elif (found := _records("Log", message)) and any(r.time or r.observed for r, _ in found):
            logs += [_log(record, resource, n) for n, (record, resource) in enumerate(found, len(logs) + 1)]
        else:
            raise InputError(f"{name} is cut off, or is not OTLP protobuf with spans or logs. Export it again.")
    return Telemetry(name, "otlp-proto", spans, logs=logs)


def _messages(data: bytes) -> Iterator[bytes]:
    if data.startswith(b"\n"):
        yield data
        return
    at = 0
    while at < len(data):
        end = at + _PREFIX + int.from_bytes(data[at : at + _PREFIX])
        yield data[at + _PREFIX : end] if end <= len(data) else b""
        at = end


def _records(signal: str, message: bytes) -> list[tuple[Any, dict[str, Any]]]:
    kind: Any = message_factory.GetMessageClass(_pool().FindMessageTypeByName(f"{signal}Export"))
    try:
        export = kind.FromString(message)
    except DecodeError:
        return []
    blocks = [(block.scopes or block.old_scopes, _pairs(block.resource.values)) for block in export.blocks]
    return [(record, resource) for scopes, resource in blocks for scope in scopes for record in scope.records]


@cache
def _pool() -> Any:
    file = descriptor_pb2.FileDescriptorProto(name="otlp.proto", syntax="proto3")
    for name, fields in _MESSAGES.items():
        message = file.message_type.add(name=name)
        for label, number, kind in (spec.split(":") for spec in fields.split()):
            field = message.field.add(name=label, number=int(number))
            field.label = field.LABEL_REPEATED if kind.startswith("*") else field.LABEL_OPTIONAL
            if kind.islower():
                field.type = getattr(field, f"TYPE_{kind.upper()}")
            else:
                field.type, field.type_name = field.TYPE_MESSAGE, "." + kind.lstrip("*")
            if name == "Value":
                field.oneof_index = 0
        if name == "Value":
            message.oneof_decl.add(name="held")
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return pool


def _pairs(pairs: Any) -> dict[str, Any]:
    return {pair.key: _value(pair.value) for pair in pairs}


def _value(value: Any) -> Any:
    """The parser has already refused deep nesting."""
    match value.WhichOneof("held"):
        case None:
            return None
        case "array":
            return [_value(item) for item in value.array.values]
        case "map":
            return _pairs(value.map.values)
        case "bytes":
            return value.bytes.hex()
        case scalar:
            return getattr(value, scalar)


def _span(record: Any, resource: dict[str, Any]) -> PlainSpan:
    return PlainSpan(
        trace_id=ids.hex_id(record.trace.hex(), ids.TRACE_DIGITS),
        span_id=ids.hex_id(record.span.hex(), ids.SPAN_DIGITS),
        parent_id=ids.parent_id(record.parent.hex()),
        service=ids.service_in(resource),
        name=record.name,
        kind=KIND_NAMES[record.kind if 0 <= record.kind < len(KIND_NAMES) else 0],
        start_ns=record.start,
        end_ns=record.end,
        error=record.status.code == 2,
        ok=record.status.code == 1,
        status_message=record.status.message,
        attributes=_pairs(record.attributes),
        events=[SpanEvent(event.name, event.time, _pairs(event.attributes)) for event in record.events],
        resource=resource,
    )


def _log(record: Any, resource: dict[str, Any], number: int) -> LogRecord:
    return flat_logs.completed(
        LogRecord(
            time_ns=record.time or record.observed,
            service=ids.service_in(resource),
            level=flat_logs.level_of(record.level, record.severity),
            body=flat_logs.text_of(_value(record.body)),
            attributes=resource | _pairs(record.attributes),
            trace_id=ids.optional_id(record.trace.hex(), ids.TRACE_DIGITS),
            span_id=ids.optional_id(record.span.hex(), ids.SPAN_DIGITS),
            number=number,
        )
    )
