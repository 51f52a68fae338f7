"""Where time went: inside a service or between two, and whether that is more than in the baseline."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from math import inf, log
from statistics import fmean, median

from verify_tui.schema import LogRecord, Span

from ...data.gaps import is_untimed
from ...rules.paths import MS, time_on_path, uncovered
from ...wording import printable
from .signals import SLOW_NS, Gap, Lead, OwnTime, Slowdown, Slower, slow_limit, spread
from .visits import Visit, Visits

FAULT = 7.0  # the score from which a change is more than noise
NOTABLE = 2.5
_FLOOR_NS = MS // 2, 3 * MS  # the least and most that is added to every time
_TOLERATED = log(1.2)  # healthy exports differ by this much from day to day
LEAST_VARIANCE = 0.08
_UNSEEN_VARIANCE = 0.2
DAILY_VARIANCE = 0.02  # of one operation's mean from day to day, which no number of traces narrows
_STALL = log(8)  # one baseline trace that is so much slower than the next is left out
_LEAST_RISE_NS = 2 * MS
_FAINT = 0.5  # several such scores in one service add up
_LONG_NS = 1000 * MS
_OUTLIVED = 1.1  # a trace that lasts so much longer than its root has no one critical path
_MOSTLY = 0.3  # of a caller's other calls must be slow for it to take the blame
_PEERS = 4  # pairs of services, from which their gaps say what is usual
_ODD, _FAULTY = 8, 20  # times the usual gap
_FAULTY_NS = 80 * MS

Samples = list[tuple[int, Visit]]


@dataclass
class _Shift:
    """Times are compared as logarithms, one mean for each trace, since the calls of a trace suffer together."""

    signal: Slowdown
    samples: Samples
    now: list[float]
    usual: float
    variance: float
    traces_before: int

    @property
    def effect(self) -> float:
        return fmean(self.now) - self.usual

    def score(self, drift: float) -> float:
        excess = self.effect - drift - _TOLERATED
        if excess <= 0 or self.signal.objection():
            return 0
        doubt = (self.variance + variance(self.now) / 4) * (1 / len(self.now) + 1 / self.traces_before)
        surprise = excess**2 / (2 * (doubt + DAILY_VARIANCE))
        # Latency has a long tail, so one stall proves little however long it is.
        return min(surprise, sum(max(each - self.usual - drift - _TOLERATED, 0) for each in self.now))


def variance(values: list[float]) -> float:
    mean = fmean(values)
    return fmean([(value - mean) ** 2 for value in values])


def _by_trace(samples: Samples, floor: float) -> list[float]:
    traces = defaultdict(list)
    for time, visit in samples:
        traces[visit.entry.trace_id].append(log(time + floor))
    return [fmean(values) for values in traces.values()]


def _usual(samples: Samples, floor: float) -> tuple[float, float, int]:
    means = sorted(_by_trace(samples, floor))
    if len(means) > 1 and means[-1] - means[-2] > _STALL:
        means.pop()
    # A few traces understate how much times vary.
    return fmean(means), max(variance(means), LEAST_VARIANCE) + _UNSEEN_VARIANCE / len(means), len(means)


def _spread(samples: Samples) -> tuple[int, ...]:
    return spread([time for time, _ in samples])


def _gaps(visits: Visits) -> dict[tuple[str, str], Samples]:
    gaps = defaultdict(list)
    for visit in visits.all:
        if (gap := visit.gap_ns) is not None:
            gaps[visit.call.service, visit.entry.service].append((gap, visit))
    return gaps


def _own(visits: list[Visit]) -> Samples:
    return [(visit.own_ns, visit) for visit in visits if not is_untimed(visit.entry)]


def _shifts(now: Visits, baseline: Visits) -> Iterator[_Shift]:
    gaps = _gaps(baseline)
    pooled = [sample for samples in gaps.values() for sample in samples]
    # Adding the usual cost of a call keeps a change that is lost beside it from counting as a slowdown.
    floor = min(max(_spread(pooled)[1], _FLOOR_NS[0]), _FLOOR_NS[1])
    any_call = (_spread(pooled), _usual(pooled, floor)) if pooled else None
    for (caller, callee), samples in _gaps(now).items():
        before = gaps.get((caller, callee))
        if reference := (_spread(before), _usual(before, floor)) if before else any_call:
            gap = Gap(figures=_spread(samples) + reference[0], caller=caller, callee=callee, known=bool(before))
            yield _Shift(gap, samples, _by_trace(samples, floor), *reference[1])
    for operation, visits in now.by_operation.items():
        if (before := _own(baseline.by_operation.get(operation, []))) and (samples := _own(visits)):
            slower = Slower(figures=_spread(samples) + _spread(before), operation=operation)
            yield _Shift(slower, samples, _by_trace(samples, floor), *_usual(before, floor))


def _lead(signal: Slowdown, samples: Samples, service: str, score: float, fault: bool) -> Lead:
    limit = slow_limit(signal.figures)
    slow = sorted((sample for sample in samples if sample[0] > limit), key=lambda sample: -sample[0])
    # A gap comes before anything that the callee does. Its own time is known only at its end.
    moments = {v: v.entry.start_ns if isinstance(signal, Gap) else v.entry.end_ns for _, v in slow} if fault else {}
    return Lead(signal, service, score, [visit.entry for _, visit in slow], fault, moments)


class _Blame:
    """A slow network or a starved processor delays all of a service's calls, in and out, and not just one."""

    def __init__(self, effects: list[tuple[Slowdown, float]]) -> None:
        self._about: dict[str, list[tuple[Slowdown, float]]] = defaultdict(list)
        for signal, effect in effects:
            for service in _parties(signal):
                self._about[service].append((signal, effect))

    def of(self, signal: Slowdown, effect: float) -> str:
        def share_slow(service: str) -> float:
            others = [(other, size >= effect / 2) for other, size in self._about[service] if other is not signal]
            # Quick work inside a service says nothing about its network.
            votes = [slow for other, slow in others if slow or isinstance(other, Gap)]
            return (sum(votes) + 0.5) / (len(votes) + 1)

        callee, *callers = _parties(signal)
        return next((one for one in callers if share_slow(one) > max(share_slow(callee), _MOSTLY)), callee)


