"""The sources of a run over traces, and the checks on its steps."""

from collections.abc import Collection, Iterable, Sequence
from copy import copy
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self

from verify_tui.chain import CannotDraft, failed, passed, skipped, unchecked
from verify_tui.schema import Aspect, Check, Draft, Evidence, Finding, InputError, LogRecord, Side, Span, Step

from ..data import Export, content_of
from ..rules import parse_rule, show
from ..rules.tree import is_question
from .coverage import reservations
from .facts import Fact, Found, Inference
from .rule_steps import Compared, Measured, Recounts, Selected
from .translated import Translated, check_translation

if TYPE_CHECKING:
    from verify_tui.inference import Models

    from ..language.lessons import Lessons
    from ..language.reader import Reader

SURE, ASSUMING, DOUBTFUL = 0.97, 0.75, 0.4  # a drafter's belief, which sets no step's confidence
SIDES: dict[Finding, Side] = {"supported": "pass", "contradicted": "fail"}
_RECOUNTED = "measured it again from the spans, by another method"


class TraceGrounds:
    def __init__(
        self,
        exports: Sequence[Export],
        second: object = None,
        notes: Iterable[str] = (),
        reads: Collection[Aspect] = (),
    ) -> None:
        """The first export is the one that is judged, and `reads` is what of it the judgment depends on.

        `second` is what the verifier measures with: by default, the second evaluator of rules.
        """
        self.exports, self.notes, self._reads = exports, list(notes), reads
        self._second = second or Recounts(exports[0])
        self._asked: dict[str, tuple[Fact[Any], object]] = {}
        self._judged_with: dict[int, object] = {}  # the same for each inference
        self._found: dict[str, Found] = {}
        self._reader: Reader | None = None

    @classmethod
    def for_sentences(cls, export: Export, models: "Models", lessons: "Lessons | None" = None) -> Self:
        from ..language.reader import Reader  # no other kind of run pays for importing it

        grounds = cls([export])
        grounds._reader = Reader(export, models, lessons)
        return grounds

    @property
    def reader(self) -> "Reader":
        assert self._reader, "these grounds are not for sentences"
        return self._reader

    def with_second(self, second: object, reads: Collection[Aspect]) -> Self:
        """For drafting facts of another kind in the same run. They are tested here like the rest."""
        other = copy(self)
        other._second, other._reads = second, reads
        return other

    def measure(
        self, fact: Fact[Any], reasoning: str, cited: Iterable[Span | LogRecord] = (), side: Side = "neutral"
    ) -> Draft:
        """The draft of a step that states a fact. From here on, the fact's ref can be looked up."""
        self._asked[fact.ref] = fact, self._second
        evidence = [self._holder(item).cite(item, side) for item in cited]
        evidence.append(Evidence(type="calculation", ref=fact.ref, content=fact.sentence(), supports=side))
        return Draft(type="calculation", claim=fact.sentence(), reasoning=reasoning, evidence=evidence, assertion=fact)

    def infer(self, inference: Inference, reasoning: str, bases: Sequence[Step], **rest: Any) -> Draft:
        if inference.rests_on_absence:
            gaps = self.exports[0].gaps.hiding(self._reads)
            inference = replace(inference, doubts=(*inference.doubts, *(gap.text for gap in gaps)))
        self._judged_with[id(inference)] = self._second
        unsure = (
            inference.assumptions or any(step.assumptions for step in bases) or inference.finding == "not_addressed"
        )
        belief = DOUBTFUL if inference.doubts else ASSUMING if unsure else SURE
        return Draft(
            type="conclusion" if inference.finding else "inference",
            claim=inference.sentence(),
            reasoning=" ".join(inference.doubts) or reasoning,
            depends_on=[step.number for step in bases],
            assumptions=list(inference.assumptions),
            finding=inference.finding,
            answer=inference.answer,
            belief=belief if inference.finding else None,
            assertion=inference,
            **rest,
        )

    def _holder(self, item: Span | LogRecord) -> Export:
        return next((export for export in self.exports if export.at(item.ref) is item), self.exports[0])

    def _recount(self, fact: Fact[Any]) -> Found:
        if fact.ref not in self._found:
            self._found[fact.ref] = fact.recount(self._asked.get(fact.ref, (fact, self._second))[1])
        return self._found[fact.ref]

    def _item_at(self, ref: str) -> Span | LogRecord | None:
        return next((item for export in self.exports if (item := export.at(ref))), None)

    def context(self, refs: Iterable[str]) -> list[Span]:
        cited = list(refs)
        return list({span.ref: span for each in self.exports[::-1] for span in each.context(cited)}.values())

    def context_logs(self, refs: Iterable[str]) -> list[LogRecord]:
        cited = list(refs)
        return list({log.ref: log for each in self.exports[::-1] for log in each.context_logs(cited)}.values())

    def content_at(self, ref: str) -> str | None:
        if ref in self._asked:
            fact = self._asked[ref][0]
            return replace(fact, figures=self._recount(fact).figures).sentence()
        if ref.startswith(("rule:", "about:")):
            try:
                return show(parse_rule(ref.partition(":")[2]))
            except InputError:
                return None
        item = self._item_at(ref)
        return content_of(item) if item else None

    def check_fact(self, draft: Draft, earlier: Sequence[Step]) -> Check:
        said, method = draft.assertion, "compared the sentence and its citations with what the spans show"
        if not isinstance(said, Fact | Inference | Translated):
            return self._check_prose(draft.claim)
        if draft.claim != said.sentence():
            return failed("fact", method, "The step says one thing and tests another.", said.sentence(), draft.claim)
        if isinstance(said, Translated):
            return check_translation(said.translation, self._reader.models if self._reader else None)
        fact = said if isinstance(said, Fact) else said.shown_by
        if isinstance(said, Inference) and (opinion := said.tested(self._judged_with.get(id(said), self._second))):
            return opinion
        if not fact:
            return skipped("fact", "The step rests on earlier steps, which the logic check tests.")
        spans = [piece for piece in draft.evidence if piece.type in ("trace", "log")]
        cited = {piece.ref for piece in spans if fact is said or piece.supports != "neutral"}
        if not self._are_witnesses(cited, fact):
            return failed("fact", method, "It cites a span or log line that does not show this.")
        return passed("fact", method, "Whatever it cites shows what it says.")

    def _are_witnesses(self, refs: set[str], fact: Fact[Any]) -> bool:
        traces = {ref.split(":")[1] for ref in refs}  # there may be a million witnesses, and a ref is slow to spell
        own = (item.ref for item in self._recount(fact).witnesses if (item.trace_id or "-") in traces)
        return not refs or not refs.difference(own)

    def _check_prose(self, claim: str) -> Check:
        """A step that something else wrote is tested like a claim, if it can be read as one."""
        try:
            parts = self._reader.read(claim)[0] if self._reader else []
        except CannotDraft:
            parts = []
        checks = [check_translation(part, self.reader.models) for part in parts]
        if not parts or any(part.diagnosed or is_question(part.rule) for part in parts) or checks[0].result != "passed":
            return unchecked("fact", "The sentence has no rule that code could test.")
        method, settled = "translated the sentence into a rule and evaluated it", 0
        for part in parts:
            compared = Compared(figures=(), translation=part)
            compared = replace(compared, figures=self._recount(compared).figures)
            figures = self._recount(Measured(figures=(), translation=part)).figures[0]
            in_scope = self._recount(Selected(figures=(), translation=part)).figures[0]
            if in_scope and not reservations(self.exports[0], compared, figures)[1]:
                if compared.figures[0] is False:
                    return failed("fact", method, f"The spans contradict that {part.wording or show(part.rule)}.")
                settled += bool(compared.figures[0])
        if settled < len(parts):
            return unchecked("fact", "The spans do not settle the sentence.")
        return passed("fact", method, "The spans bear it out.", checks[0].probability)

    def check_logic(self, draft: Draft, earlier: Sequence[Step]) -> Check:
        said = draft.assertion
        if isinstance(said, Fact):
            method = "set the figures against what is made of them"
            objection = said.objection()
            return failed("logic", method, objection) if objection else passed("logic", method, "They bear it out.")
        if not isinstance(said, Inference):
            if draft.type == "conclusion":
                return unchecked("logic", "Code cannot tell whether a conclusion in prose answers the claim.")
            return skipped("logic", "The step is tested against the claim or the spans alone.")
        method = "compared it with the steps that it depends on"
        bases = [step.assertion for step in earlier if step.number in draft.depends_on]
        if (draft.finding, draft.answer) != (said.finding, said.answer) or not said.follows(bases):
            return failed("logic", method, "It does not follow from the steps that it depends on.")
        return passed("logic", method, "It follows from them.")

    def check_calculation(self, draft: Draft, earlier: Sequence[Step]) -> Check:
        said = draft.assertion
        if not isinstance(said, Fact):
            return skipped("calculation", "The step has no figure of its own.")
        true = replace(said, figures=self._recount(said).figures)
        if true.figures != said.figures:
            return failed("calculation", _RECOUNTED, "The spans give other figures.", true.sentence(), said.sentence())
        return passed("calculation", _RECOUNTED, "The figures are the same.")

    def check_sufficiency(self, draft: Draft, earlier: Sequence[Step]) -> Check:
        said, method = draft.assertion, "counted what the step rests on"
        if isinstance(said, Translated) and not set(said.translation.assumptions) <= set(draft.assumptions):
            return failed("sufficiency", method, f"It must state that it assumes: {said.translation.assumptions[0]}")
        if not isinstance(said, Inference) or not said.finding:
            return passed("sufficiency", method, "It has a citation or an earlier step.")
        if left_out := [step.number for step in earlier if step.number not in draft.depends_on]:
            return failed("sufficiency", method, f"It must take step {left_out[0]} into account.")
        if unstated := [text for text in said.assumptions if text not in draft.assumptions]:
            return failed("sufficiency", method, f"It must state that it assumes: {unstated[0]}")
        sides = {piece.supports for step in (*earlier, draft) for piece in step.evidence}
        if said.finding in SIDES and SIDES[said.finding] not in sides:
            return failed("sufficiency", method, "No evidence takes the side of the finding.")
        if said.shown_by and not any(p.type in ("trace", "log") and p.supports != "neutral" for p in draft.evidence):
            return failed("sufficiency", method, "It needs a span that decides the rule, and cites none.")
        if said.shown_by and {"pass", "fail"} <= sides:
            return failed("sufficiency", method, "It counts evidence for the wrong side.")
        if said.doubts:
            return unchecked("sufficiency", " ".join(said.doubts))
        return passed("sufficiency", method, "The evidence is enough for the finding.")

    def limitations(self) -> list[str]:
        judged, *others = self.exports
        gaps = [text for data in others for text in data.gaps.limitations()]
        return list(dict.fromkeys([*judged.limitations(), *gaps, *self.notes]))
