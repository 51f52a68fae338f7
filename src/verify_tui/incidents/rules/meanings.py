"""What trace words mean, for claims, rules, runbooks and diagnosis alike: first of one span, then as sets of spans."""

import re
from collections.abc import Callable, Sequence

from verify_tui.schema import Span
from verify_tui.telemetry.conventions import GRPC_FAULTS, GRPC_STATUS, attribute, events_of

from . import tree as t
from .paths import MS

HTTP_STATUS_KEYS = ("http.response.status_code", "http.status_code")
MIN_RUN = 5  # serial calls that make an N+1
_TIMEOUT = re.compile(r"time[d _-]*out|deadline.?exceeded", re.IGNORECASE)
_BARE_METHOD = re.compile(r"(?:http )?(?:get|post|put|patch|delete|head|request)", re.IGNORECASE)
_URL_KEYS = ("url.full", "http.url", "http.path", "url.path", "http.target")
QUERY_KEYS = ("db.query.text", "db.statement", "sql.query", "cassandra.query")
_DATABASE = re.compile(r"(?i)(.*[-_.])?(db|database|mysql|postgres(ql)?|mariadb|mongo(db)?|cassandra|redis)([-_.].*)?")
_STATEMENT = re.compile(r"(?i:sql[ .]|db\.)\w.*|(SELECT|INSERT|UPDATE)( .*)?|DELETE [^/].*", re.DOTALL)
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


def query_of(span: Span) -> str:
    return next((text for key in QUERY_KEYS if isinstance(text := span.attributes.get(key), str) and text), "")


def address(span: Span) -> str:
    """Its URL or its query, as written."""
    urls = (text for key in _URL_KEYS if isinstance(text := span.attributes.get(key), str) and text)
    return next(urls, "") or query_of(span)


def endpoint(span: Span) -> str:
    """The route or the path that it serves or calls, after its method: reading and writing one path are two."""
    route = span.attributes.get("http.route")
    path = route if isinstance(route, str) and route else "" if query_of(span) else target(span, ())
    method = span.name.removeprefix("HTTP ").partition(" ")[0]
    return f"{method} {path}" if path.startswith("/") and _BARE_METHOD.fullmatch(method) else path


def operation_of(span: Span) -> str:
    """Its name, unless that is only a method, a wildcard or its service's, and its path says more."""
    is_vague = span.name in (span.service, "/*", "/**") or _BARE_METHOD.fullmatch(span.name)
    return (is_vague and endpoint(span)) or span.name


def target(span: Span, children: Sequence[Span]) -> str:
    """What tells this call from others of the same name: its path, its query, or the operation that answered."""
    if text := address(span):
        return _VALUE.sub("*", text[:500] if text == query_of(span) else _HOST.sub("", text.partition("?")[0]))
    return f"{children[0].name} in {children[0].service}" if children and _BARE_METHOD.fullmatch(span.name) else ""