def _parties(signal: Slowdown) -> list[str]:
    if isinstance(signal, Gap):
        return [signal.callee, signal.caller]
    return [signal.operation[0]] if isinstance(signal, Slower) else []


def slowdowns(now: Visits, baseline: Visits) -> Iterator[Lead]:
    shifts = list(_shifts(now, baseline))
    # What slows everything alike, such as load or another day's cluster, points to no service.
    effects = sorted(shift.effect for shift in shifts if len(shift.now) > 1)
    drift = min(max(effects[len(effects) * 2 // 5], 0), log(2)) if len(effects) >= 8 else 0
    blame = _Blame([(shift.signal, shift.effect - drift) for shift in shifts])
    for shift in shifts:
        if (score := shift.score(drift)) >= _FAINT:
            _, middle, p90, _, middle_before, p90_before = shift.signal.figures
            rise = max(middle - middle_before, p90 - p90_before)
            # A single trace has no spread to go by, so a long stall must do.
            stalled = middle > max(_LONG_NS, 10 * p90_before) and len(now.export.traces) == 1
            fault = stalled or (score >= FAULT and rise >= _LEAST_RISE_NS)
            lead = _lead(shift.signal, shift.samples, blame.of(shift.signal, shift.effect - drift), score, fault)
            if lead.cited:
                is_own_time = fault and isinstance(shift.signal, Slower)
                slowest = lead.cited[0]
                lead.remark = _inner_span(now, slowest) if is_own_time and not isinstance(slowest, LogRecord) else ""
                yield lead


def _inner_span(now: Visits, entry: Span) -> str:
    """A query or other work that is recorded beneath the entry is part of its service's own time."""
    rows = [now.export.row_at(entry.ref) or 0]
    for row in rows:
        rows += [child for child in now.children(row) if now.spans[child].service == entry.service]
    own, row = max((uncovered(now.spans[row], now.child_spans(row)), row) for row in rows)
    is_most = row != rows[0] and 2 * own > entry.duration_ns
    return f"Most of the slowest call went on “{printable(now.spans[row].name)}”." * is_most


def long_gaps(now: Visits) -> Iterator[Lead]:
    """With no baseline, a gap stands out if it dwarfs those between other services, or else the callee's work."""
    gaps = [
        (Gap(figures=_spread(samples) + _spread([]), caller=caller, callee=callee, known=False), samples)
        for (caller, callee), samples in _gaps(now).items()
    ]
    blame = _Blame([(gap, gap.figures[1]) for gap, _ in gaps])
    usual = sorted(gap.figures[1] for gap, _ in gaps)[len(gaps) // 4] if len(gaps) >= _PEERS else inf
    for gap, samples in gaps:
        calls, middle = gap.figures[:2]
        is_long = middle > max(_LONG_NS / 4, median(visit.entry.duration_ns for _, visit in samples))
        if is_long or (calls >= 3 and middle > max(SLOW_NS, _ODD * usual)):
            fault = middle >= _LONG_NS or (calls >= 3 and (is_long or middle > max(_FAULTY_NS, _FAULTY * usual)))
            yield _lead(gap, samples, blame.of(gap, middle), (FAULT if fault else NOTABLE) + log(calls), fault)


def hotspot(now: Visits) -> Iterator[Lead]:
    tops = [row for row in now.export.index.children.get(None, ()) if not is_untimed(now.spans[row])]
    if not tops:
        return
    ends = [span.end_ns for span in now.spans]  # of all beneath each, since asynchronous work outlives its root
    for row in reversed(now.order):
        if (parent := now.parents[row]) is not None and ends[row] > ends[parent]:
            ends[parent] = ends[row]
    top = max(tops, key=lambda row: ends[row] - now.spans[row].start_ns)
    root = now.spans[top]
    rows = [top]
    for row in rows:
        rows += now.children(row)
    whole = ends[top] - root.start_ns
    if whole > _OUTLIVED * root.duration_ns:
        times = {now.spans[row].span_id: uncovered(now.spans[row], now.child_spans(row)) for row in rows}
    else:
        times = time_on_path(now.spans[row] for row in rows)
    row = max(rows, key=lambda row: times.get(now.spans[row].span_id, -1))
    span = now.spans[row]
    own = uncovered(span, now.child_spans(row))
    operation = span.service, span.name
    signal = OwnTime(figures=(own, whole), operation=operation, span=span.ref, within=root.ref)
    # Some span is always the slowest. It is a suspect only if it is long and most of the request.
    yield Lead(signal, span.service, NOTABLE if own >= max(_LONG_NS, whole / 2) else 0, [span])
