"""A query's measures, groups and limits as a rule's."""

import re
from dataclasses import replace

from lark import Token

from verify_tui.chain import CannotDraft

from ..rules import meanings as m
from ..rules import tree as t
from ..wording import printable
from .query import Query, flags_of, parts_of, tokens_of
from .sets import Sets
from .terms import Terms
from .things import Subject
from .windows import during, length_of

_GROUPS = {
    word: f"{word}s"
    for word in ("service", "operation", "trace", "span", "message", "code", "caller", "callee", "minute")
}
_NAMED_GROUPS = {"code": "codes", "status": "codes", t.SERVICE: "services", "name": "operations"}
# Where no attribute holds it, the text of a message or a query does.
_SHOWN_IN = {"messages": "exception|error|reason|message", "spans": "table|sql|statement|quer"}
_PER = {60: r"(?:per|an?|each|every|\w+ /) min(?:ute)?|rpm", 3600: r"(?:per|an?|each|every|\w+ /) (?:hour|hr?)"}
_OF_ANY_SPAN = ("distinct", "portion", "first", "last", "extent", "sum")
_SIGNS = {"over": ">", "under": "<", "least": ">=", "most": "<="}


def _company_in(spans: Query) -> set[str]:
    return {str(company.children[0]) for company in parts_of(spans, "company")}


