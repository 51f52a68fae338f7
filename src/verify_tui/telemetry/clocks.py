"""Clock skew: a span that starts before the span of another service that caused it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from verify_tui.schema import Span

from .storage import as_plain

TOLERANCE_NS = 10**6  # some SDKs round their start times to a millisecond


def skewed_services(spans: Sequence[Span], parents: Sequence[int | None]) -> list[str]:
    return sorted(
        {
            span.service
            for span, parent in zip(spans, parents, strict=True)
            if parent is not None
            and span.start_ns < spans[parent].start_ns
            and _lead(span, spans[parent], 0)
            and span.service != spans[parent].service
        }
    )


def without_skew(spans: Sequence[Span], parents: Sequence[int | None]) -> list[Span]:
    """Move each such span into the middle of its caller, with its service's spans below it. No duration changes."""
    children = defaultdict(list)
    for row, parent in enumerate(parents):
        children[parent].append(row)
    moved = list(spans)
    stack = [(row, 0) for row in children[None]]
    while stack:
        row, shift = stack.pop()
        span = spans[row]
        if shift and span.start_ns and span.end_ns:
            events = [replace(event, time_ns=event.time_ns + shift) for event in span.events]
            moved[row] = replace(
                as_plain(span), start_ns=span.start_ns + shift, end_ns=span.end_ns + shift, events=events
            )
        for child in children.get(row, ()):
            stack.append((child, shift if spans[child].service == span.service else _lead(spans[child], span, shift)))
    return moved


def _lead(span: Span, caller: Span, shift: int) -> int:
    """How far to move the span, once its caller has moved by `shift`. The network is taken to be as slow each way."""
    early = caller.start_ns + shift - span.start_ns
    if early <= TOLERANCE_NS or not span.start_ns or not span.end_ns:
        return 0
    return early + max(0, caller.duration_ns - span.duration_ns) // 2
