"""The syntax tree of a rule, and the builders that keep one small."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any, TypeVar

T = TypeVar("T")

NS_PER = {"h": 3600 * 10**9, "m": 60 * 10**9, "s": 10**9, "ms": 10**6, "us": 10**3, "ns": 1}
OPPOSITE = {"=": "!=", "!=": "=", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
# ~> and <~ are >> and << through span links too.
THROUGH_LINKS = {">>": "~>", "<<": "<~", "!>>": "!~>", "!<<": "!<~"}
KEYWORDS = {
    "status": ("error", "ok", "unset"),
    "kind": ("server", "client", "producer", "consumer", "internal", "unspecified"),
    "level": ("trace", "debug", "info", "warn", "error", "fatal"),
}
LOG_ONLY = ("level", "body")
TIMES = ("duration", "traceDuration", "selfTime", "queueTime")
INSTANTS = ("start", "end")
NUMBERS = ("code", "slowness", "alike", "serial")
INTRINSICS = (
    *KEYWORDS,
    *TIMES,
    *INSTANTS,
    *NUMBERS,
    "message",
    "target",
    "name",
    "body",
    "statusMessage",
    "nestedSetParent",
    "trace:id",
    "span:id",
    "event:name",
)
SERVICE = "resource.service.name"


@dataclass(frozen=True)
class Duration:
    ns: int


@dataclass(frozen=True)
class Instant:
    ns: int  # since 1970


Value = str | int | float | bool | Duration | Instant | None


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


@dataclass(frozen=True)
class Named:
    """A word of `meanings`, and the spans that it stands for."""

    word: str
    spans: "Spanset"
    of: "Spanset | None" = None  # what the word is applied to, as in outermost(S)


Spanset = Selector | Join | Named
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
    group: str = "spans"  # or one of GROUPS, or an attribute
    without: bool = False  # count the traces or services that have no such span
    among: Spanset | None = None  # only those of these, each of whose groups then has a count


@dataclass(frozen=True)
class Share:
    """The percentage of `scope` that is in `spans`."""

    scope: Spanset
    spans: Spanset


@dataclass(frozen=True)
class Timing:
    function: str  # avg, min, max, sum, extent, or a percentile such as p95
    spans: Spanset
    fields: tuple[str, ...] = ("duration",)  # several are added up, span by span


@dataclass(frozen=True)
class Rate:
    """How many a second, over a period or else over the whole export."""

    spans: Spanset
    period: Duration | None = None


@dataclass(frozen=True)
class Portion:
    """The percentage of the time of `whole` in which one of `spans` ran in the same trace."""

    spans: Spanset
    whole: Spanset


@dataclass(frozen=True)
class Wait:
    """The time from the end of a span of `first` to the start of each of `spans` that it led to."""

    function: str
    first: Spanset
    spans: Spanset


Measure = Count | Share | Timing | Rate | Portion | Wait


@dataclass(frozen=True)
class Scaled:
    """Another measure as a limit."""

    measure: Measure
    factor: int | float = 1


Limits = tuple[tuple[str, int | float | Duration | Instant | Scaled], ...]


@dataclass(frozen=True)
class Bound:
    measure: Measure
    limits: Limits


@dataclass(frozen=True)
class By:
    """Asks for a measure of each group, or of the groups within the limits."""

    group: str
    measure: Measure
    limits: Limits = ()


@dataclass(frozen=True)
class Top:
    """Asks which groups measure most, or least. With `expected`, claims that one of them has such a span."""

    group: str
    measure: Measure
    take: int = 1
    lowest: bool = False
    expected: Spanset | None = None


@dataclass(frozen=True)
class Common:
    """Asks what `spans` share that the rest of `among` seldom have."""

    spans: Spanset
    among: Spanset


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
    """The rule holds on its own in each trace that has a span of `scope`. Of a measure, it asks for the range."""

    scope: Spanset
    rule: "Rule"


@dataclass(frozen=True)
class Denial:
    rule: "Rule"


Rule = Exists | Never | All | Bound | Before | Pick | Each | Listing | Measure | By | Top | Common | Denial


def is_question(rule: Rule) -> bool:
    if isinstance(rule, Each):
        return is_question(rule.rule)
    return isinstance(rule, Measure | Listing | By | Common) or (isinstance(rule, Pick | Top) and not rule.expected)


def unit_of(measure: Measure) -> type[Duration | Instant | float]:
    """What a limit on it must be."""
    if not isinstance(measure, Timing):
        return Duration if isinstance(measure, Wait) else float
    is_timed = measure.function == "extent" or measure.fields[0] in TIMES
    return Duration if is_timed else Instant if measure.fields[0] in INSTANTS else float


def subject_of(measure: Measure) -> Spanset:
    """The spans that are sorted into groups, when the measure is taken of each group."""
    among = measure.among if isinstance(measure, Count) else None
    return among or (measure.scope if isinstance(measure, Share) else measure.spans)


def denied(rule: Rule) -> Rule:
    match rule:
        case Exists(spans):
            return Never(spans)
        case Never(spans):
            return Exists(spans)
        case Bound(measure, ((op, limit),)):
            return Bound(measure, ((OPPOSITE[op], limit),))
    return rule.rule if isinstance(rule, Denial) else Denial(rule)


def is_attribute(field: str) -> bool:
    return "." in field and field != SERVICE


def mentions_logs(node: object) -> bool:
    return any(isinstance(part, Selector) and part.logs for part in nodes(node))


def yields_logs(spans: Spanset) -> bool:
    if isinstance(spans, Selector):
        return spans.logs
    if isinstance(spans, Named):
        return False
    if spans.op in ("&", "-"):
        return yields_logs(spans.left)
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
    if isinstance(condition, Compare) and condition.field in (*KEYWORDS, *TIMES, *INSTANTS, "name", SERVICE):
        return replace(condition, op=OPPOSITE[condition.op]) if condition.op in OPPOSITE else Not(condition)
    return Not(condition)


def both(left: Spanset, right: Spanset) -> Spanset:
    if isinstance(left, Selector) and isinstance(right, Selector) and left.logs == right.logs:
        return replace(left, condition=all_of(left.condition, right.condition))
    if left in (right, EVERY_SPAN) and not yields_logs(right):
        return right
    return left if right == EVERY_SPAN and not yields_logs(left) else Join(left, "&", right)


def narrow(spans: Spanset, condition: Condition) -> Spanset:
    """Those of the spans that also meet the condition."""
    return both(spans, Selector(condition, yields_logs(spans)))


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
    if isinstance(node, Condition | Spanset) and node in swaps:
        changed = swaps[node]
    elif isinstance(node, Named):
        pass
    elif isinstance(node, tuple):
        changed = tuple(substitute(item, swaps) for item in node)
    elif is_dataclass(node) and not isinstance(node, type):
        changed = replace(node, **{f.name: substitute(getattr(node, f.name), swaps) for f in fields(node)})
    result: T = changed
    return result
