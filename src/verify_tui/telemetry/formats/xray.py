"""AWS X-Ray: a segment is one service's work on a request, and holds its subsegments."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import ValidationError

from verify_tui.schema import PlainSpan, SpanEvent

from .. import ids
from ..log_rows import flattened
from ..outcomes import flag_of, settled
from ..times import instant_ns

_TRACE_ID = re.compile(r"1-[0-9a-fA-F]{8}-[0-9a-fA-F]{24}")
_PATH = re.compile(r"\w+://[^/?#]*([^?#]*)")
_ID = re.compile(r"(?<=/)(?:\d+|[0-9a-fA-F-]{16,})(?=/|$)")
_FLAGS = ("error", "fault", "throttle")
_RENAMED = {
    "http.request.url": "url.full",
    "http.request.user_agent": "user_agent.original",
    "http.request.client_ip": "client.address",
    "http.response.status": "http.response.status_code",
    "sql.sanitized_query": "db.query.text",
    "sql.database_type": "db.system.name",
    "aws.operation": "rpc.method",
}
_DETAILS = ("http", "sql", "aws", "metadata", "origin", "namespace", "inferred", "user", "resource_arn")


def is_record(record: dict[str, Any]) -> bool:
    return "id" in record and "start_time" in record and bool(_TRACE_ID.fullmatch(str(record.get("trace_id"))))


def spans_of(segment: dict[str, Any]) -> Iterator[PlainSpan]:
    trace = ids.hex_id(segment["trace_id"].removeprefix("1-"), ids.TRACE_DIGITS)
    is_alone = segment.get("type") == "subsegment"  # sent apart from its segment, so `assembled` finds its service
    service = ids.UNKNOWN_SERVICE if is_alone else str(segment.get("name") or ids.UNKNOWN_SERVICE)
    resource = flattened({"service": segment["service"]}) if isinstance(segment.get("service"), dict) else {}
    waiting = [(segment, ids.parent_id(segment.get("parent_id")))]
    for own, parent in waiting:
        if not (isinstance(own, dict) and own.get("id") and isinstance(own.get("subsegments") or [], list)):
            raise ValidationError("a subsegment has no id")
        attributes, thrown = _attributes(own), _exceptions(own)
        end = 0 if own.get("in_progress") else instant_ns(own.get("end_time")) or 0
        span = PlainSpan(
            trace_id=trace,
            span_id=ids.hex_id(str(own["id"]), ids.SPAN_DIGITS),
            parent_id=parent,
            service=service,
            name=(own is segment and not is_alone and _endpoint(attributes)) or str(own.get("name") or ""),
            kind=_kind(own, own is segment and not is_alone),
            start_ns=instant_ns(own.get("start_time")) or 0,
            end_ns=end,
            error=False,
            status_message=str(thrown[0]["exception.message"] or "") if thrown else "",
            attributes=attributes,
            events=[SpanEvent("exception", end, one) for one in thrown],
            resource=resource | {"service.name": service},
        )
        said = [flag_of(own[flag]) for flag in _FLAGS if own.get(flag) is not None]
        said += [None] * bool(own.get("in_progress"))
        yield settled(span, (None if flag is None else "error" if flag else "unset" for flag in said))
        waiting += [(inner, span.span_id) for inner in own.get("subsegments") or ()]


def assembled(spans: Sequence[PlainSpan]) -> list[PlainSpan]:
    by_id = {(span.trace_id, span.span_id): span for span in spans}
    for span in spans:
        above, passed = span, {}
        while above.service == ids.UNKNOWN_SERVICE and id(above) not in passed:
            passed[id(above)] = above
            above = by_id.get((above.trace_id, above.parent_id or ""), above)
        for one in passed.values():
            one.service, one.resource = above.service, above.resource
    return list(spans)


def _endpoint(attributes: dict[str, Any]) -> str:
    """A segment is named for its service, so its request says more. Ids in the path would make each one unlike."""
    path = _PATH.match(str(attributes.get("url.full")))
    method = attributes.get("http.request.method")
    return f"{method} {_ID.sub('*', path[1] or '/')}" if path and method else ""


def _kind(own: dict[str, Any], is_segment: bool) -> str:
    if is_segment:  # a Lambda call has two segments of one name, and is one call
        return "internal" if own.get("origin") == "AWS::Lambda::Function" and own.get("parent_id") else "server"
    return "client" if own.get("namespace") in ("aws", "remote") else "internal"


def _attributes(own: dict[str, Any]) -> dict[str, Any]:
    details = flattened({key: own[key] for key in _DETAILS if key in own})
    callee = {"peer.service": own.get("name")} if own.get("namespace") in ("aws", "remote") else {}
    annotations = own["annotations"] if isinstance(own.get("annotations"), dict) else {}
    return annotations | {_RENAMED.get(key, key): value for key, value in details.items()} | callee


def _exceptions(own: dict[str, Any]) -> list[dict[str, Any]]:
    """A cause may also be empty, or the id of an exception in another subsegment."""
    listed = own["cause"].get("exceptions") if isinstance(own.get("cause"), dict) else None
    return [
        {
            "exception.type": one.get("type"),
            "exception.message": one.get("message"),
            "exception.stacktrace": "\n".join(
                f"    at {frame.get('label')} ({frame.get('path')}:{frame.get('line')})"
                for frame in _objects(one.get("stack"))
            ),
        }
        for one in _objects(listed)
    ]


def _objects(listed: object) -> list[dict[str, Any]]:
    return [one for one in listed if isinstance(one, dict)] if isinstance(listed, list) else []
