"""Claims about two things: who calls whom, which comes first, which is slower."""

from dataclasses import replace

from ..rules import tree as t
from ..translation import Reading, Translation
from .conditions import ERROR
from .manner import Manner
from .names import Vocabulary
from .quantify import opposite, per_trace, translation
from .subjects import Subject, calls_between
from .text import Amount


def _is_anyone(subject: Subject) -> bool:
    return subject.kind in ("spans", "services") and subject.whole == t.EVERY_SPAN


def calls(caller: Subject, callee: Subject, manner: Manner, direct: bool, vocabulary: Vocabulary) -> Translation | None:
    """`direct` is how the verb is usually meant. The other way is a rival, unless the claim says which."""
    callee = replace(callee.target, quantifier=callee.quantifier) if callee.target else callee
    caller = replace(caller.target, quantifier=caller.quantifier) if caller.target else caller
    if not (caller.name or callee.name) or not all(side.name or _is_anyone(side) for side in (caller, callee)):
        return None
    if manner.total == "avg":
        return None
    source, target = caller.name, callee.name
    if source and target and source.condition == target.condition:
        return None  # nested spans of one service are not calls to itself

    def rule(directly: bool) -> t.Rule | None:
        found = _call_rule(caller, callee, manner, calls_between(source, target, vocabulary, directly), vocabulary)
        return t.through_links(found) if not directly and vocabulary.index.has_links else found

    direct = manner.direct == "directly" if manner.direct else direct
    main = rule(direct)
    if main is None:
        return None
    rivals = []
    if not manner.direct and source and target and (other := rule(not direct)):
        rivals.append(Reading(other, "calls through other services too" if direct else "direct calls only", ()))
    if (
        source
        and target
        and source.kind == "service"
        and target.kind == "operation"
        and isinstance(main, t.Exists | t.Never)
    ):
        own = t.union(main.spans, t.Selector(t.all_of(source.condition, target.condition)))
        rivals.append(Reading(replace(main, spans=own), f"{target.label} that {source.label} serves itself"))
    if manner.direct == "indirectly":
        if not isinstance(main, t.Exists | t.Never):
            return None
        distant = t.Join(caller.whole, "!>", main.spans)
        rivals.append(Reading(replace(main, spans=distant), "only calls that pass through another service"))
    if isinstance(main, t.Bound) and isinstance(main.measure, t.Count):
        if main.measure.group == "callees":
            recorded = (
                replace(main.measure, spans=t.narrow(main.measure.spans, t.negate(source.condition)), group="services")
                if source
                else main.measure
            )
            rivals.append(Reading(replace(main, measure=recorded), "only the services that recorded spans", (True,)))
        elif source:
            rivals += per_trace(main, caller.whole, manner, vocabulary)
    ends = f"from {source.label if source else 'any service'} to {target.label if target else 'any service'}"
    result = translation(
        main, caller.noting(callee), f"{'' if direct else 'direct or indirect '}calls {ends}", caller.whole, *rivals
    )
    if source and source.kind == "remote":
        result = replace(result, doubts=(*result.doubts, f"{source.label} recorded no spans, so its calls are unseen."))
    return replace(result, callee=callee.whole if target or not source else t.Selector(t.negate(source.condition)))


def achieved(found: Translation) -> Translation:
    """ "The user was charged" may not be true of a charge that ran and failed."""
    if not isinstance(rule := found.rule, t.Exists | t.Never):
        return found
    done = Reading(replace(rule, spans=t.narrow(rule.spans, t.negate(ERROR))), "only what succeeded")
    return replace(found, rivals=(*found.rivals, done))


def either_way(found: Translation | None, back: Translation | None) -> Translation | None:
    """Two services talk to each other whichever of them makes the call."""
    if found and back and isinstance(found.rule, t.Exists | t.Never) and isinstance(back.rule, t.Exists | t.Never):
        both = replace(found.rule, spans=t.Join(found.rule.spans, "||", back.rule.spans))
        return replace(found, rivals=(*found.rivals, Reading(both, "calls in the other direction too")))
    return found


def _call_rule(
    caller: Subject, callee: Subject, manner: Manner, spans: t.Spanset, vocabulary: Vocabulary
) -> t.Rule | None:
    by, to, adverb = caller.quantifier, callee.quantifier, manner.adverb
    if (by, to, adverb).count("only") == 1 and not manner.times and not isinstance(to, Amount):
        if not caller.name or not callee.name or {by, to, adverb} - {None, "", "only"}:
            return None
        source, target = (None, callee.name) if by == "only" else (caller.name, None)
        return t.All(calls_between(source, target, vocabulary), spans)
    if isinstance(by, Amount):
        if caller.kind != "services" or to or adverb or manner.times or by.percent or not callee.name:
            return None
        if callee.kind != "service":  # the outermost span of an operation may be its caller's, or its own
            return by.rule(t.Count(spans, "services")) if callee.kind == "remote" else None
        callers: t.Spanset = t.Join(callee.whole, "<", t.Selector(t.negate(callee.name.condition)))
        return by.rule(
            t.Count(t.union(callers, t.Selector(callee.name.remote)) if callee.name.remote else callers, "services")
        )
    negations = [by == "none", to == "none", adverb in ("not", "never")].count(True)
    how_many = to if isinstance(to, Amount) else manner.times
    if (
        negations > 1
        or to in ("all", "not all", "only")
        or by in ("not all", "only")
        or (manner.times and how_many != manner.times)
    ):
        return None
    if how_many:
        how_many = opposite(how_many) if negations else how_many
        if not how_many or how_many.percent or by is not None or adverb in ("not always", "sometimes"):
            return None
        counted = how_many.rule(t.Count(spans, "callees" if callee.kind == "services" and to else "spans"))
        return t.Each(caller.whole, counted) if adverb == "always" else counted
    if by == "all" or adverb in ("always", "not always"):
        if not caller.name or (negations and adverb != "never"):
            return None
        if not negations:
            calling = t.Join(spans, "!<<" if adverb == "not always" else "<<", caller.units)
            return t.Exists(calling) if adverb == "not always" else t.All(caller.units, calling)
    if by == "some" and adverb in ("not", "never"):
        return None  # "some service does not call it" is not about all of them
    return t.Never(spans) if negations else t.Exists(spans)


