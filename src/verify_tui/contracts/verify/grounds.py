"""Which test each kind of step gets. Every drafter's steps come through here."""

from collections.abc import Sequence

from verify_tui.chain import passed, skipped, unchecked
from verify_tui.inference.calibration import likelihood
from verify_tui.schema import Check, Draft, Step

from .. import coverage
from ..assertions import (
    Answers,
    Binds,
    Calculates,
    Cites,
    Concludes,
    Differs,
    Favours,
    Holds,
    IsParty,
    Lists,
    Matters,
    Misstates,
    NoAnswer,
    NothingElse,
    NotQuoted,
    Quotes,
    Says,
    Unread,
)
from ..case import Case
from . import bindings, changes, citations, findings, logic, quotes, readings, search
from .figures import recount
from .prose import Prose
from .reasoned import Reasoned


class ContractGrounds:
    def __init__(self, case: Case, claim: str = "") -> None:
        """`claim` is what steps in prose should be about. An audit has none."""
        self.case = case
        self.claim = claim

    def content_at(self, ref: str) -> str | None:
        return self.case.content_at(ref)

    def limitations(self) -> list[str]:
        return coverage.limitations(self.case)

    def _about(self, draft: Draft) -> str:
        return draft.assertion.claim if isinstance(draft.assertion, Concludes) else self.claim

    def _prose(self, draft: Draft, earlier: Sequence[Step]) -> Prose | None:
        if draft.assertion is not None and not isinstance(draft.assertion, Concludes):
            return None
        claim = self._about(draft)
        return Reasoned(self.case, draft, earlier, claim) if claim else Prose(self.case, draft, earlier)

    def check_fact(self, draft: Draft, earlier: Sequence[Step]) -> Check:
        if prose := self._prose(draft, earlier):
            return prose.fact()
        match said := draft.assertion:
            case Quotes():
                return quotes.check_words(self.case, draft, said)
            case IsParty():
                return quotes.check_party(self.case, draft, said)
            case Says():
                return readings.check_statement(self.case, said)
            case Answers():
                return readings.check_answer(self.case, said)
            case NoAnswer():
                return passed("fact", "none", "No other witness tested this.", likelihood("no answer", said.clues))
            case Lists():
                return readings.check_items(self.case, said)
            case Holds():
                return findings.check_finding(self.case, draft, said)
            case NothingElse():
                return search.check_nothing_else(self.case, said)
            case Binds():
                return bindings.check_binding(said)
            case Differs():
                return changes.check_difference(draft, said)
            case Matters():
                return changes.check_weight(self.case, said)
            case Favours():
                return changes.check_effect(self.case, said)
            case Cites():
                return citations.check_citation(self.case, said)
            case Misstates():
                return citations.check_misstated(self.case, said)
            case NotQuoted():
                return citations.check_not_quoted(self.case, said)
            case Unread():
                return unchecked("fact", "The source could not be read against the claim.")
        return skipped("fact", "The step adds no fact to those that it rests on.")

    def check_logic(self, draft: Draft, earlier: Sequence[Step]) -> Check:
        prose = self._prose(draft, earlier)
        return prose.logic() if prose else logic.check(draft, earlier)

    def check_calculation(self, draft: Draft, earlier: Sequence[Step]) -> Check:
        if prose := self._prose(draft, earlier):
            return prose.calculation()
        if isinstance(draft.assertion, Calculates):
            return recount(self.case, draft, draft.assertion)
        return skipped("calculation", "The step computes nothing.")

    def check_sufficiency(self, draft: Draft, earlier: Sequence[Step]) -> Check:
        own = self._sufficiency(draft, earlier)
        doubt = coverage.doubt(self.case, draft, self._about(draft))
        return doubt.but(found=own.found) if doubt and doubt.probability < own.probability else own

    def _sufficiency(self, draft: Draft, earlier: Sequence[Step]) -> Check:
        if prose := self._prose(draft, earlier):
            return prose.sufficiency()
        if isinstance(draft.assertion, Holds) and draft.assertion.finding == "not_addressed":
            return search.check_absence(self.case, draft.assertion)
        return passed("sufficiency", "counted what the step rests on", "It rests on evidence or on earlier steps.")
