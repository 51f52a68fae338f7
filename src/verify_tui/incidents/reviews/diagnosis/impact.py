"""When a fault began and ended, and which requests it hit."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from verify_tui.schema import Endpoint, Impact, Span

from ...rules.meanings import REQUESTS, operation_of
from ...verify.facts import Fact, Found
from ...wording import clock, counted, instant, printable
from .causes import Examination
from .changes import surprise
from .onset import worst_stretch
from .signals import Lead, OwnTime, Serial, Signal, Slowdown
from .timing import FAULT
from .trees import Trees
from .visits import Window

_ENOUGH = 3  # a quiet time counts once the fault would have shown this often in it
_MOST_ENDPOINTS, _MOST_SIGNALS = 5, 8
_EVER: Window = (0, 2**63)


@dataclass(frozen=True, kw_only=True)
class Hit(Fact[Trees]):
    signals: tuple[Signal, ...]
    services: tuple[str, ...]  # of its signs
    window: Window  # outside it, a slow call is the usual tail

    @property
    def impact(self) -> Impact:
        hit, requests, first, last, before, during, after, endpoints = self.figures
        return Impact(
            onset=instant(first),
            end=instant(last),
            saw_onset=before * hit >= _ENOUGH * during,
            saw_end=after * hit >= _ENOUGH * during,
            requests=requests,
            hit=hit,
            endpoints=[Endpoint(name=name, hit=own, requests=of) for name, own, of in endpoints],
        )

    def sentence(self) -> str:
        impact, (hit, requests, first, last, *_) = self.impact, self.figures
        began = f"It began at {clock(first)}" if impact.saw_onset else f"It shows by {clock(first)}, and may be older"
        ended = (
            f"It ended at {clock(last)}" if impact.saw_end else f"It last shows at {clock(last)}, and may have gone on"
        )
        endpoints = "; ".join(f"{printable(one.name)} ({one.hit:,} of {one.requests:,})" for one in impact.endpoints)
        share = f"{100 * hit / max(requests, 1):.3g}%"
        return f"The fault hit {hit:,} of {counted(requests, 'request')} ({share}): {endpoints}. {began}. {ended}."

    def recount(self, second: Trees) -> Found:
        signs = {one.trace_id for signal in self.signals for one in signal.recount(second).witnesses}
        through = {span.trace_id for span in second.now.spans if span.service in self.services}
        return Found(_figures(second.now.spans, second.now.requests, signs, through, self.window))


def hit_by(examination: Examination, leads: Sequence[Lead]) -> Hit | None:
    """`leads` are the first suspect's. None if its signals are of single spans, or of no request."""
    leads = [lead.symptom or lead for lead in leads]
    leads = [lead for lead in leads if lead.fault and not isinstance(lead.signal, OwnTime | Serial)]
    leads = [lead for lead in leads if _family(lead) == _family(leads[0])][:_MOST_SIGNALS]
    if not leads:
        return None
    export, services = examination.export, tuple(sorted({lead.signs[0].service for lead in leads}))
    signs = {sign.trace_id for lead in leads for sign in lead.signs}
    through = {span.trace_id for span in export.spans if span.service in services}
    requests = sorted((export.spans[row] for row in export.index.select(REQUESTS)), key=lambda span: span.start_ns)
    exposed, window = [span for span in requests if span.trace_id in through], _EVER
    if exposed and isinstance(leads[0].signal, Slowdown):
        marks = [span.trace_id in signs for span in exposed]
        first, end = worst_stretch(marks)
        inside = sum(marks[first:end])
        if surprise(inside, end - first, sum(marks) - inside, len(marks) - end + first) >= FAULT:
            window = exposed[first].start_ns, exposed[end - 1].start_ns
    figures = _figures(export.spans, requests, signs, through, window)
    hit = Hit(figures=figures, signals=tuple(lead.signal for lead in leads), services=services, window=window)
    return hit if figures[0] and figures[2] else None  # with no times there is no onset


def _family(lead: Lead) -> type[Signal]:
    """One fault slows several operations, or fails in several. Signals of other kinds may be of other faults."""
    return Slowdown if isinstance(lead.signal, Slowdown) else type(lead.signal)


def _endpoints(spans: Iterable[Span], requests: Sequence[Span]) -> dict[int, str]:
    """Where all requests have one name, as behind many a gateway, the first call that each makes tells them apart."""
    names = {id(span): operation_of(span) for span in requests}
    if len(set(names.values())) > 1:
        return names
    edge, firsts = {span.service for span in requests}, dict[str, Span]()
    for span in (span for span in spans if span.service not in edge):
        if (span.start_ns, span.span_id) < ((first := firsts.setdefault(span.trace_id, span)).start_ns, first.span_id):
            firsts[span.trace_id] = span
    if len({span.name for span in firsts.values()}) > 1:
        names |= {
            id(one): f"{names[id(one)]} → {firsts[one.trace_id].name}" for one in requests if one.trace_id in firsts
        }
    return names


def _figures(
    spans: Iterable[Span],
    requests: Iterable[Span],
    signs: Collection[str | None],
    through: Collection[str],
    window: Window,
) -> tuple[object, ...]:
    requests = list(requests)
    hit = [span for span in requests if span.trace_id in signs and window[0] <= span.start_ns <= window[1]]
    first, last = (extreme((span.start_ns for span in hit), default=0) for extreme in (min, max))
    sides = Counter((span.start_ns > last) - (span.start_ns < first) for span in requests if span.trace_id in through)
    names = _endpoints(spans, requests)
    every, own = (Counter(names[id(span)] for span in some) for some in (requests, hit))
    endpoints = tuple((name, own[name], every[name]) for name in sorted(own, key=lambda name: (-own[name], name)))
    return len(hit), len(requests), first, last, sides[-1], max(sides[0], 1), sides[1], endpoints[:_MOST_ENDPOINTS]
