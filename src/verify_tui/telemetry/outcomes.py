"""Whether a span failed and how long it took, as exports say it. What is not understood is marked as unknown."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, Protocol

from verify_tui.schema import Aspect, PlainSpan

DECADE_NS = 10 * 365 * 24 * 3600 * 10**9
_NOTHING = {"", "-", "null", "none", "nil", "nan", "n/a", "na", "\\n", "<nil>", "undefined", "[]", "{}"}
_STATUSES = (
    dict.fromkeys([*_NOTHING, "0", "unset", "unspecified"], "unset")
    | dict.fromkeys(["1", "ok", "success", "successful", "succeeded"], "ok")
    | dict.fromkeys(["2", "error", "err", "errored", "failed", "failure", "fail", "fault", "exception"], "error")
    | dict.fromkeys(["timeout", "deadline_exceeded", "internal", "internal_error", "unavailable"], "error")
)
# Spreadsheets write true and false in their user's language.
_TRUE = re.compile("true|t|yes|y|x|wahr|ja|vrai|oui|verdade(?:i?)ro|vero|s[ií]|sim|waar|истина|да|是|真")
_FALSE = re.compile("false|f|no|n|falsch|nein|faux|non|falso|não|onwaar|nee|ложь|нет|否|假|无")
_DENIAL = re.compile(
    r"(?:no|not|kein\w*|ohne|pas|aucune?|sans|sin|sem|nessun\w*|geen)[ _-]?(?:an |d')?"
    r"(?:err|fehler|fail|fout|exception|issue|problem|set|applicable|available|$)|(?:ok|success\w*|none)\b"
)
_TROUBLE = re.compile(
    r"err|exception|fail|fault|time[d_ ]*out|refused|denied|declined|reset|cancel|abort|panic|^econn|kill|crash|invalid"
    r"|exceeded|unavailable|forbidden|unauth|not_?found"
)
DROPPED: tuple[Aspect, ...] = ("events", "attributes", "links")  # an SDK counts those that pass its limits
_DROPPED_TAGS = {f"otel.dropped_{aspect}_count": aspect for aspect in DROPPED}


class Timed(Protocol):
    start_ns: int
    end_ns: int
    unknown: tuple[Aspect, ...]


def status_of(value: object) -> str | None:
    """error, ok or unset, from a status by name or by OpenTelemetry's number. None if it is not understood."""
    return _STATUSES.get(re.sub(r"^status_?code[_.]?|\.0$", "", str(value).strip().lower()))


def flag_of(value: object) -> bool | None:
    text = str(value).strip().lower()
    if re.fullmatch(r"\d{1,9}(?:\.0)?", text):
        return float(text) != 0
    return True if _TRUE.fullmatch(text) else False if _FALSE.fullmatch(text) else None


def error_of(value: object) -> str | None:
    """The status that a field called "error" gives. It holds a flag, or the error itself."""
    text = str(value).strip().lower()
    if (flag := flag_of(text)) is not None:
        return "error" if flag else "unset"
    if text in _NOTHING or text == "unset" or _DENIAL.match(text):
        return "unset"
    return "error" if " " in text or _TROUBLE.search(text) else None


def in_tags(tags: Mapping[str, Any]) -> list[str | None]:
    """What the tags say, in a format that has no field for the status."""
    said = [status_of(tags[key]) for key in ("otel.status_code", "status.code") if key in tags]
    return [*said, error_of(tags["error"])] if "error" in tags else said


def settled(span: PlainSpan, statuses: Iterable[str | None]) -> PlainSpan:
    """Set the status from all that was said of it, and mark what is unknown."""
    said = set(statuses)
    span.error = "error" in said
    span.ok = not span.error and "ok" in said
    if None in said and not span.error:
        span.unknown += ("status",)
    if not _DROPPED_TAGS.keys().isdisjoint(span.attributes):
        span.unknown += tuple(aspect for key, aspect in _DROPPED_TAGS.items() if flag_of(span.attributes.get(key)))
    settle_times(span)
    return span


def settle_times(span: Timed) -> None:
    """An end of 0 is a missing one. Such a span becomes an instant, so that no sum is thrown out by it."""
    if span.start_ns <= 0:
        span.unknown += ("time",)
    if not span.end_ns or not 0 <= span.end_ns - span.start_ns < DECADE_NS:
        span.unknown += ("duration",)
        span.start_ns = span.end_ns = max(span.start_ns, 0) or max(span.end_ns, 0)
