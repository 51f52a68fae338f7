"""Grafana's data frames, which hold spans or log lines by column."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from verify_tui.schema import RECORDS, LogRecord, NoRecords, Span, Telemetry

from .. import log_rows
from ..omissions import Omissions, quoted
from ..partial import note_partial
from ..salvage import decoder, values_in
from ..span_rows import SpanTable

_NS_PER_MS = 10**6
_MAX_DEPTH = 8


def read_frames(utf8: bytes | bytearray, omissions: Omissions) -> Telemetry:
    spans: list[Span] = []
    logs: list[LogRecord] = []
    series = False
    for frame in _frames([decoder(Any).decode(raw) for raw in values_in(utf8, omissions)], omissions):
        schema = frame.get("schema", frame)
        names, rows = _table(schema["fields"], frame.get("data"), omissions)
        note_partial({"meta": schema.get("meta")}, len(rows), omissions)
        if (table := SpanTable(names, _NS_PER_MS)).holds_spans:
            spans += filter(None, (table.span(row, f"row {at}", omissions) for at, row in enumerate(rows, 1)))
        elif log_rows.is_log(tuple(names)):
            for row in rows:
                labels = row.pop("labels") if isinstance(row.get("labels"), dict) else {}
                logs.append(log_rows.log_of(labels | row, len(logs) + 1, omissions))
        else:
            of_traces = "trace" in table.fields  # such as the results of a search
            series |= not of_traces and "start" in table.fields
            cause = "a frame that holds neither whole spans nor logs was not read"
            omissions.add(cause, RECORDS if of_traces else (), quoted(schema.get("name") or ", ".join(names)))
    if series and not spans and not logs:
        raise NoRecords.of_metrics(omissions.name)
    return Telemetry(omissions.name, "grafana-frames", spans, logs=logs)


def _frames(value: Any, omissions: Omissions, depth: int = 0) -> Iterator[dict[str, Any]]:
    """Wherever they stand: the API, the inspector and a download each wrap them in their own way."""
    if isinstance(value, dict):
        schema = value.get("schema", value)
        if isinstance(schema, dict) and isinstance(schema.get("fields"), list):
            yield value
            return
        note_partial({key: value.get(key) for key in ("error", "errors")}, 0, omissions)
        value = list(value.values())
    if isinstance(value, list) and depth < _MAX_DEPTH:
        for inner in value:
            yield from _frames(inner, omissions, depth + 1)


def _table(fields: list[Any], data: Any, omissions: Omissions) -> tuple[list[str], list[dict[str, Any]]]:
    fields = [field if isinstance(field, dict) else {} for field in fields]
    given = data.get("values") if isinstance(data, dict) else [field.get("values") for field in fields]
    columns = [column if isinstance(column, list) else [] for column in (given if isinstance(given, list) else ())]
    names = [str(field.get("name", "")) for field in fields]
    if len(set(map(len, columns))) > 1 or (columns and len(columns) != len(names)):
        omissions.add("the columns of a frame do not line up", RECORDS)
    shared = {
        key: value
        for field in fields
        if isinstance(field.get("labels"), dict)
        for key, value in field["labels"].items()
    }
    return names, [shared | dict(zip(names, row, strict=False)) for row in zip_longest(*columns)]
