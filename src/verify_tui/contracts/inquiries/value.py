"""A question that asks for a value. Code or the checker proposes one, and it must stand in the source."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

from verify_tui.chain import Plan
from verify_tui.inference import Reading, readable
from verify_tui.schema import Draft, Finding

from ..assertions import Answers, Finds
from ..case import Case
from ..text.clauses import Clause
from ..text.quotes import find_loosely
from ..values.comparison import Bound, compare, same
from ..values.derivation import Derivation
from ..values.quantities import Quantity, find_quantities
from ..witnesses.chinese import value_for
from .base import Inquiry, certain, sentence, side_of

_ASKS: list[tuple[str, tuple[str, ...]]] = [
    (
        r"how (?:much|many days'?) (?:advance |prior |written )?(?:notice|warning|time)|how (?:long|soon|quickly)|"
        r"how many (?:\w+ )?(?:days|weeks|months|years|hours)|(?:period|duration|length|payment terms?)\b|多久|"
        r"多长|几[年天个]|多少[天日]|期限|租期",
        ("period",),
    ),
    (r"^(?:by |until |from )?when\b|what (?:date|day)|\bdate\b|deadline|何时|什么时候|哪天|日期", ("date", "period")),
    (r"percent|比例|百分之", ("percentage",)),
    (
        r"how (?:much|big|large|high)|\b(?:price|fee|cost|amount|rent|deposit|cap|salary|damages|rate|"
        r"royalty|interest)\b|多少|金额",
        ("amount", "percentage"),
    ),
]
_MOST_READ = 3


@dataclass(frozen=True)
class Value:
    text: str  # as the source has it
    clauses: tuple[Clause, ...]
    probability: float
    quantity: Quantity | None = None
    derivation: Derivation | None = None

    def __str__(self) -> str:
        plain = self.quantity and self.quantity.known and (self.derivation or self.quantity.text == self.text)
        return str(self.quantity) if plain else self.text

    def agrees_with(self, other: "Value") -> bool:
        if self.quantity and other.quantity:
            return same(self.quantity, other.quantity)
        return self.text.lower() in other.text.lower() or other.text.lower() in self.text.lower()

    @classmethod
    def derived(cls, derivation: Derivation, probability: float) -> "Value":
        return cls(str(derivation.result), derivation.sources, probability, derivation.result, derivation)


def kinds_asked(question: str) -> tuple[str, ...]:
    return next((kinds for words, kinds in _ASKS if re.search(words, question, re.IGNORECASE)), ())


def read_value(case: Case, question: str, clause: Clause, kinds: tuple[str, ...]) -> Value | None:
    """What one clause gives in answer."""
    text = case.text_of([clause], question)
    question = case.worded_for(question, case.contract_of(clause), text)
    derivations = case.derive(question, [clause], kinds[:1])
    if not (readable(text) and readable(question)):
        found = value_for(re.sub(r"(?i)\b(?:what|how|when)\b", "", question), text, kinds, derivations)
        if found and found[2]:
            return Value.derived(found[2][0], found[1])
        return found and Value(found[0].text, (clause,), found[1], found[0])
    written = text
    for derivation in derivations:
        written = derivation.written_into(written)
    proposed = case.models.answer(written, question)
    if not proposed or not (span := find_loosely(written, proposed[0])):
        return None
    words = written[slice(*span)]
    inside = [q for q in find_quantities(written) if q.start < span[1] and span[0] < q.end]
    quantity = next((q for q in inside if q.kind in kinds), None if kinds else next(iter(inside), None))
    for derivation in derivations:
        if (quantity and same(quantity, derivation.result)) or (
            derivation.stands_for and quantity and quantity.text in derivation.stands_for
        ):
            return Value.derived(derivation, proposed[1])
    if quantity and quantity.kind != "count" and len(inside) == 1 and (kinds or len(words) <= len(quantity.text)):
        words = quantity.text if len(words) < len(quantity.text) + 4 else words
    # An answer of another kind than was asked for is usually a miss.
    return Value(words, (clause,), proposed[1] * (0.5 if kinds and not quantity else 1), quantity)


class ValueInquiry(Inquiry):
    method = "weighed the ranker, the proposed answer and the checker's reading of it"

    def __init__(self, case: Case, claim: str, kinds: tuple[str, ...] = (), limit: Bound | None = None) -> None:
        super().__init__(case, claim)
        self.kinds = kinds or kinds_asked(claim)
        self.limit = limit

    @cached_property
    def relevance(self) -> dict[Clause, float]:
        return dict(self.case.retrieve(self.claim)[:_MOST_READ])

    @cached_property
    def values(self) -> list[Value]:
        """The answers that the likeliest clauses give, best first."""
        best = max(self.relevance.values(), default=0)
        found = [
            replace(value, probability=self._probability(value, relevance))
            for clause, relevance in self.relevance.items()
            if relevance > best / 10 and (value := read_value(self.case, self.claim, clause, self.kinds))
        ]
        return sorted((value for value in found if value.probability > 0.2), key=lambda value: -value.probability)

    def _probability(self, value: Value, relevance: float) -> float:
        if not readable(value.clauses[0].text + self.claim):
            return value.probability
        check = self.case.judge(f"{self.claim} {value}", value.clauses[:1])
        return float((value.probability * relevance * (check.reading.supported if check else 0.5)) ** (1 / 3) * 0.93)

    @cached_property
    def reading(self) -> Reading | None:
        if not self.values:
            legible = readable(self.claim) and all(readable(clause.text) for clause in self.relevance)
            return certain("not_addressed", 0.8 - 0.35 * max(self.relevance.values(), default=0)) if legible else None
        best = self.values[0]
        if best.quantity and not best.quantity.known:
            return certain("supported", 0.4)
        # Another clause with another answer usually means that the question fits both.
        rival = max((value.probability for value in self.values if not value.agrees_with(best)), default=0)
        probability = max(best.probability * (1 - 0.35 * rival), 0.34)
        holds = compare(best.quantity, self.limit).holds if best.quantity and self.limit else not self.limit or None
        return certain("contradicted" if holds is False else "supported", probability if holds is not None else 0.4)

    def plan(self) -> Plan:
        if self.reading is None:
            why = "The starter models read English only, and code could not match the question to the text."
            yield from self.unreadable(why, list(self.relevance)[:2])
        elif not self.values:
            yield from self.absence("an answer to the question", list(self.relevance)[:1])
        else:
            yield from self._answered(self.values[0], self.reading.finding)

    def _answered(self, value: Value, finding: Finding) -> Plan:
        side, source = side_of(finding), self.names(value.clauses)
        if value.quantity and not value.quantity.known:
            self.case.note(f'The value "{value.text}" in {source} is blank, redacted or given two ways.')
        for other in self.values:
            self.case.note(
                ""
                if other.agrees_with(value)
                else sentence(f"{self.names(other.clauses)} could also be meant, and gives {other}")
            )
        found = yield Draft(
            type="observation",
            claim=sentence(
                f"{source} gives the terms to work it out from"
                if value.derivation
                else f"{source} gives “{value.text}”"
            ),
            reasoning="Looked for the answer in the likeliest clauses.",
            evidence=[piece for clause in value.clauses for piece in self.quote(clause)],
            assertion=Answers("" if value.derivation else value.text),
        )
        steps = [found.number]
        comparisons = [compare(value.quantity, self.limit)] if value.quantity and self.limit else []
        derivations = [value.derivation] if value.derivation else []
        steps += yield from self.show_calculations(derivations, comparisons, value.clauses, side, steps)
        against = f", and {comparisons[0]}" if comparisons else ""
        agreeing = [c for other in self.values if other.agrees_with(value) for c in other.clauses]
        inferred = yield Draft(
            type="inference",
            claim=sentence(f"The answer is {value}{against}"),
            reasoning=sentence(self.method),
            evidence=[
                *(c.evidence(side) for c in dict.fromkeys(agreeing)),
                self.case.computed("reading", f"Asked “{self.claim}”, the reading of {source} is {value}.", side),
            ],
            depends_on=steps,
            assertion=Finds(self, finding),
        )
        yield self.conclusion(finding, f"{value} ({source}){against}", [inferred.number], str(value))
