"""What the names in a rule stand for on one span. Both evaluators take their definitions from here."""

import operator
import re
from collections.abc import Callable
from typing import Any

from verify_tui.schema import Span

from . import tree as t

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
    "trace:id": "trace_id",
    "span:id": "span_id",
    t.SERVICE: "service",
}
GETTERS = {field: operator.attrgetter(attribute) for field, attribute in PLAIN.items()}
_PEER_KEYS = ("peer.service", "rpc.service", "db.system.name", "db.system", "messaging.system")
_RPC_NAME = re.compile(r"(?<![\w-])([\w-]+Service)/\w+$")
_NUMERAL = re.compile(r"-?[0-9]{1,20}(\.[0-9]{1,20})?")


def values(span: Span, field: str) -> list[Any]:
    """None if the span lacks the field, and several for a list or for events."""
    if field in PLAIN:
        return [GETTERS[field](span)]
    if field == "nestedSetParent":
        return [-1 if span.parent_id is None else 0]
    if field.startswith("span."):  # the commonest by far, so it takes the shortest way
        value = span.attributes.get(field[5:])
        if not isinstance(value, list):
            return [] if value is None else [value]
    if field == "event:name":
        return [event.name for event in span.events]
    scope, _, key = field.partition(".")
    if scope == "event":
        found = [event.attributes.get(key) for event in span.events]
    elif scope:
        found = [(span.attributes if scope == "span" else span.resource).get(key)]
    else:
        found = [span.attributes.get(key, span.resource.get(key))]
    return [item for value in found for item in (value if isinstance(value, list) else [value]) if item is not None]


def meets(found: list[Any], op: str, wanted: t.Value) -> bool:
    """A missing field meets nothing but `= nil`."""
    if wanted is None:
        return bool(found) == (op == "!=")
    limit = wanted.ns if isinstance(wanted, t.Duration) else wanted
    return _compare(found[0], op, limit) if len(found) == 1 else any(_compare(value, op, limit) for value in found)


def _compare(value: Any, op: str, wanted: str | float) -> bool:
    if "~" in op:
        return bool(re.fullmatch(str(wanted), str(value), re.DOTALL)) == (op == "=~")
    # Exporters disagree on types: a status code is 500 or "500", and a flag is true or "true".
    if isinstance(wanted, bool) or isinstance(value, bool):
        return OPERATORS[op](str(value).lower(), str(wanted).lower())
    if isinstance(wanted, str):
        return OPERATORS[op](str(value), wanted)
    if isinstance(value, str) and _NUMERAL.fullmatch(value):
        value = float(value) if "." in value else int(value)
    return isinstance(value, int | float) and OPERATORS[op](value, wanted)


def peer(span: Span) -> tuple[str, t.Compare] | None:
    """Whom an outgoing span says it calls, and the test that finds such spans."""
    if span.kind in ("server", "consumer"):
        return None
    if rpc := _RPC_NAME.search(span.name):
        return rpc[1], t.Compare("name", "=", span.name)
    for key in _PEER_KEYS:
        if isinstance(name := span.attributes.get(key), str) and name:
            short = name.rpartition(".")[2] if key == "rpc.service" else name
            return name if short == "Service" else short, t.Compare(f"span.{key}", "=", name)
    return None


def squash(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def service_key(name: str) -> str:
    """The same for payment, payments, payment-service and PaymentService."""
    return re.sub(r"(?<=..)s$", "", re.sub(r"(?<=.)(service|svc)+$", "", squash(name)))


def run_of(span: Span) -> tuple[str, str, str, str]:
    """What spans have in common when one is the same work as another, done again."""
    return span.trace_id, span.service, span.name, span.kind


def member(group: str, span: Span, parent: Span | None) -> str:
    """The trace, service, callee or operation that a span counts towards."""
    if group == "traces":
        return span.trace_id
    if group == "spans":
        return f"{span.name} ({span.service})"
    if group == "callees" and (parent is None or parent.service == span.service) and (named := peer(span)):
        return service_key(named[0])
    return service_key(span.service) if group == "callees" else span.service