class Measures:
    def __init__(self, clause: Query, terms: Terms) -> None:
        self.terms, self._clause = terms, clause
        words = set(clause.scan_values(lambda token: isinstance(token, Token) and token.type != "COPIED"))
        is_timed = any(token.type in ("FUNCTION", "TAIL") for token in words) or any(clause.find_data("took"))
        self._sets = Sets(terms, is_timed or not words.isdisjoint(("slow", "slowest", "portion", "parallel", "serial")))
        self._window: t.Condition = t.TRUE
        self.subjects: list[Subject] = []

    def _subject(self, node: Query, as_calls: str = "") -> Subject:
        self.subjects.append(self._sets.subject(node, self._window, as_calls))
        return self.subjects[-1]

    def _tested(self, subject: Subject, test: Query) -> tuple[t.Spanset, t.Spanset]:
        if test.data == "scope":
            return subject.found, t.narrow(subject.found, during(self.terms, test))
        return self._sets.test(subject, test)

    def _group(self, node: Query | Token, of: Query) -> str:
        """`of` holds the spans to be grouped."""
        asks_for_paths = self.terms.mentions("endpoints?|routes?|paths?|urls?")
        if isinstance(node, Token):
            return "endpoints" if node == "operation" and asks_for_paths else _GROUPS[node]
        typed = self.terms.text(node)
        if re.fullmatch(r"(?:endpoint|route|path)s?", typed):
            return "endpoints"
        for group, words in () if self.terms.attributes.named(typed.casefold()) else _SHOWN_IN.items():
            if re.search(words, typed):
                return group
        spans = self._sets.subject(next(own for own in of.iter_subtrees_topdown() if own.data == "spans"), t.TRUE).whole
        field = self.terms.fields(node, fits=lambda own: self.terms.has(t.narrow(spans, t.Compare(own, "!=", None))))[0]
        if field in _NAMED_GROUPS:
            return _NAMED_GROUPS[field]
        if not t.is_attribute(field):
            raise CannotDraft(f"Spans cannot be grouped by their {field}.")
        if self.terms.has(t.narrow(spans, t.Compare(field, "!=", None))) or not self.terms.has(spans):
            return field
        self.terms.assumptions.append(f"{printable(field)} is taken from other spans of the same traces.")
        return f"trace.{field.partition('.')[2]}"

    def _grouped(self, node: Query, group: str) -> Subject:
        """A group sets what is measured: a service's calls are its incoming spans."""
        subject = self._subject(node, group)
        if (
            group == "services"
            and subject.kind == "requests"
            and not self.terms.instead("the services where requests enter")
        ):
            spans = Query("spans", [atom for atom in parts_of(node) if "requests" not in atom.children])
            subject = self._sets.subject(spans, self._window) if not parts_of(node, "company") else subject
            return replace(subject, units=t.both(subject.units, m.INCOMING)) if not subject.is_narrowed else subject
        if group in ("callers", "callees") and subject.kind in ("spans", "requests"):
            calls = t.Join(t.EVERY_SPAN, ">", m.INCOMING)
            return replace(subject, whole=t.both(subject.whole, calls), units=t.both(subject.units, calls))
        is_inside = t.is_attribute(group) and not self.terms.has(t.narrow(subject.units, t.Compare(group, "!=", None)))
        if subject.kind == "service" and (group == "operations" or (is_inside and not group.startswith("trace."))):
            return replace(subject, units=subject.whole)
        steps = t.Join(subject.units, "-", t.both(m.INCOMING, m.outermost(subject.units)))
        if group == "operations" and not subject.name and not subject.is_narrowed and "inside" in _company_in(node):
            return replace(subject, units=steps) if self.terms.has(steps) else subject  # the whole is no step of itself
        if group == "endpoints" and subject.kind in ("spans", "service"):
            served = replace(subject, whole=t.both(subject.whole, m.SERVER), units=t.both(subject.whole, m.SERVER))
            if subject.is_narrowed and not self.terms.has(served.whole):  # it happened beneath an endpoint
                above = t.Join(subject.whole, "<<", m.SERVER if subject.kind == "service" else m.REQUESTS)
                served = replace(subject, whole=above, units=above)
            return (
                served if self.terms.has(served.whole) and not self.terms.instead("operations of any kind") else subject
            )
        return subject

    def _counted(self, subject: Subject) -> t.Spanset:
        """Errors are on any span of a service, and failed calls on the incoming ones."""
        if subject.found == subject.units:
            return subject.units
        is_answer = any(self._clause.find_data("code")) and self.terms.mentions("return\\w*|answer\\w*|respon\\w+")
        is_of_calls = (is_answer or self.terms.mentions("calls?|requests?")) and self.terms.has(subject.units)
        return (
            subject.units
            if is_of_calls != self.terms.instead("any span of the service" if is_of_calls else "incoming calls alone")
            else subject.found
        )

    def _measure(self, node: Query, group: str = "", swapped: Query | None = None) -> t.Measure:
        """`swapped` stands in for its subject, as the other side of a comparison."""
        word, terms, tokens = tokens_of(node)[0], self.terms, tokens_of(node)
        sets = parts_of(node, "spans", "scope")
        at = -1 if "gap" in tokens else 0
        own = self._group(node.children[1], node) if word == "distinct" else group
        subject = self._grouped(swapped or sets[at], own)
        if "gap" in tokens:
            function = self._function(word if word != "gap" else "time", "max")
            return t.Wait(function, self._subject(sets[0]).found, subject.found)
        is_of_calls = word != "count" and "self" not in tokens and not parts_of(node, "term")
        if group == "services" and is_of_calls and subject.whole == t.Selector(self._window):
            subject = replace(subject, units=t.both(subject.units, m.INCOMING))
        is_overall = (
            not group and is_of_calls and subject.whole == t.Selector(self._window) and word not in _OF_ANY_SPAN
        )
        if (
            is_overall
            and not any(parts_of(one, "term", "value") for one in sets)
            and not terms.mentions("spans?|operations?|calls?|steps?|(?:any|every|no)thing")
        ):
            requests = t.narrow(m.REQUESTS, self._window)  # "the error rate", "p95 latency"
            subject = Subject("requests", requests, requests, subject.scope)
        if word == "count" and "events" in flags_of(sets[0]):
            terms.assumptions.append("No span has such an event twice, since spans are what is counted.")
        match word:
            case "count" if subject.units == m.ROOT:
                return t.Count(t.EVERY_SPAN, "traces")
            case "count" if subject.kind != "requests" and terms.mentions("in how many (?:requests|traces)"):
                return t.Count(self._counted(subject), "traces")
            case "count":
                return t.Count(self._counted(subject))
            case "distinct":
                return t.Count(subject.whole if subject.kind != "calls" else subject.units, own)
            case "rate":
                return t.Rate(
                    self._counted(subject),
                    t.Duration(t.NS_PER["m"]) if group == "minutes" else length_of(self.terms, self._window),
                )
            case "share":
                return t.Share(*self._tested(subject, sets[1]))
            case "portion":
                whole = self._subject(sets[1]).units if sets[1:] else t.narrow(m.REQUESTS, self._window)
                own_requests = terms.vocabulary.simplest(whole, t.both(whole, m.beside(subject.units)))
                is_all = (
                    sets[1:]
                    or subject.kind == "calls"
                    or terms.instead("all requests, also those without it", (False,))
                )
                return t.Portion(subject.units, whole if is_all else own_requests)
            case "first" | "last":
                is_end = word == "last" and not terms.instead("when the last one started")
                return t.Timing("min" if word == "first" else "max", subject.found, ("end" if is_end else "start",))
            case "extent":
                return t.Timing("extent", subject.found)
        function = self._function(word, "avg")
        if "self" in tokens:
            return t.Timing(function, subject.whole, ("selfTime",))
        if not (keys := parts_of(node, "term")):
            if subject.kind == "logs":
                raise CannotDraft("A log record has no duration. Supply a service or an operation to time.")
            return t.Timing(function, subject.units)
        fields = terms.fields(keys[0], numeric=True)
        kin = [field for field in fields if field.rpartition(".")[0] == fields[0].rpartition(".")[0]]
        are_parts = (
            len(kin) > 1 and function == "sum" and "total" not in fields[0] and not terms.mentions("input|prompt")
        )
        spans = subject.whole if subject.kind != "requests" else m.beside(subject.whole)
        spans = spans if t.is_attribute(fields[0]) else subject.units
        return t.Timing(function, spans, tuple(kin) if are_parts else (fields[0],))

    def _function(self, word: str, usual: str) -> str:
        if word == "time":
            other = {"avg": ("max", "the slowest of each"), "max": ("avg", "the average")}[usual]
            return other[0] if self.terms.instead(other[1]) else usual
        slot = self.terms.slots.get(word)
        return f"p{slot.number.normalize():f}" if slot else "p50" if word == "median" else str(word)

    def _is_plain_time(self, measure: Query) -> bool:
        return tokens_of(measure) == ["time"] and not parts_of(measure, "term")

    def _limits(self, measure: t.Measure, test: Query, of: Query) -> t.Limits:
        tokens = tokens_of(test)
        if test.data == "scope":
            if t.unit_of(measure) is not t.Instant or tokens[0] not in ("after", "before", "at", "during"):
                raise CannotDraft("A time of day cannot be set against that figure. Supply a number or a duration.")
            word = {"after": "over", "before": "under", "at": "about", "during": "between"}[tokens[0]]
            return self.terms.limits([Token("COMPARISON", word), *tokens[1:]], t.Instant)
        if test.data == "limit":
            field = measure.fields[0] if isinstance(measure, t.Timing) else ""
            limits = self.terms.limits(tokens, t.unit_of(measure), field)
            for seconds, words in _PER.items() if isinstance(measure, t.Rate) else ():
                if self.terms.mentions(words):
                    return tuple((op, to / seconds if isinstance(to, int | float) else to) for op, to in limits)
            return limits
        *factors, last = parts_of(test)
        other = self._measure(last) if last.data == "measure" else self._measure(of, swapped=last)
        if t.unit_of(other) is not t.unit_of(measure):
            raise CannotDraft("The two sides are not of one kind. Supply two counts, or two durations.")
        if other == measure:
            raise CannotDraft("Both sides are the same spans. Supply two things to compare.")
        factor = self._factor(factors[0]) if factors else 1
        if tokens and tokens[0] in _SIGNS:
            return ((_SIGNS[tokens[0]], t.Scaled(other, factor)),)
        slack = 0 if isinstance(measure, t.Count) and tokens != ["about"] else 0.1
        return (">=", t.Scaled(other, factor * (1 - slack))), ("<=", t.Scaled(other, factor * (1 + slack)))

    def _factor(self, node: Query, sign: int = 1) -> float:
        [token] = tokens_of(node)
        number = float(self.terms.slots[token].number if token in self.terms.slots else token)
        return round(1 + sign * number / 100 if token.type == "PERCENT" else number**sign if number else 0, 6)
