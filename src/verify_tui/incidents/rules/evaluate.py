"""Whether a rule holds, the figures behind that, and the spans that show it."""

from collections import Counter
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import filterfalse
from math import ceil

from verify_tui.schema import Span

from . import fields
from . import tree as t
from .select import Rows, SpanIndex


@dataclass(frozen=True)
class Figures:
    found: int = 0  # the spans that match, or for all, before and each, the spans or traces that break the rule
    out_of: int = 0
    values: tuple[Fraction, ...] = ()  # a measure, then any that it is compared with; times in nanoseconds
    names: tuple[str, ...] = ()


@dataclass(frozen=True)
class Result:
    holds: bool | None  # None when there is nothing to test it on; True for a question that has an answer
    figures: Figures = Figures()
    witnesses: Rows = ()  # the spans that decide it
    conforming: Rows = ()  # beside a counterexample, those that kept the rule


def evaluate(rule: t.Rule, index: SpanIndex) -> Result:
    match rule:
        case t.Exists(spans) | t.Never(spans):
            rows = index.select(spans)
            return Result(bool(rows) == isinstance(rule, t.Exists), Figures(len(rows)), rows)
        case t.All(scope, spans):
            rows, kept = index.select(scope), set(index.select(spans))
            good, bad = list(filter(kept.__contains__, rows)), list(filterfalse(kept.__contains__, rows))
            return _verdict(len(bad), len(rows), good, bad)
        case t.Count() | t.Share() | t.Timing():
            return _measure(rule, index)
        case t.Bound():
            return _bound(rule, index)
        case t.Before():
            return _before(rule, index)
        case t.Pick():
            return _pick(rule, index)
        case t.Listing():
            return _listing(rule, index)
        case t.Each():
            return _each(rule, index)


def _universal(cases: list[tuple[bool, list[int]]]) -> Result:
    """Each case says whether it keeps the rule, and which spans show that."""
    broken = sum(not kept for kept, _ in cases)
    good, bad = ([row for kept, rows in cases if kept == side for row in rows] for side in (True, False))
    return _verdict(broken, len(cases), good, bad)


def _verdict(broken: int, cases: int, good: Rows, bad: Rows) -> Result:
    figures = Figures(broken, cases)
    return Result(False, figures, bad, good) if broken else Result(True if cases else None, figures, good)


def _members(group: str, rows: Rows, index: SpanIndex) -> dict[str, int]:
    """Each trace, service, callee or operation among the rows, with one row of it."""
    return {
        fields.member(group, index.spans[row], index.parent(row) if group == "callees" else None): row
        for row in reversed(rows)
        if group != "traces" or index.spans[row].trace_id
    }


def _measure(measure: t.Measure, index: SpanIndex) -> Result:
    rows = index.select(measure.spans)
    if isinstance(measure, t.Count):
        if measure.group != "spans":
            members = _members(measure.group, rows, index)
            if measure.without:
                everyone = _members(measure.group, range(len(index.spans)), index)
                members = {name: row for name, row in everyone.items() if name not in members}
            rows = sorted(members.values())
        return Result(True, Figures(len(rows), values=(Fraction(len(rows)),)), rows)
    if isinstance(measure, t.Share):
        scope = index.select(measure.scope)
        rows = sorted(set(rows).intersection(scope))
        if not scope:
            return Result(None)
        return Result(True, Figures(len(rows), len(scope), (Fraction(100 * len(rows), len(scope)),)), rows)
    times = sorted(index.spans[row].duration_ns for row in rows)
    if not times:
        return Result(None)
    if measure.function.startswith("p"):  # by nearest rank, so the value is one that a span really took
        value = Fraction(times[ceil(Fraction(measure.function[1:]) * len(times) / 100) - 1])
    elif measure.function in ("min", "max"):
        value = Fraction(times[0 if measure.function == "min" else -1])
    else:
        value = Fraction(sum(times), len(times) if measure.function == "avg" else 1)
    return Result(True, Figures(len(rows), values=(value,)), rows)


def _bound(rule: t.Bound, index: SpanIndex) -> Result:
    result = _measure(rule.measure, index)
    others = {limit: _measure(limit, index) for _, limit in rule.limits if isinstance(limit, t.Measure)}
    if any(measured.holds is None for measured in (result, *others.values())):
        return Result(None)
    holds = True
    for op, limit in rule.limits:
        if isinstance(limit, t.Measure):
            threshold = others[limit].figures.values[0]
        else:
            threshold = Fraction(limit.ns if isinstance(limit, t.Duration) else str(limit))
        holds &= fields.OPERATORS[op](result.figures.values[0], threshold)
    values = result.figures.values + tuple(other.figures.values[0] for other in others.values())
    rows = result.witnesses
    if others:
        rows = sorted({row for measured in (result, *others.values()) for row in measured.witnesses})
    return Result(holds, replace(result.figures, values=values), rows)


def _before(rule: t.Before, index: SpanIndex) -> Result:
    def edge(name: str, rows: list[int]) -> tuple[int, int]:
        times = [(index.spans[row].end_ns if name == "end" else index.spans[row].start_ns, row) for row in rows]
        return min(times) if name == "start" else max(times)

    def grouped(spans: t.Spanset) -> dict[str, list[int]]:
        rows = index.select(spans)
        return {"": list(rows)} if rule.across and rows else index.by_trace(rows)

    seconds = grouped(rule.second)
    cases = []
    for trace, rows in grouped(rule.first).items():
        if trace in seconds:
            (early, first), (late, second) = edge(rule.first_edge, rows), edge(rule.second_edge, seconds[trace])
            # What ends at the very instant that the next thing starts still came before it.
            in_order = early < late or (early == late and rule.first_edge == "end" != rule.second_edge)
            cases.append((in_order != rule.never, [first, second]))
    return _universal(cases)


def _pick(rule: t.Pick, index: SpanIndex) -> Result:
    rows = index.select(rule.spans)
    if not rows:
        return Result(None)
    tally = Counter(index.spans[row].service for row in rows)

    def score(span: Span) -> int:
        if rule.which == "commonest":
            return tally[span.service]
        return span.end_ns if rule.which == "earliest" else span.duration_ns

    best = (max if rule.which in ("slowest", "commonest") else min)(score(index.spans[row]) for row in rows)
    winners = [row for row in rows if score(index.spans[row]) == best]
    names = tuple(sorted(_members("services" if rule.which == "commonest" else "spans", winners, index)))
    holds = rule.expected is None or not set(winners).isdisjoint(index.select(rule.expected))
    return Result(holds, Figures(len(winners), len(rows), (Fraction(best),), names), winners)


def _listing(rule: t.Listing, index: SpanIndex) -> Result:
    rows = index.select(rule.spans)
    if rule.group != "durations":
        members = _members(rule.group, rows, index)
        return Result(True, Figures(len(rows), names=tuple(sorted(members))), sorted(members.values()))
    times = [Fraction(index.spans[row].duration_ns) for row in rows]
    return Result(True, Figures(len(rows), values=(min(times), max(times))), rows) if rows else Result(None)


def _each(rule: t.Each, index: SpanIndex) -> Result:
    traces = index.by_trace(range(len(index.spans)))
    cases = []
    for trace, scoped in index.by_trace(index.select(rule.scope)).items():
        rows = traces[trace]
        result = evaluate(rule.rule, SpanIndex([index.spans[row] for row in rows], index.with_logs))
        if result.holds is not None:
            cases.append((result.holds, [rows[at] for at in result.witnesses] or scoped[:1]))
    return _universal(cases)
