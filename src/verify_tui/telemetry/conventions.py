"""Semantic conventions, old and current: a fact goes by several names, and an exception is written in several ways."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from verify_tui.schema import LogRecord, Span, SpanEvent

GRPC_STATUS = "rpc.grpc.status_code"
_RENAMED = (
    "http.response.status_code http.status_code",
    "http.request.method http.method",
    "url.full http.url",
    "url.scheme http.scheme",
    "user_agent.original http.user_agent",
    "client.address http.client_ip",
    "server.address net.peer.name peer.hostname",
    "server.port net.peer.port",
    "service.peer.name peer.service",
    "db.system.name db.system",
    "db.query.text db.statement",
    "db.operation.name db.operation",
    "db.namespace db.name",
    "db.collection.name db.sql.table db.mongodb.collection db.cassandra.table",
    "messaging.destination.name messaging.destination",
    "messaging.operation.type messaging.operation",
    "messaging.consumer.group.name messaging.kafka.consumer.group",
    "rpc.system.name rpc.system",
    f"rpc.response.status_code rpc.status_code {GRPC_STATUS} grpc.status_code grpc.code",
    "deployment.environment.name deployment.environment",
    "code.file.path code.filepath",
    "code.line.number code.lineno",
    "gen_ai.provider.name gen_ai.system",
    "gen_ai.usage.input_tokens gen_ai.usage.prompt_tokens",
    "gen_ai.usage.output_tokens gen_ai.usage.completion_tokens",
)
SPELLINGS = {key: names for names in map(str.split, _RENAMED) for key in names}
_GRPC_CODES = (
    "OK", "CANCELLED", "UNKNOWN", "INVALID_ARGUMENT", "DEADLINE_EXCEEDED", "NOT_FOUND", "ALREADY_EXISTS",
    "PERMISSION_DENIED", "RESOURCE_EXHAUSTED", "FAILED_PRECONDITION", "ABORTED", "OUT_OF_RANGE", "UNIMPLEMENTED",
    "INTERNAL", "UNAVAILABLE", "DATA_LOSS", "UNAUTHENTICATED",
)  # fmt: skip
_GRPC_NUMBERS = {name.replace("_", ""): number for number, name in enumerate(_GRPC_CODES)} | {"CANCELED": 1}
GRPC_FAULTS = (2, 4, 12, 13, 14, 15)  # the codes that are the server's fault
_OLD_DATABASES = {
    "microsoft.sql_server": "mssql", "oracle.db": "oracle", "ibm.db2": "db2", "ibm.informix": "informix",
    "ibm.netezza": "netezza", "aws.dynamodb": "dynamodb", "aws.redshift": "redshift", "azure.cosmosdb": "cosmosdb",
    "gcp.spanner": "spanner", "sap.hana": "hanadb", "sap.maxdb": "maxdb", "h2database": "h2", "firebirdsql": "firebird",
    "actian.ingres": "ingres", "softwareag.adabas": "adabas", "intersystems.cache": "intersystems_cache",
}  # fmt: skip
_NEW_DATABASES = {old: new for new, old in _OLD_DATABASES.items()}
# As OpenTelemetry, OpenTracing, Datadog, Elastic and the logging libraries name the parts of an exception.
_EXCEPTION_KEYS = {
    "exception.type": ("exception.type", "error.kind", "exception", "thrown.name", "error.type", "err.type"),
    "exception.message": ("exception.message", "error.object", "error.message", "error.msg", "err.message", "message"),
    "exception.stacktrace": (
        *("exception.stacktrace", "stack", "error.stack", "error.stack_trace", "err.stack"),
        *("stack_trace", "exc_info", "@x"),
    ),
}
_ONLY_OF_EXCEPTIONS = {key for keys in _EXCEPTION_KEYS.values() for key in keys}
_ONLY_OF_EXCEPTIONS -= {"error.type", "error.message", "error.msg", "err.type", "err.message", "message"}
_THROWN = re.compile(r"\b[A-Z]\w*(?:Exception|Error)\b")
_STACK = re.compile(r"\n\s+at \S+|Traceback \(most recent|\b[A-Z]\w*Exception\b|^panic: ")
_GENERIC_LABELS = {"api", "www", "com", "org", "net", "io", "co", "internal", "local", "localhost", "localdomain"}


def attribute(attributes: Mapping[str, Any], key: str) -> Any:
    """The value under this name or under another of its names, as this name would have it."""
    if (value := attributes.get(key)) is None:
        if key not in SPELLINGS or attributes.keys().isdisjoint(SPELLINGS[key]):
            return None
        value = next((attributes[name] for name in SPELLINGS[key] if attributes.get(name) is not None), None)
        if key.startswith("rpc.") and key.endswith("status_code") and str(value).isdecimal() and key != GRPC_STATUS:
            return dict(enumerate(_GRPC_CODES)).get(int(str(value)[:9]), value)
        if isinstance(value, str) and key in SPELLINGS["db.system"]:
            return (_OLD_DATABASES if key == "db.system" else _NEW_DATABASES).get(value, value)
    if key == GRPC_STATUS and isinstance(value, str):
        return _GRPC_NUMBERS.get(value.upper().removeprefix("STATUSCODE.").replace("_", ""), value)
    return value


def items_of(value: Any) -> list[Any]:
    """Each value of a list. Jaeger and Zipkin hold one as JSON text, which stands beside its items."""
    if isinstance(value, str) and value.startswith("[") and value.endswith("]"):
        with suppress(ValueError, RecursionError):
            return [value, *items_of(json.loads(value))]
    return [item for item in (value if isinstance(value, list) else [value]) if item is not None]


def events_of(span: Span) -> list[SpanEvent]:
    """Its events. An exception that is recorded in another way is also there as OpenTelemetry's event."""
    events = list(span.events)
    for event in events[:]:
        if event.name != "exception" and (thrown := exception_in(event.attributes, event.name)):
            events.append(SpanEvent("exception", event.time_ns, thrown))
    if thrown := exception_in(span.attributes):
        events.append(SpanEvent("exception", span.end_ns, thrown))
    return events


