"""Zipkin v2 JSON, where a call's client and server may record under one id."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from msgspec import Struct, convert

from verify_tui.schema import PlainSpan, Span, SpanEvent

from . import ids

SHARED = "zipkin.shared"
_NS_PER_US = 1000


class _Endpoint(Struct, rename="camel"):
    service_name: str | None = None


class _Annotation(Struct):
    timestamp: int = 0
    value: str = ""


class _Record(Struct, rename="camel"):
    trace_id: str
    id: str
    parent_id: str | None = None
    name: str | None = None
    kind: str | None = None
    timestamp: int | None = None
    duration: int | None = None
    local_endpoint: _Endpoint | None = None
    remote_endpoint: _Endpoint | None = None
    annotations: list[_Annotation] | None = None
    tags: dict[str, Any] | None = None
    shared: bool | None = None


def is_record(record: dict[str, Any]) -> bool:
    return "traceId" in record and "id" in record and record.keys().isdisjoint(("message", "body", "msg"))


def span_of(raw: dict[str, Any]) -> PlainSpan:
    if "binaryAnnotations" in raw:
        raise ValueError("it is in Zipkin's v1 format, so export it from /api/v2")
    record = convert(raw, _Record, strict=False)
    tags = dict(record.tags or {})
    if record.remote_endpoint and record.remote_endpoint.service_name:
        tags.setdefault("peer.service", record.remote_endpoint.service_name)
    if record.shared:
        tags[SHARED] = True
    service = (record.local_endpoint and record.local_endpoint.service_name) or ids.UNKNOWN_SERVICE
    start = (record.timestamp or 0) * _NS_PER_US
    return PlainSpan(
        trace_id=ids.hex_id(record.trace_id, ids.TRACE_DIGITS),
        span_id=ids.hex_id(record.id, ids.SPAN_DIGITS),
        parent_id=ids.parent_id(record.parent_id),
        service=service,
        name=record.name or "",
        kind=ids.kind_of(record.kind),
        start_ns=start,
        end_ns=start and start + (record.duration or 0) * _NS_PER_US,
        error="error" in tags,
        ok=tags.get("otel.status_code") == "OK",
        status_message=str(tags.get("error") or ""),
        attributes=tags,
        events=[SpanEvent(note.value, note.timestamp * _NS_PER_US, {}) for note in record.annotations or ()],
        resource={"service.name": service},
    )


def recorded_id(span: Span) -> str:
    """The id in the file, without the suffix that `separate_halves` gives."""
    return span.span_id.partition("-")[0]


def separate_halves(records: Sequence[Span]) -> list[Span]:
    """Each receiver that shares its sender's id becomes the sender's child, with the id ID-1, ID-2 and so on.

    A late fragment is merged into its record. Spans of other formats pass through.
    """
    groups: dict[str, list[PlainSpan]] = defaultdict(list)
    for span in records:
        if isinstance(span, PlainSpan):
            groups[span.ref].append(span)
    spans: list[PlainSpan] = []
    receivers: dict[tuple[str, str | None, str], list[PlainSpan]] = defaultdict(list)
    for group in groups.values():
        first, *rest = sorted(_merged(group), key=_receives)
        spans.append(first)
        for number, half in enumerate(rest, 1):
            if _receives(half):
                parent = first.parent_id if _receives(first) else first.span_id
                half = replace(half, span_id=f"{half.span_id}-{number}", parent_id=parent)
                receivers[half.trace_id, first.span_id, half.service].append(half)
            spans.append(half)
    for at, span in enumerate(spans):
        # A child belongs to the half that its own service recorded: of several, the last to start before it.
        if (halves := receivers.get((span.trace_id, span.parent_id, span.service))) and recorded_id(
            span
        ) != span.parent_id:
            parent_half = max(halves, key=lambda half: half.start_ns if half.start_ns <= span.start_ns else -1)
            spans[at] = replace(span, parent_id=parent_half.span_id)
    return [*spans, *(span for span in records if not isinstance(span, PlainSpan))]


def _receives(span: PlainSpan) -> bool:
    return SHARED in span.attributes or span.kind in ("server", "consumer")


def _merged(group: list[PlainSpan]) -> list[PlainSpan]:
    kept: dict[tuple[str, bool, int], PlainSpan] = {}
    latest: dict[str, tuple[str, bool, int]] = {}
    for span in sorted(group, key=lambda span: not span.start_ns):
        key = span.service, _receives(span), span.start_ns
        if not span.start_ns:  # a fragment
            alike = latest.get(f"{key[1]} {span.service}") or latest.get(span.service)
            key = alike or (next(iter(kept), key) if span.service == ids.UNKNOWN_SERVICE else key)
        latest[f"{key[1]} {span.service}"] = latest[span.service] = key
        old = kept.setdefault(key, span)
        if old is not span:
            kept[key] = replace(
                old,
                name=old.name or span.name,
                parent_id=old.parent_id or span.parent_id,
                end_ns=max(old.end_ns, span.end_ns),
                error=old.error or span.error,
                status_message=old.status_message or span.status_message,
                attributes=span.attributes | old.attributes,
                events=old.events + [event for event in span.events if event not in old.events],
            )
    return list(kept.values())
