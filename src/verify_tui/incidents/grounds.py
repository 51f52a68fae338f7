"""The spans of one run, and how a step is tested against them. Every figure is found again by `Recount`."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from verify_tui.chain import CannotDraft, failed, passed, skipped, unchecked
from verify_tui.schema import Check, Draft, InputError, Span, Step, Telemetry, distinct_spans

from . import assertions as says
from .context import surroundings
from .coverage import Coverage, is_untimed
from .english import Vocabulary, translate
from .faithful import lost_in_translation
from .recount import Recount
from .rules import SpanIndex, parse_rule, parse_spanset, show
from .rules.tree import is_question
from .translation import Translation
from .wording import answer, counted, describe, duration, listed

_RECOUNTED = "recomputed it with a second evaluator"


class TraceGrounds:
    def __init__(self, sources: Sequence[Telemetry], trace_ids: Sequence[str] = ()) -> None:
        """`trace_ids` keeps only those traces. The start of an id is enough, if it fits one trace."""
        self.sources = list(sources)
        self.label = listed([source.name for source in sources])
        spans = sources[0].spans if len(sources) == 1 else distinct_spans(s for each in sources for s in each.spans)
        self._left_out = 0
        if trace_ids:
            known = {span.trace_id for span in spans}
            wanted = {self._find_trace(typed, known) for typed in trace_ids}
            spans = [span for span in spans if span.trace_id in wanted]
            self._left_out = len(known - wanted)
        self.index = SpanIndex(spans)
        self.coverage = Coverage(self.index)
        self.vocabulary = Vocabulary(self.index)

    def _find_trace(self, typed: str, known: set[str]) -> str:
        start = typed.strip().lower().removeprefix("0x")
        if start.zfill(32) in known:
            return start.zfill(32)
        found = [trace for trace in known if start.strip("0") and trace.lstrip("0").startswith(start.lstrip("0"))]
        if len(found) != 1:
            count = "several traces" if found else "no trace"
            raise InputError(f"{self.label} has {count} whose id starts with {typed!r}. Supply a full trace id.")
        return found[0]

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {span.ref: row for row, span in enumerate(self.index.spans)}

    @cached_property
    def _recount(self) -> Recount:
        return Recount(self.index.spans)

    def source_of(self, span: Span) -> str:
        return next(source.name for source in self.sources if any(span is other for other in source.spans))

    def context(self, refs: Iterable[str]) -> list[Span]:
        """The cited spans, with enough of their traces to draw a waterfall."""
        return surroundings(self.index, [self._rows[ref] for ref in refs if ref in self._rows])

    def content_at(self, ref: str) -> str | None:
        kind, _, text = ref.partition(":")
        read = len(self.index.spans)
        try:
            if kind == "rule":
                return show(parse_rule(text))
            if kind == "select":
                return says.selection_text(len(self._recount.matching(parse_spanset(text))), read)
            if kind == "calc":
                rule = parse_rule(text)
                return says.calculation_text(rule, self._recount.tally(rule).figures, read)
        except InputError:
            return None
        return describe(self.index.spans[self._rows[ref]]) if ref in self._rows else None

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
            parts = [self._compare(part) for part in translate(claim, self.vocabulary)]
        except CannotDraft:
            return unchecked("fact", "The sentence has no rule that code could test.")
        method = "translated the sentence into a rule and evaluated it"
        clear = [
            part
            for part in parts
            if not self.coverage.reservations(part).doubts and not is_question(part.translation.rule)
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
        if lost := lost_in_translation(translation.claim, translation.rule, self.vocabulary.services):
            return failed("fact", method, lost, actual=text)
        try:
            again = translate(translation.claim, self.vocabulary)
        except CannotDraft as reason:
            return failed("fact", method, str(reason))
        if again != [translation]:
            return failed("fact", method, "The claim reads as another rule.", show(again[0].rule), text)
        return passed("fact", method, "The rule keeps the claim's names, times and negation.")

    def _compare(self, translation: Translation) -> says.Compared:
        if not self._recount.matching(translation.scope):
            return says.Compared(translation, None)
        rivals = [self._recount.tally(reading.rule) for reading in translation.rivals]
        return says.compare(translation, self._recount.tally(translation.rule), rivals)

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
            spans = self._recount.matching(said.translation.scope)
            true = says.Selected(said.translation, len(spans), len({span.trace_id for span in spans}))
            same, expected, actual = said == true, true.sentence(), said.sentence()
        elif isinstance(said, says.Measured) or (isinstance(said, says.Concluded) and said.finding != "not_addressed"):
            rule = said.translation.rule
            figures = self._recount.tally(rule).figures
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
        reservations = self.coverage.reservations(compared)
        if unstated := [text for text in reservations.assumptions if text not in draft.assumptions]:
            return failed("sufficiency", method, f"It must state that it assumes: {unstated[0]}")
        if compared.holds is not None and (gap := self._gap_in_evidence(draft, compared)):
            return failed("sufficiency", method, gap)
        if reservations.doubts:
            return unchecked("sufficiency", " ".join(reservations.doubts))
        return passed("sufficiency", method, "The evidence is enough for the finding.")

    def _gap_in_evidence(self, draft: Draft, compared: says.Compared) -> str | None:
        translation, recount = compared.translation, self._recount
        sided = [piece for piece in draft.evidence if piece.supports != "neutral"]
        if any(piece.supports != ("pass" if compared.holds else "fail") for piece in sided):
            return "It counts evidence for the wrong side."
        deciding = recount.tally(translation.rule).deciding or recount.matching(translation.scope)
        cited = {id(self.index.spans[self._rows[piece.ref]]) for piece in sided if piece.ref in self._rows}
        allowed = {id(span) for span in deciding}
        if cited.isdisjoint(allowed):
            return "It needs a span that decides the rule, and cites none."
        callers = {id(recount.parent_of.get(span)) for span in allowed} if translation.callee else set()
        return "It counts a span that does not decide the rule." if cited - allowed - callers else None

    def limitations(self) -> list[str]:
        spans = self.index.spans
        timed = [span for span in spans if not is_untimed(span)]
        extent = max(span.end_ns for span in timed) - min(span.start_ns for span in timed) if timed else 0
        traces = counted(len({span.trace_id for span in spans}), "trace")
        notes = [
            f"This rests on {counted(len(spans), 'span')} in {traces} over {duration(extent)}, from {self.label}. "
            "Requests that were not sampled or exported are not covered."
        ]
        if self._left_out:
            notes.append(f"The choice of traces left out {counted(self._left_out, 'other')}.")
        return notes + self.coverage.limitations() + [note for source in self.sources for note in source.notes]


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
