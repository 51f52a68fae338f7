"""The sets of spans that a noun phrase can stand for."""

from dataclasses import dataclass, replace
from typing import Literal

from ..rules import tree as t
from ..rules.fields import service_key
from .conditions import ERROR, HAS_HTTP_STATUS, ROOT, Predicate
from .names import Name, Vocabulary, one_of
from .text import Amount

Quantifier = Literal["all", "some", "none", "not all", "only"] | Amount | None
Kind = Literal["service", "operation", "remote", "unknown", "spans", "calls", "requests", "traces", "services"]
CLIENT = t.Compare("kind", "=", "client")
SERVER = t.Compare("kind", "=", "server")
_DB_SYSTEMS = ("span.db.system.name", "span.db.system", "span.db.type")
DATABASE = t.any_of(
    *(t.Compare(field, "!=", None) for field in (*_DB_SYSTEMS, "span.db.statement", "span.sql.query")),
    t.Compare(t.SERVICE, "=~", r"(?i)(.*[-_.])?(db|database|mysql|postgres(ql)?|mariadb|mongo(db)?)([-_.].*)?"),
)
CACHE = t.any_of(*(t.Compare(field, "=~", "(?i).*(redis|valkey|memcached).*") for field in (*_DB_SYSTEMS, t.SERVICE)))


@dataclass(frozen=True)
class Subject:
    label: str  # plural: "payment spans"
    kind: Kind
    whole: t.Spanset  # every span of it
    units: t.Spanset  # one span for each time that it ran, which is what gets timed and counted
    other_units: tuple[tuple[t.Spanset, str], ...] = ()  # other ways to take those, each with its meaning
    name: Name | None = None
    target: "Subject | None" = None  # of calls, whom they go to
    scope: t.Spanset = t.EVERY_SPAN  # where to look for it: payment, for "errors in payment"
    quantifier: Quantifier = None
    filtered: bool = False  # it says something by itself, as "errors" does
    is_flow: bool = False  # whole requests, as in "the checkout flow"
    vague: bool = False  # a word that is in no span, and that may not be a name at all
    assumptions: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()

    def where(self, condition: t.Condition, label: str) -> "Subject":
        return replace(
            self,
            label=f"{self.label} {label}",
            whole=t.narrow(self.whole, condition),
            units=t.narrow(self.units, condition),
            other_units=tuple((t.narrow(spans, condition), meaning) for spans, meaning in self.other_units),
            name=self.name and replace(self.name, condition=t.all_of(self.name.condition, condition), remote=None),
            target=self.target and self.target.where(condition, label),
        )

    def having(self, said: Predicate) -> "Subject":
        scope = self.scope if self.filtered else self.whole
        return replace(self.where(said.test, said.label), scope=scope, filtered=True)

    def as_spans(self) -> "Subject":
        """Each span on its own, as in "every payment span"."""
        return replace(self, kind="spans", units=self.whole, other_units=(), vague=False)

    def noting(self, other: "Subject") -> "Subject":
        assumptions = tuple(dict.fromkeys(self.assumptions + other.assumptions))
        return replace(self, assumptions=assumptions, doubts=self.doubts + other.doubts)


SPANS = Subject("spans", "spans", t.EVERY_SPAN, t.EVERY_SPAN)
TRACES = Subject("spans", "traces", t.EVERY_SPAN, t.Selector(ROOT))
SERVICES = Subject("spans", "services", t.EVERY_SPAN, t.EVERY_SPAN)
CALLS = replace(SPANS, other_units=((t.Selector(CLIENT), "client spans only"),))
REQUESTS = Subject(
    "requests",
    "requests",
    t.Selector(t.any_of(ROOT, SERVER, HAS_HTTP_STATUS)),
    t.Selector(ROOT),
    ((t.Selector(t.any_of(ROOT, SERVER)), "requests between services too"),),
)


def named(name: Name, vocabulary: Vocabulary) -> Subject:
    spans = t.Selector(name.condition)
    units = outermost(spans, ">" if name.kind == "service" else ">>", vocabulary)
    inner = t.Join(spans, "!<<", spans), f"the innermost span of each {name.label} call"
    others = (inner,) if name.kind == "operation" and units != spans else ()
    label = f"{name.label} spans"
    return Subject(label, name.kind, spans, units, others, name, assumptions=name.assumptions, doubts=name.doubts)


def outermost(spans: t.Spanset, relation: str, vocabulary: Vocabulary) -> t.Spanset:
    """Where one span stands under another, as the two halves of a call do, only the outer one counts."""
    return t.Join(spans, f"!{relation}", spans) if vocabulary.has(t.Join(spans, relation, spans)) else spans


def flow(part: Subject) -> Subject:
    """The whole of each request that passes through something."""
    roots = t.Join(t.Join(part.whole, "<<", t.Selector(ROOT)), "||", t.narrow(part.whole, ROOT))
    whole = t.Join(roots, "||", t.Join(roots, ">>", t.EVERY_SPAN))
    others = ((part.units, f"{part.label} alone"),)
    return Subject(
        f"spans in traces with {part.label}", "calls", whole, roots, others, scope=whole, is_flow=True
    ).noting(part)


