"""A query's set of spans as a rule's: a thing, narrowed by its states and its company."""

import re
from dataclasses import replace
from functools import reduce

from ..rules import meanings as m
from ..rules import tree as t
from ..wording import printable
from .calls import runs_of, spans_of
from .logs import Logs
from .query import Query, flags_of, parts_of
from .states import state_of, value_of
from .terms import Terms
from .things import QUEUED, Subject, Things

_W = m.WORDS
_HAS_CODE = t.Selector(t.Compare("code", "!=", None))
_A_TYPE = re.compile(r"[\w.]*[a-z][A-Z]\w+")
_TROUBLE = ("failed", "timeout", "exception")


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
        self.terms, self.vocabulary, self._things = terms, terms.vocabulary, Things(terms, is_timed)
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
            things = [atom for atom in atoms if self._things.is_thing(atom)]
            subject = self._things.subject_of(things, as_calls, is_bare=len(things) == len(atoms))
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
            elif self._things.is_thing(atom):
                thorough = t.both(kept.units, self._things.being(atom, subject))
                plain = t.both(kept.units, spans_of(self.terms.name(atom))) if atom.data == "term" else thorough
                kept = replace(kept, units=self.vocabulary.simplest(plain, thorough))
            else:
                kept = self._in_state(kept, atom, ask_of_units=True)
        return scope, _without(scope, kept.units)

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
            if inner and self._things.is_thing(inner):
                others = [self._things.being(inner, replace(subject, is_narrowed=False))] * 2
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
        spans = self._things.being(atom, subject) if self._things.is_thing(atom) else state_of(self.terms, atom)
        if word == "looped" and subject.name and not self.terms.has(t.both(subject.whole, spans)):
            spans = spans if self.terms.instead("its own calls alone") else t.Join(spans, "<<", t.EVERY_SPAN)
        if subject.kind == "requests":
            is_own = word == "code" and self.terms.has(t.both(subject.units, _HAS_CODE))
            other = "what happened anywhere in a request" if is_own else "a request's own span alone"
            spans = spans if is_own != self.terms.instead(other) else m.beside(spans)
        elif word in ("code", "value") and not self.terms.has(self._recording(subject, atom).whole):
            gap = f"None of these spans records {'a status code' if word == 'code' else 'that attribute'}"
            is_a_success = any(isinstance(part, t.Compare) and part.value in range(200, 400) for part in t.nodes(spans))
            if word == "value" and (borrowed := self._things.borrowed(subject, spans)) != spans:
                spans = borrowed
            elif word == "value" or is_a_success or self.terms.has(t.both(subject.whole, m.FAILED)):
                self.terms.doubts.append(f"{gap}.")
            else:
                self.terms.assumptions.append(f"{gap}, and so none had one.")
        if word == "code" and subject.kind == "service" and self._answers(subject):
            subject = replace(subject, whole=t.both(subject.whole, m.INCOMING))
        narrowed = self._things.narrowed(subject, spans, ask_of_units)
        if word == "code" and subject.kind != "requests":  # a call that has a code takes none from those beneath it
            own = t.Join(narrowed.units, "-", t.Join(_HAS_CODE, "-", spans))
            return replace(narrowed, units=self.vocabulary.simplest(t.both(subject.units, spans), own))
        if word == "retried" and not ask_of_units:
            runs = runs_of(narrowed.whole, self.vocabulary)
            return replace(narrowed, whole=runs, units=runs)
        return narrowed

    def _answers(self, service: Subject) -> bool:
        """What a service returns is on the calls that it receives. The codes on its own calls are what it got."""
        is_said = self.terms.mentions(
            "return(?:s|ed|ing)?|respon(?:ds?|ded|ding)|answer(?:s|ed|ing)?|endpoints?"
            "|repl(?:y|ie[sd])|(?:sen[dt]|g[ia]ve)s? back"
        )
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
            return self._things.narrowed(subject, t.Join(spans, "-", m.REJECTED), ask_of_units)
        for meaning, more in others.items():
            if self.terms.has(t.Join(t.both(subject.whole, more), "-", spans)) and self.terms.instead(meaning):
                return self._things.narrowed(subject, t.union(spans, more), ask_of_units)
        return self._things.narrowed(subject, spans, ask_of_units)

    def _recording(self, subject: Subject, atom: Query) -> Subject:
        """Only a span that records a code or an attribute can have the right one, or another."""
        if atom.data in ("negated", "either"):
            return reduce(self._recording, parts_of(atom)[:1], subject)
        if atom.data == "waited":
            own = t.both(subject.whole, QUEUED)
            own = own if self.terms.has(own) else t.Join(subject.whole, "~>", QUEUED)  # the sender was named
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
