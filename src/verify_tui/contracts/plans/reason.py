"""Which of the passages read is given as the reason for a finding."""

from verify_tui.schema import Finding

from ..case import Case
from ..witnesses.basis import Basis
from ..witnesses.excerpts import Focus, excerpt, refocus
from ..witnesses.first_reading import FirstReading

_CARRIES = 0.25
_ENOUGH = 0.8


def reason_for(case: Case, claim: str, first: FirstReading, basis: Basis, finding: Finding) -> Focus:
    """Where the lead alone says otherwise, what qualifies it turned it."""
    lead, *others = basis.passages
    worded = case.worded_for(claim, case.named_in(claim)[0])
    overriding = [one.passage for one in first.related if one.overrides]
    if overriding and "not_addressed" in basis.barred:
        return overriding[0]
    if finding == "not_addressed" or lead not in first.alone:
        return lead
    figures = [one.actual.text for one in first.judgement.comparisons[:1]]
    stating = [one for one in basis.passages for figure in figures if figure in " ".join(one.sentence.split())]
    # These speak of the claim's own party, where another passage may speak of the other side.
    on_the_act = [one.passage.clause for one in first.same_act if one.finding == finding]
    if own := stating or [one for one in basis.passages if one.clause in on_the_act]:
        return own[0]
    if first.alone[lead].reading.finding == finding:
        return refocus(case.models, worded, lead, [finding])
    # The checker cannot say what turned it. If the lead alone is enough for the second reader, nothing did.
    by_itself = case.models.read_again(excerpt(case, claim, [lead]), worded) if others else None
    if not others or (by_itself and by_itself.of(finding) > _ENOUGH):
        return refocus(case.models, worded, lead, [finding])
    says = first.says[finding]
    best = max((one for one in others if one in says), key=lambda one: says[one], default=None)
    if best and says[best] > max(says.get(lead, 0), _CARRIES):
        return best
    qualifying = [one for one in (*overriding, *(one.passage for one in first.search.found)) if one in others]
    if by_itself is None or not qualifying:
        return next((one for one in overriding if one in others), lead)
    return lead if by_itself.finding == finding else qualifying[0]