def retries(work: Subject, vocabulary: Vocabulary) -> Subject:
    """Each time that it was done again after it had failed."""

    def again(spans: t.Spanset) -> t.Spanset:
        return t.Join(t.Selector(ERROR), "repeats", spans)

    others = tuple((again(spans), meaning) for spans, meaning in work.other_units)
    units = outermost(again(work.units), ">>", vocabulary)
    label = f"retries among {work.label}"
    scope = work.whole if work.name or work.target or work.scope == t.EVERY_SPAN else work.scope
    # Left whole where a later phrase may narrow it: the retries in payment lie under those of its caller.
    whole = again(work.whole) if work.whole == t.EVERY_SPAN else outermost(again(work.whole), ">>", vocabulary)
    return Subject(label, "spans", whole, units, others, scope=scope, filtered=True).noting(work)


def database(vocabulary: Vocabulary, cache: bool) -> Subject:
    label, marked = ("cache", CACHE) if cache else ("database", DATABASE)
    found = vocabulary.has(t.Selector(marked))
    absent = () if found else (f"No span is marked as a {label} call, so none was made.",)
    return named(Name(label, "operation", marked, assumptions=absent), vocabulary)


def unanswered(callee: Name, vocabulary: Vocabulary, caller: t.Condition = t.TRUE) -> t.Spanset | None:
    """Calls that name a service and have no span of it below them, as when it was down."""
    if callee.remote is None:
        return None
    spans = t.Join(t.Selector(callee.condition), "!<<", t.Selector(t.all_of(caller, callee.remote)))
    return spans if vocabulary.has(spans) else None


def calls_between(caller: Name | None, callee: Name | None, vocabulary: Vocabulary, direct: bool = True) -> t.Spanset:
    """One span for each call: the callee's, or the caller's if the callee recorded none. None is anyone else."""
    if callee is None:
        assert caller is not None
        return _calls_from(caller, vocabulary, direct)
    target = t.Selector(callee.condition)
    if caller is None and callee.kind != "service":
        return named(callee, vocabulary).units
    source = t.Selector(caller.condition if caller else t.negate(callee.condition))
    inside = caller and caller.kind == "operation" and vocabulary.hosts(caller.condition)
    if inside and direct:  # an operation calls through the client spans of its own service
        hosts = one_of(t.SERVICE, inside)
        spans: t.Spanset = t.Join(source, ">>", t.Join(t.Selector(hosts), ">", target))
    else:
        spans = t.Join(source, ">" if direct else ">>", target)
    if callee.kind == "remote" and direct and not inside:
        return t.Selector(t.all_of(source.condition, callee.condition))
    if callee.kind != "service":
        own = t.narrow(source, callee.condition)
        if not direct and caller and caller.kind == "service" and vocabulary.has(t.Join(source, "!>>", own)):
            spans = t.Join(spans, "||", own)
        return outermost(spans, ">>", vocabulary)
    if not direct:
        spans = outermost(spans, ">", vocabulary)
    lost = unanswered(callee, vocabulary, t.TRUE if inside or not direct else source.condition)
    if lost and (inside or not direct):
        lost = t.Join(t.Join(source, ">>", lost), "||", t.narrow(lost, source.condition))
    return t.Join(spans, "||", lost) if lost else spans


def _calls_from(caller: Name, vocabulary: Vocabulary, direct: bool) -> t.Spanset:
    hosts = vocabulary.hosts(caller.condition)
    own = one_of(t.SERVICE, hosts) if hosts else caller.condition
    others = t.Selector(t.negate(own))
    spans: t.Spanset = t.Join(t.Selector(own), ">" if direct else ">>", others)
    # A callee that is the service itself under another name, such as redis in redis-manual, is no call.
    keys = [key for key in vocabulary.peers if not any(key in service_key(host) for host in hosts)]
    if remote := vocabulary.outgoing(keys):
        lost = t.Join(others, "!<<", t.Selector(t.all_of(own, remote)))
        spans = t.Join(spans, "||", lost) if vocabulary.has(lost) else spans
    return spans if caller.kind == "service" else t.Join(t.Selector(caller.condition), ">>", spans)


def calls_to(callee: Subject, caller: Subject | None, vocabulary: Vocabulary) -> Subject:
    assert callee.name is not None
    source = caller and caller.name
    label = f"calls {f'from {source.label} ' if source else ''}to {callee.name.label}"
    if source:
        units = calls_between(source, callee.name, vocabulary)
    else:
        lost = unanswered(callee.name, vocabulary)
        units = t.Join(callee.units, "||", lost) if lost else callee.units
    if callee.kind == "service":
        clients = t.Join(units, "<", t.Selector(t.all_of(CLIENT, t.negate(callee.name.condition))))
        whole: t.Spanset = t.Join(units, "||", clients)
        others: tuple[tuple[t.Spanset, str], ...] = ((clients, "the calls as their caller saw them"),)
        if not vocabulary.has(clients):
            whole, others = units, ()
    else:
        whole, others = (units, ()) if source else (callee.whole, callee.other_units)
    subject = Subject(label, "calls", whole, units, others, target=None if source else callee).noting(callee)
    return replace(subject.noting(caller), scope=caller.whole) if caller else subject


def calls_from(caller: Subject, vocabulary: Vocabulary) -> Subject:
    assert caller.name is not None
    units = calls_between(caller.name, None, vocabulary)
    clients = t.narrow(caller.whole, CLIENT)
    others = ((clients, f"the client spans of {caller.name.label}"),)
    label = f"calls from {caller.name.label}"
    return Subject(label, "calls", t.Join(units, "||", clients), units, others, scope=caller.whole).noting(caller)
