"""The verifier's own look through the passages that a plan did not read."""

from collections.abc import Collection, Sequence
from itertools import islice

from verify_tui.chain import BELOW_HIGH, failed, passed
from verify_tui.inference.calibration import Clues, likelihood, log_odds
from verify_tui.schema import Check, Finding

from ..assertions import Holds, NothingElse
from ..case import Case
from ..coverage import absence_credibility, side_of
from ..source.cells import is_another_row
from ..text.clauses import Clause
from ..witnesses import CHECKER, SECOND_READER, TEXT_SEARCH
from ..witnesses.excerpts import Focus, excerpt, focus
from ..witnesses.judge import judge
from ..witnesses.retrieval import by_words, ranked

_METHOD = "searched the passages that were not cited, and read the likeliest"
_MOST_RANKED = 3
_MOST_READ = 2
_MOST_SUSPECTS = 3
_BEARS = 0.15
_SURE = 0.85
_SURER = 0.95  # against a built-in check's precedents, which have seen every passage and are mostly right


def _likeliest(case: Case, claim: str, read: Collection[Clause]) -> list[tuple[Clause, float]]:
    unread = (
        (score, clause, worded)
        for score, clause, worded in by_words(case, claim)
        if clause not in read and case.is_term(clause) and not is_another_row(claim, clause, case.contract_of(clause))
    )
    relevance = ranked(case, list(islice(unread, _MOST_RANKED)))
    return sorted(relevance.items(), key=lambda entry: -entry[1])[:_MOST_READ]


def _overlooked(
    case: Case, claim: str, clauses: Sequence[Clause], sought: Collection[Finding], sure: float = _SURE
) -> tuple[Focus, Finding] | None:
    """A passage on which every installed reader is sure of one of these findings."""
    for clause in clauses:
        worded = case.worded_for(claim, case.contract_of(clause))
        passage = focus(case.models, worded, clause)
        first = judge(case, claim, [passage])
        if first and first.reading.finding in sought and max(first.reading) > sure:
            second = case.models.read_again(excerpt(case, claim, [passage]), worded)
            if second is None or second.of(first.reading.finding) > sure:
                return passage, first.reading.finding
    return None


def _read_apart(case: Case, said: NothingElse, suspects: Sequence[Focus]) -> float | None:
    """How far these speak against the finding. Beside the rule itself, a reader tends to side with the rule."""
    text = " ".join(" ".join(one.deciding.split()) for one in suspects)
    worded = suspects and case.worded_for(said.claim, case.contract_of(suspects[0].clause))
    reading = case.models.read_again(text, worded) if worded else None
    return reading.of("contradicted" if said.finding == "supported" else "supported") if reading else None


def search_clues(case: Case, said: NothingElse) -> Clues:
    against = _read_apart(case, said, said.suspects[:_MOST_SUSPECTS])
    return {**said.clues, **({"read against it": log_odds(against)} if against is not None else {})}


def _exception_among(case: Case, said: NothingElse) -> Focus | None:
    """They are read at once, and singly only to learn which one it is."""
    suspects = said.suspects[:_MOST_SUSPECTS]
    if (_read_apart(case, said, suspects) or 0) <= _SURE:
        return None
    return next((one for one in suspects if (_read_apart(case, said, [one]) or 0) > _SURE), None)


def check_nothing_else(case: Case, said: NothingElse) -> Check:
    against: Finding = "contradicted" if said.finding == "supported" else "supported"
    likeliest = _likeliest(case, said.claim, said.read)
    # The likeliest is read even if the ranker, which proposed the step, thinks nothing of it.
    bearing = [clause for place, (clause, score) in enumerate(likeliest) if score >= _BEARS or not place]
    if other := _overlooked(case, said.claim, bearing, [against]):
        return _missed(case, "fact", *other, said.turned)
    if exception := _exception_among(case, said):
        return _missed(case, "fact", exception, against, said.turned).but(witness=SECOND_READER)
    clues = search_clues(case, said)
    probability = likelihood("search" if "read against it" in clues else "search, one reader", clues)
    if clues.get("sweeping"):  # one exception refutes it, and the search misses too many for that to be sure
        probability = min(probability, BELOW_HIGH)
    if "read against it" in clues:
        return passed("fact", _METHOD, "None says otherwise.", probability).but(witness=SECOND_READER)
    if not any(case.is_term(clause) and clause not in said.read for clause in case.clauses):
        return passed("fact", "counted the passages", "Every one was read.", probability).but(witness=TEXT_SEARCH)
    return passed("fact", _METHOD, "None says otherwise.", probability).but(witness=CHECKER if bearing else "")


def check_absence(case: Case, said: Holds) -> Check:
    sought: list[Finding] = (
        ["supported"] if said.basis.kind in ("clause", "presence") else ["supported", "contradicted"]
    )
    likeliest = _likeliest(case, said.claim, [one.clause for one in said.basis.passages])
    sure = _SURER if said.basis.kind in ("clause", "finding") else _SURE
    if other := _overlooked(case, said.claim, [clause for clause, score in likeliest if score >= _BEARS], sought, sure):
        return _missed(case, "sufficiency", *other, said.turned)
    return passed("sufficiency", _METHOD, "None addresses it.", absence_credibility(case))


def _missed(case: Case, name: str, passage: Focus, finding: Finding, turned: bool) -> Check:
    detail = f"It overlooks {case.name_of(passage.clause)}: {passage.quoted}."
    witness = f"{CHECKER} and {SECOND_READER}" if case.models.has_second_reader else CHECKER
    found = [passage.evidence(side_of(finding, turned))]
    return failed("fact", _METHOD, detail).but(name=name, witness=witness, found=found)
