"""The range that a table's row stands for, and the dates and figures in a claim that could fall within one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from .comparison import bound_at
from .dates import NO_YEAR, ORDINALS, DateRange
from .numbers import IN_FIGURES, IN_WORDS, SCALE, value_of
from .quantities import Quantity, find_quantities

ENDLESS = Decimal("Infinity")
_HAIR = Decimal("1e-9")  # keeps "less than 99" off 99 itself

_NUMBER = rf"\d{{1,3}}(?![\d,.%]\d|\d|%)|{IN_WORDS}"
_TO = r" ?(?:-|–|—|to|through|thru|and) ?"
_NTH = rf"\d{{1,3}}(?:st|nd|rd|th)|{'|'.join(reversed(ORDINALS))}"
_UNIT = r"(?:(?:lease|contract|rental|licen[sc]e|subscription|plan|policy) )?(?P<unit>year|month)s?"
NUMBERED = re.compile(
    rf"(?i)\b{_UNIT}(?: of (?:the )?(?:lease )?term| no\.)?:? (?P<low>{_NUMBER})(?:{_TO}(?:"
    rf"(?:year|month) )?(?P<high>{_NUMBER}))?"
    rf"|\b(?P<nth>{_NTH})(?:{_TO}(?P<last>{_NTH}))? {_UNIT.replace('unit', 'of')}\b"
)
_ONWARD = r"(?i)\b(?:onwards?|thereafter|and (?:after|later|beyond|following)|or later)\b|\+"
_FROM = r"(?i)\b(?:from|commenc\w+|beginning|start\w*|effective|on (?:and|or) after)\b"
_FIGURE = re.compile(
    rf"(?<![\w.])(?P<money>[A-Z]{{0,3}}[$£€¥] ?|[A-Z]{{3}} )?(?P<number>{IN_FIGURES}(?i:{SCALE})?)(?: ?%| per ?cent)?"
)
_PLAINER = {
    r"equal to or (?:greater|more|higher) than|at or above|(?:greater|more|higher) than or equal to|=>": "at least",
    r"equal to or (?:less|lower) than|at or below|up to(?: and including)?|=<": "at most",
    r"(?:up )?to but (?:not including|excluding)": "less than",
    r"and (?:above|over|up|higher|more)\b": "or more",
    r"and (?:below|under|less)\b": "or less",
}


@dataclass(frozen=True)
class Range:
    """Both ends are included. Dates are counted in days, and the years and months of a term in months from 1."""

    kind: str  # "date", "months", or a kind of quantity
    low: Decimal
    high: Decimal
    text: str = ""
    start: int = 0

    def holds(self, other: "Range") -> bool:
        return self.low <= other.low and other.high <= self.high

    def meets(self, other: "Range") -> bool:
        return self.low <= other.high and other.low <= self.high


def range_of(label: str, day_first: bool = False) -> Range | None:
    """`label` is a cell with its column's heading, if it has one."""
    return _dated(label, day_first) or next(_numbered(label), None) or _tier(label)


def asked_in(claim: str) -> list[Range]:
    """Not a figure that is only a bound: "after 2027" names no one row."""
    found = list(_numbered(claim))
    for one in find_quantities(claim):
        is_taken = any(other.start < one.end and one.start < other.start + len(other.text) for other in found)
        if is_taken or bound_at(claim, one).operator != "=":
            continue
        if len(one.dates) == 1 and one.dates[0][0].year != NO_YEAR:
            found.append(Range("date", *_days(one.dates[0]), one.text, one.start))
        elif (
            one.value is not None
            and re.fullmatch(r"20\d\d", one.text)
            and claim[: one.start].endswith(("for ", "during "))
        ):
            found.append(Range("date", *_days(_year(int(one.value))), one.text, one.start))
        elif one.value is not None:
            found.append(
                Range(one.unit if one.kind == "period" else one.kind, one.value, one.value, one.text, one.start)
            )
    return found


