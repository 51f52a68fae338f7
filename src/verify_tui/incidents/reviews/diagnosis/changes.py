"""What services do that they did not do in the baseline, and what they no longer do."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from math import log

from .messages import THROWN
from .signals import Changed, Lead, Logged
from .timing import FAULT, NOTABLE
from .visits import START, TROUBLE, Event, Operation, Visit, Visits

_EXPECTED = 0.85  # an event is expected after another if it follows this often in the baseline
_USUAL, _LOOSE = 0.7, 0.2  # one that follows only this often may be another mix of requests, and has this weight
_ANCHORS = 6  # of the events that come just before it, the commonest are tried
_NEW_ERROR = 2.5  # added for each trace, up to three, with an error that the baseline has nowhere
_OFTEN = 20  # traces
_FAMILIAR = 0.25  # the weight of an error that the baseline has too, which is mostly the weather


def surprise(odd: float, calls: float, odd_before: float, calls_before: float) -> float:
    """The log likelihood ratio for a share that rose (half the G statistic), or 0 if it did not."""
    if not calls or not calls_before or odd * calls_before <= odd_before * calls:
        return 0

    def fit(hits: float, total: float) -> float:
        return sum(part * log(part / total) for part in (hits, total - hits) if part > 0)

    return fit(odd, calls) + fit(odd_before, calls_before) - fit(odd + odd_before, calls + calls_before)


def _traces(visits: Iterable[Visit]) -> int:
    return len({visit.entry.trace_id for visit in visits})


def _surprise(odd: list[Visit], calls: list[Visit], odd_before: list[Visit], before: list[Visit]) -> float:
    """Shares are of calls, but only traces count as separate observations."""
    if not odd or not before:
        return 0
    now, then = _traces(calls), _traces(before)
    return surprise(min(now * len(odd) / len(calls), _traces(odd)), now, then * len(odd_before) / len(before), then)


def _having(visits: list[Visit]) -> dict[Event, list[Visit]]:
    having: dict[Event, list[Visit]] = defaultdict(list, {START: visits})
    for visit in visits:
        for event in visit.events:
            having[event].append(visit)
    return having


def logged_errors(now: Visits) -> Iterator[Lead]:
    """With no baseline nothing says that an error line is unusual, unless it is an exception in much of the traffic."""
    served = _served(now)
    for (service, event), lines in now.trouble_lines.items():
        if event[0] == "error":
            signal = Logged(figures=(len(lines), 0), service=service, event=event, is_compared=False)
            traces = len({line.trace_id for line in lines})
            fault = bool(THROWN.search(event[1])) and traces >= max(_OFTEN, served[service] / 4)
            yield Lead(signal, service, (FAULT + 1 if fault else NOTABLE) + min(len(lines), 100) / 250, lines, fault)


def new_trouble(now: Visits, baseline: Visits) -> Iterator[Lead]:
    """Warnings and errors that are new, or commoner than they were."""
    familiar = {event for _, event in baseline.trouble_lines}
    served, served_before = _served(now), _served(baseline)
    for (service, event), lines in now.trouble_lines.items():
        before = baseline.trouble_lines.get((service, event), [])
        moments = {v: v.events[event] for line in lines if (v := now.of_log.get(id(line)))}
        odd, odd_before = (len({line.trace_id or id(line) for line in each}) for each in (lines, before))
        # Set against the operations that wrote it, since another mix of requests brings other messages.
        operations = {visit.operation for visit in moments}
        calls = _traces(v for op in operations for v in now.by_operation[op]) or served[service]
        calls_before = _traces(v for op in operations for v in baseline.by_operation.get(op, ()))
        calls_before = calls_before if operations else served_before[service]
        score = surprise(min(odd, calls), calls, min(odd_before, calls_before), calls_before)
        if event in familiar:
            score *= _FAMILIAR
        elif event[0] == "error":
            # One line may be a rare branch that the baseline happened to miss, unless it names an exception.
            weight = min(odd, 3) - 0.5 * (not THROWN.search(event[1]))
            score += _NEW_ERROR * weight * (1 if calls_before or not served else 0.5)
        # An error that is not news can still be why a caller went wrong.
        if score >= 1 or (event[0] == "error" and score > 0):
            signal = Logged(figures=(len(lines), len(before)), service=service, event=event, is_compared=True)
            yield Lead(signal, service, score, lines, score >= FAULT, moments)


def _served(visits: Visits) -> Counter[str]:
    return Counter(service for service, _ in {(v.entry.service, v.entry.trace_id) for v in visits.all})


def _cut_short(visits: Visits, baseline: Visits) -> set[Visit]:
    """The visits in or above which an error that the baseline also has now and then left work undone."""
    familiar = {event for _, event in baseline.trouble_lines if event[0] == "error"}
    counts = Counter((visit.operation, e) for visit in baseline.all for e in visit.events if e in familiar)
    cut: set[Visit] = set()
    for visit in reversed(visits.all) if familiar else ():
        usual = len(baseline.by_operation.get(visit.operation, ())) * _EXPECTED
        if visit in cut or any(e in familiar and counts[visit.operation, e] < usual for e in visit.events):
            cut.update([visit, visit.caller or visit])
    return cut


def changed_structure(now: Visits, baseline: Visits) -> Iterator[Lead]:
    excused = _cut_short(now, baseline) | _cut_short(baseline, baseline)
    # A service whose logs were not exported has not stopped writing them.
    logging = {line.service for line in now.export.logs} & {line.service for line in baseline.export.logs}
    logged = {line.trace_id for each in (now, baseline) for line in each.export.logs}
    for operation, visits in now.by_operation.items():
        if before := baseline.by_operation.get(operation):
            comparison = _Comparison(operation, visits, before, excused, logged if operation[0] in logging else set())
            yield from comparison.missing()
            yield from comparison.added()


class _Comparison:
    def __init__(
        self, operation: Operation, now: list[Visit], before: list[Visit], excused: set[Visit], logged: set[str | None]
    ) -> None:
        self._operation, self._excused, self._logged = operation, excused, logged
        self._now, self._before = _having(now), _having(before)

    def _lead(self, event: Event, after: Event, missing: bool) -> Lead | None:
        def odd(visits: list[Visit]) -> list[Visit]:
            return [visit for visit in visits if (event in visit.events) != missing]

        def fair(visits: list[Visit]) -> list[Visit]:
            kept = [visit for visit in visits if visit not in self._excused]
            return [visit for visit in kept if visit.entry.trace_id in self._logged] if event[0] == "log" else kept

        before, calls = self._before.get(after, []), self._now.get(after, [])
        fair_before = fair(before)
        odd_before = odd(fair_before)
        if len(odd_before) > (1 - _USUAL) * len(fair_before):
            return None
        fair_calls = fair(calls)
        found = odd(fair_calls)
        if missing and self._went_with_an_error(event, found):
            return None
        score = _surprise(found, fair_calls, odd_before, fair_before)
        score /= 1 + (_traces(found) == 1)  # one odd request may only have taken a rare branch
        score *= _LOOSE if len(odd_before) > (1 - _EXPECTED) * len(fair_before) else 1
        if score < 1:
            return None
        figures = len(odd(calls)), len(calls), len(odd(before)), len(before)
        signal = Changed(figures=figures, operation=self._operation, event=event, missing=missing, after=after)
        if signal.objection():
            return None
        signs = [visit.entry for visit in dict.fromkeys([*found, *odd(calls)])]
        moments = {visit: visit.events.get(after if missing else event, visit.entry.start_ns) for visit in found}
        return Lead(signal, self._operation[0], score, signs, score >= FAULT, moments)

    def _went_with_an_error(self, event: Event, lacking: list[Visit]) -> bool:
        """What only came with an error, such as the error page, is not missed once the error has gone."""
        having = self._before[event]
        errors = [one for one in having[0].events if one[0] == "error" and all(one in v.events for v in having)]
        return any(not any(error in visit.events for visit in lacking) for error in errors)

    def missing(self) -> Iterator[Lead]:
        """The strongest case of a step that no longer follows the one before it. Later steps go missing with it."""
        previous: dict[Event, Counter[Event]] = defaultdict(Counter)
        for visit in self._before[START]:
            steps = sorted((e for e in visit.events if e[0] not in TROUBLE), key=visit.events.__getitem__)
            for earlier, event in pairwise([START, *steps]):
                previous[event][earlier] += 1
        pairs = [(event, after) for event, anchors in previous.items() for after, _ in anchors.most_common(_ANCHORS)]
        # If the logs are gone too, no step before it is left to go by.
        leads = self._lacking(pairs) or self._lacking([(event, START) for event in previous])
        if leads:
            best = max(leads, key=lambda lead: lead.score)
            for lead in leads:
                if lead.score >= best.score / 2:
                    best.moments |= {v: t for v, t in lead.moments.items() if t < best.moments.get(v, t + 1)}
            yield best

    def _lacking(self, pairs: list[tuple[Event, Event]]) -> list[Lead]:
        # Also keeps the work linear: no event is tested against many more visits than have it.
        likely = (pair for pair in pairs if 2 * len(self._before[pair[0]]) >= len(self._before[pair[1]]))
        return [lead for event, after in likely if (lead := self._lead(event, after, True))]

    def added(self) -> Iterator[Lead]:
        """New work is what releases bring, so it is only worth a look. New failures are faults."""
        new = sorted(self._now.keys() - {START}, key=lambda e: (len(self._before.get(e, ())) - len(self._now[e]), e))
        for kinds in (("failure",), ("call", "span", "log")):
            event = next((event for event in new if event[0] in kinds), None)
            if event and (lead := self._lead(event, START, False)):
                if event[0] != "failure":
                    lead.score, lead.fault, lead.moments = min(lead.score / 3, 3), False, {}
                yield lead
