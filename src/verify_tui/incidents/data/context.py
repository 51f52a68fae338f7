"""The part of a trace that is saved with a run."""

from collections import deque
from collections.abc import Collection, Sequence
from itertools import compress, count
from operator import attrgetter

from verify_tui.schema import LogRecord, Span

from ..rules import SpanIndex

MAX_CONTEXT = 200  # spans of one trace, beside the cited ones
MAX_ANCESTORS = 50
MAX_LOGS = 500  # beside the cited ones


def surroundings(index: SpanIndex, cited: Sequence[int]) -> list[Span]:
    """A small trace is kept whole. Of a large one, the cited spans, their ancestors, and the nearest kin of those."""
    kept: list[int] = []
    wanted = {index.spans[row].trace_id for row in cited}
    inside = map(wanted.__contains__, map(attrgetter("trace_id"), index.spans))
    traces = index.by_trace(compress(count(), inside)) if cited else {}
    for trace, rows in index.by_trace(cited).items():
        kept += traces[trace] if len(traces[trace]) <= MAX_CONTEXT else _nearest(index, rows)
    return [index.spans[row] for row in sorted(kept)]


def related_logs(logs: Sequence[LogRecord], cited: Sequence[LogRecord], refs: Collection[str]) -> list[LogRecord]:
    """The cited records, and others of the cited traces: first those of the cited spans, then errors."""
    traces = {ref.split(":")[1] for ref in refs if ref.startswith(("trace:", "log:"))}
    own = set(map(id, cited))
    others = [log for log in logs if log.trace_id in traces and id(log) not in own]
    others.sort(key=lambda log: (log.span_ref not in refs, not log.error))
    return sorted([*cited, *others[:MAX_LOGS]], key=lambda log: log.time_ns)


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
