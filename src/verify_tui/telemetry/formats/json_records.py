"""JSON that is a run of records, each a span or a log line, in whatever a search API wraps them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, TypeVar

import msgspec

from verify_tui.schema import RECORDS, LogRecord, PlainSpan, Span, Telemetry

from .. import log_rows
from ..halves import recorded_id
from ..omissions import Omissions
from ..partial import note_partial
from ..salvage import decoder, salvaged, values_in
from ..span_rows import SpanTable
from . import console, datadog, elastic, xray, zipkin

T = TypeVar("T")
_WRAPPERS = (
    "hits",
    "_source",
    "data",
    "logs",
    "records",
    "results",
    "result",
    "events",
    "logEvents",
    "entries",
    "items",
    *("Traces", "Segments", "Spans"),  # X-Ray
    *("attributes", "trace", "traces", "orphaned", "spans", "tracerPayloads", "chunks"),  # Datadog
    "rawResponse",  # Kibana
)
_TRIPLE_QUOTED = re.compile(rb'(?s)(?<=: )"""(.*?)"""(?=,?\r?\n)')
_MAX_DEPTH = 24
_table_of = lru_cache(maxsize=256)(SpanTable)


def read_records(utf8: bytes | bytearray, omissions: Omissions) -> Telemetry:
    found: dict[str, list[Span]] = defaultdict(list)
    segments: list[PlainSpan] = []
    logs: list[LogRecord] = []
    statuses: set[bool] = set()  # whether each record of a format that may lack one has a place for a status
    if b'"_shards"' in utf8[:1000]:  # Kibana's console puts a text of several lines in triple quotes
        utf8 = _TRIPLE_QUOTED.sub(lambda text: msgspec.json.encode(text[1].decode()), utf8)
    values = [decoder(Any).decode(raw) for raw in values_in(utf8, omissions)]
    for number, record in enumerate(_records(values, omissions), 1):
        place = f"record {number}"
        try:
            if not isinstance(record, dict):
                omissions.add("what is neither a span nor a log record was not read", RECORDS, place)
            elif record.keys() == {"format", "version"}:  # what X-Ray's daemon is sent before each segment
                continue
            elif xray.is_record(record):
                segments += xray.spans_of(record)
            elif datadog.is_record(record):
                found["datadog"].append(datadog.span_of(record))
                statuses.add(datadog.has_status(record) or found["datadog"][-1].error)
                if datadog.is_found(record):
                    omissions.add("a search gives only the spans that were retained, so traces are partial", ("spans",))
            elif fields := elastic.fields_of(record):
                if isinstance(read := elastic.read_document(fields, number, omissions), LogRecord):
                    logs.append(read)
                elif read:
                    found["elastic-apm"].append(read)
            elif zipkin.is_record(record):
                found["zipkin-v2"].append(zipkin.span_of(_as(zipkin.Record, record, omissions)))
            elif console.is_record(record):
                found["python-console"].append(console.span_of(_as(console.Record, record, omissions)))
            elif log_rows.is_log(tuple(log_rows.flattened(record))):
                logs.append(log_rows.log_of(record, number, omissions))
            elif (table := _table_of(tuple(record))).holds_spans:
                found["span-json"] += filter(None, [table.span(record, place, omissions)])
                statuses.add(table.has_status)
            elif log_rows.is_log_line(tuple(record)):
                logs.append(log_rows.log_of(record, number, omissions))
            else:
                omissions.add("what is neither a span nor a log record was not read", RECORDS, place)
        except msgspec.ValidationError as error:
            omissions.add(f"a span is not valid, since {error}", RECORDS, place)

    found["x-ray"] += xray.assembled(segments)
    found["zipkin-v2"] = zipkin.assembled(found["zipkin-v2"])
    halves = sum(recorded_id(span) != span.span_id for span in found["zipkin-v2"])
    note = f"Receivers that share their sender's id, and that rules count as spans of their own: {halves:,}."
    return Telemetry(
        omissions.name,
        "+".join([name for name in found if found[name]] + ["log-json"] * bool(logs)),
        [span for spans in found.values() for span in spans],
        logs=logs,
        notes=[f"{omissions.name}: {note}"] * bool(halves),
        has_status=statuses != {False},
    )


def _as(kind: type[T], record: dict[str, Any], omissions: Omissions) -> T:
    try:
        return msgspec.convert(record, kind, strict=False)
    except msgspec.ValidationError:
        read: T = salvaged(msgspec.json.encode(record), kind, omissions)
        return read


def _records(value: Any, omissions: Omissions, depth: int = 0) -> Iterator[Any]:
    """Zipkin's API nests its lists, search engines wrap their hits, and Loki groups its lines by their labels."""
    if isinstance(value, list) and depth < _MAX_DEPTH:
        for item in value:
            yield from _records(item, omissions, depth + 1)
    elif not isinstance(value, dict) or depth >= _MAX_DEPTH or _is_record(value):
        yield value
    elif isinstance(value.get("stream"), dict) and isinstance(value.get("values"), list):
        for entry in value["values"]:
            yield value["stream"] | {"time": entry[0], "body": entry[1]} if _is_pair(entry) else entry
    elif "Document" in value:
        yield _document(value["Document"])
    elif "root_id" in value and isinstance(value.get("spans"), dict):  # Datadog's UI keys a trace's spans by id
        yield from value["spans"].values()
    elif isinstance(value.get("fields"), dict) and "processor.event" in value["fields"]:
        yield value["fields"]
    elif inner := [value[key] for key in _WRAPPERS if isinstance(value.get(key), list | dict)]:
        note_partial(value, sum(len(each) for each in inner if isinstance(each, list)), omissions)
        yield from _records(inner, omissions, depth + 1)
    else:
        yield value


def _is_record(value: dict[str, Any]) -> bool:
    keys = tuple(value)
    is_of_a_vendor = xray.is_record(value) or datadog.is_record(value) or elastic.fields_of(value)
    return bool(is_of_a_vendor or log_rows.is_log(keys) or _table_of(keys).holds_spans or console.is_record(value))


def _document(given: Any) -> Any:
    """X-Ray's API gives a segment as JSON text, and its console as an object."""
    try:
        return decoder(Any).decode(given) if isinstance(given, str) else given
    except msgspec.DecodeError:
        return given


def _is_pair(entry: object) -> bool:
    return isinstance(entry, list) and len(entry) >= 2
