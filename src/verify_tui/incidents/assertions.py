"""What each step of a trace chain asserts, in a form that code can test. A step's sentence is made from it."""

from collections.abc import Sequence
from dataclasses import dataclass

from verify_tui.schema import Finding

from . import wording
from .recount import Tally
from .rules import Figures, Result, show
from .rules import tree as t
from .translation import Reading, Translation


@dataclass(frozen=True)
class Translated:
    translation: Translation

    def sentence(self) -> str:
        return f"“{self.translation.claim}” means: {show(self.translation.rule)}"


@dataclass(frozen=True)
class Selected:
    translation: Translation
    spans: int
    traces: int

    def sentence(self) -> str:
        noun = "log record" if t.yields_logs(self.translation.scope) else "span"
        if not self.spans:
            return f"No {noun} that was read is in the scope of the claim."
        return f"Its scope is {wording.counted(self.spans, noun)} in {wording.counted(self.traces, 'trace')}."


@dataclass(frozen=True)
class Measured:
    translation: Translation
    figures: Figures

    def sentence(self) -> str:
        return wording.measured(self.translation.rule, self.translation.about, self.figures)


@dataclass(frozen=True)
class Compared:
    translation: Translation
    holds: bool | None
    dissent: tuple[tuple[Reading, bool], ...] = ()  # the other readings that differ, and whether each holds

    def sentence(self) -> str:
        if self.holds is None:
            return "There is nothing to test the rule on."
        if t.is_question(self.translation.rule):
            outcome = "That answers the question"
        else:
            outcome = "The rule holds" if self.holds else "The rule does not hold"
        if self.dissent:
            return f"{outcome}, but the outcome differs if the claim is about {self.dissent[0][0].meaning}."
        others = len(self.translation.rivals)
        return f"{outcome}, and no other reading differs ({others} tried)." if others else f"{outcome}."


@dataclass(frozen=True)
class Concluded:
    translation: Translation
    finding: Finding
    figures: Figures

    def answer(self) -> str | None:
        asked = t.is_question(self.translation.rule) and self.finding == "supported"
        return wording.answer(self.translation.rule, self.figures) if asked else None

    def sentence(self) -> str:
        claim, rule = self.translation.claim, self.translation.rule
        if self.finding == "not_addressed":
            return f"The traces do not address “{claim}”: nothing that was read is in its scope."
        figures = wording.measured(rule, self.translation.about, self.figures)
        if t.is_question(rule):
            return figures
        return f"The traces {'support' if self.finding == 'supported' else 'contradict'} “{claim}”. {figures}"


Assertion = Translated | Selected | Measured | Compared | Concluded
FINDINGS: dict[bool | None, Finding] = {True: "supported", False: "contradicted", None: "not_addressed"}


def compare(translation: Translation, own: Result | Tally, rivals: Sequence[Result | Tally]) -> Compared:
    """`rivals` holds the outcome of each other reading. One that has nothing to be tested on does not dissent."""

    def outcome(rule: t.Rule, result: Result | Tally) -> str | bool | None:
        return wording.answer(rule, result.figures) if t.is_question(rule) else result.holds

    dissent = tuple(
        (reading, other.holds)
        for reading, other in zip(translation.rivals, rivals, strict=True)
        if other.holds is not None
        and (own.holds or not reading.stricter)
        and outcome(reading.rule, other) != outcome(translation.rule, own)
    )
    return Compared(translation, own.holds, dissent if own.holds is not None else ())


def selection_text(spans: t.Spanset, found: int, read: int) -> str:
    return f"{found:,} of the {wording.counted(read, wording.noun(spans))} read"


def calculation_text(rule: t.Rule, figures: Figures, read: int) -> str:
    searched = wording.counted(read, wording.noun(rule))
    return f"{wording.measured(rule, wording.selected(rule), figures)} Searched: all {searched} read."
