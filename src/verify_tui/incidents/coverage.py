"""What the spans that were read cannot show, and how much that weighs on an outcome."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, count, repeat
from operator import attrgetter, is_

from verify_tui.telemetry.clocks import stragglers

from .assertions import Compared
from .gaps import Gaps, is_untimed
from .reliance import doubts_from
from .rules import Figures, SpanIndex, evaluate
from .rules import tree as t
from .wording import counted, listed


@dataclass(frozen=True)
class Reservations:
    assumptions: tuple[str, ...]  # each holds the conclusion at 0.8
    doubts: tuple[str, ...]  # any of these makes the verdict uncertain


class Coverage:
    def __init__(self, index: SpanIndex, gaps: Gaps, skewed: Sequence[str], moved: Mapping[int, int]) -> None:
        """`skewed` names the services whose clocks were corrected, and `moved` how far off each row may still be."""
        self._index, self._gaps, self._moved = index, gaps, moved
        self.skewed = list(skewed)

    @cached_property
    def orphans(self) -> list[int]:
        tops = compress(count(), map(is_, self._index.parents, repeat(None)))
        return [row for row in tops if self._index.spans[row].parent_id]

    @cached_property
    def extent_ns(self) -> int:
        """From the first start to the last end."""
        spans = self._index.spans
        timed = [span for span in spans if not is_untimed(span)] if self._gaps.unsound else spans
        return int(
            max(map(attrgetter("end_ns"), timed), default=0) - min(map(attrgetter("start_ns"), timed), default=0)
        )

    def limitations(self) -> list[str]:
        notes = self._gaps.limitations()
        if self.orphans:
            services = listed(sorted({self._index.spans[row].service for row in self.orphans}))
            notes.append(f"The parent is missing for {counted(len(self.orphans), 'span')} (in {services}).")
        if self.skewed:
            notes.append(f"Clock skew: spans of {listed(self.skewed)} lay outside their callers, and were moved.")
        return notes

    def reservations(self, compared: Compared, index: SpanIndex, figures: Figures | None) -> Reservations:
        """`index` is where the rule is evaluated."""
        translation, rule = compared.translation, compared.translation.rule
        assumptions = [f"The claim is not about {reading.meaning}." for reading, _ in compared.dissent]
        doubts = [
            f"The outcome differs if the claim is about {reading.meaning}."
            for reading, holds in compared.dissent
            if holds in reading.unsettles
        ]
        parts = list(t.nodes(rule))
        proved = _is_proved(rule, compared.holds, figures)
        doubts += translation.misnamed + tuple(doubts_from(self._gaps, rule, index, proved))
        if not proved:
            doubts += translation.doubts
            if self.orphans and not (t.mentions_logs(rule) and translation.scope == t.EVERY_LOG and _is_flat(parts)):
                missing = counted(len(self.orphans), "span")
                assumptions.append(f"What is missing from the export (the parent of {missing}) would not change this.")
                if translation.typed and not t.is_question(rule):
                    doubts.append(f"The traces are incomplete: the parent of {missing} is missing.")
                if translation.callee and not set(self.orphans).isdisjoint(self._index.select(translation.callee)):
                    doubts.append("A span of the callee has lost its parent, so its caller is unknown.")
            if self._lacks_roots(rule):
                doubts.append("The rule is about whole traces, and a trace in the export has lost its root span.")
        if any(isinstance(part, t.Before) or part in ("overlaps", "repeats", "earliest") for part in parts):
            if self._unsure_times and not self._order_is_sure(rule, index):
                services = listed(sorted({index.spans[row].service for row in self._unsure_times}))
                doubts.append(f"The clock of {services} may be off by enough to change the order of these spans.")
            if self.skewed:
                skewed = listed(self.skewed)
                assumptions.append(f"The clock skew in {skewed} was corrected closely enough to keep the order.")
        return Reservations(tuple(dict.fromkeys(assumptions)), tuple(doubts))

    def _lacks_roots(self, rule: t.Rule) -> bool:
        read = {part.field for part in t.nodes(rule) if isinstance(part, t.Compare)}
        asks_for_one = isinstance(rule, t.Exists | t.Never) and read == {"nestedSetParent"}
        if asks_for_one or read.isdisjoint(("nestedSetParent", "traceDuration")):
            return False
        spans = self._index.spans
        broken = {spans[row].trace_id for row in self.orphans}
        return bool(broken and broken.difference(span.trace_id for span in spans if not span.parent_id))

    @cached_property
    def _unsure_times(self) -> dict[int, int]:
        """By row, how far a span may be from its true time."""
        index, unsure = self._index, dict(self._moved)
        late = stragglers(index.spans, index.parents)
        waiting = list(late.items())
        while waiting:
            row, error = waiting.pop()
            unsure[row] = error
            service = index.spans[row].service
            waiting += [(at, error) for at in index.children.get(row, ()) if index.spans[at].service == service]
        return unsure

    def _order_is_sure(self, rule: t.Rule, index: SpanIndex) -> bool:
        """A moved span may have run anywhere within its caller."""
        result, unsure = evaluate(rule, index), self._unsure_times
        if not isinstance(rule, t.Before):
            ordered = (p for p in t.nodes(rule) if isinstance(p, t.Before | t.Pick | t.Join))
            sides = (side for part in ordered for side in t.children(part) if isinstance(side, t.Spanset))
            rows = {row for side in sides for row in index.select(side)}
            return len({index.spans[row].service for row in rows}) < 2 or rows.isdisjoint(unsure)

        def is_sure(first: int, second: int) -> bool:
            one, other = index.spans[first], index.spans[second]
            if one.service == other.service and unsure.get(first) == unsure.get(second):
                return True
            if first in _above(second, index) or second in _above(first, index):
                return True
            early = one.end_ns if rule.first_edge == "end" else one.start_ns
            late = other.end_ns if rule.second_edge == "end" else other.start_ns
            return abs(late - early) >= unsure.get(first, 0) + unsure.get(second, 0)

        sure = map(is_sure, result.witnesses[::2], result.witnesses[1::2])
        return any(sure) if result.holds is False else all(sure)


def _above(row: int, index: SpanIndex) -> Iterator[int]:
    seen = {row}
    while (parent := index.parents[row]) is not None and parent not in seen:
        seen.add(row := parent)
        yield parent


def _is_flat(parts: list[object]) -> bool:
    """Whether a rule looks at log records alone, so that missing spans are nothing to it."""
    return all(part.logs for part in parts if isinstance(part, t.Selector))


def _is_proved(rule: t.Rule, holds: bool | None, figures: Figures | None) -> bool:
    """Whether the spans that were read settle it, so that others cannot change it."""
    match rule:
        case t.Each(_, inner):
            return holds is False and _is_proved(inner, holds, None)
        case t.Bound(t.Count(without=False) | t.Timing("max" | "sum"), limits):
            # More spans can only raise these.
            if holds:
                return all(op in (">", ">=") and not isinstance(to, t.Measure) for op, to in limits)
            tops = [to.ns if isinstance(to, t.Duration) else to for op, to in limits if op in ("<", "<=", "=")]
            beyond = (
                figures
                and figures.values
                and any(not isinstance(to, t.Measure) and figures.values[0] > to for to in tops)
            )
            return holds is False and bool(beyond or all(op in ("<", "<=") for op, _ in limits))
        case t.Bound(t.Count()):
            return False
        case t.Exists():
            return holds is True
    return holds is False and isinstance(rule, t.Never | t.All | t.Before | t.Bound)
