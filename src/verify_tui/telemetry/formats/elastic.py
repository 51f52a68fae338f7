"""Elastic APM documents: transactions and spans, with the errors and logs beside them."""

import re
from typing import Any

from msgspec import ValidationError

from verify_tui.schema import LogRecord, PlainSpan

from .. import ids, log_rows
from ..omissions import Omissions
from ..outcomes import settled
from ..times import instant_ns

Fields = dict[str, Any]
_OUTCOMES = {"failure": "error", "success": "ok"}
_NUMERIC = (".us", ".count", ".dropped", ".status_code")
_NUMBER = re.compile(r"\d{1,20}(?:[,. ]\d{3}){0,6}")
_OF_THE_PROCESS = ("service.", "host.", "agent.", "container.", "kubernetes.", "cloud.", "process.")
_USED = ("@timestamp", "timestamp.", "processor.", "trace.", "parent.", "observer.", "ecs.", "data_stream.", "event.")
_RENAMED = {
    "span.db.statement": "db.query.text",
    "span.db.instance": "db.namespace",
    "span.http.response.status_code": "http.response.status_code",
    "span.message.queue.name": "messaging.destination.name",
    "transaction.message.queue.name": "messaging.destination.name",
    "url.original": "url.full",
    "service.target.name": "peer.service",
}


def fields_of(record: dict[str, Any]) -> Fields | None:
    """None unless it is an APM document. Kibana gives dotted keys, and each value in a list."""
    if "processor" not in record and "processor.event" not in record:
        return None
    flat = log_rows.flattened(record)
    fields = {key: value[0] if isinstance(value, list) and len(value) == 1 else value for key, value in flat.items()}
    return fields if isinstance(fields.get("processor.event"), str) else None


def fields_in_row(row: dict[str, str]) -> Fields:
    """Kibana's CSV has a dash for no value, and separates the thousands of a number."""
    return {
        name: int(re.sub(r"\D", "", cell)) if name.endswith(_NUMERIC) and _NUMBER.fullmatch(cell) else cell
        for name, cell in row.items()
        if cell not in ("", "-")
    }


def read_document(fields: Fields, number: int, omissions: Omissions) -> PlainSpan | LogRecord | None:
    if fields["processor.event"] in ("span", "transaction"):
        return _span_of(fields, f"record {number}", omissions)
    if fields["processor.event"] in ("error", "log"):
        return _log_of(fields, number)
    omissions.add("its metrics were not read")
    return None


def _span_of(fields: Fields, place: str, omissions: Omissions) -> PlainSpan:
    event = fields["processor.event"]  # a span also carries its transaction's id
    if not (fields.get("trace.id") and fields.get(f"{event}.id")):
        raise ValidationError(f"it has no trace.id or {event}.id")
    if fields.get("span.composite.count"):
        omissions.add("the agent folded several calls into one span", ("spans",), place)
    if fields.get("transaction.span_count.dropped"):
        omissions.add("the agent dropped some spans of a transaction", ("spans",), place)
    start, length = _time(fields), fields.get(f"{event}.duration.us")
    attributes = {
        _RENAMED.get(key, key.removeprefix("labels.").removeprefix("numeric_labels.")): value
        for key, value in fields.items()
        if key in _RENAMED or not key.startswith((*_OF_THE_PROCESS, *_USED))
    }
    attributes |= {"db.system.name": fields.get("span.subtype")} if fields.get("span.type") == "db" else {}
    links = fields.get("span.links")
    span = PlainSpan(
        trace_id=ids.hex_id(str(fields["trace.id"]), ids.TRACE_DIGITS),
        span_id=ids.hex_id(str(fields[f"{event}.id"]), ids.SPAN_DIGITS),
        parent_id=ids.parent_id(fields.get("parent.id")),
        service=ids.service_in(fields),
        name=str(fields.get(f"{event}.name") or ""),
        kind=_kind(fields),
        start_ns=start,
        end_ns=start + round(length * 1000) if isinstance(length, int | float) else 0,
        error=False,
        attributes=attributes,
        resource={key: value for key, value in fields.items() if key.startswith(_OF_THE_PROCESS)},
        links=[
            ids.link(*map(log_rows.flattened(link).get, ("trace.id", "span.id")))
            for link in (links if isinstance(links, list) else [links])
            if isinstance(link, dict)
        ],
    )
    # "unknown" is not success. An HTTP status still says how it went.
    return settled(
        span,
        [
            _OUTCOMES.get(
                str(fields.get("event.outcome")), "unset" if "http.response.status_code" in attributes else None
            )
        ],
    )


def _log_of(fields: Fields, number: int) -> LogRecord:
    thrown = fields.get("error.exception")
    thrown = thrown[0] if isinstance(thrown, list) and thrown else thrown
    fields = fields | (log_rows.flattened(thrown, "error.exception.") if isinstance(thrown, dict) else {})
    attributes = {key.removeprefix("labels."): value for key, value in fields.items() if key.startswith("labels.")}
    attributes |= {
        key[6:]: fields[key] for key in ("error.exception.type", "error.exception.message") if fields.get(key)
    }
    attributes |= {"level": fields["log.level"]} if "log.level" in fields else {}
    log = LogRecord(
        time_ns=_time(fields),
        service=ids.service_in(fields),
        level="error" if fields["processor.event"] == "error" else "",
        body=log_rows.text_of(fields.get("error.log.message") or fields.get("message") or fields.get("labels.event")),
        attributes=attributes,
        trace_id=ids.optional_id(fields.get("trace.id"), ids.TRACE_DIGITS),
        span_id=ids.parent_id(fields.get("span.id") or fields.get("parent.id") or fields.get("transaction.id")),
        number=number,
    )
    return log_rows.completed(log)


def _time(fields: Fields) -> int:
    return instant_ns(fields.get("timestamp.us"), 1000) or instant_ns(fields.get("@timestamp")) or 0


def _kind(fields: Fields) -> str:
    if fields["processor.event"] == "transaction":
        return "consumer" if fields.get("transaction.type") == "messaging" else "server"
    if fields.get("span.type") == "messaging":
        return "producer" if fields.get("span.action") == "send" else "internal"
    is_call = "span.destination.service.resource" in fields or fields.get("span.type") in ("db", "external")
    return "client" if is_call else "internal"
