"""Spans from named values: the rows of a table or of a Grafana frame, or flat JSON."""

import json
import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

from verify_tui.schema import RECORDS, PlainSpan, SpanEvent

from . import columns, ids, outcomes
from .omissions import Omissions, quoted
from .times import NO_ZONE, instant_ns, lacks_zone

_UNITS = {
    spelling: size
    for size, spellings in (
        (1, "ns nano nanos nanoseconds"),
        (10**3, "us µs μs micro micros microseconds"),
        (10**6, "ms milli millis milliseconds"),
        (10**9, "s sec secs seconds"),
    )
    for spelling in spellings.split()
}


def _with_units(*names: str) -> str:
    return " ".join(name + unix + unit for name in names for unix in ("unix", "") for unit in (*_UNITS, ""))


_ALIASES = columns.SHARED | {
    "span": columns.SHARED["span"] + " tracespanid id",
    "parent": "parentspanid parentid parentspan parent operationparentid traceparentid",
    "name": "operationname spanname name operation",
    "kind": "spankind kind",
    "start": _with_units("starttime", "start", "starttimestamp", "timestamp", "time"),
    "end": _with_units("endtime", "end", "endtimestamp"),
    "duration": _with_units("duration", "latency", "elapsed"),
    "message": "statusmessage statusdescription otelstatusdescription errormessage",
    "tags": "tags attributes spanattributes",
    "resource": "servicetags resourceattributes",
    "events": "logs events",
    "links": "references links",
}
# A table may say whether a span failed in several columns, and each of them is heard.
_STATUS = re.compile(r"(?:otel|span|event)?(?:status(?:code)?|outcome)")
_MAYBE_STATUS = re.compile(r"result|state")
_ERROR = re.compile(r"(?:is|has|span)?(?:err|errors?|errored|failed|failure|fault|exception)(?:flag|count|type|kind)?")
_ERROR_TEXT = re.compile(r"(?:err|error|exception|failure)(?:message|msg|text|reason|code)")
_SUCCESS = re.compile(r"(?:is)?(?:ok|success|successful|succeeded)")
_LENGTH = re.compile(r"(\d{1,20}(?:\.\d{1,20}|,(?!\d{3}\b)\d{1,20})?(?:e[-+]?\d\d?)?) ?([a-zµμ]*)")


