"""One figure about a set of spans, or about those of them that are in one group."""

from collections import defaultdict
from fractions import Fraction
from math import ceil
from typing import NamedTuple

from . import fields
from . import tree as t
from .paths import Ends
from .select import Rows, SpanIndex


class Measured(NamedTuple):
    value: Fraction
    rows: Rows  # those that it counted
    out_of: int = 0


def members(group: str, rows: Rows, index: SpanIndex) -> dict[str, list[int]]:
    """The rows of each trace, service, operation or other group."""
    groups = defaultdict(list)
    for row in rows:
        groups[index.family.group(group, index.spans[row])].append(row)
    groups.pop("", None)
    return dict(groups)


def measured(measure: t.Measure, index: SpanIndex, rows: Rows | None = None) -> Measured | None:
    """None if there is nothing to measure."""
    rows, spans = index.select(t.subject_of(measure)) if rows is None else rows, index.spans
    match measure:
        case t.Count(wanted, group, without, among):
            rows = sorted(index.marked(wanted).intersection(rows)) if among else rows
            if group != "spans":
                groups = members(group, rows, index)
                everyone = members(group, range(len(spans)), index) if without else groups
                rows = sorted(own[0] for name, own in everyone.items() if (name in groups) != without)
            return Measured(Fraction(len(rows)), rows)
        case t.Share(_, wanted):
            kept = sorted(index.marked(wanted).intersection(rows))
            return Measured(Fraction(100 * len(kept), len(rows)), kept, len(rows)) if rows else None
        case t.Rate(_, period):
            length = period.ns if period else index.period[1] - index.period[0]
            return Measured(Fraction(len(rows) * 10**9, length), rows) if length > 0 else None
        case t.Portion(_, whole):
            return _portion(rows, index.select(whole), index)
        case t.Timing("extent"):
            times = [time for row in rows for time in (spans[row].start_ns, spans[row].end_ns)]
            return Measured(Fraction(max(times[1::2]) - min(times[::2])), rows) if rows else None
        case t.Timing(function, _, ("duration",)):
            return _summarised(function, {row: spans[row].duration_ns for row in rows})
        case t.Timing(function, _, names):
            own = {row: fields.amount(index.family.values(spans[row], name) for name in names) for row in rows}
            return _summarised(function, {row: amount for row, amount in own.items() if amount is not None})
        case t.Wait(function, first):
            firsts = index.marked(first)
            earlier = {trace: Ends(spans[row] for row in own) for trace, own in index.by_trace(firsts).items()}
            ends = {row: _last_end(row, firsts, earlier.get(spans[row].trace_id), index) for row in rows}
            return _summarised(
                function, {row: max(spans[row].start_ns - end, 0) for row, end in ends.items() if end is not None}
            )


def _summarised(function: str, amounts: dict[int, Fraction | int]) -> Measured | None:
    values, rows = sorted(amounts.values()), list(amounts)
    if not values:
        return None
    if function.startswith("p"):  # by nearest rank, so the value is one that a span really has
        return Measured(Fraction(values[ceil(Fraction(function[1:]) * len(values) / 100) - 1]), rows)
    if function in ("min", "max"):  # the extreme comes first, so that it is the one cited
        rows.sort(key=amounts.__getitem__, reverse=function == "max")
        return Measured(Fraction(amounts[rows[0]]), rows)
    return Measured(Fraction(sum(values)) / (len(values) if function == "avg" else 1), rows)


def _portion(rows: Rows, wholes: Rows, index: SpanIndex) -> Measured | None:
    spans, covered = index.spans, 0
    parts = {
        trace: sorted((spans[row].start_ns, spans[row].end_ns) for row in own)
        for trace, own in index.by_trace(rows).items()
    }
    for whole in map(spans.__getitem__, wholes):
        cursor = whole.start_ns
        for start, end in parts.get(whole.trace_id, ()):
            if start >= whole.end_ns or cursor >= whole.end_ns:
                break
            covered += max(min(end, whole.end_ns) - max(start, cursor), 0)
            cursor = max(cursor, end)
    total = sum(spans[row].duration_ns for row in wholes)
    return Measured(Fraction(100 * covered, total), rows, len(wholes)) if total > 0 else None


def _last_end(row: int, firsts: set[int], in_trace: Ends | None, index: SpanIndex) -> int | None:
    """Of the nearest of `firsts` that led to a span, or else of those that started before it in its trace."""
    seen, causes = {row}, {row}
    while causes := {cause for effect in causes for cause in index.causes(effect)} - seen:
        if causes & firsts:
            return max(index.spans[cause].end_ns for cause in causes & firsts)
        seen |= causes
    return in_trace.before(index.spans[row].start_ns) if in_trace else None
