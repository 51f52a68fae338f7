"""Spans in tree order."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from operator import attrgetter

from verify_tui.schema import Span


def positions(spans: Sequence[Span]) -> dict[tuple[str, str], int]:
    """The row of each (trace id, span id)."""
    return dict(zip(map(attrgetter("trace_id", "span_id"), spans), count(), strict=False))


def parent_rows(spans: Sequence[Span], rows: Mapping[tuple[str, str], int]) -> list[int | None]:
    found = map(rows.get, map(attrgetter("trace_id", "parent_id"), spans))
    return [None if parent == row else parent for row, parent in enumerate(found)]


def by_trace(spans: Iterable[Span]) -> dict[str, list[Span]]:
    traces: dict[str, list[Span]] = defaultdict(list)
    for span in spans:
        traces[span.trace_id].append(span)
    return dict(traces)


def waterfall(spans: Iterable[Span]) -> list[tuple[int, Span]]:
    """Each span of one trace with its depth: parents first, siblings by start. An orphan stands at depth 0."""
    ordered = sorted(spans, key=lambda span: (span.start_ns, -span.end_ns))
    position = {span.span_id: at for at, span in enumerate(ordered)}
    children: dict[int | None, list[int]] = defaultdict(list)
    for at, span in enumerate(ordered):
        parent = position.get(span.parent_id or "")
        children[None if parent == at else parent].append(at)

    rows: list[tuple[int, Span]] = []
    seen: set[int] = set()
    # Spans whose parents form a loop are under no root, so every span gets a turn as one.
    for root in [*children[None], *range(len(ordered))]:
        stack = [(0, root)]
        while stack:
            depth, at = stack.pop()
            if at not in seen:
                seen.add(at)
                rows.append((depth, ordered[at]))
                stack += [(depth + 1, child) for child in reversed(children.get(at, ()))]
    return rows
