"""Tables of spans or of log records. A broken row is named, and the rest are read."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from msgspec import ValidationError

from verify_tui.schema import RECORDS, LogRecord, PlainSpan, Telemetry

from .. import log_rows
from ..omissions import Omissions
from ..span_rows import SpanTable
from ..times import instant_ns
from . import elastic

MAX_TITLE_ROWS = 10
MAX_CELL = 16 * 1024**2
_SEPARATORS = ",;\t|"
_ELASTIC = "processor.event"
_HEAD = 64 * 1024
_INSTANT = re.compile(r"\d:\d\d:\d\d|\b1\d{9}")


def find_header(text: str) -> tuple[int, str] | None:
    """The number of lines above the header, and the separator, if the text is such a table."""
    lines = io.StringIO(text[:_HEAD], newline="")
    for above, line in islice(((at, line) for at, line in enumerate(lines) if line.strip()), MAX_TITLE_ROWS):
        if _INSTANT.search(line):  # a record, whose words may happen to be the names of columns
            continue
        for separator in _SEPARATORS:
            names = tuple(name.strip().strip('"') for name in line.split(separator))
            if _ELASTIC in names or SpanTable(names).holds_spans or (log_rows.is_log(names) and _is_dated(names, text)):
                return above, separator
    return None


def _is_dated(names: tuple[str, ...], text: str) -> bool:
    """A table of dates and notes in a contract has the same headings as a log, but no levels, ids or seconds."""
    fields = log_rows.fields_of(names)
    return "trace" in fields or ("time" in fields and bool(_INSTANT.search(text, 0, _HEAD)))


def read_table(text: str, omissions: Omissions) -> Telemetry:
    above, separator = find_header(text) or (0, ",")
    csv.field_size_limit(MAX_CELL)
    rows = _Rows(list(io.StringIO(text, newline="")), above, separator, omissions)
    if _ELASTIC in rows.header:
        return _read_elastic(rows, omissions)
    table = SpanTable(rows.header)
    if table.holds_spans and not {"body", "level"} <= rows.log_fields.keys():
        spans = [span for line, row in rows if (span := table.span(row, f"line {line}", omissions))]
        return Telemetry(omissions.name, "span-csv", spans, has_status=table.has_status)
    rows.free_text = rows.log_fields.get("body")
    logs = [log_rows.log_of(row, number, omissions) for number, (_, row) in enumerate(rows, 1)]
    return Telemetry(omissions.name, "log-csv", [], logs=logs)


def _read_elastic(rows: "_Rows", omissions: Omissions) -> Telemetry:
    found = []
    for line, row in rows:
        try:
            found.append(elastic.read_document({_ELASTIC: "span"} | elastic.fields_in_row(row), line, omissions))
        except ValidationError as error:
            omissions.add(f"a span is not valid, since {error}", RECORDS, f"line {line}")
    spans, logs = (
        [one for one in found if isinstance(one, PlainSpan)],
        [one for one in found if isinstance(one, LogRecord)],
    )
    return Telemetry(omissions.name, "elastic-apm", spans, logs=logs)


class _Rows:
    def __init__(self, lines: list[str], above: int, separator: str, omissions: Omissions) -> None:
        self._lines, self._first, self._separator, self._omissions = lines, above + 1, separator, omissions
        self.header = self._loosely(lines[above])
        self.log_fields = log_rows.fields_of(tuple(self.header))
        self.free_text: str | None = None  # the column that a broken row's surplus cells belong to
        self._width = max((at for at, name in enumerate(self.header, 1) if name), default=0)

    def __iter__(self) -> Iterator[tuple[int, dict[str, str]]]:
        """Each row with its line. After a broken one, reading starts again on the very next line."""
        at, lines = self._first, self._lines
        while at < len(lines):
            start = at
            rest = map(lines.__getitem__, range(start, len(lines)))
            reader = csv.reader(rest, delimiter=self._separator, strict=True)
            try:
                for raw in reader:
                    row, end = [cell.strip() for cell in raw], start + reader.line_num
                    if any(row) and row != self.header:  # tables that were joined end to end repeat the header
                        if not self._fits(row) or any(map(self._is_a_row, lines[at + 1 : end])):
                            break
                        yield at + 1, self._named(row)
                    at = end
            except csv.Error:
                pass
            if at < len(lines):
                self._omissions.add("a row has a stray quote, or too many or too few cells", RECORDS, f"line {at + 1}")
                if mended := self._mended(lines[at]):
                    yield at + 1, self._named(mended)
                at += 1

    def _fits(self, row: list[str]) -> bool:
        return len(row) >= self._width and not any(row[len(self.header) :])

    def _named(self, row: list[str]) -> dict[str, str]:
        return {name: cell for name, cell in zip(self.header, row, strict=False) if name}

    def _loosely(self, line: str) -> list[str]:
        try:
            return [cell.strip() for cell in next(csv.reader([line.rstrip("\r\n")], delimiter=self._separator), [])]
        except csv.Error:
            return []

    def _is_a_row(self, line: str) -> bool:
        """A quote that is never closed takes the rows after it into one cell."""
        row = self._loosely(line)
        return len(row) >= self._width and any(_INSTANT.search(cell) and instant_ns(cell) for cell in row)

    def _mended(self, line: str) -> list[str] | None:
        """The line on its own, if its cells can still be told apart."""
        if len(row := self._loosely(line)) == len(self.header):
            return row
        cells = line.rstrip("\r\n").split(self._separator)
        if not self.free_text or len(cells) < len(self.header):
            return None
        first = self.header.index(self.free_text)
        last = first + len(cells) - len(self.header) + 1
        return [cell.strip(' "') for cell in (*cells[:first], self._separator.join(cells[first:last]), *cells[last:])]
