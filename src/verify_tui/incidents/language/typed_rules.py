"""A rule that was typed as a rule: its scope, and what the names in it leave in doubt."""

import re
from collections.abc import Collection, Iterator, Sequence

from verify_tui.schema import InputError, Span

from ..rules import SpanIndex, fields, parse_rule
from ..rules import tree as t
from ..rules.fields import service_key
from ..rules.log_entries import LogEntry
from ..wording import listed, printable, selected
from .translation import Reading, Translation

_MAX_COMPARED = 2000  # names, when looking for near spellings


def is_typed(claim: str) -> bool:
    """It is a rule, or it looks meant as one. A path such as /cart/{id} in a sentence is not a selector."""
    try:
        return bool(parse_rule(claim))
    except InputError:
        opens = re.match(r"\s*[\w. (){}&+<>|!~\"-]*?(?:(?<=[ (])|^|(?<=logs))\{", claim)
        return bool(opens) and not re.search(r"\S/\{", claim.partition("}")[0])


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
    lacking = tuple(_absent_attributes(rule, index))
    # A span that was found is no less there for another alternative that is misspelt.
    harmless = isinstance(rule, t.Never | t.Exists) and not any(isinstance(node, t.Not) for node in t.nodes(rule))
    linked = t.through_links(rule)
    rivals = (
        [Reading(linked, "span links too, which ~> follows", (False,))] if linked != rule and index.has_links else []
    )
    return Translation(
        rule,
        selected(rule),
        _scope(rule),
        tuple(rivals),
        tuple(assumptions),
        doubts=(*doubts, *lacking * harmless),
        misnamed=lacking * (not harmless),
        claim=text,
    )


def _absent_attributes(rule: t.Rule, index: SpanIndex) -> Iterator[str]:
    """Comparing the value of an attribute that nothing has tests nothing."""
    for selector in dict.fromkeys(node for node in t.nodes(rule) if isinstance(node, t.Selector)):
        parts = list(t.nodes(selector))
        tests = [p for p in parts if isinstance(p, t.Compare) and t.is_attribute(p.field) and p.value is not None]
        records = [span for span in index.spans if isinstance(span, LogEntry) == selector.logs] if tests else []
        for test in dict.fromkeys(tests):
            # The same test of several fields looks for one thing under each of its names.
            groups = (part.parts for part in parts if isinstance(part, t.Or) and test in part.parts)
            alike = [
                p
                for group in groups
                for p in group
                if isinstance(p, t.Compare) and (p.op, p.value) == (test.op, test.value)
            ]
            if not records or any(_is_comparable(span, each) for span in records for each in alike or [test]):
                continue
            what, key = "log record" if selector.logs else "span", printable(test.field.removeprefix("."))
            if any(fields.values(span, test.field) for span in records):
                yield f"No {what} has a number in {key}."
            else:
                near = _near_attributes(test.field, records)
                yield f"No {what} has the attribute {key}." + f" Near names: {listed(near)}." * bool(near)


def _is_comparable(span: Span, test: t.Compare) -> bool:
    found = fields.values(span, test.field)
    numeric = isinstance(test.value, int | float | t.Duration) and not isinstance(test.value, bool)
    return any(fields.as_number(value) is not None for value in found) if numeric else bool(found)


def _near_attributes(field: str, records: Sequence[Span]) -> list[str]:
    from difflib import get_close_matches

    names: dict[str, str] = {}
    for span in records:
        events = (("event", event.attributes) for event in span.events)
        own = (
            [("log", span.attributes)]
            if isinstance(span, LogEntry)
            else [("resource", span.resource), ("span", span.attributes)]
        )
        names |= {key.lower(): f"{scope}.{key}" for scope, place in (*events, *own) for key in place}
        if len(names) > _MAX_COMPARED:
            break
    key = field.partition(".")[2].lower()
    close = get_close_matches(key, names, cutoff=0.7) + [name for name in names if name.endswith(f".{key}")]
    return [names[name] for name in dict.fromkeys(close)]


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
        spans = spans.left if spans.op in ("&", "-") else spans.right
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
