"""What the outcome of a rule relies on, and so which gaps could change it."""

from collections import defaultdict
from collections.abc import Iterator

from verify_tui.schema import Aspect

from ..data.gaps import Gap, Gaps
from ..rules import SpanIndex, evaluate, fields
from ..rules import tree as t

_READS: dict[str, tuple[Aspect, ...]] = {
    "status": ("status",),
    "statusMessage": ("status",),
    "level": ("level",),
    "duration": ("duration",),
    "traceDuration": ("duration", "time"),
    **dict.fromkeys(("is:failed", "is:timeout"), ("status",)),
    **dict.fromkeys(("selfTime", "queueTime", "slowness"), ("duration",)),
    "start": ("time",),
    **dict.fromkeys(("end", "serial"), ("duration", "time")),
    **dict.fromkeys(("code", "target", "is:query"), ("attributes",)),
    "message": ("status", "events"),
    "event:name": ("events", "exceptions"),
}
_EXCEPTION = t.Compare("event:name", "=", "exception")


def doubts_from(gaps: Gaps, rule: t.Rule, index: SpanIndex, proved: bool) -> list[str]:
    """`proved` says that the outcome rests on spans that were found, and not on the absence of any."""
    parts = list(t.nodes(rule))
    exposed: dict[Aspect, list[t.Spanset]] = defaultdict(list)
    for aspect, spans in _exposure(rule):
        exposed[aspect].append(spans)
    candidates = gaps.hiding(exposed) + gaps.no_status * ("status" in exposed)
    if _EXCEPTION in parts:
        candidates += gaps.untold_exceptions
    settled = proved and not _needs_all(rule)

    def matters(gap: Gap) -> bool:
        if "spans" in gap.hides or "logs" in gap.hides:
            return not settled
        if gap.rows is not None and not any(
            _could_change(aspect, gap.rows, spans, parts, index)
            for aspect in gap.hides
            for spans in exposed.get(aspect, ())
        ):
            return False
        return not (settled and (_only_finds(rule) or _has_sound_witness(rule, gap, index)))

    return [gap.text for gap in candidates if matters(gap)]


def _exposure(node: object, within: t.Spanset | None = None) -> Iterator[tuple[Aspect, t.Spanset]]:
    """Each thing that a rule reads, with the records that it reads it of."""
    match node:
        case t.Selector(condition, logs):
            yield "logs" if logs else "spans", node
            tests = condition.parts if isinstance(condition, t.And) else (condition,)
            for aspect in _aspects(condition):
                others = t.all_of(*(test for test in tests if aspect not in _aspects(test)))
                yield aspect, within or t.Selector(others, logs)
        case t.Named("failed" | "failed_requests"):  # both rest on statuses alone, of these spans or their kin
            yield from (("spans", t.EVERY_SPAN), ("status", within or t.EVERY_SPAN))
        case t.Named(_, spans, None):
            yield from _exposure(spans, within if isinstance(spans, t.Selector) else None)
        case t.Join(left, "&" | "-", right):
            yield from _exposure(left)
            yield from _exposure(right, left if not isinstance(right, t.Join) else None)
        case t.All(scope, spans) | t.Share(scope, spans):
            yield from _exposure(scope)
            yield from _exposure(spans, scope if isinstance(spans, t.Selector) else None)
        case _:
            for aspects, spans in _measured(node):
                yield from ((aspect, spans) for aspect in aspects)
            for child in t.children(node):
                yield from _exposure(child)


def _measured(node: object) -> Iterator[tuple[tuple[Aspect, ...], t.Spanset]]:
    match node:
        case t.Timing("extent", spans) | t.Wait(spans=spans) | t.Portion(spans):
            yield ("duration", "time"), spans
        case t.Timing(_, spans, names):
            yield tuple(aspect for name in names for aspect in _reads(name)), spans
        case t.Listing("durations", spans) | t.Pick("slowest" | "fastest", spans):
            yield ("duration",), spans
        case t.Pick("earliest", spans):
            yield ("duration", "time"), spans
        case t.Before(first, second, first_edge, second_edge):
            for edge, spans in ((first_edge, first), (second_edge, second)):
                yield ("duration", "time") if edge == "end" else ("time",), spans
        case t.Join(left, "overlaps" | "repeats" | "precedes", right):
            yield from ((("duration", "time"), side) for side in (left, right))
        case t.Join(left, op, right) if "~" in op:
            caused = right if ">" in op else left
            yield ("links",), t.Join(caused, "||", t.Join(caused, "<~", t.EVERY_SPAN))


