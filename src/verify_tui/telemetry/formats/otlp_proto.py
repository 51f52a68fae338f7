"""OTLP in protobuf. The bytes do not say whether they hold spans or logs, so each is tried."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from google.protobuf.message import DecodeError

from verify_tui.schema import RECORDS, InputError, LogRecord, NoRecords, PlainSpan, Span, SpanEvent, Telemetry

from .. import ids, levels, log_rows
from ..omissions import Omissions
from ..outcomes import DROPPED, settled, status_of
from ..packing import messages

# The fields that we read, with their numbers in opentelemetry-proto. A star marks a repeated one.
_MESSAGES = {
    "Value": "string:1:string bool:2:bool int:3:int64 double:4:double array:5:Array map:6:Pairs bytes:7:bytes",
    "Export": "blocks:1:*bytes",
    "Array": "values:1:*Value",
    "Pair": "key:1:string value:2:Value",
    "Pairs": "values:1:*Pair",
    "Status": "message:2:string code:3:int32",
    "Event": "time:1:fixed64 name:2:string attributes:3:*Pair",
    "Span": "trace:1:bytes span:2:bytes parent:4:bytes name:5:string kind:6:int32 start:7:fixed64 end:8:fixed64"
    " attributes:9:*Pair dropped_attributes:10:uint32 events:11:*Event dropped_events:12:uint32 links:13:*Link"
    " dropped_links:14:uint32 status:15:Status",
    "Link": "trace:1:bytes span:2:bytes",
    "Log": "time:1:fixed64 severity:2:int32 level:3:string body:5:Value attributes:6:*Pair trace:9:bytes"
    " span:10:bytes observed:11:fixed64 event:12:string",
    "Metric": "name:1:string gauge:5:bytes sum:7:bytes histogram:9:bytes exponential:10:bytes summary:11:bytes",
}
for _signal in ("Span", "Log", "Metric"):
    _MESSAGES[f"{_signal}Scope"] = f"records:2:*{_signal}"
    _MESSAGES[f"{_signal}Block"] = f"resource:1:Pairs scopes:2:*{_signal}Scope old_scopes:1000:*{_signal}Scope"
_NOT_OTLP = "what is not OTLP protobuf was not read"


def read_proto(data: bytes | bytearray, omissions: Omissions) -> Telemetry:
    spans: list[Span] = []
    logs: list[LogRecord] = []
    metrics = False
    for number, block in enumerate(_blocks(data, omissions), 1):
        if (found := _records("Span", block)) and any(_is_span(record) for record, _ in found):
            spans += [_span(record, resource) for record, resource in found]
        elif (found := _records("Metric", block)) and all(r.name and r.name.isprintable() for r, _ in found):
            metrics = True
            omissions.add("its metrics were not read")
        elif (found := _records("Log", block)) and any(r.time or r.observed or r.severity for r, _ in found):
            logs += [_log(record, resource, n) for n, (record, resource) in enumerate(found, len(logs) + 1)]
        elif found != []:
            omissions.add(_NOT_OTLP, RECORDS, f"block {number}")
    if not spans and not logs and (not metrics or any(gap.hides for gap in omissions.left_out())):
        raise InputError(f"{omissions.name} is cut off, or is not OTLP protobuf with spans or logs. Export it again.")
    if not spans and not logs:
        raise NoRecords.of_metrics(omissions.name)
    return Telemetry(omissions.name, "otlp-proto", spans, logs=logs)


def _is_span(record: Any) -> bool:
    """A metric's name and description stand where a span has its ids."""
    return len(record.trace) in (8, 16) and len(record.span) == 8 and bool(record.start or record.end or record.kind)


def _blocks(data: bytes | bytearray, omissions: Omissions) -> Iterator[bytes]:
    """One for each resource. Messages of different signals that are joined end to end read as one."""
    for message in [bytes(data)] if data.startswith(b"\n") else messages(data, omissions):
        if (export := _parsed("Export", message)) and export.blocks:
            yield from export.blocks
        else:
            omissions.add(_NOT_OTLP, RECORDS)


def _records(signal: str, data: bytes) -> list[tuple[Any, dict[str, Any]]] | None:
    if (block := _parsed(f"{signal}Block", data)) is None:
        return None
    resource = _pairs(block.resource.values)
    return [(record, resource) for scope in block.scopes or block.old_scopes for record in scope.records]


def _parsed(name: str, data: bytes) -> Any:
    try:
        return message_factory.GetMessageClass(_pool().FindMessageTypeByName(name)).FromString(data)
    except DecodeError:
        return None


@cache
def _pool() -> Any:
    file = descriptor_pb2.FileDescriptorProto(name="otlp.proto", syntax="proto3")
    for name, fields in _MESSAGES.items():
        message = file.message_type.add(name=name)
        for label, number, kind in (spec.split(":") for spec in fields.split()):
            field = message.field.add(name=label, number=int(number))
            field.label = field.LABEL_REPEATED if kind.startswith("*") else field.LABEL_OPTIONAL
            if kind.islower():
                field.type = getattr(field, f"TYPE_{kind.lstrip('*').upper()}")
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
    span = PlainSpan(
        trace_id=ids.hex_id(record.trace.hex(), ids.TRACE_DIGITS),
        span_id=ids.hex_id(record.span.hex(), ids.SPAN_DIGITS),
        parent_id=ids.parent_id(record.parent.hex()),
        service=ids.service_in(resource),
        name=record.name,
        kind=ids.KINDS[record.kind if 0 <= record.kind < len(ids.KINDS) else 0],
        start_ns=record.start,
        end_ns=record.end,
        error=False,
        status_message=record.status.message,
        attributes=_pairs(record.attributes),
        events=[SpanEvent(event.name, event.time, _pairs(event.attributes)) for event in record.events],
        resource=resource,
        links=tuple(ids.link(link.trace.hex(), link.span.hex()) for link in record.links),
        unknown=tuple(aspect for aspect in DROPPED if getattr(record, f"dropped_{aspect}")),
    )
    return settled(span, [status_of(record.status.code)])


def _log(record: Any, resource: dict[str, Any], number: int) -> LogRecord:
    return log_rows.completed(
        LogRecord(
            time_ns=record.time or record.observed,
            service=ids.service_in(resource),
            level=levels.of_otel(record.level, record.severity),
            body=log_rows.text_of(_value(record.body)),
            attributes=resource | _pairs(record.attributes),
            trace_id=ids.optional_id(record.trace.hex(), ids.TRACE_DIGITS),
            span_id=ids.optional_id(record.span.hex(), ids.SPAN_DIGITS),
            number=number,
        ),
        record.event,
    )
