"""How a step is tested against the spans and logs of a run. Every figure is found again by `Recount`."""

from collections.abc import Sequence
from operator import attrgetter

from verify_tui.chain import CannotDraft, failed, passed, skipped, unchecked
from verify_tui.schema import Check, Draft, InputError, Step, Telemetry

from . import assertions as says
from .claims import read_claim
from .coverage import Reservations
from .data import TraceData
from .faithful import lost_in_translation
from .recount import Recount
from .rules import parse_rule, parse_spanset, show
from .rules.tree import SERVICE, is_question
from .translation import Translation
from .wording import answer, describe, describe_log

_RECOUNTED = "recomputed it with a second evaluator"


class TraceGrounds(TraceData):
    def __init__(self, sources: Sequence[Telemetry], trace_ids: Sequence[str] = ()) -> None:
        super().__init__(sources, trace_ids)
        self._recounts: dict[bool, Recount] = {}

    def _recount(self, node: object) -> Recount:
        index = self.index_for(node)
        return self._recounts.setdefault(index.with_logs, Recount(index.spans, index.with_logs))

    def reservations(self, compared: says.Compared) -> Reservations:
        rule = compared.translation.rule
        figures = self._recount(rule).tally(rule).figures if compared.holds is False else None
        return self.coverage.reservations(compared, self.index_for(rule), figures)

    def content_at(self, ref: str) -> str | None:
        kind, _, text = ref.partition(":")
        try:
            if kind == "rule":
                return show(parse_rule(text))
            if kind == "select":
                spans = parse_spanset(text)
                recount = self._recount(spans)
                return says.selection_text(spans, len(recount.matching(spans)), len(recount.spans))
            if kind == "calc":
                rule = parse_rule(text)
                recount = self._recount(rule)
                return says.calculation_text(rule, recount.tally(rule).figures, len(recount.spans))
        except InputError:
            return None
        if log := self.log_at(ref):
            return describe_log(log)
        return describe(span) if (span := self.span_at(ref)) else None

    def check_fact(self, draft: Draft, earlier: Sequence[Step]) -> Check:
        said = draft.assertion
        if not isinstance(said, says.Assertion):
            return self._check_prose(draft.claim)
        if draft.claim != said.sentence():
            method = "compared the sentence with what the step asserts"
            return failed("fact", method, "The step says one thing and tests another.", said.sentence(), draft.claim)
        if isinstance(said, says.Translated):
            return self._check_translation(said.translation)
        if isinstance(said, says.Compared):
            true = self._compare(said.translation)
            if said != true:
                return failed("fact", _RECOUNTED, "The spans give another outcome.", true.sentence(), draft.claim)
            return passed("fact", _RECOUNTED, "Each reading comes out as the step says.")
        if isinstance(said, says.Concluded):
            finding = says.FINDINGS[self._compare(said.translation).holds]
            if said.finding != finding:
                return failed("fact", _RECOUNTED, "The spans give another finding.", finding, said.finding)
            return passed("fact", _RECOUNTED, "The spans give the same finding.")
        return skipped("fact", "The step states only figures, which the calculation check tests.")

    def _check_prose(self, claim: str) -> Check:
        """A step that something else wrote is tested like a claim, if it can be read as one."""
        try:
            parts = [self._compare(part) for part in read_claim(claim, self)]
        except CannotDraft:
            return unchecked("fact", "The sentence has no rule that code could test.")
        method = "translated the sentence into a rule and evaluated it"
        clear = [
            part for part in parts if not self.reservations(part).doubts and not is_question(part.translation.rule)
        ]
        for part in clear:
            if part.holds is False:
                return failed("fact", method, f"The spans break {show(part.translation.rule)}.")
        if len(clear) < len(parts) or not all(part.holds for part in parts):
            return unchecked("fact", "The spans do not settle the sentence.")
        return passed("fact", method, "The spans bear it out.")

    def _check_translation(self, translation: Translation) -> Check:
        method = "looked for the claim's names, times and negation in the rule, then read the claim again"
        text = show(translation.rule)
        if lost := lost_in_translation(translation.claim, translation.rule, self.index.distinct(SERVICE)):
            return failed("fact", method, lost, actual=text)
        try:
            again = read_claim(translation.whole or translation.claim, self)
        except CannotDraft as reason:
            return failed("fact", method, str(reason))
        if translation not in again or (len(again) > 1) != bool(translation.whole):
            return failed("fact", method, "The claim reads as another rule.", show(again[0].rule), text)
        return passed("fact", method, "The rule keeps the claim's names, times and negation.")

    def _compare(self, translation: Translation) -> says.Compared:
        recount = self._recount(translation)
        if not recount.matching(translation.scope):
            return says.Compared(translation, None)
        rivals = [recount.tally(reading.rule) for reading in translation.rivals]
        return says.compare(translation, recount.tally(translation.rule), rivals)

    def check_logic(self, draft: Draft, earlier: Sequence[Step]) -> Check:
        said, method = draft.assertion, "compared it with the steps that it depends on"
        if not isinstance(said, says.Assertion):
            if draft.type == "conclusion":
                return unchecked("logic", "Code cannot tell whether a conclusion in prose answers the claim.")
            return skipped("logic", "The step is tested against the spans alone.")
        if isinstance(said, says.Translated):
            return skipped("logic", "Nothing comes before the translation.")
        bases = [step.assertion for step in earlier if step.number in draft.depends_on]
        if any(isinstance(base, says.Assertion) and base.translation != said.translation for base in bases):
            return failed("logic", method, "It is about another rule than the steps before it.")
        if not any(_follows(said, base) for base in bases):
            return failed("logic", method, "It does not follow from the steps that it depends on.")
        if isinstance(said, says.Concluded) and (draft.finding, draft.answer) != (said.finding, said.answer()):
            return failed("logic", method, "Its finding or answer is not the one that it states.")
        return passed("logic", method, "It follows from them.")

    def check_calculation(self, draft: Draft, earlier: Sequence[Step]) -> Check:
        said = draft.assertion
        if isinstance(said, says.Selected):
            spans = self._recount(said.translation).matching(said.translation.scope)
            true = says.Selected(said.translation, len(spans), len(set(map(attrgetter("trace_id"), spans)) - {""}))
            same, expected, actual = said == true, true.sentence(), said.sentence()
        elif isinstance(said, says.Measured) or (isinstance(said, says.Concluded) and said.finding != "not_addressed"):
            rule = said.translation.rule
            figures = self._recount(rule).tally(rule).figures
            same, expected, actual = said.figures == figures, answer(rule, figures), answer(rule, said.figures)
        else:
            return skipped("calculation", "The step has no figure of its own.")
        if not same:
            return failed("calculation", _RECOUNTED, "The spans give another figure.", expected, actual)
        return passed("calculation", _RECOUNTED, f"The same: {expected}")

    def check_sufficiency(self, draft: Draft, earlier: Sequence[Step]) -> Check:
        said, method = draft.assertion, "weighed the cited spans, other readings and gaps in the export"
        if isinstance(said, says.Translated) and not set(said.translation.assumptions) <= set(draft.assumptions):
            return failed("sufficiency", method, f"It must state that it assumes: {said.translation.assumptions[0]}")
        if not isinstance(said, says.Concluded):
            return passed("sufficiency", "counted what the step rests on", "It has a citation or an earlier step.")
        compared = self._compare(said.translation)
        reservations = self.reservations(compared)
        if unstated := [text for text in reservations.assumptions if text not in draft.assumptions]:
            return failed("sufficiency", method, f"It must state that it assumes: {unstated[0]}")
        if compared.holds is not None and (gap := self._gap_in_evidence(draft, compared)):
            return failed("sufficiency", method, gap)
        if reservations.doubts:
            return unchecked("sufficiency", " ".join(reservations.doubts))
        return passed("sufficiency", method, "The evidence is enough for the finding.")

    def _gap_in_evidence(self, draft: Draft, compared: says.Compared) -> str | None:
        translation, recount = compared.translation, self._recount(compared.translation)
        sided = [piece for piece in draft.evidence if piece.supports != "neutral"]
        if any(piece.supports != ("pass" if compared.holds else "fail") for piece in sided):
            return "It counts evidence for the wrong side."
        deciding = recount.tally(translation.rule).deciding or recount.matching(translation.scope)
        cited = {id(span) for piece in sided if (span := self.entry_at(piece.ref))}
        others = cited.difference(map(id, deciding))
        if others == cited:
            return "It needs a span that decides the rule, and cites none."
        if others and translation.callee:
            others.difference_update(id(recount.parent_of.get(id(span))) for span in deciding)
        return "It counts a span that does not decide the rule." if others else None


def _follows(said: says.Assertion, base: object) -> bool:
    match said, base:
        case (says.Selected(), says.Translated()) | (says.Compared(), says.Measured()):
            return True
        case says.Measured(), says.Selected(spans=spans):
            return spans > 0
        case says.Concluded(finding=finding), says.Selected(spans=spans):
            return spans == 0 and finding == "not_addressed"
        case says.Concluded(finding=finding), says.Compared(holds=holds):
            return finding == says.FINDINGS[holds]
    return False
