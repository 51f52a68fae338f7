"""The planned drafter for traces: translate, select, measure, compare, conclude."""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from verify_tui.chain import CannotDraft, Drafter, Plan, PlannedDrafter
from verify_tui.schema import Attempt, Draft, Evidence, Side, Step, StepType

from . import assertions as says
from .claims import read_claim
from .grounds import TraceGrounds
from .rules import NamedRule, Result, evaluate, show
from .rules import tree as t
from .rules.log_entries import LogEntry
from .rules.select import Rows
from .translation import Translation
from .typed_rules import as_translation
from .wording import counted, describe, noun, printable

CITED = 3  # spans on each side
_WEIGHED = 10_000  # the longest of so many are cited
SURE, ASSUMING, DOUBTFUL = 0.97, 0.75, 0.4


def plan_claim(claim: str, grounds: TraceGrounds) -> list[Drafter]:
    """One drafter for each part. If any of the claim has no rule, one drafter that refuses the run."""
    try:
        parts = read_claim(claim, grounds)
    except CannotDraft as refusal:
        return [_Refusing(claim, str(refusal))]
    return [PlannedDrafter(part.claim, _plan(part, grounds)) for part in parts]


def plan_rule(rule: NamedRule, grounds: TraceGrounds) -> Drafter:
    return PlannedDrafter(rule.text, _plan(as_translation(rule.text, rule.rule, grounds.index_for(rule.rule)), grounds))


@dataclass
class _Refusing:
    """Refuses from inside the engine, so that the run is recorded like any other."""

    claim: str
    reason: str

    def draft(self, steps: Sequence[Step]) -> Draft | None:
        raise CannotDraft(self.reason)

    def redraft(self, steps: Sequence[Step], failure: Attempt) -> Draft | None:
        raise CannotDraft(self.reason)


def _draft(kind: StepType, assertion: says.Assertion, reasoning: str, **rest: Any) -> Draft:
    return Draft(type=kind, claim=assertion.sentence(), reasoning=reasoning, assertion=assertion, **rest)


def _plan(translation: Translation, grounds: TraceGrounds) -> Plan:
    index, rule = grounds.index_for(translation), translation.rule
    read = len(grounds.index_for(rule).spans)
    translated = yield _draft(
        "inference",
        says.Translated(translation),
        f"The rule is about {translation.about}. Every word of the claim went into it.",
        evidence=[Evidence(type="rule", ref=f"rule:{show(rule)}", content=show(rule))],
        assumptions=list(translation.assumptions),
    )

    scope = index.select(translation.scope)
    search = Evidence(
        type="calculation",
        ref=f"select:{show(translation.scope)}",
        content=says.selection_text(translation.scope, len(scope), len(grounds.index_for(translation.scope).spans)),
        location=grounds.label,
    )
    selected = yield _draft(
        "observation",
        says.Selected(translation, len(scope), index.count_traces(scope)),
        f"Selected {show(translation.scope)} from {grounds.label}.",
        evidence=[search],
        depends_on=[translated.number],
    )
    if not scope:
        yield _conclude(says.Compared(translation, None), Result(None), [search], [selected.number], grounds)
        return

    result = evaluate(rule, index)
    calculation = Evidence(
        type="calculation",
        ref=f"calc:{show(rule)}",
        content=says.calculation_text(rule, result.figures, read),
        location=grounds.label,
    )
    measured = yield _draft(
        "calculation",
        says.Measured(translation, result.figures),
        f"Evaluated the rule over {counted(read, noun(rule))}.",
        evidence=[calculation],
        depends_on=[selected.number],
    )

    rivals = [evaluate(reading.rule, index) for reading in translation.rivals]
    comparison = says.compare(translation, result, rivals)
    others = "; ".join(dict.fromkeys(reading.meaning for reading in translation.rivals))
    compared = yield _draft(
        "inference",
        comparison,
        "Set the figures against the rule." + (f" Also read the claim as being about: {others}." if others else ""),
        depends_on=[translated.number, measured.number],
    )
    yield _conclude(comparison, result, [calculation], [compared.number], grounds)


def _conclude(
    compared: says.Compared, result: Result, figures: list[Evidence], depends_on: list[int], grounds: TraceGrounds
) -> Draft:
    translation = compared.translation
    concluded = says.Concluded(translation, says.FINDINGS[result.holds], result.figures)
    reservations = grounds.reservations(compared)
    side: Side = "neutral" if result.holds is None else "pass" if result.holds else "fail"
    assumed = reservations.assumptions or translation.assumptions
    return _draft(
        "conclusion",
        concluded,
        " ".join(reservations.doubts) or "Code decided this from the spans. No model was used.",
        evidence=_citations(translation, result, side, grounds) + [piece.but(supports=side) for piece in figures],
        depends_on=depends_on,
        assumptions=list(reservations.assumptions),
        finding=concluded.finding,
        answer=concluded.answer(),
        belief=DOUBTFUL if reservations.doubts else ASSUMING if assumed or result.holds is None else SURE,
    )


def _citations(translation: Translation, result: Result, side: Side, grounds: TraceGrounds) -> list[Evidence]:
    index, rule = grounds.index_for(translation), translation.rule

    def some(rows: Rows) -> list[int]:
        if isinstance(rule, t.Before | t.Each):  # these come trace by trace, and belong together
            return list(dict.fromkeys(rows[: CITED + 1]))
        return heapq.nlargest(CITED, rows[:_WEIGHED], key=lambda row: index.spans[row].duration_ns)

    def cite(row: int, supports: Side, note: str = "") -> Evidence:
        span = index.spans[row]
        trace = f", trace {printable(span.trace_id.lstrip('0')[:8])}" if span.trace_id else ""
        return Evidence(
            type="log" if isinstance(span, LogEntry) else "trace",
            ref=span.ref,
            content=describe(span),
            supports=supports,
            location=grounds.source_of(span) + trace,
            note=note,
        )

    if result.holds is None:
        return []
    scope = index.select(translation.scope)
    # Where nothing matched, the spans in scope are the ones that could have.
    deciding = some(result.witnesses or scope)
    if translation.callee and result.witnesses and (caller := index.parents[deciding[0]]) is not None:
        deciding.insert(1, caller)
    conforming = result.conforming
    if isinstance(rule, t.Never) and not result.holds and not translation.callee:
        conforming = sorted(set(scope[:_WEIGHED]).difference(result.witnesses))
    beside = [row for row in some(conforming) if row not in deciding]
    return [cite(row, side) for row in dict.fromkeys(deciding)] + [
        cite(row, "neutral", "conforms, but one counterexample decides") for row in beside
    ]
