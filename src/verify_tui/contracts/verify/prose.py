"""Checking a step that is written in free prose: by a reasoner, by another tool, or by a plan."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cached_property

from verify_tui.chain import failed, passed, skipped, unchecked
from verify_tui.inference import Reading, readable
from verify_tui.inference.calibration import Clues, likelihood, log_odds
from verify_tui.schema import Check, CheckName, Draft, Step

from ..case import Case
from ..text.clauses import Clause
from ..text.sentences import sentences, without_steering
from ..text.words import keywords
from ..values.arithmetic import equations, explain, matches
from ..values.comparison import Bound, compare, find_bounds
from ..values.law import stated_in
from ..values.law_claims import parse_law_claim
from ..values.numbers import plain
from ..values.quantities import Quantity, find_quantities
from ..witnesses import CHECKER, CODE, SECOND_READER
from ..witnesses.chinese import judge_by_code
from ..witnesses.echoes import misquoted
from ..witnesses.judge import equal_in, wrong_place
from ..witnesses.provisions import compared, provisions_in
from ..witnesses.workings import with_workings

_PREMISE_CHARACTERS = 1_600
_SUPPORTED = 0.5  # under this, a step is not shown to be right
_REFUTED = 0.4  # under this, it is taken to be wrong
_ROUNDING = Decimal("0.05")
_ABOUT = re.compile(r"(?i)\b(?:about|around|roughly|approximately|nearly|almost) $")
_SUPPOSES = re.compile(r"(?i)(?:for|after|over|if|on|with|at|assuming|suppos\w+|given)\b.*?, ")
_OPENING = re.compile(r"(?i)^(?:therefore|thus|so|hence|accordingly|in conclusion|it follows that|consequently),? ")


class Prose:
    """One prose step, with what it rests on."""

    def __init__(self, case: Case, draft: Draft, earlier: Sequence[Step], allowed: str = "") -> None:
        """`allowed` is text whose values the step may repeat, such as the claim that it answers."""
        self.case = case
        self.draft = draft
        self.allowed = allowed
        self.earlier = [step for step in earlier if step.verification.passed]
        self.parents = [step for step in earlier if step.number in draft.depends_on]
        self.quoted = self._quoted(draft)
        self.given = " ".join(step.claim for step in self.parents)
        cited = case.cited([piece for step in (draft, *self.parents) for piece in step.evidence])
        self.contract = case.contract_of(cited[0]) if cited else case.contracts[0]
        self.names = {word for party in self.contract.parties for word in keywords(party.label)}

    def _quoted(self, draft: Draft) -> str:
        """Each quote in its clause as that now stands, or in its own sentences where the clause is long."""
        parts = []
        for piece in draft.evidence:
            clauses = [self.case.changes[c].new if c in self.case.changes else c for c in self.case.cited([piece])]
            text = self.case.text_of(clauses) if clauses else piece.content
            if clauses and len(text) > 700:
                quote = " ".join(without_steering(piece.content).split())
                around = [
                    s
                    for s in sentences(text)
                    if s[:40] in quote or s[-40:] in quote or quote[:40] in s or quote[-40:] in s
                ]
                text = " ".join([clauses[0].context, *around]).strip() if around else quote
            parts.append(text)
        return " ".join(dict.fromkeys(parts))

    def _worded(self, text: str) -> str:
        """The step's claim, with parties and figures as the text writes them."""
        claim = self.case.worded_for(_OPENING.sub("", self.draft.claim), self.contract, text)
        for quantity in reversed(find_quantities(claim) if readable(text) else ()):
            equal = equal_in(text, quantity)
            if equal and equal.kind == quantity.kind:
                claim = claim[: quantity.start] + equal.text + claim[quantity.end :]
        return claim

    def _read(self, text: str) -> Reading | None:
        claim = self._worded(text)
        if readable(text) and readable(claim):
            return self.case.models.read([(text, claim)])[0]
        judgement = judge_by_code(claim, text)
        return judgement.reading if judgement else None

    @cached_property
    def _premise(self) -> str:
        """All that the step rests on. An earlier step's summary may have dropped a detail that its quote has."""
        own = f"{self.given} {self.quoted}".strip()
        further = [step.claim for step in self._ancestors if step not in self.parents]
        fuller = " ".join([*dict.fromkeys(map(self._quoted, self.parents)), *further, own]).strip()
        first = self._read(own)
        if not first or first.supported > 0.8 or len(fuller) > _PREMISE_CHARACTERS:
            return own
        second = self._read(fuller)
        return fuller if second and second.supported > first.supported else own

    @cached_property
    def _readings(self) -> dict[str, Reading]:
        claim, first = self._worded(self._premise), self._read(self._premise)
        if not readable(self._premise + claim):
            return {CODE: first} if first else {}
        second = self.case.models.read_again(with_workings(self._premise, claim), claim)
        return {name: one for name, one in ((CHECKER, first), (SECOND_READER, second)) if one}

    @cached_property
    def clues(self) -> Clues:
        models = self.case.models
        claimed = provisions_in(models, self._worded(self._premise))
        stated = [one for sentence in sentences(self._premise)[:6] for one in provisions_in(models, sentence)]
        found = compared(claimed[-1], stated, self.contract.parties) if claimed else None
        return {
            **{name.removeprefix("the "): log_odds(one.supported) for name, one in self._readings.items()},
            "provisions": 0 if not found else 1 if found[0] == "supported" else -1,
            "worked out": self._worked_out(),  # the readers cannot do arithmetic, and take a right result for wrong
        }

    @property
    def _is_gap(self) -> bool:
        """Whether the readers find the text silent on the step, and not against it."""
        return sum(one.not_addressed - one.contradicted for one in self._readings.values()) > 0

    def _graded(self, name: CheckName, basis: str) -> Check:
        if self._recount().result == "failed":
            return skipped(name, "A figure is wrong, so the readers were not asked.")
        method, witness = f"read the step against {basis}", " and ".join(self._readings)
        if fault := misquoted(_OPENING.sub("", self.draft.claim), self._premise, self.contract.parties):
            return failed(name, "laid the step beside the sentence that it repeats", fault).but(witness=CODE)
        if CODE in self._readings:
            probability = self._readings[CODE].supported
        elif CHECKER in self._readings:
            probability = likelihood("prose" if SECOND_READER in self._readings else "prose, one reader", self.clues)
        else:
            return unchecked(name, f"No model can read {basis}: it is too long, or not in English.")
        if not self.case.models.has_second_reader:
            self.case.note_one_reader()
        if probability >= _SUPPORTED:
            return passed(name, method, f"It is supported by {basis}.", probability).but(witness=witness)
        if probability >= _REFUTED:
            return unchecked(name, f"The readers cannot tell whether {basis} supports it ({probability:.2f}).")
        detail = f"It {'does not follow from' if self._is_gap else 'disagrees with'} {basis} ({probability:.2f})."
        return failed(name, method, detail).but(witness=witness)

    def fact(self) -> Check:
        claim, by_places = self.draft.claim, "compared the places"
        whole = self.case.text_of(self._law_clauses())
        if wrong := wrong_place(claim, self.quoted) or wrong_place(claim, whole):
            return failed("fact", by_places, wrong).but(witness=CODE)
        if not self.quoted:
            return skipped("fact", "The step cites no text; the logic check covers it.")
        if self._is_confirmed_law():
            reading = self._read(self.quoted) if readable(self.quoted + claim) else None
            probability = likelihood(
                "law", {"of the whole": 1, "checker": log_odds(reading.supported) if reading else 0}
            )
            return passed("fact", by_places, "The cited clause names that place.", probability).but(witness=CODE)
        check = self._graded("fact", "the cited text")
        # Text that neither supports nor contradicts the step is a gap in the evidence, and is reported there.
        return skipped("fact", "The cited text does not speak to it.") if self._lacks_support(check) else check

    def _lacks_support(self, check: Check) -> bool:
        return check.result == "failed" and check.witness != CODE and self._is_gap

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
        quotes = keywords(" ".join(piece.content for piece in self.draft.evidence))
        words = keywords(self.draft.claim) - self.names
        stray = not self.parents and len(words) > 3 and not words & quotes and readable(self.quoted + self.draft.claim)
        if stray and self.case.cited(self.draft.evidence):
            bare = self._read(" ".join(piece.content for piece in self.draft.evidence))
            stray = bool(bare and bare.supported < _REFUTED)
        if stray:
            return failed("sufficiency", check.method, "The quoted words do not say this. Cite those that do.")
        if self._lacks_support(check):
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
        if others and not self.new_values():
            against = self._read(" ".join(step.claim for step in others[-6:]))
            is_supported = any(reading.supported > 0.9 for reading in self._readings.values())
            if against and against.contradicted > 0.9 and not is_supported:
                return failed(
                    "logic", "the checker read it against the earlier steps", "It contradicts an earlier step."
                )
        return check

    @cached_property
    def _ancestors(self) -> list[Step]:
        lineage = {*self.draft.depends_on}
        for step in reversed(self.earlier):
            lineage |= set(step.depends_on) if step.number in lineage else set()
        return [step for step in self.earlier if step.number in lineage]

    def _supposed(self) -> list[Quantity]:
        """The figures of a worked example, as in "For 500 units, the fee would be $1,000"."""
        opening = _SUPPOSES.match(self.draft.claim) if self.draft.type == "calculation" else None
        has_a_result = opening and find_quantities(self.draft.claim[opening.end() :])
        return [*find_quantities(opening[0])] if opening and has_a_result else []

    def _is_rounded(self, bound: Bound, known: Sequence[Quantity]) -> bool:
        """ "About six months" is 180 days."""
        own = bound.quantity
        if not (own.value and _ABOUT.search(self.draft.claim[: own.start])):
            return False
        edges = [
            Bound(">=", replace(own, value=own.value * (1 - _ROUNDING)), 0, 0),
            Bound("<=", replace(own, value=own.value * (1 + _ROUNDING)), 0, 0),
        ]
        return any(all(compare(quantity, edge).holds for edge in edges) for quantity in known)

    def _known(self) -> list[Quantity]:
        """The values that the step may use: from its quotes, and from the steps that it builds on."""
        ancestors = self._ancestors
        texts = [self.given, self.quoted, *(step.claim for step in ancestors), *map(self._quoted, ancestors)]
        return [*self._supposed(), *(quantity for text in texts for quantity in find_quantities(text))]

    def new_values(self) -> list[Quantity]:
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
            and not self._is_rounded(bound, known)
        ]

    def _worked_out(self) -> bool:
        return bool(self.new_values()) and self._recount().result == "passed"

    def calculation(self) -> Check:
        return self._recount().but(witness=CODE)

    def _recount(self) -> Check:
        method = "compared each value with the source, and redid the arithmetic"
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
        for quantity in self.new_values():
            if equal_in(self.allowed, quantity) or quantity in shown:
                continue
            working = explain(quantity, known) if derives else None
            if working is None:
                expected = " or ".join(list(dict.fromkeys(str(q) for q in known if q.kind == quantity.kind))[:3])
                detail = f"{quantity} is not in what the step rests on, and does not follow from it."
                return failed("calculation", method, detail, expected or f"no {quantity.kind}", str(quantity))
            workings.append(f"{working} = {quantity}")
            known.insert(0, quantity)
        return passed("calculation", method, "; ".join(workings) or "Every value stands in what the step rests on.")
