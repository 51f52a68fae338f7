"""Small invented exports, and a way to run a job."""

from itertools import count

from verify_tui.chain import run_chains
from verify_tui.schema import LogRecord, PlainSpan, Question, Telemetry

MS = 10**6
ZERO = 1_800_000_000 * 10**9  # 2027-01-15 08:00:00 UTC
_ids = count(1)


def span(parent, service, name, start, end, error=False, kind="server", **rest):
    """`parent` is a span, or None for a new trace. Times are milliseconds."""
    trace, above = (parent.trace_id, parent.span_id) if parent else (f"{next(_ids):032x}", None)
    times = ZERO + round(start * MS), ZERO + round(end * MS)
    return PlainSpan(trace, f"{next(_ids):016x}", above, service, name, kind, *times, error, **rest)


def line(writer, level, body):
    return LogRecord(writer.end_ns - MS, writer.service, level, body, {}, writer.trace_id, writer.span_id, next(_ids))


def export(*items):
    spans, logs = ([item for item in items if isinstance(item, kind)] for kind in (PlainSpan, LogRecord))
    return [Telemetry("made.json", "otlp", spans, logs=logs)]


def request(second, error="", gap=1, work=10, version="1.0"):
    """web calls pay, and fails when pay does."""
    at, failed = second * 1000, bool(error)
    root = span(None, "web", "GET /buy", at, at + work + gap + 4, failed)
    call = span(root, "web", "Charge", at + 1, at + 1 + work + gap, failed, "client")
    resource = {"service.version": version}
    return [
        root,
        call,
        span(call, "pay", "Charge", at + 1, at + 1 + work, failed, status_message=error, resource=resource),
    ]


def requests(seconds, **how):
    return [each for second in seconds for each in request(second, **how)]


def outcome(job, tamper=None):
    """`tamper` changes each draft before the verifier sees it. Without it, no step may fail."""
    drafters = [_Tampering(drafter, tamper) for drafter in job.drafters] if tamper else job.drafters
    events = run_chains(Question(id="test", claim=job.claim, sources=[]), drafters, job.grounds)
    while True:
        try:
            next(events)
        except StopIteration as stop:
            result = stop.value
            break
    assert tamper or [step for step in result.reasoning_steps if not step.verification.passed] == []
    return job.finish(result) if result.ok else result


def failed_checks(report):
    return {name for step in report.reasoning_steps for name in step.verification.failed_checks}


class _Tampering:
    def __init__(self, inner, tamper):
        self.claim, self.inner, self.tamper = inner.claim, inner, tamper

    def draft(self, steps):
        draft = self.inner.draft(steps)
        return draft and self.tamper(draft)

    def redraft(self, steps, failure):
        return None
