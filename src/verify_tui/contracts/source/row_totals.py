"""The total of a table's column over some time: the rent for the first two years, the shares vested by a date."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal

from dateutil.relativedelta import relativedelta

from ..text.clauses import Clause
from ..text.words import keywords
from ..values.arithmetic import magnitude
from ..values.dates import NO_YEAR
from ..values.derivation import Derivation
from ..values.named import PERIODS
from ..values.quantities import Quantity, find_quantities
from ..values.ranges import ENDLESS, Range, asked_in
from ..values.totals import TOTALS
from .rows import Cell, Row, Table, find_tables, is_about

_FIRST = re.compile(r"(?i)\b(?:first|initial) $")
_UP_TO = re.compile(r"(?i)\b(?:by|through|up to) (?:the end of |and including )?$")
_SO_FAR = re.compile(rf"{TOTALS}|\bha(?:ve|s)\b.* \w+ed\b|\bha(?:ve|s)\b.* paid\b|cumulative")
_LEFT = re.compile(r"(?i)\b(?:remain\w*|outstanding|left|unpaid|unvested|balance|still|average|includ\w+|plus|with)\b")
_MOST_ROWS = 12


def total_of_rows(claim: str, clauses: Sequence[Clause]) -> Derivation | None:
    """None unless one table and one column fit the claim, and its rows cover the time exactly."""
    asked = _time_in(claim) if _SO_FAR.search(claim) and not _LEFT.search(claim) else None
    if not asked:
        return None
    tables = [one for one in find_tables(clauses, days=True) if one.rows[0].covers.kind == asked.kind]
    totals = [total for table in tables if is_about(claim, table) and (total := _total(claim, table, asked))]
    return totals[0] if len(totals) == 1 else None


def _time_in(claim: str) -> Range | None:
    for one in find_quantities(claim):
        if one.value and one.unit in ("month", "year") and (first := _FIRST.search(claim[: one.start])):
            months = one.value * (12 if one.unit == "year" else 1)
            return Range("months", Decimal(1), months, f"for the {claim[first.start() : one.end]}")
        if (by := _UP_TO.search(claim[: one.start])) and (day := _last_day(one)):
            return Range("date", -ENDLESS, Decimal(day.toordinal()), claim[by.start() : one.end])
    several = (one for one in asked_in(claim) if one.kind == "months" and 12 <= one.high - one.low < ENDLESS)
    return next((replace(one, text=f"for {one.text}") for one in several), None)


def _last_day(named: Quantity) -> date | None:
    if re.fullmatch(r"20\d\d", named.text):
        return date(int(named.text), 12, 31)
    return named.dates[0][1] if len(named.dates) == 1 and named.dates[0][1].year != NO_YEAR else None


def _total(claim: str, table: Table, asked: Range) -> Derivation | None:
    rows = [row for row in table.rows if row.covers.meets(asked)]
    lengths = [_months(row.covers, asked) for row in rows]
    is_covered = asked.kind == "date" or sum(filter(None, lengths)) == asked.high - asked.low + 1
    cells = [_cell(claim, row) for row in rows]
    if not 1 < len(rows) <= _MOST_ROWS or not is_covered:
        return None
    terms: list[tuple[Quantity, Decimal]] = []
    for row, cell, months in zip(rows, cells, lengths, strict=True):
        if not cell or not (times := _times(cell, months, asked.holds(row.covers))):
            return None
        terms.append((find_quantities(cell.text)[0], times))
    if len({(figure.kind, figure.unit) for figure, _ in terms}) > 1:
        return None
    first, what = terms[0][0], cells[0].heading.lower() if cells[0] and cells[0].heading else "amounts"
    return Derivation(
        f"The total of the {what} {asked.text}",
        Quantity(first.kind, sum((magnitude(figure) * times for figure, times in terms), Decimal(0)), first.unit),
        " + ".join(str(figure) if times == 1 else f"{times:f} × {figure}" for figure, times in terms),
        tuple(dict.fromkeys(row.clause for row in rows)),
        (f"The rows from {rows[0].label} to {rows[-1].label} apply as they stand, and nothing else counts.",),
    )


def _months(covers: Range, asked: Range) -> Decimal | None:
    """How many whole months of a row lie in the time asked about."""
    low, high = max(covers.low, asked.low), min(covers.high, asked.high)
    if covers.kind == "months" or low == -ENDLESS:
        return high - low + 1 if low > -ENDLESS else None
    length = relativedelta(date.fromordinal(int(high)) + timedelta(1), date.fromordinal(int(low)))
    return None if length.days else Decimal(length.years * 12 + length.months)


def _times(cell: Cell, months: Decimal | None, is_whole: bool) -> Decimal | None:
    """How often a row's figure counts. Part of a year's figure is left alone, as it need not accrue evenly."""
    if re.search(PERIODS["month"], str(cell), re.IGNORECASE):
        return months
    if re.search(PERIODS["year"], str(cell), re.IGNORECASE):
        return months / 12 if months and not months % 12 else None
    is_a_rate = re.search(r"(?i)\b(?:per|rate|hourly|daily|weekly|quarterly|price)\b|/", str(cell))
    # A bare figure beside several months may be for each of them or for all.
    return Decimal(1) if is_whole and not is_a_rate and months in (None, 1, 12) else None


def _cell(claim: str, row: Row) -> Cell | None:
    """The one figure of the row that the claim names best. The same rent by the month and by the year is one."""
    cells = list(_figures(row))
    named = [len(keywords(cell.heading) & keywords(claim) - keywords("year month total")) for cell in cells]
    best = [cell for cell, count in zip(cells, named, strict=True) if count == max(named)]
    subjects = {frozenset(keywords(cell.heading) - keywords("annual monthly yearly per month year")) for cell in best}
    return min(best, key=lambda cell: "month" not in cell.heading.lower()) if len(subjects) == 1 else None


def _figures(row: Row) -> Iterator[Cell]:
    for cell in row.values:
        found = find_quantities(cell.text)
        is_running = re.search(r"(?i)cumulative|balance|to date|outstanding|total|per sq|psf", cell.heading)
        if len(found) == 1 and found[0].kind in ("amount", "count") and found[0].value is not None and not is_running:
            yield cell
