"""What failed, timed out, called and retried mean for a span. The drafter and the verifier share only these."""

import re
from collections.abc import Sequence

from verify_tui.schema import Span
from verify_tui.telemetry.conventions import GRPC_FAULTS, GRPC_STATUS, attribute, events_of

from ..wording import HTTP_STATUS_KEYS

MS = 10**6
_TIMEOUT = re.compile(r"time[d _-]*out|deadline.?exceeded", re.IGNORECASE)
_BARE_METHOD = re.compile(r"(?:http )?(?:get|post|put|patch|delete|head|request)", re.IGNORECASE)
_URL_KEYS = ("url.full", "http.url", "http.path", "url.path", "http.target")
_QUERY_KEYS = ("db.query.text", "db.statement")
_HOST = re.compile(r"^\w+://[^/]*(?=/)")
_VALUE = re.compile(r"'[^']*'|\b[0-9a-f-]*[0-9][0-9a-f-]*\b")


def http_status(span: Span) -> int:
    attributes = span.attributes
    for key in HTTP_STATUS_KEYS:
        if key in attributes and re.fullmatch(r"[0-9]{3}", text := str(attributes[key])):
            return int(text)
    return 0


def has_failed(span: Span) -> bool:
    """An exception event alone does not count, since code catches most of those."""
    if span.error:
        return True
    attributes = span.attributes
    if not attributes:
        return False
    tagged = str(attributes.get("error")).lower() == "true" or bool(attributes.get("error.type"))
    return tagged or http_status(span) >= 500 or attribute(attributes, GRPC_STATUS) in GRPC_FAULTS


def timed_out(span: Span) -> bool:
    if http_status(span) in (408, 504) or str(attribute(span.attributes, GRPC_STATUS)) == "4":
        return True
    return bool(_TIMEOUT.search(complaint(span)))


def complaint(span: Span) -> str:
    """Whatever a span says about its failure."""
    said = [span.status_message, span.attributes.get("error.type"), span.attributes.get("error")]
    for event in events_of(span):
        said += [event.attributes.get(key) for key in ("exception.type", "exception.message", "error", "error.object")]
    texts = dict.fromkeys(text for text in said if isinstance(text, str) and text and text.lower() != "true")
    return ": ".join(text for text in texts if not any(text in other and text != other for other in texts))


def absorbs(span: Span) -> bool:
    """Whether a span that did not fail answered its caller well, whatever went wrong beneath it."""
    return (span.kind == "server" or span.status == "ok") and http_status(span) < 400


def is_edge(span: Span, parent: Span | None, served: bool) -> bool:
    """Whether a span answers a request: a root, the first server under a client, or work that nobody waits for."""
    if parent is None or span.kind == "consumer" or (span.kind == "server" and not served):
        return True
    detached = parent.kind == "consumer" or (parent.service == span.service and span.start_ns > parent.end_ns)
    return detached and span.end_ns > parent.end_ns > 0


def is_call(span: Span, children: Sequence[Span], is_entry: bool) -> bool:
    """Whether a span is the caller's half of a call, so that any time beyond the callee's was spent between them."""
    if len(children) != 1 or children[0].service == span.service or children[0].kind == "consumer":
        return False
    return span.kind == "client" or (span.kind == "unspecified" and not is_entry)


def target(span: Span, children: Sequence[Span]) -> str:
    """What tells this call from others of the same name: its path, its query, or the operation that answered."""
    attributes = span.attributes
    for key in (*_URL_KEYS, *_QUERY_KEYS):
        if isinstance(text := attributes.get(key), str) and text:
            return _VALUE.sub("*", _HOST.sub("", text.partition("?")[0]) if key in _URL_KEYS else text[:500])
    return f"{children[0].name} in {children[0].service}" if children and _BARE_METHOD.fullmatch(span.name) else ""


def follows(earlier: Span, later: Span) -> bool:
    """Some SDKs round start times to a millisecond, so a slight overlap is none."""
    return later.start_ns >= earlier.end_ns - min(MS, earlier.duration_ns // 4)
