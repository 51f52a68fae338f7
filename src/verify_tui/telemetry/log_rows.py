"""Log records from named values: a CSV row, or the JSON object that a logging library writes."""

import json
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from verify_tui.schema import LogRecord

from . import columns, ids, levels
from .omissions import Omissions
from .times import NO_ZONE, instant_ns, lacks_zone

_ALIASES = columns.SHARED | {
    "body": "body message msg log line logmessage textpayload jsonpayloadmessage jsonpayloadmsg shortmessage"
    " renderedmessage formattedmessage fieldsmessage recordmessage messagetemplate content text m mt event raw",
    "time": "timeunixnano time timestamp ts datetime asctime date t timemillis observedtimestamp observedtime"
    " realtimetimestamp tdate instantepochsecond eventtime dateandtime timecreated timegenerated recordtimetimestamp",
    "zone": "timezone tz utcoffset",
    "level": "severitytext level levelname loglevel severity lvl l detectedlevel severitynumber levelno",
}
_JSON_REACH = 120
_ID_IN_TEXT = r"(?i)(?<![a-z])(?:otel|dd\.)?{}(?:[-_. ]?id)?[\"']?\s?[:=]\s?[\"']?(?:0x)?([0-9a-f]{{{}}})\b"
_TRACE_IN_TEXT = re.compile(_ID_IN_TEXT.format("trace", "13,32"))
_SPAN_IN_TEXT = re.compile(_ID_IN_TEXT.format("span", "8,16"))
# A traceparent header, or Spring's [service,trace,span].
_PAIR_IN_TEXT = re.compile(r"\b([0-9a-f]{32}|(?<=,)[0-9a-f]{16}(?=,))[-,]([0-9a-f]{16})\b")
_MAX_DEPTH = 4  # deeper objects stay whole, as one attribute


def completed(log: LogRecord, event: str | None = None) -> LogRecord:
    """Take from the text the level and ids that no field gave. A record that is an event may have no text."""
    if event:
        log.attributes["event.name"] = event
    if not log.body:
        said = (log.attributes.get(key) for key in ("exception.type", "exception.message"))
        log.body = ": ".join(map(str, filter(None, said))) or event or ""
    log.level = log.level or level_within(log.body) or levels.in_fields(log.attributes)
    if not log.level:
        level, sure = levels.in_text(log.body)
        log.level = level if sure else ""
    if not log.trace_id:
        if trace := _TRACE_IN_TEXT.search(log.body):
            span = _SPAN_IN_TEXT.search(log.body)
            log.trace_id = ids.optional_id(trace[1], ids.TRACE_DIGITS)
            log.span_id = ids.optional_id(span and span[1], ids.SPAN_DIGITS)
        elif pair := _PAIR_IN_TEXT.search(log.body):
            log.trace_id = ids.optional_id(pair[1], ids.TRACE_DIGITS)
            log.span_id = ids.optional_id(pair[2], ids.SPAN_DIGITS)
    return log


def level_within(body: str) -> str:
    """A container's line may itself be JSON, after any prefix that the runtime added."""
    try:
        inner = json.loads(body[start:]) if (start := body.find("{", 0, _JSON_REACH)) >= 0 else {}
    except (ValueError, RecursionError):
        return ""
    # After a level of the line's own, the JSON is only what the message quotes.
    return levels.in_fields(flattened(inner)) if inner and not levels.in_text(body[:start])[1] else ""


@lru_cache(maxsize=256)
def fields_of(names: tuple[str, ...]) -> Mapping[str, str]:
    return columns.locate(names, _ALIASES)


def is_log(names: tuple[str, ...]) -> bool:
    """A message alone could be anything."""
    found = fields_of(names)
    return "body" in found and any(field in found for field in ("time", "level", "trace"))


def is_log_line(names: tuple[str, ...]) -> bool:
    """Among other log records, one may do without a message."""
    return is_log(names) or {"level", "time"} <= fields_of(names).keys()


def log_of(record: Mapping[str, Any], number: int, omissions: Omissions) -> LogRecord:
    values = flattened(record)
    level = levels.in_fields(values)
    taken = {field: values.pop(name) for field, name in fields_of(tuple(values)).items()}
    service = taken.get("service") or columns.service_of_pod(str(taken.get("pod") or ""))
    if taken.get("pod"):
        values["k8s.pod.name"] = taken["pod"]
    if lacks_zone(taken.get("time")) and taken.get("zone"):
        taken["time"] += f" {taken['zone']}"
    elif lacks_zone(taken.get("time")):
        omissions.add(NO_ZONE, ("zone",))
    return completed(
        LogRecord(
            time_ns=instant_ns(taken.get("time")) or 0,
            service=str(service or ids.UNKNOWN_SERVICE),
            level=level,
            body=_unwrapped(text_of(taken.get("body", values))),
            attributes={name.removeprefix("attributes."): value for name, value in values.items()},
            trace_id=ids.optional_id(taken.get("trace"), ids.TRACE_DIGITS),
            span_id=ids.optional_id(taken.get("span"), ids.SPAN_DIGITS),
            number=number,
        )
    )


def log_in_line(line: str, number: int, omissions: Omissions) -> LogRecord | None:
    """The record, if the line is one in JSON."""
    try:
        record = json.loads(line) if line.startswith("{") else {}
    except (ValueError, RecursionError):
        return None
    return log_of(record, number, omissions) if is_log_line(tuple(flattened(record))) else None


def text_of(body: Any) -> str:
    return body if isinstance(body, str) else "" if body is None else json.dumps(body, ensure_ascii=False)


def flattened(record: Mapping[str, Any], prefix: str = "", depth: int = 0) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for key, value in record.items():
        name = prefix + key[:1] + key[1:].replace("@", ".")  # OpenSearch writes a dot within a name as @
        if isinstance(value, dict) and depth < _MAX_DEPTH and name != "body":
            values |= flattened(value, name + ".", depth + 1)
        else:
            values[name] = value
    return values


def _unwrapped(body: str) -> str:
    """Docker wraps each line in {"log": ...}."""
    if body.startswith('{"log":'):
        try:
            return text_of(json.loads(body)["log"]).rstrip()
        except (ValueError, RecursionError):
            return body
    return body.rstrip()
