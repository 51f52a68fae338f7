"""A claim that the contract has no clause of some kind: the inquiry for having one, turned round."""

import re
from functools import cached_property

from verify_tui.chain import Plan
from verify_tui.inference import Reading
from verify_tui.schema import Draft, Side

from ..assertions import Finds
from ..case import Case
from ..coverage import absence_credibility
from .base import Inquiry, sentence, side_of
from .statement import StatementInquiry

_THIS = r"(?:the|this) (?:contract|agreement|nda|lease|licen[sc]e|document)|it"
_HAS_NONE = re.compile(
    rf"(?:there(?: is| are|['’]s) no|there (?:is|are)n['’]t (?:an?|any)|(?:{_THIS})"
    r" (?:(?:has|contains|includes) no|lacks(?: an?| any)?|"
    rf"does(?: not|n['’]t) (?:have|contain|include)(?: an?| any)?)) (?P<thing>.+?)(?: in (?:{_THIS}))?\.?"
    rf"|(?:{_THIS}) (?:is silent|says nothing) (?:on|about) (?P<topic>.+?)\.?",
    re.IGNORECASE,
)
_MOST = 0.8  # a search by meaning can miss a clause that is worded unusually


def absent_thing(claim: str) -> str | None:
    match = _HAS_NONE.fullmatch(claim.strip())
    return match and (match["thing"] or f"clause about {match['topic']}")


class AbsenceInquiry(Inquiry):
    method = "looked for such a clause"

    def __init__(self, case: Case, claim: str, thing: str) -> None:
        super().__init__(case, claim)
        self.thing = thing
        self.presence = StatementInquiry(case, f"There is {'an' if thing[0] in 'aeiou' else 'a'} {thing}.")

    @cached_property
    def reading(self) -> Reading | None:
        found = self.presence.reading
        if found is None:
            return None
        none = found.contradicted + found.not_addressed * _MOST * absence_credibility(self.case)
        return Reading(none, found.supported, max(1 - none - found.supported, 0))

    def plan(self) -> Plan:
        if self.reading is None or self.presence.reading is None:
            yield from self.presence.plan()
            return
        finding, lead = self.reading.finding, self.presence.lead
        if self.presence.reading.finding == "not_addressed":
            text = f"no passage has a {self.thing}; the nearest is {self.case.name_of(lead)}"
            found = f"A search of all {len(self.case.clauses):,} passages for a {self.thing} found none."
            side: Side = "pass" if finding == "supported" else "neutral"
            evidence = [self.case.computed("search", found, side, absence_credibility(self.case)), lead.evidence()]
        else:
            text = f"{self.case.name_of(lead)} {'rules out' if finding == 'supported' else 'has'} a {self.thing}"
            evidence = self.quote(lead, side_of(finding))
        step = yield Draft(
            type="observation",
            claim=sentence(text),
            reasoning=f"Tested the opposite claim: “{self.presence.claim}”",
            evidence=evidence,
            assertion=Finds(self, finding),
        )
        yield self.conclusion(finding, text, [step.number])
