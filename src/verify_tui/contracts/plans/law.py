"""Governing law, seat, courts or place of incorporation. Code reads the place, and the checker tests that reading."""

import re
from dataclasses import dataclass
from functools import cached_property

from verify_tui.chain import Plan
from verify_tui.inference.calibration import log_odds
from verify_tui.schema import Draft, Finding

from ..assertions import Locates, NothingElse, Says
from ..case import Case
from ..coverage import listed, side_of
from ..source.contract import Contract
from ..source.names import mentions, speaks_of_us
from ..source.parties import Party
from ..text.clauses import Clause
from ..values.law import ROLE_NAMES, Role, Stated, narrowest
from ..values.law_claims import LawClaim, parse_law_claim
from ..values.places import Place, find_places
from ..witnesses import CODE
from ..witnesses.excerpts import Focus, focus_at
from . import steps, value, wording
from .statement import Statement

_SAYS: dict[Role, str] = {
    "law": "This agreement is governed by the laws of {}.",
    "seat": "The seat of arbitration is {}.",
    "courts": "Disputes go to the courts of {}.",
    "incorporation": "{1} is incorporated in {0}.",
}


@dataclass
class Places:
    """Where the text in force names a place in the role that a claim is about."""

    case: Case
    claimed: LawClaim
    party: Party | None = None
    among: list[Contract] | None = None

    @cached_property
    def _mentions(self) -> list[tuple[Stated, Clause]]:
        found: list[tuple[Stated, Clause]] = []
        for group in (group for group in self.case.groups if not self.among or group[0] in self.among):
            own = [m for m in self.case.stated(group, self.claimed.role) if self._is_about_the_party(*m)]
            # A law chosen for one clause or schedule does not compete with the law of the agreement.
            found += [mention for mention in own if mention[0].strong and self.claimed.role == "law"] or own
        rules = [self.case.prevailing(first, second) for _, first in found for _, second in found]
        return [mention for mention in found if all(not rule or rule.loser is not mention[1] for rule in rules)]

    @cached_property
    def stated(self) -> dict[Clause, list[Place]]:
        found: dict[Clause, list[Place]] = {}
        for stated, clause in self._mentions:
            found.setdefault(clause, []).append(
                stated.place.jurisdiction if self.claimed.role == "law" else stated.place
            )
        return {clause: narrowest(places) for clause, places in found.items()}

    def _is_about_the_party(self, stated: Stated, clause: Clause) -> bool:
        """A place of incorporation belongs to the party that the preamble last named."""
        if self.claimed.role != "incorporation":
            return True
        offset = clause.passage.start + stated.start - len(clause.context)
        before = [p for p in self.case.contract_of(clause).parties if 0 <= offset - p.start < 250]
        return bool(before) and self.party is not None and max(before, key=lambda p: p.start).name == self.party.name

    def passage(self, clause: Clause) -> Focus:
        named = [m for m in find_places(clause.body) if any(m.place.lies_in(one) for one in self.stated[clause])]
        return focus_at(clause, clause.body[named[0].start : named[0].end] if named else "")

    def step(self) -> Draft:
        lead, places = next(iter(self.stated.items()))
        said, passage = _SAYS[self.claimed.role].format(places[0], self.party and self.party.name), self.passage(lead)
        clues = {"of the whole": self.claimed.role != "law" or self._mentions[0][0].strong, "several": len(places) > 1}
        return Draft(
            type="observation",
            claim=f"{said} {wording.sentence(f'{self.case.name_of(lead)} says: {passage.quoted}')}",
            reasoning="Code looked the names up in a gazetteer, in which Hong Kong, Macau and mainland China differ.",
            evidence=steps.cited(self.case, passage),
            proposed_by=CODE,
            assertion=Says(said, (passage,), "law", clues),
        )

    def opposing(self, finding: Finding) -> list[Clause]:
        if not self.claimed.is_question:
            return [
                c for c, own in self.stated.items() if self.claimed.against(own)[0] not in (finding, "not_addressed")
            ]
        ours = next(iter(self.stated.values()))
        return [c for c, own in self.stated.items() if not any(a.lies_in(b) or b.lies_in(a) for a in own for b in ours)]


def asked_about(case: Case, claim: str) -> Places | None:
    """None unless the claim is about a place in one of these roles, and about nothing else."""
    among = case.named_in(claim)
    contract = among[0]
    worded = case.worded_for(claim, contract) if speaks_of_us(claim) else claim
    # The last word of "Acme is a Nevada company" is not the Company.
    named = [mention for mention in mentions(worded, contract.parties) if mention[0] < len(worded) / 2]
    parsed = parse_law_claim(claim)
    if parsed and parsed.role != "incorporation":
        return Places(case, parsed, among=among)
    if len(named) != 1:
        return None
    start, end, party = named[0]
    parsed = parse_law_claim(worded[:start] + re.sub(r"^,? ?(?:Inc|Ltd|LLC|Corp)?\.?", " ", worded[end:]))
    is_its_contract = re.match(r"(?i) (?:\w+ )?(?:agreement|contract|lease|nda)\b", worded[end:])
    return (
        Places(case, parsed, party, among) if parsed and (parsed.role == "incorporation" or is_its_contract) else None
    )


def plan(case: Case, claim: str, places: Places) -> Plan:
    claimed, role = places.claimed, ROLE_NAMES[places.claimed.role]
    if not places.stated:  # the models may still find a clause that is worded unusually
        yield from value.plan(case, claim) if claimed.is_question else Statement(case, claim).plan()
        return
    lead, stated = next(iter(places.stated.items()))
    finding, assumption = claimed.against(stated)
    side = "neutral" if finding == "not_addressed" else side_of(finding)
    found = yield places.step()
    other: Finding = "contradicted" if finding == "supported" else "supported"
    if opposed := places.opposing(finding):
        searched = yield steps.against(case, [places.passage(one).evidence(side_of(other)) for one in opposed], CODE)
    else:
        said = NothingElse(
            found.assertion.statement,
            "supported",
            (
                *places.stated,
                *(one for one in case.clauses if places.among and case.contract_of(one) not in places.among),
            ),
            {"lead": log_odds(1), "best unread": log_odds(0)},
            finding != "supported",
        )
        extent = f"Code read all {len(case.clauses):,} passages for the names of places."
        searched = yield steps.nothing_else(
            case, said, f"No other clause in force names another {role}.", extent, side, CODE
        )
    wrong = [place for place in claimed.affirmed + claimed.denied if not any(one.lies_in(place) for one in stated)]
    opening = "" if claimed.is_question else {"supported": "Yes. ", "contradicted": "No. "}.get(finding, "")
    instead = f", not {wrong[0]}" if wrong and finding != "not_addressed" else ""
    readings = [piece.but(supports=side) for piece in found.evidence if piece.type == "rule"]
    yield steps.conclusion(
        case,
        finding,
        f"{opening}The {role} is {listed(stated)}{instead} ({case.name_of(lead)})",
        [found, searched],
        evidence=[places.passage(lead).evidence(side), *readings],
        assumptions=[assumption] if assumption else [],
        answer=listed(stated),
        asks="value" if claimed.is_question else wording.asks(claim),
        assertion=Locates(claimed, tuple(stated)),
    )
