"""A part or a multiple of a named amount: "150% of base salary", "twice the annual fee", "six months' rent"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from ..text.clauses import Clause
from .arithmetic import magnitude
from .derivation import Derivation
from .named import IN_A_YEAR, NAME, Named, amount_called, period_in
from .quantities import Quantity, find_quantities

_JOINS = {
    "percentage": r"\.? of ",
    "count": r"(?: ?(?:times|x|×)(?: \([\d.]+ ?x\))?| multiplied by| of)? (?:the amount of )?",
    "period": r"(?:['’]s?)?(?: worth)?(?: of)? ",
}
_TIMES = {"twice": 2, "double": 2, "triple": 3, "treble": 3}
_CHINESE = r"年租金|月租金|合同总?[价金][款额]?|总价款?"
# Only some of the amount is meant, or the sum goes on.
_NARROWED = (
    r"(?i) (?:actually |then |so )?(?:paid|received|earned|accrued|invoiced|remaining"
    r"|outstanding|owing|refunded|multiplied|of(?= (?:the|any|all|such|each) ))\b"
)
_PAYMENTS = r"(?i)(?:rent|fee|salary|charge|pay|wage|remuneration|compensation|retainer|premium)s?$"
_LOOKS_BACK = (
    r"(?i)(?: (?:actually|paid|payable|or|and|due|(?:by|to) (?:the )?\w+|under (?:this|the) \w+|hereunder))*"
    r" (?:in|during|for|over) the (?:(?:immediately )?(?:preceding|previous|prior|last|past) )?"
)


@dataclass(frozen=True)
class Share:
    factor: Quantity
    name: str
    words: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.words)


def find_shares(text: str) -> list[Share]:
    words = (
        Quantity("count", Decimal(_TIMES[match[0].lower()]), start=match.start(), end=match.end())
        for match in re.finditer(rf"(?i)\b(?:{'|'.join(_TIMES)})\b", text)
    )
    found = (_share(text, factor) for factor in (*find_quantities(text), *words) if factor.value)
    return sorted(filter(None, found), key=lambda share: share.start)


def _share(text: str, factor: Quantity) -> Share | None:
    before, after = text[: factor.start], text[factor.end :]
    if factor.kind == "percentage" and (chinese := re.search(rf"({_CHINESE})的?$", before)):
        return Share(factor, chinese[1], text[chinese.start() : factor.end], chinese.start())
    if factor.kind not in _JOINS or (factor.kind == "period" and factor.unit not in IN_A_YEAR):
        return None
    match = re.match(
        rf"(?P<join>{_JOINS[factor.kind]})(?P<name>{NAME})|的?(?P<zh>租金|工资|服务费)", after, re.IGNORECASE
    )
    if not match or (match["zh"] and factor.kind != "period"):
        return None
    name = match["name"] or match["zh"]
    if factor.kind == "period" and match["name"] and not re.search(_PAYMENTS, name):
        name = re.sub(r"(?i) (?:continuation|payments?)$", "", name)
        if not re.search(_PAYMENTS, name):
            return None
    if factor.kind == "count":
        is_fraction = magnitude(factor) < 1
        if not (is_fraction or not factor.text or re.search(r"(?i)times|x|×|multiplied", match["join"])):
            return None
    return Share(
        factor,
        name,
        factor.text + match[0] if factor.text else text[factor.start : factor.end + match.end()],
        factor.start,
    )


def worth_of(share: Share, text: str, contract: Sequence[Clause]) -> Named | None:
    """`text` is the one that the share was found in."""
    after = text[share.end :]
    base = paid_over(share.name, after, contract) if share.factor.kind != "period" else None
    if not base and (re.match(_NARROWED, after) or not (base := amount_called(share.name, contract))):
        return None
    per = base.per if share.factor.kind == "percentage" else None
    if share.factor.kind == "period":
        if not base.per:
            return None
        base = base.each(share.factor.unit)
    elif base.per not in (None, "year") and not period_in(share.name) and re.search("(?i)salary|pay|wage", share.name):
        return None  # of a month's salary, or of a year's
    amount = Quantity("amount", round(magnitude(share.factor) * magnitude(base.amount), 2), base.amount.unit)
    return Named(amount, base.sources, per, f"{share.factor} × {base}", base.assumptions)


def paid_over(name: str, after: str, contract: Sequence[Clause]) -> Named | None:
    """What a recurring amount comes to over the period that follows its name: "paid in the last twelve months"."""
    link = re.match(_LOOKS_BACK, after)
    if not link:
        return None
    period = next((one for one in find_quantities(after) if one.start == link.end()), None)
    if not period and re.match(r"(?i)year\b", after[link.end() :]) and not link[0].endswith("the "):
        period = Quantity("period", Decimal(1), "year")
    rate = amount_called(name, contract)
    if not (period and period.value and period.unit in IN_A_YEAR and rate and rate.per):
        return None
    times = period.value * IN_A_YEAR[rate.per] / IN_A_YEAR[period.unit]
    each = rate.each(period.unit)
    working = str(rate) if times == 1 else f"{period} × {each}"
    assumption = f"Payments of {rate.amount} a {rate.per}, and no others, were made for the whole {period}."
    amount = Quantity("amount", round(magnitude(rate.amount) * times, 2), rate.amount.unit)
    return Named(amount, rate.sources, None, working, (*rate.assumptions, assumption))


def shares_in(clause: Clause, contract: Sequence[Clause]) -> Iterator[Derivation]:
    for share in find_shares(clause.body):
        if worth := worth_of(share, clause.body, contract):
            sources = tuple(dict.fromkeys((clause, *worth.sources)))
            yield Derivation(share.words, worth.amount, worth.working, sources, worth.assumptions, share.words)
