"""The calls between named things: one span for each call, the callee's, or the caller's if the callee recorded none."""

from ..rules import tree as t
from ..rules.fields import service_key
from ..rules.meanings import INCOMING, outermost
from .names import Name, Vocabulary, one_of


def spans_of(name: Name) -> t.Spanset:
    return name.spans or t.Selector(name.condition)


def runs_of(spans: t.Spanset, vocabulary: Vocabulary) -> t.Spanset:
    return outermost(spans) if vocabulary.has(t.Join(spans, ">>", spans)) else spans


def _unanswered(callee: Name, vocabulary: Vocabulary, caller: t.Spanset = t.EVERY_SPAN) -> t.Spanset | None:
    """Calls that name a service and have no span of it below them, as when it was down."""
    if callee.remote is None:
        return None
    spans = runs_of(t.Join(spans_of(callee), "!<<", t.narrow(caller, callee.remote)), vocabulary)
    return spans if vocabulary.has(spans) else None


def _acting(caller: Name, vocabulary: Vocabulary) -> t.Spanset:
    """An operation calls through the spans of its own service beneath it."""
    own, hosts = spans_of(caller), vocabulary.hosts(caller.condition)
    if caller.kind == "service" or not hosts:
        return own
    return t.Join(own, "||", t.Join(own, ">>", t.Selector(one_of(t.SERVICE, hosts))))


def calls_to(callee: Name, vocabulary: Vocabulary) -> t.Spanset:
    if callee.kind != "service":
        return runs_of(spans_of(callee), vocabulary)
    answered, lost = (
        t.Join(t.Selector(t.negate(callee.condition)), ">", spans_of(callee)),
        _unanswered(callee, vocabulary),
    )
    return t.Join(answered, "||", lost) if lost else answered


def calls_from(caller: Name, vocabulary: Vocabulary, direct: bool = True) -> t.Spanset:
    hosts = vocabulary.hosts(caller.condition)
    others = t.Selector(t.negate(one_of(t.SERVICE, hosts) if hosts else caller.condition))
    source = _acting(caller, vocabulary)
    spans: t.Spanset = t.Join(source, ">", others) if direct else t.Join(source, ">>", t.both(others, INCOMING))
    # A callee that is the service itself under another name, such as redis in redis-manual, is no call.
    keys = [key for key in vocabulary.peers if not any(key in service_key(host) for host in hosts)]
    if remote := vocabulary.outgoing(keys):
        lost = t.Join(others, "!<<", t.narrow(source, remote))
        spans = t.Join(spans, "||", lost) if vocabulary.has(lost) else spans
    return spans


def calls_between(caller: Name, callee: Name, vocabulary: Vocabulary, direct: bool = True) -> t.Spanset:
    target, source = spans_of(callee), _acting(caller, vocabulary) if direct else spans_of(caller)
    down = ">" if direct else "~>" if vocabulary.index.has_links else ">>"
    if callee.kind == "service":
        spans: t.Spanset = t.Join(source, down, target if direct else t.both(target, INCOMING))
        lost = _unanswered(
            callee, vocabulary, source if direct else t.Join(source, "||", t.Join(source, down, t.EVERY_SPAN))
        )
        return t.Join(spans, "||", lost) if lost else spans
    own = t.both(source, target)
    if callee.kind == "remote" and direct:  # a client's span stands for it, or else a span of a service that is it
        answered = t.Join(
            source, ">", t.both(target, t.Join(t.Selector(t.Compare("kind", "!=", "consumer")), "&", INCOMING))
        )
        return runs_of(t.Join(own, "||", answered) if vocabulary.has(answered) else own, vocabulary)
    spans = t.Join(source, down, target)
    is_own = callee.kind == "remote" and vocabulary.has(t.Join(source, "!>>", own))
    return runs_of(t.Join(spans, "||", own) if is_own else spans, vocabulary)
