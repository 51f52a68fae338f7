"""Whether a rule holds, the figures behind that, and the spans that show it."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from itertools import filterfalse

from verify_tui.schema import Span

from . import fields
from . import tree as t
from .family import telling
from .meanings import REQUESTS
from .measures import measured, members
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
        case t.By() | t.Top():
            return _grouped(rule, index)
        case t.Common():
            return _common(rule, index)
        case t.Denial(inner):
            result = evaluate(inner, index)
            return result if result.holds is None else Result(not result.holds, result.figures, result.witnesses)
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
    own = measured(rule, index)
    return Result(True, Figures(len(own.rows), own.out_of, (own.value,)), own.rows) if own else Result(None)


def _universal(cases: list[tuple[bool, list[int]]]) -> Result:
    """Each case says whether it keeps the rule, and which spans show that."""
    broken = sum(not kept for kept, _ in cases)
    good, bad = ([row for kept, rows in cases if kept == side for row in rows] for side in (True, False))
    return _verdict(broken, len(cases), good, bad)


def _verdict(broken: int, cases: int, good: Rows, bad: Rows) -> Result:
    figures = Figures(broken, cases)
    return Result(False, figures, bad, good) if broken else Result(True if cases else None, figures, good)


def _is_within(value: Fraction, limits: t.Limits, index: SpanIndex) -> bool | None:
    """None if a limit is a measure of nothing."""
    holds = True
    for op, limit in limits:
        if not isinstance(limit, t.Scaled):
            threshold = Fraction(limit.ns if isinstance(limit, t.Duration | t.Instant) else str(limit))
        elif other := measured(limit.measure, index):
            threshold = other.value * Fraction(str(limit.factor))
        else:
            return None
        holds &= fields.OPERATORS[op](value, threshold)
    return holds


def _bound(rule: t.Bound, index: SpanIndex) -> Result:
    own = measured(rule.measure, index)
    if not own or (holds := _is_within(own.value, rule.limits, index)) is None:
        return Result(None)
    measures = dict.fromkeys(limit.measure for _, limit in rule.limits if isinstance(limit, t.Scaled))
    sides = [own, *filter(None, (measured(measure, index) for measure in measures))]
    rows = sorted({row for side in sides for row in side.rows}) if measures else own.rows
    return Result(holds, Figures(len(own.rows), own.out_of, tuple(side.value for side in sides)), rows)


def _grouped(rule: t.By | t.Top, index: SpanIndex) -> Result:
    groups = members(rule.group, index.select(t.subject_of(rule.measure)), index)
    table = {name: own for name, rows in groups.items() if (own := measured(rule.measure, index, rows))}
    sign = 1 if isinstance(rule, t.Top) and rule.lowest else -1
    names = sorted(table, key=lambda name: (sign * table[name].value, name))
    if not names:
        return Result(None)
    if isinstance(rule, t.Top):  # whatever ties with the last place is in
        last = table[names[: rule.take][-1]].value
        names = [name for name in names if sign * table[name].value <= sign * last]
    else:
        names = [name for name in names if _is_within(table[name].value, rule.limits, index)]
        names = sorted(names) if rule.group == "minutes" else names
    rows = [row for name in names for row in table[name].rows or groups[name]]
    expected = set(index.select(rule.expected)) if isinstance(rule, t.Top) and rule.expected else None
    holds = expected is None or any(not expected.isdisjoint(groups[name]) for name in names)
    return Result(holds, Figures(len(names), len(table), tuple(table[n].value for n in names), tuple(names)), rows)


def _common(rule: t.Common, index: SpanIndex) -> Result:
    rows = index.select(rule.spans)
    others = sorted(set(index.select(rule.among)).difference(rows))
    with_kin = rule.among == REQUESTS
    ours, theirs = (
        Counter(trait for row in side for trait in index.family.traits(index.spans[row], with_kin))
        for side in (rows, others)
    )
    names = telling(ours, len(rows), theirs, len(others))
    return Result(True, Figures(len(rows), len(others), names=names), rows) if rows else Result(None)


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
    names = tuple(sorted(members("services" if rule.which == "commonest" else "spans", winners, index)))
    holds = rule.expected is None or not set(winners).isdisjoint(index.select(rule.expected))
    return Result(holds, Figures(len(winners), len(rows), (Fraction(best),), names), winners)


def _listing(rule: t.Listing, index: SpanIndex) -> Result:
    rows = index.select(rule.spans)
    if rule.group != "durations":
        groups = members(rule.group, rows, index)
        return Result(True, Figures(len(rows), names=tuple(sorted(groups))), sorted(own[0] for own in groups.values()))
    times = [Fraction(index.spans[row].duration_ns) for row in rows]
    return Result(True, Figures(len(rows), values=(min(times), max(times))), rows) if rows else Result(None)


def _each(rule: t.Each, index: SpanIndex) -> Result:
    traces = index.by_trace(range(len(index.spans)))
    cases, values = [], list[Fraction]()
    for trace, scoped in index.by_trace(index.select(rule.scope)).items():
        rows = traces[trace]
        result = evaluate(rule.rule, SpanIndex([index.spans[row] for row in rows], index.with_logs))
        if result.holds is not None:
            cases.append((result.holds, [rows[at] for at in result.witnesses] or scoped[:1]))
            values += result.figures.values[:1]
    if not (values and t.is_question(rule)):
        return _universal(cases)
    spread = min(values), sum(values, Fraction()) / len(values), max(values)
    return Result(True, Figures(0, len(values), spread), cases[values.index(spread[2])][1])
