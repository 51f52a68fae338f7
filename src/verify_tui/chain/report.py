"""From settled steps to a report. A pure function, so a report can be recomputed when an assumption is marked."""

from collections.abc import Sequence
from typing import Any

from verify_tui.schema import (
    Downgrade,
    Evidence,
    Finding,
    Level,
    Part,
    Question,
    Report,
    Step,
    verdict_for,
)

from .confidence import DECIDED, LEVELS, RELIABLE, claimed_level, level_of, rests_on_failure

ENOUGH_EVIDENCE = 3
_SOURCE_TYPES = ("doc", "trace", "log", "code")
_FEW = ("no piece of evidence takes a side", "one piece of evidence", "two pieces of evidence")


def build_report(question: Question, steps: Sequence[Step], limitations: list[str], parts: Sequence[str]) -> Report:
    """`parts` holds the claim of each chain."""
    audit = question.mode == "audit"
    conclusions = [steps[-1]] if audit else [step for step in steps if step.type == "conclusion"]
    own = _parts(question, steps, conclusions, parts) if len(conclusions) > 1 else []
    findings = [_audit_finding(steps)] if audit else [_finding(step, steps) for step in conclusions]
    finding = _joint_finding(findings)
    # One part that is surely false sinks the claim, whatever doubt there is about the others.
    sinking = [step for step, part in zip(conclusions, own, strict=False) if part.verdict == "fail"]
    deciding = sinking or [step for step, found in zip(conclusions, findings, strict=True) if found == finding]
    evidence = _audit_evidence(steps, finding) if audit else _gather(steps, {step.part for step in deciding})
    # The finding takes a side too, so evidence that all points the other way is a conflict.
    own_side = None if audit else {"supported": "pass", "contradicted": "fail"}.get(finding)
    conflict = {"pass", "fail"} <= {own_side, *(piece.supports for piece in evidence)}
    is_unsettled = min(step.confidence for step in steps) < DECIDED or any(part.verdict == "uncertain" for part in own)
    doubtful = conflict or (is_unsettled and not sinking)
    return Report(
        **{name: getattr(question, name) for name in Question.model_fields},
        **standing(steps, evidence, min(1.0 if step.belief is None else step.belief for step in deciding), conflict),
        verdict="uncertain" if doubtful and not audit else verdict_for(finding, question.passing),
        finding=finding,
        answer=deciding[0].answer if finding != "undecided" else None,
        asks=deciding[0].asks if len(conclusions) == 1 else "claim",
        conclusion=_audit_conclusion(steps) if audit else _conclusion(deciding, finding, conflict),
        parts=own,
        limitations=limitations,
    )


def _parts(question: Question, steps: Sequence[Step], conclusions: Sequence[Step], claims: Sequence[str]) -> list[Part]:
    chains = ([step for step in steps if step.part == conclusion.part] for conclusion in conclusions)
    reports = (build_report(question.but(passing=None), chain, ["-"], []) for chain in chains)
    return [Part(claim=claim, **_result_of(report)) for claim, report in zip(claims, reports, strict=True)]


def _result_of(report: Report) -> dict[str, Any]:
    """The fields of a part that come from the report on its steps alone."""
    fields = {name: getattr(report, name) for name in ("finding", "verdict", "confidence", "conclusion")}
    return fields | {"steps": [step.number for step in report.reasoning_steps]}


def standing(steps: Sequence[Step], evidence: list[Evidence], belief: float, conflict: bool = False) -> dict[str, Any]:
    """The fields of a report that say how far it can be relied on, and what it rests on."""
    weakest = min(steps, key=lambda step: step.confidence, default=None)
    lowest, claimed = weakest.confidence if weakest else 0.0, claimed_level(belief)
    reliability = level_of(lowest)
    pieces = count_pieces(evidence)
    caps: list[tuple[Level, str]] = [
        (reliability, f"step {weakest.number} stands at {lowest:.2f}" if weakest else "there is no step")
    ]
    if pieces < ENOUGH_EVIDENCE:
        caps.append(("medium", _FEW[pieces]))
    if conflict:
        caps.append(("low", "there is evidence on both sides"))
    downgrades = [
        Downgrade.model_validate({"from": claimed, "to": cap, "reason": reason})
        for cap, reason in caps
        if LEVELS.index(cap) < LEVELS.index(claimed)
    ]
    return {
        "confidence": min([claimed, *(cap for cap, _ in caps)], key=LEVELS.index),
        "claimed_confidence": claimed,
        "reliability": reliability,
        "chain_confidence": lowest,
        "downgrades": downgrades,
        "evidence": evidence,
        "reasoning_steps": list(steps),
        "warnings": [_warning(step) for step in steps if step.confidence < RELIABLE],
        "caveats": [f"Step {step.number} assumes: {text}" for step in steps for text in step.open_assumptions],
    }


