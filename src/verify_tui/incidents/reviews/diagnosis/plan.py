"""The chain of a diagnosis: read, count the failed requests, measure each signal, date it, rank, conclude."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from verify_tui.chain import DECIDED, Job, Plan, PlannedDrafter, refuse
from verify_tui.schema import Aspect, Report, Span, Step, Suspect, Telemetry

from ...data import Export
from ...data.releases import Release
from ...rules.meanings import FAILED_REQUESTS, REQUESTS, STATED
from ...verify.grounds import TraceGrounds
from ...wording import counted, listed, printable
from ..code_refs import CodeScope, with_code
from .causes import Examination, is_suspect, total
from .findings import Extent, Health, Onset, Ranking, Requests, onset_figures, reason
from .impact import Hit, hit_by
from .signals import Lead, OwnTime, Recovered, Serial

MAX_SIGNALS = 5  # a chain has ten steps
NO_SPANS = "The sources hold no spans. Supply a trace export, with its logs if there are any."


@dataclass(frozen=True)
class Brief:
    """What the caller adds to a plain health check."""

    claim: str
    release: Release | None = None
    focus: str = ""  # a service whose errors are faults even if its callers recover
    assumptions: tuple[str, ...] = ()  # of a pass
    doubts: tuple[str, ...] = ()  # of a pass
    notes: tuple[str, ...] = ()


@dataclass
class Diagnosed:
    """What a chain found, for its report."""

    suspects: list[Lead] = field(default_factory=list)
    probability: float | None = None
    hit: Hit | None = None

    def finish(self, report: Report) -> Report:
        report = as_suspects({lead.signal.sentence(): lead for lead in self.suspects}, report)
        stands = {step.claim for step in report.reasoning_steps if step.verification.passed}
        if self.suspects and self.suspects[0].signal.sentence() in stands:
            report = report.but(suspects=[report.suspects[0].but(probability=self.probability), *report.suspects[1:]])
        return report.but(impact=self.hit.impact) if self.hit and self.hit.sentence() in stands else report


def diagnose(
    sources: Sequence[Telemetry],
    trace_ids: Sequence[str] = (),
    baseline: Sequence[Telemetry] = (),
    deployed_at: datetime | None = None,
    version: str | None = None,
    code: CodeScope | None = None,
) -> Job:
    """The health check."""
    export, before = Export(sources, trace_ids), Export(baseline)
    claim = "The system behaved as expected"
    if not export.spans:
        return refusal(claim, export, NO_SPANS)
    if baseline and not (before.spans or before.logs):
        return refusal(claim, export, "The baseline holds no spans or logs. Supply an export from a healthy time.")
    release = Release.of(export, deployed_at, version) if deployed_at or version else None
    job = examine(Examination(export, before), Brief(claim, release))
    return with_code(job, code) if code else job


def refusal(claim: str, export: Export, why: str) -> Job:
    return Job(claim, [PlannedDrafter(claim, refuse(why))], TraceGrounds([export]))


def extent_of(export: Export, subject: str = "The export") -> Extent:
    figures = len(export.traces), len(export.spans), len(export.logs), *export.period
    return Extent(figures=figures, subject=subject)


def requests_of(examination: Examination) -> Requests:
    failures, index = examination.failures, examination.export.index
    requests, failed = index.select(REQUESTS), examination.export.among_errors(FAILED_REQUESTS)
    others = failures.origins.keys() - {index.spans[row].trace_id for row in failed}
    figures = len(requests), len(failed), len(others), len(failures.recovered)
    return Requests(figures=figures, has_status=not examination.export.gaps.no_status)


def successes(examination: Examination) -> list[Span]:
    """The longest requests that succeeded, which came nearest to going wrong."""
    failures = examination.failures
    tops = [v.entry for v in failures.visits.all if not v.caller and v.entry.trace_id not in failures.origins]
    return sorted(tops, key=lambda span: -span.duration_ns)[:2]


def as_suspects(leads: Mapping[str, Lead], report: Report) -> Report:
    """`leads` is keyed by the claim of each one's step. Only those whose step passed its checks are named."""
    stands = {step.claim for step in report.reasoning_steps if step.verification.passed}
    named = {"", *(lead.service for lead in leads.values())}
    suspects = [
        Suspect(service=service, ref=lead.cited[0].ref, reason=reason(lead), signal=lead.signal.kind, fault=lead.fault)
        for claim, lead in leads.items()
        if claim in stands
        for service in [lead.service, *[lead.or_else] * (lead.or_else not in named)]
    ]
    return report.but(suspects=suspects)