class SpanTable:
    """What a header says of its rows."""

    def __init__(self, header: Sequence[str], unit_ns: int | None = None) -> None:
        """`unit_ns` is that of durations that name none."""
        self.fields = columns.locate(header, _ALIASES)
        self.units = {field: _unit_in(self.fields.get(field, "")) for field in ("start", "end", "duration")}
        self.units["duration"] = self.units["duration"] or unit_ns or (10**6 if "serviceTags" in header else None)
        roles = (_STATUS, _MAYBE_STATUS, _ERROR, _ERROR_TEXT, _SUCCESS)
        self.verdicts = {name: role for name in header for role in roles if role.fullmatch(columns.plain(name))}
        statuses = [name for name, role in self.verdicts.items() if role is _STATUS]
        self.others = [name for name in header if name and name not in (*self.fields.values(), *statuses)]

    @property
    def holds_spans(self) -> bool:
        return {"trace", "span", "start"} <= self.fields.keys() and bool(self.fields.keys() & {"end", "duration"})

    @property
    def has_status(self) -> bool:
        return "resource" in self.fields or any(role is not _MAYBE_STATUS for role in self.verdicts.values())

    def span(self, row: Mapping[str, Any], place: str, omissions: Omissions) -> PlainSpan | None:
        """None, with an omission, if the row has no ids."""
        cell = {field: "" if row.get(name) is None else row[name] for field, name in self.fields.items()}
        if not cell["trace"] or not cell["span"]:
            omissions.add("a row with no trace id or no span id was not read", RECORDS, place)
            return None
        if "events" not in cell and "resource" not in cell:
            omissions.add("it has no column for events, so exceptions cannot be seen", ("exceptions",))
        nested = {field: self._nested(cell, field, omissions) for field in ("tags", "resource", "events", "links")}
        attributes = {name: row[name] for name in self.others if row.get(name) not in ("", None)}
        attributes |= _pairs(nested["tags"])
        resource = _pairs(nested["resource"]) | ({"k8s.pod.name": cell["pod"]} if cell.get("pod") else {})
        service = (
            cell.get("service") or resource.get("service.name") or columns.service_of_pod(str(cell.get("pod", "")))
        )
        trace, parent = ids.hex_id(str(cell["trace"]), ids.TRACE_DIGITS), ids.parent_id(cell.get("parent"))
        links = [_link(each, trace) for each in _objects(nested["links"])]
        start = self._time(cell, "start", omissions)
        span = PlainSpan(
            trace_id=trace,
            span_id=ids.hex_id(str(cell["span"]), ids.SPAN_DIGITS),
            parent_id=parent,
            service=str(service or ids.UNKNOWN_SERVICE),
            name=str(cell.get("name", "")),
            kind=ids.kind_of(cell.get("kind") or attributes.get("span.kind")),
            start_ns=start,
            end_ns=(start and self._time(cell, "end", omissions)) or self._end(cell, start, omissions),
            error=False,
            status_message=str(cell.get("message") or attributes.get("otel.status_description") or ""),
            attributes=attributes,
            events=[_event(each) for each in _objects(nested["events"])],
            resource=resource | {"service.name": str(service or ids.UNKNOWN_SERVICE)},
            links=tuple(link for link in links if link != (trace, parent)),
        )
        said = [self._status(name, row.get(name), span, omissions) for name in self.verdicts]
        return outcomes.settled(span, said + outcomes.in_tags(_pairs(nested["tags"])))

    def _status(self, name: str, value: object, span: PlainSpan, omissions: Omissions) -> str | None:
        role, text = self.verdicts[name], "" if value is None else str(value).strip()
        if role is _SUCCESS:
            status = {True: "ok", False: "error", None: None}[outcomes.flag_of(text)]
        elif role in (_ERROR, _ERROR_TEXT):
            status = outcomes.error_of(text)
            if status == "error" and outcomes.flag_of(text) is None:
                span.status_message = span.status_message or text
        elif code := re.fullmatch(r"([1-5]\d\d)(?:\.0| [A-Za-z ]+)?", text):
            span.attributes.setdefault("http.status_code", code[1])
            status = "error" if code[1] >= "500" else "unset"
        elif role is _MAYBE_STATUS:
            status = (not text.isdigit() and outcomes.status_of(text)) or "unset"
        else:
            status = outcomes.status_of(text)
        if status is None:
            omissions.add(f"a value of {quoted(name)} does not say whether the span failed", place=quoted(text))
        return status

    def _time(self, cell: Mapping[str, Any], field: str, omissions: Omissions) -> int:
        if (value := cell.get(field, "")) == "":
            return 0
        if (time := instant_ns(value, self.units[field])) is None:
            omissions.add(f"a value of {quoted(self.fields[field])} is no certain time", place=quoted(value))
        elif lacks_zone(value):
            omissions.add(NO_ZONE, ("zone",))
        return time or 0

    def _end(self, cell: Mapping[str, Any], start: int, omissions: Omissions) -> int:
        if not (text := str(cell.get("duration", "")).lower()):
            return 0
        if not (found := _LENGTH.fullmatch(text)) or (found[2] and found[2] not in _UNITS):
            omissions.add("a duration is not understood", place=quoted(text))
        elif unit := _UNITS.get(found[2]) or self.units["duration"]:
            return start + int(Decimal(found[1].replace(",", ".")) * unit)
        else:
            omissions.add("its durations have no unit; name the column duration_ms, duration_us or duration_ns")
        return 0

    def _nested(self, cell: Mapping[str, Any], field: str, omissions: Omissions) -> Any:
        """A list or a map, which a table holds as JSON text."""
        if not isinstance(value := cell.get(field), str) or not value:
            return value
        try:
            return json.loads(value)
        except (ValueError, RecursionError):
            cause = f"a value of {quoted(self.fields[field])} is not JSON, and was not read"
            omissions.add(
                cause, ("events",) if field == "events" else ("links",) if field == "links" else ("attributes",)
            )
            return None


def _objects(items: Any) -> list[dict[str, Any]]:
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def _pairs(tags: Any) -> dict[str, Any]:
    return dict(tags) if isinstance(tags, dict) else {str(tag.get("key")): tag.get("value") for tag in _objects(tags)}


def _event(record: dict[str, Any]) -> SpanEvent:
    fields = _pairs(record.get("fields") or record.get("attributes"))
    name = record.get("name") or fields.pop("event", None) or fields.get("message") or "log"
    return SpanEvent(str(name), instant_ns(record.get("timestamp")) or 0, fields)


def _link(record: dict[str, Any], own_trace: str) -> tuple[str, str]:
    named = {field: record[name] for field, name in columns.locate(record, columns.SHARED).items()}
    return ids.link(named.get("trace") or own_trace, named.get("span"))


def _unit_in(name: str) -> int | None:
    return _UNITS[max(ends, key=len)] if (ends := [u for u in _UNITS if columns.plain(name).endswith(u)]) else None
