"""How results are worded wherever they are shown. Every mark has a word beside it, so colour is never needed."""

import re
from typing import Any

from .schema import AssumptionMark, Check, Evidence, Outcome, Report, Ruling, Span, Step, Usage

VERDICT_MARKS = {"pass": "✓", "fail": "✗", "uncertain": "?", "refused": "⊘", "unfinished": "…"}
LEVEL_MARKS = {"high": "●●●", "medium": "●●○", "low": "●○○"}
CHECK_MARKS = {"passed": "✓", "failed": "✗", "skipped": "–", "unchecked": "?"}
SIDES = {"pass": "for", "fail": "against", "neutral": "neutral"}

# Terminal escapes, and the marks that reorder text on screen.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    return _CONTROL.sub("\ufffd", text.replace("\r\n", "\n"))


def one_line(text: str, width: int = 0) -> str:
    line = " ".join(printable(text).split())
    return line if not width or len(line) <= width else line[: width - 1] + "…"


def spoken(name: str) -> str:
    return name.replace("_", " ")


def verdict_of(outcome: Outcome) -> str:
    return outcome.verdict if isinstance(outcome, Report) else "refused"


def badge(outcome: Outcome) -> str:
    verdict = verdict_of(outcome)
    confidence = (
        f"  {LEVEL_MARKS[outcome.confidence]} {outcome.confidence} confidence" if isinstance(outcome, Report) else ""
    )
    return f"{VERDICT_MARKS[verdict]} {verdict.upper()}{confidence}"


def lowerings(report: Report) -> list[str]:
    reasons: dict[str, list[str]] = {}
    for downgrade in report.downgrades:
        reasons.setdefault(downgrade.to, []).append(downgrade.reason)
    return [f"Claimed {report.claimed_confidence}, lowered to {to}: {'; '.join(why)}." for to, why in reasons.items()]


def step_state(step: Step) -> str:
    """One of "stale", "failed", "unchecked" and "passed"."""
    if step.stale or not step.verification.passed:
        return "stale" if step.stale else "failed"
    return "unchecked" if any(check.result == "unchecked" for check in step.verification.checks) else "passed"


def step_mark(step: Step) -> str:
    return CHECK_MARKS.get(step_state(step), "~")


def check_line(check: Check) -> str:
    figures = f" Expected {check.expected}, got {check.actual}." if check.expected else ""
    return f"{check.name}: {check.detail}{figures}"


def assumption_state(step: Step, assumption: str) -> str:
    if assumption in step.verification.verified_assumptions:
        return "verified"
    return "refuted" if assumption in step.verification.refuted_assumptions else "unverified"


def evidence_title(evidence: Evidence) -> str:
    where = evidence.location or (evidence.ref if evidence.type in ("trace", "log", "code") else evidence.type)
    credibility = f", credibility {evidence.credibility:.2f}" if evidence.credibility < 1 else ""
    return f"{where} ({evidence.note or SIDES[evidence.supports]}{credibility})"


def trail_line(entry: Ruling | AssumptionMark) -> str:
    when = entry.when.replace("T", " ").replace("+00:00", " UTC")
    if isinstance(entry, Ruling):
        right = f" The right finding is {spoken(entry.finding)}." if entry.finding else ""
        return f"{when}: {entry.state} by {entry.who}. {entry.reason}{right}".strip()
    done = "verified" if entry.verified else "refuted"
    return f"{when}: {entry.who} {done} “{entry.assumption}” (step {entry.step}). {entry.note}".strip()


def usage_line(usage: Usage) -> str:
    tokens = usage.prompt_tokens + usage.output_tokens
    models = f", {usage.model_calls} model calls, {tokens:,} tokens" if usage.model_calls else ""
    return f"{usage.seconds:.1f} s{models}"


def span_fields(span: Span) -> dict[str, Any]:
    names = (
        "ref",
        "trace_id",
        "span_id",
        "parent_id",
        "service",
        "name",
        "kind",
        "start_ns",
        "status",
        "status_message",
    )
    return {name: getattr(span, name) for name in names} | {
        "duration_ms": span.duration_ns / 1e6,
        "attributes": dict(span.attributes),
    }
