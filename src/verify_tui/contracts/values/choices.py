"""Figures that are not the whole answer: one arm of "the greater of A and B", or a margin over a base rate."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from ..text.clauses import Clause
from .arithmetic import magnitude
from .derivation import Derivation
from .named import NAME, Named, amount_called
from .quantities import Quantity, find_quantities
from .shares import find_shares, paid_over, worth_of

_MORE = r"greater|greatest|higher|highest|larger|largest|longer|more"
_WHICH = rf"(?P<which>{_MORE}|lesser|least|lower|lowest|smaller|smallest|shorter|less)"
_MARK = r"\((?:[a-z]|i{2,3}|iv|[1-9])\) "
_LEADS = re.compile(rf"(?i)\b(?:the|whichever is(?: the)?) {_WHICH}(?: amount| sum)?(?: of\b:?|:)(?: either)? ")
_TRAILS = re.compile(rf"(?i)[, (]+whichever (?:\w+ )?(?:is|shall be|be) (?:the )?{_WHICH}\b(?! of|:)\)?")
_SPLITS = re.compile(rf"(?i),? or,? \(?if {_WHICH}\)?,? ")
_ENDS = re.compile(
    rf"(?i)\.(?= [A-Z\d(]|$)(?<!cent\.)|;(?! (?:and |or )?{_MARK})|, (?:provided|except|but|save|unless|which)\b|$"
)
_FILLER = rf"(?i)(?:{_MARK})?(?:(?:an amount|a sum) equal to |the (?:sum|amount) of )?"
_INDEX = (
    r"(?:\b(?:rate|prime|index|inflation|benchmark|base)\b|(?-i:\b(?:[A-Z]{1,4}IBOR"
    r"|SOFR|SONIA|[CR]PIH?|LPR|ESTR|BBSW)\b))"
)
_YEARLY = r"\.?(?: (?:per (?:annum|year|month)|a year|p\.a\.|points?))*,?"
_OVER_A_RATE = re.compile(
    rf"(?i){_YEARLY} (?:above|over|plus|\+|in excess of|(?:higher|more) than|below)[^.;,%]{{0,70}}?{_INDEX}"
)
_RATE_PLUS = re.compile(
    rf"(?i){_INDEX}[^.;%]{{0,110}}(?:\bplus|\+|\bminus|increased by) ?(?:an? (?:\w+ )?(?:margin"
    rf"|spread) of |an additional )?$|\b(?:margin|spread) over[^.;%]{{0,60}} $"
)


@dataclass(frozen=True)
class _Choice:
    takes_more: bool
    arms: tuple[tuple[int, int], ...]
    start: int
    end: int


def open_ended(text: str, quantity: Quantity) -> Literal["floor", "ceiling", "margin"] | None:
    """Why the real value may differ from a figure that `find_quantities` found in this text."""
    if quantity.kind == "percentage" and (
        _OVER_A_RATE.match(text, quantity.end) or _RATE_PLUS.search(text[: quantity.start][-200:])
    ):
        return "margin"
    for choice in _choices(text):
        if any(figure.start == quantity.start for figure in _figures(text, choice)):
            return "floor" if choice.takes_more else "ceiling"
    return None


def worked_choices(clause: Clause, contract: Sequence[Clause]) -> Iterator[Derivation]:
    """Only where every arm is known, and in one currency."""
    text = clause.body
    for choice in _choices(text):
        arms = [arm for start, end in choice.arms if (arm := _worth(text[start:end], contract))]
        units = {arm.amount.unit for arm in arms}
        if len(arms) < len(choice.arms) or (len(units) > 1 and units != {"$", "USD"}):
            continue
        result = (max if choice.takes_more else min)((arm.amount for arm in arms), key=magnitude)
        words = text[choice.start : choice.end]
        shown = [str(arm) if str(arm) == str(arm.amount) else f"{arm.amount} ({arm})" for arm in arms]
        which = "greater" if choice.takes_more else "lesser"
        yield Derivation(
            f"The {which} of these amounts",
            Quantity("amount", result.value, result.unit),
            f"the {which} of {' and '.join(shown)}",
            tuple(dict.fromkeys([clause, *(source for arm in arms for source in arm.sources)])),
            tuple(dict.fromkeys(assumption for arm in arms for assumption in arm.assumptions)),
            words,
        )


def _choices(text: str) -> Iterator[_Choice]:
    for form in (_LEADS, _TRAILS, _SPLITS):
        for match in form.finditer(text):
            stop = _ENDS.search(text, match.end())
            start, end = match.start(), stop.start() if stop else len(text)
            if form is _LEADS:
                arms = _arms(text, match.end(), end)
            elif form is _SPLITS:
                start = _first_arm(text, match.start())
                arms = [(start, match.start()), (match.end(), end)]
            elif joints := _joints(text, _sentence_start(text, match.start()), match.start(), "or"):
                start, end = _first_arm(text, joints[-1][0]), match.end()
                arms = [(start, joints[-1][0]), (joints[-1][1], match.start())]
            else:
                continue
            if len(arms) > 1:
                yield _Choice(bool(re.fullmatch(_MORE, match["which"].lower())), tuple(arms), start, end)


def _sentence_start(text: str, end: int) -> int:
    return max((match.end() for match in re.finditer(r"[.;] (?=[A-Z])", text[:end])), default=0)


def _first_arm(text: str, end: int) -> int:
    """Where the first alternative begins, when nothing announces it."""
    start = _sentence_start(text, end)
    verbs = re.finditer(
        r"(?i)\b(?:exceed|(?:limited|equal|up) to|capped at|is|be|pay|(?:fee|charge|rate|sum) of):? ", text[start:end]
    )
    return start + max((verb.end() for verb in verbs), default=0)


def _joints(text: str, start: int, end: int, words: str) -> list[tuple[int, int]]:
    inside = find_quantities(text)
    joint = re.compile(rf"(?i)(?<!paid),? (?:{words}) (?!payable|more\b|less\b)")
    return [m.span() for m in joint.finditer(text, start, end) if not any(q.start < m.start() < q.end for q in inside)]


def _arms(text: str, start: int, end: int) -> list[tuple[int, int]]:
    if re.match(_MARK, text[start:], re.IGNORECASE):
        marks = re.compile(rf"(?i)(?:[,;]? (?:and|or)|[,;]) (?={_MARK})")
        joints = [match.span() for match in marks.finditer(text, start, end)]
    else:
        joints = _joints(text, start, end, "and|or")[:1]
    cuts = [start, *itertools.chain.from_iterable(joints), end]
    return list(zip(cuts[::2], cuts[1::2], strict=True))


def _figures(text: str, choice: _Choice) -> list[Quantity]:
    """The figure that each arm turns on. The twelve months of "the fees for twelve months" is not one."""
    found = []
    for start, end in choice.arms:
        own = [quantity for quantity in find_quantities(text) if start <= quantity.start < end]
        sums = [quantity for quantity in own if quantity.kind in ("amount", "percentage")]
        found += sums[:1] or [one for one in own[:1] if re.fullmatch(_FILLER, text[start : one.start])]
    return found


def _worth(arm: str, contract: Sequence[Clause]) -> Named | None:
    arm = re.sub(rf"^{_FILLER[4:]}", "", arm, flags=re.IGNORECASE)
    if re.search(r"(?i)\b(?:plus|less|minus|multiplied|per|for each)\b(?! cent)", arm):
        return None
    quantities = find_quantities(arm)
    if quantities and quantities[0].kind == "amount" and quantities[0].start == 0:
        return Named(quantities[0], ()) if quantities[0].value and len(quantities) == 1 else None
    if (shares := find_shares(arm)) and shares[0].start == 0:
        return worth_of(shares[0], arm, contract)
    name = re.match(NAME, arm, re.IGNORECASE)
    if not name:
        return None
    rest = arm[name.end() :]
    return paid_over(name[0], rest, contract) if rest.strip(" ,)") else amount_called(name[0], contract)
