"""The chain of a claim about traces: translate, select, measure, compare, conclude."""

import heapq
import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from verify_tui.chain import CannotDraft, Drafter, Job, Plan, PlannedDrafter, refuse
from verify_tui.schema import Asks, Draft, Evidence, InputError, Report, Side, Step

from .. import answers
from ..data import Export
from ..language.translation import Translation
from ..language.typed_rules import as_translation
from ..rules import NamedRule, Result, evaluate, meanings, parse_rule, show
from ..rules import tree as t
from ..rules.select import Rows
from ..verify.coverage import reservations
from ..verify.grounds import TraceGrounds
from ..verify.rule_steps import FINDINGS, Compared, Concluded, Measured, Selected, outcomes
from ..verify.translated import ANALYST, TRANSLATOR, Translated, check_translation
from ..wording import counted, noun
from .reported import Charity, as_reported

CITED = 3  # spans on each side
_WEIGHED = 10_000  # the longest of so many are cited
Diagnosing = Callable[[Translation, Step, Asks], Plan]
_YES_OR_NO = re.compile(r"(?i)(?:is|are|was|were|do|does|did|has|have|can|any)\b.*|.*[?？吗]")


def check_claim(claim: str, grounds: TraceGrounds, reading: Charity | None = None) -> Job:
    """One chain for each part. If any of the claim has no rule, one that refuses the run."""
    job = Job(claim, [], grounds)
    try:
        readings = grounds.reader.read(claim)
    except CannotDraft as refusal:
        return replace(job, drafters=[PlannedDrafter(claim, refuse(str(refusal)))])
    readings = as_reported(readings, grounds.exports[0], *reading) if reading else readings
    if not any(part.diagnosed for parts in readings for part in parts):
        return replace(job, drafters=drafters_for(claim, readings, grounds))
    from .diagnosis.asked import Asked  # loaded only for a claim that needs it

    asked = Asked(grounds)
    mode = (
        {"mode": "diagnose"} if [part.diagnosed and part.diagnosed.asks for part in readings[0]] == ["healthy"] else {}
    )
    return replace(job, drafters=drafters_for(claim, readings, grounds, asked.plan), finish=asked.finish, about=mode)


def drafters_for(
    claim: str, readings: Sequence[Sequence[Translation]], grounds: TraceGrounds, diagnosing: Diagnosing | None = None
) -> list[Drafter]:
    """A claim of one part is read in its next way if the first fails its checks."""
    first = readings[0]
    others = [parts[0] for parts in readings[1:] if len(parts) == len(first) == 1 and _is_near(parts[0], first[0])]
    return [PlannedDrafter(part.claim, _plan(claim, [part, *others], grounds, diagnosing)) for part in first]


def _is_near(other: Translation, first: Translation) -> bool:
    """A far less likely reading is seldom right, even when the first is wrong."""
    return bool(other.proposed and first.proposed and other.proposed.probability >= first.proposed.probability / 3)


def is_about(claim: str, grounds: TraceGrounds) -> bool:
    """Whether the claim has a sound reading on these traces, with each of its names found in them."""
    try:
        readings = grounds.reader.read(claim)
    except CannotDraft:
        return False
    sound = (parts for parts in readings if check_translation(parts[0], grounds.reader.models).result == "passed")
    parts = next(sound, [])
    return bool(parts) and not any(text.startswith("No service or") for part in parts for text in part.assumptions)


def plan_rule(rule: NamedRule, grounds: TraceGrounds) -> Drafter:
    translation = as_translation(rule.text, rule.rule, grounds.exports[0].index_for(rule.rule))
    return PlannedDrafter(rule.text, _plan(rule.text, [translation], grounds, None))


def rule_of(report: Report) -> str | None:
    """What the claim was translated to, one rule a line as in a rules file. None for a question."""
    cited = (piece for step in report.reasoning_steps for piece in step.evidence)
    texts = [piece.content for piece in cited if piece.ref == f"rule:{piece.content}"]
    try:
        rules = [text for text in dict.fromkeys(texts) if not t.is_question(parse_rule(text))]
    except InputError:
        return None
    return "\n".join(rules) or None


def asks_of(translation: Translation, is_question: bool) -> Asks:
    is_asked = translation.proposed and _YES_OR_NO.fullmatch(translation.claim)
    return "value" if is_question else "yes_no" if is_asked else "claim"


