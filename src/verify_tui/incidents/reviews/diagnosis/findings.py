"""The steps of a diagnosis around its signals: what was read, when the fault began, who is suspected, the verdict."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import log

from verify_tui.chain import BELOW_HIGH, DECIDED, passed
from verify_tui.inference.calibration import Clues, likelihood
from verify_tui.schema import Check, LogRecord, Span

from ...data.gaps import is_untimed
from ...data.releases import Release
from ...rules.meanings import FAILED_REQUESTS
from ...verify.facts import Fact, Found, Inference
from ...verify.marking import Marking
from ...wording import clock, counted, duration, listed, printable
from .second_opinion import odd_calls
from .signals import Changed, Lead, Signal, Slowdown
from .timing import FAULT, NOTABLE
from .trees import Trees

_FAR_AHEAD = 2.5


@dataclass(frozen=True, kw_only=True)
class Extent(Fact[Trees]):
    subject: str = "The export"

    def sentence(self) -> str:
        traces, spans, logs, start, end = self.figures
        held = f"{counted(traces, 'trace')} ({counted(spans, 'span')}, {counted(logs, 'log line')})"
        return f"{self.subject} holds {held}" + (f" over {duration(end - start)}, from {clock(start)}." if end else ".")

    def recount(self, second: Trees) -> Found:
        export = second.now.export
        times = [time for span in export.spans if not is_untimed(span) for time in (span.start_ns, span.end_ns)]
        counts = len(export.index.by_trace(range(len(export.spans)))), len(export.spans), len(export.logs)
        return Found((*counts, min(times, default=0), max(times, default=0)))


@dataclass(frozen=True, kw_only=True)
class Requests(Fact[Trees]):
    has_status: bool = True

    def sentence(self) -> str:
        requests, failed, others, recovered = self.figures
        if not (self.has_status or any(self.figures[1:])):
            return f"The export has {counted(requests, 'request')}, and does not record whether they failed."
        aside = f" In {counted(others, 'other trace')}, work failed that no request waited for." * bool(others)
        healed = f"{counted(recovered, 'trace')} had only errors that were recovered"
        return f"Of {counted(requests, 'request')}, {failed:,} failed.{aside} {healed}."

    def recount(self, second: Trees) -> Found:
        tree = second.now
        with_errors = {span.trace_id for span in tree.export.spans if tree.failed(span)}
        requests = tree.requests
        failed = Marking([span for span in tree.export.spans if span.trace_id in with_errors]).matching(FAILED_REQUESTS)
        others = tree.origins.keys() - {span.trace_id for span in failed}
        recovered = {span.trace_id for span in tree.spans if tree.failed(span)} - tree.origins.keys()
        figures = len(requests), len(failed), len(others), len(recovered)
        return Found(figures, [root for root in tree.children(None) if root.trace_id not in tree.origins])


def onset_figures(release: Release, signs: Sequence[Span | LogRecord], traffic: Sequence[Span]) -> tuple[int, ...]:
    """Before the deploy and then after it: the traces with the fault, and the traces through its service."""
    return tuple(
        len({item.trace_id or item.ref for item in items if release.side(item) is side})
        for side in (False, True)
        for items in (signs, traffic)
    )


@dataclass(frozen=True, kw_only=True)
class Onset(Fact[Trees]):
    signal: Signal
    service: str
    release: Release = field(repr=False)

    def summary(self) -> str:
        odd, before, odd_after, after = self.figures
        worse = 4 * odd * after < odd_after * before
        if not odd and not odd_after:
            return f"Whether it is older than {self.release.label} is unknown, as no trace shows that deploy"
        # A tenth of healthy calls are slower than the baseline's p90, so a few slow ones are not the fault.
        if odd and not (worse and isinstance(self.signal, Slowdown)):
            return f"The fault is older than {self.release.label}" + ", but far commoner since" * bool(worse)
        if before:
            return f"The fault began with or after {self.release.label}"
        return f"Whether it is older than {self.release.label} is unknown, as the export has no traffic from before"

    def sentence(self) -> str:
        odd, before, odd_after, after = self.figures
        return (
            f"{self.summary()}. It shows in {odd:,} of {counted(before, 'trace')} through {printable(self.service)} "
            f"before, and in {odd_after:,} of {after:,} since."
        )

    def recount(self, second: Trees) -> Found:
        traffic = [span for span in second.now.spans if span.service == self.service]
        return Found(onset_figures(self.release, list(self.signal.recount(second).witnesses), traffic))


@dataclass(frozen=True, kw_only=True)
class Ranking(Inference):
    leads: tuple[Lead, ...]
    totals: tuple[float, float]  # the scores of the first suspect and of its strongest rival

    def sentence(self) -> str:
        services = listed(list(dict.fromkeys(lead.service for lead in self.leads)))
        return f"{'Suspects, likeliest first' if self.leads[0].fault else 'Worth a look'}: {services}."

    def clues(self, second: Trees) -> Clues:
        own, rival = self.totals
        return {
            "lead": min(log((own + 1) / (rival + NOTABLE)), _FAR_AHEAD),
            "second method": list(_second_opinion(self.leads[0], second))[:1] == [self.leads[0].service],
            "rival": bool(self.leads[0].or_else),
        }

    def probability(self, second: Trees) -> float:
        clues = self.clues(second)
        return round(min(likelihood("cause", clues), 1 if clues["second method"] else BELOW_HIGH), 3)

    def tested(self, second: Trees) -> Check | None:
        if not self.leads[0].fault:
            return None
        method = "judged each call by itself, and counted the odd ones of each service"
        service, (odd, calls) = next(iter(_second_opinion(self.leads[0], second).items()), ("", (0, 0)))
        agrees = service == self.leads[0].service
        found = (
            f"{'It too' if agrees else 'But it'} points to {printable(service)}: {odd:,} of {counted(calls, 'call')}."
        )
        probability = self.probability(second)
        chance = f"The first suspect is the faulty service with a probability of {probability:.2f}."
        # A doubt about where the fault is leaves none that there is one, so it must not undo the verdict.
        return passed(
            "fact", method, f"{found if service else 'It finds no odd call.'} {chance}", max(probability, DECIDED)
        )

    def follows(self, bases: Sequence[object]) -> bool:
        measured = all(lead.signal in bases for lead in self.leads)
        return measured and (self.leads[0].fault or not any(lead.fault for lead in self.leads))


@dataclass(frozen=True, kw_only=True)
class Health(Inference):
    first: Lead | None
    onset: Onset | None = None
    is_placed: bool = True  # whether the first suspect is likelier than not

    @property
    def rests_on_absence(self) -> bool:
        signal = self.first and self.first.signal
        return self.finding == "supported" or (isinstance(signal, Changed) and signal.missing)

    def sentence(self) -> str:
        if self.finding == "contradicted" and self.first:
            since = f" {self.onset.summary()}." if self.onset else ""
            place = "most likely in" if self.is_placed else "but where is not clear. The first suspect is"
            return f"There is a fault, {place} {printable(self.first.service)}. {reason(self.first)}{since}"
        aside = f" Worth a look: {reason(self.first)}" if self.first else ""
        return f"No request failed, and no signal shows a fault.{aside}"

    def tested(self, second: Trees) -> Check | None:
        """A failed request is a fault by definition. A change may be no more than another day's weather."""
        if not (self.first and self.first.fault and self.first.score >= FAULT) or second.now.origins:
            return None
        probability = max(likelihood("fault", fault_clues(self.first, second)), DECIDED)
        detail = f"So strong a signal is a fault, and not chance, with a probability of {probability:.2f}."
        return passed("fact", "set the signal's strength against those in healthy exports", detail, probability)

    def follows(self, bases: Sequence[object]) -> bool:
        requests = [base for base in bases if isinstance(base, Requests)]
        ranked = [base.leads[0] for base in bases if isinstance(base, Ranking)]
        if not requests or ranked != ([self.first] if self.first else []):
            return False
        if self.finding == "contradicted":
            return bool(self.first and self.first.fault)
        return (
            self.finding == "supported" and not any(requests[0].figures[1:3]) and not (self.first and self.first.fault)
        )


def _second_opinion(first: Lead, second: Trees) -> dict[str, tuple[int, int]]:
    return odd_calls(second.within(first.signal.window))


def fault_clues(first: Lead, second: Trees) -> Clues:
    odd, calls = _second_opinion(first, second).get(first.service, (0, 1))
    return {"lead": min(log(first.score / FAULT), _FAR_AHEAD), "second method": odd / (calls + 1)}


def reason(lead: Lead) -> str:
    return f"{lead.signal.sentence()} {lead.remark.strip()}".strip()
