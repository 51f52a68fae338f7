"""Spans from the rows of a table."""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal

from verify_tui.schema import PlainSpan

from . import columns, ids
from .times import instant_ns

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
    "span": columns.SHARED["span"] + " id",
    "parent": "parentspanid parentid parentspan parent operationparentid",
    "name": "operationname spanname name operation",
    "kind": "spankind kind",
    "start": _with_units("starttime", "start", "starttimestamp", "timestamp", "time"),
    "end": _with_units("endtime", "end", "endtimestamp"),
    "duration": _with_units("duration", "latency", "elapsed"),
    "status": "otelstatuscode statuscode status spanstatus",
    "error": "error haserror iserror",
    "message": "statusmessage statusdescription otelstatusdescription errormessage",
}
_LENGTH = re.compile(r"(\d{1,20}(?:\.\d{1,20})?) ?([a-zµμ]*)")
_STATUSES = {"0": "unset", "1": "ok", "2": "error", "": "unset", "unset": "unset", "ok": "ok", "error": "error"}
_STATUSES |= {"success": "ok", "failed": "error", "failure": "error", "err": "error"}


class SpanTable:
    """What the header of a table says. A row that cannot be read raises ValueError with the cause."""

    def __init__(self, header: Sequence[str]) -> None:
        self.fields = columns.locate(header, _ALIASES)
        self.units = {field: _unit_in(self.fields.get(field, "")) for field in ("start", "end", "duration")}
        self.others = [name for name in header if name and name not in self.fields.values()]

    @property
    def holds_spans(self) -> bool:
        return {"trace", "span", "start"} <= self.fields.keys() and not self.fields.keys().isdisjoint(
            ("end", "duration")
        )

    @property
    def has_status(self) -> bool:
        return "status" in self.fields or "error" in self.fields

    def span(self, row: Mapping[str, str]) -> PlainSpan:
        cell = {field: row[name] for field, name in self.fields.items()}
        if not cell["trace"] or not cell["span"]:
            raise ValueError("it has no trace id or no span id")
        start = self._time(cell, "start")
        service = cell.get("service") or columns.service_of_pod(cell.get("pod", "")) or ids.UNKNOWN_SERVICE
        attributes = {name: row[name] for name in self.others if row[name]}
        code = cell.get("status", "").lower().removeprefix("status_code_").removeprefix("statuscode.")
        if re.fullmatch(r"[1-5]\d\d", code):
            attributes["http.status_code"] = code
        elif code not in _STATUSES:
            raise ValueError(f"its status {cell['status'][:40]!r} is not ok, error, unset or an HTTP code")
        return PlainSpan(
            trace_id=ids.hex_id(cell["trace"], ids.TRACE_DIGITS),
            span_id=ids.hex_id(cell["span"], ids.SPAN_DIGITS),
            parent_id=ids.parent_id(cell.get("parent")),
            service=service,
            name=cell.get("name", ""),
            kind=ids.kind_of(cell.get("kind")),
            start_ns=start,
            end_ns=self._time(cell, "end") if cell.get("end") else start + self._length(cell.get("duration", "")),
            error=_STATUSES.get(code) == "error" or cell.get("error", "").lower() in ("true", "1", "yes"),
            ok=_STATUSES.get(code) == "ok",
            status_message=cell.get("message", ""),
            attributes=attributes,
            resource={"service.name": service} | ({"k8s.pod.name": cell["pod"]} if cell.get("pod") else {}),
        )

    def _time(self, cell: Mapping[str, str], field: str) -> int:
        if (time := instant_ns(cell[field], self.units[field])) is None:
            raise ValueError(f"{self.fields[field]} is {cell[field][:40]!r}, not an ISO time or a count since 1970")
        return time

    def _length(self, text: str) -> int:
        if not text:
            return 0
        if not (found := _LENGTH.fullmatch(text.lower())):
            raise ValueError(f"its duration {text[:40]!r} is not a number")
        if not (unit := _UNITS.get(found[2]) if found[2] else self.units["duration"]):
            raise ValueError("its duration has no unit; name the column duration_ms, duration_us or duration_ns")
        return int(Decimal(found[1]) * unit)


def _unit_in(name: str) -> int | None:
    return _UNITS[max(ends, key=len)] if (ends := [u for u in _UNITS if columns.plain(name).endswith(u)]) else None
