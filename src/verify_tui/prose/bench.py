"""The sources that a text is held against, and the chains for one claim on whichever of them it needs."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, cast

from verify_tui.chain import Chains, Drafter, Grounds, Job, PlannedDrafter, refuse
from verify_tui.inference import Models
from verify_tui.schema import Attempt, Draft, LogRecord, Span, Step

from . import references
from .sorting import is_of_performance, level_asked, sort

if TYPE_CHECKING:  # each side is imported when it is first used
    from verify_tui.contracts.case import Case
    from verify_tui.incidents.verify.grounds import TraceGrounds

_SURE = 0.8
_DEMANDS = re.compile(r"(?i)\b(?:must|shall|should)\b")  # a rule is meant as it is written
_OF_A_PROMISE = re.compile(
    r"(?i)\b(?:must|shall|may|can(?! we| i)|cannot|will|if|requires?|commits?|promises|capped|excluded|is the)\b"
)


@dataclass
class Bench:
    models: Models
    open_case: "Callable[[], Case] | None" = None
    traces: "TraceGrounds | None" = None
    adapt: Callable[[Job], Job] = lambda job: job  # each job on the traces, as to cite source code
    notes: list[str] = field(default_factory=list)
    _used: list[Grounds] = field(default_factory=list)

    @cached_property
    def case(self) -> "Case | None":
        """Opened late, since a claim that is only about the traces needs none of the contract's models."""
        return self.open_case() if self.open_case else None

    def needs(self, claim: str) -> str:
        """ "term" for the contract, "trace" for the traces, or else what it asks about a service level."""
        if not (self.open_case and self.traces):
            return (self._needs_traces(claim) or "term") if self.open_case else "trace"
        if self.is_a_rule(claim):
            return "trace"
        from verify_tui.incidents.reviews.claim import is_about

        odds = sort(claim)
        # A promise taken for its performance is the worse mistake, so a service level gets the benefit of the doubt.
        if asked := level_asked(odds, 0 if is_of_performance(claim) else 0.5 if _OF_A_PROMISE.search(claim) else 0.15):
            return asked
        if odds.get("term", 0) > _SURE or (odds.get("trace", 0) > _SURE and not _OF_A_PROMISE.search(claim)):
            return max(odds, key=odds.__getitem__)
        return "trace" if is_about(claim, self.traces) else "term"

    def _needs_traces(self, claim: str) -> str:
        """What a contract promises does not show what was delivered."""
        if not ((asked := level_asked(sort(claim), 0 if is_of_performance(claim) else _SURE)) and self.case):
            return ""
        from .levels import has_levels

        return asked * has_levels(self.case, claim)

    def is_a_rule(self, claim: str) -> bool:
        if not self.traces or "{" not in claim:
            return False
        from verify_tui.incidents.language.typed_rules import is_typed

        return is_typed(claim.strip("`"))

    def chains(self, claim: str, text: str, doubt: str = "", is_a_piece: bool = False) -> Chains:
        """`text` is all that the claim stands in, which may say who "you" is."""
        match self.needs(claim):
            case "trace":
                return self.on_traces(claim, doubt=doubt, is_a_piece=is_a_piece)
            case "term":
                return self._on_contracts(claim, text)
            case asks:
                return _chains_of(self.on_levels(claim, asks))

    def on_levels(self, claim: str, asks: str) -> Job:
        from .levels import check_level

        assert self.case
        return check_level(claim, asks, self.case, self.traces)

    def on_traces(self, claim: str, is_reported: bool = True, doubt: str = "", is_a_piece: bool = False) -> Chains:
        from verify_tui.incidents.reviews.claim import check_claim
        from verify_tui.incidents.reviews.reported import Charity

        assert self.traces
        charity = Charity(doubt, is_a_piece) if is_reported and not _DEMANDS.search(claim) else None
        job = self.adapt(check_claim(claim.rstrip("."), self.traces, charity))
        self._used.append(job.grounds)
        return _chains_of(job)

    def _on_contracts(self, claim: str, text: str) -> Chains:
        from verify_tui.contracts.plans import Ask, drafters_for
        from verify_tui.contracts.verify import ContractGrounds

        case, assumption = self._for_the_reader(claim, text)
        claim = references.as_ours(claim) if case.our_names or not references.times_addressed(claim) else claim
        for drafter in drafters_for(case, Ask(claim)):
            yield _Assuming(drafter, assumption) if assumption else drafter, ContractGrounds(case, claim)

    def _for_the_reader(self, claim: str, text: str) -> tuple["Case", str]:
        """With no party given, the case as the likeliest reader sees it, and the assumption that this is right."""
        case = self.case
        assert case
        contract = case.contracts[0]
        is_open = references.times_addressed(claim) and not case.our_names
        is_open = is_open and references.times_addressed(contract.document.text) <= 5  # else it says "you" itself
        reader = references.reader_of(text, contract.parties) if is_open else None
        return (replace(case, our_names=[reader.label]), f"“You” is {reader.label}.") if reader else (case, "")

    def on_references(
        self, sentence: str, claims: Sequence[str], cited: Sequence[str], quoted: Sequence[str], steps: Sequence[Step]
    ) -> Chains:
        from verify_tui.contracts.plans import cited as plans
        from verify_tui.contracts.verify import ContractGrounds

        case = self.case
        assert case
        stands = all_supported(steps)
        deciding = case.cited([piece for step in steps for piece in step.evidence if piece.supports == "pass"])
        is_of_traces = any(piece.type in ("trace", "log") for step in steps for piece in step.evidence)
        said = [references.as_ours(claim) if case.our_names else claim for claim in claims]
        strange = [
            (claim, one)
            for claim in said
            if deciding and not is_of_traces
            for one in plans.strange_figures(claim, steps)
            if one.text in sentence
        ]
        for why in filter(None, (plans.at_another_rate(claim, steps) for claim in said if stands)):
            yield PlannedDrafter(why, refuse(why)), ContractGrounds(case)
        for claim, figure in strange[:1] if stands else ():
            yield PlannedDrafter(claim, plans.figure(case, claim, figure, deciding)), ContractGrounds(case)
        for number in cited if deciding and stands else ():
            yield (
                PlannedDrafter(f"Clause {number} says so", plans.clause(case, number, said, deciding)),
                ContractGrounds(case),
            )
        for words in quoted if not is_of_traces else ():
            yield PlannedDrafter(f"The source says “{words}”", plans.quotation(case, words)), ContractGrounds(case)

    def grounds(self) -> Grounds:
        return cast(Grounds, _Whole(self))

    def limitations(self) -> list[str]:
        found = [*self.notes]
        if self.case:
            from verify_tui.contracts import coverage

            found += coverage.limitations(self.case)
        for grounds in [self.traces, *self._used] if self.traces else ():
            found += grounds.limitations()
        return list(dict.fromkeys(found))


