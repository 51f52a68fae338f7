"""Comparing quantities, and the words that ask for a comparison."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from .dates import NO_YEAR, DateRange
from .quantities import Quantity, find_quantities

Operator = Literal["=", "<", "<=", ">", ">="]
WORDS: dict[Operator, str] = {"=": "equal to", "<": "less than", "<=": "at most", ">": "more than", ">=": "at least"}

_MORE = r"(?:more|greater|longer|higher|larger|bigger|later) than|in excess of|exceed(?:s|ed|ing)?|over|above|beyond"
_LESS = r"(?:less|fewer|shorter|lower|smaller|earlier|sooner|cheaper) than|under|below"
_NOT = r"(?:\bno|not|never|n't|n’t)(?: to)?(?: (?:be|go|run|last|fall|cost))? "
_GAP = r" (?:(?:a total|a sum|an amount|an aggregate|a period|the sum) of |an? )?$"
_BEFORE: list[tuple[Operator, str]] = [
    ("<=", rf"(?:{_NOT}(?:{_MORE})|\bat (?:the )?most|\ba max(?:imum)? of|\bmax(?:imum)?|less than or equal to){_GAP}"),
    (
        ">=",
        rf"(?:{_NOT}(?:{_LESS})|\bat least|\ba min(?:imum)? of|\bmin(?:imum)?|(?:more|greater) than or equal to){_GAP}",
    ),
    ("=", rf"\b(?:roll|carr|hand|spread)\w* over{_GAP}"),
    (">", rf"\b(?:{_MORE}){_GAP}"),
    ("<", rf"\b(?:{_LESS}){_GAP}"),
    ("<=", r"(?:<=|≤|不超过|不高于|不多于|不得超过|至多|最多) ?$"),
    (">=", r"(?:>=|≥|不少于|不低于|至少|最少) ?$"),
    (">", r"(?:>|超过|高于|多于|大于|长于) ?$"),
    ("<", r"(?:<|低于|少于|不足|小于|不到|短于) ?$"),
]
_BEFORE_DATES: list[tuple[Operator, str]] = [
    ("<=", r"\bon or (?:before|prior to) $"),
    (">=", r"\bon or after $"),
    ("<", r"\b(?:before|prior to) $"),
    (">", r"\b(?:after|past) $"),
]
_AFTER: list[tuple[Operator, str]] = [
    (">=", r" or (?:more|longer|greater|higher|above|over|later)\b|\+|以上"),
    ("<=", r" or (?:less|fewer|shorter|lower|below|under|earlier|sooner)\b|以下"),
]
# A period's length in its family's smallest unit.
_EXACT = {"second": ("clock", 1), "minute": ("clock", 60), "hour": ("clock", 3600)}
_EXACT |= {"day": ("clock", 86_400), "week": ("clock", 604_800)}
_EXACT |= {"month": ("calendar", 1), "year": ("calendar", 12), "business day": ("business", 1)}
_DOLLARS = ("$", "USD", "HKD", "CAD", "AUD", "SGD")
_SELDOM_BARE = ("NZD", "TWD", "MXN", "BRL")  # a bare "$" may mean one of these, but more often does not


@dataclass(frozen=True)
class Bound:
    """A quantity with the words that compare to it, and where both stand."""

    operator: Operator
    quantity: Quantity
    start: int
    end: int

    def __str__(self) -> str:
        return str(self.quantity) if self.operator == "=" else f"{self.words} {self.quantity}"

    @property
    def words(self) -> str:
        dated = {"=": "the same as", "<": "before", "<=": "on or before", ">": "after", ">=": "on or after"}
        return (dated if self.quantity.kind == "date" else WORDS)[self.operator]


@dataclass(frozen=True)
class Comparison:
    """Whether a quantity from the source keeps a bound. `holds` is None if that cannot be known."""

    actual: Quantity
    bound: Bound
    holds: bool | None
    assumption: str = ""

    def __str__(self) -> str:
        verb = {True: "is", False: "is not", None: "may or may not be"}[self.holds]
        return f"{self.actual} {verb} {self.bound.words} {self.bound.quantity}"


def bound_at(text: str, quantity: Quantity) -> Bound:
    window = max(quantity.start - 50, 0)
    for operator, words in (_BEFORE_DATES if quantity.kind == "date" else []) + _BEFORE:
        if match := re.search(words, text[window : quantity.start], re.IGNORECASE):
            return Bound(
                operator, quantity, quantity.start if operator == "=" else window + match.start(), quantity.end
            )
    for operator, words in _AFTER:
        if match := re.match(words, text[quantity.end :], re.IGNORECASE):
            return Bound(operator, quantity, quantity.start, quantity.end + match.end())
    return Bound("=", quantity, quantity.start, quantity.end)


def find_bounds(text: str) -> list[Bound]:
    return [bound_at(text, quantity) for quantity in find_quantities(text)]


def parse_limit(text: str) -> Bound | None:
    """A text that is one bound and nothing else, such as "at most 45 days"."""
    text = re.sub(r"(?i)^(?:within|up to) ", "at most ", re.sub(r"(?i)^exactly ", "", text.strip(" .")))
    bounds = find_bounds(text)
    whole = len(bounds) == 1 and (bounds[0].start, bounds[0].end) == (0, len(text))
    return bounds[0] if whole and bounds[0].quantity.known and bounds[0].quantity.kind != "count" else None


def same(first: Quantity, second: Quantity) -> bool:
    """Whether they are one value, assuming nothing."""
    comparison = compare(first, Bound("=", second, 0, 0))
    return bool(comparison.holds) and not comparison.assumption


def compare(actual: Quantity, bound: Bound) -> Comparison:
    wanted = bound.quantity
    if actual.kind != wanted.kind or not (actual.known and wanted.known):
        return Comparison(actual, bound, None)
    if actual.kind == "date":
        return _compare_dates(actual, bound)
    assert actual.value is not None and wanted.value is not None
    if actual.kind == "period":
        return _compare_periods(actual, actual.value, bound, wanted.value)
    units = {actual.unit, wanted.unit}
    if actual.kind == "amount" and "$" in units and units.intersection(_SELDOM_BARE):
        return Comparison(actual, bound, None)
    if actual.kind == "amount" and len(units) > 1 and not ("$" in units and units <= set(_DOLLARS)):
        # Without an exchange rate, all that is known is that they are not the same sum.
        return Comparison(actual, bound, False if bound.operator == "=" else None)
    return Comparison(actual, bound, _keeps((actual.value > wanted.value) - (actual.value < wanted.value), bound))


def _keeps(sign: int, bound: Bound) -> bool:
    return {"=": sign == 0, "<": sign < 0, "<=": sign <= 0, ">": sign > 0, ">=": sign >= 0}[bound.operator]


def _compare_periods(actual: Quantity, length: Decimal, bound: Bound, wanted: Decimal) -> Comparison:
    (family, size), (other_family, other_size) = _EXACT[actual.unit], _EXACT[bound.quantity.unit]
    if family == other_family:
        difference = length * size - wanted * other_size
        return Comparison(actual, bound, _keeps((difference > 0) - (difference < 0), bound))
    (low, usual, high), (other_low, other_usual, other_high) = _days(actual), _days(bound.quantity)
    if high < other_low or low > other_high:
        return Comparison(actual, bound, _keeps(1 if low > other_high else -1, bound))
    if "business" in (family, other_family):
        assumption = "Business days are Monday to Friday, and no public holiday falls in the period."
        if bound.operator == "=":
            return Comparison(actual, bound, False)
    else:
        assumption = "A month counts as 30 days, and a year as 360 to 365."
        if abs(usual - other_usual) <= usual / 70:
            usual = other_usual
    return Comparison(actual, bound, _keeps((usual > other_usual) - (usual < other_usual), bound), assumption)


def _days(period: Quantity) -> tuple[Decimal, Decimal, Decimal]:
    """The fewest, the usual and the most calendar days that a period can take."""
    assert period.value is not None
    family, size = _EXACT[period.unit]
    length = period.value * size
    if family == "calendar":
        return length * 30 - 2, length * 30, length * 31
    if family == "business":
        return length + (length - 1) // 5 * 2, length * 7 / 5, length * 3 / 2 + 7
    return (length / 86_400,) * 3


def _compare_dates(actual: Quantity, bound: Bound) -> Comparison:
    outcomes = [_date_keeps(mine, theirs, bound) for mine in actual.dates for theirs in bound.quantity.dates]
    if len(set(outcomes)) == 1 or actual.dates == bound.quantity.dates:
        return Comparison(actual, bound, outcomes[0])
    if bound.operator == "=" and True in outcomes:
        unclear = actual if len(actual.dates) > 1 else bound.quantity
        clear = bound.quantity if unclear is actual else actual
        return Comparison(actual, bound, True, f"{unclear.text} means {clear}, though it can be read either way round.")
    return Comparison(actual, bound, None)


def _date_keeps(actual: DateRange, wanted: DateRange, bound: Bound) -> bool | None:
    if wanted[0].year == NO_YEAR and actual[0] == actual[1]:
        actual = (actual[0].replace(year=NO_YEAR),) * 2
    elif NO_YEAR in (actual[0].year, wanted[0].year) and actual[0].year != wanted[0].year:
        return None
    if wanted[0] <= actual[0] and actual[1] <= wanted[1]:
        return _keeps(0, bound)
    if actual[1] < wanted[0] or actual[0] > wanted[1]:
        return _keeps(1 if actual[0] > wanted[1] else -1, bound)
    return None  # the source is less precise than the claim
