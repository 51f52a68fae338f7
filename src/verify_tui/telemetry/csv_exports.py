"""Tables of spans or of log records."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from verify_tui.schema import InputError, Telemetry

from . import flat_logs
from .flat_spans import SpanTable

MAX_TITLE_ROWS = 10
MAX_CELL = 16 * 1024**2
_SEPARATORS = ",;\t|"
_HEAD = 64 * 1024
_INSTANT = re.compile(r"\d:\d\d:\d\d|\b1\d{9}")


def find_header(text: str) -> tuple[int, str] | None:
    """The number of lines above the header, and the separator, if the text is such a table."""
    lines = io.StringIO(text[:_HEAD], newline="")
    for above, line in islice(((at, line) for at, line in enumerate(lines) if line.strip()), MAX_TITLE_ROWS):
        for separator in _SEPARATORS:
            names = tuple(name.strip().strip('"') for name in line.split(separator))
            if SpanTable(names).holds_spans or (flat_logs.is_log(names) and _is_dated(names, text)):
                return above, separator
    return None


def _is_dated(names: tuple[str, ...], text: str) -> bool:
    """A table of dates and notes in a contract has the same headings as a log, but no levels, ids or seconds."""
    fields = flat_logs.fields_of(names)
    return "trace" in fields or ("time" in fields and bool(_INSTANT.search(text, 0, _HEAD)))


def read_csv(name: str, text: str) -> Telemetry:
    above, separator = find_header(text) or (0, ",")
    csv.field_size_limit(MAX_CELL)
    reader = csv.reader(islice(io.StringIO(text, newline=""), above, None), delimiter=separator, strict=True)
    try:
        header = [cell.strip() for cell in next(reader)]
        table = SpanTable(header)
        if table.holds_spans:
            spans = [table.span(row) for row in _rows(header, reader)]
            return Telemetry(name, "span-csv", spans, has_status=table.has_status)
        logs = [flat_logs.log_of(row, number) for number, row in enumerate(_rows(header, reader), 1)]
    except (csv.Error, ValueError) as error:
        raise InputError(f"{name}, line {above + reader.line_num}, cannot be read: {error}.") from None
    return Telemetry(name, "log-csv", [], logs=logs)


def _rows(header: list[str], reader: Iterator[list[str]]) -> Iterator[dict[str, str]]:
    width = max(at for at, name in enumerate(header, 1) if name)
    for raw in reader:
        row = [cell.strip() for cell in raw]
        if not any(row) or row == header:  # tables that were joined end to end repeat the header
            continue
        if len(row) < width or any(row[len(header) :]):
            raise ValueError(f"it has {len(row)} cells where the header has {width}")
        yield {name: cell for name, cell in zip(header, row, strict=False) if name}
