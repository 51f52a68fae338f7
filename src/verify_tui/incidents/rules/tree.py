"""The syntax tree of a rule, and the builders that keep one small."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any, TypeVar

T = TypeVar("T")

NS_PER = {"h": 3600 * 10**9, "m": 60 * 10**9, "s": 10**9, "ms": 10**6, "us": 10**3, "ns": 1}
ORDERINGS = ("=", "!=", "<", "<=", ">", ">=")
OPPOSITE = {"=": "!=", "!=": "=", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
# ~> and <~ are >> and << through span links too.
THROUGH_LINKS = {">>": "~>", "<<": "<~", "!>>": "!~>", "!<<": "!<~"}
JOINS = (">", "<", "!>", "!<", *THROUGH_LINKS, *THROUGH_LINKS.values(), "overlaps", "repeats", "&&", "||")
KEYWORDS = {
    "status": ("error", "ok", "unset"),
    "kind": ("server", "client", "producer", "consumer", "internal", "unspecified"),
    "level": ("trace", "debug", "info", "warn", "error", "fatal"),
}
LOG_ONLY = ("level", "body")
TIMES = ("duration", "traceDuration")
INTRINSICS = (
    *KEYWORDS,
    *TIMES,
    "name",
    "body",
    "statusMessage",
    "nestedSetParent",
    "trace:id",
    "span:id",
    "event:name",
)
SERVICE = "resource.service.name"
GROUPS = ("traces", "services", "callees")
EDGES = ("start", "latest", "end")
PICKS = ("slowest", "fastest", "earliest", "commonest")


@dataclass(frozen=True)
class Duration:
    ns: int


Value = str | int | float | bool | Duration | None


@dataclass(frozen=True)
class Compare:
    field: str
    op: str
    value: Value


@dataclass(frozen=True)
class And:
    parts: tuple["Condition", ...]  # none at all is true


@dataclass(frozen=True)
class Or:
    parts: tuple["Condition", ...]


@dataclass(frozen=True)
class Not:
    part: "Condition"


Condition = Compare | And | Or | Not
TRUE = And(())


@dataclass(frozen=True)
class Selector:
    condition: Condition = TRUE
    logs: bool = False  # it picks log records, each of which is a child of the span that wrote it


@dataclass(frozen=True)
class Join:
    """As in TraceQL, a structural join yields spans of its right side: `a > b` is each b whose parent is an a."""

    left: "Spanset"
    op: str
    right: "Spanset"


Spanset = Selector | Join
EVERY_SPAN = Selector()
EVERY_LOG = Selector(logs=True)


@dataclass(frozen=True)
class Exists:
    spans: Spanset


@dataclass(frozen=True)
class Never:
    spans: Spanset


@dataclass(frozen=True)
class All:
    scope: Spanset
    spans: Spanset


@dataclass(frozen=True)
class Count:
    spans: Spanset
    group: str = "spans"
    without: bool = False  # count the traces or services that have no such span


@dataclass(frozen=True)
class Share:
    """The percentage of `scope` that is in `spans`."""

    scope: Spanset
    spans: Spanset


@dataclass(frozen=True)
class Timing:
    function: str  # avg, min, max, sum, or a percentile such as p95
    spans: Spanset


Measure = Count | Share | Timing


@dataclass(frozen=True)
class Bound:
    measure: Measure
    limits: tuple[tuple[str, "int | float | Duration | Measure"], ...]


@dataclass(frozen=True)
class Before:
    """In each trace that has both. An edge is a side's earliest start, its latest start or its latest end."""

    first: Spanset
    second: Spanset
    first_edge: str = "start"
    second_edge: str = "start"
    never: bool = False
    across: bool = False  # all the traces are taken together, as one session


@dataclass(frozen=True)
class Pick:
    """Asks which span is the slowest, and so on. With `expected`, claims that it is one of those."""

    which: str
    spans: Spanset
    expected: Spanset | None = None


