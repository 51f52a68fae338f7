"""A claim that describes a case ("I deleted it five days ago"): its values are tested against the text's limits."""

import re
from dataclasses import replace

from ..values.comparison import Bound, bound_at
from ..values.quantities import Quantity

_SCENARIO = re.compile(r"\bI\b|\b(?:[Mm]y|me|ago)\b")
_UP_TO = re.compile(r"(?i)\b(?:within(?: the (?:last|first|next))?|up to|for) $")
_IN_ADVANCE = re.compile(r"(?i)[’']? (?:before|ahead|prior|in advance|notice)")


def is_scenario(claim: str) -> bool:
    return bool(_SCENARIO.search(claim))


def limit_at(text: str, stated: Quantity) -> Bound | None:
    """The limit that the text sets with this value, if it sets one."""
    bound = bound_at(text, stated)
    if bound.operator != "=":
        return bound
    if _IN_ADVANCE.match(text, stated.end):  # "up to 18 hours before" is met by more than that
        return replace(bound, operator=">=")
    return replace(bound, operator="<=") if _UP_TO.search(text[: stated.start]) else None
