"""Searching a whole contract for exceptions to one rule, also those that share few words with it and cite nothing."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from heapq import nlargest

from verify_tui.inference import Reading
from verify_tui.inference.prompts import exception_query
from verify_tui.schema import Finding

from ..case import Case
from ..source.cells import is_another_row
from ..text.clauses import Clause
from ..text.words import SearchIndex, stems
from .excerpts import Focus, focus_on, sentences_of
from .judge import judge
from .retrieval import search_words

_MOST_PASSAGES = 300
_MOST_RANKED = 160
_MOST_READ = 3
_MAY_LIMIT = 0.15  # beyond the likeliest, a sentence is read only if the ranker gives it this
_LIKELY = 0.5
_NEIGHBOURS = 2
_LONGEST = 420
_RELEVANCE_COUNTS = 0.25
_SIDES: tuple[Finding, ...] = ("supported", "contradicted")
_OPPOSES = 0.35


@dataclass(frozen=True)
class Candidate:
    passage: Focus
    reading: Reading  # of this sentence alone
    relevance: float
    is_idle: bool  # the checker sees nothing in it against the rule
    weights: Mapping[Finding, float]  # how far it speaks for each finding that the rule does not give

    @property
    def opposes(self) -> float:
        return max(self.weights.values())


@dataclass(frozen=True)
class Search:
    ranked: int  # sentences
    read: int
    found: list[Candidate]  # likeliest first
    cleared: list[Focus]  # the checker saw nothing in these
    limiting: Mapping[Clause, float]  # the ranker's score for the likeliest sentence of each clause that was read

    @property
    def is_partial(self) -> bool:
        return self.ranked > self.read


def search_exceptions(case: Case, rule: Focus, claim: str, finding: Finding) -> Search:
    """Words narrow the sentences, the ranker orders them, and the checker reads the best. `finding` is the rule's."""
    worded = case.worded_for(claim, case.contract_of(rule.clause))
    contract = case.contract_of(rule.clause)
    at = contract.position(rule.clause.passage)
    following = contract.clauses[at + 1 : at + 1 + _NEIGHBOURS]
    sentences = _by_words(case, rule, worded, following)
    scores = case.models.rank(exception_query(worded), [" ".join(text.split())[:_LONGEST] for _, text in sentences])
    relevance = dict(zip(sentences, scores, strict=True))

    def promise(entry: tuple[Clause, str]) -> float:
        """A proviso that follows its rule need not say what it is about."""
        return relevance[entry] * (1 + 2 * (entry[0] in following))

    likeliest, found, cleared = nlargest(_MOST_READ, sentences, key=promise), [], []
    best = likeliest[:1] + [entry for entry in likeliest[1:] if promise(entry) > _MAY_LIMIT]
    for place, (clause, text) in enumerate(best):
        passage = replace(focus_on(case.models, worded, clause, text), by_itself=len(clause.body) > _LONGEST)
        if judged := judge(case, claim, [passage]):
            others = [side for side in _SIDES if side != finding]
            weights = {side: judged.reading.of(side) * relevance[clause, text] ** _RELEVANCE_COUNTS for side in others}
            # The checker misses many exceptions that the second reader sees, so a likely one is handed on.
            is_idle = max(map(judged.reading.of, others)) <= _OPPOSES
            cleared += [passage] * is_idle
            if not is_idle or (not place and relevance[clause, text] > _LIKELY):
                found.append(Candidate(passage, judged.reading, relevance[clause, text], is_idle, weights))
    limiting = {entry[0]: relevance[entry] for entry in reversed(best)}
    return Search(len(sentences), len(best), sorted(found, key=lambda one: -one.opposes), cleared, limiting)


def _by_words(case: Case, rule: Focus, claim: str, following: list[Clause]) -> list[tuple[Clause, str]]:
    own = search_words(f"{rule.deciding} {rule.clause.passage.heading}")
    sought = {word: weight / 2 for word, weight in own.items()} | search_words(claim)
    scored = [
        (score, clause)
        for contract in case.group_of(rule.clause)
        for score, clause in zip(contract.index.scores(sought), contract.clauses, strict=True)
    ]
    likely = [clause for _, clause in nlargest(_MOST_PASSAGES, scored, key=lambda pair: pair[0])]
    sentences = [
        (clause, text)
        for clause in dict.fromkeys([*following, *likely])
        if clause is not rule.clause and clause.body and case.is_term(clause)
        for text in sentences_of(clause)
    ]
    scores = SearchIndex([stems(text) for _, text in sentences]).scores(sought)
    order = nlargest(
        _MOST_RANKED,
        range(len(sentences)),
        key=lambda at: scores[at] + 99 * (sentences[at][0] in following and at < 6),
    )
    return [
        (clause, text)
        for clause, text in map(sentences.__getitem__, order)
        if not is_another_row(claim, clause, case.contract_of(clause))
    ]
