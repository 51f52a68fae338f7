"""What a query's names and calls stand for: the spans of a service, an operation or the calls between two."""

from dataclasses import dataclass, replace
from functools import reduce

from verify_tui.chain import CannotDraft

from ..rules import meanings as m
from ..rules import tree as t
from ..wording import printable
from .calls import calls_between, calls_from, calls_to, runs_of, spans_of
from .names import Name
from .query import Query, parts_of
from .terms import Terms

_W = m.WORDS
_KINDS: dict[str, t.Spanset] = {
    **{"http": _W["http"], "db": _W["queries"], "publish": _W["publishes"], "consume": _W["consumes"]},
    **{"messaging": t.union(_W["publishes"], _W["consumes"]), "client": m.CLIENT, "server": m.SERVER},
}
QUEUED = t.Selector(t.Compare("queueTime", ">=", t.Duration(0)))


@dataclass(frozen=True)
class Subject:
    kind: str  # a Name's kind, or spans, calls, requests or logs
    whole: t.Spanset  # every span of it
    units: t.Spanset  # one span for each time that it ran, which is what gets timed and counted
    scope: t.Spanset  # where to look for it: payment, for "errors in payment"
    name: Name | None = None
    caller: Name | None = None
    callee: t.Spanset | None = None
    is_narrowed: bool = False  # by a state
    company: t.Spanset | None = None  # only the traces that have one of these are meant

    @property
    def found(self) -> t.Spanset:
        """What shows that there is such a thing."""
        return self.whole if self.is_narrowed and self.kind == "service" else self.units


