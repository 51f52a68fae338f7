"""A run over someone else's text: chains for each sentence, and one report on them all."""

import re
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from verify_tui.schema import (
    Event,
    Evidence,
    Finding,
    Level,
    Outcome,
    Outlined,
    Part,
    Question,
    Refusal,
    Report,
    Settled,
    Side,
    Status,
    Step,
    Verdict,
)

from .confidence import LEVELS
from .drafter import CannotDraft, Drafter
from .engine import run_chain
from .report import build_report, standing
from .verifier import Grounds

Chains = Iterable[tuple[Drafter, Grounds]]
_OTHER_FINDING: dict[Finding, Finding] = {"supported": "contradicted", "contradicted": "supported"}
_OTHER_VERDICT: dict[Verdict, Verdict] = {"pass": "fail", "fail": "pass", "uncertain": "uncertain"}
_OTHER_SIDE: dict[Side, Side] = {"pass": "fail", "fail": "pass", "neutral": "neutral"}
_NO_VERDICT = {
    "opinion": "An opinion or advice, which the source can neither bear out nor deny.",
    "no_claim": "It makes no claim.",
}
_YES_OR_NO = re.compile(r"(?:^|(?<=[.:] ))(?:Yes|No|Not addressed)\. (?=[A-Z])")  # a sentence asks nothing
_TALLIED = ("contradicted", "not_in_source", "not_checkable", "supported", "opinion")


@dataclass(frozen=True)
class Sentence:
    part: Part  # as it is written
    # Gives the part as it is read, and its chains. It is handed the list that their steps are added to, so that a
    # later chain can turn on how an earlier one ended.
    read: Callable[[Sequence[Step]], tuple[Part, Chains]]


def run_sentences(
    question: Question, sentences: Sequence[Sentence], limitations: Callable[[], list[str]]
) -> Generator[Event, None, Outcome]:
    """A chain that cannot be drafted leaves its sentence unchecked, and the others go on."""
    yield Outlined(parts=[sentence.part for sentence in sentences])
    steps: list[Step] = []
    parts: list[Part] = []
    for number, sentence in enumerate(sentences, 1):
        own: list[Step] = []
        part, chains = sentence.read(own)
        unchecked = list(part.unchecked)
        for drafter, grounds in chains:
            before = len(steps)
            try:
                yield from run_chain(drafter, grounds, steps, steps[-1].part + 1 if steps else 1)
            except CannotDraft as why:
                unchecked.append(str(why).strip())
            own += steps[before:]
        part = part.but(steps=[step.number for step in own], unchecked=unchecked)
        parts.append(_settled(question, part, steps, parts))
        yield Settled(number=number, part=parts[-1])
    if not any(part.verdict for part in parts):
        reason = "The text makes no claim: it has only headings, opinions and advice. Supply one that states facts."
        return Refusal(**dict(question), reason=reason, reasoning_steps=steps)
    return text_report(question, steps, limitations(), parts)


def sentence_report(question: Question, part: Part, steps: Sequence[Step]) -> Report | None:
    """The report on one sentence's claims as they were read. None if no chain of it reached a conclusion."""
    own = [steps[number - 1] for number in part.steps]
    conclusions = [step for step in own if step.type == "conclusion"]
    own = [step for step in own if any(step.part == last.part for last in conclusions)]
    asked = question.but(mode="check", claim=" ".join(part.read_as) or part.claim, texts=[])
    return build_report(asked, own, ["-"], [step.claim for step in conclusions]) if own else None


def _settled(question: Question, part: Part, steps: Sequence[Step], earlier: Sequence[Part]) -> Part:
    false = [n for n in part.follows_from if earlier[n - 1].verdict == "fail" or earlier[n - 1].rests_on]
    part = part.but(rests_on=false, **_result(part, sentence_report(question, part, steps)))
    if not false:
        return part
    leaning = f"It rests on sentence {' and '.join(map(str, false))}, which does not stand."
    if part.verdict == "pass":  # its own words are borne out, but its reason is not
        part = part.but(verdict="uncertain", status="not_checkable", confidence="low")
    return part.but(conclusion=f"{leaning} {part.conclusion}")


