"""Searching a whole contract for exceptions to one rule, also those that share few words with it and cite nothing."""

import re
from dataclasses import dataclass

from ..case import Case
from ..text.clauses import Clause
from ..text.words import keywords
from .excerpts import Focus, focus_at, sentences_of
from .retrieval import search_words

LIKELY = 0.5
_MOST_READ = 14
_NEIGHBOURS = 2
_LONGEST = 420
# These only bring a sentence before the provision reader, which decides.
_SOUNDS_LIKE_ONE = re.compile(
    r"(?i)\b(?:notwithstanding|nothing (?:in|herein|contained)|(?:not|never) (?:apply|extend|limit|prevent|restrict)|"
    r"need not|however|despite|regardless|irrespective|nevertheless|except(?:ions?|ed)?|exempt\w*|waive[sd]?|"
    r"suspended|instead|no longer|free to|prevail\w*|overrid\w+|"
    r"without (?:\w+ ){0,3}(?:consent|approval|notice|limit))\b"
)


@dataclass(frozen=True)
class Search:
    read: int  # sentences
    found: list[tuple[Focus, float]]  # likeliest first, each with its probability


def search_exceptions(case: Case, rule: Focus, claim: str) -> Search:
    """Every passage is scored by its words, and the provision reader reads the best sentences against the rule."""
    sought = search_words(f"{claim} {rule.deciding} {rule.clause.passage.heading}")
    scored: list[tuple[float, Clause]] = []
    for contract in case.group_of(rule.clause):
        scores = contract.index.scores(sought)
        others = [score for score, clause in zip(scores, contract.clauses, strict=True) if clause is not rule.clause]
        best = max(others, default=0) or 1
        at = contract.position(rule.clause.passage) if contract.document is rule.clause.document else None
        for index, (score, clause) in enumerate(zip(scores, contract.clauses, strict=True)):
            is_next = at is not None and 0 < index - at <= _NEIGHBOURS
            if clause is not rule.clause and case.is_term(clause):
                scored.append((score / best + is_next + 0.4 * bool(_SOUNDS_LIKE_ONE.search(clause.body)), clause))

    def promise(sentence: str) -> float:
        return sum(sought.get(word, 0) for word in keywords(sentence)) + 3 * bool(_SOUNDS_LIKE_ONE.search(sentence))

    likely = [clause for _, clause in sorted(scored, key=lambda pair: -pair[0])[:_MOST_READ]]
    candidates = [(clause, max(sentences_of(clause), key=promise)) for clause in likely]
    odds = case.models.excepts(" ".join(rule.deciding.split()), [text[:_LONGEST] for _, text in candidates])
    found = [(focus_at(*candidate), odd) for candidate, odd in zip(candidates, odds, strict=True) if odd > LIKELY]
    return Search(len(candidates), sorted(found, key=lambda pair: -pair[1]))
