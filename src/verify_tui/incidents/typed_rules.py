"""A rule that was typed as a rule: its scope, and what the names in it leave in doubt."""

import re
from collections.abc import Collection, Iterator

from .rules import SpanIndex
from .rules import tree as t
from .rules.fields import service_key
from .translation import Translation
from .wording import listed, printable, selected

_MAX_COMPARED = 2000  # names, when looking for near spellings


def is_typed(claim: str) -> bool:
    """A path such as /cart/{id} in a sentence is not a selector."""
    return bool(re.match(r"\s*[a-z0-9. (]*\{", claim)) and not re.search(r"\S/\{", claim.partition("}")[0])


def as_translation(text: str, rule: t.Rule, index: SpanIndex) -> Translation:
    sought = set(_sought(rule))
    assumptions, doubts = [], []
    for node in dict.fromkeys(node for node in t.nodes(rule) if isinstance(node, t.Compare)):
        if node.field not in (t.SERVICE, "name") or node.op not in ("=", "=~") or index.has_value(node):
            continue
        kind, near = "service" if node.field == t.SERVICE else "span", _near(node, index.distinct(node.field))
        absent = f"No {kind} {'is called' if node.op == '=' else 'matches'} “{printable(str(node.value))}”"
        if node.field == t.SERVICE and node not in sought:
            doubts.append(f"{absent}. The services here: {listed(near or sorted(index.distinct(t.SERVICE)))}.")
        elif near:
            assumptions.append(f"{absent}, and the rule does not mean {listed(near)}.")
    return Translation(
        rule, selected(rule), _scope(rule), assumptions=tuple(assumptions), doubts=tuple(doubts), claim=text, typed=True
    )


def _scope(rule: t.Rule) -> t.Spanset:
    """In `never { service = "a" && status = error }`, the spans of that service."""
    everything = t.EVERY_LOG if t.mentions_logs(rule) else t.EVERY_SPAN
    spans = rule.spans if isinstance(rule, t.Never | t.Exists) else None
    if isinstance(spans, t.Selector) and not spans.logs and isinstance(spans.condition, t.And):
        parts = spans.condition.parts
        places = [p for p in parts if isinstance(p, t.Compare) and p.field in (t.SERVICE, "trace:id") and p.op == "="]
        if 0 < len(places) < len(parts):
            return t.Selector(t.all_of(*places))
    return everything


def _sought(rule: t.Rule) -> Iterator[t.Condition]:
    """The tests that say what is forbidden or required, as against where to look for it."""
    if isinstance(rule, t.Each):
        yield from _sought(rule.rule)
        return
    counted = isinstance(rule, t.Bound) and isinstance(rule.measure, t.Count) and rule.limits == (("=", 0),)
    spans = next((node for node in t.nodes(rule) if isinstance(node, t.Spanset)), None)
    if not counted and not isinstance(rule, t.Never | t.Exists):
        return
    while isinstance(spans, t.Join):
        spans = spans.right
    if isinstance(spans, t.Selector):
        yield from spans.condition.parts if isinstance(spans.condition, t.Or) else [spans.condition]


def _near(test: t.Compare, names: Collection[str]) -> list[str]:
    from difflib import get_close_matches

    key = service_key(str(test.value))
    spellings = {service_key(name): name for name in sorted(names)[:_MAX_COMPARED]}
    close = get_close_matches(key, spellings, cutoff=0.75) + [
        each for each in spellings if len(key) > 2 and key in each
    ]
    return sorted({spellings[each] for each in close})
