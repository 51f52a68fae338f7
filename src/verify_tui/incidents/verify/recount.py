"""The verifier's own evaluator. It shares the definitions of the fields with `rules`, and nothing else."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from itertools import compress
from operator import gt

from verify_tui.schema import Span

from ..rules import Figures, family, fields
from ..rules import tree as t
from ..rules.meanings import REQUESTS
from ..rules.paths import Ends
from .marking import Marking, traces_of

_SIGNS = {"=": (0,), "!=": (-1, 1), "<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1)}


@dataclass(frozen=True)
class Tally:
    holds: bool | None
    figures: Figures = field(default_factory=Figures)
    deciding: Sequence[Span] = ()  # the spans that may be cited for the outcome


class Recount(Marking):
    @cached_property
    def _tallies(self) -> dict[t.Rule, Tally]:
        return {}

    def tally(self, rule: t.Rule) -> Tally:
        if rule not in self._tallies:
            self._tallies[rule] = self._tally(rule)
        return self._tallies[rule]

    def _groups(self, group: str, spans: Sequence[Span]) -> dict[str, list[Span]]:
        groups = defaultdict(list)
        for span in spans:
            groups[self._kin.group(group, span)].append(span)
        return {name: own for name, own in groups.items() if name}

    def _tally(self, rule: t.Rule) -> Tally:
        match rule:
            case t.Exists(spans) | t.Never(spans):
                found = self.matching(spans)
                return Tally((len(found) == 0) == isinstance(rule, t.Never), Figures(len(found)), found)
            case t.All(scope, spans):
                within = self.matching(scope)
                breaking = list(compress(self.spans, map(gt, self._marks(scope), self._marks(spans))))
                figures = Figures(len(breaking), len(within))
                return Tally(not breaking, figures, breaking or within) if within else Tally(None)
            case t.Listing("durations", spans):
                times = sorted(Fraction(span.end_ns - span.start_ns) for span in self.matching(spans))
                extremes = Figures(len(times), values=(*times[:1], *times[-1:]))
                return Tally(True, extremes, self.matching(spans)) if times else Tally(None)
            case t.Listing(group, spans):
                found = self.matching(spans)
                groups = self._groups(group, found)
                return Tally(True, Figures(len(found), names=tuple(sorted(groups))), found if groups else ())
            case t.Denial(inner):
                tally = self.tally(inner)
                return tally if tally.holds is None else replace(tally, holds=not tally.holds)
            case t.Bound():
                return self._bound(rule)
            case t.Before():
                return self._before(rule)
            case t.Pick():
                return self._pick(rule)
            case t.By() | t.Top():
                return self._table(rule)
            case t.Common():
                return self._common(rule)
            case t.Each():
                return self._each(rule)
        return self._measure(rule, self.matching(t.subject_of(rule)))

    def _measure(self, measure: t.Measure, found: Sequence[Span]) -> Tally:
        """Of these spans of its subject."""

        def giving(value: Fraction | int, counted: Sequence[Span], out_of: int = 0) -> Tally:
            return Tally(True, Figures(len(counted), out_of, (Fraction(value),)), counted)

        if isinstance(measure, t.Count) and measure.among:
            found = [span for span in found if id(span) in self._ids(measure.spans)]
        match measure:
            case t.Count(_, "spans"):
                return giving(len(found), found)
            case t.Count(_, group, without):
                having = self._groups(group, found)
                groups = self._groups(group, self.spans) if without else having
                counted = [own for name, own in groups.items() if (name in having) != without]
                return replace(
                    giving(len(counted), [own[0] for own in counted]), deciding=[s for c in counted for s in c]
                )
            case t.Share(_, spans):
                kept = [span for span in found if id(span) in self._ids(spans)]
                return giving(Fraction(len(kept), len(found)) * 100, kept, len(found)) if found else Tally(None)
            case t.Rate(_, period):
                length = period.ns if period else self._length
                return giving(Fraction(len(found) * 10**9, length), found) if length > 0 else Tally(None)
            case t.Portion(_, whole):
                parts, wholes = traces_of(found), self.matching(whole)
                total = sum(span.end_ns - span.start_ns for span in wholes)
                covered = sum(_covered(span, parts.get(span.trace_id, [])) for span in wholes)
                return giving(Fraction(100 * covered, total), found, len(wholes)) if total > 0 else Tally(None)
            case t.Timing("extent"):
                ends = sorted(span.end_ns for span in found)
                return giving(ends[-1] - min(span.start_ns for span in found), found) if found else Tally(None)
            case t.Timing(function, _, names):
                amounts = [fields.amount(self._kin.values(span, name) for name in names) for span in found]
            case t.Wait(function, first):
                earlier = {trace: Ends(own) for trace, own in traces_of(self.matching(first)).items()}
                amounts = [self._wait(span, first, earlier.get(span.trace_id)) for span in found]
        known = [(amount, span) for amount, span in zip(amounts, found, strict=True) if amount is not None]
        return giving(_statistic(function, [a for a, _ in known]), [s for _, s in known]) if known else Tally(None)

    @cached_property
    def _length(self) -> int:
        timed = [span for span in self.spans if span.start_ns > 0]
        return max((span.end_ns for span in timed), default=0) - min((span.start_ns for span in timed), default=0)

    @cached_property
    def _known(self) -> dict[t.Spanset, set[int]]:
        return {}

    def _ids(self, spans: t.Spanset) -> set[int]:
        if spans not in self._known:
            self._known[spans] = set(map(id, self.matching(spans)))
        return self._known[spans]

    @cached_property
    def _led_to(self) -> dict[int, list[Span]]:
        """By id() of the effect."""
        causes = defaultdict(list)
        for cause, effect in self._causes:
            causes[id(self.spans[effect])].append(self.spans[cause])
        return causes

    @cached_property
    def _traces(self) -> dict[str, list[Span]]:
        return traces_of(self.spans)

    def _wait(self, span: Span, first: t.Spanset, in_trace: Ends | None) -> Fraction | int | None:
        firsts, seen, level = self._ids(first), {id(span)}, [span]
        while level := [cause for own in level for cause in self._led_to.get(id(own), ()) if id(cause) not in seen]:
            seen.update(map(id, level))
            if ends := [cause.end_ns for cause in level if id(cause) in firsts]:
                return max(span.start_ns - max(ends), 0)
        end = in_trace.before(span.start_ns) if in_trace else None
        return None if end is None else max(span.start_ns - end, 0)

    def _keeps(self, value: Fraction, limits: t.Limits) -> bool | None:
        signs = []
        for _, limit in limits:
            if not isinstance(limit, t.Scaled):
                gap = value - (limit.ns if isinstance(limit, t.Duration | t.Instant) else Fraction(repr(limit)))
            elif self.tally(limit.measure).holds:
                gap = value - Fraction(repr(limit.factor)) * self.tally(limit.measure).figures.values[0]
            else:
                return None
            signs.append((gap > 0) - (gap < 0))
        return all(sign in _SIGNS[op] for sign, (op, _) in zip(signs, limits, strict=True))

    def _bound(self, rule: t.Bound) -> Tally:
        measures = [rule.measure, *dict.fromkeys(to.measure for _, to in rule.limits if isinstance(to, t.Scaled))]
        tallies = [self.tally(measure) for measure in measures]
        if not all(tally.holds for tally in tallies):
            return Tally(None)
        figures = replace(tallies[0].figures, values=tuple(tally.figures.values[0] for tally in tallies))
        deciding = [span for tally in tallies for span in tally.deciding]
        return Tally(self._keeps(figures.values[0], rule.limits), figures, deciding)

    def _table(self, rule: t.By | t.Top) -> Tally:
        groups = self._groups(rule.group, self.matching(t.subject_of(rule.measure)))
        tallies = ((name, self._measure(rule.measure, groups[name])) for name in sorted(groups))
        table = [(tally.figures.values[0], name, tally) for name, tally in tallies if tally.holds]
        if not table:
            return Tally(None)
        if isinstance(rule, t.Top) or rule.group != "minutes":
            table.sort(key=lambda line: line[0], reverse=not (isinstance(rule, t.Top) and rule.lowest))
        if isinstance(rule, t.Top):
            places = {value for value, _, _ in table[: rule.take]}
            kept = [line for line in table if line[0] in places]
        else:
            kept = [line for line in table if self._keeps(line[0], rule.limits)]
        figures = Figures(len(kept), len(table), tuple(line[0] for line in kept), tuple(line[1] for line in kept))
        spans = [span for _, name, tally in kept for span in (*groups[name], *tally.deciding)]
        expected = rule.expected if isinstance(rule, t.Top) else None
        holds = not expected or any(id(span) in self._ids(expected) for line in kept for span in groups[line[1]])
        return Tally(holds, figures, spans)

    def _common(self, rule: t.Common) -> Tally:
        found, own = self.matching(rule.spans), self._ids(rule.spans)
        others = [span for span in self.matching(rule.among) if id(span) not in own]
        ours, theirs = defaultdict[str, int](int), defaultdict[str, int](int)
        for span in (*found, *others):
            for trait in self._kin.traits(span, rule.among == REQUESTS):
                (ours if id(span) in own else theirs)[trait] += 1
        names = family.telling(ours, len(found), theirs, len(others))
        return Tally(True, Figures(len(found), len(others), names=names), found) if found else Tally(None)

    def _each(self, rule: t.Each) -> Tally:
        scoped = {span.trace_id for span in self.matching(rule.scope)}
        traces = [spans for trace, spans in self._traces.items() if trace in scoped]
        tallies = [(Recount(spans, self._with_logs).tally(rule.rule), spans) for spans in traces]
        overall = _over([(tally.holds, spans) for tally, spans in tallies if tally.holds is not None])
        if not (overall.holds and t.is_question(rule)):
            return overall
        values = [tally.figures.values[0] for tally, _ in tallies if tally.holds]
        spread = tuple(_statistic(function, values) for function in ("min", "avg", "max"))
        return replace(overall, figures=Figures(0, len(values), spread))

    def _before(self, rule: t.Before) -> Tally:
        def instant(edge: str, spans: list[Span]) -> int:
            return sorted(span.end_ns if edge == "end" else span.start_ns for span in spans)[-(edge != "start")]

        sides = [self.matching(rule.first), self.matching(rule.second)]
        firsts, seconds = ({"": list(side)} if rule.across and side else traces_of(side) for side in sides)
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


def _statistic(function: str, values: Sequence[Fraction | int]) -> Fraction:
    if not function.startswith("p"):
        totals = {"min": min(values), "max": max(values), "sum": sum(values)}
        return Fraction(totals[function]) if function in totals else Fraction(sum(values)) / len(values)
    needed = Fraction(function[1:]) * len(values)
    rank = bisect_left(range(1, len(values) + 1), needed, key=lambda seen: Fraction(seen * 100))
    return Fraction(sorted(values)[rank])


def _covered(whole: Span, parts: Sequence[Span]) -> int:
    """The time within one span in which any of the others ran, by a sweep over their starts and ends."""
    marks = sorted(
        (min(max(time, whole.start_ns), whole.end_ns), step)
        for part in parts
        if part.end_ns > part.start_ns
        for time, step in ((part.start_ns, 1), (part.end_ns, -1))
    )
    covered, running, last = 0, 0, whole.start_ns
    for time, step in marks:
        covered += time - last if running > 0 else 0
        running, last = running + step, time
    return covered
