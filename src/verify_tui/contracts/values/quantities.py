"""Finding amounts, percentages, periods, dates and counts in a text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache

from . import quantity_wording as words
from .dates import DateRange, find_dates, spell
from .numbers import IN_CHINESE, IN_FIGURES, SCALE, plain, value_of
from .quantity_wording import Kind as Kind


@dataclass(frozen=True)
class Quantity:
    kind: Kind
    value: Decimal | None  # None for a date, and for a value that is blank, a range or open to two readings
    unit: str = ""  # a currency ("$" if it does not say whose dollars), a unit of time, or the thing counted
    dates: tuple[DateRange, ...] = ()
    text: str = ""  # as written
    start: int = 0
    end: int = 0
    in_words: Decimal | None = None  # what the words say, where the figures beside them disagree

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


@lru_cache(maxsize=4096)
def find_quantities(text: str) -> tuple[Quantity, ...]:
    """In the order they stand."""
    taken = bytearray(len(text))
    for name in words.NAMES.finditer(text):
        taken[name.start() : name.end()] = b"\1" * len(name[0])
    found: list[Quantity] = []
    for quantity in _candidates(text, taken):
        if not any(taken[quantity.start : quantity.end]):
            taken[quantity.start : quantity.end] = b"\1" * (quantity.end - quantity.start)
            found.append(quantity)
    whole: list[Quantity] = []
    for quantity in sorted(found, key=lambda quantity: quantity.start):
        if whole and (joined := _joined(text, whole[-1], quantity) or _restated(text, whole[-1], quantity)):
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
    ranges = words.MAY_HOLD_RANGE.search(text)  # one scan that spares most texts several
    for kind, form in words.FORMS:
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
            yield Quantity(kind, value, unit, start=start, end=end, in_words=_disputed(parts))


def _is_range(low: str, high: str) -> bool:
    """A range rises, which "$500 to three people" and "from $500,000 to $1 million" as written do not."""
    if any(re.fullmatch(words.BLANK, end, re.IGNORECASE) for end in (low, high)):
        return False
    if figures := re.match(IN_FIGURES, high):
        high = high if re.search(rf"{SCALE}$", low, re.IGNORECASE) else figures[0]
    return value_of(low) < value_of(high)


def _whole_span(match: re.Match[str], start: int, end: int, taken: bytearray) -> tuple[int, int]:
    """Wider than the match if a digit group or a scale word, which nothing else has taken, touches its number."""
    text = match.string
    if start == match.start("number"):
        forms = (
            [words.MORE_BEFORE, words.GROUPS_BEFORE]
            if re.match(r"\d{3}(?!\d|,\d{3})", match["number"])
            else [words.MORE_BEFORE]
        )
        for form in forms:
            if (more := form.search(text, max(start - words.REACH, 0), start)) and not any(taken[more.start() : start]):
                start = more.start()
        start -= text[start - 1 : start + 1] in ("数十", "几十")
    ends_in_number = end == match.end("number") or "thing" in match.re.groupindex
    if (
        ends_in_number
        and (more := words.MORE_AFTER.match(text, end, end + words.REACH))
        and not any(taken[end : more.end()])
    ):
        end = more.end()
    return start, end


def _is_ambiguous(kind: Kind, number: str, unit: str) -> bool:
    """10.000 is ten thousand in much of the world, though $1.125 and 5.250% are plain."""
    if kind != "percentage" and re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", number):
        return number.endswith("0") or unit in ("EUR", "BRL", "CHF")
    return unit == "other dollars"


def _joined(text: str, first: Quantity, second: Quantity) -> Quantity | None:
    """One period written in two units: "two years and six months"."""
    if not first.kind == second.kind == "period" or words.OWN_PERIOD.match(text, second.end):
        return None
    gap, order = text[first.end : second.start].lower(), list(words.TIME_UNITS)
    size = words.SMALLER.get((first.unit, second.unit))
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


def _restated(text: str, first: Quantity, second: Quantity) -> Quantity | None:
    """One sum in both words and figures: "£500 (say five hundred pounds)". Unknown if they disagree."""
    spelt, figure = sorted((first, second), key=lambda one: _has_figures(text[one.start : one.end]))
    if _has_figures(text[spelt.start : spelt.end]) or not _has_figures(text[figure.start : figure.end]):
        return None
    gap, close = words.RESTATES.fullmatch(text, first.end, second.start), words.RESTATED.match(text, second.end)
    if not (gap and close and figure.kind == "amount" and spelt.kind in ("amount", "count") and spelt.value):
        return None
    if spelt.kind == "amount" and "$" not in (spelt.unit, figure.unit) and spelt.unit != figure.unit:
        return None  # the same sum in another currency
    agree = figure.value is not None and spelt.value in (figure.value, int(figure.value))
    return replace(
        figure,
        value=figure.value if agree else None,
        unit=spelt.unit if spelt.kind == "amount" and figure.unit == "$" else figure.unit,
        start=first.start,
        end=close.end(),
        in_words=None if agree else spelt.value,
    )


def _has_figures(text: str) -> bool:
    return bool(re.search(r"\d", re.sub(r"\w\w/100", "", text)))


def _disputed(parts: dict[str, str]) -> Decimal | None:
    """The value of the words, where the figures in the same phrase give another."""
    written = [text for text in (parts["number"], parts.get("echo")) if text]
    if len(written) < 2 or _value(parts) is not None or any(re.fullmatch(words.BLANK, one, re.I) for one in written):
        return None
    spelt = [one for one in written if not _has_figures(one)]
    return value_of(spelt[0]) if len(spelt) == 1 and not parts.get("per") else None


def _value(parts: dict[str, str]) -> Decimal | None:
    written = [text for text in (parts["number"], parts.get("echo")) if text]
    if any(re.fullmatch(words.BLANK, text, re.IGNORECASE) for text in written):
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
        named = [_named(words.CURRENCIES, text) for text in sorted(written, key=lambda text: text in ("元", "圆"))]
        return next((currency for currency in named if currency != "$"), "$")
    if kind == "period":
        return "month" if parts.get("unit") == "月" else _named(words.TIME_UNITS, parts.get("unit") or "days")
    return (parts.get("thing") or "").lower()


def _named(table: dict[str, str], text: str) -> str:
    return next(name for name, pattern in table.items() if re.fullmatch(pattern, text.strip(), re.IGNORECASE))
