"""With no baseline, the export is its own: the stretch of it that differs most is set against the rest."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import log
from statistics import fmean

from ...data.gaps import is_untimed
from ...rules.paths import MS
from .changes import surprise
from .timing import DAILY_VARIANCE, FAULT, LEAST_VARIANCE, variance
from .visits import TROUBLE, Visit, Visits, Window

_LEAST_TRACES, _TRIED = 20, 3
_MOST_TRACES = 2_000  # of more, an even sample is searched
_LEAST_INSIDE, _LEAST_OUTSIDE = 3, 5
Series = dict[int, list[float]]  # by the start of each trace


def worst_stretch(values: Sequence[float]) -> tuple[int, int]:
    """The run whose sum lies furthest above the mean's, from its first index to just after its last."""
    mean, best, stretch, total, start = fmean(values), 1e-9, (0, len(values)), 0.0, 0
    for at, value in enumerate(values):
        total, start = (total + value - mean, start) if total > 0 else (value - mean, at)
        if total > best:
            best, stretch = total, (start, at + 1)
    return stretch


def suspect_windows(visits: Visits) -> list[Window]:
    """The worst of each of a few services, worst first."""
    starts = visits.export.trace_starts
    if len(starts) < _LEAST_TRACES:
        return []
    sample = set(sorted(starts, key=starts.__getitem__)[:: len(starts) // _MOST_TRACES + 1])
    found: dict[str, tuple[float, Window]] = {}
    for service, kind, series in _series([visit for visit in visits.all if visit.entry.trace_id in sample], starts):
        times = sorted(series)
        values = [fmean(series[time]) for time in times]
        first, end = worst_stretch(values)
        inside, outside = values[first:end], values[:first] + values[end:]
        # A step that only turns up later is new work, and had not gone missing before.
        if len(inside) < _LEAST_INSIDE or (first if kind == "lacks" else len(outside)) < _LEAST_OUTSIDE:
            continue
        if kind == "time":
            spread = max(variance(outside), LEAST_VARIANCE) + variance(inside) / 4
            doubt = spread * (1 / len(inside) + 1 / len(outside)) + DAILY_VARIANCE
            score = (fmean(inside) - fmean(outside)) ** 2 / (2 * doubt)
        else:
            score = surprise(sum(inside), len(inside), sum(outside), len(outside))
        # A longer series has more stretches to be unlucky in.
        if score > max(FAULT, 1.5 * log(len(values)), found.get(service, (0,))[0]):
            since = times[first] if first else min(starts.values())
            found[service] = score, (since, times[end - 1] if end < len(times) else max(starts.values()))
    return list(dict.fromkeys(window for _, window in sorted(found.values(), reverse=True)))[:_TRIED]


def _series(visits: list[Visit], starts: dict[str, int]) -> Iterator[tuple[str, str, Series]]:
    times: dict[tuple[str, ...], Series] = defaultdict(lambda: defaultdict(list))
    operations = defaultdict(list)
    for visit in visits:
        start = starts[visit.entry.trace_id]
        operations[visit.operation].append((start, visit))
        if not is_untimed(visit.entry):
            times[visit.operation][start].append(log(visit.own_ns + MS))
        if (gap := visit.gap_ns) is not None:
            times[visit.entry.service, "from", visit.call.service][start].append(log(gap + MS))
    yield from ((key[0], "time", series) for key, series in times.items())
    for (service, _), own in operations.items():
        for event, count in Counter(event for _, visit in own for event in visit.events).items():
            kind = "has" if event[0] in TROUBLE else "lacks"
            # Leaving out rare events keeps the work linear.
            if count < len(own) and count >= max(_LEAST_INSIDE, len(own) / (200 if kind == "has" else 10)):
                series: Series = defaultdict(list)
                for start, visit in own:
                    series[start].append((event in visit.events) == (kind == "has"))
                yield service, kind, series
