"""Failed requests and where they began, errors that were recovered, retries, and serial runs of one call."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from math import log2

from verify_tui.schema import Span

from ...rules.fields import peer, service_key
from ...rules.meanings import MIN_RUN, absorbs, complaint, follows, has_failed, http_status, is_edge, target, timed_out
from ...rules.paths import MS, uncovered
from ...wording import printable
from .signals import Failure, Lead, Recovered, Retries, Serial, Timeout
from .timing import FAULT, NOTABLE
from .visits import Operation, Visits

MIN_RUN_SHARE = 0.1  # of the parent's time
MIN_RUN_NS = 10 * MS
GROWTH = 3  # a run that is so many times the baseline's longest is a fault
_STRAY = 0.02  # most systems fail now and then, so errors in a smaller share of traces count for less
_WEATHER = 4  # the least score of an error
Call = tuple[str, str, str]


class Failures:
    def __init__(self, visits: Visits) -> None:
        self.visits, self.spans = visits, visits.spans
        self.errors = [row for row in visits.order if visits.failed[row]]

    def _calls(self, parent: int) -> dict[Call, list[int]]:
        groups = defaultdict(list)
        for row in sorted(self.visits.children(parent), key=lambda row: self.spans[row].start_ns):
            span = self.spans[row]
            groups[span.service, span.name, target(span, self.visits.child_spans(row))].append(row)
        return groups

    @cached_property
    def retried(self) -> dict[int, bool]:
        """Each failed call that was made again next, and whether one such attempt then succeeded."""
        retried: dict[int, bool] = {}
        for parent in {self.visits.parents[row] for row in self.errors}:
            for rows in self._calls(parent).values() if parent is not None else ():
                for row, again in reversed(list(pairwise(rows))):
                    if self.visits.failed[row] and follows(self.spans[row], self.spans[again]):
                        retried[row] = not self.visits.failed[again] or retried.get(again, False)
        return retried

    @cached_property
    def origins(self) -> dict[str, int]:
        """For each trace with a failed request, the error that it began with."""
        visits, spans = self.visits, self.spans
        broken = {spans[row].trace_id for row in self.errors}
        rows = [row for row in visits.order if spans[row].trace_id in broken]
        served: set[int | None] = set()  # at or beneath a server, or an attempt that was made good
        for row in rows:
            if visits.parents[row] in served or spans[row].kind == "server" or self.retried.get(row):
                served.add(row)

        def ended(row: int) -> tuple[int, str]:
            return spans[row].end_ns, spans[row].span_id

        rising: dict[int | None, int] = {}  # the first error that reaches each span from beneath
        origins: dict[str, int] = {}
        for row in reversed(rows):
            span, parent, failed = spans[row], visits.parents[row], visits.failed[row]
            origin = rising.get(row, row if failed else None)
            if origin is None or self.retried.get(row) or (not failed and absorbs(span)):
                continue
            if parent is not None:
                rising[parent] = min(origin, rising.get(parent, origin), key=ended)
            edge = is_edge(span, None if parent is None else spans[parent], parent in served)
            if edge and (failed or http_status(span) >= 400):
                origins[span.trace_id] = min(origin, origins.get(span.trace_id, origin), key=ended)
        return origins

    @cached_property
    def recovered(self) -> set[str]:
        return {self.spans[row].trace_id for row in self.errors} - self.origins.keys()

    def _grouped(self, rows: list[int]) -> dict[Operation, list[int]]:
        groups = defaultdict(list)
        for row in sorted(rows, key=lambda row: self.spans[row].start_ns):
            groups[self.spans[row].service, self.spans[row].name].append(row)
        return groups

    @cached_property
    def _services(self) -> dict[str, str]:
        return {service_key(service): service for service, _ in self.visits.by_operation}

    def _answerer(self, row: int) -> str:
        """The service behind a call: the one that answered, or that the span names, or else its own."""
        span, children = self.spans[row], self.visits.child_spans(row)
        if len(children) == 1 and span.kind == "client":
            at_fault = has_failed(children[0]) or http_status(children[0]) >= 400 or timed_out(span)
            return children[0].service if at_fault else span.service
        called = peer(span) if span.kind == "client" and not children else None
        return self._services.get(service_key(called[0]), span.service) if called else span.service

    def leads(self, baseline: "Failures") -> Iterator[Lead]:
        usual = baseline._grouped(list(baseline.origins.values()))
        scale = len(self.visits.export.traces) / max(len(baseline.visits.export.traces), 1)
        for operation, rows in self._grouped(list(self.origins.values())).items():
            known = len(rows) <= 2 * scale * len(usual.get(operation, ()))
            share = len(rows) / len(self.visits.export.traces)
            score = _WEATHER if known else max((12 + 4 * log2(len(rows))) * min(share / _STRAY, 1), _WEATHER)
            cited = [self.spans[row] for row in rows]
            said = complaint(cited[0])
            remark = f"It says: {printable(said)}" if said else ""
            remark += " The baseline fails there about as often." * known
            moments = {self.visits.of_row[row]: self.spans[row].end_ns for row in rows}
            signal = Failure(figures=(len(rows),), operation=operation)
            yield from self._with_cause(Lead(signal, operation[0], score, cited, True, moments, remark), rows[0])

        failed = self.visits.failed
        deepest = [row for row in self.errors if not any(failed[child] for child in self.visits.children(row))]
        for operation, rows in self._grouped([r for r in deepest if self.spans[r].trace_id in self.recovered]).items():
            figures = len(rows), len({self.spans[row].trace_id for row in rows})
            cited = [self.spans[row] for row in rows]
            remark = f"It says: {printable(said)}" if (said := complaint(cited[0])) else ""
            recovered = Recovered(figures=figures, operation=operation)
            yield from self._with_cause(Lead(recovered, operation[0], NOTABLE + 0.25, cited, remark=remark), rows[0])
        for operation, rows in self._grouped(list(self.retried)).items():
            retries = Retries(figures=(len(rows), sum(self.retried[row] for row in rows)), operation=operation)
            yield Lead(retries, self._answerer(rows[0]), NOTABLE, [self.spans[row] for row in rows])

    def _with_cause(self, error: Lead, row: int) -> Iterator[Lead]:
        if hidden := self._behind_timeout(row, error):
            yield hidden
            error.score = max(error.score / 4, NOTABLE)
        elif (callee := self._answerer(row)) != error.service:
            error.service, error.remark = callee, f"It is a call to {printable(callee)}. {error.remark}"
        yield error

    def _behind_timeout(self, origin: int, error: Lead) -> Lead | None:
        """The error says who gave up. The span that kept it waiting may look healthy."""
        waiter: int | None = origin
        while waiter is not None and not (self.visits.failed[waiter] and timed_out(self.spans[waiter])):
            above = self.visits.parents[waiter]
            # Only a span that spent its time on this one can have timed out on it.
            near = above is not None and self.spans[above].duration_ns <= 2 * self.spans[origin].duration_ns
            waiter = above if near else None
        if waiter is None:
            return None
        beneath = [origin]
        for row in beneath:
            beneath += self.visits.children(row)
        own, row = max((uncovered(self.spans[row], self.visits.child_spans(row)), row) for row in beneath)
        span, waiting = self.spans[row], self.spans[waiter]
        if row == origin or 2 * own < waiting.duration_ns or not own:
            return None
        signal = Timeout(
            figures=(own, waiting.duration_ns),
            operation=(span.service, span.name),
            span=span.ref,
            within=waiting.ref,
            waiter=(waiting.service, waiting.name),
        )
        remark = "It reports no error." * (not has_failed(span))
        return Lead(signal, span.service, error.score, [span], error.fault, remark=remark, symptom=error)

    @cached_property
    def runs(self) -> dict[tuple[Operation, Call], tuple[int, list[Span]]]:
        """For each operation and call, the parent with the longest serial run of it, and that run."""
        longest: dict[tuple[Operation, Call], tuple[int, list[Span]]] = {}
        for parent in self.visits.order:
            if len(self.visits.children(parent)) < MIN_RUN:
                continue
            above = self.spans[parent]
            for call, rows in self._calls(parent).items():
                run, key = [self.spans[row] for row in rows], ((above.service, above.name), call)
                if (
                    len(run) >= max(MIN_RUN, len(longest[key][1]) + 1 if key in longest else 0)
                    and all(follows(*pair) for pair in pairwise(run))
                    and 2 * sum(self.visits.failed[row] for row in rows) < len(rows)  # or else it is retrying
                    and run[0].kind != "consumer"
                ):
                    longest[key] = parent, run
        return longest

    def serial_leads(self, baseline: "Failures") -> Iterator[Lead]:
        operations = {(span.service, span.name) for span in baseline.spans}
        for (operation, call), (row, run) in self.runs.items():
            before = len(baseline.runs[operation, call][1]) if (operation, call) in baseline.runs else 0
            grown = operation in operations and len(run) >= GROWTH * max(before, MIN_RUN - 1)
            parent, total = self.spans[row], sum(span.duration_ns for span in run)
            if total < max(MIN_RUN_NS, MIN_RUN_SHARE * parent.duration_ns) or (operation in operations and not grown):
                continue
            alike = sum(child.name == call[1] for child in self.visits.child_spans(row))
            signal = Serial(figures=(len(run), alike, total), operation=operation, parent=parent.ref, call=call)
            score = FAULT if grown else NOTABLE if operations else NOTABLE + 0.5 + min(total / 10**9, 1)
            yield Lead(
                signal, parent.service, score, [parent], grown, remark="The baseline has no run so long." * grown
            )
