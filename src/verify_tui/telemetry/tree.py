"""Spans in tree order."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from operator import attrgetter

from verify_tui.schema import Span


class Positions:
    """The row of each (trace id, span id). Its length is the number of distinct spans."""

    def __init__(self, spans: Sequence[Span]) -> None:
        self._spans = spans
        # Span ids are nearly always distinct on their own, and pairs take twice the time and memory.
        self._rows: dict[object, int] = dict(zip(map(attrgetter("span_id"), spans), count(), strict=False))
        self._paired = len(self._rows) < len(spans)
        if self._paired:
            self._rows = dict(zip(map(attrgetter("trace_id", "span_id"), spans), count(), strict=False))

    def __len__(self) -> int:
        return len(self._rows)

    def get(self, ids: tuple[str, str]) -> int | None:
        row = self._rows.get(ids if self._paired else ids[1])
        return row if row is not None and self._spans[row].trace_id == ids[0] else None

    def parents(self) -> list[int | None]:
        spans, key = self._spans, attrgetter("trace_id", "parent_id") if self._paired else attrgetter("parent_id")
        return [
            row if row is not None and (parent := spans[row]) is not span and parent.trace_id == span.trace_id else None
            for span, row in zip(spans, map(self._rows.get, map(key, spans)), strict=True)
        ]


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
