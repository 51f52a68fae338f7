"""Claims worth trying on a file."""

from collections import Counter
from collections.abc import Sequence

from verify_tui.schema import LogRecord

from ..rules import SpanIndex

MOST = 6
_SAMPLE = 5000  # spans: suggestions are shown as a file opens, however large it is
_GENERAL = ("Which span was slowest?", "No span has errors", "How many spans failed?", "Which services are there?")
_OF_LOGS = ("How many errors were logged?", "No warnings were logged")


def suggestions(every: SpanIndex, logs: Sequence[LogRecord]) -> list[str]:
    index = SpanIndex(every.spans[:_SAMPLE])
    spans = index.spans
    calls = Counter(
        (parent.service, span.service, span.error)
        for row, span in enumerate(spans)
        if (parent := index.parent(row)) and parent.service != span.service
    )
    claims = []
    if failure := min((span for span in spans if span.error), key=lambda span: span.duration_ns, default=None):
        claims.append(f"{failure.service} has errors")
    if calls:
        caller, callee, _ = max(calls, key=lambda call: (call[2], calls[call]))
        claims += [f"{caller} calls {callee}", f"Every call to {callee} took under 500 ms"]
        if siblings := sorted({other for by, other, _ in calls if by == caller and other != callee}):
            claims.append(f"{callee} runs before {siblings[0]}")
    elif spans:
        claims.append(f"Every {spans[0].service} span took under 500 ms")
    if logs:
        claims.append("No errors were logged")
    return [*filter(str.isprintable, claims), *(_GENERAL if spans else _OF_LOGS)][:MOST]
