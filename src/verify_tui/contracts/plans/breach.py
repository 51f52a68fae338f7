"""Where a clause turns on a breach and the claim describes an event, the duty that the event would break."""

import re

from ..case import Case
from ..source.names import mentions
from ..witnesses.excerpts import Focus, focus
from ..witnesses.provisions import provisions_in
from ..witnesses.retrieval import by_words, ranked
from . import steps, wording

_BREACH = re.compile(r"(?i)\bbreach|\bdefault")
_MOST_RANKED = 6
_BEARS = 0.1


def link(case: Case, claim: str, lead: Focus) -> steps.Steps:
    event = next((one.frame("condition") for one in provisions_in(case.models, claim) if one.frame("condition")), "")
    parties = case.contract_of(lead.clause).parties
    actors = {party for _, _, party in mentions(event, parties)}
    if len(actors) != 1 or _BREACH.search(event) or not _BREACH.search(lead.sentence):
        return []
    event = event.partition(" ")[2]
    question = f"It is a breach if {event}."
    # A clause that speaks of a breach gives its remedy, and not the duty.
    terms = [one for one in by_words(case, event) if one[1] is not lead.clause and not _BREACH.search(one[1].text)]
    scores = ranked(case, terms[:_MOST_RANKED])
    for clause in sorted((one for one in scores if scores[one] > _BEARS), key=lambda one: -scores[one])[:2]:
        passage = focus(case.models, question, clause)
        for stated in provisions_in(case.models, passage.sentence):
            draft = steps.restatement(case, passage, stated)
            if draft and stated.kind in ("duty", "prohibition") and stated.parties(parties) == actors:
                # Whether an event is a breach is a legal judgement, so the step states the duty and assumes the rest.
                assumed = [wording.sentence(f"it is a breach if {event}")]
                step = yield iter(
                    [draft.but(assumptions=assumed), steps.quotation(case, passage).but(assumptions=assumed)]
                )
                return [step]
    return []
