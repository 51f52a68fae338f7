"""Finding amounts, percentages, periods, dates and counts in a text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache
from typing import Literal

from .dates import DateRange, find_dates, spell
from .numbers import IN_CHINESE, IN_FIGURES, IN_WORDS, SCALE, plain, value_of

Kind = Literal["amount", "percentage", "period", "date", "count"]


@dataclass(frozen=True)
class Quantity:
    kind: Kind
    value: Decimal | None  # None for a date, and for a value that is blank, redacted or given two ways
    unit: str = ""  # a currency ("$" if it does not say whose dollars), a unit of time, or the thing counted
    dates: tuple[DateRange, ...] = ()
    text: str = ""  # as written
    start: int = 0
    end: int = 0

    @property
    def known(self) -> bool:
        return self.value is not None or bool(self.dates)

    def __str__(self) -> str:
        if len(self.dates) == 1 and self.dates[0][0] == self.dates[0][1]:
            return spell(self.dates[0][0])
        if self.value is None:
            return self.text
        number = plain(self.value)
        if self.kind == "amount":
            number = f"{self.value:,.2f}" if re.search(r"\.\d$", number) else number
            return f"${number}" if self.unit == "$" else f"{self.unit} {number}"
        if self.kind == "period":
            return f"{number} {self.unit}{'' if self.value == 1 else 's'}"
        return f"{number}%" if self.kind == "percentage" else number


_CURRENCIES = {
    "USD": r"U\.? ?S\.? ?\$|USD ?\$?|(?:U\.?S\.?|United States) dollars?|美元|美金",
    "HKD": r"HK ?\$|HKD ?\$?|(?:Hong Kong|HK) dollars?|港元|港币|港幣",
    "CAD": r"(?:CA?|CDN) ?\$|CAD ?\$?|Canadian dollars?",
    "AUD": r"AU?\$|AUD ?\$?|Australian dollars?",
    "SGD": r"SG?\$|SGD ?\$?|Singapore dollars?",
    "EUR": r"€|EUR|euros?|欧元",
    "GBP": r"£|GBP|pounds? sterling|英镑",
    "JPY": r"JPY|(?:Japanese )?yen|日元",
    "CNY": r"RMB ?[¥￥]?|CNY|[¥￥]|renminbi|yuan|人民[币幣](?:[（(]?大写[）)]?[:：]?)? ?[¥￥]?|元|圆",
    "CHF": r"CHF|Swiss francs?",
    "INR": r"₹|INR|Rs\.|rupees?",
    "$": r"\$|dollars?|bucks",
}
_TIME_UNITS = {
    "business day": r"(?:business|working|work|banking|trading)[ -]?days?|[个個]?工作[日天]",
    "second": r"seconds|秒",
    "minute": r"minutes?|mins?|分钟",
    "hour": r"hours?|hrs?|个?小时",
    "day": r"days?|个?(?:自然|日历)?[日天]",
    "week": r"weeks?|周(?!年)|个?星期",
    "month": r"months?|[个個]月",
    "year": r"years?|yrs?|周?年(?![度份])",
}
_BLANK = r"\[[ *•●_.#xX]{0,12}\]|\[(?:redacted|omitted|TBD|insert)[^\]]{0,30}\]|\*{2,}|_{2,}|\{\{?[^{}]{1,40}\}\}?"
_NUMBER = rf"(?:(?<![\w.,/])|(?<=[^\x00-\x7f])|(?<=[A-Z]{{3}})){IN_FIGURES}{SCALE}?|{IN_WORDS}|{IN_CHINESE}|{_BLANK}"
_CURRENCY = rf"(?:(?<![a-z])|(?=[^a-z]))(?:{'|'.join(_CURRENCIES.values())})(?:(?![a-z])|(?<=[^a-z]))"
_PERCENT = r" ?(?:%|％|per ?cent\b|pct\b)"
# The same number again in brackets: thirty (30).
_ECHO = rf"(?: ?[(（][\"“]?(?P<echo>{_NUMBER})[\"”]?(?:{_PERCENT})? ?[)）])"
_MONEY_ECHO = rf"(?: ?[(（](?P<echo_currency>{_CURRENCY})? ?(?P<echo>{_NUMBER})(?: ?{_CURRENCY})? ?[)）])"
_FILLER = (
    r"(?:(?:full|calendar|consecutive|successive|additional|further|contract|clear|more|complete|fiscal)[ -]){0,2}"
)
_UNIT = "|".join(_TIME_UNITS.values())

_FORMS: list[tuple[Kind, re.Pattern[str]]] = [
    (kind, re.compile(form, re.IGNORECASE))
    for kind, form in list[tuple[Kind, str]](
        [
            ("percentage", rf"(?P<per>[百千万])分之(?P<number>{IN_CHINESE}|{IN_FIGURES})"),
            ("percentage", rf"(?P<number>{_NUMBER}){_PERCENT}{_ECHO}?"),
            ("percentage", rf"(?P<number>{_NUMBER}){_ECHO}(?:{_PERCENT}|(?<=%\)))"),
            ("amount", rf"(?P<number>{_NUMBER}) (?P<per>cents?)\b{_MONEY_ECHO}?"),
            ("amount", rf"(?P<number>{IN_WORDS})(?: and \w\w/100)? (?P<unit>{_CURRENCY}){_MONEY_ECHO}?"),
            (
                "amount",
                (
                    rf"(?P<unit>{_CURRENCY})(?<![元圆a-z]) ?(?P<number>{_NUMBER})"
                    rf"(?: ?(?P<after>{_CURRENCY})整?)?{_MONEY_ECHO}?"
                ),
            ),
            ("amount", rf"(?P<unit>{_CURRENCY}) ?(?P<number>{IN_FIGURES}{SCALE}?)(?<![元圆]\d)"),
            ("amount", rf"(?P<number>{_NUMBER}) ?(?P<unit>{_CURRENCY})整?{_MONEY_ECHO}?"),
            ("period", rf"(?<!第)\(?(?P<number>{_NUMBER}){_ECHO}?\)?[ -]{{0,2}}{_FILLER}(?P<unit>{_UNIT})(?![a-z])"),
            ("period", rf"\b(?<!once )(?<!twice )(?<!times )(?<!\d )(?P<number>an?) {_FILLER}(?P<unit>{_UNIT})\b"),
            ("period", r"\bnet[ -]?(?P<number>\d{1,3})\b"),
            (
                "count",
                (
                    rf"(?<![a-z\d]-)(?P<number>{_NUMBER}){_ECHO}?(?![\d)]|-\d|\.\d|st\b|nd\b|rd\b|th\b)"
                    r"(?=[ -]?(?P<thing>[a-z]+)?)"
                ),
            ),
        ]
    )
]
# Numbers that name a thing and do not measure it.
_NAMES = re.compile(
    r"(?:\b(?:(?:sub-?)?(?:section|clause|article|paragraph)|schedule|exhibit|annex|appendix|page|step|no\.|number|item|"
    r"version|suite|phase|tier|rule|part|amendment|iso|soc)s?|§+|#) ?\d[\d.]*(?:\(\w{1,4}\))*"
    r"(?:(?:,| and| or| to|, and) \d+(?:\.\d+)*(?:\(\w{1,4}\))*(?![\d,%]| (?:day|month|year|business|unit)))*"
    r"|(?:^|(?<=[.;:] ))\d{1,2}(?:(?:\.\d{1,2})+\.?|\.)(?= (?-i:[A-Z(\"“]))|第[^，。\s]{1,8}?[条條款章项]"
    r"|\b(?:any|no|each|every|the|either|which|that|this|only) one\b(?![ -](?:\(|hundred|year|month|week|day))"
    r"|\bone(?:[- ](?:of|another|party|side|or more|time|off|sided|way)\b)|\b\d\d?:\d\d(?: ?[ap]\.?m\b)?|"
    r"24[/x]7|\b50[/-]50\b",
    re.IGNORECASE | re.MULTILINE,
)


@lru_cache(maxsize=4096)
def find_quantities(text: str) -> tuple[Quantity, ...]:
    """In the order they stand."""
    taken = bytearray(len(text))
    for name in _NAMES.finditer(text):
        taken[name.start() : name.end()] = b"\1" * len(name[0])
    found: list[Quantity] = []
    for quantity in _candidates(text):
        if not any(taken[quantity.start : quantity.end]):
            taken[quantity.start : quantity.end] = b"\1" * (quantity.end - quantity.start)
            found.append(replace(quantity, text=text[quantity.start : quantity.end]))
    return tuple(sorted(found, key=lambda quantity: quantity.start))


def _candidates(text: str) -> Iterator[Quantity]:
    for start, end, readings in find_dates(text):
        yield Quantity("date", None, dates=readings, start=start, end=end)
    for kind, form in _FORMS:
        for match in form.finditer(text):
            parts = match.groupdict()
            value = _value(parts)
            if kind != "count" or (value is not None and not re.match(IN_CHINESE, parts["number"])):
                # A bracket belongs to the quantity only if it closes inside it.
                start = match.start() + (match[0].startswith("(") and ")" not in match[0])
                yield Quantity(kind, value, _unit(kind, parts), start=start, end=match.end())


def _value(parts: dict[str, str]) -> Decimal | None:
    written = [text for text in (parts["number"], parts.get("echo")) if text]
    if any(re.fullmatch(_BLANK, text, re.IGNORECASE) for text in written):
        return None
    values = [Decimal(1) if text.lower() in ("a", "an") else value_of(text) for text in written]
    per = {"千": 10, "万": 100, "c": 100}.get((parts.get("per") or " ")[0].lower(), 1)
    if abs(values[0] / per - values[-1] / (per if len(values) == 1 else 1)) > Decimal("0.01"):
        return None  # "thirty (60) days" is for a lawyer to settle
    return values[0] / per if per > 1 else values[-1]


def _unit(kind: Kind, parts: dict[str, str]) -> str:
    if kind == "amount":
        named = [_named(_CURRENCIES, text) for name in ("after", "echo_currency", "unit") if (text := parts.get(name))]
        return next((currency for currency in named if currency != "$"), "$")
    if kind == "period":
        return _named(_TIME_UNITS, parts.get("unit") or "days")
    return (parts.get("thing") or "").lower()


def _named(table: dict[str, str], text: str) -> str:
    return next(name for name, pattern in table.items() if re.fullmatch(pattern, text.strip(), re.IGNORECASE))