def family(subject: Subject, op: str, other: Subject, manner: Manner) -> Translation | None:
    """Child, parent, descendant or ancestor, of the spans just as they stand."""
    if manner != Manner(manner.adverb) or other.quantifier not in (None, "some"):
        return None
    if {subject.kind, other.kind} & {"traces", "services"}:
        return None
    related = t.Join(other.whole, op, subject.whole)
    rule: t.Exists | t.Never | t.All
    match subject.quantifier, manner.adverb:
        case ((None | "some"), ""):
            rule = t.Exists(related)
        case (None, ("not" | "never")) | ("none", ""):
            rule = t.Never(related)
        case ("all", "") | (None, "always"):
            rule = t.All(subject.units, related)
        case _:
            return None
    about = f"{subject.label} {'under' if '>' in op else 'above'} {other.label}"
    deeper = replace(rule, spans=replace(related, op=op[0] * 2))
    rivals = [Reading(deeper, "spans further up or down too", ())]
    result = translation(rule, subject.noting(other), about, subject.whole, *rivals)
    return replace(result, callee=subject.whole if ">" in op else other.whole)


def order(subject: Subject, other: Subject, after: bool, edges: tuple[str, str], manner: Manner) -> Translation | None:
    """`edges` holds what is said of each: that it starts, that it ends, or nothing."""
    if manner != Manner(manner.adverb) or manner.adverb not in ("", "always", "not", "never", "only"):
        return None
    sides = (subject, other)
    if any(side.kind in ("traces", "services") or side.whole == t.EVERY_SPAN for side in sides):
        return None
    if subject.quantifier not in (None, "all", "none") or other.quantifier not in (None, "all", "some"):
        return None
    negations = (manner.adverb in ("not", "never")) + (subject.quantifier == "none")
    if negations > 1:
        return None
    (first, second), (early, late) = (sides[::-1], edges[::-1]) if after else (sides, edges)
    spans = [side.whole if side.filtered else side.units for side in (first, second)]
    every = first.quantifier == "all" and not negations
    rule = t.Before(spans[0], spans[1], early or ("latest" if every else "start"), late or "start", bool(negations))
    rivals = []
    if negations and after:  # "never after" also forbids a later one of several
        rule = replace(rule, second_edge=late or "latest")
        rivals.append(Reading(replace(rule, second_edge=late or "start"), "only the first of each"))
    elif not negations and not early and not every:
        rivals.append(Reading(replace(rule, first_edge="latest"), f"the last of the {first.label} too"))
    if early == "end" and not late:
        rivals.append(Reading(replace(rule, second_edge="end"), "when each of them ends"))
    if not negations:
        alone = t.Each(second.whole, t.Exists(first.whole))
        rivals.append(Reading(alone, f"traces that have {second.label} and no {first.label}", (False,), stricter=True))
    about = f"both {first.label} and {second.label}"
    return translation(rule, subject.noting(other), about, t.union(first.whole, second.whole), *rivals)


def slower(subject: Subject, op: str, other: Subject, manner: Manner) -> Translation | None:
    if subject.quantifier or other.quantifier not in (None, "some", "all") or {subject.kind, other.kind} & {"services"}:
        return None
    if manner != Manner(manner.adverb, total=manner.total) or manner.adverb not in ("", "not"):
        return None
    op = t.OPPOSITE[op] if manner.adverb else op

    def rule(function: str) -> t.Rule:
        # To be slower than any of them is to be slower than the slowest.
        theirs = function if not other.quantifier else "max" if (">" in op) != bool(manner.adverb) else "min"
        return t.Bound(t.Timing(function, subject.units), ((op, t.Timing(theirs, other.units)),))

    rivals = [] if manner.total else [Reading(rule("max"), "the slowest of each"), Reading(rule("sum"), "total time")]
    if other.quantifier:
        rivals = [Reading(rule("max"), "its slowest run"), Reading(rule("min"), "its fastest run")]
    about = f"{subject.label} and of {other.label}"
    return translation(
        rule(manner.total or "avg"), subject.noting(other), about, t.union(subject.units, other.units), *rivals
    )
