"""What the names in a rule stand for on one span. Both evaluators take their definitions from here."""

import operator
import re
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from math import isfinite
from typing import Any

from verify_tui.schema import Span
from verify_tui.telemetry.conventions import attribute, events_of, hosts, items_of

from . import meanings
from . import tree as t
from .patterns import matcher

OPERATORS: dict[str, Callable[[Any, Any], bool]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
# The fields that every span has exactly once, and the attribute of Span that holds each.
PLAIN = {
    "name": "name",
    "body": "name",
    "level": "record.level",
    "status": "status",
    "statusMessage": "status_message",
    "kind": "kind",
    "duration": "duration_ns",
    "start": "start_ns",
    "end": "end_ns",
    "trace:id": "trace_id",
    "span:id": "span_id",
    t.SERVICE: "service",
}
GETTERS = {field: operator.attrgetter(attribute) for field, attribute in PLAIN.items()}
_MESSAGE_KEYS = ("error", "error.type", "error.message", "error.msg", "grpc.error_message", "otel.status_description")
_PEER_KEYS = ("peer.service", "rpc.service", "db.system", "db.system.name", "messaging.system")
_RPC_NAME = re.compile(r"(?<![\w-])([\w-]+Service)/\w+$")
_RPC_METHOD = re.compile(r"/?(?:[\w-]+\.)*([\w-]+)/\w+")
_NUMERAL = re.compile(r"-?[0-9]{1,20}(\.[0-9]{1,20})?")


def values(span: Span, field: str) -> list[Any]:
    """None if the span lacks the field, and several for a list or for events."""
    if field in PLAIN:
        return [GETTERS[field](span)]
    if field == "nestedSetParent":
        return [-1 if span.parent_id is None else 1]
    if field.startswith("span."):  # the commonest by far, so it takes the shortest way
        return [] if (value := attribute(span.attributes, field[5:])) is None else items_of(value)
    if field in meanings.TRAITS:
        return [meanings.TRAITS[field](span)]
    if field == "code":
        return [code] if (code := meanings.http_status(span)) else []
    if field == "target":
        return [text] if (text := meanings.address(span)) else []
    if field == "message":
        return _messages(span)
    if field == "event:name":
        return [event.name for event in events_of(span)]
    scope, _, key = field.partition(".")
    if scope == "event":
        found = [event.attributes.get(key) for event in events_of(span)]
    elif scope:
        found = [attribute(span.resource, key)]
    else:
        found = [own if (own := attribute(span.attributes, key)) is not None else attribute(span.resource, key)]
    return [item for value in found for item in items_of(value)]


def _messages(span: Span) -> list[str]:
    """All that a span says in words: of its failure, and in its events."""
    said = [span.status_message, *map(span.attributes.get, _MESSAGE_KEYS)]
    said += [text for event in events_of(span) for text in (event.name, *event.attributes.values())]
    return [text for text in said if isinstance(text, str) and text]


def amount(found: Iterable[list[Any]]) -> Fraction | int | None:
    """The sum of the numbers among a span's values, or None if it has none."""
    numbers = [number for own in found for value in own if (number := as_number(value)) is not None]
    return sum(number if isinstance(number, int) else Fraction(str(number)) for number in numbers) if numbers else None


def meets(found: list[Any], op: str, wanted: t.Value) -> bool:
    """A missing field meets nothing but `= nil`. Of several values one must be equal, and none may be for `!=`."""
    if wanted is None:
        return bool(found) == (op == "!=")
    limit = wanted.ns if isinstance(wanted, t.Duration | t.Instant) else wanted
    if len(found) < 2:
        return bool(found) and _compare(found[0], op, limit)
    return (all if op[0] == "!" else any)(_compare(value, op, limit) for value in found)


def _compare(value: Any, op: str, wanted: str | float) -> bool:
    if "~" in op:
        return matcher(str(wanted))(str(value)) == (op == "=~")
    # Exporters disagree on types: a status code is 500 or "500", and a flag is true or "true".
    if isinstance(wanted, bool) or isinstance(value, bool):
        return OPERATORS[op](str(value).lower(), str(wanted).lower())
    if isinstance(wanted, str):
        return OPERATORS[op](str(value), wanted)
    return op == "!=" if (number := as_number(value)) is None else OPERATORS[op](number, wanted)


def as_number(value: Any) -> float | None:
    if isinstance(value, str) and _NUMERAL.fullmatch(value):
        return float(value) if "." in value else int(value)
    return value if isinstance(value, int | float) and not isinstance(value, bool) and isfinite(value) else None


def links_forward(span: Span, linked: Span) -> bool:
    """A link points at a cause, unless it is a sender's link to its receiver."""
    return span.kind == "producer" and linked.kind == "consumer" and span.start_ns <= linked.start_ns


def peer(span: Span) -> tuple[str, t.Compare] | None:
    """Whom an outgoing span says it calls, and the test that finds such spans."""
    return next(peers(span), None)


def peers(span: Span) -> Iterator[tuple[str, t.Compare]]:
    """Every name that it has for its callee, the plainest first."""
    if span.kind in ("server", "consumer"):
        return
    if rpc := _RPC_NAME.search(span.name):
        yield rpc[1], t.Compare("name", "=", span.name)
    attributes = span.attributes
    for key in _PEER_KEYS if attributes else ():
        if isinstance(name := attribute(attributes, key), str) and name:
            short = name.rpartition(".")[2] if key in ("rpc.service", "db.system.name") else name
            yield name if short in ("Service", "db") else short, t.Compare(f"span.{key}", "=", name)
    if isinstance(method := attributes.get("rpc.method"), str) and (rpc := _RPC_METHOD.fullmatch(method)):
        yield rpc[1], t.Compare("span.rpc.method", "=", method)
    if span.kind == "client":
        for name, key in hosts(attributes):
            host = rf"(?i)(\w+://)?([^/]*[.@])?{re.escape(name)}([.:/?].*)?"
            yield name, t.Compare(f"span.{key}", "=~", host)


def squash(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def service_key(name: str) -> str:
    """The same for payment, payments, payment-service and PaymentService."""
    return re.sub(r"(?<=..)s$", "", re.sub(r"(?<=.)(service|svc)+$", "", squash(name)))


def run_of(span: Span) -> tuple[str, ...]:
    """What spans have in common when one is the same work as another, done again."""
    return span.trace_id, span.service, span.name, span.kind, meanings.target(span, ())
