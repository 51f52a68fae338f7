"""Two exports, from before and after a fix: is what was wrong gone, and is nothing else wrong?"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from verify_tui.chain import Job, Plan, PlannedDrafter
from verify_tui.schema import Finding, Report, Side, Telemetry

from ...data import Export
from ...verify.facts import Fact, Found, Inference
from ...verify.grounds import TraceGrounds
from ...wording import counted, printable
from ..diagnosis.causes import Examination, is_suspect
from ..diagnosis.plan import NO_SPANS, as_suspects, extent_of, reads, refusal, requests_of
from ..diagnosis.signals import Changed, Failure, Lead, Logged, OwnTime, Recovered, Retries, Serial, named
from ..diagnosis.trees import Trees
from ..overview import operation_changes
from .signatures import ENOUGH

When = Literal["Before", "After"]
Views = Mapping[tuple[When, bool], Trees]  # by export, and whether the other one is its baseline
_SHOWN = 2  # problems on each side


@dataclass(frozen=True, kw_only=True)
class Dated(Fact[Views]):
    """A fact of a diagnosis, about one of the two exports."""

    when: When
    against_other: bool
    fact: Fact[Trees]

    def sentence(self) -> str:
        text = replace(self.fact, figures=self.figures).sentence()
        other = "after the fix" if self.when == "Before" else "before the fix"
        return f"{self.when} the fix: {text.replace('in the baseline', other)}"

    def recount(self, second: Views) -> Found:
        return self.fact.recount(second[self.when, self.against_other])

    def objection(self) -> str | None:
        return self.fact.objection()


@dataclass(frozen=True, kw_only=True)
class Exercised(Fact[Trees]):
    operation: tuple[str, str]  # no name stands for the whole service

    def sentence(self) -> str:
        where = named(self.operation) if self.operation[1] else printable(self.operation[0])
        return f"{where} ran in {counted(self.figures[0], 'trace')}."

    def recount(self, second: Trees) -> Found:
        service, name = self.operation
        spans = [span for span in second.now.spans if span.service == service and name in ("", span.name)]
        return Found((len({span.trace_id for span in spans}),), spans)


@dataclass(frozen=True, kw_only=True)
class FixOutcome(Inference):
    problem: Dated | None
    remaining: Dated | None
    traffic: Dated | None

    def sentence(self) -> str:
        if self.remaining:
            return f"The fix has not made it well. {self.remaining.sentence()}"
        if not self.problem:
            return "The export from before shows no fault, so these traces cannot tell whether a fix worked."
        if self.finding == "not_addressed":
            return f"What went wrong has not run since, so nothing is known. {self.problem.sentence()}"
        return f"The fix worked: this is gone, and no new fault shows. {self.problem.sentence()}"

    def follows(self, bases: Sequence[object]) -> bool:
        if any(fact and fact not in bases for fact in (self.problem, self.remaining, self.traffic)):
            return False
        tried = bool(self.problem and self.traffic and self.traffic.figures[0])
        return self.finding == ("contradicted" if self.remaining else "supported" if tried else "not_addressed")


def compare(before: Sequence[Telemetry], after: Sequence[Telemetry]) -> Job:
    """The claim is that the fix worked."""
    claim, old, new, nothing = "The fix worked", Export(before), Export(after), Export([])
    if not old.spans or not new.spans:
        return refusal(claim, new, f"{'After' if old.spans else 'Before'} the fix: {NO_SPANS}")
    views: dict[tuple[When, bool], Examination] = {
        ("Before", False): Examination(old, nothing),
        ("Before", True): Examination(old, new),
        ("After", False): Examination(new, nothing),
        ("After", True): Examination(new, old),
    }
    note = extent_of(old, subject=f"The export from before, {old.label},").sentence()
    seconds: Views = {key: view.second for key, view in views.items()}
    grounds = TraceGrounds([new, old], seconds, [note], reads(views["After", True]))
    suspects: dict[str, Lead] = {}

    def finish(report: Report) -> Report:
        return as_suspects(suspects, report).but(operations=operation_changes(old, new))

    return Job(claim, [PlannedDrafter(claim, _plan(views, grounds, suspects))], grounds, finish)


def _dated(when: When, fact: Fact[Trees], against_other: bool = False) -> Dated:
    return Dated(figures=fact.figures, when=when, against_other=against_other, fact=fact)


def _identity(lead: Lead) -> object:
    """The same for one problem in two exports."""
    signal = lead.signal
    if isinstance(signal, Serial):
        return signal.operation, signal.call
    if isinstance(signal, Logged):
        return signal.service, signal.event
    return (signal.kind, signal.operation) if isinstance(signal, OwnTime) else signal.ref


def _operation(lead: Lead) -> tuple[str, str]:
    operation: tuple[str, str] = getattr(lead.signal, "operation", (lead.service, ""))
    return operation


def _plan(views: Mapping[tuple[When, bool], Examination], grounds: TraceGrounds, suspects: dict[str, Lead]) -> Plan:
    def faults(when: When, against_other: bool) -> list[tuple[Lead, bool]]:
        return [(lead, against_other) for lead in views[when, against_other].leads if lead.fault]

    old, new = views["Before", False], views["After", False]
    still = {_identity(lead): lead for lead in new.leads if is_suspect(lead)}
    problems, assumptions, doubts = faults("Before", False) or faults("Before", True), [], []
    if not problems:
        # Nothing failed, so the fix was for something lesser, and most likely for what has gone.
        lesser = [(lead, False) for lead in old.leads if is_suspect(lead)]
        problems = [
            each for each in lesser if _identity(each[0]) not in still and not isinstance(each[0].signal, Logged)
        ]
        problems = problems[:1] or [each for each in lesser if not isinstance(each[0].signal, Logged)][:1]
        assumptions += [f"The fix was meant for this: {lead.signal.sentence()}" for lead, _ in problems]
    reshaped = [lead for lead, _ in faults("After", True) if isinstance(lead.signal, Changed) and lead.signal.missing]
    remaining = faults("After", False) or [each for each in faults("After", True) if each[0] not in reshaped]
    remaining = remaining or [(still[key], False) for lead, _ in problems if (key := _identity(lead)) in still]
    doubts += [f"This may be the fix, or a new fault: {lead.signal.sentence()}" for lead in reshaped[:1]]

    spans = [
        s for s in new.export.spans if problems and _operation(problems[0][0]) in ((s.service, s.name), (s.service, ""))
    ]
    finding: Finding = "contradicted" if remaining else "supported" if spans else "not_addressed"
    good: Side = "pass" if finding == "supported" else "neutral"
    how = "Counted the traces in which an error reached the edge of a request."
    steps = [
        (yield grounds.measure(_dated("Before", requests_of(old)), how)),
        (yield grounds.measure(_dated("After", requests_of(new)), how, side=good)),
    ]
    was = [_dated("Before", lead.signal, compared) for lead, compared in problems[:_SHOWN]]
    for fact, (lead, _) in zip(was, problems, strict=False):
        steps.append((yield grounds.measure(fact, lead.signal.method, lead.cited[:1])))
    now = [_dated("After", lead.signal, compared) for lead, compared in remaining[:_SHOWN]]
    for fact, (lead, _) in zip(now, remaining, strict=False):
        suspects[fact.sentence()] = lead
        steps.append((yield grounds.measure(fact, lead.signal.method, lead.cited, "fail")))

    traffic = None
    if problems and not remaining:
        lead = problems[0][0].symptom or problems[0][0]
        traces = len({span.trace_id for span in spans})
        traffic = _dated("After", Exercised(figures=(traces,), operation=_operation(problems[0][0])))
        steps.append((yield grounds.measure(traffic, "A fault can be gone only from code that ran.", spans[:2], good)))
        if isinstance(lead.signal, Failure | Recovered | Retries):
            gone = _dated("After", replace(lead.signal, figures=(0,) * len(lead.signal.figures)))
            steps.append((yield grounds.measure(gone, lead.signal.method, side=good)))
        ran = {s.trace_id for s in old.export.spans if _operation(lead) in ((s.service, s.name), (s.service, ""))}
        if traces * len({sign.trace_id for sign in lead.signs}) < ENOUGH * len(ran):
            assumptions.append(f"So little traffic ({counted(traces, 'trace')}) would have brought the fault out.")
        if isinstance(lead.signal, Logged) and not new.export.logs:
            doubts.append("The fault showed in the logs, and there are none from after the fix.")
    outcome = FixOutcome(
        finding=finding,
        problem=was[0] if was else None,
        remaining=now[0] if now else None,
        traffic=traffic,
        assumptions=tuple(assumptions) if finding == "supported" or (remaining and not remaining[0][0].fault) else (),
        doubts=tuple(doubts) if not (remaining and remaining[0][0].fault) else (),
    )
    yield grounds.infer(outcome, "Diagnosed each export alone, and each against the other. No model was used.", steps)
