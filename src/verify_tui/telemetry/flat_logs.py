"""Log records from named values: a CSV row, or the JSON object that a logging library writes."""

import json
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from verify_tui.schema import LogRecord

from . import columns, ids
from .times import instant_ns

_ALIASES = columns.SHARED | {
    "body": "body message msg log line logmessage textpayload jsonpayloadmessage content text m mt event",
    "time": "timeunixnano time timestamp ts datetime asctime date t timemillis observedtimestamp observedtime",
    "level": "severitytext level levelname loglevel severity lvl l detectedlevel",
    "number": "severitynumber",
}
_LEVELS = ("trace", "debug", "info", "warn", "error", "fatal")
_LEVEL_WORDS = {
    word: level
    for level, words in zip(
        _LEVELS,
        (
            "trace trc verbose finest finer 10",
            "debug dbg dbug fine 20",
            "info inf information informational notice 30",
            "warn warning wrn 40",
            "error err eror severe fail exception 50",
            "fatal ftl critical crit panic emerg emergency alert 60",  # the numbers are those of pino and bunyan
        ),
        strict=True,
    )
    for word in words.split()
}
_WORDS = "|".join(word for word in _LEVEL_WORDS if word.isalpha() and word not in ("fail", "exception", "alert"))
_LEVEL_IN_TEXT = re.compile(rf"\b({_WORDS.upper()})\b(?![-_ ]?ID)|(?i:(?:\[|\b(?:level|lvl|severity)=\"?)({_WORDS})\b)")
_LEVEL_REACH = 120  # a level stands near the start of a line; further on, the word is part of the message
_ID_IN_TEXT = r"(?i)(?<![a-z])(?:otel|dd\.)?{}(?:[-_. ]?id)?[\"']?\s?[:=]\s?[\"']?(?:0x)?([0-9a-f]{{{}}})\b"
_TRACE_IN_TEXT = re.compile(_ID_IN_TEXT.format("trace", "13,32"))
_SPAN_IN_TEXT = re.compile(_ID_IN_TEXT.format("span", "8,16"))
# A traceparent header, or Spring's [service,trace,span].
_PAIR_IN_TEXT = re.compile(r"\b([0-9a-f]{32}|(?<=,)[0-9a-f]{16}(?=,))[-,]([0-9a-f]{16})\b")
_MAX_DEPTH = 4  # deeper objects stay whole, as one attribute


def level_of(word: object, number: object = None) -> str:
    """From OpenTelemetry's severity number (1 to 24) if there is one, or else from the level's name."""
    if str(number).isdecimal() and len(str(number)) < 3 and 1 <= int(str(number)) <= 24:
        return _LEVELS[(int(str(number)) - 1) // 4]
    for text in (str(number), str(word)):
        name = text.strip().lower().removeprefix("severity_number_")
        if level := _LEVEL_WORDS.get(name if text == str(word) and name.isdigit() else name.rstrip("0123456789")):
            return level
    return ""


def completed(log: LogRecord) -> LogRecord:
    """Take from the text the level and ids that no field gave."""
    log.level = log.level or _level_within(log.body)
    if not log.level and (found := _LEVEL_IN_TEXT.search(log.body, 0, _LEVEL_REACH)):
        log.level = level_of(found[1] or found[2])
    if not log.trace_id:
        if trace := _TRACE_IN_TEXT.search(log.body):
            span = _SPAN_IN_TEXT.search(log.body)
            log.trace_id = ids.optional_id(trace[1], ids.TRACE_DIGITS)
            log.span_id = ids.optional_id(span and span[1], ids.SPAN_DIGITS)
        elif pair := _PAIR_IN_TEXT.search(log.body):
            log.trace_id = ids.optional_id(pair[1], ids.TRACE_DIGITS)
            log.span_id = ids.optional_id(pair[2], ids.SPAN_DIGITS)
    return log


def _level_within(body: str) -> str:
    """A container's line may itself be JSON, after any prefix that the runtime added."""
    try:
        inner = json.loads(body[start:]) if (start := body.find("{", 0, _LEVEL_REACH)) >= 0 else {}
    except (ValueError, RecursionError):
        return ""
    values = flattened(inner)
    named = {field: values[name] for field, name in fields_of(tuple(values)).items()}
    return level_of(named.get("level"), named.get("number"))


@lru_cache(maxsize=256)
def fields_of(names: tuple[str, ...]) -> Mapping[str, str]:
    return columns.locate(names, _ALIASES)


def is_log(names: tuple[str, ...]) -> bool:
    """A message alone could be anything."""
    found = fields_of(names)
    return "body" in found and any(field in found for field in ("time", "level", "number", "trace"))


def log_of(record: Mapping[str, Any], number: int) -> LogRecord:
    values = flattened(record)
    taken = {field: values.pop(name) for field, name in fields_of(tuple(values)).items()}
    service = taken.get("service") or columns.service_of_pod(str(taken.get("pod") or ""))
    if taken.get("pod"):
        values["k8s.pod.name"] = taken["pod"]
    return completed(
        LogRecord(
            time_ns=instant_ns(taken.get("time")) or 0,
            service=str(service or ids.UNKNOWN_SERVICE),
            level=level_of(taken.get("level"), taken.get("number")),
            body=_unwrapped(text_of(taken.get("body"))),
            attributes={name.removeprefix("attributes."): value for name, value in values.items()},
            trace_id=ids.optional_id(taken.get("trace"), ids.TRACE_DIGITS),
            span_id=ids.optional_id(taken.get("span"), ids.SPAN_DIGITS),
            number=number,
        )
    )


def log_in_line(line: str, number: int) -> LogRecord | None:
    """The record, if the line is one in JSON."""
    try:
        record = json.loads(line) if line.startswith("{") else {}
    except (ValueError, RecursionError):
        return None
    return log_of(record, number) if is_log(tuple(flattened(record))) else None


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
