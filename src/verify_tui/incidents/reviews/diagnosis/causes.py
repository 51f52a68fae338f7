"""From signals to suspects: a caller that went wrong after its callee did is a symptom."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from ...data import Export
from ...wording import printable
from .changes import changed_structure, logged_errors, new_trouble
from .failures import Failures
from .messages import Messages
from .onset import suspect_windows
from .signals import Changed, Gap, Lead, Logged, Slowdown
from .timing import FAULT, NOTABLE, hotspot, long_gaps, slowdowns
from .trees import Tree, Trees
from .visits import Visit, Visits

_SYMPTOM = 0.15  # of its score, a symptom keeps this much, and hands half to its cause
_NOTABLY_SLOW = 1.5  # a slowdown's score already allows for drift and stalls
_CAUSE = 2.0  # the least score that can explain another lead
_CHOSEN_SLOW, _CHOSEN = 1.5, 3.0  # times FAULT. Healthy systems have bursts of one exception, so those need more
_SEPARATE, _REPEATED = 0.8, 0.4  # the weight of a service's second lead; the third has its square


class Examination:
    """One export, set against a baseline that may be empty."""

    def __init__(self, export: Export, baseline: Export) -> None:
        self.export, self.baseline = export, baseline
        self._messages = Messages([*baseline.logs, *export.logs])
        self.second = Trees(Tree(export, self._messages), Tree(baseline, self._messages))

    @cached_property
    def failures(self) -> Failures:
        return Failures(Visits(self.export, self._messages))

    @cached_property
    def leads(self) -> list[Lead]:
        """Likeliest first."""
        now, before = self.failures.visits, Visits(self.baseline, self._messages)
        usual = Failures(before)
        leads = [*self.failures.leads(usual), *self.failures.serial_leads(usual)]
        if before.all:
            leads += [*slowdowns(now, before), *changed_structure(now, before)]
        else:
            is_explained = any(lead.score >= FAULT for lead in leads)  # by errors, which say more
            dated = [] if is_explained else _since_onset(now)
            pairs = set(map(_pair, dated))
            leads += [*dated, *(lead for lead in long_gaps(now) if _pair(lead) not in pairs)]
        leads += new_trouble(now, before) if self.baseline.logs else logged_errors(now)
        if before.all and not any(lead.fault and lead.score >= FAULT for lead in leads):
            leads += _since_onset(now)  # a short fault is lost in the figures of the whole export
        _credit_causes(leads, now.all)
        for lead in hotspot(now):
            # A baseline is the better judge of what is slow, and no span is a suspect twice.
            judged = before.all or any(other.signs[0] is lead.signs[0] for other in leads)
            leads.append(replace(lead, score=0) if judged else lead)
        return _ranked(leads)


def _pair(lead: Lead) -> tuple[str, str] | None:
    return (lead.signal.caller, lead.signal.callee) if isinstance(lead.signal, Gap) else None


def _since_onset(visits: Visits) -> list[Lead]:
    """The faults of the worst stretch. It was chosen for looking bad, so it takes more to make one."""
    for window in suspect_windows(visits):
        now, before = map(visits.part, visits.export.split(*window))
        leads = [*slowdowns(now, before), *changed_structure(now, before), *new_trouble(now, before)]
        if any(map(_makes_a_fault, leads)):
            return [replace(one, signal=replace(one.signal, window=window)) for one in leads if one.score >= NOTABLE]
    return []


def _makes_a_fault(lead: Lead) -> bool:
    return lead.fault and lead.score >= (_CHOSEN_SLOW if isinstance(lead.signal, Slowdown) else _CHOSEN) * FAULT


def is_suspect(lead: Lead) -> bool:
    return lead.fault or lead.score >= (_NOTABLY_SLOW if isinstance(lead.signal, Slowdown) else NOTABLE)


def _credit_causes(leads: Sequence[Lead], visits: Sequence[Visit]) -> None:
    first: dict[Visit, tuple[int, Lead]] = {}  # the earliest sign in each visit, or beneath it
    for lead in sorted(leads, key=lambda lead: -lead.score):
        for visit, time in lead.moments.items() if lead.score >= _CAUSE else ():
            if visit not in first or time < first[visit][0]:
                first[visit] = time, lead
    beneath: dict[Visit, tuple[int, Lead]] = {}
    for visit in reversed(visits) if first else ():
        signs = [sign for sign in (first.get(visit), beneath.get(visit)) if sign]
        # Timed by the caller's own span, so that clock skew cannot turn the order round.
        time, caller = visit.call.start_ns, visit.caller
        if signs and caller and (caller not in beneath or time < beneath[caller][0]):
            beneath[caller] = time, min(signs, key=lambda sign: sign[0])[1]

    gains: Counter[Lead] = Counter()
    unexplained = []
    for lead in leads:
        if isinstance(lead.signal, Gap) or not lead.moments:
            continue
        earlier = (beneath[v][1] for v, time in lead.moments.items() if v in beneath and beneath[v][0] < time)
        # Handling a callee's failure takes time, but waiting for a slow one is no part of a service's own.
        timed = isinstance(lead.signal, Slowdown)
        causes = Counter(
            c for c in earlier if c.service != lead.service and not (timed and isinstance(c.signal, Slowdown))
        )
        share = causes.total() / len(lead.moments)
        if share < 0.5:
            unexplained.append(lead)
            continue
        cause = causes.most_common(1)[0][0]
        gains[cause] += round(lead.score * share / 2)
        lead.score *= 1 - share * (1 - _SYMPTOM)
        lead.remark += f" This follows trouble in {printable(cause.service)}, which it calls."
    for cause, gain in gains.items():
        cause.score += gain
        cause.fault |= cause.score >= FAULT
    _blame_shared_callee(unexplained)


def _blame_shared_callee(leads: Sequence[Lead]) -> None:
    """A wrong answer may leave no mark on the service that gave it, only on all who asked."""
    followers: dict[str, list[Lead]] = defaultdict(list)
    for lead in leads:
        last: Counter[str] = Counter()
        changed = isinstance(lead.signal, Changed | Logged) and lead.score >= FAULT / 2
        signs = set(map(id, lead.signs)) if isinstance(lead.signal, Changed) else ()
        # Its moments also hold those of the steps that went missing with it.
        moments = {visit: time for visit, time in lead.moments.items() if not signs or id(visit.entry) in signs}
        for visit, time in moments.items() if changed else ():
            if done := [callee for callee in visit.callees if callee.call.start_ns < time]:
                last[max(done, key=lambda callee: callee.call.start_ns).entry.service] += 1
        if last and (commonest := last.most_common(1)[0])[1] >= 0.8 * len(moments):
            followers[commonest[0]].append(lead)
    for callee, group in followers.items():
        shared = len({lead.service for lead in group}) > 1
        for lead in group:
            lead.service, lead.or_else = (callee, "") if shared else (lead.service, callee)
            also = "as in other services" if shared else "whose answer may have been wrong"
            lead.remark += f" It comes after a call to {printable(callee)}, {also}."


def total(leads: Sequence[Lead]) -> float:
    """Slow operations and links are separate observations. Other leads tend to be one fault, seen again."""
    slow = [lead.score for lead in leads if isinstance(lead.signal, Slowdown)]
    others = [lead.score for lead in leads if lead.fault and not isinstance(lead.signal, Slowdown)]
    others = others or [lead.score for lead in leads if not isinstance(lead.signal, Slowdown)][:1]
    return sum(
        score * weight**at
        for scores, weight in ((slow, _SEPARATE), (others, _REPEATED))
        for at, score in enumerate(scores)
    )


def _ranked(leads: list[Lead]) -> list[Lead]:
    """By service, and within a service by score."""
    groups: dict[str, list[Lead]] = defaultdict(list)
    for lead in sorted(leads, key=lambda lead: (not lead.fault, -lead.score, lead.signal.sentence())):
        groups[lead.service].append(lead)
    totals = {service: total(group) for service, group in groups.items()}
    for group in groups.values():
        slow = [lead for lead in group if isinstance(lead.signal, Slowdown)]
        if len(slow) > 1 and slow[0] is group[0] and not slow[0].fault:
            slow[0].score = total(slow)
            slow[0].fault = slow[0].score >= FAULT + NOTABLE
            slow[0].remark += " Other work or calls of the service are slower too."
    order = sorted(groups, key=lambda service: (not groups[service][0].fault, -totals[service], service))
    return [lead for service in order for lead in groups[service]]