def _aspects(condition: t.Condition) -> set[Aspect]:
    return {aspect for test in t.nodes(condition) if isinstance(test, t.Compare) for aspect in _reads(test.field)}


def _reads(field: str) -> tuple[Aspect, ...]:
    return (
        ("events",)
        if field.startswith("event.")
        else ("attributes",)
        if t.is_attribute(field)
        else _READS.get(field, ())
    )


def _could_change(
    aspect: Aspect, rows: frozenset[int], spans: t.Spanset, parts: list[object], index: SpanIndex
) -> bool:
    tests = [part for part in parts if isinstance(part, t.Compare)]
    if aspect in _READS["traceDuration"] and any(test.field == "traceDuration" for test in tests):
        return min(rows) < len(index.spans)
    among = rows.intersection(index.select(spans))
    if aspect != "attributes":
        return bool(among)
    # An attribute that is there was not among those dropped.
    read = {test.field for test in tests if _reads(test.field) == ("attributes",)}
    return any(not fields.values(index.spans[row], field) for row in among for field in read)


def _needs_all(rule: t.Rule) -> bool:
    """Whether even a failure takes every span: it is an average, or it rests on a span that was not found."""
    while isinstance(rule, t.Each | t.Denial):
        rule = rule.rule
    if isinstance(rule, t.Top):
        return True
    if isinstance(rule, t.Bound):
        measure = rule.measure
        if any(isinstance(limit, t.Scaled) for _, limit in rule.limits):
            return True
        if isinstance(measure, t.Share | t.Portion | t.Wait | t.Rate) or (
            isinstance(measure, t.Timing) and measure.function not in ("max", "sum")
        ):
            return True
    if isinstance(rule, t.All) and (
        _is_absence(rule.spans)
        or any(
            isinstance(p, t.Join) and p.op in ("<", "<<", ">", ">>", "&&")
            for p in set(_own_parts(rule.spans)) - set(_own_parts(rule.scope))
        )
    ):
        return True
    joins = (part for part in _own_parts(rule) if isinstance(part, t.Join) and part.left != part.right)
    return any(join.op[0] == "!" or (join.op == "-" and _is_absence(join.right)) for join in joins)


def _own_parts(node: object) -> Iterator[object]:
    """Without what its words are made of."""
    yield node
    for child in ([node.of] if node.of else []) if isinstance(node, t.Named) else t.children(node):
        yield from _own_parts(child)


def _is_absence(spans: t.Spanset) -> bool:
    return any(isinstance(part, t.Named) and part.word == "beside" for part in _own_parts(spans))


def _only_finds(rule: t.Rule) -> bool:
    """Whether no span can be picked for what is unknown about it."""

    def is_positive(part: object) -> bool:
        if not isinstance(part, t.Compare):
            is_exclusion = isinstance(part, t.Join) and part.op == "-"
            return not (is_exclusion or isinstance(part, t.Not | t.All | t.Before | t.Timing | t.Pick | t.Denial))
        if part.field in t.TIMES:
            return part.op in (">", ">=")
        return (part.op in ("!=", "!~")) == (part.value is None) and (part.field, part.value) != ("status", "unset")

    return all(map(is_positive, _own_parts(rule)))


def _has_sound_witness(rule: t.Rule, gap: Gap, index: SpanIndex) -> bool:
    if gap.rows is None:
        return False
    sound = [row not in gap.rows for row in evaluate(rule, index).witnesses]
    # An order takes two spans to show.
    return all(sound) if any(isinstance(part, t.Before) for part in t.nodes(rule)) else any(sound)
