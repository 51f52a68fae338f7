"""Whether a clause favours one side: each side's remedies, caps and exits, the exposure, and what is left open."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from verify_tui.chain import CannotDraft, Plan
from verify_tui.inference import Reading
from verify_tui.schema import Draft, Finding

from ..assertions import Answers, Cites, Finds
from ..case import Case
from ..source.names import mentions
from ..source.parties import Party, name_pattern
from ..source.qualifiers import qualifiers_of
from ..text.clauses import Clause
from ..text.words import keywords
from ..values.law_claims import LawClaim
from ..values.quantities import find_quantities
from .base import Inquiry, certain, sentence, side_of
from .law import LawInquiry

_JUDGES = {
    "against": (
        r"unfavou?rable|disadvantage\w*|\bbad\b|\brisky\b|\bonerous\b|\bharsh\b|\bunfair(?= to)|"
        r"(?:work|weigh)s?(?= against)"
    ),
    "for": r"\bfavou?r(?:s|able)?\b|advantage\w*|\bgood\b",
    "uneven": r"one[- ]sided|unbalanced|lopsided|\bunfair\b|asymmetric\w*",
    "even": r"\bfair\b|\bbalanced\b|even[- ]handed",
}
_TO_WHOM = (
    r"(?: (?:to |for |towards |against )?(?:us|our \w+|the \w+|(?-i:[A-Z])[\w.]*(?: (?-i:[A-Z])[\w.]*){0,4}))?[.?]?$"
)
_TOPIC = r"(?i)\b((?:[\w-]+ ){1,3}?)(?:clause|provision|section|term)s?\b"
# How a term that has a party as its subject weighs for that party. The first that matches counts.
_TERMS = (
    (-1, r"[’']s (?:sole|only|exclusive)(?: and exclusive)? remedy"),
    (+1, r" (?:is|shall|will) (?:not (?:be )?|have no |in no event be )(?:liab|responsib|oblig|required)"),
    (-1, r" (?:may|shall|will|must|can) ?not\b| (?:waives|shall have no right)"),
    (+1, r" (?:may|can|(?:is|shall be) entitled|(?:has|shall have|reserves) the right)\b"),
    (+1, r" (?:shall|will) (?:receive|own|retain|be (?:indemnified|refunded|reimbursed|paid|compensated))\b"),
    (-1, r" (?:shall|will|must|agrees to|is liable)\b"),
)
_MUTUAL = r"(?i)\b(?:either|each|neither) party|both parties|non-?(?:breaching|defaulting) party"
_SHOWN = 4


@dataclass(frozen=True)
class _Term:
    party: Party
    weight: int
    words: str
    clause: Clause


def judgement_asked(claim: str) -> str | None:
    """Which judgement, if the claim says nothing of the clause but that."""
    for name, words in _JUDGES.items():
        predicate = rf"(?:(?:is|are|seems?|not|isn['’]t|too|very|rather|more|in our|in (?:the )?\w+['’]s) )*(?:{words})"
        if re.search(
            rf"(?i)\b(?:(?:clause|provision|section|term)s?|(?:clause|section) [\d.]+) {predicate}{_TO_WHOM}", claim
        ):
            return name
    return None


class BalanceInquiry(Inquiry):
    method = "counted each side's rights and burdens by code"

    def __init__(self, case: Case, claim: str, asked: str) -> None:
        super().__init__(case, claim)
        self.asked = asked

    @cached_property
    def section(self) -> list[Clause]:
        """The clause that the question names, with the others under its number."""
        contract = self.case.groups[0][0]
        numbered = re.search(r"(?i)(?:clause|section) (\d[\d.]*\d|\d)", self.claim)
        if numbered and (passages := contract.outline.clause(numbered[1])):
            return [contract.clause_of(passage) for passage in passages]
        named = re.search(_TOPIC, self.claim)
        topic = named[1] if named else self.claim
        headed = [c for c in contract.clauses if keywords(topic) and keywords(topic) <= keywords(c.passage.heading)]
        if headed:
            return [clause for clause in headed if clause.passage.heading == headed[0].passage.heading][:12]
        return [
            clause for clause, score in self.case.retrieve(f"What does the contract say on {topic}?")[:3] if score > 0.2
        ]

    @cached_property
    def ours(self) -> Party:
        contract = self.case.groups[0][0]
        named = [party for _, _, party in mentions(self.claim, contract.parties)]
        ours = named[0] if named else self.case.ours(contract)
        if len(contract.parties) < 2 or len(self.case.groups) > 1:
            raise CannotDraft("Two sides of one contract could not be told apart. Ask about one party's duty or right.")
        ours = ours if ours in contract.parties else None
        if ours is None and self.asked in ("against", "for"):
            raise CannotDraft(
                "It is not known which party you are. Supply --party with one of: "
                f"{', '.join(p.label for p in contract.parties)}."
            )
        return ours or contract.parties[0]

    @cached_property
    def terms(self) -> list[_Term]:
        return [term for clause in self.section for term in self._terms_in(clause)]

    def _terms_in(self, clause: Clause) -> Iterator[_Term]:
        for party in self.case.contract_of(clause).parties:
            names = "|".join(map(name_pattern, party.names))
            for subject in re.finditer(rf"(?:[Tt]he )?(?:{names})", clause.body):
                rest = clause.body[subject.end() :]
                weight = next((weight for weight, verb in _TERMS if re.match(verb, rest)), 0)
                if weight:
                    words = subject[0] + re.split(r"\.(?: |$)|;|, and (?=the |[A-Z])", rest)[0]
                    yield _Term(party, weight, words, clause)

    @cached_property
    def tilt(self) -> int:
        """Positive where the terms favour us."""
        return sum(term.weight if term.party == self.ours else -term.weight for term in self.terms)

    @cached_property
    def reading(self) -> Reading:
        mutual = any(re.search(_MUTUAL, clause.body) for clause in self.section)
        if not self.terms and not mutual:
            return certain("not_addressed", 0.5)
        leaning = "even" if abs(self.tilt) < 2 else "for" if self.tilt > 0 else "against"
        holds = leaning != "even" if self.asked == "uneven" else leaning == self.asked
        holds ^= bool(re.search(r"(?i)\bnot\b|(?<!^is)n['’]t\b", self.claim))
        # Counting terms is rough: it settles a clear case, and leaves a close one uncertain.
        clear = abs(self.tilt) >= 3 or (mutual and not self.terms)
        return certain(
            "supported" if holds else "contradicted", (0.9 if abs(self.tilt) >= 4 else 0.8) if clear else 0.45
        )

    def plan(self) -> Plan:
        ours, finding = self.ours, self.reading.finding
        if not self.section or finding == "not_addressed":
            yield from self.absence("terms on this that name either side", self.section[:1])
            return
        found = yield Draft(
            type="observation",
            claim=sentence(f"the question is about {self.names(self.section)}"),
            evidence=[clause.evidence() for clause in self.section],
            assertion=Cites(),
        )
        steps = [found.number]
        law = LawInquiry(self.case, self.claim, LawClaim("law", (), ()))
        if law.stated:
            steps.append((yield law.statement()).number)
        for party in [
            party
            for party in self.case.contract_of(self.section[0]).parties
            if any(t.party == party for t in self.terms)
        ][:2]:
            own = [term for term in self.terms if term.party == party][:_SHOWN]
            step = yield Draft(
                type="observation",
                claim=f"For {party.label}: " + "; ".join(f"“{term.words}”" for term in own) + ".",
                reasoning=(
                    f"{sum(t.weight > 0 for t in own)} of these are rights or protections, and the rest are burdens."
                ),
                evidence=[clause.evidence() for clause in dict.fromkeys(term.clause for term in own)],
                assertion=Answers("; ".join(term.words for term in own)),
            )
            steps.append(step.number)
        if caps := self._caps():
            claim = sentence(f"the cap on liability, with any exceptions, is in {self.names(caps)}")
            steps.append(
                (
                    yield Draft(
                        type="observation", claim=claim, evidence=[c.evidence() for c in caps], assertion=Cites()
                    )
                ).number
            )
        exposure = [d for clause in self.section for d in self.case.derive("", [clause], ["amount"])][:2]
        steps += yield from self.show_calculations(exposure, [], [], side_of(finding), [found.number])
        leaning = (
            "treat both sides about alike"
            if abs(self.tilt) < 2
            else f"{'favour' if self.tilt > 0 else 'weigh against'} {ours.label}"
        )
        text = f"the terms of {self.names(self.section)} {leaning}"
        inferred = yield Draft(
            type="inference",
            claim=sentence(text),
            reasoning=f"Its rights and the other side's burdens, less the reverse, come to {self.tilt:+d}.",
            evidence=[clause.evidence(side_of(finding)) for clause in self._deciding(finding)],
            depends_on=steps,
            assumptions=self._assumptions(law, bool(exposure), bool(caps)),
            assertion=Finds(self, finding),
        )
        amounts = "".join(f" {sentence(f'{d.what} comes to {d.result}')}" for d in exposure)
        yield self.conclusion(finding, sentence(text) + amounts, [inferred.number])

    def _deciding(self, finding: Finding) -> list[Clause]:
        return list(dict.fromkeys(term.clause for term in self.terms)) or self.section[:1]

    def _caps(self) -> list[Clause]:
        contract = self.case.contract_of(self.section[0])
        capped = r"(?i)liability[^.;]{0,160}(?:not exceed|limited to|capped at)"
        cap = next((c for c in contract.clauses if re.search(capped, c.body) and find_quantities(c.body)), None)
        return [cap, *(q.clause for q in qualifiers_of(contract, cap, "") if q.overrides)] if cap else []

    def _assumptions(self, law: LawInquiry, has_sum: bool, has_cap: bool) -> list[str]:
        under = f"the law of {law.stated[law.lead][0]}" if law.stated else "whichever law applies"
        return [
            f"These terms are enforceable as written under {under}.",
            *([f"The fixed sum is not struck down or reduced as a penalty under {under}."] if has_sum else []),
            *(["The cap on liability also limits what is payable under these terms."] if has_cap else []),
            "No price or other concession elsewhere in the deal makes up for any imbalance.",
        ]
