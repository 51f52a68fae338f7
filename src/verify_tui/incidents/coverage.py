"""What the spans that were read cannot show, and how much that weighs on an outcome."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, count, repeat
from operator import attrgetter, is_

from verify_tui.schema import LeftOut, Span

from .assertions import Compared
from .rules import Figures, SpanIndex
from .rules import tree as t
from .wording import counted, listed

_DECADE_NS = 10 * 365 * 24 * t.NS_PER["h"]


@dataclass(frozen=True)
class Reservations:
    assumptions: tuple[str, ...]  # each holds the conclusion at 0.8
    doubts: tuple[str, ...]  # any of these makes the verdict uncertain


def is_untimed(span: Span) -> bool:
    """A missing time reads as 1970."""
    return not span.end_ns or not 0 <= span.duration_ns < _DECADE_NS


class Coverage:
    def __init__(
        self,
        index: SpanIndex,
        skewed: Sequence[str] = (),
        no_status: Sequence[str] = (),
        left_out: Sequence[LeftOut] = (),
    ) -> None:
        self._left_out = left_out
        self._index = index
        self.skewed = list(skewed)  # the services whose spans were moved, because they started before their callers
        self._no_status = no_status  # the files that do not say whether a span failed

    @cached_property
    def orphans(self) -> list[int]:
        tops = compress(count(), map(is_, self._index.parents, repeat(None)))
        return [row for row in tops if self._index.spans[row].parent_id]

    @cached_property
    def untimed(self) -> list[int]:
        return [
            row
            for row, span in enumerate(self._index.spans)
            if not (span.end_ns and 0 <= span.end_ns - span.start_ns < _DECADE_NS)
        ]

    @cached_property
    def extent_ns(self) -> int:
        """From the first start to the last end."""
        timed = [span for span in self._index.spans if not is_untimed(span)] if self.untimed else self._index.spans
        return int(
            max(map(attrgetter("end_ns"), timed), default=0) - min(map(attrgetter("start_ns"), timed), default=0)
        )

    def limitations(self) -> list[str]:
        notes = [gap.text for gap in self._left_out]
        if self.orphans:
            services = listed(sorted({self._index.spans[row].service for row in self.orphans}))
            notes.append(f"The parent is missing for {counted(len(self.orphans), 'span')} (in {services}).")
        if self.untimed:
            notes.append(f"The start or end time is missing or impossible for {counted(len(self.untimed), 'span')}.")
        if self.skewed:
            notes.append(f"Clock skew: spans of {listed(self.skewed)} started before their callers, and were moved.")
        if self._no_status:
            notes.append(f"Whether a span failed is not recorded in {listed(self._no_status)}.")
        return notes

    def unread(self) -> list[str]:
        return [gap.text for gap in self._left_out if gap.hides]

    def reservations(self, compared: Compared, figures: Figures | None = None) -> Reservations:
        translation, rule = compared.translation, compared.translation.rule
        assumptions = [f"The claim is not about {reading.meaning}." for reading, _ in compared.dissent]
        doubts = [
            f"The outcome differs if the claim is about {reading.meaning}."
            for reading, holds in compared.dissent
            if holds in reading.unsettles
        ]
        parts = list(t.nodes(rule))
        proved = _is_proved(rule, compared.holds, figures)
        if self._no_status and any(isinstance(p, t.Compare) and p.field == "status" for p in parts):
            failure = isinstance(rule, t.Exists | t.Never) and t.Compare("status", "=", "error") in parts
            if not (proved and failure):
                doubts.append(f"{listed(self._no_status)} cannot say whether a span failed. Ask about logged errors.")
        if not proved:
            doubts += translation.doubts
            doubts += self.unread()
            if self.orphans and not (t.mentions_logs(rule) and translation.scope == t.EVERY_LOG and _is_flat(parts)):
                missing = counted(len(self.orphans), "span")
                assumptions.append(f"What is missing from the export (the parent of {missing}) would not change this.")
                if translation.typed and not t.is_question(rule):
                    doubts.append(f"The traces are incomplete: the parent of {missing} is missing.")
                if translation.callee and not set(self.orphans).isdisjoint(self._index.select(translation.callee)):
                    doubts.append("A span of the callee has lost its parent, so its caller is unknown.")
        timed = any(isinstance(p, t.Duration | t.Timing | t.Before | t.Pick) or p == "durations" for p in parts)
        if timed and self.untimed and not set(self.untimed).isdisjoint(self._index.select(translation.scope)):
            doubts.append("A span in scope has no valid start or end time.")
        if self.skewed and any(isinstance(part, t.Before) or part in ("overlaps", "repeats") for part in parts):
            assumptions.append(
                f"The clock skew in {listed(self.skewed)} was corrected closely enough to keep the order."
            )
        return Reservations(tuple(dict.fromkeys(assumptions)), tuple(doubts))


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
