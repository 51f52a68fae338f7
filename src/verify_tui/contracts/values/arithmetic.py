"""Arithmetic on quantities, in decimals. Nothing here is passed to eval."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from decimal import Decimal
from itertools import islice, permutations

from dateutil.relativedelta import relativedelta

from .comparison import same
from .dates import NO_YEAR
from .quantities import Quantity, find_quantities

_OPERATORS = {
    "*": r"[×*]|\bx\b|\btimes\b|multiplied by",
    "/": r"÷| / |divided by",
    "+": r"\+|\bplus\b",
    "-": r"−| - |\bminus\b|\bless\b(?! than)",
    "=": r"=|\bequals?\b|\bis\b|comes to|\bgives\b|\bmakes\b|\btotals?\b",
}
_MAX_OPERANDS = 9


def magnitude(quantity: Quantity) -> Decimal:
    assert quantity.value is not None
    return quantity.value / 100 if quantity.kind == "percentage" else quantity.value


def matches(value: Decimal, quantity: Quantity) -> bool:
    """Whether a quantity states this value, to the cent or to the precision that it is written with."""
    assert quantity.value is not None
    written = value * 100 if quantity.kind == "percentage" else value
    places = max(-int(quantity.value.as_tuple().exponent), 0)
    return abs(written - quantity.value) <= Decimal(5).scaleb(-1 - (places or (0 if quantity.value > 50 else 2)))


def equations(text: str) -> Iterator[tuple[Decimal, Quantity]]:
    """For each sum that a text spells out, such as "3 × $40 = $120": what it comes to, and the result it states."""
    quantities = [quantity for quantity in find_quantities(text) if quantity.value is not None]
    operands: list[Quantity] = []
    operators: list[str] = []
    for previous, quantity in zip([None, *quantities], quantities, strict=False):
        operator = _operator(text[previous.end : quantity.start], previous) if previous else None
        units = {operand.unit for operand in (*operands, quantity) if operand.kind == "period"}
        if operator == "=" and operators and len(units) < 2:
            yield _evaluate([magnitude(operand) for operand in operands], operators), quantity
        if operator in (None, "="):
            operands, operators = [], []
        else:
            operators.append(operator or "")
        operands.append(quantity)


def _operator(between: str, previous: Quantity) -> str | None:
    if previous.kind == "percentage" and re.fullmatch(r" of (?:the )?", between):
        return "*"
    found = [name for name, pattern in _OPERATORS.items() if re.search(pattern, between)]
    return found[0] if len(found) == 1 and len(between) < 32 and not re.search(r"[,;()]|\band\b", between) else None


def _evaluate(values: list[Decimal], operators: list[str]) -> Decimal:
    terms = values[:1]
    for operator, value in zip(operators, values[1:], strict=True):
        if operator in "+-":
            terms.append(value if operator == "+" else -value)
        else:
            terms[-1] = terms[-1] * value if operator == "*" else terms[-1] / value if value else Decimal("Infinity")
    return sum(terms, Decimal(0))


def shifted(day: date, period: Quantity, direction: int = 1) -> date | None:
    """A date moved by a period of whole units."""
    if period.unit == "business day" and period.value and period.value < 1_000:
        days = (day + timedelta(direction * count) for count in range(1, 1_500))
        return next(islice((one for one in days if one.weekday() < 5), int(period.value) - 1, None), None)
    if period.value is None or period.value % 1 or period.unit not in ("day", "week", "month", "year"):
        return None
    try:
        return day + relativedelta(**{f"{period.unit}s": int(period.value) * direction})  # type: ignore[arg-type]
    except (OverflowError, ValueError):
        return None


def explain(result: Quantity, operands: Sequence[Quantity]) -> str | None:
    """A short calculation on these operands that gives the result, if there is one."""
    distinct = list({str(operand): operand for operand in operands if operand.known}.values())[:_MAX_OPERANDS]
    if result.kind == "date":
        return _explain_date(result, distinct)
    return next((working for value, working in _results(distinct, result) if matches(value, result)), None)


def _explain_date(result: Quantity, operands: list[Quantity]) -> str | None:
    days = [(operand.dates[0][0], str(operand)) for operand in operands if operand.dates]
    days = [(day, working) for day, working in days if day.year != NO_YEAR]
    for _ in range(2):
        days = [
            (moved, f"{working} {'+' if direction > 0 else '−'} {period}")
            for day, working in days
            for period in operands
            for direction in (1, -1)
            if period.kind == "period" and (moved := shifted(day, period, direction))
        ]
        for day, working in days:  # whether the first day counts is a matter of convention
            if any(first - timedelta(1) <= day <= last + timedelta(1) for first, last in result.dates):
                return working
    return None


def _results(operands: list[Quantity], result: Quantity) -> Iterator[tuple[Decimal, str]]:
    """What one or two operations can give, in the result's own unit."""
    alike = [(value, str(q)) for q in operands if (value := _in_unit_of(q, result)) is not None]
    factors = [(magnitude(q), str(q)) for q in operands if q.value and (q.kind != result.kind or q.kind == "count")]
    factors += [(q.value * 12, f"{q.value * 12} months") for q in operands if q.value and q.unit == "year"]
    factors += [(q.value / 12, f"{q}") for q in operands if q.value and q.unit == "month" and result.kind == "amount"]
    if result.kind == "amount":
        factors += [(Decimal(12), "12 months"), (Decimal(4), "4 quarters")]
    if result.kind in ("percentage", "count"):
        numbers = [q for q in operands if q.value]
        yield from (
            (magnitude(a) / magnitude(b), f"{a} ÷ {b}") for a, b in permutations(numbers, 2) if a.kind == b.kind
        )
        yield from ((1 - value, f"100% − {text}") for value, text in alike if result.kind == "percentage")

    def step(values: list[tuple[Decimal, str]]) -> Iterator[tuple[Decimal, str]]:
        for value, text in values:
            for other, other_text in alike:
                if other_text != text:
                    yield value + other, f"{text} + {other_text}"
                    yield abs(value - other), f"{text} − {other_text}"
            for factor, factor_text in factors:
                yield value * factor, f"{text} × {factor_text}"
                yield value / factor, f"{text} ÷ {factor_text}"

    once = list(step(alike))
    yield from once
    yield from ((value * 2, f"{text} + {text}") for value, text in alike)
    yield sum((value for value, _ in alike), Decimal(0)), " + ".join(text for _, text in alike)
    if result.kind == "amount":  # small numbers can be reached in two moves by chance
        yield from step([(value, f"({text})") for value, text in once])


def _in_unit_of(quantity: Quantity, result: Quantity) -> Decimal | None:
    if quantity.kind != result.kind or quantity.value is None:
        return None
    if quantity.kind != "period" or quantity.unit == result.unit:
        return magnitude(quantity)
    for ratio in (Decimal(12), Decimal(7), Decimal(24)):
        for value in (quantity.value * ratio, quantity.value / ratio):
            if same(quantity, Quantity("period", value, result.unit)):
                return value
    return None
