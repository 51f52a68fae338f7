"""Steps that code can test, for the reviews that are not one rule: measurements, and what is inferred from them."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeVar

from verify_tui.chain import CannotDraft, Plan, failed, passed, skipped, unchecked
from verify_tui.schema import Aspect, Check, Draft, Evidence, Finding, LogRecord, Side, Span, Step

from .export import Export, content_of
from .plan import ASSUMING, DOUBTFUL, SURE

R = TypeVar("R")  # what the verifier measures with
SIDES: dict[Finding, Side] = {"supported": "pass", "contradicted": "fail"}
_RECOUNTED = "measured it again from the spans, by another method"


@dataclass(frozen=True)
class Found:
    figures: tuple[int, ...]
    witnesses: Collection[Span | LogRecord] = ()  # all that a step may cite for it


@dataclass(frozen=True, kw_only=True)
class Fact(ABC, Generic[R]):
    figures: tuple[int, ...] = field(repr=False)

    @abstractmethod
    def sentence(self) -> str: ...

    @abstractmethod
    def recount(self, second: R) -> Found:
        """The figures as the verifier finds them, without a look at the drafter's."""

    def objection(self) -> str | None:
        """Why the figures, even if right, do not show what the sentence says."""
        return None

    @property
    def ref(self) -> str:
        """Names what was measured, and not the result."""
        return (
            f"measure:{type(self).__name__.lower()}:{hashlib.blake2s(ascii(self).encode(), digest_size=6).hexdigest()}"
        )


@dataclass(frozen=True, kw_only=True)
class Inference(ABC):
    finding: Finding | None = None
    assumptions: tuple[str, ...] = ()  # each holds the step at 0.8
    doubts: tuple[str, ...] = ()  # any of these makes the verdict uncertain

    @property
    def rests_on_absence(self) -> bool:
        """Whether more spans or logs could overturn it."""
        return self.finding == "supported"

    @abstractmethod
    def sentence(self) -> str: ...

    @abstractmethod
    def follows(self, bases: Sequence[object]) -> bool:
        """Whether the assertions of the steps that it depends on bear it out."""


def refuse(reason: str) -> Plan:
    """A plan that refuses from inside the engine, so that the run is recorded like any other."""
    yield from ()
    raise CannotDraft(reason)


