"""A query's set of spans as a rule's."""

import re
from dataclasses import dataclass, replace
from functools import reduce

from verify_tui.chain import CannotDraft

from ..rules import meanings as m
from ..rules import tree as t
from ..wording import printable
from .calls import calls_between, calls_from, calls_to, runs_of, spans_of
from .logs import Logs
from .names import Name
from .query import Query, flags_of, parts_of
from .states import state_of, value_of
from .terms import Terms

_W = m.WORDS
_KINDS: dict[str, t.Spanset] = {
    **{"http": _W["http"], "db": _W["queries"], "publish": _W["publishes"], "consume": _W["consumes"]},
    **{"messaging": t.union(_W["publishes"], _W["consumes"]), "client": m.CLIENT, "server": m.SERVER},
}
_HAS_CODE = t.Selector(t.Compare("code", "!=", None))
_QUEUED = t.Selector(t.Compare("queueTime", ">=", t.Duration(0)))
_A_TYPE = re.compile(r"[\w.]*[a-z][A-Z]\w+")
_TROUBLE = ("failed", "timeout", "exception")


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


def is_trouble(node: Query) -> bool:
    return not flags_of(node).isdisjoint(_TROUBLE)


def _without(scope: t.Spanset, kept: t.Spanset) -> t.Spanset:
    """A test need not say again what its scope says."""
    if isinstance(kept, t.Join) and kept.left == scope and kept.op in ("&", "-") and not t.yields_logs(scope):
        return kept.right if kept.op == "&" else t.Join(t.EVERY_SPAN, "-", kept.right)
    if isinstance(kept, t.Selector) and isinstance(scope, t.Selector) and isinstance(kept.condition, t.And):
        known = scope.condition.parts if isinstance(scope.condition, t.And) else (scope.condition,)
        return replace(kept, condition=t.all_of(*(part for part in kept.condition.parts if part not in known)))
    return kept


