"""Tables whose rows stand for ranges of dates or figures, and the rows that a claim's date or figure falls in."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from itertools import groupby

from dateutil.relativedelta import relativedelta

from ..text.clauses import Clause
from ..text.words import keywords, stems
from ..values.dates import NO_YEAR, spell
from ..values.quantities import find_quantities
from ..values.ranges import ENDLESS, NUMBERED, Range, asked_in, range_of

_LONGEST_LINE = 400
_MONEY = r"(?i)\b(?:pay\w*|paid|costs?|owed?|due|how much|charged?)\b"
_GENERAL = {"year", "month", "annual", "per", "period", "leas", "term", "date", "$", "%"}
_CONDITION = r"(?i)\b(?:if|when|where|for|at|with|after)\b"


@dataclass(frozen=True)
class Cell:
    heading: str
    text: str

    def __str__(self) -> str:
        return f"{self.heading}: {self.text}" if self.heading else self.text


@dataclass(frozen=True)
class Row:
    clause: Clause
    line: str
    keys: tuple[Cell, ...]  # the cells that say when the row applies
    values: tuple[Cell, ...]
    covers: Range

    @property
    def label(self) -> str:
        key = self.keys[-1] if len(self.keys) == 1 else Cell("", " to ".join(cell.text for cell in self.keys))
        is_bare = key.heading and not re.search(r"[A-Za-z%$£€]{3}|[%$£€/]", key.text)
        return f"{key.heading} {key.text}" if is_bare else key.text


@dataclass(frozen=True)
class Table:
    rows: tuple[Row, ...]
    lead_in: str = ""


@dataclass(frozen=True)
class Hit:
    row: Row
    asked: str
    sentence: str


def find_tables(clauses: Sequence[Clause], days: bool = False) -> list[Table]:
    """A table is one clause to a row, or lines within one clause. A row with two ranges is in two tables.

    With `days`, a row may also stand for a single day, as an instalment does.
    """
    lines = [line for clause in clauses for line in _lines(clause)]
    tables, lead_in = [], ""
    for has_cells, run in groupby(lines, key=lambda line: bool(line[2])):
        own = list(run)
        if has_cells:
            tables += [Table(rows, lead_in) for rows in _keyed(own, days)]
        lead_in = " ".join(line for _, line, _ in own[-3:])[-_LONGEST_LINE:]
    return tables


def rows_of(clause: Clause) -> list[Row]:
    """The ways to read a clause's last line as a row, without the rest of its table."""
    line = [(clause, "", []), *_lines(clause)][-1]
    day_first = _day_first(line[1])
    return [] if day_first is None else list(_readings(*line, day_first))


def _day_first(text: str) -> bool | None:
    """None where the dates are all like 1/7/2027, and nothing says which number is the month."""
    written = [(int(first), int(second)) for first, second in re.findall(r"\b(\d\d?)[/.](\d\d?)[/.]\d\d", text)]
    if written and all(max(pair) <= 12 for pair in written) and any(first != second for first, second in written):
        return None
    return any(first > 12 for first, _ in written)


def _lines(clause: Clause) -> Iterator[tuple[Clause, str, list[Cell]]]:
    headings: list[str] = []
    for line in clause.quote.split("\n"):
        if re.fullmatch(r"[-|: ]+", line):
            continue
        texts = [text.strip() for text in re.split(r"\t|\|", line.strip("| "))]
        if len(texts) == 1:  # a list: "Year 2: $900"
            parts = re.fullmatch(
                r"(?:\(?\w{1,3}[).] |[•-] )?(.{4,70}?)(?::| [-–—]|,)? ((?:[A-Z]{0,3}[$£€]|(?<=: )\d).{0,80})", line
            )
            texts = list(parts.groups()) if parts and not re.search(r"\b(?:shall|will|is)\b", line) else texts
        if len(texts) < 2 or len(line) > _LONGEST_LINE or not re.search(r"\d", line):
            headings = [text.strip(":- ") for text in texts]
            yield clause, line, []
        elif "|" in line and len(headings) == len(texts):
            yield clause, line, [Cell(*pair) for pair in zip(headings, texts, strict=True)]
        else:
            yield clause, line, [Cell(*text.partition(": ")[::2]) if ": " in text else Cell("", text) for text in texts]


def _keyed(lines: list[tuple[Clause, str, list[Cell]]], days: bool) -> Iterator[tuple[Row, ...]]:
    day_first = _day_first(" ".join(line for _, line, _ in lines))
    if len(lines) < 2 or day_first is None:
        return
    rows = [row for line in lines for row in _readings(*line, day_first)]
    if days and all(row.covers.kind != "date" for row in rows):
        rows += [row for line in lines for row in _on_a_day(*line, day_first)]
    for kind in dict.fromkeys(row.covers.kind for row in rows):
        own = list({(id(row.clause), row.line): row for row in reversed(rows) if row.covers.kind == kind}.values())[
            ::-1
        ]
        if len(own) > 1:
            yield tuple(_closed(row, own) for row in own)


