"""The amount that a contract gives a name to, such as the base salary, and how often it is paid."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from ..text.clauses import Clause
from ..text.sentences import sentences
from .arithmetic import magnitude
from .quantities import Quantity, find_quantities

PERIODS = {
    "month": r"monthly|(?:per|a|each|every) (?:calendar )?month|/ ?month|每月|月租",
    "year": r"annual\w*|yearly|(?:per|a|each|every) (?:calendar |contract )?(?:year|annum)|/ ?year|p\.a\.|每年|年租",
    "quarter": r"quarterly|(?:per|a|each|every) quarter",
    "week": r"(?<!bi-)(?<!bi)weekly|(?:per|a|each|every) week",
}
IN_A_YEAR = {"year": 1, "quarter": 4, "month": 12, "week": 52}

# Words that leave a name meaning the same amount.
_NEUTRAL = (
    r"the|an?|his|her|its|your|their|our|my|such|\w+['’]s|then|current|then-current|applicable|gross|initial|starting"
    r"|total|aggregate|full|annual\w*|yearly|monthly|quarterly|weekly|worth|fixed"
)
_NAMES_NOTHING = r"(?:amount|value|sum|cost|number|balance|payment|time|day)s?"
_BASE = r"base|basic"
_ENDS_NAME = (
    r"a|an|the|and|or|of|in|on|at|to|for|from|by|with|within|as|if|is|are|was|were|be|shall|will|may|must|would|per|plus"
    r"|less|under|upon|that|which|when|whichever|each|then|up|over|before|after|during|until|payable|due|paid|together"
    r"|combined|altogether|comes?|adds?|equals?|totals?|makes?|amounts? to|works?"
    r"|costs? (?=\W?\d)|exceeds?|what|how|much"
    r"|do|does|has|have|gets?|pays?|earns?|receives?|we|i|he|she|you|they|not|[a-z]{3,}ed|remaining|outstanding|owing"
)
_WORD = rf"(?!(?:{_ENDS_NAME})\b)[a-z][a-z-]*\b(?!['’]s|\$)"
NAME = rf"(?:(?:{_NEUTRAL}) )*(?:{_WORD}|(?-i:[A-Z][a-z]+ed))(?: {_WORD}){{0,3}}"
_LINK = r"(?:\b(?:is|are|of|be|means|at|equals?|equal to|totall?ing|not less than|at least)|[:为是：])? ?"
_ANOTHER_SUM = (
    r"(?i)\b(?:maximum|cap|limit|exceed\w*|up to|plus|and|or|bonus|deposit|penalty|interest"
    r"|late|if|by|per (?!annum|year|month))\b"
)
_CHANGES = r"(?i)\b(?:increas|ris(?:e|ing)|reduc|decreas|step)\w*(?: \w+){0,4} (?:to|by)\b|\bthereafter\b"
_FOR_EACH = r"(?i) ?(?:per |/ ?|an? |for each )(?!annum|year|month|quarter|week|calendar|contract)[a-z]"
_PART = r"(?i)(?:%\)?|per ?cent\.?|times|\dx|twice|half|(?:month|week|year)s?['’]s?|months|portion|part)(?: of)? $"


@dataclass(frozen=True)
class Named:
    amount: Quantity
    sources: tuple[Clause, ...]
    per: str | None = None  # a key of PERIODS
    working: str = ""  # empty where the contract states the amount itself
    assumptions: tuple[str, ...] = ()

    def __str__(self) -> str:
        return self.working or str(self.amount)

    def each(self, period: str) -> "Named":
        """What a recurring amount comes to in another period."""
        if not self.per or self.per == period:
            return self
        ratio = Decimal(IN_A_YEAR[self.per]) / IN_A_YEAR[period]
        if ratio == int(ratio) or IN_A_YEAR[period] % IN_A_YEAR[self.per] == 0:
            step = f"× {int(ratio)}" if ratio > 1 else f"÷ {IN_A_YEAR[period] // IN_A_YEAR[self.per]}"
        else:
            step = f"× {IN_A_YEAR[self.per]} ÷ {IN_A_YEAR[period]}"
        weeks = ("A year has 52 weeks.",) * ("week" in (self.per, period))
        amount = Quantity("amount", magnitude(self.amount) * ratio, self.amount.unit)
        return Named(amount, self.sources, period, f"{self} {step}", self.assumptions + weeks)


def period_in(text: str) -> str | None:
    found = [period for period, words in PERIODS.items() if re.search(words, text, re.IGNORECASE)]
    return found[0] if len(found) == 1 else None


def core_of(name: str) -> list[str]:
    """The words of a name that tell it from others: "base salary" for "the Executive's annual base salary"."""
    return [word for word in name.lower().split() if not re.fullmatch(_NEUTRAL, word)]


def amount_called(name: str, contract: Sequence[Clause]) -> Named | None:
    """The one amount with this name, for the period that the name gives. None if two could be meant."""
    found = amounts_called(name, contract)
    if not found or not all(one.amount.value for one in found):
        return None
    per = next((one.per for one in found if one.per), None)
    yearly = {(round(magnitude(one.amount) * IN_A_YEAR[one.per or per or "year"]), one.amount.unit) for one in found}
    if len(yearly) > 1:
        return None
    asked = period_in(name)
    best = next((one for one in found if one.per == (asked or per)), found[0])
    if not best.per and re.search("(?i)salary", name):
        best = replace(best, per="year", assumptions=(f"The salary of {best.amount} is for a year.",))
    return best if not asked else best.each(asked) if best.per else None


def amounts_called(name: str, contract: Sequence[Clause]) -> list[Named]:
    core = core_of(name)
    plain = [word for word in core if not re.fullmatch(_BASE, word)]
    if not plain or re.fullmatch(_NAMES_NOTHING, " ".join(plain)):
        return []
    between = rf" (?:(?:{_NEUTRAL}) )?"
    called = between.join(re.escape(word.removesuffix("s")) + "s?" for word in plain)
    called = rf"(?:\b(?:(?:{_NEUTRAL}|{_BASE}) )*{called}\b)"
    called = f"(?:每?[年月])?{re.escape(name.lstrip('年月'))}" if _is_chinese(name) else called
    hint = plain[-1].removesuffix("s").lstrip("年月")
    return [
        one
        for clause in contract
        if hint in clause.text.lower()
        for sentence in sentences(clause.body)
        for one in _called_in(sentence, called, clause)
    ]


def _called_in(sentence: str, called: str, clause: Clause) -> Iterator[Named]:
    amounts = [quantity for quantity in find_quantities(sentence) if quantity.kind == "amount"]
    mentions = [match for match in re.finditer(called, sentence, re.IGNORECASE) if _is_whole_name(match)]
    is_headed = re.fullmatch(called, clause.passage.heading, re.IGNORECASE) and len(amounts) == 1
    for amount in amounts:
        after = sentence[amount.end :]
        leads = [
            sentence[m.start() : amount.start]
            for m in mentions
            if m.end() <= amount.start and _leads_to(sentence[m.end() : amount.start])
        ]
        defined = re.match(
            rf"(?:[^.;($£€]{{0,50}}(?:\([^()\"“]*\) )?\([^()\"“]{{0,30}}[\"“]|(?: (?:{'|'.join(PERIODS.values())}))?"
            rf" (?:as|in|by way of) ){called}(?! {_WORD})",
            after,
            re.IGNORECASE,
        )
        is_paid = (
            is_headed
            and not mentions
            and re.search(r"(?i)\b(?:pay|paid|receive)\b[^,.;]{0,30}$", sentence[: amount.start])
        )
        if leads or defined or is_paid:
            is_unit_price = re.match(_FOR_EACH, after)
            per = _paid_each(leads[-1] if leads else "", after, defined)
            yield Named(replace(amount, value=None) if is_unit_price else amount, (clause,), per)
        elif mentions and mentions[0].start() < amount.start and re.search(_CHANGES, sentence):
            yield Named(replace(amount, value=None), (clause,))  # the amount is another at another time


def _is_whole_name(mention: re.Match[str]) -> bool:
    """Not the "fee" of "late fee" or of "fee credit", and not the base of "10% of the fee"."""
    before, after = mention.string[: mention.start()], mention.string[mention.end() :]
    if _is_chinese(mention[0]):
        return True
    has_article = re.match(r"(?i)(?:the|an?|his|her|its|your|their|our|\w+['’]s) ", mention[0])
    last = re.search(r"([A-Za-z][a-z-]*) $", before)
    word = last[1] if last and not has_article else ""
    is_payee = re.fullmatch(r"(?i)landlord|lessor|employee|executive|supplier|provider", word)
    is_modified = re.fullmatch(_WORD, word, re.IGNORECASE) and not is_payee
    goes_on = re.match(rf" (?!means|rate|amount){_WORD}", after, re.IGNORECASE)
    return not (is_modified or goes_on or re.search(_PART, before))


def _is_chinese(text: str) -> bool:
    return bool(re.search("[\u4e00-\u9fff]", text))


def _leads_to(gap: str) -> bool:
    plain = re.sub(r"\([^()]*\)|, (?:less|subject to|before|payable)[^,]*,", "", gap)
    is_link = re.fullmatch(
        rf"[\"”]?(?:[^.;,，%\d]{{0,60}}?(?=\b(?:is|are|of|be|means|at|equal|total|not)|:))?{_LINK}", plain, re.I
    )
    return bool(is_link or not plain.strip()) and not re.search(_ANOTHER_SUM, plain)


def _paid_each(lead: str, after: str, defined: re.Match[str] | None) -> str | None:
    """What follows the figure decides: an annual salary may be stated as so much a month."""
    for period, words in PERIODS.items():
        if re.match(rf"(?: ?\([^()]{{1,30}}\))?(?: gross| net)? ?(?:{words})", after, re.IGNORECASE):
            return period
    name = defined[0].rpartition("(")[2] if defined else ""
    return period_in(re.sub(r"(?i)\b(?:payable|paid)\b.*", "", lead)) or period_in(name)