class FactGrounds(Generic[R]):
    def __init__(
        self, exports: Sequence[Export], second: R, notes: Iterable[str] = (), reads: Collection[Aspect] = ()
    ) -> None:
        """The first export is the one that is judged, and `reads` is what of it the judgment depends on."""
        self._reads = reads
        self.exports = exports
        self.notes = list(notes)
        self._second = second
        self._asked: dict[str, Fact[R]] = {}
        self._found: dict[str, Found] = {}

    def measure(
        self, fact: Fact[R], reasoning: str, cited: Iterable[Span | LogRecord] = (), side: Side = "neutral"
    ) -> Draft:
        """The draft of a step that states a fact. From here on, the fact's ref can be looked up."""
        self._asked[fact.ref] = fact
        evidence = [self._holder(item).cite(item, side) for item in cited]
        evidence.append(Evidence(type="calculation", ref=fact.ref, content=fact.sentence(), supports=side))
        return Draft(type="calculation", claim=fact.sentence(), reasoning=reasoning, evidence=evidence, assertion=fact)

    def infer(self, inference: Inference, reasoning: str, bases: Sequence[Step], **rest: Any) -> Draft:
        if inference.rests_on_absence:
            gaps = self.exports[0].data.gaps.hiding(self._reads)
            inference = replace(inference, doubts=(*inference.doubts, *(gap.text for gap in gaps)))
        unsure = inference.assumptions or inference.finding == "not_addressed"
        belief = DOUBTFUL if inference.doubts else ASSUMING if unsure else SURE
        return Draft(
            type="conclusion" if inference.finding else "inference",
            claim=inference.sentence(),
            reasoning=" ".join(inference.doubts) or reasoning,
            depends_on=[step.number for step in bases],
            assumptions=list(inference.assumptions),
            finding=inference.finding,
            belief=belief if inference.finding else None,
            assertion=inference,
            **rest,
        )

    def _holder(self, item: Span | LogRecord) -> Export:
        return next((export for export in self.exports if export.at(item.ref) is item), self.exports[0])

    def _recount(self, fact: Fact[R]) -> Found:
        if fact.ref not in self._found:
            self._found[fact.ref] = fact.recount(self._second)
        return self._found[fact.ref]

    def _item_at(self, ref: str) -> Span | LogRecord | None:
        return next((item for export in self.exports if (item := export.at(ref))), None)

    def context(self, refs: Iterable[str]) -> list[Span]:
        cited = list(refs)
        return list({span.ref: span for each in self.exports[::-1] for span in each.data.context(cited)}.values())

    def context_logs(self, refs: Iterable[str]) -> list[LogRecord]:
        cited = list(refs)
        return list({log.ref: log for each in self.exports[::-1] for log in each.data.context_logs(cited)}.values())

    def content_at(self, ref: str) -> str | None:
        if fact := self._asked.get(ref):
            return replace(fact, figures=self._recount(fact).figures).sentence()
        item = self._item_at(ref)
        return content_of(item) if item else None

    def check_fact(self, draft: Draft, earlier: Sequence[Step]) -> Check:
        said, method = draft.assertion, "compared the sentence and its citations with what the spans show"
        if not isinstance(said, Fact | Inference):
            return unchecked("fact", "The sentence has nothing that code could test.")
        if draft.claim != said.sentence():
            return failed("fact", method, "The step says one thing and tests another.", said.sentence(), draft.claim)
        if isinstance(said, Inference):
            return skipped("fact", "The step rests on earlier steps, which the logic check tests.")
        cited = {piece.ref for piece in draft.evidence if piece.type in ("trace", "log")}
        if cited and cited.difference(item.ref for item in self._recount(said).witnesses):
            return failed("fact", method, "It cites a span or log line that does not show this.")
        return passed("fact", method, "Whatever it cites shows what it says.")

    def check_logic(self, draft: Draft, earlier: Sequence[Step]) -> Check:
        said = draft.assertion
        if isinstance(said, Fact):
            method = "set the figures against what is made of them"
            objection = said.objection()
            return failed("logic", method, objection) if objection else passed("logic", method, "They bear it out.")
        if not isinstance(said, Inference):
            return skipped("logic", "The step is tested against the spans alone.")
        method = "compared it with the steps that it depends on"
        bases = [step.assertion for step in earlier if step.number in draft.depends_on]
        if draft.finding != said.finding or not said.follows(bases):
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
        if not isinstance(said, Inference) or not said.finding:
            return passed("sufficiency", method, "It has a citation or an earlier step.")
        if left_out := [step.number for step in earlier if step.number not in draft.depends_on]:
            return failed("sufficiency", method, f"It must take step {left_out[0]} into account.")
        if unstated := [text for text in said.assumptions if text not in draft.assumptions]:
            return failed("sufficiency", method, f"It must state that it assumes: {unstated[0]}")
        sides = {piece.supports for step in (*earlier, draft) for piece in step.evidence}
        if said.finding in SIDES and SIDES[said.finding] not in sides:
            return failed("sufficiency", method, "No evidence takes the side of the finding.")
        if said.doubts:
            return unchecked("sufficiency", " ".join(said.doubts))
        return passed("sufficiency", method, "The evidence is enough for the finding.")

    def limitations(self) -> list[str]:
        judged, *others = (export.data for export in self.exports)
        gaps = [text for data in others for text in data.gaps.limitations()]
        return list(dict.fromkeys([*judged.limitations(), *gaps, *self.notes]))