def _readings(clause: Clause, line: str, cells: list[Cell], day_first: bool) -> Iterator[Row]:
    keys: list[tuple[Cell, ...]] = [(cell,) for cell in cells[:-1][:3]]
    for index, cell in enumerate(cells[1:-1][:3]):
        if re.match(r"(?i)(?:\w+ )?(?:to|through|until|end|ending|expiry|max|maximum)\b", cell.heading):
            keys[index : index + 2] = [(cells[index], cell)] * 2
    for key in dict.fromkeys(keys):
        label = str(key[0]) if len(key) == 1 else f"{key[0]} to {key[1].text}"
        if covers := range_of(label, day_first):
            yield Row(clause, line, key, tuple(cells[cells.index(key[-1]) + 1 :]), covers)


def _on_a_day(clause: Clause, line: str, cells: list[Cell], day_first: bool) -> Iterator[Row]:
    for at, cell in enumerate(cells[:-1][:3]):
        for one in find_quantities(cell.text)[:1]:
            if one.dates and one.text == cell.text and (day := one.dates[-day_first][1]).year != NO_YEAR:
                number = Decimal(day.toordinal())
                yield Row(clause, line, (cell,), tuple(cells[at + 1 :]), Range("date", number, number))


def _closed(row: Row, rows: list[Row]) -> Row:
    """Among steps such as "from 2027" and "from 2028", or "below 99%" and "below 95%", each stops at the next."""
    low, high = row.covers.low, row.covers.high
    hair = Decimal(1) if row.covers.kind in ("date", "months") else Decimal("1e-9")
    if high == ENDLESS:
        high = min((other.covers.low - hair for other in rows if other.covers.low > low), default=high)
    elif low == -ENDLESS:
        low = max((other.covers.high + hair for other in rows if other.covers.high < high), default=low)
    return replace(row, covers=replace(row.covers, low=low, high=high))


def look_up(claim: str, table: Table, start: date | None = None) -> list[Hit]:
    """`start` is the day from which the table's years and months are counted, if that is known."""
    kind, hits = table.rows[0].covers.kind, dict[Row, Hit]()
    for asked in asked_in(claim):
        subject = asked.text[0].upper() + asked.text[1:]
        if kind == "months" and asked.kind == "date" and start and asked.low >= start.toordinal():
            asked = replace(asked, kind=kind, low=_month(start, asked.low), high=_month(start, asked.high))
            subject += f", counting from {spell(start)},"
        if asked.kind != kind or (kind not in ("date", "months") and _is_a_value(claim, asked, table)):
            continue
        for row in (row for row in table.rows if row.covers.meets(asked)):
            words = subject if row.covers.holds(asked) else f"Part of {asked.text}{subject[len(asked.text) :]}"
            hits.setdefault(row, Hit(row, asked.text, f"{words} falls within {_spoken(row)}."))
    return list(hits.values())


def _spoken(row: Row) -> str:
    is_plain = row.covers.kind in ("date", "months") and not re.match(r"(?i)from|until|commenc|through", row.label)
    is_start = row.covers.kind == "date" and sum(one.kind == "date" for one in find_quantities(row.label)) == 1
    return row.label if is_plain and not is_start else f'the row for "{row.label}"'


def _month(start: date, day: Decimal) -> Decimal:
    since = relativedelta(date.fromordinal(int(day)), start)
    return Decimal(since.years * 12 + since.months + 1)


def _words(cells: Iterator[Cell]) -> set[str]:
    return {word for cell in cells for word in keywords(str(cell)) if not word.isdigit()} - _GENERAL


def is_about(claim: str, table: Table) -> bool:
    """A date in a claim about something else is no reason to cite the rent table."""
    own = _words(cell for row in table.rows for cell in row.values)
    if table.rows[0].covers.kind not in ("date", "months"):
        own |= _words(cell for row in table.rows for cell in row.keys) - {"less", "than", "more", "least", "but"}
    if not any(cell.heading for cell in table.rows[0].values) or own <= {"amount", "rate", "sum", "total"}:
        own |= {word for word in keywords(table.lead_in) if not word.isdigit()} - _GENERAL
    is_money = re.search(_MONEY, claim) and any(re.search("[$£€¥]", row.line) for row in table.rows)
    return bool(own & keywords(NUMBERED.sub("", claim)) or is_money)


def _is_a_value(claim: str, asked: Range, table: Table) -> bool:
    """Whether the figure is what the claim says a row gives, as in "the credit is 20%", and not what picks the row."""
    is_asserted = re.search(rf"\b(?:is|are|be) {re.escape(asked.text)}[.?]?$", claim)
    if is_asserted and not re.search(_CONDITION, claim):  # "the target is 99.99%" looks nothing up
        return True
    cells = [cell for row in table.rows for cell in row.values]
    given = [one.value for cell in cells for one in find_quantities(cell.text) if asked.kind in (one.kind, one.unit)]
    if not given:
        return False
    keys, values = _words(cell for row in table.rows for cell in row.keys), _words(iter(cells))
    before = re.split(rf"{_CONDITION}|[,;%]", claim[: asked.start])[-1]
    after = re.split(
        rf"{_CONDITION}|[,;]|\b(?:is|gives?|earns?|means|the|an?|we|then)\b", claim[asked.start + len(asked.text) :]
    )[0]
    for word in [*stems(after)[:2], *reversed(stems(before))]:
        if (word in keys) != (word in values):
            return word in values
    return asked.low in given
