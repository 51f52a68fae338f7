"""What the spans that were read cannot show, and how much that weighs on an outcome."""

from collections.abc import Iterator, Mapping

from verify_tui.telemetry.clocks import stragglers

from ..data import Export
from ..rules import Figures, SpanIndex, evaluate
from ..rules import tree as t
from ..rules.meanings import FAILED, WORDS
from ..wording import counted, listed
from .reliance import doubts_from
from .rule_steps import Compared


def reservations(export: Export, compared: Compared, figures: Figures) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The assumptions, each of which holds the conclusion at 0.8, and the doubts, which make it uncertain."""
    translation, rule, holds = compared.translation, compared.translation.rule, compared.figures[0]
    index = export.index_for(rule)
    assumptions = [reading.choice or f"The claim is not about {reading.meaning}." for reading, _ in compared.dissent]
    doubts = [
        f"The outcome differs if the claim is about {reading.meaning}."
        for reading, other in compared.dissent
        if bool(other) in reading.unsettles
    ]
    parts = list(t.nodes(rule))
    proved = _is_proved(rule, holds, figures)
    doubts += translation.misnamed + tuple(doubts_from(export.gaps, rule, index, proved))
    if any(isinstance(part, t.Each) and _looks_across(part.rule, export) for part in parts):
        doubts.append("Each trace is taken by itself, so its links to others, and what is usual in them, are unseen.")
    if not proved:
        doubts += translation.doubts
        if export.orphans and not (t.mentions_logs(rule) and translation.scope == t.EVERY_LOG and _is_flat(parts)):
            missing = counted(len(export.orphans), "span")
            assumptions.append(f"What is missing from the export (the parent of {missing}) would not change this.")
            if not translation.proposed and not t.is_question(rule):
                doubts.append(f"The traces are incomplete: the parent of {missing} is missing.")
            if (
                translation.callee
                and not t.is_question(rule)
                and not set(export.orphans).isdisjoint(export.index.select(translation.callee))
            ):
                doubts.append("A span of the callee has lost its parent, so its caller is unknown.")
        if _lacks_roots(export, rule):
            doubts.append("The rule is about whole traces, and a trace in the export has lost its root span.")
    if any(isinstance(part, t.Before) or part in ("overlaps", "precedes", "earliest") for part in parts):
        if (unsure := _unsure_times(export)) and not _order_is_sure(rule, index, unsure):
            services = listed(sorted({index.spans[row].service for row in unsure}))
            doubts.append(f"The clock of {services} may be off by enough to change the order of these spans.")
        if export.skewed:
            skewed = listed(export.skewed)
            assumptions.append(f"The clock skew in {skewed} was corrected closely enough to keep the order.")
    return tuple(dict.fromkeys(assumptions)), tuple(doubts)


def _looks_across(rule: t.Rule, export: Export) -> bool:
    parts = list(t.nodes(rule))
    follows_links = "queueTime" in parts or any(
        isinstance(part, t.Wait) or (isinstance(part, t.Join) and "~" in part.op) for part in parts
    )
    return "slowness" in parts or (follows_links and export.index.has_links)


def _lacks_roots(export: Export, rule: t.Rule) -> bool:
    read = {
        part.field
        for part in t.nodes(t.substitute(rule, {FAILED: t.EVERY_SPAN, WORDS["orphans"]: t.EVERY_SPAN}))
        if isinstance(part, t.Compare)
    }
    asks_for_one = isinstance(rule, t.Exists | t.Never) and read == {"nestedSetParent"}
    if asks_for_one or read.isdisjoint(("nestedSetParent", "traceDuration")):
        return False
    spans = export.index.spans
    broken = {spans[row].trace_id for row in export.orphans}
    return bool(broken and broken.difference(span.trace_id for span in spans if not span.parent_id))


def _unsure_times(export: Export) -> dict[int, int]:
    """By row, how far a span may be from its true time."""
    index, unsure = export.index, dict(export.moved)
    late = stragglers(index.spans, index.parents)
    waiting = list(late.items())
    while waiting:
        row, error = waiting.pop()
        unsure[row] = error
        service = index.spans[row].service
        waiting += [(at, error) for at in index.children.get(row, ()) if index.spans[at].service == service]
    return unsure


def _order_is_sure(rule: t.Rule, index: SpanIndex, unsure: Mapping[int, int]) -> bool:
    """A moved span may have run anywhere within its caller."""
    result = evaluate(rule, index)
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
        case t.Denial(inner):
            return holds is not None and _is_proved(inner, not holds, figures)
        case t.Each(_, inner):
            return holds is False and _is_proved(inner, holds, None)
        case t.Bound(t.Count(without=False) | t.Timing("max" | "sum"), limits):
            # More spans can only raise these.
            if holds:
                return all(op in (">", ">=") and not isinstance(to, t.Scaled) for op, to in limits)
            tops = [
                to.ns if isinstance(to, t.Duration | t.Instant) else to for op, to in limits if op in ("<", "<=", "=")
            ]
            beyond = (
                figures
                and figures.values
                and any(not isinstance(to, t.Scaled) and figures.values[0] > to for to in tops)
            )
            return holds is False and bool(beyond or all(op in ("<", "<=") for op, _ in limits))
        case t.Bound(t.Count()):
            return False
        case t.Exists():
            return holds is True
    return holds is False and isinstance(rule, t.Never | t.All | t.Before | t.Bound)