class Things:
    def __init__(self, terms: Terms, is_timed: bool) -> None:
        self.terms, self.vocabulary, self._is_timed = terms, terms.vocabulary, is_timed

    def subject_of(self, atoms: list[Query], as_calls: str, is_bare: bool) -> Subject:
        flags = {str(atom.children[0]) for atom in atoms if atom.data == "flag"}
        atoms = [atom for atom in atoms if atom.data != "flag" or atom.children[0] in _KINDS]
        atoms.sort(key=lambda atom: ("call", "term", "either", "flag").index(str(atom.data)))
        if atoms[1:]:
            atoms.sort(key=lambda atom: atom.data == "term" and self.terms.name(atom).is_value)
        subject = Subject("spans", t.EVERY_SPAN, t.EVERY_SPAN, t.EVERY_SPAN)
        if atoms:
            subject = self._first(atoms[0], as_calls if len(atoms) == 1 else "")
            subject = reduce(self._and_also, atoms[1:], subject)
            if is_bare and subject.kind != "calls":  # its absence is then the answer
                subject = replace(subject, scope=spans_of(subject.name) if atoms[1:] and subject.name else t.EVERY_SPAN)
        if "events" in flags:
            return replace(self.narrowed(subject, t.Selector(t.Compare("event:name", "!=", None))), scope=subject.scope)
        if "requests" not in flags or (atoms and self.terms.has(subject.whole) and not self.terms.mentions("traces?")):
            return subject
        requests = (
            m.ROOT if self.terms.mentions("traces?|root") and not self.terms.mentions("requests?") else m.REQUESTS
        )
        units = t.both(requests, m.beside(subject.whole)) if atoms else requests
        return Subject("requests", units, units, subject.scope)

    def is_thing(self, atom: Query) -> bool:
        if atom.data == "either":
            return all(map(self.is_thing, parts_of(atom)))
        kinds = (*_KINDS, "spans", "requests", "events")
        return atom.data in ("term", "call") or (atom.data == "flag" and atom.children[0] in kinds)

    def being(self, atom: Query, subject: Subject) -> t.Spanset:
        """The spans of which it can be said that they are this."""
        if atom.data == "either":
            return reduce(t.union, (self.being(option, subject) for option in parts_of(atom)))
        if atom.data == "flag":
            return m.REQUESTS if atom.children[0] == "requests" else _KINDS.get(str(atom.children[0]), t.EVERY_SPAN)
        if atom.data == "call":
            calls = self._call(atom)
            is_by_it = subject.kind == "requests" or (subject.name and subject.name == calls.caller)
            up = "<~" if "reaches" in atom.children and self.vocabulary.index.has_links else "<<"
            return t.Join(calls.whole, up, t.EVERY_SPAN) if is_by_it else calls.whole
        name = self.terms.name(atom)
        if name.is_value:
            return self.borrowed(subject, spans_of(name))
        own = (
            t.Selector(t.any_of(name.condition, name.remote))
            if name.remote and subject.kind == "calls"
            else spans_of(name)
        )
        if subject.kind == "calls":
            return t.Join(own, "||", t.Join(own, "<", m.CALLING))
        # An error in what it called shows on its caller's side too.
        if subject.is_narrowed and self.terms.instead(f"errors that only came up from {name.label}", (True,)):
            return t.Join(own, "||", t.Join(t.both(own, subject.whole), "<<", t.EVERY_SPAN))
        return own

    def borrowed(self, subject: Subject, having: t.Spanset) -> t.Spanset:
        """A tenant or a currency is often recorded on just one span of a request."""
        if self.terms.has(t.both(subject.whole, having)) or not self.terms.has(t.both(subject.whole, m.beside(having))):
            return having
        self.terms.assumptions.append("A value on another span of the same trace counts.")
        return m.beside(having)

    def narrowed(self, subject: Subject, spans: t.Spanset, ask_of_units: bool = False) -> Subject:
        whole, units = t.both(subject.whole, spans), t.both(subject.units, spans)
        if subject.kind not in ("service", "spans"):
            units = self.vocabulary.simplest(units, self._either_half(subject, whole))
        if subject.kind == "service" and ask_of_units and subject.units != subject.whole:
            is_inner = self.terms.instead("what happened inside the service's calls too")
            units = t.Join(units, "||", t.Join(whole, "<<", subject.units)) if is_inner else units
        return replace(subject, whole=whole, units=units, is_narrowed=True)

    def _either_half(self, subject: Subject, spans: t.Spanset) -> t.Spanset:
        """The runs that have one of these for a half."""
        if subject.units == subject.whole or not self.terms.has(t.Join(spans, "-", subject.units)):
            return t.both(subject.units, spans)
        other = t.Join(t.Join(spans, "<<", subject.units), "||", t.Join(t.both(spans, m.CALLING), ">", subject.units))
        own = t.both(subject.units, spans)
        return self.vocabulary.simplest(own, t.Join(own, "||", other))

    def _named(self, node: Query) -> Name:
        if node.data == "term":
            return self.terms.name(node)
        if node.children[0] not in _KINDS:
            raise CannotDraft(f"“{node.children[0]}” is nothing that can be called.")
        spans = _KINDS[str(node.children[0])]
        if not self.terms.has(spans):
            self.terms.assumptions.append(f"No span is marked as {node.children[0]}, so there was none.")
            if node.children[0] not in ("db", "http") and self.vocabulary.index.distinct("kind") == {"unspecified"}:
                self.terms.doubts.append("The export does not say what kind each span is.")
        return Name(str(node.children[0]), "remote", t.TRUE, spans=spans)

    def _call(self, atom: Query) -> Subject:
        caller, *called = map(self._named, parts_of(atom))
        direct = "calls" in atom.children
        # An operation is often named for all that it sets off.
        is_said = direct and self.terms.mentions("direct(?:ly)?|itself")
        is_a_flow = direct and caller.kind == "operation" and not is_said
        if is_a_flow and called and not self.terms.has(calls_between(caller, called[0], self.vocabulary)):
            direct = is_a_flow = not self.terms.has(calls_between(caller, called[0], self.vocabulary, direct=False))
        unsettles = (True,) * is_a_flow
        other = "calls through other services too" if direct else "direct calls only"
        if called and not is_said and self.terms.instead(other, unsettles):
            direct = not direct
        if called and caller.kind in ("remote", "unknown"):  # a path or a value makes no calls: it is where they go
            own = t.both(spans_of(caller), spans_of(called[0]))
            if self.terms.has(own):
                return Subject("operation", own, runs_of(own, self.vocabulary), own)
        if called and self.terms.mentions("serve[sd]?|handle[sd]?|answer(?:s|ed)?"):  # its own, and not what it calls
            own = t.both(spans_of(caller), spans_of(called[0]))
            if self.terms.has(own) and not self.terms.has(calls_between(caller, called[0], self.vocabulary)):
                return Subject("operation", own, runs_of(own, self.vocabulary), own)
        if (
            called
            and called[0].is_value
            and any("url" in getattr(part, "field", "") for part in t.nodes(called[0].condition))
        ):
            self.terms.misnamed.append(f"“{printable(called[0].label)}” is only a part of a URL, and no host.")
        if caller.kind == "remote":
            self.terms.doubts.append(f"{caller.label} recorded no spans of its own, so its calls are unseen.")
        if not called:
            return self._calls(calls_from(caller, self.vocabulary, direct), caller, None)
        return self._calls(calls_between(caller, called[0], self.vocabulary, direct), caller, called[0])

    def _calls(self, calls: t.Spanset, caller: Name | None, callee: Name | None) -> Subject:
        halves = t.Join(calls, "<", m.CALLING)
        has_halves = self.terms.has(halves)
        is_sent = has_halves and self._is_timed and not self.terms.instead("the callee's own time")
        whole = t.Join(calls, "||", halves) if has_halves else calls
        scope = spans_of(caller) if caller else spans_of(callee) if callee else t.EVERY_SPAN
        return Subject(
            "calls",
            whole,
            m.sent(calls) if is_sent else calls,
            scope,
            None,
            caller,
            spans_of(callee) if callee else None,
        )

    def _first(self, atom: Query, as_calls: str) -> Subject:
        if atom.data == "call":
            return self._call(atom)
        if atom.data == "either":
            options = [self._first(option, as_calls) for option in parts_of(atom)]
            whole, units = (reduce(t.union, (getattr(one, part) for one in options)) for part in ("whole", "units"))
            kinds = {one.kind for one in options}
            kind = "service" if "service" in kinds else kinds.pop() if len(kinds) == 1 else "spans"
            return Subject(kind, whole, units, reduce(t.union, (one.scope for one in options)))
        name = self._named(atom)
        spans = spans_of(name)
        if as_calls == "callers" and name.kind != "unknown":
            calls = calls_to(name, self.vocabulary)
            return self._calls(
                self.vocabulary.simplest(calls, t.union(calls, t.both(spans, QUEUED)))
                if self.vocabulary.index.has_links
                else calls,
                None,
                name,
            )
        if as_calls == "callees" and name.kind != "unknown":
            return self._calls(calls_from(name, self.vocabulary), name, None)
        if atom.children[0] in ("http", "client", "server"):  # one beneath another is another call
            calls = self.vocabulary.simplest(spans, t.Join(t.both(spans, m.CALLING), "!>", spans))
            return Subject(
                name.kind,
                spans,
                calls if atom.children[0] == "http" and not self.terms.mentions("spans") else spans,
                spans,
                name,
            )
        if name.kind != "service":
            runs = runs_of(spans, self.vocabulary)
            if runs != spans and self._is_timed and self.terms.instead(f"the innermost span of each {name.label} call"):
                runs = t.Join(spans, "!<<", spans)
            return Subject(name.kind, spans, spans if self.terms.mentions("spans") else runs, spans, name)
        is_each = self.terms.mentions("spans?") and not self.terms.instead(f"the calls to {name.label}")
        is_nested = self.terms.has(t.Join(spans, ">", spans))
        return Subject("service", spans, t.both(spans, m.INCOMING) if is_nested and not is_each else spans, spans, name)

    def _and_also(self, subject: Subject, atom: Query) -> Subject:
        """Two things side by side: what is both, or else the calls from the first to the second."""
        other = self._first(atom, "")
        if other.name and other.name.is_value:
            having = self.borrowed(subject, other.whole)
            whole, units = t.both(subject.whole, having), self._either_half(subject, t.both(subject.whole, having))
            return replace(subject, whole=whole, units=units, name=None)
        spans = t.both(subject.whole, other.whole)
        if subject.kind == "calls":
            return replace(subject, whole=spans, units=self._either_half(subject, spans))
        if not self.terms.has(spans) and subject.name and other.name and atom.children[0] not in ("publish", "consume"):
            for caller, callee in ((subject.name, other.name), (other.name, subject.name)):
                if self.terms.has(calls := calls_between(caller, callee, self.vocabulary)):
                    return self._calls(calls, caller, callee)
        if atom.children[0] == "consume" and not self.terms.has(spans) and subject.kind != "service":
            spans = t.Join(subject.whole, "~>", other.whole)  # only the sender named the queue
        kind = "operation" if self.terms.has(subject.whole) else subject.kind
        return replace(subject, kind=kind, whole=spans, units=runs_of(spans, self.vocabulary), scope=spans)