def all_supported(steps: Sequence[Step]) -> bool:
    return all(step.finding == "supported" for step in steps if step.type == "conclusion")


def _chains_of(job: Job) -> Chains:
    return ((drafter, job.grounds) for drafter in job.drafters)


@dataclass
class _Whole:
    """What a run asks of its grounds as a whole. Each chain brings those that check its steps."""

    bench: Bench

    def limitations(self) -> list[str]:
        return self.bench.limitations()

    def context(self, refs: Iterable[str]) -> list[Span]:
        return self.bench.traces.context(refs) if self.bench.traces else []

    def context_logs(self, refs: Iterable[str]) -> list[LogRecord]:
        return self.bench.traces.context_logs(refs) if self.bench.traces else []


class _Assuming:
    """Adds an assumption to a chain's conclusion."""

    def __init__(self, inner: Drafter, assumption: str) -> None:
        self.claim, self._inner, self._assumption = inner.claim, inner, assumption

    def draft(self, steps: Sequence[Step]) -> Draft | None:
        return self._with(self._inner.draft(steps))

    def redraft(self, steps: Sequence[Step], failure: Attempt) -> Draft | None:
        return self._with(self._inner.redraft(steps, failure))

    def _with(self, draft: Draft | None) -> Draft | None:
        is_last = draft and draft.type == "conclusion"
        return draft.but(assumptions=[*draft.assumptions, self._assumption]) if draft and is_last else draft
