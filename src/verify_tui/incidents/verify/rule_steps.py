"""What each step of a claim's chain asserts, and how the verifier finds that again."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from operator import attrgetter
from typing import Any

from verify_tui.schema import Finding

from .. import answers
from ..data import Export
from ..language.translation import Reading, Translation
from ..rules import Figures, Result
from ..rules import tree as t
from ..wording import counted
from .facts import Fact, Found, Inference
from .recount import Recount, Tally

FINDINGS: dict[bool | None, Finding] = {True: "supported", False: "contradicted", None: "not_addressed"}


class Recounts:
    """The second evaluator, over the spans alone or with the logs."""

    def __init__(self, export: Export) -> None:
        self._export = export
        self._over = cache(lambda index: Recount(index.spans, index.with_logs))

    def of(self, translation: Translation) -> Recount:
        return self._over(self._export.index_for(translation))


@dataclass(frozen=True, kw_only=True)
class Selected(Fact[Recounts]):
    translation: Translation

    def sentence(self) -> str:
        (spans, traces), scope = self.figures, self.translation.scope
        noun = "log record" if t.yields_logs(scope) else "span"
        if not spans:
            return f"No {noun} that was read is in the scope of the claim."
        return f"Its scope is {counted(spans, noun)} in {counted(traces, 'trace')}."

    def recount(self, second: Recounts) -> Found:
        spans = second.of(self.translation).matching(self.translation.scope)
        return Found((len(spans), len(set(map(attrgetter("trace_id"), spans)) - {""})), spans)


@dataclass(frozen=True, kw_only=True)
class Measured(Fact[Recounts]):
    translation: Translation

    def sentence(self) -> str:
        return answers.measured(self.translation.rule, self.translation.about, self.figures[0])

    def recount(self, second: Recounts) -> Found:
        recount, translation = second.of(self.translation), self.translation
        tally = recount.tally(translation.rule)
        # Where nothing matched, the spans in scope are the ones that could have. A call is shown with its caller.
        deciding = tally.deciding or recount.matching(translation.scope)
        callers = (
            filter(None, (recount.parent_of.get(id(span)) for span in tally.deciding)) if translation.callee else ()
        )
        return Found((tally.figures,), [*deciding, *callers] if translation.callee else deciding)


def _names_the_same(ours: Sequence[str], theirs: Sequence[str]) -> bool:
    """Two translations of a "which" agree if they pick the same, by whatever measure and in whatever detail."""
    return len(ours) == len(theirs) == 1 and (ours[0].startswith(theirs[0]) or theirs[0].startswith(ours[0]))


def outcomes(translation: Translation, own: Result | Tally, rivals: Sequence[Result | Tally]) -> tuple[Any, ...]:
    """Whether the rule holds, and then each other reading that comes out otherwise, with its outcome."""

    def outcome(rule: t.Rule, result: Result | Tally) -> str | bool | None:
        return answers.answer(rule, result.figures) if t.is_question(rule) else result.holds

    dissent = (
        (reading, outcome(reading.rule, other))
        for reading, other in zip(translation.rivals, rivals, strict=True)
        if None not in (own.holds, other.holds)
        and (own.holds or not reading.stricter)
        and outcome(reading.rule, other) != outcome(translation.rule, own)
        and not (reading.choice and _names_the_same(own.figures.names, other.figures.names))
    )
    return own.holds, *dissent


@dataclass(frozen=True, kw_only=True)
class Compared(Fact[Recounts]):
    translation: Translation

    @property
    def dissent(self) -> tuple[tuple[Reading, bool | str], ...]:
        return self.figures[1:]

    def sentence(self) -> str:
        holds, others = self.figures[0], len(self.translation.rivals)
        if holds is None:
            return "There is nothing to test the rule on."
        if t.is_question(self.translation.rule):
            outcome = "That answers the question"
        else:
            outcome = "The rule holds" if holds else "The rule does not hold"
        for reading, other in self.dissent[:1]:
            result = f"the answer is {other}" if isinstance(other, str) else "it holds" if other else "it does not"
            return f"{outcome}. If the claim is about {reading.meaning}, {result}."
        return f"{outcome}, and no other reading differs ({others} tried)." if others else f"{outcome}."

    def recount(self, second: Recounts) -> Found:
        recount, translation = second.of(self.translation), self.translation
        rivals = [recount.tally(reading.rule) for reading in translation.rivals]
        return Found(outcomes(translation, recount.tally(translation.rule), rivals))


@dataclass(frozen=True, kw_only=True)
class Concluded(Inference):
    translation: Translation = field(repr=False)
    figures: Figures = field(default_factory=Figures)

    @property
    def rests_on_absence(self) -> bool:
        return False  # its doubts already name the gaps that could change this very rule

    @property
    def answer(self) -> str | None:
        asked = t.is_question(self.translation.rule) and self.finding == "supported"
        return answers.answer(self.translation.rule, self.figures) if asked else None

    @property
    def shown_by(self) -> Measured | None:
        return (
            None if self.finding == "not_addressed" else Measured(figures=(self.figures,), translation=self.translation)
        )

    def sentence(self) -> str:
        translation = self.translation
        if self.finding == "not_addressed":
            why = "".join(
                f" {text.partition(', and')[0].rstrip('.')}."
                for text in translation.assumptions
                if text.startswith("No ")
            )
            return f"The traces do not address “{translation.claim}”: nothing that was read is in its scope.{why}"
        figures = answers.measured(translation.rule, translation.about, self.figures)
        if t.is_question(translation.rule):
            return figures
        return (
            f"The traces {'support' if self.finding == 'supported' else 'contradict'} “{translation.claim}”. {figures}"
        )

    def follows(self, bases: Sequence[object]) -> bool:
        own = [base for base in bases if getattr(base, "translation", None) == self.translation]
        if any(isinstance(base, Selected) and not base.figures[0] for base in own):
            return self.finding == "not_addressed"
        outcome = [FINDINGS[base.figures[0]] for base in own if isinstance(base, Compared)]
        return outcome == [self.finding] and (not self.shown_by or self.shown_by in own)
