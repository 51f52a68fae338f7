"""A reasoner's steps. Beyond being true, each must be new, to the point, and what it says it is."""

from collections.abc import Sequence

from verify_tui.chain import BELOW_HIGH, failed, passed
from verify_tui.schema import Check, Draft, Step

from ..assertions import Holds
from ..case import Case
from ..text.words import keywords
from ..values.arithmetic import equations
from ..witnesses import CHECKER, CODE, RANKER
from ..witnesses.first_reading import read_first
from ..witnesses.retrieval import retrieve
from .findings import testimony, weighed
from .prose import Prose

_REPEATS = 0.85  # the share of words that two steps have in common
_BEARS = 0.02
_SURE = 0.65  # under this, the starter models' reading is doubtful


class Reasoned(Prose):
    def __init__(self, case: Case, draft: Draft, earlier: Sequence[Step], claim: str) -> None:
        super().__init__(case, draft, earlier, allowed=claim if draft.type == "conclusion" else "")
        self.claim = claim
        self.all_earlier = earlier

    def fact(self) -> Check:
        own = super().fact()
        if own.result == "failed" or not self.draft.finding:
            return own
        return min(self._against_the_whole(), own, key=lambda check: check.probability)

    def _against_the_whole(self) -> Check:
        """However sound its steps, a reasoner may have missed the clause that matters."""
        finding, method = self.draft.finding, "the starter models read the whole source against the claim"
        starters = read_first(self.case, self.claim, retrieve(self.case, self.claim))
        if not (finding and starters):
            return passed("fact", "none", "No other model can read the source.", BELOW_HIGH)
        said = Holds(self.claim, finding, starters.basis)
        heard = testimony(self.case, said)
        reading, witness = weighed(said, heard), " and ".join([CHECKER, *heard.readings])
        if reading.finding == finding:
            return passed("fact", method, "They agree.", min(max(reading), 0.99)).but(witness=witness)
        detail = f"They find the claim {reading.finding.replace('_', ' ')} ({max(reading):.2f})."
        # Its own sentence must carry its finding, or the label is only a guess.
        [own] = self.case.models.read([(f"{self.given} {self.draft.claim}", self.claim)])
        is_sound = all(step.verification.passed for step in self.all_earlier) and finding not in starters.basis.barred
        if max(reading) < _SURE and is_sound and own and own.finding == finding:
            shown = self.case.computed("reading", f"The starter models were in doubt. {detail}").but(note="overruled")
            return passed("fact", method, f"{detail} The reasoner's steps all passed.", min(max(own), BELOW_HIGH)).but(
                witness=witness, found=[shown]
            )
        return failed("fact", method, detail).but(witness=witness)

    def logic(self) -> Check:
        words = keywords(self.draft.claim)
        for step in self.earlier if self.draft.type != "conclusion" else ():
            others = keywords(step.claim)
            if len(words & others) >= _REPEATS * len(words | others):
                return failed(
                    "logic", "compared its words with the earlier steps", f"It repeats step {step.number}."
                ).but(witness=CODE)
        return super().logic()

    def calculation(self) -> Check:
        if self.draft.type == "calculation" and not (self.new_values() or any(equations(self.draft.claim))):
            return failed(
                "calculation", "looked for a result", "It is called a calculation, and works nothing out."
            ).but(witness=CODE)
        return super().calculation()

    def sufficiency(self) -> Check:
        if self.draft.type == "observation" and self.quoted:
            worded = self.case.worded_for(self.claim, self.case.contracts[0])
            [bears] = self.case.models.rank(worded, [self.draft.claim])
            if bears < _BEARS and len(keywords(worded) & keywords(self.draft.claim) - self.names) < 2:
                return failed("sufficiency", "read the step against the claim", "It does not bear on the claim.").but(
                    witness=RANKER
                )
        return super().sufficiency()
