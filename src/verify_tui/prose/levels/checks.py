"""What the steps of a service-level chain assert, and how each is tested."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from verify_tui.chain import BELOW_HIGH, failed, passed, skipped, unchecked
from verify_tui.contracts.case import Case
from verify_tui.contracts.coverage import doubt, limitations
from verify_tui.contracts.values.arithmetic import equations, matches
from verify_tui.contracts.witnesses import CHECKER, RECOUNT, SECOND_READER
from verify_tui.incidents.verify.facts import Fact
from verify_tui.incidents.verify.grounds import TraceGrounds
from verify_tui.incidents.verify.rule_steps import Measured
from verify_tui.schema import Check, Draft, LogRecord, Span, Step

from .wording import Figure, Line, figures_in

_DENIED = 0.8


@dataclass(frozen=True)
class Reads:
    """Each line says its statement."""

    statements: tuple[tuple[Line, str], ...]


@dataclass(frozen=True)
class Falls:
    """Each measured value is within these limits, and so earns the credit that its line gives."""

    limits: tuple[tuple[Decimal, tuple[Figure, ...]], ...]
    statements: tuple[tuple[Line, str], ...]


@dataclass(frozen=True)
class Adds:
    working: tuple[str, ...]
    result: str
    in_words: tuple[Figure, ...] = ()  # such as “half of the fee”, which a reader has tested


@dataclass(frozen=True)
class Settles:
    """The conclusion takes these limits to be met or not, and the credit to be this."""

    outcomes: tuple[tuple[Measured, Figure, bool], ...]
    credit: str = ""
    doubts: tuple[str, ...] = ()


def value_of(measured: Measured, limit: Figure) -> Decimal:
    exact = measured.figures[0].values[0] / (10**6 if limit.kind == "time" else 1)
    return Decimal(Fraction(exact).numerator) / Fraction(exact).denominator


class LevelGrounds:
    """A measurement is tested on the spans, and the rest on the contract."""

    def __init__(self, case: Case, traces: TraceGrounds) -> None:
        self._case, self._traces = case, traces

    def content_at(self, ref: str) -> str | None:
        return self._case.content_at(ref) or self._traces.content_at(ref)

    def context(self, refs: Iterable[str]) -> list[Span]:
        return self._traces.context(refs)

    def context_logs(self, refs: Iterable[str]) -> list[LogRecord]:
        return self._traces.context_logs(refs)

    def limitations(self) -> list[str]:
        return [*limitations(self._case), *self._traces.limitations()]

    def check_fact(self, draft: Draft, earlier: Sequence[Step]) -> Check:
        if isinstance(draft.assertion, Fact):
            return self._traces.check_fact(draft, [])
        if not isinstance(draft.assertion, Reads | Falls):
            return skipped("fact", "The step adds no fact to those that it rests on.")
        method, lowest = "read the statement against the clause", 1.0
        witness = SECOND_READER if self._case.models.has_second_reader else CHECKER
        for line, statement in draft.assertion.statements:
            text = " ".join(f"{line.heading}. {line.lead_in} {line.text} {line.meanings}".replace("\t", "; ").split())[
                :1500
            ]
            reading = self._case.models.read_again(text, statement) or self._case.models.read([(text, statement)])[0]
            if not reading:
                return unchecked("fact", "No model can read the clause.")
            if reading.contradicted > _DENIED:
                return failed("fact", method, f"It may not say this: {statement}").but(witness=witness)
            lowest = min(lowest, reading.supported)
        if lowest < 0.5:
            return passed("fact", method, "No reader confirms it, and none denies it.", (1 + lowest) / 2)
        return passed("fact", method, "The clause says so.", min((1 + lowest) / 2, BELOW_HIGH)).but(witness=witness)

    def check_logic(self, draft: Draft, earlier: Sequence[Step]) -> Check:
        said, method = draft.assertion, "compared it with the steps that it depends on"
        if not isinstance(said, Settles):
            return skipped("logic", "The step draws no conclusion from others.")
        bases = [step.assertion for step in earlier if step.number in draft.depends_on]
        for measured, limit, is_met in said.outcomes:
            if measured not in bases or limit.admits(value_of(measured, limit)) != is_met:
                return failed("logic", method, f"No step shows that {limit} was {'met' if is_met else 'missed'}.")
        sums = [base.result for base in bases if isinstance(base, Adds)]
        if said.credit and said.credit != (sums[0] if sums else "0"):
            return failed("logic", method, f"No step comes to {said.credit}.")
        return passed("logic", method, "It follows from them.").but(witness=RECOUNT)

    def check_calculation(self, draft: Draft, earlier: Sequence[Step]) -> Check:
        method = "read the figures again from the cited text, and redid the arithmetic"
        match said := draft.assertion:
            case Fact():
                return self._traces.check_calculation(draft, [])
            case Falls(limits):
                faults = [
                    f"{value:.6g} is not {one.operator} {one}."
                    for value, own in limits
                    for one in own
                    if not one.admits(value)
                ]
            case Adds():
                faults = list(
                    _faults(
                        said,
                        " ; ".join(p.content for step in (*earlier, draft) for p in step.evidence if p.type == "doc"),
                    )
                )
            case _:
                return skipped("calculation", "The step computes nothing.")
        found = failed("calculation", method, faults[0]) if faults else passed("calculation", method, "It is right.")
        return found.but(witness=RECOUNT)

    def check_sufficiency(self, draft: Draft, earlier: Sequence[Step]) -> Check:
        if isinstance(draft.assertion, Settles) and draft.assertion.doubts:
            return unchecked("sufficiency", " ".join(draft.assertion.doubts))
        enough = passed("sufficiency", "counted what the step rests on", "It rests on evidence or on earlier steps.")
        return doubt(self._case, draft, "") or enough


def _faults(said: Adds, cited: str) -> Iterable[str]:
    known = {(one.kind, one.value) for one in (*figures_in(cited), *said.in_words)}
    for line in said.working:
        *operands, result = figures_in(line)
        yield from (f"{one} is not in the cited text." for one in operands if (one.kind, one.value) not in known)
        yield from (f"{line} is wrong." for value, stated in equations(line) if not matches(value, stated))
        known.add((result.kind, result.value))
    for one in figures_in(re.sub(" of .*", "", said.result)):
        yield from [f"Nothing comes to {one}."] * ((one.kind, one.value) not in known)
