"""Amounts that a contract leaves to be worked out: units times a price, a percentage of that, two months' rent."""

import itertools
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from math import prod

from ..text.clauses import Clause
from ..text.sentences import sentences
from ..text.words import stems
from .arithmetic import magnitude
from .choices import open_ended, worked_choices
from .derivation import Derivation
from .named import IN_A_YEAR, PERIODS, amounts_called
from .quantities import Quantity, find_quantities
from .ranges import NUMBERED
from .shares import find_shares, shares_in
from .totals import PLUS, TOTALS, sum_asked_for

__all__ = ["PLUS", "TOTALS", "derive_amounts", "open_ended", "stated_sums", "sum_asked_for", "total_asked_for"]

_PER = (
    r"(?: \([^()]{1,30}\))?(?:, [^,.;]{1,25},)? ?(?:per |an? |for (?:each|every) |/ ?|each\b)(?:one )?(?:net |metric )?"
    r"(?P<thing>[a-z]*)"
)
_WHOLE_PRICE = r"(?i)(?:total |aggregate )?(?:contract|purchase|order|total) (?:price|value|amount|sum)|合同总?[价金]"
_BUYS = r"(?i)\b(?:purchases?|buys?|sells?|orders?|supply|deliver|quantity)\b[^.;]{0,45}$"
# "$100 plus $2 per unit" and "1% plus 2% of sales" add unlike things.
_ENDS_A_SUM = (
    r"(?i)(?!,? (?:per(?! annum)|an?|for (?:each|every)|each|of|plus|minus|less|times|multiplied|above|over)\b|/)"
)
_Stated = tuple[Quantity, Clause]


def derive_amounts(clause: Clause, contract: Sequence[Clause], claim: str, term: _Stated | None) -> list[Derivation]:
    """What can be worked out about one clause. `term` is the length of the contract, if that is known."""
    found = [
        *worked_choices(clause, contract),
        *shares_in(clause, contract),
        *_shares_of_total(clause, contract),
        *_multiples(clause),
        *_claimed_units(clause, claim),
        *_claimed_shares(clause, claim),
        *_over_time(clause, claim, term),
    ]
    if re.search(f"{TOTALS}|{_WHOLE_PRICE[4:]}", claim):
        total = _total_price(contract)
        found += [total] if total and (clause in total.sources or re.search(_WHOLE_PRICE, clause.body)) else []
        found += [] if found else list(_sum(clause))
    return found


def stated_sums(clause: Clause) -> Iterator[Derivation]:
    """Additions that the text spells out and does not do: "8% plus 2%"."""
    text, figures = clause.body, [one for one in find_quantities(clause.body) if one.value]
    for first, second in itertools.pairwise(figures):
        is_alike = (first.kind, first.unit) == (second.kind, second.unit) and first.kind in ("amount", "percentage")
        is_whole = not re.search(r"(?i)\b(?:plus|minus|less|times) $", text[: first.start]) and re.match(
            _ENDS_A_SUM, text[second.end :]
        )
        if (
            is_alike
            and is_whole
            and re.fullmatch(r"(?i),? (?:plus|\+) (?:an additional )?", text[first.end : second.start])
        ):
            total = Quantity(first.kind, (first.value or 0) + (second.value or Decimal(0)), first.unit)
            words = text[first.start : second.end]
            yield Derivation("The sum", total, f"{first} + {second}", (clause,), stands_for=words)


def total_asked_for(claim: str, contract: Sequence[Clause]) -> Derivation | None:
    return (
        _total_price(contract)
        if re.search(rf"{_WHOLE_PRICE}|\b(?:order|contract|deal) is worth", claim) and "%" not in claim
        else None
    )


def _of_kind(text: str, kind: str) -> list[Quantity]:
    return [quantity for quantity in find_quantities(text) if quantity.kind == kind and quantity.value]


