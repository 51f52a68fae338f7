"""Claims worth trying on a file."""

from collections import Counter
from dataclasses import replace

from verify_tui.chain import CannotDraft
from verify_tui.schema import Telemetry

from .claims import read_claim
from .grounds import TraceGrounds
from .rules import SpanIndex

MOST = 6
_SAMPLE = 5000  # spans: suggestions are shown as a file opens, however large it is
_GENERAL = ("Which span was slowest?", "No span has errors", "How many spans failed?", "Which services are there?")
_OF_LOGS = ("How many errors were logged?", "No warnings were logged")


def suggest(telemetry: Telemetry) -> list[str]:
    index = SpanIndex(telemetry.records[:_SAMPLE])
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
    if telemetry.logs:
        claims.append("No errors were logged")
    grounds = TraceGrounds([replace(telemetry, records=spans, logs=telemetry.logs[:_SAMPLE])])
    return [*(claim for claim in claims if _translates(claim, grounds)), *(_GENERAL if spans else _OF_LOGS)][:MOST]


def _translates(claim: str, grounds: TraceGrounds) -> bool:
    try:
        return claim.isprintable() and len(read_claim(claim, grounds)) == 1
    except CannotDraft:
        return False