def _days(days: DateRange) -> tuple[Decimal, Decimal]:
    return Decimal(days[0].toordinal()), Decimal(days[1].toordinal())


def _year(year: int) -> DateRange:
    return date(year, 1, 1), date(year, 12, 31)


def _dated(label: str, day_first: bool) -> Range | None:
    days = [one.dates[-day_first] for one in find_quantities(label) if one.dates and not one.text.isdigit()]
    if not days and re.fullmatch(rf"(?:[A-Za-z ]*(?i:year|period):? )?20\d\d(?:{_TO}20\d\d)?(?: [a-z ]+)?:?", label):
        days = [_year(int(year)) for year in re.findall(r"20\d\d", label)]
    if not 0 < len(days) < 3 or any(first.year == NO_YEAR for first, _ in days):
        return None
    low, high = _days((days[0][0], days[-1][1]))
    if len(days) == 1 and re.match(r"(?i)\D*\b(?:to|through|until) (?:and including )?(?:[a-z]+\.? )?\d", label):
        return Range("date", -ENDLESS, high)
    if len(days) == 1 and (re.search(_ONWARD, label) or re.search(_FROM, label)):
        return Range("date", low, ENDLESS)
    return Range("date", low, high) if low < high else None


def _numbered(text: str) -> Iterator[Range]:
    for match in NUMBERED.finditer(text):
        if re.match(r"(?i) (?:days?|weeks?|months?|years?)\b", text[match.end() :]):
            continue
        first, last = (match["low"], match["high"]) if match["low"] else (match["nth"], match["last"])
        size = 12 if (match["unit"] or match["of"]).lower() == "year" else 1
        is_open = re.match(rf" ?(?:and )?(?:{_ONWARD[4:]})", text[match.end() :], re.IGNORECASE)
        high = ENDLESS if is_open else _count(last or first) * size
        yield Range("months", (_count(first) - 1) * size + 1, high, match[0], match.start())


def _count(word: str) -> Decimal:
    word = word.lower()
    return Decimal(ORDINALS.index(word) + 1) if word in ORDINALS else value_of(re.sub(r"(?<=\d)[a-z]+", "", word))


def _tier(label: str) -> Range | None:
    heading, _, text = label.rpartition(": ")
    for words, plainer in _PLAINER.items():
        text = re.sub(words, plainer, text, flags=re.IGNORECASE)
    figures = list(_FIGURE.finditer(text))
    if not 0 < len(figures) < 3 or len(text) > 90:
        return None
    # The thing counted may stand between a figure and its "or more".
    bare = re.sub(r"(?<=\d) [a-z]+(?= or (?:more|less|fewer))", lambda m: "_" * len(m[0]), text)
    ends = [
        (
            value_of(m["number"]),
            bound_at(
                bare, Quantity("count", None, start=m.start(), end=m.end() + len(re.findall("^_*", bare[m.end() :])[0]))
            ).operator,
        )
        for m in figures
    ]
    if (
        len(ends) == 2
        and ends[0][1] == ends[1][1] == "="
        and not re.fullmatch(rf"(?: [a-z]+)?{_TO}", text[figures[0].end() : figures[1].start()])
    ):
        return None
    unit = re.search(r"(?i)\b(?:business day|minute|hour|day|week|month|year)(?=s?\b)", f"{text} {heading}")
    kind = "amount" if any(m["money"] for m in figures) else "percentage" if re.search("%|per ?cent", label) else ""
    whole = Range(kind or (unit[0].lower() if unit else "count"), -ENDLESS, ENDLESS)
    (low, above), (high, below) = min(ends), max(ends)
    low, high = low + _HAIR * (above == ">"), high - _HAIR * (below == "<")
    if len(ends) == 2:
        return replace(whole, low=low, high=high)
    return None if above == "=" else replace(whole, low=low) if ">" in above else replace(whole, high=high)
