"""The verifier's own evaluator.

It shares the definitions of the fields with `rules`, and nothing else. Where that works on sets of rows and looks up
parents by id, this marks each span in turn and reads the family tree off the waterfall's depths.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, cached_property
from itertools import compress
from math import inf
from operator import gt, xor

from verify_tui.schema import Span
from verify_tui.telemetry import by_trace, waterfall

from .rules import Figures, fields
from .rules import tree as t
from .rules.log_entries import LogEntry

_SIGNS = {"=": (0,), "!=": (-1, 1), "<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1)}


@dataclass(frozen=True)
class Tally:
    holds: bool | None
    figures: Figures = field(default_factory=Figures)
    deciding: Sequence[Span] = ()  # the spans that may be cited for the outcome


class Recount:
    def __init__(self, spans: Sequence[Span], with_logs: bool = False) -> None:
        self.spans = spans
        self._with_logs = with_logs
        self._marked: dict[t.Spanset, list[bool]] = {}
        self._tallies: dict[t.Rule, Tally] = {}

    @cached_property
    def _family(self) -> list[tuple[int, int]]:
        """Each parent and child, from the top down."""
        place = {id(span): at for at, span in enumerate(self.spans)}
        pairs = []
        for trace in _traces(self.spans).values():
            path: list[int] = []
            for depth, span in waterfall(trace):
                path[depth:] = [place[id(span)]]
                if depth:
                    pairs.append((path[-2], path[-1]))
        return pairs

    @cached_property
    def _causes(self) -> list[tuple[int, int]]:
        """Each cause and effect, by parenthood or by a link."""
        place = {(span.trace_id, span.span_id): at for at, span in enumerate(self.spans)}
        linked = [(place[link], at) for at, span in enumerate(self.spans) for link in span.links if link in place]
        return self._family + [
            (at, other) if fields.links_forward(self.spans[at], self.spans[other]) else (other, at)
            for other, at in linked
            if other != at
        ]

    @cached_property
    def parent_of(self) -> dict[int, Span]:
        """By id() of the child."""
        return {id(self.spans[at]): self.spans[up] for up, at in self._family}

    @cached_property
    def _extents(self) -> dict[str, int]:
        traces = _traces(self.matching(t.EVERY_SPAN)).items()
        return {trace: max(s.end_ns for s in spans) - min(s.start_ns for s in spans) for trace, spans in traces}

    def matching(self, spans: t.Spanset) -> Sequence[Span]:
        if spans == t.EVERY_SPAN and not self._with_logs:
            return self.spans
        return list(compress(self.spans, self._marks(spans)))

    def tally(self, rule: t.Rule) -> Tally:
        if rule not in self._tallies:
            self._tallies[rule] = self._tally(rule)
        return self._tallies[rule]

    def _marks(self, spans: t.Spanset) -> list[bool]:
        if spans not in self._marked:
            self._marked[spans] = (
                self._meeting(self._of_signal(spans.logs), spans.condition)
                if isinstance(spans, t.Selector)
                else self._joined(self._marks(spans.left), spans.op, self._marks(spans.right))
            )
        return self._marked[spans]

    def _of_signal(self, logs: bool) -> list[bool]:
        if not self._with_logs:
            return [not logs] * len(self.spans)
        return [isinstance(span, LogEntry) == logs for span in self.spans]

    def _meeting(self, among: list[bool], condition: t.Condition) -> list[bool]:
        """Those of the marked spans that meet the condition."""
        if isinstance(condition, t.Compare):
            outcomes = self._outcomes(compress(self.spans, among), condition)
            return list(outcomes) if all(among) else [mark and next(outcomes) for mark in among]
        if isinstance(condition, t.Not):
            return list(map(xor, among, self._meeting(among, condition.part)))
        every = isinstance(condition, t.And)
        # Decoding a span's attributes is slow, so all the tests of them are made in one visit.
        late = [p for p in condition.parts if isinstance(p, t.Compare) and t.is_attribute(p.field)]
        still = among  # for "or", the spans that no part has matched yet
        for part in sorted(
            (p for p in condition.parts if p not in late), key=lambda p: getattr(p, "field", "") not in fields.PLAIN
        ):
            still = self._meeting(still, part if every else t.Not(part))
        if late:
            still = [
                mark and all(fields.meets(fields.values(span, p.field), p.op, p.value) == every for p in late)
                for mark, span in zip(still, self.spans, strict=True)
            ]
        return still if every else list(map(xor, among, still))

    def _outcomes(self, spans: Iterator[Span], test: t.Compare) -> Iterator[bool]:
        field, op, wanted = test.field, test.op, test.value
        if field == "traceDuration":
            return (fields.meets([self._extents[span.trace_id]], op, wanted) for span in spans)
        if field == "duration" and isinstance(wanted, t.Duration):
            compare, limit = fields.OPERATORS[op], wanted.ns
            return (compare(span.end_ns - span.start_ns, limit) for span in spans)
        if field in fields.PLAIN:
            return map(cache(lambda value: fields.meets([value], op, wanted)), map(fields.GETTERS[field], spans))
        return (fields.meets(fields.values(span, field), op, wanted) for span in spans)

    def _joined(self, left: list[bool], op: str, right: list[bool]) -> list[bool]:
        if op in ("||", "&&"):
            traces = [span.trace_id for span in self.spans]
            lefts, rights = ({trace for trace, on in zip(traces, side, strict=True) if on} for side in (left, right))
            return [
                (a or b) and (op == "||" or (trace != "" and trace in lefts and trace in rights))
                for a, b, trace in zip(left, right, traces, strict=True)
            ]
        if op in ("overlaps", "repeats"):
            sources = set(map(id, compress(self.spans, left)))
            found = _overlapping(self.spans, sources) if op == "overlaps" else _repeating(self.spans, sources)
            return [mark and id(span) in found for mark, span in zip(right, self.spans, strict=True)]
        related, pairs = [False] * len(left), self._causes if "~" in op else self._family
        pairs = pairs if ">" in op else [(at, up) for up, at in reversed(pairs)]
        inherited, before = len(op.lstrip("!")) == 2, -1
        while before < (before := sum(related)):  # a tree takes one sweep, and links as many as their longest chain
            for source, target in pairs:
                related[target] |= left[source] or (inherited and related[source])
            if "~" not in op:
                break
        return [mark and (not near if op[0] == "!" else near) for mark, near in zip(right, related, strict=True)]

    def _groups(self, group: str, spans: Sequence[Span]) -> dict[str, list[Span]]:
        if group == "traces":
            return _traces(spans)
        groups = defaultdict(list)
        for span in spans:
            groups[fields.member(group, span, self.parent_of.get(id(span)) if group == "callees" else None)].append(
                span
            )
        return groups

    def _tally(self, rule: t.Rule) -> Tally:
        match rule:
            case t.Exists(spans) | t.Never(spans):
                found = self.matching(spans)
                return Tally(
                    len(found) == 0 if isinstance(rule, t.Never) else len(found) > 0, Figures(len(found)), found
                )
            case t.All(scope, spans):
                within = self.matching(scope)
                breaking = list(compress(self.spans, map(gt, self._marks(scope), self._marks(spans))))
                figures = Figures(len(breaking), len(within))
                return Tally(not breaking, figures, breaking or within) if within else Tally(None)
            case t.Count(spans, "spans"):
                found = self.matching(spans)
                return Tally(True, Figures(len(found), values=(Fraction(len(found)),)), found)
            case t.Count(spans, group, without):
                having = self._groups(group, self.matching(spans))
                lacking = [each for name, each in self._groups(group, self.spans).items() if name not in having]
                counted = lacking if without else list(having.values())
                figures = Figures(len(counted), values=(Fraction(len(counted)),))
                return Tally(True, figures, [span for each in counted for span in each])
            case t.Share(scope, spans):
                size = len(self.matching(scope))
                rows = zip(self.spans, self._marks(scope), self._marks(spans), strict=True)
                found = [span for span, scoped, kept in rows if scoped and kept]
                if not size:
                    return Tally(None)
                return Tally(True, Figures(len(found), size, (Fraction(len(found), size) * 100,)), found)
            case t.Timing(function, spans):
                found = self.matching(spans)
                if not found:
                    return Tally(None)
                return Tally(True, Figures(len(found), values=(_statistic(function, found),)), found)
            case t.Listing(group, spans):
                found = self.matching(spans)
                if group != "durations":
                    return Tally(True, Figures(len(found), names=tuple(sorted(self._groups(group, found)))), found)
                if not found:
                    return Tally(None)
                extremes = (_statistic("min", found), _statistic("max", found))
                return Tally(True, Figures(len(found), values=extremes), found)
            case t.Bound():
                return self._bound(rule)
            case t.Before():
                return self._before(rule)
            case t.Pick():
                return self._pick(rule)
            case t.Each(scope, inner):
                scoped = {span.trace_id for span in self.matching(scope)}
                traces = [spans for trace, spans in _traces(self.spans).items() if trace in scoped]
                outcomes = [(Recount(spans, self._with_logs).tally(inner).holds, spans) for spans in traces]
                return _over([(holds, spans) for holds, spans in outcomes if holds is not None])

    def _bound(self, rule: t.Bound) -> Tally:
        measures = [rule.measure, *dict.fromkeys(to for _, to in rule.limits if isinstance(to, t.Measure))]
        tallies = [self.tally(measure) for measure in measures]
        if not all(tally.holds for tally in tallies):
            return Tally(None)
        values = tuple(tally.figures.values[0] for tally in tallies)

        def sign(to: float | t.Duration | t.Measure) -> int:
            if isinstance(to, t.Measure):
                gap = values[0] - values[measures.index(to)]
            else:
                gap = values[0] - (to.ns if isinstance(to, t.Duration) else Fraction(repr(to)))
            return (gap > 0) - (gap < 0)

        figures = Figures(tallies[0].figures.found, tallies[0].figures.out_of, values)
        deciding = [span for tally in tallies for span in tally.deciding]
        return Tally(all(sign(to) in _SIGNS[op] for op, to in rule.limits), figures, deciding)

    def _before(self, rule: t.Before) -> Tally:
        def instant(edge: str, spans: list[Span]) -> int:
            return sorted(span.end_ns if edge == "end" else span.start_ns for span in spans)[-(edge != "start")]

        sides = [self.matching(rule.first), self.matching(rule.second)]
        firsts, seconds = ({"": list(side)} if rule.across and side else _traces(side) for side in sides)
        least = 0 if rule.first_edge == "end" and rule.second_edge != "end" else 1
        cases = []
        for trace in firsts.keys() & seconds.keys():
            gap = instant(rule.second_edge, seconds[trace]) - instant(rule.first_edge, firsts[trace])
            cases.append((gap < least if rule.never else gap >= least, firsts[trace] + seconds[trace]))
        return _over(cases)

    def _pick(self, rule: t.Pick) -> Tally:
        found = self.matching(rule.spans)
        services = self._groups("services", found)
        ranks = defaultdict(list)
        for span in found:
            scores = {"earliest": span.end_ns, "commonest": len(services[span.service])}
            ranks[scores.get(rule.which, span.end_ns - span.start_ns)].append(span)
        if not ranks:
            return Tally(None)
        best = sorted(ranks)[0 if rule.which in ("fastest", "earliest") else -1]
        names = tuple(sorted(self._groups("services" if rule.which == "commonest" else "spans", ranks[best])))
        expected = {id(span) for span in self.matching(rule.expected or t.EVERY_SPAN)}
        figures = Figures(len(ranks[best]), len(found), (Fraction(best),), names)
        return Tally(any(id(span) in expected for span in ranks[best]), figures, ranks[best])


def _traces(spans: Iterable[Span]) -> dict[str, list[Span]]:
    return by_trace(span for span in spans if span.trace_id)


def _overlapping(spans: Sequence[Span], sources: set[int]) -> set[int]:
    """Of two spans that overlap, the one that starts later starts while the other is open."""
    found = set()
    for trace in _traces(span for span in spans if span.end_ns > span.start_ns).values():
        ordered = sorted(trace, key=lambda span: span.start_ns)
        open_until, next_start = -inf, inf
        for early, late in zip(ordered, reversed(ordered), strict=True):
            found |= {id(early)} if early.start_ns < open_until else set()
            found |= {id(late)} if next_start < late.end_ns else set()
            open_until = max(open_until, early.end_ns) if id(early) in sources else open_until
            next_start = late.start_ns if id(late) in sources else next_start
    return found


def _repeating(spans: Sequence[Span], sources: set[int]) -> set[int]:
    latest: dict[object, Span] = {}
    found = set()
    for span in sorted(spans, key=lambda span: (span.start_ns, span.span_id)):
        last = latest.get(fields.run_of(span))
        if last and id(last) in sources and last.end_ns <= span.start_ns:
            found.add(id(span))
        latest[fields.run_of(span)] = span
    return found


def _over(cases: list[tuple[bool, list[Span]]]) -> Tally:
    if not cases:
        return Tally(None)
    holds = all(kept for kept, _ in cases)
    figures = Figures([kept for kept, _ in cases].count(False), len(cases))
    return Tally(holds, figures, [span for kept, spans in cases if kept == holds for span in spans])


def _statistic(function: str, spans: Sequence[Span]) -> Fraction:
    times = [span.end_ns - span.start_ns for span in spans]
    if not function.startswith("p"):
        totals = {"min": min(times), "max": max(times), "sum": sum(times)}
        return Fraction(totals[function]) if function in totals else Fraction(sum(times)) / len(times)
    needed = Fraction(function[1:]) * len(times)
    rank = bisect_left(range(1, len(times) + 1), needed, key=lambda seen: Fraction(seen * 100))
    return Fraction(sorted(times)[rank])