def exception_in(attributes: Mapping[str, Any], event: str = "") -> dict[str, Any]:
    """The exception that the attributes of a span, an event or a log record tell of, if any."""
    if not event and _ONLY_OF_EXCEPTIONS.isdisjoint(attributes):
        return {}
    told = any(_is_said(attributes[key]) for key in _ONLY_OF_EXCEPTIONS.intersection(attributes))
    if not (told or event.lower().endswith("exception")):
        return {}
    parts = {
        part: next((attributes[key] for key in keys if _is_said(attributes.get(key))), None)
        for part, keys in _EXCEPTION_KEYS.items()
    }
    return {part: value for part, value in parts.items() if value} or {"exception.type": event}


def _is_said(value: object) -> bool:
    return bool(value) and str(value).lower() != "none"


def logged_exception(log: LogRecord) -> dict[str, Any]:
    return exception_in(log.attributes, str(log.attributes.get("event.name", "")))


def hints_at_exception(item: Span | LogRecord) -> bool:
    """Whether its free text reads like one, though no field says so."""
    if isinstance(item, LogRecord):
        return bool(_STACK.search(item.body))
    texts = [item.status_message, item.attributes.get("error.type"), item.attributes.get("error")]
    for event in item.events:
        texts += [event.name, *event.attributes.values()]
    return any(isinstance(text, str) and _THROWN.search(text) for text in texts)


def hosts(attributes: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """What the host that a client called may be known as, likeliest first, with the key that gives it."""
    for key in (*SPELLINGS["server.address"], "http.host", *SPELLINGS["url.full"]):
        if isinstance(text := attributes.get(key), str):
            try:
                host = urlsplit(text if "//" in text else f"//{text}").hostname or ""
            except ValueError:
                continue
            labels = host.split(".")
            if ":" not in host and not labels[-1].isdigit():
                # In a cluster, what follows the name is its namespace.
                names = labels[:1] if "svc" in labels or len(labels) == 1 else labels[:-1]
                yield from ((name, key) for name in names if name and name not in _GENERIC_LABELS)
                return