def _product(what: str, factors: Sequence[Quantity], sources: Sequence[Clause], stands_for: str = "") -> Derivation:
    currency = next(factor.unit for factor in factors if factor.kind == "amount")
    result = Quantity("amount", round(Decimal(prod(map(magnitude, factors))), 2), currency)
    return Derivation(what, result, " × ".join(map(str, factors)), tuple(dict.fromkeys(sources)), stands_for=stands_for)


def _unit_prices(clause: Clause) -> Iterator[tuple[Quantity, str]]:
    for amount in _of_kind(clause.body, "amount"):
        per = re.match(_PER, clause.body[amount.end :], re.IGNORECASE)
        if per and per["thing"].lower() not in ("month", "year", "annum", "quarter", "occurrence", "claim"):
            yield amount, per["thing"].lower() or "unit"


def _counts(text: str, thing: str) -> list[Quantity]:
    """Counts of this thing, which may stand a word or two after the number."""
    return [count for count in _of_kind(text, "count") if stems(thing)[0] in stems(text[count.end :][:40])[:4]]


def _total_price(contract: Sequence[Clause]) -> Derivation | None:
    """Only where the contract has one unit price and one quantity bought."""
    prices = [
        (price, thing, c)
        for c in contract
        if re.search(r"per |each|/", c.body) and "pric" in c.text.lower()
        for price, thing in _unit_prices(c)
    ]
    if len({(price.value, thing) for price, thing, _ in prices}) != 1:
        return None
    price, thing, priced = prices[0]
    counts = [
        (count, clause)
        for clause in contract
        if stems(thing)[0] in clause.words and "\t" not in clause.quote
        for count in _counts(clause.body, thing)
        if re.search(_BUYS, clause.body[: count.start])
    ]
    if len({count.value for count, _ in counts}) != 1:
        return None
    return _product("The total contract price", [counts[0][0], price], [counts[0][1], priced])


def _shares_of_total(clause: Clause, contract: Sequence[Clause]) -> Iterator[Derivation]:
    """A percentage of a contract price that is itself left to be worked out."""
    for share in find_shares(clause.body):
        is_unstated = re.fullmatch(_WHOLE_PRICE, re.sub("(?i)^the ", "", share.name)) and not amounts_called(
            share.name, contract
        )
        if is_unstated and share.factor.kind == "percentage" and (total := _total_price(contract)):
            factors = [share.factor, *find_quantities(total.working)]
            yield _product(share.words, factors, [clause, *total.sources], share.words)


def _recurring(clause: Clause, unit: str) -> list[Quantity]:
    """The amounts in a clause that are paid each month, or each year."""
    text, words = clause.body, PERIODS[unit]
    return [
        amount
        for amount in _of_kind(text, "amount")
        if re.match(rf"(?: \([^()]{{1,30}}\))? (?:{words})", text[amount.end :], re.IGNORECASE)
        or re.search(rf"(?:{words})[^.;,，\d]{{0,30}}$", text[: amount.start], re.IGNORECASE)
    ]


def _multiples(clause: Clause) -> Iterator[Derivation]:
    """Six payments of $30,000; 500 shares at $2 each."""
    for sentence in sentences(clause.body):
        quantities = [quantity for quantity in find_quantities(sentence) if quantity.value]
        for count, amount in itertools.pairwise(quantities):
            between = sentence[count.end : amount.start]
            instalments = re.fullmatch(
                r" ((?:[\w-]+ ){0,3}(?:payments|instal+ments)) (?:each )?(?:of|in the amount of) ", between
            )
            priced = (
                re.search(r"\b(?:at|price of|for)\b", between)
                and re.match(_PER, sentence[amount.end :])
                and len(between) < 120
            )
            if count.kind == "count" and amount.kind == "amount" and (instalments or priced):
                things = instalments[1] if instalments else count.unit
                yield _product(f"The total for all {count} {things}", [count, amount], [clause])


