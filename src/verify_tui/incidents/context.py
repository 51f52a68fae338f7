"""The part of a trace that is saved with a run."""

from collections import deque
from collections.abc import Sequence

from verify_tui.schema import Span

from .rules import SpanIndex

MAX_CONTEXT = 200  # spans of one trace, beside the cited ones
MAX_ANCESTORS = 50


def surroundings(index: SpanIndex, cited: Sequence[int]) -> list[Span]:
    """A small trace is kept whole. Of a large one, the cited spans, their ancestors, and the nearest kin of those."""
    kept: list[int] = []
    traces = index.by_trace(range(len(index.spans))) if cited else {}
    for trace, rows in index.by_trace(cited).items():
        kept += traces[trace] if len(traces[trace]) <= MAX_CONTEXT else _nearest(index, rows)
    return [index.spans[row] for row in sorted(kept)]


def _nearest(index: SpanIndex, cited: list[int]) -> set[int]:
    kept = set(cited)
    limit = len(kept) + MAX_CONTEXT
    for row in cited:
        for _ in range(MAX_ANCESTORS):
            if (parent := index.parents[row]) is None or parent in kept or len(kept) >= limit:
                break
            kept.add(row := parent)
    queue = deque([*cited, *sorted(kept.difference(cited))])
    while queue and len(kept) < limit:
        children = [child for child in index.children.get(queue.popleft(), ()) if child not in kept]
        queue += children[: limit - len(kept)]
        kept.update(children[: limit - len(kept)])
    return kept
