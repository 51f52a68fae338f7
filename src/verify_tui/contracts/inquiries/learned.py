"""A check that has precedents: they find the clause and read it, the checker reads it too, and the two are weighed."""

import math
import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from verify_tui.chain import Plan
from verify_tui.inference import Reading
from verify_tui.schema import Draft, Evidence, Finding, Precedent

from ..assertions import Answers, Cites, Finds
from ..case import Case
from ..coverage import absence_credibility
from ..playbooks import PlaybookCheck
from ..playbooks.precedents import SURE, WordModel, builtin_model, shortlist
from ..playbooks.precedents.shelf import likeness
from ..playbooks.precedents.word_model import Floats
from ..source.qualifiers import qualifiers_of
from ..source.rights import read_right
from ..text.clauses import Clause
from ..values.quantities import find_quantities
from ..witnesses.calibration import Signals, combine, logs
from .base import VERBS, Inquiry, certain, sentence, side_of
from .statement import StatementInquiry
from .value import Value, read_value

_SAME_CLAUSE = 0.85  # the share of words that makes a clause the one already ruled on
# Missing a clause costs more than pointing at one in vain: 0.37 counts as even, and a sure absence needs under 0.07.
_LEAN_TO_PRESENT = 0.7
# A check is worded for every contract and so fits none closely. Until rulings teach it, it stays below high confidence.
UNTAUGHT = 0.75


