"""Spans as bytes, so that a saved run can show them after their file has gone."""

import json
from collections.abc import Iterable
from dataclasses import asdict, fields

from verify_tui.schema import PlainSpan, Span, SpanEvent, StoreError

_COPIED = [field.name for field in fields(PlainSpan) if field.name not in ("events", "ok")]


def dump_spans(spans: Iterable[Span]) -> bytes:
    rows = [
        {name: getattr(span, name) for name in _COPIED}
        | {"events": [asdict(event) for event in span.events], "ok": span.status == "ok"}
        for span in spans
    ]
    return json.dumps(rows, separators=(",", ":")).encode()


def load_spans(data: bytes) -> list[Span]:
    try:
        return [
            PlainSpan(**row | {"events": [SpanEvent(**event) for event in row["events"]]}) for row in json.loads(data)
        ]
    except (ValueError, TypeError, KeyError):
        raise StoreError("The spans saved with this run are damaged.") from None
