"""A question that asks for a value. Code or the checker proposes one, and another witness reads it against the text."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from verify_tui.chain import Plan, Revisable
from verify_tui.inference import Reading, readable
from verify_tui.inference.calibration import Clues, likelihood, log_odds
from verify_tui.schema import Draft, Finding, Step

from ..assertions import Answers, NoAnswer, NothingElse, Says, Unread
from ..case import Case
from ..coverage import absence_credibility, side_of
from ..source.cells import row_for
from ..text.clauses import Clause
from ..text.quotes import find_loosely
from ..values.comparison import Bound, compare, same
from ..values.derivation import Derivation
from ..values.quantities import Quantity, find_quantities
from ..values.totals import TOTALS
from ..witnesses import CHECKER, CODE, RANKER
from ..witnesses.chinese import value_for
from ..witnesses.excerpts import Focus, excerpt, focus, focus_at
from ..witnesses.retrieval import retrieve
from . import steps
from .wording import names, sentence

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
        r"royalty|interest|margin)\b|多少|金额",
        ("amount", "percentage"),
    ),
]
_WHO = re.compile(r"(?i)(?:to |by )?who(?:m|se)?\b")
_SOMEBODY = re.compile(r"\b(?!The\b|An?\b)[A-Z]|\b(?:we|us|you|party|parties)\b")
_MOST_READ = 4
_WORTH_TESTING = 0.12
_UNPROPOSED = 0.02


@dataclass(frozen=True)
class Value:
    text: str  # as the source has it
    passages: tuple[Focus, ...]
    quantity: Quantity | None = None
    derivation: Derivation | None = None
    clues: Clues = field(default_factory=dict)
    statement: str = ""  # where code found it: what the passages must then say
    assumptions: tuple[str, ...] = ()
    premises: tuple["Value", ...] = ()  # what the derivation starts from
    proposer: str = CODE

    def __str__(self) -> str:
        plain = self.quantity and self.quantity.known and (self.derivation or self.quantity.text == self.text)
        return str(self.quantity) if plain else self.text

    @property
    def clauses(self) -> list[Clause]:
        return [passage.clause for passage in self.passages]

    @property
    def likelihood(self) -> float:
        """Before a second witness has read it."""
        return likelihood("Chinese" if "exact" in self.clues else "answer, one reader", self.clues)

    def agrees_with(self, other: "Value") -> bool:
        if self.quantity and other.quantity:
            return same(self.quantity, other.quantity)
        return self.text.lower() in other.text.lower() or other.text.lower() in self.text.lower()


def kinds_of(value_kind: str) -> tuple[str, ...]:
    """The quantities that can answer a check for this kind of value."""
    return (
        ("date", "period")
        if value_kind == "date"
        else (value_kind,) * (value_kind in ("period", "amount", "percentage"))
    )


def kinds_asked_for(question: str) -> tuple[str, ...]:
    return next((own for words, own in _ASKS if re.search(words, question, re.IGNORECASE)), ())


def read_value(case: Case, question: str, passage: Focus, kinds: tuple[str, ...], given: str = "") -> Value | None:
    """What one passage gives in answer."""
    text = f"{excerpt(case, question, [passage])} {given}".strip()
    question = case.worded_for(question, case.contract_of(passage.clause), text)
    derivations = case.derive(question, [passage.clause], kinds[:1])
    if not (readable(text) and readable(question)):
        if not (found := value_for(re.sub(r"(?i)\b(?:what|how|when)\b", "", question), text, kinds, derivations)):
            return None
        quantity, is_exact, used = found
        return Value(quantity.text, (passage,), quantity, next(iter(used), None), {"exact": is_exact})
    for derivation in derivations:
        text = derivation.written_into(text)
    answered = case.models.answer(text, question)
    proposed, proposer = answered or _only_figure(passage, kinds), CHECKER if answered else CODE
    if not proposed or not (span := find_loosely(text, proposed[0])):
        return None
    words = text[slice(*span)]
    inside = [q for q in find_quantities(text) if q.start < span[1] and span[0] < q.end]
    own = next((q for q in inside if q.kind in kinds), None if kinds else next(iter(inside), None))
    [reading] = case.models.read([(text, f"{question} {words}")])
    clues = {
        "answer": log_odds(proposed[1]),
        "checker": log_odds((reading or Reading(0, 0, 1)).supported),
        "of another kind": bool(kinds and not own) or (bool(_WHO.match(question)) and not _SOMEBODY.search(words)),
    }
    for one in derivations if own else ():
        if own and (
            same(own, one.result) or (one.stands_for and own.text in one.stands_for and "percentage" not in kinds[:1])
        ):
            return Value(str(one.result), (passage,), one.result, one, clues, proposer=proposer)
    if own and own.kind != "count" and len(inside) == 1 and (kinds or len(words) <= len(own.text)):
        words = own.text if len(words) < len(own.text) + 4 else words
    in_view = words.lower() in " ".join(passage.gist.lower().split())
    return Value(
        words,
        (passage if in_view or words.lower() not in passage.clause.body.lower() else focus_at(passage.clause, words),),
        own,
        None,
        clues,
        proposer=proposer,
    )


def _only_figure(passage: Focus, kinds: tuple[str, ...]) -> tuple[str, float] | None:
    """Where the checker has no answer, the one figure of the kind asked for is still worth putting to the readers."""
    figures = {str(one): one.text for one in find_quantities(passage.deciding) if one.kind in kinds}
    return (next(iter(figures.values())), _UNPROPOSED) if len(figures) == 1 else None


def _likeliest(relevance: Mapping[Clause, float], kinds: tuple[str, ...]) -> list[Clause]:
    """A clause with no figure of the kind that was asked for gives way to those that have one."""

    def promise(clause: Clause) -> float:
        has_one = not kinds or any(quantity.kind in kinds for quantity in find_quantities(clause.body))
        return relevance[clause] * (1 if has_one else 0.3)

    return sorted(list(relevance)[: 3 * _MOST_READ], key=promise, reverse=True)[:_MOST_READ]


def candidates(case: Case, question: str, kinds: tuple[str, ...], relevance: Mapping[Clause, float]) -> list[Value]:
    """The answers that the likeliest clauses give, best first."""
    best, worded = max(relevance.values(), default=0), case.worded_for(question, case.named_in(question)[0])
    rows = {row: said for contract in case.named_in(question) for row, said in row_for(question, contract)}
    found = []
    for place, clause in enumerate(_likeliest(relevance, kinds)):
        score = relevance[clause]
        passage = focus(case.models, worded, clause) if score > best / 20 or clause in rows else None
        if value := passage and read_value(case, question, passage, kinds, rows.get(clause, "")):
            [near] = case.models.rank(worded, [f"{clause.context} {' '.join(value.passages[0].gist.split())}".strip()])
            clues = {"relevance": log_odds(score), "likeliest": not place, "its words": log_odds(near)}
            found.append(value if "exact" in value.clues else replace(value, clues={**value.clues, **clues}))
    for index, value in enumerate(found):
        # Another clause with another answer usually means that the question fits both.
        rivals = (
            one for one in found if not one.agrees_with(value) and not case.prevailing(*one.clauses, *value.clauses)
        )
        if "exact" not in value.clues:
            found[index] = replace(
                value, clues={**value.clues, "rival": max((one.likelihood for one in rivals), default=0)}
            )
    return sorted(found, key=lambda value: -value.likelihood)


def plan(
    case: Case, question: str, kinds: tuple[str, ...] = (), limit: Bound | None = None, by_code: Value | None = None
) -> Plan:
    earlier = yield from steps.who_we_are(case, question)
    if by_code := by_code or _from_a_table(case, question):
        stated = by_code.premises if by_code.derivation else (by_code,)
        for one in stated:
            earlier.append((yield _stated(case, one)))
        unstated = [p for p in by_code.passages if all(p.clause not in one.clauses for one in stated)]
        for passage in unstated[:3]:
            earlier.append((yield steps.quotation(case, passage, proposed_by=CODE)))
        yield from _conclude(case, by_code, limit, earlier)
        return
    kinds = kinds or kinds_asked_for(question)
    relevance = retrieve(case, question)
    nearest = list(relevance)[:1] or case.clauses[:1]
    values = [one for one in candidates(case, question, kinds, relevance) if one.likelihood > _WORTH_TESTING]
    if parts := [one for one in values if _is_only_a_part(question, one)]:
        case.note(f"The question asks for a total, and code could not add it up. {parts[0]} may be one part of it.")
        values = [one for one in values if one.derivation]
    if not values and not readable(question + nearest[0].text):
        yield from steps.unreadable(case, nearest)
        return
    rules = [
        rule
        for first in values
        for second in values
        if not first.agrees_with(second) and (rule := case.prevailing(*first.clauses, *second.clauses))
    ]
    for rule in rules[:1]:
        earlier.append((yield steps.precedence(case, rule)))
        values = [value for value in values if rule.loser not in value.clauses]
    extent = f"Code searched all {len(case.clauses):,} passages by their words. The ranker read {len(relevance)}."
    drafts = [
        *(answering(case, question, value, earlier) for value in values[:2]),
        _none(case, question, relevance, extent),
    ]
    step = yield iter(drafts)
    if not isinstance(step.assertion, Answers):
        text = f"Not addressed. No passage gives an answer. The nearest is {names(case, nearest)}."
        yield steps.conclusion(case, "not_addressed", text, [step], asks="value")
        return
    value = next(one for one in values if one.passages[0] is step.assertion.passage)
    for other in values:
        if not other.agrees_with(value):
            case.note(sentence(f"{names(case, other.clauses)} could also be meant, and gives {other}"))
    earlier.append(step)
    if all(other.agrees_with(value) for other in values) and "exact" not in value.clues:
        earlier.append((yield _no_other(case, question, value, relevance, extent, [rule.loser for rule in rules])))
    yield from _conclude(case, value, limit, earlier)


def _from_a_table(case: Case, question: str) -> Value | None:
    total = case.total_of_rows(question)
    passages = tuple(focus_at(row, "") for row in total.sources) if total else ()
    return Value(str(total.result), passages, total.result, total) if total else None


def _is_only_a_part(question: str, value: Value) -> bool:
    """One of several like figures, when their total was asked for and nothing calls it that."""
    if value.derivation or not value.quantity or not re.search(r"(?i)\b(?:total|together|combined|in all)\b", question):
        return False
    [passage] = value.passages
    alike = {one.value for one in find_quantities(passage.clause.body) if one.kind == value.quantity.kind}
    is_called_so = re.search(
        rf"{TOTALS}|aggregate|exceed|maximum|limit", f"{passage.clause.context} {passage.sentence}"
    )
    return not is_called_so and (len(alike) > 1 or "\t" in passage.clause.quote)


def _no_other(
    case: Case, question: str, value: Value, relevance: Mapping[Clause, float], extent: str, settled: Sequence[Clause]
) -> Revisable:
    seen = (*value.clauses, *settled, *list(relevance)[:2])
    rest = max((score for clause, score in relevance.items() if clause not in seen), default=0)
    clues = {"lead": log_odds(relevance.get(value.clauses[0], 1)), "best unread": log_odds(rest)}
    said = NothingElse(f"{question} {value}", "supported", seen, clues)
    text = sentence(f"no passage beyond {names(case, value.clauses)} gives another answer")
    return steps.nothing_else(case, said, text, extent, "pass", RANKER)


def answering(case: Case, question: str, value: Value, earlier: Sequence[Step]) -> Draft:
    [passage], worked = value.passages, (value.derivation,) if value.derivation else ()
    closing = ")" * (value.text.count("(") > value.text.count(")"))
    gives = "the terms for it" if worked else f"“{value.text}{closing}”"
    return Draft(
        type="observation",
        claim=sentence(f"{case.name_of(passage.clause)} gives {gives}: {passage.quoted}"),
        reasoning=f"Asked of the likeliest clauses: {question}",
        evidence=steps.cited(case, passage, "pass"),
        depends_on=steps.numbers(earlier),
        assumptions=[sentence(f"{case.name_of(passage.clause)}, a recital, is right")]
        if case.is_recital(passage.clause)
        else [],
        proposed_by=value.proposer,
        assertion=Answers(question, str(value), passage, value.clues, worked),
    )


def _none(case: Case, question: str, relevance: Mapping[Clause, float], extent: str) -> Draft:
    nearest = next(iter(relevance), case.clauses[0])
    passage = focus(case.models, question, nearest)
    return Draft(
        type="observation",
        claim=f"No passage answers the question. The nearest, {case.name_of(nearest)}, says: {passage.quoted}.",
        reasoning=extent,
        evidence=[
            case.computed("search", f"{extent} None gives an answer.", "fail", absence_credibility(case)),
            passage.evidence(note="near, but it gives no answer"),
        ],
        proposed_by=RANKER,
        assertion=NoAnswer({"relevance": log_odds(relevance.get(nearest, 0))}),
    )


def _stated(case: Case, value: Value) -> Draft:
    return Draft(
        type="observation",
        claim=sentence(f"{value.statement.rstrip('.')} ({names(case, value.clauses)})"),
        reasoning="Code read the preamble and the term.",
        evidence=[piece for passage in value.passages for piece in steps.cited(case, passage, "pass")],
        assumptions=list(value.assumptions),
        proposed_by=CODE,
        assertion=Says(value.statement, value.passages, "term", value.clues),
    )


def _conclude(case: Case, value: Value, limit: Bound | None, earlier: Sequence[Step]) -> Plan:
    comparisons = [compare(value.quantity, limit)] if value.quantity and limit else []
    derivations = [value.derivation] if value.derivation else []
    earlier = [*earlier, *(yield from steps.calculation(case, derivations, comparisons, value.clauses, earlier))]
    holds = comparisons[0].holds if comparisons else None if limit else True
    finding: Finding = "contradicted" if holds is False else "supported"
    source, side = names(case, value.clauses), side_of(finding)
    text = f"{value} ({source})" + "".join(f", and {comparison}" for comparison in comparisons)
    evidence = [*(passage.evidence(side) for passage in value.passages), *steps.sums_of(earlier, side)]
    if finding == "contradicted":  # the readings that accepted the value say nothing for the limit
        evidence += [
            p.but(supports="neutral", note="about the value only")
            for s in earlier
            for p in s.evidence
            if p.type == "rule"
        ]
    draft = steps.conclusion(case, finding, text, earlier, answer=str(value), asks="value", evidence=evidence)
    if holds is None or (value.quantity and not value.quantity.known):
        why = f'The value "{value.text}" in {source} is blank, redacted, given two ways or of another kind.'
        case.note(why)
        draft = draft.but(assertion=Unread())
    yield draft