def _claimed_units(clause: Clause, claim: str) -> Iterator[Derivation]:
    for price, thing in list(_unit_prices(clause))[:2]:
        for count in _counts(claim, thing)[:1]:
            yield _product(f"The price of {count} {count.unit}", [count, price], [clause])
        for period in [one for one in _of_kind(claim, "period") if one.unit == thing.lower()][:1]:
            # After a period of grace, or up to a cap, the product is not what is owed.
            own = next((one for one in sentences(clause.body) if price.text in one), clause.body)
            if sum(one.kind != "count" for one in find_quantities(own)) == 1:
                yield _product(f"The amount for {period}", [period, price], [clause])


def _claimed_shares(clause: Clause, claim: str) -> Iterator[Derivation]:
    """The clause's one rate, on the amount that the asker brings: "what is the commission on a $50,000 sale?"."""
    rates, amounts = _of_kind(clause.body, "percentage"), _of_kind(claim, "amount")
    if len({rate.value for rate in rates}) != 1 or open_ended(clause.body, rates[0]):
        return
    is_asked = re.match(r"(?i)(?:.*[,.] )?(?:what|how much)\b", claim)
    # With a threshold or a cap beside it, or per year, the product is not what is owed.
    own = next((one for one in sentences(clause.body) if rates[0].text in one), clause.body)
    if len(amounts) == 2 - bool(is_asked) and not _of_kind(own, "amount") and not re.search(PERIODS["year"], own):
        yield _product(f"{rates[0]} of {(base := max(amounts, key=magnitude))}", [rates[0], base], [clause])


def _over_time(clause: Clause, claim: str, term: _Stated | None) -> Iterator[Derivation]:
    stated = next((q for q in _of_kind(claim, "period") if q.unit in ("month", "year")), None)
    lasts = not NUMBERED.search(clause.body) and not ("\t" in clause.quote and _has_a_date(clause))  # or it is one step
    shorter = next((unit for unit in ("month", "quarter") if re.search(PERIODS[unit], claim, re.IGNORECASE)), None)
    for unit, months_each in (("month", 1), ("year", 12)):
        for rate in _recurring(clause, unit)[:1]:
            if not lasts and re.search(TOTALS, claim):
                continue
            if stated and re.search(TOTALS, claim):  # the claim says over how long
                times = magnitude(stated) * (12 if stated.unit == "year" else 1) / months_each
                yield _product(f"The total over {stated}", [Quantity("period", times, unit), rate], [clause])
            elif unit == "month" and re.search(rf"{PERIODS['year']}|first[- ]year", claim, re.IGNORECASE):
                yield _product("The annual amount", [Quantity("count", Decimal(12)), rate], [clause])
            elif unit == "year" and shorter:
                part = Quantity("amount", round(magnitude(rate) / IN_A_YEAR[shorter], 2), rate.unit)
                yield Derivation(f"The {shorter}ly amount", part, f"{rate} ÷ {IN_A_YEAR[shorter]}", (clause,))
            elif term and term[0].value and term[0].unit in ("month", "year") and re.search(TOTALS, claim):
                times = term[0].value * (12 if term[0].unit == "year" else 1) / months_each
                yield _product("The total over the term", [Quantity("period", times, unit), rate], [clause, term[1]])


def _has_a_date(clause: Clause) -> bool:
    return any(quantity.kind == "date" for quantity in find_quantities(clause.body))


def _sum(clause: Clause) -> Iterator[Derivation]:
    amounts = [
        a
        for a in _of_kind(clause.body, "amount")
        if not re.match(rf"{_PER}| par value", clause.body[a.end :]) and magnitude(a) >= 1
    ]
    values = [magnitude(amount) for amount in amounts]
    states_its_total = 2 * max(values, default=0) == sum(values) or any(
        re.search(r"(?i)\btotal\b[^.;\d]{0,40}$", clause.body[: amount.start]) for amount in amounts
    )
    if 1 < len(amounts) <= 12 and len({amount.unit for amount in amounts}) == 1 and not states_its_total:
        total = Quantity("amount", sum(values, Decimal(0)), amounts[0].unit)
        assumption = f"The amounts in {clause.name} are separate payments, and all of them count."
        yield Derivation("The total of these amounts", total, " + ".join(map(str, amounts)), (clause,), (assumption,))
