"""JSON that is a run of records, each a span or a log line."""

from collections.abc import Iterator
from typing import Any

import msgspec

from verify_tui.schema import InputError, LogRecord, PlainSpan, Span, Telemetry

from . import console, flat_logs, zipkin

_WRAPPERS = ("hits", "_source", "data", "logs", "records", "results")
_MAX_WRAPPERS = 6


def read_records(name: str, utf8: bytes | bytearray) -> Telemetry:
    halves: list[PlainSpan] = []
    printed: list[Span] = []
    logs: list[LogRecord] = []
    unread = 0
    for number, record in enumerate(_records(msgspec.json.Decoder().decode_lines(utf8)), 1):
        try:
            if zipkin.is_record(record):
                halves.append(zipkin.span_of(record))
            elif console.is_record(record):
                printed.append(console.span_of(record))
            elif flat_logs.is_log(tuple(flat_logs.flattened(record))):
                logs.append(flat_logs.log_of(record, number))
            else:
                unread += 1
        except (msgspec.ValidationError, ValueError) as error:
            raise InputError(f"{name}, record {number}, is not a valid span: {error}.") from None

    spans = zipkin.separate_halves(halves)
    counts = (
        (sum(zipkin.recorded_id(s) != s.span_id for s in spans), "Receivers that share their sender's id, and that"
         " rules count as spans of their own"),
        (sum(span.start_ns == span.end_ns != 0 for span in spans), "Spans with no duration, taken as zero"),
        (unread, "Records that are neither spans nor logs, and were not read"),
    )  # fmt: skip
    notes = [f"{name}: {what}: {count:,}." for count, what in counts if count]
    formats = {"zipkin-v2": spans, "python-console": printed, "log-json": logs}
    return Telemetry(name, "+".join(f for f in formats if formats[f]), spans + printed, logs=logs, notes=notes)


def _records(value: Any, depth: int = 0) -> Iterator[dict[str, Any]]:
    """Zipkin's API nests its lists, and search engines wrap their hits."""
    if depth > 2 * _MAX_WRAPPERS:
        return
    if isinstance(value, list):
        for item in value:
            yield from _records(item, depth + 1)
    elif isinstance(value, dict):
        inner = next((value[key] for key in _WRAPPERS if isinstance(value.get(key), list | dict)), None)
        if inner is None or flat_logs.is_log(tuple(value)):
            yield value
        else:
            yield from _records(inner, depth + 1)
