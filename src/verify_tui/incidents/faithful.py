"""A check on a translation that uses none of the grammar: what stands out in the claim must stand in the rule."""

import re
from collections.abc import Iterable

from .rules import show
from .rules import tree as t

_TIME = re.compile(r"(?<![\w.,\"'-])([0-9]+(?:\.[0-9]+)?) ?(ms|s)\b(?![\"'])")
_NEGATIVE = re.compile(
    r"\b(no|not|never|none|nothing|nobody|neither|without|free|zero|0|absent|missing|skip\w*)\b|n['’]t|cannot"
)
_ROUNDING = 0.11  # "about 2 s" becomes a range around it


def lost_in_translation(claim: str, rule: t.Rule, services: Iterable[str]) -> str | None:
    words, text = claim.casefold(), show(rule).casefold()
    if "{" in claim:
        return None  # typed as a rule
    words = re.sub(r"[\u3400-\u9fff]+", lambda han: " not " if re.search("[不没未无]", han[0]) else " ", words)
    for service in services:
        name = service.casefold()
        if name in words.replace("'s", "").replace("?", "").split() and name not in text:
            return f"The claim names {service}, and the rule does not."
    times = [node.ns for node in t.nodes(rule) if isinstance(node, t.Duration)]
    for match in _TIME.finditer(re.sub(r'"[^"]*"|\b[2-5]\d\ds\b', "", words)):
        ns = float(match[1]) * t.NS_PER[match[2]]
        if not any(abs(time - ns) <= ns * _ROUNDING for time in times):
            return f"The claim says {match[0]}, and the rule does not."
    if isinstance(rule, t.Exists) and re.search(r"\bnever\b", words):
        return "The claim says never, and the rule asks for an example."
    if isinstance(rule, t.Never) and "overlaps" not in text and re.search(r"\b(errors?|calls?|fail\w*)\b", words):
        return None if _NEGATIVE.search(words) else "The rule forbids something, and the claim denies nothing."
    return None
