"""The terms that bind or entitle the claim's own party to the claim's own act. The ranker is blind to who acts."""

from collections.abc import Iterable
from dataclasses import dataclass

from verify_tui.schema import Finding

from ..case import Case
from ..text.clauses import Clause
from .excerpts import Focus, focus_on, sentences_of
from .provisions import act_of, compared, is_about, provisions_in

_MOST_CLAUSES = 6


@dataclass(frozen=True)
class SameAct:
    passage: Focus
    finding: Finding | None  # none where it is for another case than the claim's
    condition: str


def on_the_same_act(case: Case, claim: str, likeliest: Iterable[Clause]) -> list[SameAct]:
    found: list[SameAct] = []
    for claimed in provisions_in(case.models, claim)[-1:]:
        for clause in list(filter(case.is_term, likeliest))[:_MOST_CLAUSES]:
            parties = case.contract_of(clause).parties
            act, actors = act_of(claimed, parties), claimed.parties(parties)
            sentences = [one for one in sentences_of(clause) if actors and is_about(act, one)]
            own = [
                one
                for sentence in sentences[:2]
                for one in provisions_in(case.models, sentence)
                if actors <= one.parties(parties) and is_about(act, one.action.text)
            ]
            if own:
                finding, stated = compared(claimed, own, parties) or (None, own[0])
                passage = focus_on(case.models, claim, clause, stated.sentence)
                found.append(SameAct(passage, finding, stated.frame("condition")))
    return found
