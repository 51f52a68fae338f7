"""A loose word such as "login" picks one operation, but may mean the whole flow that the trace records."""

import re
from collections.abc import Iterable
from dataclasses import replace

from ..rules import tree as t
from ..translation import Reading, Translation
from .conditions import ROOT
from .names import Name

_FLOW = re.compile(r"(?:log|sign)[ -]?(?:in|on|out|up)|check-?out|registration|onboarding|purchase")


def may_be_flow(typed: str, name: Name) -> bool:
    """One word out of an operation's name, or a usual word for a flow. A full name or a path is exact."""
    if name.kind != "operation" or typed == name.label.casefold():
        return False
    return bool(_FLOW.fullmatch(typed) or (name.assumptions and typed.isalpha()))


def with_whole_trace(found: Translation, loose: Iterable[Name], claim: str) -> Translation:
    """Add the reading in which the claim is not confined to the operation that a loose word picked."""
    for name in loose:
        used = set(name.assumptions) <= set(found.assumptions) and name.label.casefold() not in claim.casefold()
        if used and (rule := _widened(found.rule, name.condition)):
            reading = Reading(rule, f"the whole trace, and not only {name.label}")
            found = replace(found, rivals=tuple(dict.fromkeys((*found.rivals, reading))))
    return found


def _widened(rule: t.Rule, place: t.Condition) -> t.Rule | None:
    """None where the operation is no mere place: the rule counts its runs, or relates it to something else."""
    nodes = list(t.nodes(rule))
    if any(isinstance(node, t.Before) for node in nodes):
        return None
    wider: dict[t.Spanset, t.Spanset] = {}
    for spans in (node for node in nodes if isinstance(node, t.Selector)):
        parts = spans.condition.parts if isinstance(spans.condition, t.And) else (spans.condition,)
        if place in parts:
            wider[spans] = t.Selector(t.all_of(*(part for part in parts if part != place)))
    for join in (node for node in reversed(nodes) if isinstance(node, t.Join)):
        # Only the join that picks each run's outermost span may go. Kept, it would leave just the root.
        if join.op != "!>>" or join.left != t.Selector(place) or join.right not in wider:
            return None
        wider[join] = wider[join.right]
    bare = set(wider.values()) == {t.EVERY_SPAN}
    if not wider or (bare and any(isinstance(node, t.Count) for node in nodes)):
        return None
    if bare and any(isinstance(node, t.Timing) for node in nodes):
        wider = dict.fromkeys(wider, t.Selector(ROOT))  # a statistic of the flow is one of whole requests
    # A flow lasts as long as its trace, which may be far longer than any one span.
    limits = (node for node in nodes if isinstance(node, t.Compare) and node.field == "duration")
    return t.substitute(t.substitute(rule, wider), {limit: replace(limit, field="traceDuration") for limit in limits})
