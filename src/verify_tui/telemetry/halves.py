"""Spans that share an id. In Zipkin, and in whatever was converted from it, a call's two halves may."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from verify_tui.schema import PlainSpan, Span, distinct_spans

from .storage import as_plain

SHARED = "zipkin.shared"


def recorded_id(span: Span) -> str:
    """The id in the file, without the suffix that `told_apart` gives."""
    return span.span_id.partition("-")[0]


def receives(span: Span) -> bool:
    return SHARED in span.attributes or span.kind in ("server", "consumer")


def told_apart(records: Sequence[Span]) -> list[Span]:
    """Each span once, under an id of its own: ID-1, ID-2 and so on. A receiver becomes its sender's child."""
    spans = distinct_spans(records)
    counts = Counter(span.ref for span in spans)
    groups: dict[str, list[int]] = defaultdict(list)
    for at, span in enumerate(spans):
        if counts[span.ref] > 1:
            groups[span.ref].append(at)
    renamed: dict[tuple[str, str | None, str], list[PlainSpan]] = defaultdict(list)
    for group in groups.values():
        first, *rest = sorted(group, key=lambda at: receives(spans[at]))
        sender, number = spans[first], 0
        for at in rest:
            half, number = as_plain(spans[at]), number + 1
            while f"{half.ref}-{number}" in counts:
                number += 1
            half.span_id = f"{half.span_id}-{number}"
            if receives(half):
                half.parent_id = sender.parent_id if receives(sender) else sender.span_id
            if receives(half) or half.service != sender.service:
                renamed[half.trace_id, sender.span_id, half.service].append(half)
            spans[at] = half
    for at, span in enumerate(spans if renamed else ()):
        # A child belongs to the half that its own service recorded: of several, the last to start before it.
        halves = renamed.get((span.trace_id, span.parent_id, span.service))
        if halves and recorded_id(span) != span.parent_id:
            parent = max(halves, key=lambda half: half.start_ns if half.start_ns <= span.start_ns else -1)
            spans[at] = replace(as_plain(span), parent_id=parent.span_id)
    return spans
