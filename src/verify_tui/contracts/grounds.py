"""How a step about a contract is tested. Every drafter's steps come through here."""

from collections.abc import Sequence
from dataclasses import replace

from verify_tui.chain import CannotDraft, failed, passed, skipped, unchecked
from verify_tui.schema import Check, Draft, Finding, Step

from . import coverage
from .assertions import Answers, Bears, Calculates, Concludes, Finds, Follows, Qualifies, Searched, Weighed
from .case import Case
from .inquiries import inquire
from .prose import Prose
from .source.qualifiers import qualifiers_of
from .values.arithmetic import equations, matches
from .values.comparison import compare
from .values.quantities import find_quantities
from .witnesses.judge import equal_in


class ContractGrounds:
    def __init__(self, case: Case, claim: str = "") -> None:
        """`claim` is what a conclusion in prose is about, unless it says otherwise. An audit has none."""
        self.case = case
        self.claim = claim

    def content_at(self, ref: str) -> str | None:
        return self.case.content_at(ref)

    def limitations(self) -> list[str]:
        return coverage.limitations(self.case)

    def _prose(self, draft: Draft, earlier: Sequence[Step]) -> Prose | None:
        is_prose = draft.assertion is None or isinstance(draft.assertion, Concludes)
        return Prose(self.case, draft, earlier) if is_prose else None

    def _about(self, draft: Draft) -> str:
        return draft.assertion.claim if isinstance(draft.assertion, Concludes) else self.claim

    def check_fact(self, draft: Draft, earlier: Sequence[Step]) -> Check:
        if prose := self._prose(draft, earlier):
            check = prose.fact()
            if check.result == "failed" or not (draft.finding and self._about(draft)):
                return check
            # However sound its steps, a drafter may have missed the clause that matters, so the whole source is asked.
            try:
                whole = _weigh(inquire(self.case, self._about(draft)), draft.finding)
            except CannotDraft as reason:
                return unchecked("fact", str(reason))
            return min(whole, check, key=lambda one: one.probability)
        match draft.assertion:
            case Finds(inquiry, finding):
                return _weigh(inquiry, finding)
            case Bears(claim):
                return self._bears(draft, claim)
            case Answers(answer):
                text = self.case.text_of(self.case.cited(draft.evidence)).lower()
                if all(part in text for part in answer.lower().split("; ")):
                    return passed("fact", "looked for the words in the cited text", "They stand there.")
                return failed("fact", "looked for the words in the cited text", "The cited text does not have them.")
        return skipped("fact", "The step asserts no fact beyond its evidence.")

    def _bears(self, draft: Draft, claim: str) -> Check:
        method = "the checker and the ranker each read the clause"
        clauses = [clause for clause in self.case.cited(draft.evidence) if clause not in self.case.changes]
        judgement = self.case.judge(claim, clauses[:1]) if clauses else None
        if judgement is None:
            return unchecked("fact", "The clause could not be read against the claim.")
        addressed = max(judgement.addressed, *self.case.models.rank(claim, [clauses[0].text]))
        if addressed < 0.02:
            return failed("fact", method, "The clause does not speak to the claim.")
        return passed("fact", method, "The clause speaks to the claim.", 0.5 + addressed / 2)

    def check_logic(self, draft: Draft, earlier: Sequence[Step]) -> Check:
        if prose := self._prose(draft, earlier):
            return prose.logic()
        method = "compared its finding with those of the earlier steps"
        found = {step.number: step.assertion.finding for step in earlier if isinstance(step.assertion, Finds)}
        own = draft.finding or getattr(draft.assertion, "finding", None)
        if own is None:
            return skipped("logic", "The step draws no inference.")
        if clash := next((number for number, finding in found.items() if finding != own), None):
            return failed("logic", method, f"Step {clash} found the claim {_spoken(found[clash])}, not {_spoken(own)}.")
        if isinstance(draft.assertion, Follows) and not found.keys() & set(draft.depends_on):
            return failed("logic", method, "No step that it depends on reaches that finding.")
        return passed("logic", method, "It agrees with the steps before it.")

    def check_calculation(self, draft: Draft, earlier: Sequence[Step]) -> Check:
        if prose := self._prose(draft, earlier):
            return prose.calculation(allowed=self._about(draft) if draft.type == "conclusion" else "")
        if not isinstance(draft.assertion, Calculates):
            return skipped("calculation", "The step computes nothing.")
        method = "code read the values again from the cited text, and redid the arithmetic"
        clauses = self.case.cited(draft.evidence)
        text = " ; ".join([self.case.text_of(clauses), *(str(d.result) for d in draft.assertion.derivations)])
        for derivation in draft.assertion.derivations:
            for value, stated in equations(f"{derivation.working} = {derivation.result}"):
                if not matches(value, stated):
                    return failed(
                        "calculation", method, f"{derivation.working} is not {stated}.", str(value), str(stated)
                    )
            for operand in find_quantities(derivation.working):
                if operand.kind in ("amount", "percentage") and not equal_in(text, operand):
                    return failed("calculation", method, f"{operand} is not in the cited text.", actual=str(operand))
        for comparison in draft.assertion.comparisons:
            stated_value = equal_in(text, comparison.actual) if comparison.actual.known else comparison.actual
            if stated_value is None and comparison.actual.text not in text:
                return failed(
                    "calculation",
                    method,
                    f"{comparison.actual} is not in the cited text.",
                    actual=str(comparison.actual),
                )
            if (again := compare(comparison.actual, comparison.bound)).holds != comparison.holds:
                return failed(
                    "calculation",
                    method,
                    "The comparison is wrong.",
                    str(again),
                    str(replace(again, holds=comparison.holds)),
                )
        return passed("calculation", method, "The values stand in the source, and the result is right.")

    def check_sufficiency(self, draft: Draft, earlier: Sequence[Step]) -> Check:
        own = self._sufficiency(draft, earlier)
        doubt = coverage.doubt(self.case, draft, self._about(draft))
        return doubt if doubt and doubt.probability < own.probability else own

    def _sufficiency(self, draft: Draft, earlier: Sequence[Step]) -> Check:
        if prose := self._prose(draft, earlier):
            return prose.sufficiency()
        match draft.assertion:
            case Qualifies(clause):
                found = qualifiers_of(self.case.contract_of(clause), clause, "")
                needed = [q.clause for q in found if q.overrides and q.clause not in self.case.changes]
                method = "followed the clause's cross-references"
            case Searched(inquiry, finding):
                needed, method = inquiry.opposing(finding), "read the other likely clauses"
            case _:
                return passed(
                    "sufficiency", "counted what the step rests on", "It rests on evidence or on earlier steps."
                )
        cited = self.case.cited(draft.evidence)
        if missed := [self.case.name_of(clause) for clause in needed if clause not in cited]:
            return failed("sufficiency", method, f"It leaves out {coverage.listed(missed)}.")
        return passed("sufficiency", method, "Nothing that bears on it is left out.")


def _spoken(finding: Finding) -> str:
    return finding.replace("_", " ")


def _weigh(inquiry: Weighed, finding: Finding) -> Check:
    reading = inquiry.reading
    if reading is None:
        return unchecked("fact", "The source could not be read against the claim.")
    if reading.finding != finding:
        detail = (
            f"On the whole source the claim is {_spoken(reading.finding)} ({reading.of(reading.finding):.2f}), "
            f"not {_spoken(finding)}."
        )
        return failed("fact", inquiry.method, detail)
    return passed("fact", inquiry.method, f"The claim is {_spoken(finding)}.", min(reading.of(finding), 0.99))
