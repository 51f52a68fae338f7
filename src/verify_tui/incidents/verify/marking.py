"""The verifier's own way to find a set of spans.

It shares the definitions of the fields with `rules`, and nothing else. Where that works on sets of rows and looks up
parents by id, this marks each span in turn and reads the family tree off the waterfall's depths.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import compress
from math import inf
from operator import xor

from verify_tui.schema import Span
from verify_tui.telemetry import by_trace, waterfall

from ..rules import family, fields
from ..rules import tree as t
from ..rules.log_entries import LogEntry
from ..rules.meanings import follows


class Marking:
    def __init__(self, spans: Sequence[Span], with_logs: bool = False) -> None:
        self.spans = spans
        self._with_logs = with_logs
        self._marked: dict[t.Spanset, list[bool]] = {}

    @cached_property
    def _family(self) -> list[tuple[int, int]]:
        """Each parent and child, from the top down."""
        place = {id(span): at for at, span in enumerate(self.spans)}
        pairs = []
        for trace in traces_of(self.spans).values():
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
    def _kin(self) -> family.Family:
        @cache
        def children() -> dict[int, list[Span]]:
            found = defaultdict(list)
            for up, at in self._family:
                found[id(self.spans[up])].append(self.spans[at])
            return found

        return family.Family(self.spans, lambda s: self.parent_of.get(id(s)), lambda s: children().get(id(s), []))

    @cached_property
    def _extents(self) -> dict[str, int]:
        traces = traces_of(self.matching(t.EVERY_SPAN)).items()
        return {trace: max(s.end_ns for s in spans) - min(s.start_ns for s in spans) for trace, spans in traces}

    def matching(self, spans: t.Spanset) -> Sequence[Span]:
        if spans == t.EVERY_SPAN and not self._with_logs:
            return self.spans
        return list(compress(self.spans, self._marks(spans)))

    def _marks(self, spans: t.Spanset) -> list[bool]:
        if isinstance(spans, t.Named):
            return self._marks(spans.spans)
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
        return (fields.meets(self._kin.values(span, field), op, wanted) for span in spans)

    def _joined(self, left: list[bool], op: str, right: list[bool]) -> list[bool]:
        if op in ("&", "-"):
            return [a and b == (op == "&") for a, b in zip(left, right, strict=True)]
        if op in ("||", "&&"):
            traces = [span.trace_id for span in self.spans]
            lefts, rights = ({trace for trace, on in zip(traces, side, strict=True) if on} for side in (left, right))
            return [
                (a or b) and (op == "||" or (trace != "" and trace in lefts and trace in rights))
                for a, b, trace in zip(left, right, traces, strict=True)
            ]
        if op == "precedes":
            earlier = traces_of(compress(self.spans, left))
            first_ends = {trace: min(span.end_ns for span in own) for trace, own in earlier.items()}
            return [
                mark and first_ends.get(span.trace_id, inf) <= span.start_ns
                for mark, span in zip(right, self.spans, strict=True)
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


def traces_of(spans: Iterable[Span]) -> dict[str, list[Span]]:
    return by_trace(span for span in spans if span.trace_id)


def _overlapping(spans: Sequence[Span], sources: set[int]) -> set[int]:
    """Of two spans that overlap, the one that starts later starts while the other is open."""
    found = set()
    for trace in traces_of(span for span in spans if span.end_ns > span.start_ns).values():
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
    traces = {span.trace_id for span in spans if id(span) in sources}
    for span in sorted((span for span in spans if span.trace_id in traces), key=lambda s: (s.start_ns, s.span_id)):
        last = latest.get(fields.run_of(span))
        if last and id(last) in sources and follows(last, span):
            found.add(id(span))
        latest[fields.run_of(span)] = span
    return found