class Sets:
    def __init__(self, terms: Terms, is_timed: bool) -> None:
        """`is_timed` says that the clause is about how long things took."""
        self.terms, self.vocabulary, self._is_timed = terms, terms.vocabulary, is_timed
        self._logs = Logs(terms, lambda atom: self.subject(Query("spans", [atom]), t.TRUE).whole)

    def subject(self, node: Query, window: t.Condition, as_calls: str = "") -> Subject:
        """`as_calls` takes a bare name as the calls to it ("callers") or from it ("callees")."""
        atoms = [atom for atom in parts_of(node) if atom.data != "company"]
        if self._logs.are_meant(node):
            records, written = self._logs.select(atoms)
            subject = Subject("logs", records, records, written)
        else:
            if any(_A_TYPE.fullmatch(self.terms.text(says.children[0])) for says in parts_of(node, "says")):
                # A span that names an exception's type threw it, with or without an event.
                atoms = [atom for atom in atoms if "exception" not in atom.children]
            things = [atom for atom in atoms if self._is_thing(atom)]
            subject = self._things(things, as_calls, is_bare=len(things) == len(atoms))
            states = (atom for atom in atoms if atom not in things and "slowest" not in atom.children)
            subject = reduce(self._in_state, states, subject)
        subject = reduce(self._in_company, parts_of(node, "company"), subject)
        subject = subject if window == t.TRUE else self._within(subject, window)
        return self._slowest(subject) if "slowest" in flags_of(node) else subject

    def _slowest(self, subject: Subject) -> Subject:
        index = self.vocabulary.export.index_for(subject.units)
        longest = max((index.spans[row].duration_ns for row in index.select(subject.units)), default=0)
        units = t.narrow(subject.units, t.Compare("duration", ">=", t.Duration(longest)))
        return replace(subject, whole=units, units=units)

    def _within(self, subject: Subject, window: t.Condition) -> Subject:
        whole, units, scope = (t.narrow(spans, window) for spans in (subject.whole, subject.units, subject.scope))
        if self.terms.has(subject.scope) and not self.terms.has(scope):
            self.terms.assumptions.append("That it recorded nothing at all in that time or trace does not matter.")
            scope = t.Selector(window, subject.kind == "logs")
        return replace(subject, whole=whole, units=units, scope=scope)

    def test(self, subject: Subject, node: Query) -> tuple[t.Spanset, t.Spanset]:
        """Of a subject's runs, those that the set can be asked of, and those that are in it."""
        for atom in parts_of(node, "code", "value", "waited", "term", "negated", "either"):
            subject = self._recording(subject, atom)
        scope = subject.whole if subject.kind == "service" and subject.is_narrowed else subject.units
        kept = replace(subject, units=scope)
        for atom in parts_of(node):
            if atom.data == "company":
                kept = self._in_company(kept, atom)
            elif subject.kind == "logs":
                kept = replace(kept, units=t.both(kept.units, self._logs.having(atom)))
            elif self._is_thing(atom):
                thorough = t.both(kept.units, self._being(atom, subject))
                plain = t.both(kept.units, spans_of(self.terms.name(atom))) if atom.data == "term" else thorough
                kept = replace(kept, units=self.vocabulary.simplest(plain, thorough))
            else:
                kept = self._in_state(kept, atom, ask_of_units=True)
        return scope, _without(scope, kept.units)

    def _is_thing(self, atom: Query) -> bool:
        if atom.data == "either":
            return all(map(self._is_thing, parts_of(atom)))
        kinds = (*_KINDS, "spans", "requests", "events")
        return atom.data in ("term", "call") or (atom.data == "flag" and atom.children[0] in kinds)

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

    def _things(self, atoms: list[Query], as_calls: str, is_bare: bool) -> Subject:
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
            return replace(
                self._narrowed(subject, t.Selector(t.Compare("event:name", "!=", None))), scope=subject.scope
            )
        if "requests" not in flags or (atoms and self.terms.has(subject.whole) and not self.terms.mentions("traces?")):
            return subject
        requests = (
            m.ROOT if self.terms.mentions("traces?|root") and not self.terms.mentions("requests?") else m.REQUESTS
        )
        units = t.both(requests, m.beside(subject.whole)) if atoms else requests
        return Subject("requests", units, units, subject.scope)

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
                self.vocabulary.simplest(calls, t.union(calls, t.both(spans, _QUEUED)))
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
            having = self._borrowed(subject, other.whole)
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

    def _borrowed(self, subject: Subject, having: t.Spanset) -> t.Spanset:
        """A tenant or a currency is often recorded on just one span of a request."""
        if self.terms.has(t.both(subject.whole, having)) or not self.terms.has(t.both(subject.whole, m.beside(having))):
            return having
        self.terms.assumptions.append("A value on another span of the same trace counts.")
        return m.beside(having)

    def _being(self, atom: Query, subject: Subject) -> t.Spanset:
        """The spans of which it can be said that they are this."""
        if atom.data == "either":
            return reduce(t.union, (self._being(option, subject) for option in parts_of(atom)))
        if atom.data == "flag":
            return m.REQUESTS if atom.children[0] == "requests" else _KINDS.get(str(atom.children[0]), t.EVERY_SPAN)
        if atom.data == "call":
            calls = self._call(atom)
            is_by_it = subject.kind == "requests" or (subject.name and subject.name == calls.caller)
            up = "<~" if "reaches" in atom.children and self.vocabulary.index.has_links else "<<"
            return t.Join(calls.whole, up, t.EVERY_SPAN) if is_by_it else calls.whole
        name = self.terms.name(atom)
        if name.is_value:
            return self._borrowed(subject, spans_of(name))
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

    def _narrowed(self, subject: Subject, spans: t.Spanset, ask_of_units: bool = False) -> Subject:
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

    def _in_state(self, subject: Subject, atom: Query, ask_of_units: bool = False) -> Subject:
        word = str(atom.children[0]) if atom.data == "flag" else str(atom.data)
        if word == "slowest":
            return self._slowest(subject)
        if word in ("waited", "delayed") and subject.kind != "requests":
            return self._queued(subject, atom)
        if word in ("took", "slow"):
            units = t.both(subject.units, state_of(self.terms, atom))
            return replace(subject, whole=units, units=units)
        if word in ("ok", "negated"):
            if word == "negated" and not ask_of_units:
                subject = self._recording(subject, atom)
            inner = parts_of(atom)[0] if word == "negated" else None
            if inner and self._is_thing(inner):
                others = [self._being(inner, replace(subject, is_narrowed=False))] * 2
            else:
                failing = self._in_state(subject, inner, ask_of_units) if inner else self._failed(subject, ask_of_units)
                others = [failing.whole, failing.units]
            units = t.Join(subject.units, "-", others[1])
            return replace(subject, whole=t.Join(subject.whole, "-", others[0]) if inner else units, units=units)
        if word == "failed":
            return self._failed(subject, ask_of_units)
        if word == "either":
            options = [self._in_state(subject, option, ask_of_units) for option in parts_of(atom)]
            whole, units = (reduce(t.union, (getattr(one, part) for one in options)) for part in ("whole", "units"))
            return replace(subject, whole=whole, units=units, is_narrowed=True)
        spans = self._being(atom, subject) if self._is_thing(atom) else state_of(self.terms, atom)
        if word == "looped" and subject.name and not self.terms.has(t.both(subject.whole, spans)):
            spans = spans if self.terms.instead("its own calls alone") else t.Join(spans, "<<", t.EVERY_SPAN)
        if subject.kind == "requests":
            is_own = word == "code" and self.terms.has(t.both(subject.units, _HAS_CODE))
            other = "what happened anywhere in a request" if is_own else "a request's own span alone"
            spans = spans if is_own != self.terms.instead(other) else m.beside(spans)
        elif word in ("code", "value") and not self.terms.has(self._recording(subject, atom).whole):
            gap = f"None of these spans records {'a status code' if word == 'code' else 'that attribute'}"
            is_a_success = any(isinstance(part, t.Compare) and part.value in range(200, 400) for part in t.nodes(spans))
            if word == "value" and (borrowed := self._borrowed(subject, spans)) != spans:
                spans = borrowed
            elif word == "value" or is_a_success or self.terms.has(t.both(subject.whole, m.FAILED)):
                self.terms.doubts.append(f"{gap}.")
            else:
                self.terms.assumptions.append(f"{gap}, and so none had one.")
        if word == "code" and subject.kind == "service" and self._answers(subject):
            subject = replace(subject, whole=t.both(subject.whole, m.INCOMING))
        narrowed = self._narrowed(subject, spans, ask_of_units)
        if word == "code" and subject.kind != "requests":  # a call that has a code takes none from those beneath it
            own = t.Join(narrowed.units, "-", t.Join(_HAS_CODE, "-", spans))
            return replace(narrowed, units=self.vocabulary.simplest(t.both(subject.units, spans), own))
        if word == "retried" and not ask_of_units:
            runs = runs_of(narrowed.whole, self.vocabulary)
            return replace(narrowed, whole=runs, units=runs)
        return narrowed

    def _answers(self, service: Subject) -> bool:
        """What a service returns is on the calls that it receives. The codes on its own calls are what it got."""
        is_said = self.terms.mentions("return(?:s|ed|ing)?|respon(?:ds?|ded|ding)|answer(?:s|ed|ing)?|endpoints?")
        return is_said and self.terms.has(t.both(t.both(service.whole, m.INCOMING), _HAS_CODE))

    def _queued(self, subject: Subject, atom: Query) -> Subject:
        consumers = self._recording(subject, Query("waited", [])).units
        if not self.terms.has(consumers):
            self.terms.doubts.append("No consumer's span is tied to the span that published its message.")
        units = t.both(consumers, state_of(self.terms, atom))
        return replace(subject, whole=units, units=units)

    def _failed(self, subject: Subject, ask_of_units: bool) -> Subject:
        spans: t.Spanset = m.FAILED_REQUESTS if subject.kind == "requests" else m.FAILED
        if subject.kind == "requests" and self.terms.mentions("traces? .*(?:free|clean)|(?:free|clean) traces?"):
            spans = m.beside(m.FAILED)
        if _W["consumes"] in t.nodes(subject.whole):  # a consumer's own span may only take the message in
            spans = t.Join(spans, "||", t.Join(spans, "<", _W["consumes"]))
        others = {
            "4xx answers too": m.REJECTED,
            "exceptions with no error status too": _W["exceptions"],
            **({"requests with any error in them": m.beside(m.FAILED)} if subject.kind == "requests" else {}),
        }
        # A client marks its own span as failed on any 4xx, which is then the only error beneath the answer.
        rejected = t.both(subject.whole, t.both(spans, m.REJECTED))
        is_echo = self.terms.has(rejected) and not self.terms.has(
            t.Join(rejected, ">>", t.Join(m.FAILED, "-", m.REJECTED))
        )
        if is_echo and self.terms.instead("errors other than 4xx answers"):
            return self._narrowed(subject, t.Join(spans, "-", m.REJECTED), ask_of_units)
        for meaning, more in others.items():
            if self.terms.has(t.Join(t.both(subject.whole, more), "-", spans)) and self.terms.instead(meaning):
                return self._narrowed(subject, t.union(spans, more), ask_of_units)
        return self._narrowed(subject, spans, ask_of_units)

    def _recording(self, subject: Subject, atom: Query) -> Subject:
        """Only a span that records a code or an attribute can have the right one, or another."""
        if atom.data in ("negated", "either"):
            return reduce(self._recording, parts_of(atom)[:1], subject)
        if atom.data == "waited":
            own = t.both(subject.whole, _QUEUED)
            own = own if self.terms.has(own) else t.Join(subject.whole, "~>", _QUEUED)  # the sender was named
            return replace(subject, whole=own, units=own)
        if atom.data == "term" and (recorded := self.terms.name(atom).recorded):
            own = t.narrow(subject.whole, recorded)
            return replace(subject, whole=own, units=own) if self.terms.has(own) else subject
        if atom.data not in ("code", "value") or subject.kind == "logs":
            return subject
        tests = t.nodes(value_of(self.terms, atom)) if atom.data == "value" else ()
        field = next((test.field for test in tests if isinstance(test, t.Compare)), "code")
        having: t.Spanset = t.Selector(t.Compare(field, "!=", None))
        if not t.is_attribute(field) and field != "code":
            return subject
        own = t.both(subject.units, having)
        if self.terms.has(own):
            if field == "code":  # a call that failed with no answer had no good one either
                having = t.union(having, t.both(m.FAILED, _W["http"]))
                own = self.vocabulary.simplest(own, t.both(subject.units, having))
            is_partial = self.terms.has(t.Join(subject.units, "-", having))
            is_all = not is_partial or (field != "code" and self.terms.instead(f"spans with no {printable(field)} too"))
            return subject if is_all else replace(subject, whole=t.both(subject.whole, having), units=own)
        if subject.kind == "requests":
            inner = runs_of(t.Join(subject.units, ">>", having), self.vocabulary)
            return replace(subject, kind="spans", whole=inner, units=inner)
        return replace(subject, whole=t.both(subject.whole, having), units=t.both(subject.whole, having))

    def _in_company(self, subject: Subject, company: Query) -> Subject:
        word, other = company.children[0], self.subject(Query("spans", list(parts_of(company))), t.TRUE)
        everything = t.EVERY_LOG if subject.kind == "logs" else t.EVERY_SPAN
        if word == "following":
            spans: t.Spanset = t.Join(other.found, "precedes", everything)
        elif word == "inside":
            spans = t.Join(other.whole, ">>", everything)
            spans = t.Join(spans, "-", other.whole) if other.kind != "service" else t.Join(spans, "||", other.whole)
        else:
            spans = t.Join(other.found, "&&", everything) if subject.kind == "logs" else m.beside(other.found)
            if subject.kind != "logs" != other.kind and self.vocabulary.index.has_links:
                linked = t.Join(spans, "||", m.beside(t.Join(other.found, "<~", t.EVERY_SPAN)))
                spans = (
                    self.vocabulary.simplest(spans, linked)
                    if not self.terms.instead("one trace, and not those that it sets off")
                    else spans
                )
        op = "-" if word == "without" else "&"
        whole = t.Join(subject.whole, op, spans)
        units: t.Spanset = t.Join(subject.units, op, spans)
        if word == "inside" and not self.terms.has(units):  # only the inner half of each call is there
            units = runs_of(whole, self.vocabulary)
        return replace(subject, whole=whole, units=units, company=other.found if word == "with" else subject.company)