def follows(earlier: Span, later: Span) -> bool:
    """Some SDKs round start times to a millisecond, so a slight overlap is none."""
    return later.start_ns >= earlier.end_ns - min(MS, earlier.duration_ns // 4)


def is_query(span: Span) -> bool:
    if any(key in span.attributes for key in ("db.system", "db.system.name", "db.type", *QUERY_KEYS)):
        return True
    return bool(_DATABASE.fullmatch(span.service) or _STATEMENT.fullmatch(span.name))


def _has_key(span: Span, *starts: str) -> bool:
    return any(key.startswith(starts) for key in span.attributes)


def _does(span: Span, kind: str, *operations: str) -> bool:
    return span.kind == kind or attribute(span.attributes, "messaging.operation.type") in operations


# Fields that are true or false of a span by itself. A rule reaches them through the words below.
TRAITS: dict[str, Callable[[Span], bool]] = {
    "is:failed": has_failed,
    "is:timeout": timed_out,
    "is:query": is_query,
    "is:http": lambda span: _has_key(span, "http.", "url."),
    "is:publish": lambda span: _does(span, "producer", "publish", "send"),
    "is:consume": lambda span: _does(span, "consumer", "receive", "process"),
}


def _that(trait: str) -> t.Selector:
    return t.Selector(t.Compare(f"is:{trait}", "=", True))


def _where(*tests: tuple[str, str, t.Value]) -> t.Selector:
    return t.Selector(t.all_of(*(t.Compare(*test) for test in tests)))


def _any(*sets: t.Spanset) -> t.Spanset:
    return sets[0] if len(sets) == 1 else t.union(sets[0], _any(*sets[1:]))


def outermost(spans: t.Spanset) -> t.Named:
    """Where one stands under another, as the two halves of a call do, only the outer one counts."""
    return t.Named("outermost", t.Join(spans, "!>>", spans), spans)


def sent(spans: t.Spanset) -> t.Named:
    """The caller's half of each of these calls, where it recorded one."""
    return t.Named("sent", _any(t.Join(spans, "<", CALLING), t.Join(CALLING, "!>", spans)), spans)


def beside(spans: t.Spanset) -> t.Named:
    """Every span of a trace that has one of these."""
    return t.Named("beside", t.Join(t.Join(spans, "&&", t.EVERY_SPAN), "&", t.EVERY_SPAN), spans)


ROOT, SERVER, CLIENT = (
    _where(("nestedSetParent", "<", 0)),
    _where(("kind", "=", "server")),
    _where(("kind", "=", "client")),
)
INCOMING, CALLING = t.Named("incoming", _that("incoming")), t.Named("calling", _that("calling"))
_FIRST_SERVERS = t.Join(SERVER, "!>>", SERVER)
_REJECTED = _where(("code", ">=", 400), ("code", "<", 500))
REQUESTS = t.Named(
    "requests",
    _any(
        t.Join(ROOT, "-", t.Join(SERVER, "<<", t.both(ROOT, CLIENT))),
        t.Join(t.both(ROOT, CLIENT), ">>", _FIRST_SERVERS),
    ),
)
FAILED = t.Named("failed", _any(_that("failed"), t.Join(_that("failed"), "<<", t.both(_any(SERVER, ROOT), _REJECTED))))
RETRIES = t.Named("retries", t.Join(_that("failed"), "repeats", t.EVERY_SPAN))
# A request fails with the client that sent it, and with the first server that answered it unless a retry made good.
FAILED_REQUESTS = t.Named(
    "failed_requests",
    _any(
        t.both(REQUESTS, FAILED),
        t.Join(t.both(ROOT, FAILED), ">>", REQUESTS),
        t.Join(t.Join(RETRIES, "-", FAILED), "!<<", t.Join(t.both(_FIRST_SERVERS, FAILED), "<<", REQUESTS)),
    ),
)
REJECTED = t.Named("rejected", _REJECTED)
_SLOW = _any(
    _where(("duration", ">", t.Duration(1000 * MS))),
    _where(("slowness", ">", 3), ("duration", ">", t.Duration(100 * MS))),
)
WORDS = {
    named.word: named
    for named in (
        *(REQUESTS, FAILED, FAILED_REQUESTS, REJECTED, RETRIES, INCOMING, CALLING),
        t.Named("timeouts", _that("timeout")),
        t.Named("exceptions", _where(("event:name", "=", "exception"))),
        t.Named("slow", _SLOW),
        t.Named("delayed", _where(("queueTime", ">", t.Duration(1000 * MS)))),
        t.Named("looped", _where(("serial", ">=", MIN_RUN))),
        t.Named("orphans", t.Join(t.EVERY_SPAN, "!>", _where(("nestedSetParent", ">", 0)))),
        t.Named("queries", _that("query")),
        t.Named("http", _that("http")),
        t.Named("publishes", _that("publish")),
        t.Named("consumes", _that("consume")),
    )
}
APPLIED = {"outermost": outermost, "sent": sent, "beside": beside}
# What a chain says of the words that it used.
STATED = {
    "requests": "A request is a trace's root, or the first server span beneath a root that is only a client.",
    "failed": "A span failed if it has an error status or tag, an error.type or an HTTP 5xx, or if it answered 4xx "
    "with an error beneath it.",
    "incoming": "A service's calls are its incoming spans.",
    "sent": "A call is timed on the caller's side.",
    "retries": "A retry is the same operation on the same target again, in the same trace, after it failed.",
    "looped": f"An N+1 is {MIN_RUN} or more calls of the same operation on the same target, one after another.",
    "delayed": "A message is delayed if it waited over 1 s, from the end of its publish span to its consumer's start.",
    "slow": "Slow is over 1 s, or over 100 ms and three times the median of its operation.",
}
