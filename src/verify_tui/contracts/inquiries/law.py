"""A claim or question about governing law, seat, courts or place of incorporation, decided by code."""

from functools import cached_property

from verify_tui.chain import Plan
from verify_tui.inference import Reading
from verify_tui.schema import Draft, Finding

from ..assertions import Finds
from ..case import Case
from ..coverage import listed
from ..source.parties import Party
from ..text.clauses import Clause
from ..values.law import ROLE_NAMES, Role, Stated, narrowest
from ..values.law_claims import LawClaim
from ..values.places import Place
from .base import Inquiry, certain, sentence, side_of

_STATED_ONCE = 0.97  # how often code reads the labelled governing law in CUAD's training split
_SAYS: dict[Role, str] = {
    "law": "This agreement is governed by the laws of {}",
    "seat": "The seat of arbitration is {}",
    "courts": "Disputes go to the courts of {}",
    "incorporation": "{1} is incorporated in {0}",
}


class LawInquiry(Inquiry):
    method = "compared the places by code"

    def __init__(self, case: Case, claim: str, parsed: LawClaim, party: Party | None = None) -> None:
        super().__init__(case, claim)
        self.parsed = parsed
        self.party = party
        self.role_name = ROLE_NAMES[parsed.role]

    @cached_property
    def _mentions(self) -> list[tuple[Stated, Clause]]:
        """Wherever the text in force names a place in this role."""
        found: list[tuple[Stated, Clause]] = []
        for group in self.case.groups:
            own = [m for m in self.case.stated(group, self.parsed.role) if self._is_about_our_party(*m)]
            # A law chosen for one clause or schedule does not compete with the law of the agreement.
            found += [mention for mention in own if mention[0].strong and self.parsed.role == "law"] or own
        return found

    @cached_property
    def stated(self) -> dict[Clause, list[Place]]:
        found: dict[Clause, list[Place]] = {}
        for stated, clause in self._mentions:
            found.setdefault(clause, []).append(
                stated.place.jurisdiction if self.parsed.role == "law" else stated.place
            )
        return {clause: narrowest(places) for clause, places in found.items()}

    def _is_about_our_party(self, stated: Stated, clause: Clause) -> bool:
        """A place of incorporation belongs to the party that the preamble last named."""
        if self.parsed.role != "incorporation":
            return True
        offset = clause.passage.start + stated.start - len(clause.context)
        before = [p for p in self.case.contract_of(clause).parties if 0 <= offset - p.start < 250]
        return bool(before) and self.party is not None and max(before, key=lambda p: p.start).name == self.party.name

    @cached_property
    def lead(self) -> Clause:
        return next(iter(self.stated))

    def _finding(self, clause: Clause) -> Finding:
        return self.parsed.against(self.stated[clause])[0]

    @cached_property
    def reading(self) -> Reading:
        if not self.stated:
            return certain("not_addressed", 0.9)
        finding, places = self._finding(self.lead), self.stated[self.lead]
        # Where one clause names several places, each may hold for a different case.
        sure = len(places) == 1 or (finding == "contradicted" and not self.parsed.denied)
        if self.parsed.role == "law" and not self._mentions[0][0].strong:  # it may be the law of one matter only
            return certain(finding, 0.6)
        return certain(finding, (_STATED_ONCE if self.parsed.role == "law" else 0.92) if sure else 0.7)

    def opposing(self, finding: Finding) -> list[Clause]:
        if not self.parsed.is_question:
            return [clause for clause in self.stated if self._finding(clause) not in (finding, "not_addressed")]
        ours = self.stated[self.lead]
        return [
            c
            for c, places in self.stated.items()
            if not any(a.lies_in(b) or b.lies_in(a) for a in places for b in ours)
        ]

    def statement(self) -> Draft:
        """What the contract says, as prose that the verifier checks like anyone else's."""
        said = _SAYS[self.parsed.role].format(self.stated[self.lead][0], self.party and self.party.name)
        return Draft(
            type="observation",
            claim=sentence(said),
            reasoning=sentence(f"{self.case.name_of(self.lead)} names the {self.role_name}"),
            evidence=self.quote(self.lead),
        )

    def plan(self) -> Plan:
        if not self.stated:
            yield from self.absence(f"a {self.role_name}", [])
            return
        finding, places = self.reading.finding, listed(self.stated[self.lead])
        assumption = self.parsed.against(self.stated[self.lead])[1]
        side = "neutral" if finding == "not_addressed" else side_of(finding)
        found = yield self.statement()
        named = self.parsed.affirmed + self.parsed.denied
        others = [place for place in named if not any(stated.lies_in(place) for stated in self.stated[self.lead])]
        compared = f"The {self.role_name} is {places}" + (
            f", not {others[0]}" if others and finding != "not_addressed" else ""
        )
        inferred = yield Draft(
            type="inference",
            claim=sentence(compared),
            reasoning=(
                "Code looked the names up in a gazetteer, in which Hong Kong, Macau and mainland China are distinct."
            ),
            evidence=[*self.quote(self.lead, side), self.case.computed("places", sentence(compared), side)],
            depends_on=[found.number],
            assumptions=[assumption] if assumption else [],
            assertion=Finds(self, finding),
        )
        searched = yield from self.show_search(finding, f"another {self.role_name}")
        text = f"{compared} ({self.case.name_of(self.lead)})"
        yield self.conclusion(finding, text, [inferred.number, *searched], places)
