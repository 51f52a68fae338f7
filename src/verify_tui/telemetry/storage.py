"""Spans and logs as bytes, so that a saved run can show them after their file has gone."""

import json
from collections.abc import Iterable
from dataclasses import asdict, fields
from typing import Any

from verify_tui.schema import LogRecord, PlainSpan, Span, SpanEvent, StoreError

_COPIED = [field.name for field in fields(PlainSpan) if field.name not in ("events", "ok")]


def as_plain(span: Span) -> PlainSpan:
    return PlainSpan(**{name: getattr(span, name) for name in _COPIED}, events=[*span.events], ok=span.status == "ok")


def dump_spans(spans: Iterable[Span]) -> bytes:
    return _dump(map(as_plain, spans))


def dump_logs(logs: Iterable[LogRecord]) -> bytes:
    return _dump(logs)


def load_spans(data: bytes) -> list[Span]:
    try:
        return [_span(row) for row in json.loads(data)]
    except (ValueError, TypeError, KeyError):
        raise StoreError("The spans saved with this run are damaged.") from None


def _span(row: dict[str, Any]) -> PlainSpan:
    span = PlainSpan(**row)
    span.events = [SpanEvent(**event) for event in row["events"]]
    span.links, span.unknown = tuple((trace, linked) for trace, linked in span.links), tuple(span.unknown)
    return span


def load_logs(data: bytes) -> list[LogRecord]:
    try:
        return [LogRecord(**row) for row in json.loads(data)]
    except (ValueError, TypeError):
        raise StoreError("The logs saved with this run are damaged.") from None


def _dump(records: Iterable[PlainSpan | LogRecord]) -> bytes:
    return json.dumps([asdict(record) for record in records], separators=(",", ":")).encode()
