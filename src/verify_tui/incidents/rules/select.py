"""Spansets over a list of spans, a set at a time. Parents are looked up only if a rule asks about structure."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import compress, repeat
from operator import attrgetter

from verify_tui.schema import Span

from . import fields
from . import tree as t

Rows = Sequence[int]  # positions in `SpanIndex.spans`, ascending


class SpanIndex:
    def __init__(self, spans: Sequence[Span]) -> None:
        self.spans = spans
        self._selected: dict[t.Spanset, Rows] = {}

    @cached_property
    def parents(self) -> list[int | None]:
        position = {(span.trace_id, span.span_id): row for row, span in enumerate(self.spans)}
        found = (position.get((span.trace_id, span.parent_id or "")) for span in self.spans)
        return [None if parent == row else parent for row, parent in enumerate(found)]

    @cached_property
    def children(self) -> dict[int | None, list[int]]:
        children: dict[int | None, list[int]] = defaultdict(list)
        for row, parent in enumerate(self.parents):
            children[parent].append(row)
        return dict(children)

    @cached_property
    def _trace_durations(self) -> dict[str, int]:
        return {
            trace: max(self.spans[row].end_ns for row in rows) - min(self.spans[row].start_ns for row in rows)
            for trace, rows in self.by_trace(range(len(self.spans))).items()
        }

    def by_trace(self, rows: Iterable[int]) -> dict[str, list[int]]:
        traces: dict[str, list[int]] = defaultdict(list)
        for row in rows:
            traces[self.spans[row].trace_id].append(row)
        return dict(traces)

    def parent(self, row: int) -> Span | None:
        parent = self.parents[row]
        return None if parent is None else self.spans[parent]

    def select(self, spans: t.Spanset) -> Rows:
        if spans not in self._selected:
            self._selected[spans] = (
                self._filter(range(len(self.spans)), spans.condition)
                if isinstance(spans, t.Selector)
                else self._join(self.select(spans.left), spans.op, self.select(spans.right))
            )
        return self._selected[spans]

    def _filter(self, rows: Rows, condition: t.Condition) -> Rows:
        match condition:
            case t.And(parts):
                # Attributes are decoded only for the spans that the cheap tests leave.
                for part in sorted(parts, key=lambda p: not (isinstance(p, t.Compare) and p.field in fields.PLAIN)):
                    rows = self._filter(rows, part)
                return rows
            case t.Compare(field, op, value) if field in fields.PLAIN and op in fields.OPERATORS:
                if isinstance(value, t.Duration if field == "duration" else str):
                    spans = self.spans if len(rows) == len(self.spans) else map(self.spans.__getitem__, rows)
                    column = map(attrgetter(fields.PLAIN[field]), spans)
                    wanted = value.ns if isinstance(value, t.Duration) else value
                    return list(compress(rows, map(fields.OPERATORS[op], column, repeat(wanted))))
        test = self._compile(condition)
        return [row for row in rows if test(self.spans[row])]

    def _compile(self, condition: t.Condition) -> Callable[[Span], bool]:
        match condition:
            case t.Compare("traceDuration", op, value):
                return lambda span: fields.meets([self._trace_durations[span.trace_id]], op, value)
            case t.Compare(field, op, value):
                return lambda span: fields.meets(fields.values(span, field), op, value)
            case t.Not(part):
                test = self._compile(part)
                return lambda span: not test(span)
            case t.And(parts) | t.Or(parts):
                tests, combine = [self._compile(p) for p in parts], all if isinstance(condition, t.And) else any
                return lambda span: combine(test(span) for test in tests)

    def _join(self, left: Rows, op: str, right: Rows) -> Rows:
        if op == "||":
            return sorted({*left, *right})
        if op == "&&":
            shared = self.by_trace(left).keys() & self.by_trace(right).keys()
            return sorted(row for row in {*left, *right} if self.spans[row].trace_id in shared)
        relation = op.lstrip("!")
        related = frontier = self._step(left, relation[0])
        while len(relation) == 2 and frontier:
            frontier = self._step(frontier, relation[0]) - related
            related |= frontier
        return [row for row in right if (row in related) != op.startswith("!")]

    def _step(self, rows: Iterable[int], direction: str) -> set[int]:
        if direction == ">":
            return {child for row in rows for child in self.children.get(row, ())}
        return {parent for row in rows if (parent := self.parents[row]) is not None}
