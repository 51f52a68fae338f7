"""The total of things that a claim names, such as "salary plus target bonus", from the clauses that state each."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from ..text.clauses import Clause
from ..text.sentences import sentences
from ..text.words import stems
from .arithmetic import magnitude
from .derivation import Derivation
from .named import NAME, Named, amount_called, amounts_called, core_of, period_in
from .quantities import Quantity, find_quantities
from .shares import find_shares, worth_of

TOTALS = r"(?i)\b(?:total\w*|altogether|combined|together|in all|adds? up|comes? to|sum|whole|entire|overall)\b|总|合计"
PLUS = r"\bplus\b|\+|\b(?:together|combined) with\b|\badded to\b"


def sum_asked_for(claim: str, clauses: Sequence[Clause]) -> Derivation | None:
    """None unless each thing that the claim names has exactly one amount among these clauses."""
    if not (re.search(TOTALS, claim) or re.search(PLUS, claim, re.IGNORECASE)):
        return None
    if any(
        quantity.kind == "period" and quantity.text.lower() not in ("a year", "a month")
        for quantity in find_quantities(claim)
    ):
        return None  # a total over some time is another sum
    names = _names(claim)
    parts = [part for name in names if (part := _amount(name, clauses))]
    if len(names) < 2 or len(parts) < len(names) or len({part.amount.unit for part in parts}) > 1:
        return None
    if len({(part.sources, part.amount) for part in parts}) < len(parts):
        return None
    periods = {part.per for part in parts}
    period = period_in(claim)
    if not period and len(periods - {None}) > 1:
        return None
    parts = [part.each(period) if period else part for part in parts]
    assumptions = [assumption for part in parts for assumption in part.assumptions]
    if None in periods and len(periods) > 1:
        each = period or next(filter(None, periods))
        assumptions.append(f"The total is for one {each}, and each amount with no period counts once.")
    total = round(sum((magnitude(part.amount) for part in parts), Decimal(0)), 2)
    return Derivation(
        f"The total of {' and '.join(' '.join(core_of(name)) for name in names)}",
        Quantity("amount", total, parts[0].amount.unit),
        " + ".join(map(str, parts)),
        tuple(dict.fromkeys(source for part in parts for source in part.sources)),
        tuple(dict.fromkeys(assumptions)),
    )


def _names(claim: str) -> list[str]:
    """The phrase on either side of each joint. An empty one is something that was not understood."""
    claim = re.sub(
        r"(?i)^(?:(?:in|for|under|at) [^,]*|together|altogether|combined), |, (?:together|combined|in total)\b",
        "",
        claim,
    )
    first, *others = re.split(rf"(?i),? ?(?:{PLUS}|\band\b) ?|, ", claim)
    names = [re.search(rf"(?i)\b{NAME}$", first), *(re.match(NAME, other, re.IGNORECASE) for other in others)]
    return [name[0] if name else "" for name in names]


def _amount(name: str, clauses: Sequence[Clause]) -> Named | None:
    plain = " ".join(core_of(name))
    if not plain or amounts_called(plain, clauses):
        return amount_called(plain, clauses)
    *modifiers, head = stems(plain)
    found: list[Named | None] = []
    for clause in (clause for clause in clauses if head in clause.words):
        for sentence in sentences(clause.body):
            since = 0
            for share in find_shares(sentence):
                # "A bonus with a target of 50% and a maximum of 90%": the thing is named once, and each kind in turn.
                lead = stems(sentence[since : share.start])
                if head in stems(sentence[: share.start]) and all(word in lead for word in modifiers):
                    worth = worth_of(share, sentence, clauses)
                    found.append(worth and replace(worth, sources=(clause, *worth.sources)))
                since = share.end
    return found[0] if len({one and one.amount.value for one in found}) == 1 else None
