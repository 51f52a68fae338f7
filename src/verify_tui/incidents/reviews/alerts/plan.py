"""A diagnosis of the traces that an alert is about."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from verify_tui.chain import Job, Plan, PlannedDrafter
from verify_tui.schema import Telemetry

from ...data import Export
from ...data.times import to_ns
from ...language.names import Vocabulary
from ...rules.fields import service_key
from ...verify.facts import Fact, Found, Inference
from ...verify.grounds import TraceGrounds
from ...wording import clock, counted, listed, printable
from ..diagnosis.causes import Examination
from ..diagnosis.plan import Brief, examine
from .payloads import Alert

_MINUTE_NS = 60 * 10**9
LOOK_BACK_NS = 10 * _MINUTE_NS  # an alert fires only after its condition has held for a while
LOOK_AHEAD_NS = 15 * _MINUTE_NS  # of one that has not ended
_SERVICE_LABELS = (
    "service", "service_name", "service.name", "app", "app_kubernetes_io_name", "application", "deployment",
    "container", "job",
)  # fmt: skip
_ABOUT_ERRORS = re.compile(r"error|fail|5xx|exception|crash|time_?out", re.IGNORECASE)


@dataclass(frozen=True, kw_only=True)
class InWindow(Fact[Export]):
    service: str
    start_ns: int
    end_ns: int

    def sentence(self) -> str:
        whose = f" of {printable(self.service)}" if self.service else ""
        window = f"from {clock(self.start_ns)} to {clock(self.end_ns)}"
        return f"The export has {counted(self.figures[0], 'span')}{whose} {window}."

    def recount(self, second: Export) -> Found:
        own = (span for span in second.spans if self.service in ("", span.service))
        return Found((sum(max(span.start_ns, self.start_ns) <= min(span.end_ns, self.end_ns) for span in own),))


@dataclass(frozen=True, kw_only=True)
class Unseen(Inference):
    def sentence(self) -> str:
        return "No trace is of the alert's service and time, so the alert is neither confirmed nor ruled out."

    def follows(self, bases: Sequence[object]) -> bool:
        return any(isinstance(base, InWindow) and not base.figures[0] for base in bases)


def verify_alert(alert: Alert, sources: Sequence[Telemetry]) -> Job:
    """The claim is that the service was healthy, so a fail confirms the alert. Its earlier traces are the baseline."""
    export = Export(sources)
    known = {service_key(service): service for service in Vocabulary(export).services}
    # Prometheus writes an OpenTelemetry service as "namespace/name" in `job`.
    named = [alert.labels[label].rpartition("/")[2] for label in _SERVICE_LABELS if alert.labels.get(label)]
    service = next(
        (known[service_key(name)] for name in named if service_key(name) in known), named[0] if named else ""
    )
    start = to_ns(alert.starts_at) - LOOK_BACK_NS
    end = to_ns(alert.ends_at) if alert.ends_at else to_ns(alert.starts_at) + LOOK_AHEAD_NS
    claim = (
        f"{printable(service) or 'The system'} was healthy when {alert.name} fired at {clock(to_ns(alert.starts_at))}"
    )

    own = [span for span in export.spans if service in ("", span.service)]
    during = {span.trace_id for span in own if span.end_ns >= start and span.start_ns <= end}
    if not during:
        held = f"The export runs from {clock(export.period[0])} to {clock(export.period[1])}"
        grounds = TraceGrounds([export], export, [f"{held}, with these services: {listed(sorted(known.values()))}."])
        window = InWindow(figures=(0,), service=service, start_ns=start, end_ns=end)
        return Job(claim, [PlannedDrafter(claim, _unseen(window, grounds))], grounds)

    earlier = {span.trace_id for span in own if 0 < span.end_ns < start} - during
    doubts = []
    if not _ABOUT_ERRORS.search(" ".join([alert.name, *alert.annotations.values()])) and not earlier:
        doubts.append("The alert is not about errors, and no earlier trace shows what is usual for the service.")
    brief = Brief(
        claim,
        focus=service,
        assumptions=("What the alert measures would show in the traces that were exported.",),
        doubts=tuple(doubts),
        notes=(
            f"Only the traces through {printable(service) or 'any service'} from {clock(start)} to {clock(end)} count.",
        ),
    )
    return examine(Examination(Export(sources, during), Export(sources if earlier else [], earlier)), brief)


def _unseen(window: InWindow, grounds: TraceGrounds) -> Plan:
    counted_step = yield grounds.measure(
        window, "Took the service from the alert's labels, and the time around its start."
    )
    yield grounds.infer(Unseen(finding="not_addressed"), "There is nothing to diagnose.", [counted_step])
