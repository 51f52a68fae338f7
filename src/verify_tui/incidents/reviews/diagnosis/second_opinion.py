"""The verifier's own way to the faulty service. The drafter weighs statistics of whole operations; this judges each
call by itself, and counts a service's calls that are odd while nothing beneath them explains that."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from math import inf, sqrt
from typing import NamedTuple
from weakref import WeakKeyDictionary

from verify_tui.schema import Span

from ...data.gaps import is_untimed
from ...rules.paths import MS
from .signals import spread
from .trees import Tree, Trees
from .visits import Event, Operation

_MOST_ROOTS = 2_000  # of more, an even sample is judged
_TIMES_USUAL, _SLACK_NS = 2, 10 * MS
_COMMONER = 4  # times its share in the baseline, from which a way of answering is odd
_FAILURES = 5  # so many failed requests add 1 to a service's weight
_KNOWN = 3  # calls in the baseline, from which an operation's ways are known
_FOUND: WeakKeyDictionary[Trees, dict[str, tuple[int, int]]] = WeakKeyDictionary()


class _Call(NamedTuple):
    entry: Span
    callees: list[Span]
    events: frozenset[Event]
    own: int
    gap: int | None

    @property
    def operation(self) -> Operation:
        return self.entry.service, self.entry.name


def odd_calls(trees: Trees) -> dict[str, tuple[int, int]]:
    """For each service, likeliest first: its odd calls, and all its calls."""
    if trees not in _FOUND:
        _FOUND[trees] = _odd_calls(trees)
    return _FOUND[trees]


def _odd_calls(trees: Trees) -> dict[str, tuple[int, int]]:
    now, before = list(_calls(trees.now)), list(_calls(trees.baseline))
    odd = {id(call.entry): call.entry.service for call in (*_slow(now, before), *_strange(now, before))}
    calls, counts = Counter(call.entry.service for call in now), Counter(odd.values())
    failures = Counter(trees.now.answerer(origin).service for origin in trees.now.origins.values())
    for service, count in failures.items():
        counts[service] = max(counts[service], count)
        calls[service] = max(calls[service], count)

    def weight(service: str) -> float:
        return sqrt(counts[service]) * (counts[service] / (calls[service] + 1)) ** 2 + failures[service] / _FAILURES

    return {service: (counts[service], calls[service]) for service in sorted(sorted(counts), key=weight, reverse=True)}


def _slow(now: list[_Call], before: list[_Call]) -> Iterator[_Call]:
    times, gaps = defaultdict(list), defaultdict[str, list[int]](list)
    for call in before:
        times[call.operation].append(call.own)
        gaps[call.entry.service] += [] if call.gap is None else [call.gap]
    own_limits = {operation: _limit(own, 2) for operation, own in times.items()}
    gap_limits = {service: _limit(own, 2) for service, own in gaps.items() if own}
    any_gap = _limit([call.gap for call in before or now if call.gap is not None], 2 if before else 1)
    late = {id(call.entry) for call in now if (call.gap or 0) > gap_limits.get(call.entry.service, any_gap)}
    for call in now:  # callers first
        called = {callee.service for callee in call.callees}
        is_stalled = len({callee.service for callee in call.callees if id(callee) in late}) > max(len(called) / 2, 1)
        if is_stalled:
            late.difference_update(map(id, call.callees))
        if is_stalled or id(call.entry) in late or call.own > own_limits.get(call.operation, inf):
            yield call


def _strange(now: list[_Call], before: list[_Call]) -> Iterator[_Call]:
    ways, ways_before = (Counter((call.operation, call.events) for call in calls) for calls in (now, before))
    total, total_before = (Counter(call.operation for call in calls) for calls in (now, before))
    strange: set[int] = set()
    for call in reversed(now):
        way, known = (call.operation, call.events), total_before[call.operation]
        is_odd = known >= _KNOWN and ways[way] * known > _COMMONER * ways_before[way] * total[call.operation]
        if any(id(callee) in strange for callee in call.callees):
            strange.add(id(call.entry))
        elif is_odd or (not before and any(kind == "error" for kind, _ in call.events)):
            strange.add(id(call.entry))
            yield call


def _limit(usual: list[int], figure: int) -> float:
    """From their median (1) or 90th percentile (2)."""
    return _TIMES_USUAL * spread(usual)[figure] + _SLACK_NS


def _calls(tree: Tree) -> Iterator[_Call]:
    roots = tree.children(None)
    for entry in filter(tree.is_entry, tree.beneath(roots[:: len(roots) // _MOST_ROOTS + 1])):
        call = tree.call_of(entry)
        gap = None if call is entry or is_untimed(call) or is_untimed(entry) else call.duration_ns - entry.duration_ns
        yield _Call(entry, tree.visit(entry)[1], frozenset(tree.events(entry)), tree.own_ns(entry), gap)
