"""The five checks. The rules that hold in every field are here; `Grounds` supplies what a field knows."""

from collections.abc import Sequence
from typing import Protocol

from verify_tui.schema import Check, CheckName, Draft, Evidence, Step, Verification

UNCHECKED = 0.45  # just under the line at which a verdict turns uncertain


class Grounds(Protocol):
    """The sources of one run, and how a step is tested against them. `earlier` is this chain's steps so far."""

    def content_at(self, ref: str) -> str | None:
        """What stands at a ref, or None if there is no such ref."""

    def check_fact(self, draft: Draft, earlier: Sequence[Step]) -> Check: ...

    def check_logic(self, draft: Draft, earlier: Sequence[Step]) -> Check: ...

    def check_calculation(self, draft: Draft, earlier: Sequence[Step]) -> Check: ...

    def check_sufficiency(self, draft: Draft, earlier: Sequence[Step]) -> Check: ...

    def limitations(self) -> list[str]:
        """What this run did not read or could not test. Never empty."""


def passed(name: CheckName, method: str, detail: str, probability: float = 1.0) -> Check:
    return Check(name=name, method=method, result="passed", detail=detail, probability=probability)


def failed(name: CheckName, method: str, detail: str, expected: str | None = None, actual: str | None = None) -> Check:
    return Check(
        name=name, method=method, result="failed", detail=detail, probability=0, expected=expected, actual=actual
    )


def skipped(name: CheckName, detail: str) -> Check:
    return Check(name=name, method="none", result="skipped", detail=detail)


def unchecked(name: CheckName, detail: str) -> Check:
    return Check(name=name, method="none", result="unchecked", detail=detail, probability=UNCHECKED)


def verify(draft: Draft, earlier: Sequence[Step], grounds: Grounds) -> tuple[Verification, list[Evidence]]:
    """Run the five checks. Also returns the evidence that really stands in the source, and what the checks found."""
    real = [evidence for evidence in draft.evidence if _stands(evidence, earlier, grounds)]
    reference = _check_reference(draft, real)
    broken_link = _check_links(draft, earlier)
    # The field's checks see real evidence and real dependencies only.
    known = {step.number for step in earlier}
    sound = draft.but(evidence=real, depends_on=[number for number in draft.depends_on if number in known])
    checks = [
        reference,
        grounds.check_fact(sound, earlier),
        broken_link or grounds.check_logic(sound, earlier),
        grounds.check_calculation(sound, earlier),
        _check_basis(sound) or grounds.check_sufficiency(sound, earlier),
    ]
    failures = [check.name for check in checks if check.result == "failed"]
    found = [piece for check in checks for piece in check.found]
    return Verification(passed=not failures, checks=checks, failed_checks=failures), real + found


def _stands(evidence: Evidence, earlier: Sequence[Step], grounds: Grounds) -> bool:
    if evidence.type == "step":
        return any(evidence.ref == f"step:{step.number}" and evidence.content == step.claim for step in earlier)
    return grounds.content_at(evidence.ref) == evidence.content and evidence.deciding in evidence.content


def _check_reference(draft: Draft, real: list[Evidence]) -> Check:
    method = "compared each quote with what stands at its ref"
    if not draft.evidence:
        return skipped("reference", "The step cites nothing.")
    # Named by position, so that an invented quote is repeated nowhere outside its attempt.
    missing = [str(position) for position, evidence in enumerate(draft.evidence, 1) if evidence not in real]
    if missing:
        return failed("reference", method, f"Citation {', '.join(missing)} does not stand in the source as quoted.")
    return passed("reference", method, "Every citation stands in the source as quoted.")


def _check_links(draft: Draft, earlier: Sequence[Step]) -> Check | None:
    method = "followed the step's dependencies"
    unknown = sorted(set(draft.depends_on) - {step.number for step in earlier})
    if unknown:
        return failed("logic", method, f"It depends on step {unknown[0]}, which does not come before it.")
    if draft.type == "conclusion" and not draft.depends_on:
        return failed("logic", method, "A conclusion must rest on earlier steps.")
    return None


def _check_basis(draft: Draft) -> Check | None:
    if draft.evidence or (draft.depends_on and draft.type != "observation"):
        return None
    gap = "a citation from the source" if draft.type == "observation" else "a citation or an earlier step"
    return failed("sufficiency", "counted what the step rests on", f"It needs {gap}, and has none.")
