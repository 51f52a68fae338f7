"""Dates as people write them. Each is a set of ranges: "May 2014" is a month, and 01/02/2024 either of two days."""

import calendar
import re
from collections.abc import Iterator
from datetime import date

from .numbers import IN_CHINESE, SCALE_WORD, value_of

DateRange = tuple[date, date]

_MONTHS = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
]
ORDINALS = [
    "first",
    "second",
    "third",
    "fourth",
    "fifth",
    "sixth",
    "seventh",
    "eighth",
    "ninth",
    "tenth",
    "eleventh",
    "twelfth",
    "thirteenth",
    "fourteenth",
    "fifteenth",
    "sixteenth",
    "seventeenth",
    "eighteenth",
    "nineteenth",
    "twentieth",
]
ORDINALS += [f"twenty-{word}" for word in ORDINALS[:9]] + ["thirtieth", "thirty-first"]
_MONTH = "(?P<month>" + "|".join([*_MONTHS, "sept", *(name[:3] for name in _MONTHS)]) + r")\b\.?"
# Text from a PDF may have a space inside a raised ending: "20t h".
_DAY = rf"(?P<day>[0-3]?\d(?!\d)|{'|'.join(reversed(ORDINALS))})(?: ?(?:s ?t|n ?d|r ?d|t ?h)\b)?"
_YEAR = r"(?P<year>(?:19|20|21)\d\d)(?!\d|,\d{3})"
_ZH = rf"\d{{1,4}}|{IN_CHINESE}"
NO_YEAR = 4  # stands in where a day and month recur every year; a leap year, so that 29 February exists

_FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        rf"(?:\b|(?<=this)|(?<=the)){_DAY}['’]?(?: day)?(?: of)?[ -]{_MONTH} ?[,-]? ?{_YEAR}",
        rf"\b{_MONTH} (?:- |the )?{_DAY} ?,? ?{_YEAR}",
        rf"(?<![\d.]){_YEAR}[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?!\d)",
        rf"(?<![\d./])(?P<either>\d\d?)(?P<mark>[-/.])(?P<other>\d\d?)(?P=mark){_YEAR}",
        r"(?<![\d./])(?P<either>\d\d?)/(?P<other>\d\d?)/(?P<year>\d\d)(?![\d/])",
        r"(?<![\w./-])(?P<either>\d\d?)-(?P<other>\d\d?)-(?P<year>\d\d)(?![\w/-]| ?%| (?:day|split|basis))",
        rf"(?P<year>\d{{4}}|[二一][〇零九○].{{2}}) ?年 ?(?P<month>{_ZH}) ?月(?: ?(?P<day>{_ZH}) ?[日号號])?",
        rf"\b{_MONTH}(?: of|,)? {_YEAR}",
        rf"\b{_MONTH} {_DAY}(?![.,]\d| ?%| (?:day|month|year|week))",
        rf"(?<![\d.])\b{_DAY}(?: day)?(?: of)? (?!may\b(?-i:(?<=may))){_MONTH}",
        (
            r"(?:(?<=\bin )|(?<=\bof )|(?<=until )|(?<=\bby )|(?<=before )|(?<=after )|(?<=through )|"
            rf"(?<=year )){_YEAR}(?! ?[a-z]+s\b|[.,]\d| {SCALE_WORD})"
        ),
    )
]


def find_dates(text: str) -> Iterator[tuple[int, int, tuple[DateRange, ...]]]:
    """The start, end and readings of each date. Fuller forms come first, and a later one may overlap them."""
    for form in _FORMS:
        for match in form.finditer(text):
            if readings := _readings(match.groupdict()):
                yield match.start(), match.end(), readings


def spell(day: date) -> str:
    return f"{day.day} {_MONTHS[day.month - 1].title()}" + (f" {day.year}" if day.year != NO_YEAR else "")


def _readings(parts: dict[str, str | None]) -> tuple[DateRange, ...]:
    numbers = {name: _number(text.lower()) for name, text in parts.items() if text and name != "mark"}
    year = numbers.get("year", NO_YEAR)
    if len(parts.get("year") or "") == 2:
        year += 2000 if year < 70 else 1900
    if "either" in numbers:
        orders = dict.fromkeys([(numbers["either"], numbers["other"]), (numbers["other"], numbers["either"])])
        return tuple(reading for month, day in orders for reading in _range(year, month, day))
    return _range(year, numbers.get("month"), numbers.get("day"))


def _range(year: int, month: int | None, day: int | None) -> tuple[DateRange, ...]:
    try:
        if month is None:
            return ((date(year, 1, 1), date(year, 12, 31)),)
        if day is None:
            return ((date(year, month, 1), date(year, month, calendar.monthrange(year, month)[1])),)
        return ((date(year, month, day),) * 2,)
    except (ValueError, OverflowError):
        return ()


def _number(text: str) -> int:
    if text in ORDINALS:
        return ORDINALS.index(text) + 1
    for number, name in enumerate(_MONTHS, 1):
        if name.startswith(text):
            return number
    written = re.fullmatch(rf"\d+|{IN_CHINESE}", text.replace("○", "〇"))
    return int(value_of(written[0])) if written else 0
