"""What the spans that were read cannot show, and how much that weighs on an outcome."""

from dataclasses import dataclass
from functools import cached_property

from verify_tui.schema import Span

from .assertions import Compared
from .rules import SpanIndex
from .rules import tree as t
from .wording import counted, listed

_DECADE_NS = 10 * 365 * 24 * t.NS_PER["h"]
_SKEW_NS = t.NS_PER["ms"]  # some SDKs round their start times to a millisecond


@dataclass(frozen=True)
class Reservations:
    assumptions: tuple[str, ...]  # each holds the conclusion at 0.8
    doubts: tuple[str, ...]  # any of these makes the verdict uncertain


def is_untimed(span: Span) -> bool:
    """A missing time reads as 1970."""
    return not span.end_ns or not 0 <= span.duration_ns < _DECADE_NS


class Coverage:
    def __init__(self, index: SpanIndex) -> None:
        self._index = index

    @cached_property
    def orphans(self) -> list[int]:
        return [row for row in self._index.children.get(None, ()) if self._index.spans[row].parent_id]

    @cached_property
    def untimed(self) -> list[int]:
        return [row for row, span in enumerate(self._index.spans) if is_untimed(span)]

    @cached_property
    def skewed(self) -> list[str]:
        """The services with a span that starts before its caller's."""
        pairs = ((span, self._index.parent(row)) for row, span in enumerate(self._index.spans))
        return sorted(
            {
                span.service
                for span, parent in pairs
                if parent and parent.service != span.service and 0 < span.start_ns < parent.start_ns - _SKEW_NS
            }
        )

    def limitations(self) -> list[str]:
        notes = []
        if self.orphans:
            services = listed(sorted({self._index.spans[row].service for row in self.orphans}))
            notes.append(f"The parent is missing for {counted(len(self.orphans), 'span')} (in {services}).")
        if self.untimed:
            notes.append(f"The start or end time is missing or impossible for {counted(len(self.untimed), 'span')}.")
        if self.skewed:
            notes.append(f"Clocks disagree: spans of {listed(self.skewed)} start before their callers.")
        return notes

    def reservations(self, compared: Compared) -> Reservations:
        translation, rule = compared.translation, compared.translation.rule
        assumptions = [f"The claim is not about {reading.meaning}." for reading, _ in compared.dissent]
        doubts = [
            f"The outcome differs if the claim is about {reading.meaning}."
            for reading, holds in compared.dissent
            if holds in reading.unsettles
        ]
        if not _is_proved(rule, compared.holds):
            doubts += translation.doubts
            if self.orphans:
                missing = counted(len(self.orphans), "span")
                assumptions.append(f"What is missing from the export (the parent of {missing}) would not change this.")
                if translation.callee and not set(self.orphans).isdisjoint(self._index.select(translation.callee)):
                    doubts.append("A span of the callee has lost its parent, so its caller is unknown.")
        parts = list(t.nodes(rule))
        timed = any(isinstance(p, t.Duration | t.Timing | t.Before | t.Pick) or p == "durations" for p in parts)
        if timed and not set(self.untimed).isdisjoint(self._index.select(translation.scope)):
            doubts.append("A span in scope has no valid start or end time.")
        if any(isinstance(part, t.Before) for part in parts) and self.skewed:
            assumptions.append(f"The clock skew in {listed(self.skewed)} is too small to change the order.")
        return Reservations(tuple(dict.fromkeys(assumptions)), tuple(doubts))


def _is_proved(rule: t.Rule, holds: bool | None) -> bool:
    """Whether one span settles it, so that spans which were not read cannot change it."""
    if isinstance(rule, t.Each):
        return holds is False and _is_proved(rule.rule, holds)
    return holds is True if isinstance(rule, t.Exists) else isinstance(rule, t.Never | t.All) and holds is False
