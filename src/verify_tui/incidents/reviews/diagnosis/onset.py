"""With no baseline, the export is its own: the stretch of it that differs most is set against the rest."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import log
from statistics import fmean

from ...data.gaps import is_untimed
from ...rules.paths import MS
from .changes import surprise
from .timing import FAULT, LEAST_VARIANCE, variance
from .visits import TROUBLE, Visit, Visits, Window

_LEAST_TRACES = 20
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


def suspect_window(visits: Visits) -> Window | None:
    starts = visits.export.trace_starts
    if len(starts) < _LEAST_TRACES:
        return None
    sample = set(sorted(starts, key=starts.__getitem__)[:: len(starts) // _MOST_TRACES + 1])
    best, window = FAULT, None
    for kind, series in _series([visit for visit in visits.all if visit.entry.trace_id in sample], starts):
        times = sorted(series)
        values = [fmean(series[time]) for time in times]
        first, end = worst_stretch(values)
        inside, outside = values[first:end], values[:first] + values[end:]
        # A step that only turns up later is new work, and had not gone missing before.
        if len(inside) < _LEAST_INSIDE or (first if kind == "lacks" else len(outside)) < _LEAST_OUTSIDE:
            continue
        if kind == "time":
            spread = max(variance(outside), LEAST_VARIANCE) + variance(inside) / 4
            score = (fmean(inside) - fmean(outside)) ** 2 / (2 * spread * (1 / len(inside) + 1 / len(outside)))
        else:
            score = surprise(sum(inside), len(inside), sum(outside), len(outside))
        if score > best:
            since = times[first] if first else min(starts.values())
            best, window = score, (since, times[end - 1] if end < len(times) else max(starts.values()))
    return window


def _series(visits: list[Visit], starts: dict[str, int]) -> Iterator[tuple[str, Series]]:
    times: dict[object, Series] = defaultdict(lambda: defaultdict(list))
    operations = defaultdict(list)
    for visit in visits:
        start = starts[visit.entry.trace_id]
        operations[visit.operation].append((start, visit))
        if not is_untimed(visit.entry):
            times[visit.operation][start].append(log(visit.own_ns + MS))
        if (gap := visit.gap_ns) is not None:
            times["gap", visit.call.service, visit.entry.service][start].append(log(gap + MS))
    yield from (("time", series) for series in times.values())
    for own in operations.values():
        for event, count in Counter(event for _, visit in own for event in visit.events).items():
            kind = "has" if event[0] in TROUBLE else "lacks"
            # Leaving out rare events keeps the work linear.
            if count < len(own) and count >= max(_LEAST_INSIDE, len(own) / (200 if kind == "has" else 10)):
                series: Series = defaultdict(list)
                for start, visit in own:
                    series[start].append((event in visit.events) == (kind == "has"))
                yield kind, series
