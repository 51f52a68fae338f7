"""Faults planted in healthy traces, which the confidence of a diagnosis is fitted on beside the recorded ones.

The traces are split in two at random. One half is edited to look as a fault would, and the other is the baseline.
"""

import random
from collections import Counter, defaultdict
from dataclasses import replace

from verify_tui.schema import LogRecord, Telemetry

MS = 10**6
MIN_TRACES = 3  # of a service in each half
THROWN = "o.a.c.c.C.[dispatcherServlet]#175 Servlet.service() threw exception [nested exception is {}] with root cause"


class Half:
    """Traces that can be edited. Each edit keeps parents around their children."""

    def __init__(self, spans, logs, traces):
        self.spans = {span.span_id: replace(span) for span in spans if span.trace_id in traces}
        self.logs, self.children, self.traces = defaultdict(list), defaultdict(list), defaultdict(list)
        for log in logs:
            if log.trace_id in traces:
                self.logs[log.span_id].append(log)
        for span in self.spans.values():
            self.children[span.parent_id].append(span)
            self.traces[span.trace_id].append(span)

    def telemetry(self):
        logs = [log for span_id in self.spans for log in self.logs[span_id]]
        return [Telemetry("synthetic", "csv", list(self.spans.values()), logs=logs, has_status=False)]

    def beneath(self, span):
        found = [span]
        for each in found:
            found += [child for child in self.children[each.span_id] if child.span_id in self.spans]
        return found

    def caller(self, span):
        """The entry span of the service that called this one."""
        above = self.spans.get(span.parent_id)
        while above and (parent := self.spans.get(above.parent_id)) and parent.service == above.service:
            above = parent
        return above

    def entries(self):
        spans = self.spans
        return [s for s in spans.values() if s.parent_id not in spans or spans[s.parent_id].service != s.service]

    def stall(self, span, delay):
        """The span ends later, as do those above it, and whatever came after it is put off."""
        inside, at = {each.span_id for each in self.beneath(span)}, span.end_ns
        above, each = set(), span
        while each:
            above.add(each.span_id)
            each = self.spans.get(each.parent_id)
        for other in self.traces[span.trace_id]:
            if other.span_id in inside and other is not span:
                continue
            later = other.span_id not in above and other.start_ns >= at
            other.start_ns += delay * later
            other.end_ns += delay * (other.span_id in above or other.end_ns >= at)
            self.logs[other.span_id] = [
                replace(log, time_ns=log.time_ns + delay * (log.time_ns >= at)) for log in self.logs[other.span_id]
            ]

    def cut(self, entry, at):
        """The service does nothing more for this call after a time."""
        for span in self.beneath(entry)[1:]:
            if span.start_ns >= at and span.span_id in self.spans and span.service == entry.service:
                for each in self.beneath(span):
                    del self.spans[each.span_id]
        for span in self.beneath(entry):
            if span.service == entry.service:
                self.logs[span.span_id] = [log for log in self.logs[span.span_id] if log.time_ns < at]

    def throw(self, entry, exception):
        body = THROWN.format(exception)
        line = LogRecord(entry.end_ns, entry.service, "error", body, {}, entry.trace_id, entry.span_id)
        self.logs[entry.span_id].append(line)

    def give_up_above(self, entry, exception):
        """Each caller but the gateway stops after the call, and may log an exception of its own."""
        while (caller := self.caller(entry)) and caller.parent_id:
            self.cut(caller, self.spans[entry.parent_id].end_ns)
            if exception:
                self.throw(caller, exception)
            entry = caller

    def early(self, entry):
        """Just after the first line that the service logs, or else after its handler starts."""
        own = [span for span in self.beneath(entry) if span.service == entry.service]
        lines = [log.time_ns for span in own for log in self.logs[span.span_id]]
        starts = sorted(span.start_ns for span in own)
        return min(min(lines, default=entry.end_ns) + 1, starts[2] if len(starts) > 2 else entry.end_ns)


def network_delay(half, entries, rng):
    mean = rng.choice([100, 500, 2000]) * MS
    outgoing = [each for each in half.entries() if (caller := half.caller(each)) and any(caller is e for e in entries)]
    for entry in entries + outgoing:
        if entry.parent_id:
            half.stall(half.spans[entry.parent_id], int(mean * rng.uniform(0.5, 1.5)))


def cpu_contention(half, entries, rng):
    """Work takes a few times as long, and now and then the process is throttled, even before its span starts."""
    mean = rng.choice([5, 15, 40]) * MS
    for entry in entries:
        half.stall(entry, int(rng.expovariate(1 / mean) + 80 * MS * (rng.random() < 0.15)))
        if entry.parent_id:
            half.stall(half.spans[entry.parent_id], int(rng.expovariate(3 / mean)))


def exception(half, entries, rng):
    for entry in entries:
        if entry.span_id in half.spans:
            half.cut(entry, half.early(entry))
            half.throw(entry, "java.lang.RuntimeException: injected")
            half.give_up_above(entry, "HttpServerErrorException: 500 null")


def early_return(half, entries, rng):
    """The service says nothing. Its callers skip the rest of their work, or trip over the empty answer."""
    thrown = rng.choice(["java.lang.NullPointerException", None])
    for entry in entries:
        if entry.span_id in half.spans:
            half.cut(entry, half.early(entry))
            half.give_up_above(entry, thrown)


def wrong_value(half, entries, rng):
    """The service looks as it always does. Only its callers go wrong."""
    for entry in entries:
        if entry.span_id in half.spans:
            half.give_up_above(entry, "java.lang.IllegalArgumentException")


def failed_status(half, entries, rng):
    """Some calls fail, and so do the spans above them. A stray error elsewhere is the day's weather."""
    for span in [
        *rng.sample(entries, rng.randint(1, len(entries))),
        *rng.sample(half.entries(), rng.choice([0, 0, 1])),
    ]:
        while span:
            span.error, span = True, half.spans.get(span.parent_id)


TIMING, CODE = (network_delay, cpu_contention), (exception, early_return, wrong_value, failed_status)


def synthetic_cases(spans, logs, seed):
    """Yields the fault's name, its service, the faulty half and the baseline. The first has no fault."""
    rng = random.Random(seed)
    traces = sorted({span.trace_id for span in spans})
    chosen = set(rng.sample(traces, len(traces) // 2))
    before, clean = Half(spans, logs, set(traces) - chosen), Half(spans, logs, chosen)
    baseline = before.telemetry()
    yield "healthy", None, clean.telemetry(), baseline
    seen = [Counter(s for s, _ in {(e.service, e.trace_id) for e in half.entries()}) for half in (before, clean)]
    edge = {entry.service for entry in clean.entries() if not entry.parent_id}
    for service in sorted(s for s in seen[0] if min(seen[0][s], seen[1][s]) >= MIN_TRACES and s not in edge):
        for fault in TIMING + CODE:
            half = Half(spans, logs, chosen)
            entries = [entry for entry in half.entries() if entry.service == service]
            if fault in CODE:  # a defect is in one operation
                name = Counter(entry.name for entry in entries).most_common(1)[0][0]
                entries = [entry for entry in entries if entry.name == name]
                if fault is wrong_value and not any(half.caller(entry).parent_id for entry in entries):
                    continue  # only the gateway calls it, so nothing at all would change
            fault(half, entries, rng)
            yield fault.__name__, service, half.telemetry(), baseline
