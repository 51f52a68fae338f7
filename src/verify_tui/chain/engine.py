"""Draft, verify, redraft: the loop that serves every drafter."""

from collections.abc import Generator, Sequence

from verify_tui.schema import Attempt, Draft, Drafted, Outcome, Question, Refusal, Step, Verified

from .confidence import BELOW_HIGH, is_witnessed, own_confidence, settle
from .drafter import CannotDraft, Drafter
from .report import build_report
from .verifier import Grounds, verify

MAX_STEPS = 10
MAX_REDRAFTS = 2


def run_chains(
    question: Question, drafters: Sequence[Drafter], grounds: Grounds
) -> Generator[Drafted | Verified, None, Outcome]:
    """Run one chain for each drafter, numbering the steps straight through, and return the report or refusal."""
    steps: list[Step] = []
    try:
        for part, drafter in enumerate(drafters, 1):
            yield from run_chain(drafter, grounds, steps, part, audit=question.mode == "audit")
        report = build_report(question, steps, grounds.limitations(), [drafter.claim for drafter in drafters])
        if not report.evidence:
            raise CannotDraft("No step has valid evidence. Supply a source that bears on the claim.")
    except CannotDraft as reason:
        return Refusal(**dict(question), reason=str(reason), reasoning_steps=steps)
    return report


def run_chain(
    drafter: Drafter, grounds: Grounds, steps: list[Step], part: int, audit: bool = False
) -> Generator[Drafted | Verified]:
    """Append this chain to `steps`. An audit takes every step it is given, however it ends."""
    chain: list[Step] = []
    while audit or len(chain) < MAX_STEPS:
        draft = drafter.draft(chain)
        if draft is None:
            break
        step = yield from _settle_step(draft, drafter, grounds, chain, len(steps) + 1)
        step = step.but(part=part)
        chain.append(step)
        steps.append(step)
        yield Verified(step=step)
        if step.type == "conclusion" and not audit:
            return
    if not audit:
        raise CannotDraft(
            f"No conclusion was reached in {len(chain)} steps. Supply a narrower claim that states one thing."
        )


def _settle_step(
    draft: Draft, drafter: Drafter, grounds: Grounds, chain: Sequence[Step], number: int
) -> Generator[Drafted, None, Step]:
    failures: list[Attempt] = []
    while True:
        yield Drafted(number=number, draft=draft, failed=failures.copy())
        verification, evidence = verify(draft, chain, grounds)
        if verification.passed:
            break
        failures.append(Attempt(draft=draft, verification=verification))
        another = drafter.redraft(chain, failures[-1]) if len(failures) <= MAX_REDRAFTS else None
        if another is None:
            break
        draft = another
    confidence = own_confidence(verification, evidence)
    if not is_witnessed(draft, verification):
        confidence = min(confidence, BELOW_HIGH)
    step = Step(
        **{**dict(draft), "evidence": evidence},
        number=number,
        verification=verification,
        confidence=confidence,
        own_confidence=confidence,
        attempts=failures,
    )
    return settle(step, chain)
