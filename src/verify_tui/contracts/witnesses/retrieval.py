"""Finding the clauses that bear on a claim: words narrow the field, and the ranker reads what is left."""

import re
from collections.abc import Iterator, Sequence

from verify_tui.inference import readable

from ..case import Case
from ..source.cells import is_another_row, row_for
from ..source.numbered import number_in, under
from ..source.precedence import rules_asked_about
from ..text.clauses import Clause
from ..text.words import keywords
from .chinese import translations

_BATCH_CHARACTERS = (6_000, 12_000, 22_000)
_FOUND = 0.5  # the last batch is read only if no clause so far is this likely
_NEGATIVE_PREFIX = re.compile(r"(?i)\b(?:un(?!der)|non-?)(\w{4,}(?:ed|able|ive))\b")  # "unsecured" asks about "secured"
Scored = tuple[float, Clause, str]

# Everyday words and the words that contracts use for them.
_KIN = [
    keywords(group)
    for group in (
        "terminate cancel end exit quit leave walk expire stop resign dismiss mature",
        "assign transfer hand sell successor delegate",
        "confidential secret disclose share reveal leak",
        "solicit poach hire recruit employ entice staff employee personnel worker",
        "compete competitor rival competitive exclusive",
        "liability liable cap limit exceed damages loss responsible",
        "indemnify cover reimburse defend harmless compensate",
        "pay fee price cost charge invoice bill expense owe due compensation bear",
        "late overdue interest unpaid delay",
        "consent approval permission approve authorize",
        "notice notify warn tell inform",
        "renew extend rollover successive automatic",
        "term duration last period expire",
        "own title property belong vest ownership",
        "audit inspect books records examine",
        "warrant guarantee promise defect",
        "amend change modify vary waive",
        "dispute arbitration court lawsuit sue litigation jurisdiction",
        "insolvent bankrupt bust liquidation receiver",
        "majeure disaster flood earthquake war strike god",
        "attorney lawyer legal counsel prevailing",
        "publicity press announce advertise",
        "ship deliver freight carriage",
        "refund repay return back credit",
        "breach default violate fail cure remedy fix",
        "start begin commence effective",
        "loan facility commitment credit principal borrow",
        "offset setoff net deduct withhold counterclaim",
        "prepay early premium",
        "conflict clash inconsistent prevail precedence override",
    )
]


def retrieve(case: Case, claim: str) -> dict[Clause, float]:
    """The clauses in force, with the probability that each bears on the claim, best first."""
    *_, found = rounds(case, claim)
    return found


def rounds(case: Case, claim: str) -> Iterator[dict[Clause, float]]:
    """The same after each batch that the ranker reads, so that a step need not wait for the last."""
    scored, relevance = by_words(case, claim), dict.fromkeys(case.worked_from(claim), 1.0)
    relevance |= dict.fromkeys(rules_asked_about(claim, case.clauses)[:2], 0.9)
    rows = [row for contract in case.named_in(claim) for row, _ in row_for(claim, contract)]
    most = max((score for score, _, _ in scored), default=0)
    named = {*rows, *under(number_in(claim), case.named_in(claim))}
    scored.sort(key=lambda entry: entry[1] not in named)
    for number, batch in enumerate(_batches(scored)):
        relevance = ranked(case, batch) | relevance
        # Where no model can read a clause, its words are all there is to go on.
        relevance |= {c: 0.9 * score / most for score, c, _ in batch if score and c not in relevance}
        yield _in_force(case, claim, relevance)
        if number and max(relevance.values(), default=0) > _FOUND:
            break


def by_words(case: Case, claim: str) -> list[Scored]:
    """Every passage by its words alone, best first, with the claim as its contract would word it."""
    scored: list[Scored] = []
    for contract in case.named_in(claim):
        worded = case.worded_for(claim, contract)
        scores = contract.index.scores(search_words(worded))
        scored += [
            (score, clause, worded)
            for clause, score in zip(contract.clauses, scores, strict=True)
            if clause.body and clause.passage.heading != "Contents"
        ]
    return sorted(scored, key=lambda entry: -entry[0])


def ranked(case: Case, batch: Sequence[Scored]) -> dict[Clause, float]:
    relevance: dict[Clause, float] = {}
    for claim in filter(readable, dict.fromkeys(worded for _, _, worded in batch)):
        legible = [clause for _, clause, worded in batch if worded == claim and readable(clause.text)]
        relevance |= zip(legible, case.models.rank(claim, [clause.text for clause in legible]), strict=True)
    return relevance


def _in_force(case: Case, claim: str, relevance: dict[Clause, float]) -> dict[Clause, float]:
    """A clause that was amended hands its place to the amendment, and a table keeps the rows that the claim names."""
    found: dict[Clause, float] = {}
    for clause, score in sorted(relevance.items(), key=lambda entry: -entry[1]):
        found.setdefault(case.changes[clause].new if clause in case.changes else clause, score)
    return {c: score for c, score in found.items() if not is_another_row(claim, c, case.contract_of(c))} or found


def _batches(scored: Sequence[Scored]) -> Iterator[list[Scored]]:
    waiting = iter(scored)
    for room in _BATCH_CHARACTERS:
        batch = []
        for entry in waiting:
            batch.append(entry)
            if (room := room - len(entry[1].text) - len(entry[2])) <= 0:
                break
        yield batch


def search_words(claim: str) -> dict[str, float]:
    words = keywords(claim)
    related = {word for group in _KIN if group & words for word in group}
    affirmed = keywords(" ".join(_NEGATIVE_PREFIX.findall(claim)))
    return dict.fromkeys(related, 0.3) | dict.fromkeys(words | affirmed | translations(claim), 1.0)