def reads(examination: Examination) -> tuple[Aspect, ...]:
    """Latency and log messages make a fault only against a baseline."""
    baseline = examination.baseline
    timing: tuple[Aspect, ...] = ("duration",) if baseline.spans else ()
    return ("spans", "status", "logs", *timing) if baseline.logs else ("spans", "status", *timing)


def examine(examination: Examination, brief: Brief) -> Job:
    grounds = TraceGrounds(
        [examination.export, examination.baseline], examination.second, brief.notes, reads(examination)
    )
    found = Diagnosed()
    drafter = PlannedDrafter(brief.claim, health_plan(examination, brief, grounds, found))
    return Job(brief.claim, [drafter], grounds, found.finish)


def _chosen(leads: list[Lead], most: int) -> list[Lead]:
    """Faults before the rest, and each service's best lead before any second one. Left in their order of rank."""
    best = {lead.service: lead for lead in reversed(leads)}
    leads = [lead for lead in leads if is_suspect(lead) or not lead.score]
    runner_up = leads[1:2]
    order = sorted(
        leads, key=lambda x: (not x.fault, not is_suspect(x), best[x.service] is not x and x not in runner_up)
    )
    kept = order[:most]
    return [lead for lead in leads if lead in kept]


def health_plan(
    examination: Examination, brief: Brief, grounds: TraceGrounds, found: Diagnosed, earlier: Sequence[Step] = ()
) -> Plan:
    export = examination.export
    steps = list(earlier)
    read = grounds.measure(extent_of(export), f"Read {export.label}.")
    steps.append((yield read.but(type="observation")))

    leads = [
        replace(lead, fault=True) if lead.service == brief.focus and isinstance(lead.signal, Recovered) else lead
        for lead in examination.leads
    ]
    leads.sort(key=lambda lead: not lead.fault)
    found.hit = hit_by(examination, [lead for lead in leads if lead.service == leads[0].service])
    chosen = _chosen(leads, MAX_SIGNALS - bool(found.hit and (earlier or brief.release)))
    suspects = found.suspects = list(filter(is_suspect, chosen))
    first = suspects[0] if suspects else None
    healthy = not (first and first.fault)
    grounds.notes += coverage_notes(examination)
    if unlisted := sum(map(is_suspect, leads)) - len(suspects):
        grounds.notes.append(f"Only the strongest signals are shown, which leaves out {unlisted:,}.")

    requests = requests_of(examination)
    how = f"{STATED['requests']} {STATED['failed']} An error that did not reach the top was recovered."
    if healthy:
        steps.append((yield grounds.measure(requests, how, successes(examination), "pass")))
    else:
        steps.append((yield grounds.measure(requests, how, side="fail" if any(requests.figures[1:3]) else "neutral")))
    for lead in chosen:
        steps.append(
            (yield grounds.measure(lead.signal, lead.signal.method, lead.cited, "fail" if lead.fault else "neutral"))
        )

    onset = None
    if brief.release and first and isinstance((first.symptom or first).signal, OwnTime | Serial):
        grounds.notes.append("The first suspect is a single span, so it was not dated against the deploy.")
    elif brief.release and first:
        onset = _onset(examination, first.symptom or first, brief.release)
        steps.append((yield grounds.measure(onset, "Split the first suspect's traces at the deploy.")))
    if found.hit:
        how = "Counted the requests in whose traces the first suspect's signal shows."
        steps.append((yield grounds.measure(found.hit, how)))
    if suspects:
        ranking = ranking_of(suspects, leads)
        found.probability = None if healthy else ranking.probability(examination.second)
        how = "Ranked by how unlikely each signal is when all is well. A caller's trouble counts against its callee."
        steps.append((yield grounds.infer(ranking, how, steps[len(earlier) + 2 :])))
    unread = len(export.spans) - len(examination.failures.visits.order)
    looped = (f"The parents of {counted(unread, 'span')} form a loop, so those were not examined.",) * bool(unread)
    # With no statuses, no logs and nothing to compare with, next to nothing could have shown a fault.
    blind = () if examination.baseline.spans or export.logs else tuple(gap.text for gap in export.gaps.no_status)
    health = Health(
        finding="supported" if healthy else "contradicted",
        first=first,
        onset=onset,
        is_placed=(found.probability or 0) >= DECIDED,
        assumptions=(*brief.assumptions, *blind_spots(examination)) if healthy else close_call(suspects),
        doubts=brief.doubts + looped + blind if healthy else (),
    )
    yield grounds.infer(health, "Code decided this from the spans and logs.", steps)


