"""Arithmetic written out for a reader that can do none. Code states true facts; the reader judges if they matter."""

import re

from ..text.words import stems
from ..values.arithmetic import explain
from ..values.comparison import Bound, compare, same
from ..values.quantities import Quantity, find_quantities

_MOST_CLAIMED = 2
_MOST_RIVALS = 3
_TIME_OF_DAY = re.compile(
    r"(?i)(?<![\d.,:$£€])\b(?:(?P<hour>\d\d?)(?:[:.](?P<minute>\d\d))? ?(?P<half>[ap])\.?m\b"
    r"|(?P<of_24>[01]\d|2[0-3]):(?P<past>[0-5]\d)\b|(?:12(?::00)? )?(?:noon|midday)\b)"
)


def rivals_of(quantity: Quantity, claim: str, text: str) -> list[Quantity]:
    """The text's values of the same kind, those among the claim's words first."""
    words = set(stems(claim))
    alike = [q for q in find_quantities(text) if q.kind == quantity.kind and (q.kind != "count" or q.unit)]
    alike.sort(key=lambda q: -len(words.intersection(stems(text[max(q.start - 80, 0) : q.end + 60]))))
    return list({str(q): q for q in reversed(alike)}.values())[::-1][:_MOST_RIVALS]


def with_workings(text: str, claim: str) -> str:
    """The text, and then how each of the claim's figures stands to the text's own."""
    claimed = [q for q in find_quantities(claim) if q.known and (q.kind != "count" or (q.value or 0) > 2)]
    lines = [line for quantity in claimed[:_MOST_CLAIMED] for line in _lines(quantity, claim, text)]
    return " ".join([text, *lines, *_times_of_day(claim, text)])


def _minutes(time: re.Match[str]) -> int:
    if time["half"]:
        return (int(time["hour"]) % 12 + 12 * (time["half"].lower() == "p")) * 60 + int(time["minute"] or 0)
    return int(time["of_24"] or 12) * 60 + int(time["past"] or 0)


def _times_of_day(claim: str, text: str) -> list[str]:
    stated = list({_minutes(time): time[0] for time in _TIME_OF_DAY.finditer(text)}.items())[:_MOST_RIVALS]
    lines = []
    for time in list(_TIME_OF_DAY.finditer(claim))[:_MOST_CLAIMED] if stated else ():
        own = _minutes(time)
        sides = [f"{'before' if own < at else 'after' if own > at else 'the same as'} {words}" for at, words in stated]
        lines += [f"{time[0]} is {' and '.join(sides)}."] * (time[0] not in text)
    return lines


def _lines(quantity: Quantity, claim: str, text: str) -> list[str]:
    stated = find_quantities(text)
    if equal := next((one for one in stated if same(one, quantity)), None):
        return [] if str(equal) == str(quantity) else [f"{quantity.text} is the same as {equal}."]
    given = [one for one in find_quantities(claim) if one.end <= quantity.start]
    working = explain(quantity, [*given, *stated][:6]) if quantity.kind in ("amount", "date") else None
    if working and "(" not in working:  # two operations can reach almost any figure by chance
        signs = {"×": "times", "÷": "divided by", "−": "minus", "+": "plus"}
        return [f"{' '.join(signs.get(word, word) for word in working.split())} is {quantity.text}."]
    rivals = [
        rival for rival in rivals_of(quantity, claim, text) if rival.kind != "count" or rival.unit == quantity.unit
    ]
    bounds = (Bound(sign, rival, 0, 0) for rival in rivals for sign in ("<", ">"))
    kept = [str(bound) for bound in bounds if compare(quantity, bound).holds]
    return [f"{quantity.text} is {' and '.join(kept)}."] if kept else []
