"""The verifier's own evaluator.

It shares the definitions of the fields with `rules`, and nothing else. Where that works on sets of rows and looks up
parents by id, this marks each span in turn and reads the family tree off the waterfall's depths.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from verify_tui.schema import Span
from verify_tui.telemetry import by_trace, waterfall

from .rules import Figures, fields
from .rules import tree as t

_SIGNS = {"=": (0,), "!=": (-1, 1), "<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1)}


@dataclass(frozen=True)
class Tally:
    holds: bool | None
    figures: Figures = field(default_factory=Figures)
    deciding: Sequence[Span] = ()  # the spans that may be cited for the outcome


class Recount:
    def __init__(self, spans: Sequence[Span]) -> None:
        self.spans: list[Span] = []  # a parent always comes before its children
        self.parent_of: dict[int, Span] = {}  # by id() of the child
        self._up: list[int] = []
        self._extents: list[int] = []
        self._marked: dict[t.Spanset, list[bool]] = {}
        self._tallies: dict[t.Rule, Tally] = {}
        for trace in by_trace(spans).values():
            path: list[int] = []
            for depth, span in waterfall(trace):
                del path[depth:]
                self._up.append(path[-1] if path else -1)
                if path:
                    self.parent_of[id(span)] = self.spans[path[-1]]
                path.append(len(self.spans))
                self.spans.append(span)
            self._extents += [max(s.end_ns for s in trace) - min(s.start_ns for s in trace)] * len(trace)

    def matching(self, spans: t.Spanset) -> list[Span]:
        return [span for span, mark in zip(self.spans, self._marks(spans), strict=True) if mark]

    def tally(self, rule: t.Rule) -> Tally:
        if rule not in self._tallies:
            self._tallies[rule] = self._tally(rule)
        return self._tallies[rule]

    def _marks(self, spans: t.Spanset) -> list[bool]:
        if spans not in self._marked:
            self._marked[spans] = (
                [self._meets(at, spans.condition) for at in range(len(self.spans))]
                if isinstance(spans, t.Selector)
                else self._joined(self._marks(spans.left), spans.op, self._marks(spans.right))
            )
        return self._marked[spans]

    def _meets(self, at: int, condition: t.Condition) -> bool:
        if isinstance(condition, t.Compare):
            whole = condition.field == "traceDuration"
            found = [self._extents[at]] if whole else fields.values(self.spans[at], condition.field)
            return fields.meets(found, condition.op, condition.value)
        if isinstance(condition, t.Not):
            return not self._meets(at, condition.part)
        decisive = isinstance(condition, t.Or)
        for part in condition.parts:
            if self._meets(at, part) == decisive:
                return decisive
        return not decisive

    def _joined(self, left: list[bool], op: str, right: list[bool]) -> list[bool]:
        if op in ("||", "&&"):
            traces = [span.trace_id for span in self.spans]
            lefts, rights = ({trace for trace, on in zip(traces, side, strict=True) if on} for side in (left, right))
            return [
                (a or b) and (op == "||" or (trace in lefts and trace in rights))
                for a, b, trace in zip(left, right, traces, strict=True)
            ]
        related = [False] * len(left)
        links = [(up, at) for at, up in enumerate(self._up) if up >= 0]
        inherited = op.endswith((">>", "<<"))
        for source, target in links if op.endswith(">") else [(at, up) for up, at in reversed(links)]:
            related[target] |= left[source] or (inherited and related[source])
        return [mark and (not near if op[0] == "!" else near) for mark, near in zip(right, related, strict=True)]

    def _groups(self, group: str, spans: list[Span]) -> dict[str, list[Span]]:
        groups = defaultdict(list)
        for span in spans:
            groups[fields.member(group, span, self.parent_of.get(id(span)))].append(span)
        return groups

    def _tally(self, rule: t.Rule) -> Tally:
        match rule:
            case t.Exists(spans) | t.Never(spans):
                found = self.matching(spans)
                return Tally(
                    len(found) == 0 if isinstance(rule, t.Never) else len(found) > 0, Figures(len(found)), found
                )
            case t.All(scope, spans):
                rows = zip(self.spans, self._marks(scope), self._marks(spans), strict=True)
                return _over([(kept, [span]) for span, scoped, kept in rows if scoped])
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
                traces = [spans for trace, spans in by_trace(self.spans).items() if trace in scoped]
                outcomes = [(Recount(spans).tally(inner).holds, spans) for spans in traces]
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

        firsts, seconds = by_trace(self.matching(rule.first)), by_trace(self.matching(rule.second))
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


def _over(cases: list[tuple[bool, list[Span]]]) -> Tally:
    if not cases:
        return Tally(None)
    holds = all(kept for kept, _ in cases)
    figures = Figures([kept for kept, _ in cases].count(False), len(cases))
    return Tally(holds, figures, [span for kept, spans in cases if kept == holds for span in spans])


def _statistic(function: str, spans: list[Span]) -> Fraction:
    times = [span.end_ns - span.start_ns for span in spans]
    if not function.startswith("p"):
        totals = {"min": min(times), "max": max(times), "sum": sum(times)}
        return Fraction(totals[function]) if function in totals else Fraction(sum(times)) / len(times)
    needed = Fraction(function[1:]) * len(times)
    return Fraction(next(time for seen, time in enumerate(sorted(times), 1) if seen * 100 >= needed))