def _translating(translation: Translation) -> Draft:
    said, text, proposed = Translated(translation), show(translation.rule), translation.proposed
    words = {part.word.removesuffix("_requests") for part in t.nodes(translation.rule) if isinstance(part, t.Named)}
    meant = [sentence for word, sentence in meanings.STATED.items() if word in words]
    kind = "spans" if translation.diagnosed else "rule"
    return Draft(
        type="inference",
        claim=said.sentence(),
        reasoning=" ".join([f"The {kind}: {text.removeprefix('exists ') if translation.diagnosed else text}.", *meant]),
        evidence=[Evidence(type="rule", ref=f"{'about' if translation.diagnosed else 'rule'}:{text}", content=text)],
        assumptions=list(translation.assumptions),
        proposed_by="" if not proposed else ANALYST if proposed.picked else TRANSLATOR,
        assertion=said,
    )


def _plan(claim: str, readings: Sequence[Translation], grounds: TraceGrounds, diagnosing: Diagnosing | None) -> Plan:
    translated = yield map(_translating, readings)
    if not translated.verification.passed and readings[0].proposed and not _is_refuted(translated):
        raise CannotDraft(grounds.reader.refusal(claim))
    translation: Translation = translated.assertion.translation
    if translation.diagnosed and diagnosing:
        yield from diagnosing(translation, translated, asks_of(translation, not translation.diagnosed.expected))
        return
    export = grounds.exports[0]
    index, rule, steps = export.index_for(translation), translation.rule, [translated]
    asks = asks_of(translation, t.is_question(rule))

    scope = index.select(translation.scope)
    selected = Selected(figures=(len(scope), index.count_traces(scope)), translation=translation)
    draft = grounds.measure(selected, f"Selected {show(translation.scope)} from {export.label}.")
    steps.append((yield draft.but(type="observation", depends_on=[translated.number])))
    if not scope:
        nothing = Concluded(finding="not_addressed", translation=translation)
        yield grounds.infer(nothing, "There is nothing to test.", steps, asks=asks)
        return

    result = evaluate(rule, index)
    side: Side = "neutral" if result.holds is None else "pass" if result.holds else "fail"
    how = f"Evaluated the rule over all {counted(len(export.index_for(rule).spans), noun(rule))} read."
    measured = grounds.measure(Measured(figures=(result.figures,), translation=translation), how)
    steps.append((yield measured.but(depends_on=[steps[-1].number])))

    rivals = [evaluate(reading.rule, index) for reading in translation.rivals]
    compared = Compared(figures=outcomes(translation, result, rivals), translation=translation)
    others = (
        f" Read as {reading.meaning}: {answers.answer(reading.rule, other.figures)}."
        for reading, other in zip(translation.rivals, rivals, strict=True)
    )
    draft = grounds.measure(compared, "Set the figures against the rule." + "".join(others))
    steps.append((yield draft.but(type="inference", depends_on=[translated.number, steps[-1].number])))

    assumptions, doubts = reservations(export, compared, result.figures)
    concluded = Concluded(
        finding=FINDINGS[result.holds],
        translation=translation,
        figures=result.figures,
        assumptions=assumptions,
        doubts=doubts,
    )
    evidence = [*_citations(translation, result, side, export), measured.evidence[0].but(supports=side)]
    yield grounds.infer(concluded, "Code decided this from the spans.", steps, evidence=evidence, asks=asks)


def _is_refuted(step: Step) -> bool:
    return step.verification.failed_checks == ["sufficiency"]


def _citations(translation: Translation, result: Result, side: Side, export: Export) -> list[Evidence]:
    index, rule = export.index_for(translation), translation.rule
    measure = rule.measure if isinstance(rule, t.Bound | t.Top) else rule

    def some(rows: Rows) -> list[int]:
        if isinstance(rule, t.Before | t.Each):  # these come trace by trace, and belong together
            return list(dict.fromkeys(rows[: CITED + 1]))
        if isinstance(measure, t.Timing) and measure.function in ("min", "max"):  # the extreme comes first
            return list(rows[:CITED])
        return heapq.nlargest(CITED, rows[:_WEIGHED], key=lambda row: index.spans[row].duration_ns)

    if result.holds is None:
        return []
    scope = index.select(translation.scope)
    # Where nothing matched, the spans in scope are the ones that could have.
    deciding = some(result.witnesses or scope)
    if translation.callee and result.witnesses and not isinstance(rule, t.Each):
        deciding[1:1] = [] if (caller := index.parents[deciding[0]]) is None else [caller]
    conforming = result.conforming
    if isinstance(rule, t.Never) and not result.holds and not translation.callee:
        conforming = sorted(set(scope[:_WEIGHED]).difference(result.witnesses))
    beside = [row for row in some(conforming) if row not in deciding]
    return [export.cite(index.spans[row], side) for row in dict.fromkeys(deciding)] + [
        export.cite(index.spans[row], note="conforms, but one counterexample decides") for row in beside
    ]
