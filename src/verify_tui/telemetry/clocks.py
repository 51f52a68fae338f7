"""Clock skew: a span that starts before the span of another service that caused it, or after its client has ended."""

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
            and not (caller := spans[parent]).start_ns <= span.start_ns <= caller.end_ns
            and span.service != caller.service
            and _lead(span, caller, 0)
        }
    )


def without_skew(spans: Sequence[Span], parents: Sequence[int | None]) -> tuple[list[Span], dict[int, int]]:
    """Move each such span into the middle of its caller, with its service's spans below it. No duration changes.

    Also gives, by row, how far each moved span may still be from its true time.
    """
    children = defaultdict(list)
    for row, parent in enumerate(parents):
        children[parent].append(row)
    moved, errors = list(spans), {}
    stack = [(row, 0, 0) for row in children[None]]
    while stack:
        row, shift, error = stack.pop()
        span = spans[row]
        if shift and span.start_ns and span.end_ns:
            events = [replace(event, time_ns=event.time_ns + shift) for event in span.events]
            moved[row] = replace(
                as_plain(span), start_ns=span.start_ns + shift, end_ns=span.end_ns + shift, events=events
            )
            errors[row] = error
        for child in children.get(row, ()):
            if spans[child].service == span.service:
                stack.append((child, shift, error))
            else:
                stack.append((child, _lead(spans[child], span, shift), error + _room(spans[child], span)))
    return moved, errors


def _lead(span: Span, caller: Span, shift: int) -> int:
    """How far to move the span, once its caller has moved by `shift`. The network is taken to be as slow each way."""
    if not (span.start_ns and span.end_ns and caller.start_ns):
        return 0
    early = caller.start_ns + shift - span.start_ns
    late = caller.kind == "client" and _is_late(span, caller, shift)
    return early + _room(span, caller) if early > TOLERANCE_NS or late else 0


def _is_late(span: Span, caller: Span, shift: int = 0) -> bool:
    """A caller that got its answer waited for it. One that failed may have given up first."""
    answered = span.kind == "server" and not (caller.error or caller.unknown)
    return answered and span.start_ns - caller.end_ns - shift > TOLERANCE_NS


def stragglers(spans: Sequence[Span], parents: Sequence[int | None]) -> dict[int, int]:
    """Server spans that start after a parent with no client span has ended, and by how much they may be late.

    That is a fast clock or work that nobody waited for, so they are not moved.
    """
    return {
        row: span.start_ns - spans[parent].start_ns
        for row, (span, parent) in enumerate(zip(spans, parents, strict=True))
        if parent is not None
        and spans[parent].kind == "server"
        and spans[parent].service != span.service
        and _is_late(span, spans[parent])
    }


def _room(span: Span, caller: Span) -> int:
    return max(0, caller.duration_ns - span.duration_ns) // 2
