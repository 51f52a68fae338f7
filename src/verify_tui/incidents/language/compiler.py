"""One clause of a query as a rule, with the other ways in which its words could be taken."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace

from verify_tui.chain import CannotDraft

from ..rules import meanings as m
from ..rules import tree as t
from ..wording import clock, printable
from .attributes import Attributes
from .calls import calls_between, calls_to
from .linking import Slot
from .measures import Measures
from .names import Vocabulary
from .query import PLACEHOLDER, Query, flags_of, parts_of, tokens_of
from .sets import is_trouble
from .terms import Terms
from .translation import EITHER_WAY, Diagnosed, Translation
from .windows import bounds_of, during, length_of
from .wording import worded

_NOTICEABLE = 1.2  # a rise by less may be noise


def compiled(
    clause: Query, sentence: str, slots: Mapping[str, Slot], vocabulary: Vocabulary, attributes: Attributes
) -> Translation:
    """Raises CannotDraft if a word of it stands for nothing that a rule could test."""

    def read(other: str = "") -> tuple[_Clause, t.Rule]:
        own = _Clause(clause, Terms(vocabulary, attributes, slots, sentence, other))
        return own, own.rule()

    usual, rule = read()
    terms = usual.terms
    if terms.unknown and t.is_question(rule):
        raise CannotDraft(f"“{printable(terms.unknown[0])}” was not understood: no service or operation is called so.")
    rivals = (terms.reading(meaning, read(meaning)[1]) for meaning in terms.alternatives)

    def shown(node: Query) -> str:
        def label(slot: re.Match[str]) -> str:
            own = slots[slot[0]]
            text = clock(int(own.number)) if own.kind == "clock" else terms.labels.get(slot[0], own.text)
            return f"“{printable(text)}”" if slot[1] == "text" else printable(text)

        return PLACEHOLDER.sub(label, worded(node))

    subject = usual.subjects[0] if usual.subjects else None
    return Translation(
        rule,
        shown(next(node for node in clause.iter_subtrees_topdown() if node.data in ("spans", "only"))),
        usual.scope or (subject.scope if subject else t.EVERY_SPAN),
        tuple(rival for rival in rivals if rival.rule != rule),
        tuple(dict.fromkeys(terms.assumptions)),
        tuple(dict.fromkeys(terms.doubts)),
        tuple(dict.fromkeys(terms.misnamed)),
        is_loose=terms.is_loose,
        callee=subject.callee if subject else None,
        wording=shown(clause),
        diagnosed=usual.diagnosed,
    )


def _is_a_ceiling(spans: Query) -> bool:
    return any(tokens_of(parts_of(took)[0])[0] in ("under", "most") for took in parts_of(spans, "took"))


class _Clause(Measures):
    """Has a method for each kind of statement in the grammar."""

    def __init__(self, clause: Query, terms: Terms) -> None:
        super().__init__(clause, terms)
        [self._statement] = [part for part in parts_of(clause) if part.data != "scope"]
        self._scopes = parts_of(clause, "scope")
        self.scope: t.Spanset | None = None  # where that is not its first subject's
        self.diagnosed: Diagnosed | None = None

    def rule(self) -> t.Rule:
        statement = self._statement
        is_split = statement.data == "change"
        self._window = t.all_of(
            *(during(self.terms, one) for one in self._scopes if not (is_split and "at" in one.children))
        )
        build: Callable[[Query], t.Rule] = getattr(self, f"_{statement.data}")
        rule = build(statement)
        if self.diagnosed:
            self.diagnosed = replace(self.diagnosed, denied="not" in self._clause.children)
            return rule
        if "each" in self._clause.children and not isinstance(rule, t.Each | t.Before):
            rule = self._each(rule)
        if "not" in self._clause.children and t.is_question(rule):
            raise CannotDraft("A question cannot be denied. Supply either a question or a claim.")
        return t.denied(rule) if "not" in self._clause.children else rule

    def _each(self, rule: t.Rule) -> t.Rule:
        if t.is_question(rule) and not isinstance(rule, t.Measure):
            if not (isinstance(rule, t.Listing) and rule.group == "durations"):
                return rule
            rule = t.Timing("sum", rule.spans)
        first = self.subjects[0]
        is_ceiling = isinstance(rule, t.Never) or (
            isinstance(rule, t.Bound) and all("<" in op for op, _ in rule.limits)
        )
        having = first.scope if first.kind == "calls" or first.is_narrowed else first.whole
        is_floor = isinstance(rule, t.Bound) and all(">" in op for op, _ in rule.limits) and first.kind != "calls"
        if first.company and first.kind != "requests":
            return t.Each(t.narrow(first.company, self._window), rule)
        if is_ceiling or is_floor or isinstance(rule, t.Exists) or self.terms.instead("the traces that have none, too"):
            having = t.Selector(self._window)
        return t.Each(having, rule)

    def _some(self, node: Query) -> t.Rule:
        return t.Exists(self._subject(parts_of(node)[0]).found)

    def _no(self, node: Query) -> t.Rule:
        return t.denied(self._some(node))

    def _all(self, node: Query) -> t.Rule:
        spans, test = parts_of(node)
        rule = t.All(*self._tested(self._subject(spans), test))
        self.terms.misnamed += [f"Nothing here is called “{printable(name)}”." for name in self.terms.unknown]
        return rule

    def _only(self, node: Query) -> t.Rule:
        if len(parts_of(node)) < 2:
            raise CannotDraft("Supply the service that only it may call.")
        called = self._subject(Query("spans", [parts_of(node)[1]]))
        caller, vocabulary = self.terms.name(parts_of(node)[0]), self.terms.vocabulary
        assert called.name
        every = t.narrow(calls_to(called.name, vocabulary), self._window)
        self.subjects[0] = replace(called, callee=called.whole)
        return t.All(every, calls_between(caller, called.name, vocabulary))

    def _ask(self, node: Query) -> t.Rule:
        [measure] = parts_of(node)
        if self._is_plain_time(measure):
            return t.Listing("durations", self._measure(measure).spans)
        return self._measure(measure)

    def _compare(self, node: Query) -> t.Rule:
        of, test = parts_of(node)
        measure = self._measure(of)
        limits, subject = self._limits(measure, test, of), self.subjects[0]
        if self._is_plain_time(of) and test.data == "limit" and "each" not in self._clause.children:
            self.terms.alternatives.pop("the slowest of each")
            return self._took(measure.spans, limits)
        is_stated = test.data == "limit" and len(test.children) == 1
        if (
            isinstance(measure, t.Share)
            and is_stated
            and not is_trouble(parts_of(of)[-1])
            and (flags_of(parts_of(of)[-1]) == {"ok"} or _is_a_ceiling(parts_of(of)[-1]))
        ):
            limits = limits if self.terms.instead("that very percentage") else limits[:1]
        rule = t.Bound(measure, limits)
        is_count = isinstance(measure, t.Count) and subject.kind == "calls" and "each" not in self._clause.children
        if (
            is_count
            and self.terms.vocabulary.index.count_traces(self.terms.vocabulary.index.select(subject.scope)) > 1
            and self.terms.instead("each request by itself", (True,))
        ):
            return t.Each(subject.scope, rule)
        return rule

    def _took(self, spans: t.Spanset, limits: t.Limits) -> t.Rule:
        """A ceiling is claimed of every run. A time that is simply stated is claimed of some run."""
        kept = t.Selector(t.all_of(*(t.Compare("duration", op, to) for op, to in limits if isinstance(to, t.Duration))))
        if self.terms.instead("the average"):
            return t.Bound(t.Timing("avg", spans), limits)
        if self.terms.mentions("between") and not self.terms.instead("any one of them", EITHER_WAY):
            return t.All(spans, kept)
        if len(limits) == 2:
            return (
                t.Bound(t.Timing("sum", spans), limits)
                if self.terms.instead("the total", (True,))
                else t.Exists(t.both(spans, kept))
            )
        if ">" in limits[0][0] and self.terms.instead("any one of them", EITHER_WAY):
            return t.Exists(t.both(spans, kept))
        return t.All(spans, kept)

    def _change(self, node: Query) -> t.Rule:
        *factors, of = parts_of(node)
        rose, whole = "rose" in node.children, self._window
        clocks = [tokens_of(scope)[1] for scope in self._scopes if "at" in scope.children]
        opens, closes = bounds_of(self.terms, whole)
        if clocks:
            split = int(self.terms.slots[clocks[0]].number)
        elif self.terms.vocabulary.export.period[0] < opens and not self.terms.instead("a change within that time"):
            split, whole = opens, t.Compare("start", "<=", t.Instant(closes))  # that time against what came before
        else:
            split = (opens + closes) // 2
            self.terms.assumptions.append(
                f"With no time given, the halves before and after {clock(split)} are compared."
            )
        sides = []
        for op in (">=", "<"):
            self._window = t.all_of(whole, t.Compare("start", op, t.Instant(split)))
            own = self._measure(of)
            is_count = isinstance(own, t.Count) and own.group == "spans"  # the two times may differ in length
            sides.append(t.Rate(own.spans, length_of(self.terms, self._window)) if is_count else own)
        start, end = bounds_of(self.terms, whole)
        is_total = isinstance(own, t.Timing) and own.function == "sum"
        lengths = max(end - split, 1) / max(split - start, 1) if is_total else 1  # a longer time has a larger total
        if isinstance(own, t.Count) and not is_count:
            self.terms.assumptions.append("It does not matter that the two times may differ in length.")
        # With nothing on one side of the time, there is nothing to compare.
        self.scope = self.subjects[0].scope if start < split <= end else t.Selector(t.Not(t.TRUE))
        if factors:
            is_floor = self.terms.mentions("more than|at least|over|or more")
            is_exact = is_floor or self.terms.instead("a change of at least that size, unrounded")
            factor = 1 + (1 if is_exact else 0.9) * (self._factor(factors[0], 1 if rose else -1) - 1)
        else:
            smaller = {"a change of a tenth": (1.1, EITHER_WAY), "any change, however small": (1, ())}
            taken = [size for meaning, (size, unsettles) in smaller.items() if self.terms.instead(meaning, unsettles)]
            factor = [*taken, _NOTICEABLE][0] ** (1 if rose else -1)
        limits: t.Limits = ((">" if rose else "<", t.Scaled(sides[1], round(factor * lengths, 3))),)
        if factors and not is_floor and self.terms.instead("a change of about that size, and no more"):
            limits += (("<" if rose else ">", t.Scaled(sides[1], round(max(1.5 * factor - 0.5, 0) * lengths, 3))),)
        return t.Bound(sides[0], limits)

    def _order(self, node: Query) -> t.Rule:
        sets, terms = parts_of(node), self.terms
        first, second = map(self._subject, sets)
        never, ends = "never" in node.children, "end" in node.children
        self.scope = t.union(first.scope, second.scope) if first.kind != "logs" != second.kind else first.scope
        across = terms.vocabulary.export.is_session or terms.mentions("session") or all(map(is_trouble, sets))
        if all(map(is_trouble, sets)) and not terms.instead("when the failing spans started"):
            sides = [t.Timing("min", own.found, ("end",)) for own in (first, second)]  # an error shows as a span ends
            return t.Bound(sides[0], ((">=" if never else "<", t.Scaled(sides[1])),))
        rule = t.Before(first.found, second.found, "end" if ends else "start", "start", never, across)
        if not (never or ends) and terms.instead("the last of the first kind too", EITHER_WAY):
            return replace(rule, first_edge="latest")
        if never and terms.instead("a later one of the second kind too", EITHER_WAY):
            return replace(rule, second_edge="latest")
        if not (never or across) and terms.instead("traces that have only the second", (False,), stricter=True):
            return t.Each(second.found, t.Exists(first.found))
        return rule

    def _overlap(self, node: Query) -> t.Rule:
        sides = [self._subject(spans).units for spans in parts_of(node)]
        self.scope = t.Join(sides[0], "&&", sides[-1])
        rule = t.Exists(t.Join(sides[0], "overlaps", sides[-1]))
        return rule if "parallel" in node.children else t.denied(rule)

    def _repeated(self, node: Query) -> t.Rule:
        subject = self._subject(parts_of(node)[0])
        spans = subject.whole
        if subject.name and subject.name.kind in ("service", "operation"):  # it may make the calls, or take them
            down = ">>" if subject.name.kind == "operation" else ">"
            spans = t.Join(t.Join(spans, "||", m.sent(subject.units)), "||", t.Join(spans, down, t.EVERY_SPAN))
        if self.terms.instead("calls that are fewer than five, or that overlap"):
            return t.Exists(t.narrow(spans, t.Compare("alike", ">=", 3)))
        return t.Exists(t.both(spans, m.WORDS["looped"]))

    def _with_zeros(self, measure: t.Measure) -> t.Measure:
        """A group with no errors has the fewest."""
        is_of_a_state = isinstance(measure, t.Count) and measure.group == "spans" and self.subjects[0].is_narrowed
        return t.Count(measure.spans, among=self.subjects[0].scope) if is_of_a_state else measure

    def _by(self, node: Query) -> t.Rule:
        of, *tests = parts_of(node, "measure", "limit", "against", "scope")
        for term in (term for term in parts_of(node, "term") if tokens_of(term)[0].type == "NAME" and not tests):
            return t.Each(self._subject(Query("spans", [term])).whole, self._measure(of))  # "queries per checkout"
        group = self._group(node.children[0], node)
        measure = self._with_zeros(self._measure(of, group)) if tests else self._measure(of, group)
        return t.By(group, measure, self._limits(measure, tests[0], of) if tests else ())

    def _list(self, node: Query) -> t.Rule:
        group = self._group(node.children[0], node)
        subject = self._grouped(parts_of(node, "spans")[0], group)
        group = "spans" if group == "operations" and "db" in flags_of(parts_of(node, "spans")[0]) else group
        spans = subject.units if subject.kind == "calls" and group != "codes" else subject.whole
        if (
            group == "codes"
            and subject.kind == "service"
            and self.terms.has(t.narrow(subject.units, t.Compare("code", "!=", None)))
        ):
            spans = spans if self.terms.instead("the codes that it got from others too") else subject.units
        if subject.kind == "requests" and group == "messages":
            spans = m.beside(spans)
        return t.Listing(group, spans)

    def _expected(self, node: Query) -> t.Spanset | None:
        subject = self._sets.subject(node, t.TRUE)
        if (
            self.diagnosed
            and (parts_of(node, "says") or subject.kind == "unknown")
            and not self.terms.has(subject.whole)
        ):
            self.terms.misnamed.append("No span speaks of that, so the spans can neither show it nor rule it out.")
        if not (self.diagnosed and subject.name and subject.name.kind == "service"):
            return subject.whole
        # Time lost on the way to a service, or a call that it never answered, counts against it.
        return t.Join(subject.whole, "||", m.sent(calls_to(subject.name, self.terms.vocabulary)))

    def _top(self, node: Query) -> t.Rule:
        [of], claimed = parts_of(node, "measure"), parts_of(node, "spans")
        at, lowest = node.children.index(of), "bottom" in node.children
        group, taken = self._group(node.children[at - 1], of), tokens_of(node)[1] if at == 3 else "1"
        take = max(int(self.terms.slots[taken].number if taken in self.terms.slots else taken), 1)
        measure, expected = self._measure(of, group), self._expected(claimed[0]) if claimed else None
        if group == "services" and self.subjects[0].kind == "service" and self.subjects[0].name and not expected:
            raise CannotDraft("One service cannot be ranked against itself. Supply its callers or its callees.")
        if group in ("spans", "traces") and isinstance(measure, t.Timing) and self._is_plain_time(of):
            measure = replace(measure, function="min" if lowest else "max")
            if group == "spans" and take == 1:
                return t.Pick("fastest" if lowest else "slowest", measure.spans, expected)
        return t.Top(group, self._with_zeros(measure) if lowest else measure, take, lowest, expected)

    def _earliest(self, node: Query) -> t.Rule:
        group, (spans, *claimed) = self._group(node.children[1], node), parts_of(node, "spans")
        subject, lowest = self._grouped(spans, group), "earliest" in node.children
        expected = self._expected(claimed[0]) if claimed else None
        found = subject.found
        if (
            subject.name
            and subject.kind == "operation"
            and not subject.is_narrowed
            and group in ("operations", "spans")
            and not parts_of(spans, "company")
        ):
            found = t.Join(t.Join(subject.whole, ">", t.EVERY_SPAN), "-", subject.whole)  # its own steps
        if any(company.children[0] in ("inside", "following") for company in parts_of(spans, "company")):
            found = m.outermost(found)
        is_by_end = self.terms.mentions("finish\\w*|complet\\w+|(?:ends?|ended) (?:first|last)|to end")
        if is_by_end or (is_trouble(spans) and not self.terms.instead("when the failing spans started")):
            return t.Top(group, t.Timing("min" if lowest else "max", found, ("end",)), 1, lowest, expected)
        if expected and found == t.EVERY_SPAN and not self.terms.has(t.both(expected, m.ROOT)):
            # The root always comes first, so the claim is about what was called.
            found = t.Join(t.EVERY_SPAN, ">", m.INCOMING if group == "services" else t.EVERY_SPAN)
        rule = t.Top(group, t.Timing("min" if lowest else "max", found, ("start",)), 1, lowest, expected)
        is_of_each = expected and not subject.is_narrowed and subject.kind != "logs" and self.terms.has(expected)
        return t.Each(expected, rule) if expected and is_of_each else rule

    def _common(self, node: Query) -> t.Rule:
        [spans] = parts_of(node)
        subject = self._subject(spans)
        if subject.kind == "logs":
            return t.Common(subject.whole, t.EVERY_LOG)
        things = Query("spans", [atom for atom in parts_of(spans) if atom.data in ("term", "call")])
        among = m.REQUESTS if subject.kind == "requests" else self._sets.subject(things, t.TRUE).whole
        return t.Common(subject.found, among)

    def _blame(self, node: Query) -> t.Rule:
        spans, *claimed = parts_of(node)
        subject = self._subject(spans)
        is_slow = "bottleneck" in node.children or flags_of(spans) & {"slow", "slowest"} or parts_of(spans, "took")
        self.diagnosed = Diagnosed("bottleneck" if is_slow else "cause")
        self.diagnosed = replace(self.diagnosed, expected=self._expected(claimed[0]) if claimed else None)
        if is_slow and subject.kind == "logs":
            raise CannotDraft("A log record has no duration.")
        if is_slow:
            slow = Query("spans", [atom for atom in parts_of(spans) if "slow" not in atom.children])
            subject = self._sets.subject(slow, self._window)
            return t.Exists(
                t.narrow(m.REQUESTS, self._window)
                if subject.kind == "spans" and not parts_of(slow, "took", "value")
                else subject.units
            )
        return t.Exists(
            subject.found if subject.is_narrowed or subject.kind == "logs" else t.both(subject.whole, m.FAILED)
        )

    def _healthy(self, node: Query) -> t.Rule:
        subject = self._subject(parts_of(node)[0])
        is_about_one = subject.kind not in ("spans", "requests") and self.terms.has(m.FAILED)
        if "not" in self._clause.children or (
            is_about_one and not self.terms.mentions("^(?:is|was|did|does|are|were)|whether|expected|flow")
        ):
            self.scope = subject.whole
            if not is_about_one and not self.terms.has(t.both(subject.whole, m.FAILED)):
                self.terms.doubts.append("Only errors were looked for. Ask whether all is well, to have it diagnosed.")
            return t.Never(t.both(subject.whole, m.FAILED))
        self.diagnosed = Diagnosed("healthy")
        return t.Exists(subject.whole if subject.kind != "requests" else t.Selector(self._window))
