"""Datadog: the results of a span search, and whole traces from the API, the UI or a tracer."""

import re
from decimal import Decimal
from typing import Any

from verify_tui.schema import PlainSpan

from .. import ids
from ..log_rows import flattened
from ..outcomes import error_of, settled, status_of
from ..times import instant_ns

_NUMBER = re.compile(r"\d{1,20}(?:\.\d{1,20})?(?:e-\d\d?)?")
_KINDS = {"web": "server", "http": "client", "sql": "client", "db": "client", "cache": "client", "redis": "client"}


def is_found(record: dict[str, Any]) -> bool:
    """Whether it is one result of a search."""
    return record.get("type") == "spans" and isinstance(own := record.get("attributes"), dict) and "span_id" in own


def is_record(record: dict[str, Any]) -> bool:
    has_ids = {"traceID", "spanID"} <= record.keys() or {"trace_id", "span_id", "start"} <= record.keys()
    return is_found(record) or (has_ids and isinstance(record.get("resource"), str))


def has_status(record: dict[str, Any]) -> bool:
    """A tracer leaves out an error flag of 0, but older search results say nothing either way."""
    return not is_found(record) or "status" in record["attributes"]


def span_of(record: dict[str, Any]) -> PlainSpan:
    own = record["attributes"] if is_found(record) else record
    details = (own.get(key) for key in ("custom", "attributes", "meta", "metrics"))
    attributes = {key: value for one in details if isinstance(one, dict) for key, value in flattened(one).items()}
    tags = (str(tag).partition(":") for tag in own["tags"]) if isinstance(own.get("tags"), list) else ()
    resource = {key: value for key, _, value in tags if value}
    service = str(own.get("service") or ids.UNKNOWN_SERVICE)
    operation = own.get("operation_name") or own.get("name")
    start, end = _times(own, attributes.pop("duration", None))
    span = PlainSpan(
        # Decimal ids stay as they are, since that is how Datadog shows them and how its logs name them.
        trace_id=ids.hex_id(str(own.get("traceIDFull") or own.get("traceID") or own.get("trace_id")), ids.TRACE_DIGITS),
        span_id=ids.hex_id(str(own.get("spanID") or own.get("span_id")), ids.SPAN_DIGITS),
        parent_id=ids.parent_id(own.get("parentID") or own.get("parent_id")),
        service=service,
        name=str(own.get("resource_name") or own.get("resource") or operation or ""),
        kind=ids.kind_of(attributes.get("span.kind") or _KINDS.get(str(own.get("type")))),
        start_ns=start,
        end_ns=end,
        error=False,
        status_message=str(attributes.get("error.message") or attributes.get("error.msg") or ""),
        attributes=attributes | ({"operation_name": operation} if operation else {}),
        resource=resource | {"service.name": service},
    )
    said = [status_of(own["status"])] if "status" in own else []
    said += [error_of(own["error"])] if not isinstance(own.get("error"), dict | None) else []
    return settled(span, said or ["error" if span.status_message or "error.type" in attributes else "unset"])


def _times(own: dict[str, Any], exact_ns: object) -> tuple[int, int]:
    """A search cuts its times to milliseconds. Elsewhere a duration has its start's unit: seconds or nanoseconds."""
    given = own.get("start_timestamp") or own.get("startTime") or own.get("start")
    start, length = instant_ns(given) or 0, own.get("duration")
    if isinstance(exact_ns, int | float):
        return start, start + int(exact_ns)
    if _NUMBER.fullmatch(str(length)) and _NUMBER.fullmatch(str(given)):
        return start, start + int(Decimal(str(length)) * (10**9 if Decimal(str(given)) < 10**11 else 1))
    return start, instant_ns(own.get("end_timestamp") or own.get("endTime")) or 0