def _result(part: Part, report: Report | None) -> dict[str, Any]:
    confidence = report and _confidence(report)
    # Nobody asked about this very sentence, so a reading at low confidence is not held for or against its writer.
    is_sure = report is not None and report.verdict != "uncertain" and confidence != "low"
    is_decided = is_sure and report is not None and (report.verdict == "fail" or not part.unchecked)
    if part.kind in _NO_VERDICT and not is_decided:
        return _ending(part.kind, None, _NO_VERDICT[part.kind])
    if not report or (part.unchecked and not is_decided):
        rest = [f"Of the rest: {_YES_OR_NO.sub('', report.conclusion)}"] if report else []
        return _ending("not_checkable", "uncertain", " ".join([*dict.fromkeys(part.unchecked), *rest]))
    finding, verdict, conclusion = report.finding, report.verdict, _YES_OR_NO.sub("", report.conclusion)
    if verdict != "uncertain" and not is_sure:
        verdict, conclusion = "uncertain", f"Too doubtful to rely on. The best reading: {conclusion}"
    if part.kind == "condition":
        conclusion = {"pass": "It is met. ", "fail": "It is not met. "}.get(verdict, "") + conclusion
        finding, verdict = _OTHER_FINDING.get(finding, finding), _OTHER_VERDICT[verdict]
    status = finding if is_decided else "not_in_source" if finding == "not_addressed" else "not_checkable"
    return {
        "status": status,
        "finding": finding,
        "verdict": verdict,
        "confidence": confidence,
        "conclusion": conclusion,
    }


def _confidence(report: Report) -> Level:
    """What sinks a sentence is as sure as its own chain."""
    sinking = [one.confidence for one in report.parts if one.verdict == "fail" and one.confidence]
    return max(sinking, key=LEVELS.index, default=report.confidence)


def _ending(status: Status | str, verdict: Verdict | None, conclusion: str) -> dict[str, Any]:
    result = {"finding": "undecided", "verdict": verdict, "confidence": verdict and "low"}
    return result | {"status": status, "conclusion": conclusion}


def text_report(question: Question, steps: Sequence[Step], limitations: list[str], unsettled: Sequence[Part]) -> Report:
    """It fails if any sentence fails, is uncertain if any is, and else passes."""
    parts: list[Part] = []
    for part in unsettled:
        parts.append(_settled(question, part, steps, parts))
    order: tuple[Verdict, ...] = ("fail", "uncertain", "pass")
    verdict = next((one for one in order if any(part.verdict == one for part in parts)), order[1])
    deciding = [part for part in parts if part.verdict == verdict]
    findings = {part.finding for part in deciding}
    beliefs = [steps[number - 1].belief for part in deciding for number in part.steps]
    belief = min((one for one in beliefs if one is not None), default=1.0 if verdict != "uncertain" else 0.0)
    return Report(
        **{name: getattr(question, name) for name in Question.model_fields},
        **standing(steps, _evidence(question, parts, steps, verdict), belief),
        verdict=verdict,
        finding=findings.pop() if verdict != "uncertain" or findings == {"not_addressed"} else "undecided",
        conclusion=_conclusion(parts),
        parts=parts,
        limitations=limitations,
    )


def _evidence(question: Question, parts: Sequence[Part], steps: Sequence[Step], verdict: Verdict) -> list[Evidence]:
    """That of the sentences which decide the whole comes first. Where nothing was checked, there is only the text."""
    gathered: dict[str, Evidence] = {}
    for number, part in sorted(enumerate(parts, 1), key=lambda pair: pair[1].verdict != verdict):
        report = sentence_report(question, part, steps)
        for piece in report.evidence if report else ():
            if piece.supports != "neutral" and (part.verdict != verdict or verdict == "uncertain"):
                piece = piece.but(supports="neutral", note=f"about sentence {number}")
            elif part.kind == "condition":
                piece = piece.but(supports=_OTHER_SIDE[piece.supports])
            if piece.ref not in gathered or gathered[piece.ref].supports == "neutral" != piece.supports:
                gathered[piece.ref] = piece
    unchecked = [
        Evidence(type="doc", ref=one.ref, content=one.claim, note="not checked") for one in parts if one.verdict
    ]
    return sorted(gathered.values(), key=lambda piece: piece.supports == "neutral") or unchecked


def _conclusion(parts: Sequence[Part]) -> str:
    counts = Counter(part.status for part in parts)
    tally = ", ".join(
        f"{count:,} {status.replace('_', ' ').replace('in s', 'in the s')}{'s' * (status == 'opinion' and count > 1)}"
        for status in _TALLIED
        if (count := counts[status])  # type: ignore[index]
    )
    first = next(((number, part) for number, part in enumerate(parts, 1) if part.verdict == "fail"), None)
    return f"Sentences: {tally}." + (
        f" Sentence {first[0]}, “{first[1].claim}”: {first[1].conclusion}" if first else ""
    )
