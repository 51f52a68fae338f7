"""The lines that describe a step, a check, a piece of evidence or a ruling."""

from pathlib import PurePath
from typing import Any

from verify_tui.schema import AssumptionMark, Check, Evidence, Question, Report, Ruling, Span, Step, Usage

from .text import spoken

CHECK_MARKS = {"passed": "✓", "failed": "✗", "skipped": "–", "unchecked": "?"}
SIDES = {"pass": "for", "fail": "against", "neutral": "neutral"}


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
    witness = f" ({check.witness})" if check.witness else ""
    return f"{check.name}{witness}: {check.detail}{figures}"


def witness_line(step: Step) -> str:
    """Who proposed a step and who tested it. Empty if the run did not record them."""
    made: dict[str, list[str]] = {}
    for check in step.verification.checks:
        if check.witness and check.result in ("passed", "failed"):
            made.setdefault(check.witness, []).append(check.name)
    testers = "; ".join(f"{witness} ({', '.join(names)})" for witness, names in made.items())
    said = (("Proposed", step.proposed_by), ("Checked", testers))
    return " ".join(f"{done} by {who}." for done, who in said if who)


def rule_line(step: Step) -> str:
    """The rule that a sentence was translated into, for the step that did so."""
    rules = (piece.content for piece in step.evidence if piece.ref == f"rule:{piece.content}")
    return next((f"Rule: {rule}" for rule in rules if step.proposed_by), "")


def assumption_state(step: Step, assumption: str) -> str:
    if assumption in step.verification.verified_assumptions:
        return "verified"
    return "refuted" if assumption in step.verification.refuted_assumptions else "unverified"


def evidence_title(evidence: Evidence) -> str:
    where = evidence.location or (evidence.ref if evidence.type in ("trace", "log", "code") else evidence.type)
    credibility = f", credibility {evidence.credibility:.2f}" if evidence.credibility < 1 else ""
    return f"{where} ({evidence.note or SIDES[evidence.supports]}{credibility})"


def place_in(location: str, run: Question) -> str:
    """The clause or page of a location, with its file only if that is not the agreement itself."""
    name, _, place = location.rpartition(", page ")
    place = place.partition(", ")[2] or f"page {place}" * bool(place)
    return f"{place} of {name}" if name and name != PurePath(run.sources[0].path).name else place


def trail_line(entry: Ruling | AssumptionMark) -> str:
    when = entry.when.replace("T", " ").replace("+00:00", " UTC")
    if isinstance(entry, Ruling):
        what = f"sentence {entry.sentence} " if entry.sentence else ""
        right = f" The right finding is {spoken(entry.finding)}." if entry.finding else ""
        right += f" The right answer is {entry.answer}." if entry.answer else ""
        return f"{when}: {what}{entry.state} by {entry.who}. {entry.reason}{right}".strip()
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
    fields = {name: getattr(span, name) for name in names}
    fields |= {"type": "span", "duration_ms": span.duration_ns / 1e6, "attributes": dict(span.attributes)}
    if log := getattr(span, "record", None):  # a log line that a search found
        fields |= {"type": "log", "level": log.level, "span_id": log.span_id, "parent_id": None}
    return fields
