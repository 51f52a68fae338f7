"""The critical path of a trace: the spans that its end had to wait for."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate

from verify_tui.schema import Span

MS = 10**6


def critical_path(spans: Iterable[Span]) -> set[str]:
    """The span ids on the critical path of one trace."""
    return set(time_on_path(spans))


def time_on_path(spans: Iterable[Span]) -> dict[str, int]:
    """For each span on the path, the time in which the trace waited for it and for none of its children."""
    by_id = {span.span_id: span for span in spans}
    children: dict[str | None, list[Span]] = defaultdict(list)
    for span in by_id.values():
        parent = span.parent_id
        children[parent if parent in by_id and parent != span.span_id else None].append(span)
    if not by_id:
        return {}
    root = max(children.get(None) or by_id.values(), key=lambda span: (span.parent_id is None, span.duration_ns))
    times: dict[str, int] = {}
    stack = [(root, root.start_ns, root.end_ns)]
    while stack:
        span, start, end = stack.pop()
        if span.span_id in times:  # parents that form a loop
            continue
        own, cursor = max(end - start, 0), end
        awaited = [(*placed(child, span), child) for child in children.get(span.span_id, ()) if _awaits(span, child)]
        for began, ended, child in sorted(awaited, key=lambda each: (-min(each[1], end), each[0])):
            # Walking back from the end, the next link is the last child to finish before the one after it began.
            if began < cursor and ended > start and min(ended, end) <= cursor + min(MS, (ended - began) // 4):
                first, last, shift = max(began, start), min(ended, cursor), child.start_ns - began
                stack.append((child, first + shift, last + shift))
                own, cursor = own - (last - first), first
        times[span.span_id] = own
    return times


def _awaits(parent: Span, child: Span) -> bool:
    return child.kind != "consumer" and not (parent.kind == "producer" and child.service != parent.service)


def placed(child: Span, parent: Span) -> tuple[int, int]:
    """A child's start and end on its parent's clock. A server that lies outside its client has a skewed one."""
    slack = parent.duration_ns - child.duration_ns
    outside = child.start_ns < parent.start_ns or child.end_ns > parent.end_ns
    if outside and slack >= 0 and parent.kind == "client" and child.service != parent.service:
        return parent.start_ns + slack // 2, parent.start_ns + slack // 2 + child.duration_ns
    return child.start_ns, child.end_ns


def uncovered(span: Span, others: Iterable[Span]) -> int:
    """The time of a span during which none of the others ran."""
    cursor, end, left = span.start_ns, span.end_ns, span.duration_ns
    for began, ended in sorted(placed(other, span) for other in others):
        began, ended = max(began, cursor), min(ended, end)
        if ended > began:
            left, cursor = left - (ended - began), ended
    return max(left, 0)


class Ends:
    """For any time, the last end among those of some spans that started before it."""

    def __init__(self, spans: Iterable[Span]) -> None:
        times = sorted((span.start_ns, span.end_ns) for span in spans)
        self._starts = [start for start, _ in times]
        self._latest = [None, *accumulate((end for _, end in times), max)]

    def before(self, time: int) -> int | None:
        return self._latest[bisect_left(self._starts, time)]
