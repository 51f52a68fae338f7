"""All that a run did not read or does not know, and what each gap could hide. Every kind of run asks here."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, count

from verify_tui.schema import Aspect, LogRecord, Span, Telemetry
from verify_tui.telemetry.conventions import hints_at_exception, logged_exception
from verify_tui.telemetry.omissions import LACKS
from verify_tui.telemetry.outcomes import DECADE_NS

from ..rules import SpanIndex
from ..wording import counted, listed


@dataclass(frozen=True)
class Gap:
    text: str
    hides: tuple[Aspect, ...]
    rows: frozenset[int] | None = None  # the spans and, after them, the log records that it is in; None for anywhere


def is_untimed(span: Span) -> bool:
    """Whether its start or its end is unknown. A missing time reads as 1970."""
    unknown = span.unknown
    return not span.end_ns or not 0 <= span.duration_ns < DECADE_NS or "time" in unknown or "duration" in unknown


class Gaps:
    def __init__(self, sources: Sequence[Telemetry], index: SpanIndex, logs: Sequence[LogRecord]) -> None:
        self._sources, self._index, self._logs = sources, index, logs

    @cached_property
    def no_status(self) -> list[Gap]:
        """Apart from the rest, because a diagnosis against a baseline can do without statuses."""
        names = [source.name for source in self._sources if source.records and not source.has_status]
        return [Gap(f"Whether a span failed is not recorded in {listed(names)}.", ("status",))] if names else []

    @cached_property
    def unsound(self) -> list[int]:
        """The spans with anything unknown. One pass finds them, and there are seldom any."""
        return [
            row
            for row, span in enumerate(self._index.spans)
            if span.unknown or not (span.end_ns and 0 <= span.end_ns - span.start_ns < DECADE_NS)
        ]

    @cached_property
    def _known(self) -> list[Gap]:
        left_out = dict.fromkeys(each for source in self._sources for each in source.left_out)
        return [*(Gap(each.text, each.hides) for each in left_out), *self._of_spans(), *self._of_logs()]

    def limitations(self) -> list[str]:
        return [gap.text for gap in (*self._known, *self.no_status)]

    def hiding(self, aspects: Collection[Aspect]) -> list[Gap]:
        gaps = [*self._known, *(self._loose_links if "links" in aspects else ())]
        return [gap for gap in gaps if not set(gap.hides).isdisjoint(aspects)]

    def _of_spans(self) -> Iterator[Gap]:
        spans, lacking = self._index.spans, defaultdict(list)
        for row in self.unsound:
            aspects: tuple[Aspect, ...] = spans[row].unknown or ("duration", "time")
            for aspect in aspects:
                lacking[aspect].append(row)
        for aspect, rows in lacking.items():
            where = f"{counted(len(rows), 'span')} (in {self._services(rows)})"
            yield Gap(f"The export has {where} with {LACKS[aspect]}.", (aspect,), frozenset(rows))

    def _of_logs(self) -> Iterator[Gap]:
        first = len(self._index.spans)
        lacking: dict[Aspect, list[bool]] = {
            "level": [not log.level for log in self._logs],
            "time": [not log.time_ns for log in self._logs],
        }
        for aspect, marks in lacking.items():
            if rows := frozenset(compress(count(first), marks)):
                example = listed([self._logs[min(rows) - first].body[:80]])
                text = f"The export has {counted(len(rows), 'log record')} with {LACKS[aspect]}, such as “{example}”."
                yield Gap(text, (aspect,), rows)

    @cached_property
    def _loose_links(self) -> list[Gap]:
        index = self._index
        find = index.positions.get
        rows = [row for row, span in enumerate(index.spans) if any(find(link) is None for link in span.links)]
        text = f"A span in {self._services(rows)} is linked to one that is not in the export, so its cause is unknown."
        return [Gap(text, ("links",), frozenset(rows))] if rows else []

    @cached_property
    def untold_exceptions(self) -> list[Gap]:
        """Signs of an exception that are not an event of any span."""
        spans, gaps = self._index.spans, []
        hinting = compress(count(), map(hints_at_exception, spans))
        if rows := frozenset(row for row in hinting if all(event.name != "exception" for event in spans[row].events)):
            gaps.append(Gap(f"A span in {self._services(rows)} names an exception in its text.", ("exceptions",), rows))
        writers = {log.service for log in self._logs if hints_at_exception(log) or logged_exception(log)}
        if writers:
            theirs = frozenset(row for row, span in enumerate(spans) if span.service in writers)
            text = f"The logs of {listed(sorted(writers))} show an exception."
            gaps.append(Gap(text, ("exceptions",), theirs if writers <= {span.service for span in spans} else None))
        return gaps

    def _services(self, rows: Collection[int]) -> str:
        return listed(sorted({self._index.spans[row].service for row in rows}))
