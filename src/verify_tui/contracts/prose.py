"""Checking a step that is written in free prose: by a reasoner, by another tool, or by a plan."""

import re
from collections.abc import Sequence

from verify_tui.chain import failed, passed, skipped, unchecked
from verify_tui.inference import Reading, readable
from verify_tui.schema import Check, CheckName, Draft, Step

from .case import Case
from .text.clauses import Clause
from .text.sentences import sentences, without_steering
from .text.words import keywords
from .values.arithmetic import equations, explain, matches
from .values.comparison import compare, find_bounds
from .values.law import stated_in
from .values.law_claims import parse_law_claim
from .values.numbers import plain
from .values.quantities import Quantity, find_quantities
from .witnesses.chinese import judge_by_code
from .witnesses.contrasts import negated, negates_differently
from .witnesses.judge import BY_CODE, equal_in, wrong_place

_PREMISE_CHARACTERS = 2_400
_SUPPORTED = 0.55  # under this, a step is not shown to be right
_REFUTED = 0.4  # under this, it is taken to be wrong
_OPENING = re.compile(r"(?i)^(?:therefore|thus|so|hence|accordingly|in conclusion|it follows that|consequently),? ")


class Prose:
    """One prose step, with what it rests on."""

    def __init__(self, case: Case, draft: Draft, earlier: Sequence[Step]) -> None:
        self.case = case
        self.draft = draft
        self.earlier = [step for step in earlier if step.verification.passed]
        self.parents = [step for step in earlier if step.number in draft.depends_on]
        self.quoted = self._quoted(draft)
        self.given = " ".join(step.claim for step in self.parents)

    def _quoted(self, draft: Draft) -> str:
        """Each quote in its clause, or in its own sentences where the clause is long."""
        parts = []
        for piece in draft.evidence:
            clauses = self.case.cited([piece])
            text = self.case.text_of(clauses) if clauses else piece.content
            if clauses and len(text) > 900:
                quote = " ".join(without_steering(piece.content).split())
                around = [
                    s
                    for s in sentences(text)
                    if s[:40] in quote or s[-40:] in quote or quote[:40] in s or quote[-40:] in s
                ]
                text = " ".join([clauses[0].context, *around]).strip() if around else quote
            parts.append(text)
        return " ".join(dict.fromkeys(parts))

    def _read(self, text: str, claim: str = "") -> Reading | None:
        cited = self.case.cited([piece for step in (self.draft, *self.parents) for piece in step.evidence])
        contract = self.case.contract_of(cited[0]) if cited else self.case.contracts[0]
        claim = self.case.worded_for(_OPENING.sub("", claim or self.draft.claim), contract, text)
        if not (readable(text) and readable(claim)):
            judgement = judge_by_code(claim, text)
            return judgement.reading if judgement else None
        for quantity in reversed(find_quantities(claim)):
            equal = equal_in(text, quantity)
            if equal and equal.kind == quantity.kind:
                claim = claim[: quantity.start] + equal.text + claim[quantity.end :]
        return self.case.models.read([(text, claim)])[0]

    def _support(self) -> Reading | None:
        """How far all that the step rests on supports it."""
        premise = f"{self.given} {self.quoted}".strip()
        readings = [self._read(premise)]
        inherited = " ".join(self._quoted(step) for step in self.parents)
        # An earlier step's summary may have dropped a detail that its quote still has.
        if inherited and readings[0] and readings[0].supported < 0.8 and len(premise + inherited) < _PREMISE_CHARACTERS:
            readings.append(self._read(f"{inherited} {premise}"))
        best = max(filter(None, readings), key=lambda reading: reading.supported, default=None)
        # The checker can overlook a "not". Where code sees one that differs, the step must beat its own opposite.
        opposite = negated(self.draft.claim) if negates_differently(self.draft.claim, premise) else None
        rival = self._read(premise, opposite) if best and opposite and best.supported > _REFUTED else None
        if best and rival and rival.supported > max(best.supported, 0.8):
            return Reading(best.supported / 3, 1 - best.supported / 3, 0)
        return best

    def _graded(self, name: CheckName, basis: str) -> Check:
        method = f"the checker read the step against {basis}"
        reading = self._support()
        if reading is None:
            return unchecked(name, f"The checker cannot read {basis}: it is too long, or not in English.")
        if reading.supported >= _SUPPORTED:
            return passed(name, method, f"It is supported by {basis}.", 0.4 + 0.55 * reading.supported)
        if self._worked_out():  # the checker cannot do arithmetic, and takes a right result for a wrong one
            return passed(
                name, "code redid the calculation", "Its figures follow; its wording was not confirmed.", 0.65
            )
        if reading.supported >= _REFUTED:
            return unchecked(name, f"The checker cannot tell whether {basis} supports it ({reading.supported:.2f}).")
        if reading.contradicted > reading.not_addressed:
            return failed(name, method, f"It disagrees with {basis} ({reading.contradicted:.2f}).")
        return failed(name, method, f"It does not follow from {basis} ({reading.not_addressed:.2f}).")

    def fact(self) -> Check:
        claim = self.draft.claim
        whole = self.case.text_of(self._law_clauses())
        if wrong := wrong_place(claim, self.quoted) or wrong_place(claim, whole):
            return failed("fact", "compared the places by code", wrong)
        if not self.quoted:
            return skipped("fact", "The step cites no text; the logic check covers it.")
        if self._is_confirmed_law():
            return passed("fact", "compared the places by code", "The cited clause names that place.", BY_CODE)
        check = self._graded("fact", "the cited text")
        # Text that neither supports nor contradicts the step is a gap in the evidence, and is reported there.
        return skipped("fact", "The cited text does not speak to it.") if "not follow" in check.detail else check

    def _law_clauses(self) -> list[Clause]:
        """The governing-law clauses in force, so that a wrong law fails whatever the step cites."""
        if len(self.case.groups) > 1 or not any(stated.role == "law" for stated in stated_in(self.draft.claim)):
            return []
        return [clause for _, clause in self.case.stated(self.case.groups[0], "law")]

    def _is_confirmed_law(self) -> bool:
        claimed = stated_in(self.draft.claim)
        party, _, rest = self.draft.claim.partition(" is incorporated in ")
        plain_claim = re.sub(r"(?i)\b(governs|applies to) the [\w-]+(?: [\w-]+){0,2}\.?$", r"\1 it", self.draft.claim)
        parsed = parse_law_claim(f"It is incorporated in {rest}" if rest and party in self.quoted else plain_claim)
        actual = [stated.place for stated in stated_in(self.quoted) if parsed and stated.role == parsed.role]
        return bool(parsed and actual and (claimed or parsed.affirmed) and parsed.against(actual)[0] == "supported")

    def sufficiency(self) -> Check:
        if not self.quoted or self._is_confirmed_law():
            return passed("sufficiency", "counted what the step rests on", "It rests on evidence or on earlier steps.")
        check = self._graded("sufficiency", "the cited text")
        # The clause around a quote may support a step although the quoted words have nothing to do with it.
        names = {
            word for contract in self.case.contracts for party in contract.parties for word in keywords(party.label)
        }
        quotes, words = (
            keywords(" ".join(piece.content for piece in self.draft.evidence)),
            keywords(self.draft.claim) - names,
        )
        stray = not self.parents and len(words) > 3 and not words & quotes and readable(self.quoted + self.draft.claim)
        if stray and self.case.cited(self.draft.evidence):
            bare = self._read(" ".join(piece.content for piece in self.draft.evidence))
            stray = bool(bare and bare.supported < _REFUTED)
        if stray:
            return failed("sufficiency", check.method, "The quoted words do not say this. Cite those that do.")
        if "not follow" in check.detail:
            return check.but(detail="The cited text does not say this. Cite the passage that does.")
        return passed("sufficiency", check.method, "The cited text speaks to the claim.")

    def logic(self) -> Check:
        if not self.quoted and self.parents:
            numbers = ", ".join(str(step.number) for step in self.parents)
            check = self._graded("logic", f"step {numbers}")
            if check.result != "passed":
                return check
        else:
            check = passed("logic", "compared it with the earlier steps", "It contradicts no earlier step.")
        for step in self.earlier:
            if wrong := wrong_place(self.draft.claim, step.claim):
                return failed("logic", "compared the places by code", f"It contradicts step {step.number}. {wrong}")
        others = [step for step in self.earlier if step.assertion is None and (self.quoted or step not in self.parents)]
        if others and not self._worked_out():
            against = self._read(" ".join(step.claim for step in others[-6:]))
            support = self._support()
            if against and against.contradicted > 0.9 and not (support and support.supported > 0.9):
                return failed(
                    "logic", "the checker read it against the earlier steps", "It contradicts an earlier step."
                )
        return check

    def _known(self) -> list[Quantity]:
        """The values that the step may use: from its quotes, and from the steps that it builds on."""
        lineage = {*self.draft.depends_on}
        for step in reversed(self.earlier):
            lineage |= set(step.depends_on) if step.number in lineage else set()
        ancestors = [step for step in self.earlier if step.number in lineage]
        texts = [self.given, self.quoted, *(step.claim for step in ancestors), *map(self._quoted, ancestors)]
        return [quantity for text in texts for quantity in find_quantities(text)]

    def _new_values(self) -> list[Quantity]:
        """The step's values that nothing it rests on states, and that are not a bound which a stated value keeps."""
        known = self._known()
        text = " ; ".join(quantity.text for quantity in known)
        return [
            bound.quantity
            for bound in find_bounds(self.draft.claim)
            if bound.quantity.known
            and not equal_in(text, bound.quantity)
            and not any(compare(quantity, bound).holds for quantity in known if bound.operator != "=" and self.parents)
            and not (bound.quantity.kind == "count" and (bound.quantity.value or 0) <= 2)
            and bound.quantity.text[0] not in "aA"
        ]

    def _worked_out(self) -> bool:
        return bool(self._new_values()) and self.calculation().result == "passed"

    def calculation(self, allowed: str = "") -> Check:
        """`allowed` is text whose values the step may repeat, such as the claim that it answers."""
        method = "code compared each value with the source, and redid the arithmetic"
        if not find_quantities(self.draft.claim):
            return skipped("calculation", "The step has no number, amount or date.")
        for value, stated in equations(self.draft.claim):
            if not matches(value, stated):
                expected = plain(value * 100 if stated.kind == "percentage" else value)
                return failed("calculation", method, f"That comes to {expected}, not {stated}.", expected, str(stated))
        known, workings = self._known(), []
        shown = [stated for _, stated in equations(self.draft.claim)]
        # An observation repeats the source, unless it says that it is adding up.
        derives = self.draft.type != "observation" or re.search(
            r"(?i)\btotal|in all|altogether|comes to|=", self.draft.claim
        )
        for quantity in self._new_values():
            if equal_in(allowed, quantity) or quantity in shown:
                continue
            working = explain(quantity, known) if derives else None
            if working is None:
                expected = " or ".join(list(dict.fromkeys(str(q) for q in known if q.kind == quantity.kind))[:3])
                detail = f"{quantity} is not in what the step rests on, and does not follow from it."
                return failed("calculation", method, detail, expected or f"no {quantity.kind}", str(quantity))
            workings.append(f"{working} = {quantity}")
            known.insert(0, quantity)
        return passed("calculation", method, "; ".join(workings) or "Every value stands in what the step rests on.")