def count_pieces(evidence: Sequence[Evidence]) -> int:
    """Distinct pieces that take a side. A quote inside another quote is a repeat."""
    sided = [piece for piece in evidence if piece.supports != "neutral" and piece.type != "step"]
    quotes = {piece.content for piece in sided if piece.type == "doc"}
    distinct_quotes = [quote for quote in quotes if not any(quote in other for other in quotes - {quote})]
    return len(distinct_quotes) + len({piece.ref for piece in sided if piece.type != "doc"})


def _finding(conclusion: Step, steps: Sequence[Step]) -> Finding:
    return "undecided" if rests_on_failure(conclusion, steps) else conclusion.finding or "undecided"


def _joint_finding(findings: Sequence[Finding]) -> Finding:
    """One contradicted part sinks a compound claim, and only support for all of them carries it."""
    order: tuple[Finding, ...] = ("contradicted", "undecided", "not_addressed", "supported")
    return min(findings, key=order.index)


def _conclusion(deciding: Sequence[Step], finding: Finding, conflict: bool) -> str:
    if finding == "undecided" and deciding[0].finding != "undecided":
        return "No conclusion stands, because the chain rests on a step that failed its checks."
    text = " ".join(step.claim for step in deciding)
    if any(step.stale for step in deciding):
        return f"This rests on a refuted assumption: {text}"
    if conflict:
        return f"The evidence conflicts. On one side: {text}"
    doubtful = finding in ("supported", "contradicted") and min(step.confidence for step in deciding) < DECIDED
    return f"Too doubtful to rely on. The best reading: {text}" if doubtful else text


def _gather(steps: Sequence[Step], deciding_parts: set[int]) -> list[Evidence]:
    """Each piece once, most decisive first: those that take a side, and of those the source's own words."""
    gathered: dict[str, Evidence] = {}
    for step in steps:
        for piece in step.evidence:
            if piece.supports != "neutral" and not step.verification.passed:
                piece = piece.but(supports="neutral", note=f"cited by step {step.number}, which failed")
            elif piece.supports != "neutral" and step.part not in deciding_parts:
                piece = piece.but(supports="neutral", note="about a part of the claim that does not decide it")
            # A later step may label what an earlier one only found, or say why it no longer counts.
            if piece.type != "step" and (piece.ref not in gathered or piece.supports != "neutral" or piece.note):
                gathered[piece.ref] = piece
    return sorted(gathered.values(), key=lambda piece: (piece.supports == "neutral", piece.type not in _SOURCE_TYPES))


def _warning(step: Step) -> str:
    if step.stale:
        return f"Step {step.number} is stale: it rests on a refuted assumption."
    if not step.verification.passed:
        return f"Step {step.number} failed the {' and '.join(step.verification.failed_checks)} check."
    return f"Step {step.number} has confidence {step.confidence:.2f}."


def _unchecked(steps: Sequence[Step]) -> list[Step]:
    return [step for step in steps if step.stale or any(c.result == "unchecked" for c in step.verification.checks)]


def _audit_finding(steps: Sequence[Step]) -> Finding:
    if not all(step.verification.passed for step in steps):
        return "contradicted"
    return "undecided" if _unchecked(steps) else "supported"


def _audit_conclusion(steps: Sequence[Step]) -> str:
    for step in steps:
        for check in step.verification.checks:
            if check.result == "failed":
                return f"The chain breaks at step {step.number}. {check.detail}"
    if doubtful := _unchecked(steps):
        return f"No step failed, but step {doubtful[0].number} could not be checked."
    return f"All {len(steps)} steps stand."


def _audit_evidence(steps: Sequence[Step], finding: Finding) -> list[Evidence]:
    """An audit's claim is that the chain is sound, so a failed check is evidence against it."""
    failures = [
        Evidence(type="rule", ref=f"check:{step.number}:{check.name}", content=check.detail, supports="fail")
        for step in steps
        for check in step.verification.checks
        if check.result == "failed"
    ]
    side = "pass" if finding == "supported" else "neutral"
    failed_first = sorted(steps, key=lambda step: step.verification.passed)
    return failures + [piece.but(supports=side, note="") for piece in _gather(failed_first, set())]