class LearnedInquiry(Inquiry):
    method = "weighed the precedents' reading and the checker's"

    def __init__(self, case: Case, check: PlaybookCheck) -> None:
        super().__init__(case, check.text)
        self.check = check
        self.key = case.key_of(check.text)
        self.builtin = builtin_model(self.key)
        self.own = case.precedents.model(self.key)
        self.untrained = None if self.builtin else StatementInquiry(case, check.text)

    def _read(self, model: WordModel) -> tuple[Floats, Reading]:
        scores = np.concatenate([model.scores(c.features) for c in self.case.contracts if c.clauses], axis=1)
        scores[:, [clause in self.case.changes for clause in self.case.clauses]] -= 20
        return scores[0], model.judged(scores)

    @cached_property
    def words(self) -> dict[str, tuple[Floats, Reading]]:
        models = {"built-in": self.builtin, "project's": self.own}
        return {name: self._read(model) for name, model in models.items() if model}

    @cached_property
    def chosen(self) -> list[Clause]:
        """The clauses to read, likeliest first."""
        clauses = self.case.clauses
        if not self.words:
            return self.untrained.context if self.untrained and self.untrained.alone else clauses[:1]
        scores, reading = next(iter(self.words.values()))
        if self.untrained:
            ranked = self.untrained.relevance
            scores = scores + np.array(
                [0.5 * math.log(ranked.get(clause, 0) + 0.003) for clause in clauses], np.float32
            )
        sure = bool(self.builtin) and max(reading) > SURE
        return [clauses[index] for index in shortlist(scores, [len(clause.text) for clause in clauses], sure)]

    @cached_property
    def checker(self) -> Reading | None:
        if self.untrained:
            judgement = self.case.judge(self.claim, self.chosen)
            return judgement.reading if judgement else None
        return self.case.models.read([(self.case.text_of(self.chosen), self.claim)])[0]

    @cached_property
    def same_clause(self) -> Precedent | None:
        """The latest ruling on this very contract, or on a clause worded the same."""
        # A ruling on the agreement alone says nothing of it as amended.
        texts = {contract.document.text_id for contract in self.case.contracts if len(self.case.contracts) == 1}
        ruled = reversed(self.case.precedents.on(self.key))
        return next(
            (
                p
                for p in ruled
                if p.text_id in texts or (not p.adopted and p.quote and _repeats(p.quote, self.chosen[0].quote))
            ),
            None,
        )

    @cached_property
    def signals(self) -> Signals:
        assert self.checker
        signals = {"checker": logs(self.checker)}
        if self.builtin:
            return signals | {"precedents": logs(self.words["built-in"][1])}
        assert self.untrained and self.own
        return signals | {
            "precedents": logs(self.words["project's"][1]),
            "untrained": logs(self.untrained.reading or self.checker),
        }

    @cached_property
    def reading(self) -> Reading | None:
        if self.checker is None or all(contract.foreign_share > 0.5 for contract in self.case.contracts):
            return None
        reading = self._weighed()
        if reading and self.same_clause:  # the analyst's word on the same text outranks both models
            ruled = certain(self.same_clause.finding, 1.0)
            reading = Reading(*(0.8 * theirs + 0.2 * ours for theirs, ours in zip(ruled, reading, strict=True)))
        if reading and (self.check.clause or self.check.value):  # a kind of clause is there or it is not
            present = reading.supported**_LEAN_TO_PRESENT
            return Reading(present, 0.0, 1 - present)
        return reading

    def _weighed(self) -> Reading | None:
        if self.untrained and self.own:
            return combine("project", self.signals)
        if self.untrained:
            return self.untrained.reading and self.untrained.reading.at_most(UNTAUGHT)
        assert self.builtin
        reading = combine("clause" if self.check.clause or self.check.value else "finding", self.signals)
        if not self.own:
            return reading
        # Each ruling counts as much as one of the contracts that the built-in model learned from.
        share = self.own.examples / (self.own.examples + self.builtin.examples)
        return Reading(*((1 - share) * a + share * b for a, b in zip(reading, self.words["project's"][1], strict=True)))

    def belief(self, finding: Finding) -> float:
        own = max((reading.of(finding) for _, reading in self.words.values()), default=0.0)
        return max(own, super().belief(finding))

    def plan(self) -> Plan:
        if self.reading is None:
            yield from self.unreadable("The precedents and the checker read English only.", self.chosen[:1])
            return
        lead, finding = self.chosen[0], self.reading.finding
        found = yield Draft(
            type="observation",
            claim=sentence(f"{self.case.name_of(lead)} is the passage most like those cited for this check before"),
            reasoning=f"The precedents scored all {len(self.case.clauses):,} passages.",
            evidence=[piece for clause in self.chosen for piece in self.quote(clause)],
            assertion=Cites(),
        )
        steps = [found.number]
        exceptions = [q for q in qualifiers_of(self.case.contract_of(lead), lead, "") if finding != "not_addressed"]
        steps += yield from self.show_qualifiers(lead, exceptions, found.number)
        for readings in (self._precedents_say(finding), self._checker_says(finding)):
            step = yield Draft(
                type="inference",
                claim=" ".join(piece.content for piece in readings),
                reasoning="A reading made without sight of the other.",
                evidence=readings,
                depends_on=[found.number],
                assertion=Cites(),
            )
            steps.append(step.number)
        value = self._value() if finding == "supported" else None
        if value and not value.derivation:
            step = yield Draft(
                type="observation",
                claim=sentence(f"{self.names(value.clauses)} gives “{value.text}”"),
                evidence=[clause.evidence() for clause in value.clauses],
                assertion=Answers(value.text),
            )
            steps.append(step.number)
        yield self._conclusion(finding, steps, str(value) if value else self._right(finding))

    def _conclusion(self, finding: Finding, steps: Sequence[int], answer: str | None) -> Draft:
        lead, total = self.chosen[0], f"{len(self.case.clauses):,} passages"
        if finding == "not_addressed":
            text = f"None of the {total} addresses this. The nearest is {self.case.name_of(lead)}."
            searched = f"A search of all {total} for a clause on this found none."
            evidence = [self.case.computed("search", searched, "fail", absence_credibility(self.case))]
        else:
            text = f"{self.case.name_of(lead)} " + (
                "is such a clause" if self.check.clause else "gives it" if self.check.value else VERBS[finding]
            )
            text = f"{sentence(text)} {sentence(answer)}" if answer else text
            evidence = [lead.evidence(side_of(finding))]
        draft = self.conclusion(finding, text, steps, answer)
        return draft.but(evidence=evidence, reasoning=sentence(self.method), assertion=Finds(self, finding))

    def _reported(self, kind: str, who: str, reading: Reading, finding: Finding) -> Evidence:
        own = reading.finding
        content = f"{who}: the contract {VERBS[own]} ({reading.of(own):.2f})."
        evidence = self.case.computed(kind, content, side_of(own) if own == finding else "neutral")
        return evidence if own == finding else evidence.but(note="outweighed by the other reading")

    def _precedents_say(self, finding: Finding) -> list[Evidence]:
        counts = {"built-in": self.builtin, "project's": self.own}
        said = [
            self._reported(
                "precedents", f"The {name} precedents ({model.examples} contracts)", self.words[name][1], finding
            )
            for name, model in counts.items()
            if model
        ]
        ruled = self.case.precedents.on(self.key)
        nearest = self.same_clause or max(ruled, key=lambda p: likeness(p.quote, self.chosen[0].quote), default=None)
        if nearest:
            how = "adopted as" if nearest.adopted else "corrected to"
            content = f"Run {nearest.run_id} on {nearest.source} was {how} {nearest.finding.replace('_', ' ')}."
            said.append(self.case.computed("precedent", content))
        return said

    def _checker_says(self, finding: Finding) -> list[Evidence]:
        assert self.checker
        return [self._reported("checker", f"The checker, on {self.names(self.chosen)}", self.checker, finding)]

    def _value(self) -> Value | None:
        kinds = {"date": ("date", "period"), "period": ("period",)}.get(self.check.value or "", ())
        return read_value(self.case, self.claim, self.chosen[0], kinds) if self.check.value else None

    def _right(self, finding: Finding) -> str | None:
        if not self.check.right or finding != "supported":
            return None
        right = read_right(self.check.right, self.chosen[0].text, self.case.contract_of(self.chosen[0]).parties)
        return str(right) if right else None


def _repeats(ruled: str, text: str) -> bool:
    """Nearly the same words, and the same values and the same may, must and not."""

    def turning_points(clause: str) -> tuple[list[str], list[str]]:
        modals = re.findall(r"\b(?:not?|never|neither|may|shall|must|only|unless|except)\b", clause.lower())
        return modals, [str(quantity) for quantity in find_quantities(clause) if quantity.kind != "count"]

    return likeness(ruled, text) >= _SAME_CLAUSE and turning_points(ruled) == turning_points(text)