def ranking_of(suspects: Sequence[Lead], leads: Sequence[Lead]) -> Ranking:
    totals = {name: total([one for one in leads if one.service == name]) for name in {one.service for one in leads}}
    return Ranking(leads=tuple(suspects), totals=(totals.pop(suspects[0].service), max(totals.values(), default=0)))


def _onset(examination: Examination, lead: Lead, release: Release) -> Onset:
    traffic = [visit.entry for visit in examination.failures.visits.all if visit.entry.service == lead.service]
    figures = onset_figures(release, lead.signs, traffic)
    return Onset(figures=figures, signal=lead.signal, service=lead.service, release=release)


def close_call(suspects: Sequence[Lead]) -> tuple[str, ...]:
    first = suspects[0]
    if first.or_else:
        return (f"The fault is not a wrong answer from {printable(first.or_else)}, which would look the same.",)
    rivals = [
        lead for lead in suspects if lead.fault and lead.service != first.service and lead.score > first.score / 2
    ]
    return tuple(
        f"The fault is not in {printable(lead.service)}, whose signal is nearly as strong." for lead in rivals[:1]
    )


def blind_spots(examination: Examination) -> list[str]:
    """What a pass takes on trust."""
    export, spots = examination.export, []
    if export.gaps.no_status:
        spots.append("No request failed unseen, although the export's format records no error status.")
    if not examination.baseline.logs and (errors := sum(log.error for log in export.logs)):
        spots.append(f"The logs' {counted(errors, 'error line')} would be there in a healthy system too.")
    if export.gaps.hiding(["duration", "level", "events", "attributes"]):
        spots.append("What the export lacks or says unclearly, as the limitations list it, would show no fault.")
    if orphans := export.orphans:
        spots.append(f"What is missing from the export (the parent of {counted(len(orphans), 'span')}) did not fail.")
    if any(is_suspect(lead) and not lead.fault for lead in examination.leads):
        spots.append("What is listed as worth a look is acceptable.")
    return spots


def coverage_notes(examination: Examination) -> list[str]:
    export, baseline = examination.export, examination.baseline
    if not (baseline.spans or baseline.logs):
        is_split = any(lead.signal.window for lead in examination.leads)
        how = "compared only with the rest of the export" if is_split else "not compared with a healthy time"
        notes = [f"With no baseline, latency, call structure and log messages were {how}."]
    else:
        notes = [extent_of(baseline, subject=f"The baseline, {baseline.label},").sentence()]
        if new := sorted({span.service for span in export.spans} - {span.service for span in baseline.spans}):
            notes.append(f"The baseline has no spans of {listed(new)}, so less could be compared there.")
        if bool(export.logs) != bool(baseline.logs):
            notes.append("Only one of the export and the baseline has logs, so log messages were not compared.")
    return notes + ["No logs were read, and a wrong answer may show only there."] * (not export.logs)
