"""Finding amounts, percentages, periods, dates and counts in a text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache
from typing import Literal

from .dates import DateRange, find_dates, spell
from .numbers import IN_CHINESE, IN_FIGURES, IN_WORDS, SCALE, SCALE_WORD, plain, value_of

Kind = Literal["amount", "percentage", "period", "date", "count"]


@dataclass(frozen=True)
class Quantity:
    kind: Kind
    value: Decimal | None  # None for a date, and for a value that is blank, a range or open to two readings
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
    "CAD": r"C\$|(?:CA|CDN|CAN) ?\$|CAD ?\$?|Canadian dollars?",
    "AUD": r"AU?\$|AUD ?\$?|Australian dollars?",
    "SGD": r"SG?\$|SGD ?\$?|Singapore dollars?",
    "NZD": r"NZ ?\$|NZD ?\$?|(?:New Zealand|NZ) dollars?",
    "TWD": r"NT ?\$|(?:NTD|TWD) ?\$?|(?:New Taiwan|Taiwan|NT) dollars?|新?[台臺][币幣]",
    "MXN": r"ME?X ?\$|MXN ?\$?|Mexican pesos?",
    "BRL": r"R\$|BRL ?\$?|(?:Brazilian )?reais",
    "EUR": r"€|EUR|euros?|欧元",
    "GBP": r"£|GBP|pounds? sterling|英镑",
    "JPY": r"JPY|(?:Japanese )?yen|日元",
    "CNY": r"RMB ?[¥￥]?|CNY|[¥￥]|renminbi|yuan|人民[币幣](?:[（(]?大写[）)]?[:：]?)? ?[¥￥]?|元|圆",
    "CHF": r"CHF|Swiss francs?",
    "INR": r"₹|INR|Rs\.?|rupees?",
    "other dollars": r"(?-i:[A-Z]{1,3})\$",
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
# A run is tried once, from its first mark, so that a long rule takes linear time.
_BLANK = (
    r"\[[ *•●_.#xX]{0,12}\]|\[(?:redacted|omitted|TBD|insert)[^\]]{0,30}\]|(?<!\*)\*{2,}+|(?<!_)_{2,}+"
    r"|\{\{?[^{}]{1,40}\}\}?"
)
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
_HALF = rf"(?P<half>半(?![年个個天])| and (?:a|one)[- ]half\b(?![- ](?:of|an?|times|per ?cent|{_UNIT})\b))"
_BRACKET = r"(?: ?\([^()]{1,20}\))?"
_DASH = "(?!(?<=[a-z])-[a-z]) ?[-–—~～至到] ?"  # not the hyphen of forty-five
_LOW = rf"(?P<between>between )?(?P<low>{_NUMBER})"
_TO = rf"(?:{_DASH}|-? (?:to|or|through) |-to-|(?(between) and |(?!)))"
_RANGE = rf"{_LOW}{_BRACKET}{_TO}(?P<number>{_NUMBER}){_BRACKET}"
_MAY_HOLD_RANGE = re.compile(rf"(?:{_NUMBER})[%％]?{_BRACKET}(?:{_DASH}|[- ]+(?:to|or|through|and)\b)", re.IGNORECASE)
# What may touch a number and be more of it.
_PIECE = r"[\d十百千佰仟万萬亿億]"
_MORE_BEFORE = re.compile(rf"(?:{_PIECE}[.,'’/点點多余零]?)+$|(?:[\d.]+ )?\b{SCALE_WORD} (?:and )?$", re.IGNORECASE)
_GROUPS_BEFORE = re.compile(r"(?<![\w.,])\d{1,3}(?:\s\d{3})*\s$")
_MORE_AFTER = re.compile(
    rf"(?:[.,'’]?\d+|(?<=\d)\s\d{{3}}(?![\d%]|,\d{{3}})|[多余]?[万萬亿億]|(?<=[万萬亿億\d])[一二三四五六七八九]?[十百千](?![克米瓦分])"
    rf"|[ -]?{SCALE_WORD})+",
    re.IGNORECASE,
)
_REACH = 40  # how far back the rest of a number is looked for
_SMALLER = {("year", "month"): 12, ("week", "day"): 7, ("hour", "minute"): 60, ("minute", "second"): 60}
_OWN_PERIOD = re.compile(r"(?i)['’]?s?,? (?:of )?(?:(?:prior|advance|written) )*(?:notice|respectively)")

_FORMS: list[tuple[Kind, re.Pattern[str]]] = [
    (kind, re.compile(form, re.IGNORECASE))
    for kind, form in list[tuple[Kind, str]](
        [
            (
                "percentage",
                rf"{_LOW}(?:[%％](?={_DASH}))?{_BRACKET}{_TO}(?P<number>{_NUMBER}){_BRACKET}{_PERCENT}{_BRACKET}",
            ),
            ("percentage", rf"(?P<per>[百千万])分之(?P<number>{IN_CHINESE}|{IN_FIGURES})"),
            ("percentage", rf"(?P<number>{_NUMBER}){_PERCENT}{_ECHO}?"),
            ("percentage", rf"(?P<number>{_NUMBER}){_ECHO}(?:{_PERCENT}|(?<=%\)))"),
            (  # "from $10 to $20" may be a change, and each end is whole, but "$10 to $20 million" shares its scale
                "amount",
                (
                    rf"(?P<between>between )?(?P<unit>{_CURRENCY}) ?(?P<low>{_NUMBER})"
                    rf"(?:{_DASH}{_CURRENCY} ?|{_TO}(?:{_CURRENCY} ?(?={IN_FIGURES}{SCALE}))?)(?P<number>{_NUMBER})"
                ),
            ),
            ("amount", rf"{_RANGE} ?(?P<unit>{_CURRENCY})(?! ?\d)"),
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
            ("period", rf"(?<!第){_RANGE}[ -]?{_FILLER}(?P<unit>{_UNIT})(?![a-z])"),
            ("period", rf"(?P<number>{_NUMBER})[个個](?P<half>半)(?P<unit>月|小时)"),
            (
                "period",
                rf"(?<!第)\(?(?P<number>{_NUMBER}){_ECHO}?\)?[ -]{{0,2}}{_FILLER}(?P<unit>{_UNIT})(?![a-z]){_HALF}?",
            ),
            (
                "period",
                rf"\b(?<!once )(?<!twice )(?<!times )(?<!\d )(?P<number>an?) {_FILLER}(?P<unit>{_UNIT})\b{_HALF}?",
            ),
            ("period", r"\bnet[ -]?(?P<number>\d{1,3})\b"),
            ("count", rf"(?<![a-z\d]-){_LOW}{_BRACKET}(?!{_DASH}){_TO}(?P<number>{_NUMBER}){_BRACKET}(?= [a-z])"),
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
    for quantity in _candidates(text, taken):
        if not any(taken[quantity.start : quantity.end]):
            taken[quantity.start : quantity.end] = b"\1" * (quantity.end - quantity.start)
            found.append(quantity)
    whole: list[Quantity] = []
    for quantity in sorted(found, key=lambda quantity: quantity.start):
        if whole and (joined := _joined(text, whole[-1], quantity)):
            whole[-1] = joined
        else:
            whole.append(quantity)
    return tuple(replace(quantity, text=text[quantity.start : quantity.end]) for quantity in whole)


def _candidates(text: str, taken: bytearray) -> Iterator[Quantity]:
    """The likelier readings first. A bare year comes after sums of money: "a fee of 2000 USD"."""
    dates = [Quantity("date", None, dates=readings, start=start, end=end) for start, end, readings in find_dates(text)]
    yield from (date for date in dates if not text[date.start : date.end].isdigit())
    yield from _measures(text, taken, "percentage", "amount")
    yield from dates
    yield from _measures(text, taken, "period", "count")


def _measures(text: str, taken: bytearray, *kinds: Kind) -> Iterator[Quantity]:
    ranges = _MAY_HOLD_RANGE.search(text)  # one scan that spares most texts several
    for kind, form in _FORMS:
        for match in form.finditer(text) if kind in kinds and (ranges or "low" not in form.groupindex) else ():
            parts = match.groupdict()
            value, unit = _value(parts), _unit(kind, parts)
            if kind == "count" and (value is None or re.fullmatch(rf"{IN_CHINESE}|\d+ ?[bB]", parts["number"])):
                continue
            if parts.get("low") and not _is_range(parts["low"], parts["number"]):
                continue
            if value is not None and parts.get("half"):
                value += Decimal("0.5")
                value, unit = (value * 12, "month") if unit == "year" else (value, unit)
            # A bracket belongs to the quantity only if it closes inside it.
            span = match.start() + (match[0].startswith("(") and ")" not in match[0]), match.end()
            start, end = _whole_span(match, *span, taken)
            if parts.get("low") or (start, end) != span or _is_ambiguous(kind, parts["number"], unit):
                value = None
            yield Quantity(kind, value, unit, start=start, end=end)


def _is_range(low: str, high: str) -> bool:
    """A range rises, which "$500 to three people" and "from $500,000 to $1 million" as written do not."""
    if any(re.fullmatch(_BLANK, end, re.IGNORECASE) for end in (low, high)):
        return False
    if figures := re.match(IN_FIGURES, high):
        high = high if re.search(rf"{SCALE}$", low, re.IGNORECASE) else figures[0]
    return value_of(low) < value_of(high)


def _whole_span(match: re.Match[str], start: int, end: int, taken: bytearray) -> tuple[int, int]:
    """Wider than the match if a digit group or a scale word, which nothing else has taken, touches its number."""
    text = match.string
    if start == match.start("number"):
        forms = [_MORE_BEFORE, _GROUPS_BEFORE] if re.match(r"\d{3}(?!\d|,\d{3})", match["number"]) else [_MORE_BEFORE]
        for form in forms:
            if (more := form.search(text, max(start - _REACH, 0), start)) and not any(taken[more.start() : start]):
                start = more.start()
        start -= text[start - 1 : start + 1] in ("数十", "几十")
    ends_in_number = end == match.end("number") or "thing" in match.re.groupindex
    if ends_in_number and (more := _MORE_AFTER.match(text, end, end + _REACH)) and not any(taken[end : more.end()]):
        end = more.end()
    return start, end


def _is_ambiguous(kind: Kind, number: str, unit: str) -> bool:
    """10.000 is ten thousand in much of the world, though $1.125 and 5.250% are plain."""
    if kind != "percentage" and re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", number):
        return number.endswith("0") or unit in ("EUR", "BRL", "CHF")
    return unit == "other dollars"


def _joined(text: str, first: Quantity, second: Quantity) -> Quantity | None:
    """One period written in two units: "two years and six months"."""
    if not first.kind == second.kind == "period" or _OWN_PERIOD.match(text, second.end):
        return None
    gap, order = text[first.end : second.start].lower(), list(_TIME_UNITS)
    size = _SMALLER.get((first.unit, second.unit))
    joins = gap in (" and ", ", and ", " plus ", "", "零", "又") or (
        size and gap in (" ", ", ") and text[second.start] != "("
    )
    is_adjective = (
        re.search(r"-[a-z]+[^s]$", text[second.start : second.end]) and "-" not in text[first.start : first.end]
    )
    if not joins or is_adjective or order.index(first.unit) <= order.index(second.unit):
        return None
    if text[max(first.start - 8, 0) : first.start].lower() == "between ":
        return None
    if size and gap != ", " and first.value is not None and second.value is not None and second.value < size:
        return replace(second, value=first.value * size + second.value, start=first.start)
    return replace(second, value=None, start=first.start)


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
        written = [text for name in ("after", "echo_currency", "unit") if (text := parts.get(name))]
        # 元 closes a sum in any currency: 港币100元.
        named = [_named(_CURRENCIES, text) for text in sorted(written, key=lambda text: text in ("元", "圆"))]
        return next((currency for currency in named if currency != "$"), "$")
    if kind == "period":
        return "month" if parts.get("unit") == "月" else _named(_TIME_UNITS, parts.get("unit") or "days")
    return (parts.get("thing") or "").lower()


def _named(table: dict[str, str], text: str) -> str:
    return next(name for name, pattern in table.items() if re.fullmatch(pattern, text.strip(), re.IGNORECASE))
