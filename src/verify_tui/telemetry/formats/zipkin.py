"""Zipkin v2 JSON, where a span may come in fragments, and a call's client and server may record under one id."""

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from msgspec import ValidationError

from verify_tui.schema import PlainSpan, Span, SpanEvent

from .. import ids
from ..halves import SHARED, receives, told_apart
from ..outcomes import settled, status_of
from ..salvage import Strict

_NS_PER_US = 1000
# OpenTelemetry's exporters write an event as its name, then its attributes in JSON.
_EVENT = re.compile(r'\{?"?([^"{|]{1,200}?)"?\s?[:|]\s?(?=\{)')


class _Endpoint(Strict, rename="camel"):
    service_name: str | None = None
    ipv4: Any = None
    ipv6: Any = None
    port: Any = None


class _Annotation(Strict):
    timestamp: int = 0
    value: str = ""


class Record(Strict, rename="camel"):
    trace_id: ids.Id
    id: ids.Id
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
    debug: bool | None = None


def is_record(record: dict[str, Any]) -> bool:
    if "binaryAnnotations" in record:
        raise ValidationError("it is in Zipkin's v1 format, so export it from /api/v2")
    return "traceId" in record and "id" in record and record.keys().isdisjoint(("message", "body", "msg"))


def span_of(record: Record) -> PlainSpan:
    tags = dict(record.tags or {})
    if record.remote_endpoint and record.remote_endpoint.service_name:
        tags.setdefault("peer.service", record.remote_endpoint.service_name)
    if record.shared:
        tags[SHARED] = True
    service = (record.local_endpoint and record.local_endpoint.service_name) or ids.UNKNOWN_SERVICE
    start = (record.timestamp or 0) * _NS_PER_US
    span = PlainSpan(
        trace_id=ids.hex_id(record.trace_id, ids.TRACE_DIGITS),
        span_id=ids.hex_id(record.id, ids.SPAN_DIGITS),
        parent_id=ids.parent_id(record.parent_id),
        service=service,
        name=record.name or "",
        kind=ids.kind_of(record.kind),
        start_ns=start,
        end_ns=0 if record.duration is None else start + record.duration * _NS_PER_US,
        error=False,
        status_message=str(tags.get("error") or tags.get("otel.status_description") or ""),
        attributes=tags,
        events=[_event(note) for note in record.annotations or ()],
        resource={"service.name": service},
    )
    return settled(span, ["error" if "error" in tags else status_of(tags.get("otel.status_code"))])


def _event(note: _Annotation) -> SpanEvent:
    name, attributes = note.value, {}
    if found := _EVENT.match(note.value):
        name = found[1]
        try:
            attributes = json.JSONDecoder().raw_decode(note.value, found.end())[0]
        except (ValueError, RecursionError):  # not every exporter escapes its values
            attributes = {"message": note.value[found.end() :]}
    return SpanEvent(name, note.timestamp * _NS_PER_US, attributes)


def assembled(records: Sequence[Span]) -> list[Span]:
    """Each late fragment is merged into its record, and the halves of a call are told apart."""
    groups: dict[str, list[PlainSpan]] = defaultdict(list)
    for span in records:
        if isinstance(span, PlainSpan):
            groups[span.ref].append(span)
    merged = [span for group in groups.values() for span in _merged(group)]
    return told_apart([*merged, *(span for span in records if not isinstance(span, PlainSpan))])


def _merged(group: list[PlainSpan]) -> list[PlainSpan]:
    kept: dict[tuple[str, bool, int], PlainSpan] = {}
    latest: dict[str, tuple[str, bool, int]] = {}
    for span in sorted(group, key=lambda span: not span.start_ns):
        key = span.service, receives(span), span.start_ns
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
                end_ns=old.start_ns + max(old.duration_ns, span.duration_ns),
                unknown=tuple(
                    aspect
                    for aspect in dict.fromkeys(old.unknown + span.unknown)
                    if aspect not in ("time", "duration") or (aspect in old.unknown and aspect in span.unknown)
                ),
                error=old.error or span.error,
                status_message=old.status_message or span.status_message,
                attributes=span.attributes | old.attributes,
                events=old.events + [event for event in span.events if event not in old.events],
            )
    return list(kept.values())
