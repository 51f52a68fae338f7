"""Spansets over a list of spans, a set at a time. Parents are looked up only if a rule asks about structure."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache, cached_property
from itertools import compress, pairwise, repeat
from math import inf

from verify_tui.schema import Span
from verify_tui.telemetry.tree import Positions

from . import family, fields
from . import tree as t
from .log_entries import LogEntry
from .meanings import follows

Rows = Sequence[int]  # positions in `SpanIndex.spans`, ascending


class SpanIndex:
    def __init__(self, spans: Sequence[Span], with_logs: bool = False) -> None:
        """`with_logs` says that some of the spans may be a `LogEntry`."""
        self.spans = spans
        self.with_logs = with_logs
        self._selected: dict[t.Spanset, Rows] = {}
        self._marked: dict[t.Spanset, set[int]] = {}
        self._distinct: dict[str, set[str]] = {}

    @cached_property
    def positions(self) -> Positions:
        return Positions(self.spans)

    @cached_property
    def parents(self) -> list[int | None]:
        return self.positions.parents()

    @cached_property
    def children(self) -> dict[int | None, list[int]]:
        children: dict[int | None, list[int]] = defaultdict(list)
        for row, parent in enumerate(self.parents):
            children[parent].append(row)
        return dict(children)

    @cached_property
    def has_links(self) -> bool:
        return any(span.links or "links" in span.unknown for span in self.spans)

    @cached_property
    def _linked(self) -> dict[str, dict[int, list[int]]]:
        """By direction: the rows that follow from each row by a link, and those that it follows from."""
        down, up = defaultdict(list), defaultdict(list)
        for row, span in enumerate(self.spans):
            for other in map(self.positions.get, span.links):
                if other is not None and other != row:
                    cause, effect = (row, other) if fields.links_forward(span, self.spans[other]) else (other, row)
                    down[cause].append(effect)
                    up[effect].append(cause)
        return {">": down, "<": up}

    @cached_property
    def _trace_durations(self) -> dict[str, int]:
        return {
            trace: max(self.spans[row].end_ns for row in rows) - min(self.spans[row].start_ns for row in rows)
            for trace, rows in self.by_trace(self.select(t.EVERY_SPAN)).items()
        }

    @cached_property
    def period(self) -> tuple[int, int]:
        """The first start and the last end. A missing time reads as 1970, and is left out."""
        timed = [span for span in self.spans if span.start_ns > 0]
        return min((span.start_ns for span in timed), default=0), max((span.end_ns for span in timed), default=0)

    def by_trace(self, rows: Iterable[int]) -> dict[str, list[int]]:
        traces: dict[str, list[int]] = defaultdict(list)
        for row in rows:
            traces[self.spans[row].trace_id].append(row)
        traces.pop("", None)  # log records of no trace
        return dict(traces)

    def count_traces(self, rows: Rows) -> int:
        if len(rows) == len(self.spans):
            return len(self.distinct("trace:id")) - ("" in self.distinct("trace:id"))
        return len(set(map(fields.GETTERS["trace:id"], map(self.spans.__getitem__, rows))) - {""})

    def distinct(self, field: str) -> set[str]:
        """The values that one of the plain fields takes."""
        if field not in self._distinct:
            self._distinct[field] = set(map(fields.GETTERS[field], self.spans))
        return self._distinct[field]

    def has_value(self, test: t.Compare) -> bool:
        return fields.meets(list(self.distinct(test.field)), test.op, test.value)

    def parent(self, row: int) -> Span | None:
        parent = self.parents[row]
        return None if parent is None else self.spans[parent]

    @cached_property
    def family(self) -> family.Family:
        @cache
        def rows() -> dict[int, int]:
            return {id(span): row for row, span in enumerate(self.spans)}

        def children(span: Span) -> list[Span]:
            return [self.spans[row] for row in self.children.get(rows()[id(span)], ())]

        return family.Family(self.spans, lambda span: self.parent(rows()[id(span)]), children)

    def causes(self, row: int) -> list[int]:
        """Its parent, and the spans that it follows from by a link."""
        parent = self.parents[row]
        return [*([] if parent is None else [parent]), *self._linked["<"].get(row, ())]

    def select(self, spans: t.Spanset) -> Rows:
        if (rows := self._selected.get(spans)) is None:
            rows = self._selected[spans] = self._select(spans)
        return rows

    def marked(self, spans: t.Spanset) -> set[int]:
        if spans not in self._marked:
            self._marked[spans] = set(self.select(spans))
        return self._marked[spans]

    def _select(self, spans: t.Spanset) -> Rows:
        match spans:
            case t.Selector(condition, logs):
                return self._filter(self._candidates(logs), condition)
            case t.Named(_, meant):
                return self.select(meant)
            case t.Join(left, "&", t.Selector(condition, logs) | t.Named(spans=t.Selector(condition, logs))):
                own = [row for row in self.select(left) if isinstance(self.spans[row], LogEntry) == logs]
                return self._filter(own, condition)  # only these need their attributes decoded
            case t.Join(left, op, right):
                rows = self.select(left)
                return self._join(rows, op, self.select(right)) if rows or op[0] in "!|" else ()

    def _candidates(self, logs: bool) -> Rows:
        if not self.with_logs:
            return () if logs else range(len(self.spans))
        return [row for row, span in enumerate(self.spans) if isinstance(span, LogEntry) == logs]

    def _filter(self, rows: Rows, condition: t.Condition) -> Rows:
        match condition:
            case t.And(parts):
                # Attributes are decoded only for the spans that the cheap tests leave.
                for part in sorted(parts, key=lambda p: not (isinstance(p, t.Compare) and p.field in fields.PLAIN)):
                    rows = self._filter(rows, part)
                return rows
            case t.Compare(field, op, value) if field in fields.PLAIN and op in fields.OPERATORS:
                if isinstance(value, t.Duration | t.Instant if field in (*t.TIMES, *t.INSTANTS) else str):
                    spans = self.spans if len(rows) == len(self.spans) else map(self.spans.__getitem__, rows)
                    column = map(fields.GETTERS[field], spans)
                    wanted = value.ns if isinstance(value, t.Duration | t.Instant) else value
                    return list(compress(rows, map(fields.OPERATORS[op], column, repeat(wanted))))
        test = self._compile(condition)
        return [row for row in rows if test(self.spans[row])]

    def _compile(self, condition: t.Condition) -> Callable[[Span], bool]:
        match condition:
            case t.Compare("traceDuration", op, value):
                return lambda span: fields.meets([self._trace_durations[span.trace_id]], op, value)
            case t.Compare(field, op, value):
                values = self.family.values if field in family.FIELDS else fields.values
                return lambda span: fields.meets(values(span, field), op, value)
            case t.Not(part):
                test = self._compile(part)
                return lambda span: not test(span)
            case t.And(parts) | t.Or(parts):
                tests, combine = [self._compile(p) for p in parts], all if isinstance(condition, t.And) else any
                return lambda span: combine(test(span) for test in tests)

    def _join(self, left: Rows, op: str, right: Rows) -> Rows:
        if op == "||":
            return sorted({*left, *right})
        if op in ("&", "-"):
            others = set(right)
            return [row for row in left if (row in others) == (op == "&")]
        if op == "&&":
            shared = self.by_trace(left).keys() & self.by_trace(right).keys()
            return sorted(row for row in {*left, *right} if self.spans[row].trace_id in shared)
        if op == "precedes":
            ends = {trace: min(self.spans[row].end_ns for row in rows) for trace, rows in self.by_trace(left).items()}
            return [row for row in right if self.spans[row].start_ns >= ends.get(self.spans[row].trace_id, inf)]
        if op in ("overlaps", "repeats"):
            found = (self._overlapping if op == "overlaps" else self._repeating)(left, right)
            return [row for row in right if row in found]
        relation = op.lstrip("!")
        related = frontier = self._step(left, relation)
        while len(relation) == 2 and frontier:
            frontier = self._step(frontier, relation) - related
            related |= frontier
        return [row for row in right if (row in related) != op.startswith("!")]

    def _step(self, rows: Collection[int], relation: str) -> set[int]:
        if ">" in relation:
            near = {child for row in rows for child in self.children.get(row, ())}
        else:
            near = {parent for row in rows if (parent := self.parents[row]) is not None}
        if "~" in relation:
            near.update(other for row in rows for other in self._linked[relation.strip("~")].get(row, ()))
        return near

    def _overlapping(self, left: Rows, right: Rows) -> set[int]:
        spans, own, found = self.spans, set(left), set()
        lefts = self.by_trace(row for row in left if spans[row].duration_ns > 0)
        for trace, rows in self.by_trace(row for row in right if spans[row].duration_ns > 0).items():
            starts = sorted(spans[row].start_ns for row in lefts.get(trace, ()))
            ends = sorted(spans[row].end_ns for row in lefts.get(trace, ()))
            for row in rows:
                if bisect_left(starts, spans[row].end_ns) - bisect_right(ends, spans[row].start_ns) > (row in own):
                    found.add(row)
        return found

    def _repeating(self, left: Rows, right: Rows) -> set[int]:
        earlier, spans, runs = set(left), self.spans, defaultdict(list)
        work = {(spans[row].trace_id, spans[row].name) for row in left}
        for row in (row for row, span in enumerate(spans) if (span.trace_id, span.name) in work):
            runs[fields.run_of(spans[row])].append(row)
        return {
            row
            for rows in runs.values()
            for last, row in pairwise(sorted(rows, key=lambda row: (spans[row].start_ns, spans[row].span_id)))
            if last in earlier and follows(spans[last], spans[row])
        }
