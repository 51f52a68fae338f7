"""Whether a planned conclusion follows from the steps that it depends on."""

import re
from collections.abc import Sequence

from verify_tui.chain import failed, passed, skipped
from verify_tui.schema import Check, Draft, Finding, Step

from ..assertions import Accepts, Calculates, Follows, Holds, Judges, Locates, Matters, NoAnswer
from ..playbooks.acceptance import meets
from ..witnesses import CODE

_METHOD = "compared it with the steps that it depends on"
_TURNED: dict[Finding, Finding] = {
    "supported": "contradicted",
    "contradicted": "supported",
    "not_addressed": "supported",
}


def check(draft: Draft, earlier: Sequence[Step]) -> Check:
    if not isinstance(draft.assertion, Follows | Locates | Judges | Accepts):
        return skipped("logic", "The step draws no conclusion from others.")
    fault = _fault(draft, [step for step in earlier if step.number in draft.depends_on])
    found = failed("logic", _METHOD, fault) if fault else passed("logic", _METHOD, "It follows from them.")
    return found.but(witness=CODE)


def _fault(draft: Draft, parents: Sequence[Step]) -> str:
    match said := draft.assertion:
        case Locates(claimed, places):
            if not any(str(places[0]) in step.claim for step in parents):
                return f"No step that it depends on names {places[0]}."
            return "" if claimed.against(places)[0] == draft.finding else "The places give another finding."
        case Accepts(accepted):
            if not (draft.answer and _is_shown(draft.answer, parents)):
                return "No step that it depends on gives that answer."
            is_met = bool(meets(draft.answer, "", accepted))
            return "" if is_met == (draft.finding == "supported") else "The answer gives another finding."
        case Judges():
            if not draft.assumptions or not set(said.steps) <= {step.number for step in parents}:
                return "A judgement must depend on the terms that it weighs, and state what it assumes."
            return ""
    findings = [finding for step in parents if (finding := _finding(step, draft))]
    if not findings and draft.answer and _is_shown(draft.answer, parents):
        findings = ["supported"]
    if not findings:
        return "No step that it depends on reaches that finding."
    return "" if draft.finding in findings else f"They find the claim {findings[0].replace('_', ' ')}."


def _finding(step: Step, conclusion: Draft) -> Finding | None:
    match said := step.assertion:
        case Holds():
            return _TURNED[said.finding] if said.turned else said.finding
        case Matters():
            return "contradicted" if said.is_material else "supported"
        case NoAnswer():
            return "not_addressed"
        case Calculates(comparisons=[comparison]) if conclusion.answer:
            return "supported" if comparison.holds else "contradicted"
    return None


def _is_shown(answer: str, parents: Sequence[Step]) -> bool:
    """Whether each item of an answer stands in these steps or in what they cite."""

    def letters(text: str) -> str:
        return "".join(filter(str.isalnum, text.lower()))

    told = [text for step in parents for text in (step.claim, getattr(step.assertion, "answer", ""))]
    shown = letters(" ".join([*told, *(piece.content for step in parents for piece in step.evidence)]))
    return all(letters(item) in shown for item in re.split(r"(?<=[;.:]) ", answer))