@dataclass(frozen=True)
class Listing:
    group: str  # one of GROUPS, or spans, or durations
    spans: Spanset


@dataclass(frozen=True)
class Each:
    """The rule holds on its own in each trace that has a span of `scope`."""

    scope: Spanset
    rule: "Rule"


Rule = Exists | Never | All | Bound | Before | Pick | Each | Listing | Measure


def is_question(rule: Rule) -> bool:
    return isinstance(rule, Measure | Listing) or (isinstance(rule, Pick) and rule.expected is None)


def is_attribute(field: str) -> bool:
    return "." in field and field != SERVICE


def mentions_logs(node: object) -> bool:
    return any(isinstance(part, Selector) and part.logs for part in nodes(node))


def yields_logs(spans: Spanset) -> bool:
    if isinstance(spans, Selector):
        return spans.logs
    return yields_logs(spans.right) or (spans.op in ("||", "&&") and yields_logs(spans.left))


def all_of(*conditions: Condition) -> Condition:
    parts = tuple(dict.fromkeys(p for c in conditions for p in (c.parts if isinstance(c, And) else [c])))
    return parts[0] if len(parts) == 1 else And(parts)


def any_of(*conditions: Condition) -> Condition:
    parts = tuple(dict.fromkeys(p for c in conditions for p in (c.parts if isinstance(c, Or) else [c])))
    return TRUE if TRUE in parts else parts[0] if len(parts) == 1 else Or(parts)


def negate(condition: Condition) -> Condition:
    if isinstance(condition, Not):
        return condition.part
    # Flipping the operator is the same only for a field that every span has exactly once.
    if isinstance(condition, Compare) and condition.field in (*KEYWORDS, *TIMES, "name", SERVICE):
        return replace(condition, op=OPPOSITE[condition.op]) if condition.op in OPPOSITE else Not(condition)
    return Not(condition)


def narrow(spans: Spanset, condition: Condition) -> Spanset:
    """Those of the spans that also meet the condition."""
    if isinstance(spans, Selector):
        return replace(spans, condition=all_of(spans.condition, condition))
    if spans.op == "||":
        return Join(narrow(spans.left, condition), "||", narrow(spans.right, condition))
    if spans.op == "&&":
        raise ValueError("Narrowing a side of && would change which traces match.")
    return replace(spans, right=narrow(spans.right, condition))


def union(left: Spanset, right: Spanset) -> Spanset:
    if isinstance(left, Selector) and isinstance(right, Selector) and left.logs == right.logs:
        return replace(left, condition=any_of(left.condition, right.condition))
    return Join(left, "||", right)


def nodes(node: object) -> Iterator[object]:
    """A node and everything under it, from left to right."""
    yield node
    for child in children(node):
        yield from nodes(child)


def children(node: object) -> tuple[object, ...]:
    if isinstance(node, tuple):
        return node
    return tuple(getattr(node, field.name) for field in fields(node)) if is_dataclass(node) else ()


def through_links(node: T) -> T:
    """The same, where a span's ancestors include what it is linked to. "The outermost of these" stays as it is."""
    joins = [join for join in nodes(node) if isinstance(join, Join) and join.left != join.right]
    swaps: dict[Join, Join] = {}
    for join in reversed(joins):  # inner ones first
        swaps[join] = Join(
            substitute(join.left, swaps), THROUGH_LINKS.get(join.op, join.op), substitute(join.right, swaps)
        )
    return substitute(node, swaps)


def substitute(node: T, swaps: Mapping[Any, Any]) -> T:
    changed: Any = node
    if isinstance(node, Condition | Selector | Join) and node in swaps:
        changed = swaps[node]
    elif isinstance(node, tuple):
        changed = tuple(substitute(item, swaps) for item in node)
    elif is_dataclass(node) and not isinstance(node, type):
        changed = replace(node, **{f.name: substitute(getattr(node, f.name), swaps) for f in fields(node)})
    result: T = changed
    return result
