"""Finding the clauses that bear on a claim: words narrow the field, and the ranker reads what is left."""

from collections.abc import Iterator, Sequence
from itertools import islice

from verify_tui.inference import Models, readable

from ..source.contract import Contract
from ..text.clauses import Clause
from ..text.words import keywords
from .chinese import translations

_BATCH_CHARACTERS = 20_000  # under a second on two cores
_FOUND = 0.5  # if no clause of the first batch is this likely, the ranker reads a second
_Scored = tuple[float, Clause, str]

# Everyday words and the words that contracts use for them.
_KIN = [
    keywords(group)
    for group in (
        "terminate cancel end exit quit leave walk expire stop",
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
    )
]


def retrieve(models: Models, contracts: Sequence[Contract], claims: Sequence[str]) -> list[tuple[Clause, float]]:
    """Clauses with the probability that each bears on the claim, best first. `claims` words it for each contract."""
    scored = [
        (score, clause, claim)
        for contract, claim in zip(contracts, claims, strict=True)
        for clause, score in zip(contract.clauses, contract.index.scores(_search_words(claim)), strict=True)
        if clause.body and clause.passage.heading != "Contents"
    ]
    scored.sort(key=lambda entry: -entry[0])
    relevance: dict[Clause, float] = {}
    for batch in islice(_batches(scored), 2):
        for claim in dict.fromkeys(claims):
            legible = [
                clause for _, clause, wording in batch if wording == claim and readable(clause.text) and readable(claim)
            ]
            relevance |= zip(legible, models.rank(claim, [clause.text for clause in legible]), strict=True)
        # Where no model can read a clause, its words are all there is to go on.
        relevance |= {c: 0.9 * score / scored[0][0] for score, c, _ in batch if score and c not in relevance}
        if max(relevance.values(), default=0) > _FOUND:
            break
    return sorted(relevance.items(), key=lambda entry: -entry[1])


def _batches(scored: Sequence[_Scored]) -> Iterator[list[_Scored]]:
    batch: list[_Scored] = []
    size = 0
    for entry in scored:
        batch.append(entry)
        size += len(entry[1].text) + len(entry[2])
        if size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    yield batch


def _search_words(claim: str) -> dict[str, float]:
    words = keywords(claim)
    related = {word for group in _KIN if group & words for word in group}
    return dict.fromkeys(related, 0.3) | dict.fromkeys(words | translations(claim), 1.0)
