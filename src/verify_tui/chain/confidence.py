"""How confident a step is, and the levels that people see."""

from collections.abc import Iterable, Sequence

from verify_tui.schema import Draft, Evidence, Level, Step, Verification

FAILED = 0.3
ASSUMED = 0.8
BELOW_HIGH = 0.8  # the most for a step that no second witness tested, or on which witnesses disagree
RELIABLE = 0.7
DECIDED = 0.5
LEVELS: tuple[Level, ...] = ("low", "medium", "high")


def own_confidence(verification: Verification, evidence: Iterable[Evidence]) -> float:
    """A step is as likely as its weakest check and its least credible evidence."""
    if not verification.passed:
        return FAILED
    return round(min([check.probability for check in verification.checks] + [e.credibility for e in evidence]), 3)


def is_witnessed(draft: Draft, verification: Verification) -> bool:
    """Whether a witness other than its proposer tested what the step says."""
    testers = {
        name for check in verification.checks if check.result == "passed" for name in check.witness.split(" and ")
    }
    return not draft.proposed_by or bool(testers - {"", draft.proposed_by})


def settle(step: Step, earlier: Sequence[Step]) -> Step:
    """Lower a step for its assumptions and for the steps it depends on."""
    parents = [parent for parent in earlier if parent.number in step.depends_on]
    stale = bool(step.verification.refuted_assumptions) or any(parent.stale for parent in parents)
    limits = [step.own_confidence, *(parent.confidence for parent in parents)]
    if step.open_assumptions:
        limits.append(ASSUMED)
    if stale:
        limits.append(FAILED)
    return step.but(confidence=min(limits), stale=stale)


def rests_on_failure(step: Step, steps: Sequence[Step]) -> bool:
    """Whether this step, or any that it builds on, failed its checks."""
    tainted: set[int] = set()
    for other in steps:
        if not other.verification.passed or tainted.intersection(other.depends_on):
            tainted.add(other.number)
    return step.number in tainted


def is_reliable(step: Step) -> bool:
    return step.verification.passed and step.confidence >= RELIABLE


def needs_attention(step: Step) -> bool:
    return not is_reliable(step) or bool(step.open_assumptions)


def level_of(confidence: float) -> Level:
    """The level of one step's confidence, or of a chain's."""
    return "high" if confidence >= 0.85 else "medium" if confidence >= 0.65 else "low"


def claimed_level(belief: float) -> Level:
    return "high" if belief >= 0.8 else "medium" if belief >= 0.5 else "low"
