"""The verifier's own look through the passages that a plan did not read."""

from collections.abc import Collection, Sequence
from itertools import islice

from verify_tui.chain import failed, passed
from verify_tui.schema import Check, Finding

from ..assertions import Holds, NothingElse
from ..case import Case
from ..coverage import absence_credibility, side_of
from ..source.cells import is_another_row
from ..text.clauses import Clause
from ..witnesses import CHECKER, SECOND_READER, TEXT_SEARCH
from ..witnesses.calibration import likelihood
from ..witnesses.excerpts import Focus, excerpt, focus
from ..witnesses.judge import judge
from ..witnesses.retrieval import by_words, ranked

_METHOD = "searched the passages that were not cited, and read the likeliest"
_MOST_RANKED = 3
_MOST_READ = 2
_BEARS = 0.15
_SURE = 0.85


def _likeliest(case: Case, claim: str, read: Collection[Clause]) -> list[tuple[Clause, float]]:
    unread = (
        (score, clause, worded)
        for score, clause, worded in by_words(case, claim)
        if clause not in read and case.is_term(clause) and not is_another_row(claim, clause, case.contract_of(clause))
    )
    relevance = ranked(case, list(islice(unread, _MOST_RANKED)))
    return sorted(relevance.items(), key=lambda entry: -entry[1])[:_MOST_READ]


def _overlooked(
    case: Case, claim: str, clauses: Sequence[Clause], sought: Collection[Finding]
) -> tuple[Focus, Finding] | None:
    """A passage on which every installed reader is sure of one of these findings."""
    for clause in clauses:
        worded = case.worded_for(claim, case.contract_of(clause))
        passage = focus(case.models, worded, clause)
        first = judge(case, claim, [passage])
        if first and first.reading.finding in sought and max(first.reading) > _SURE:
            second = case.models.read_again(excerpt(case, claim, [passage]), worded)
            if second is None or second.of(first.reading.finding) > _SURE:
                return passage, first.reading.finding
    return None


def check_nothing_else(case: Case, said: NothingElse) -> Check:
    against: Finding = "contradicted" if said.finding == "supported" else "supported"
    likeliest = _likeliest(case, said.claim, said.read)
    # The likeliest is read even if the ranker, which proposed the step, thinks nothing of it.
    bearing = [clause for place, (clause, score) in enumerate(likeliest) if score >= _BEARS or not place]
    if other := _overlooked(case, said.claim, bearing, [against]):
        return _missed(case, "fact", *other, said.turned)
    probability = likelihood("search", said.clues)
    if not any(case.is_term(clause) and clause not in said.read for clause in case.clauses):
        return passed("fact", "counted the passages", "Every one was read.", probability).but(witness=TEXT_SEARCH)
    return passed("fact", _METHOD, "None says otherwise.", probability).but(witness=CHECKER if bearing else "")


def check_absence(case: Case, said: Holds) -> Check:
    sought: list[Finding] = (
        ["supported"] if said.basis.kind in ("clause", "presence") else ["supported", "contradicted"]
    )
    likeliest = _likeliest(case, said.claim, [one.clause for one in said.basis.passages])
    if other := _overlooked(case, said.claim, [clause for clause, score in likeliest if score >= _BEARS], sought):
        return _missed(case, "sufficiency", *other, said.turned)
    return passed("sufficiency", _METHOD, "None addresses it.", absence_credibility(case))


def _missed(case: Case, name: str, passage: Focus, finding: Finding, turned: bool) -> Check:
    detail = f"It overlooks {case.name_of(passage.clause)}: {passage.quoted}."
    witness = f"{CHECKER} and {SECOND_READER}" if case.models.has_second_reader else CHECKER
    found = [passage.evidence(side_of(finding, turned))]
    return failed("fact", _METHOD, detail).but(name=name, witness=witness, found=found)
