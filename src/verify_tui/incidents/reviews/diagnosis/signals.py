"""Each thing that a diagnosis can find: its sentence, and how the verifier finds its figures again."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from math import ceil
from typing import ClassVar

from verify_tui.schema import LogRecord, Span

from ...data.gaps import is_untimed
from ...rules.meanings import follows, timed_out
from ...verify.facts import Fact, Found
from ...wording import clock, counted, duration, printable
from .trees import Tree, Trees, idle_ns
from .visits import START, Event, Operation, Visit, Window

Figures = tuple[int, ...]
SLOW_NS = 30 * 10**6  # a gap that can stand out even with no baseline


@dataclass(frozen=True, kw_only=True)
class Signal(Fact[Trees]):
    kind: ClassVar[str]
    method: ClassVar[str]  # how it is found, for the step's reasoning
    window: Window | None = None  # the stretch of the export that was set against the rest, for lack of a baseline

    def compared(self, text: str) -> str:
        """Ends a sentence about the export by saying what its last figures are of."""
        if not self.window:
            return f"{text} in the baseline."
        return f"{text} in the rest of the export. This is from {clock(self.window[0])} to {clock(self.window[1])}."


@dataclass(eq=False)
class Lead:
    """A signal, whom it points to, and how strongly."""

    signal: Signal
    service: str
    score: float  # about the negative log of the chance of seeing this in a healthy system
    signs: Sequence[Span | LogRecord]  # all that show it, the clearest first
    fault: bool = False
    # When it shows in each visit, on that visit's clock. A lead that shows in a callee first explains the caller's.
    moments: dict[Visit, int] = field(default_factory=dict)
    remark: str = ""
    or_else: str = ""  # a callee whose wrong answer would look just the same
    symptom: "Lead | None" = None  # the errors that it is one example of the cause of

    @property
    def cited(self) -> Sequence[Span | LogRecord]:
        return self.signs[:2]


def spread(values: Sequence[int]) -> Figures:
    """The count, the median and the 90th percentile, by nearest rank."""
    ranked = sorted(values)
    return (len(ranked), *(ranked[ceil(len(ranked) * share / 10) - 1] if ranked else 0 for share in (5, 9)))


def named(operation: Operation) -> str:
    return f"“{printable(operation[1])}” in {printable(operation[0])}"


def _event(event: Event) -> str:
    what = {"span": "the span", "call": "a call to", "failure": "a failure of", "log": "the log message"}
    return f"{what.get(event[0], f'the {event[0]} message')} “{printable(event[1])}”"


def _is(span: Span, operation: Operation) -> bool:
    return (span.service, span.name) == operation


@dataclass(frozen=True, kw_only=True)
class Failure(Signal):
    kind = "error"
    method = "Followed each failed request down through the errors that reached its edge, to the first that ended."
    operation: Operation

    def sentence(self) -> str:
        return f"{named(self.operation)} is the first and deepest error in {counted(self.figures[0], 'failed trace')}."

    def recount(self, second: Trees) -> Found:
        origins = [span for span in second.now.origins.values() if _is(span, self.operation)]
        return Found((len(origins),), origins)


@dataclass(frozen=True, kw_only=True)
class Recovered(Signal):
    kind = "recovered_error"
    method = "Counted the deepest errors in the traces whose requests succeeded."
    operation: Operation

    def sentence(self) -> str:
        errors, traces = self.figures
        return f"{named(self.operation)} failed {counted(errors, 'time')} in {counted(traces, 'trace')} that recovered."

    def recount(self, second: Trees) -> Found:
        tree = second.now
        spans = [s for s in tree.spans if tree.failed(s) and _is(s, self.operation) and s.trace_id not in tree.origins]
        spans = [span for span in spans if not any(map(tree.failed, tree.children(span)))]
        return Found((len(spans), len({span.trace_id for span in spans})), spans)


@dataclass(frozen=True, kw_only=True)
class Retries(Signal):
    kind = "retry"
    method = "Looked for failed calls that the same span made again, to the same target."
    operation: Operation

    def sentence(self) -> str:
        retries, healed = self.figures
        return (
            f"{named(self.operation)} failed and was tried again {counted(retries, 'time')}; "
            f"a later attempt succeeded for {healed:,} of them."
        )

    def recount(self, second: Trees) -> Found:
        found = [(span, healed) for span, healed in second.now.retried.values() if _is(span, self.operation)]
        return Found((len(found), sum(healed for _, healed in found)), [span for span, _ in found])


@dataclass(frozen=True, kw_only=True)
class OwnTime(Signal):
    kind = "self_time"
    method = "Took the span that the slowest trace waited for longest, up to the last end of any work in it."
    operation: Operation
    span: str
    within: str  # the ref of the span above it whose time is in question

    def sentence(self) -> str:
        own, whole = map(duration, self.figures)
        return f"In the slowest trace ({whole}), {named(self.operation)} spent {own} by itself."

    def recount(self, second: Trees) -> Found:
        tree = second.now
        span, within = tree.span(self.span), tree.span(self.within)
        if not (span and within and _is(span, self.operation) and any(s is span for s in tree.beneath([within]))):
            return Found((0, 0))
        return Found((idle_ns(span, tree.children(span)), self._whole(within, tree)), [span])

    def _whole(self, within: Span, tree: Tree) -> int:
        return max(span.end_ns for span in tree.beneath([within])) - within.start_ns


@dataclass(frozen=True, kw_only=True)
class Timeout(OwnTime):
    kind = "timeout"
    method = "A timeout is reported by whoever waited, so looked beneath it for the span that used the time."
    waiter: Operation

    def sentence(self) -> str:
        own, whole = map(duration, self.figures)
        return (
            f"{named(self.operation)} spent {own} with no child running, "
            f"while {named(self.waiter)} waited for it and timed out after {whole}."
        )

    def recount(self, second: Trees) -> Found:
        waiter = second.now.span(self.within)
        return super().recount(second) if waiter and timed_out(waiter) and _is(waiter, self.waiter) else Found((0, 0))

    def _whole(self, within: Span, tree: Tree) -> int:
        return within.duration_ns

    def objection(self) -> str | None:
        return "That is less than half of the wait." if 2 * self.figures[0] < self.figures[1] else None


@dataclass(frozen=True, kw_only=True)
class Serial(Signal):
    kind = "n_plus_one"
    method = "Grouped each span's calls by name and target, and looked for long runs in which no two overlap."
    operation: Operation
    parent: str
    call: tuple[str, str, str]  # service, name and target

    def sentence(self) -> str:
        run, alike, total = self.figures
        calls = f"{run:,} of its {alike:,}" if run != alike else f"{run:,}"
        to = f" to {printable(self.call[2])}" if self.call[2] else ""
        return (
            f"N+1: {named(self.operation)} (span {printable(self.parent.rpartition(':')[2])}) makes {calls} "
            f"“{printable(self.call[1])}” calls{to} one after another, {duration(total)} in all."
        )

    def recount(self, second: Trees) -> Found:
        parent = second.now.span(self.parent)
        run = second.now.same_calls(parent).get(self.call, []) if parent else []
        if not parent or not all(follows(*pair) for pair in pairwise(run)):
            return Found((0, 0, 0))
        alike = sum(child.name == self.call[1] for child in second.now.children(parent))
        return Found((len(run), alike, sum(span.duration_ns for span in run)), [parent])


def slow_limit(figures: Figures) -> int:
    """The time above which a call shows a slowdown. A tenth of healthy calls pass their own p90, so it lies higher
    where there is room, and lower where a stall in the baseline set that."""
    _, _, p90, before, median_before, p90_before = figures
    if not before:
        return SLOW_NS
    return min(2 * p90_before, (p90 + p90_before) // 2) if p90 > p90_before else median_before


def _slow_ones(samples: list[tuple[int, Span]], before: list[int]) -> Found:
    figures = spread([time for time, _ in samples]) + spread(before)
    limit = slow_limit(figures)
    return Found(figures, [span for time, span in samples if time > limit])


@dataclass(frozen=True, kw_only=True)
class Slowdown(Signal):
    def times(self) -> str:
        count, median, p90, before, median_before, p90_before = self.figures
        now = f"a median of {duration(median)} over {counted(count, 'call')} (p90 {duration(p90)})"
        then = f", against {duration(median_before)} over {before:,} (p90 {duration(p90_before)})"
        return self.compared(now + then) if before else f"{now}."

    def objection(self) -> str | None:
        _, median, p90, _, median_before, p90_before = self.figures
        return None if median > median_before or p90 > p90_before else "That is no slower than the baseline."


@dataclass(frozen=True, kw_only=True)
class Slower(Slowdown):
    kind = "slower"
    method = "Took each call's time less its waits for other services, so that no caller is blamed for its callee."
    operation: Operation

    def sentence(self) -> str:
        return f"The time that {named(self.operation)} spends within its service has {self.times()}"

    def recount(self, second: Trees) -> Found:
        second = second.within(self.window)
        now, before = (
            [(tree.own_ns(entry), entry) for entry in tree.entries(self.operation) if not is_untimed(entry)]
            for tree in (second.now, second.baseline)
        )
        return _slow_ones(now, [time for time, _ in before])


@dataclass(frozen=True, kw_only=True)
class Gap(Slowdown):
    kind = "gap"
    method = (
        "Subtracted the callee's time from the caller's. The rest passed in the network or a queue, and is put down "
        "to the end whose other calls are slow too, or else to the callee."
    )
    caller: str
    callee: str
    known: bool  # whether the baseline has such calls; if not, all of its calls stand for them

    def sentence(self) -> str:
        pair = f"{printable(self.caller)} and {printable(self.callee)}"
        others = " The earlier figures are those of all calls, as there was no such call to compare with."
        text = f"The time lost between {pair} has {self.times()}"
        return text + others * (bool(self.figures[3]) and not self.known)

    def recount(self, second: Trees) -> Found:
        second = second.within(self.window)
        before = second.baseline.gaps(*((self.caller, self.callee) if self.known else (None, None)))
        return _slow_ones(second.now.gaps(self.caller, self.callee), [time for time, _ in before])


@dataclass(frozen=True, kw_only=True)
class Logged(Signal):
    kind = "log"
    method = "Grouped warnings and errors by message, apart from their ids and values, and counted each."
    service: str
    event: Event
    is_compared: bool

    def sentence(self) -> str:
        wrote = f"{printable(self.service)} wrote {_event(self.event)} {counted(self.figures[0], 'time')}"
        return self.compared(f"{wrote}, against {self.figures[1]:,}") if self.is_compared else f"{wrote}."

    def recount(self, second: Trees) -> Found:
        second = second.within(self.window)
        now, before = (
            [log for log in tree.export.logs if log.service == self.service and tree.messages.event(log) == self.event]
            for tree in (second.now, second.baseline)
        )
        return Found((len(now), len(before)), now)


@dataclass(frozen=True, kw_only=True)
class Changed(Signal):
    kind = "structure"
    method = "Compared the spans, calls and log messages of each call to this operation with those in the baseline."
    operation: Operation
    event: Event
    missing: bool
    after: Event = START  # only the calls that got this far count

    def sentence(self) -> str:
        odd, calls, odd_before, calls_before = self.figures
        reached = "" if self.after == START else f" that got as far as {_event(self.after)}"
        does = "lacks" if self.missing else "has"
        does = "fails" if self.event == ("failure", self.operation[1]) else f"{does} {_event(self.event)}"
        return self.compared(
            f"{named(self.operation)} {does} in {odd:,} of "
            f"{counted(calls, 'call')}{reached}, against {odd_before:,} of {calls_before:,}"
        )

    def recount(self, second: Trees) -> Found:
        figures: Figures = ()
        second = second.within(self.window)
        for tree in (second.baseline, second.now):
            calls = [
                (entry, seen) for entry in tree.entries(self.operation) if self.after in (seen := tree.events(entry))
            ]
            odd = [entry for entry, seen in calls if (self.event in seen) != self.missing]
            figures = (len(odd), len(calls), *figures)
        return Found(figures, odd)

    def objection(self) -> str | None:
        odd, calls, odd_before, calls_before = self.figures
        return None if odd * calls_before > odd_before * calls else "That is no more often than in the baseline."
