"""A claim that has precedents: they find the clause and propose the finding, in place of the ranker and the checker."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from verify_tui.chain import Plan
from verify_tui.inference import Reading
from verify_tui.inference.calibration import combine, logs
from verify_tui.schema import Evidence, Finding, Step

from ..assertions import Holds
from ..coverage import side_of
from ..playbooks import PlaybookCheck, load_playbook
from ..playbooks.precedents import SURE, builtin_model, shortlist
from ..playbooks.precedents.shelf import likeness
from ..text.words import keywords
from ..witnesses import ANALYST, CODE, PRECEDENTS
from ..witnesses.basis import Basis
from ..witnesses.context import cross_referenced
from ..witnesses.excerpts import focus, focus_at
from ..witnesses.first_reading import read_first
from ..witnesses.precedents import WordReading, read_by_words, ruling_on
from ..witnesses.retrieval import retrieve
from ..witnesses.rights import read_right
from . import steps, value
from .statement import Statement
from .wording import sentence


@cache
def _kinds_of_clause() -> list[PlaybookCheck]:
    return [check for check in load_playbook("commercial").checks if check.clause]


def kind_of_clause(topic: str) -> PlaybookCheck | None:
    """The built-in check for the kind of clause that these words name."""
    words = keywords(topic.replace("noncompet", "non-compet")) - keywords("clause provision term")
    return next((check for check in _kinds_of_clause() if keywords(check.id) == words), None)


@dataclass
class Taught(Statement):
    check: PlaybookCheck

    def plan(self) -> Plan:
        case, key = self.case, self.case.key_of(self.claim)
        self.is_presence = bool(self.check.clause or self.check.value)
        models = {"built-in": builtin_model(key), "project's": case.precedents.model(key)}
        self.words = {name: read_by_words(case, model) for name, model in models.items() if model}
        is_foreign = all(contract.foreign_share > 0.5 for contract in case.contracts)
        basis = None if is_foreign else self._built_in() if "built-in" in self.words else self._project()
        if basis is None:
            yield from steps.unreadable(case, list(retrieve(case, self.claim))[:1])
            return
        lead = basis.passages[0]
        self.ruling = ruling_on(case, key, lead.clause)
        if self.ruling:
            ruled = Reading(*(float(name == self.ruling.finding) for name in Reading._fields))
            basis = replace(basis, proposer=ANALYST, reading=ruled, barred={})
        self.extent = (
            f"The precedents scored all {len(case.clauses):,} passages, and the checker read {len(basis.passages)}."
        )
        is_found = basis.reading.not_addressed < 0.9
        earlier = [(yield steps.quotation(case, lead, "says" if is_found else "is the nearest, and says", PRECEDENTS))]
        for one in [one for one in cross_referenced(case, self.claim, lead) if one.overrides][:2] if is_found else ():
            earlier.append(
                (yield steps.quotation(case, one.passage, f"is read with {case.name_of(lead.clause)}, and says", CODE))
            )
        yield from self.decide(basis, earlier)

    def _built_in(self) -> Basis:
        case, built_in = self.case, self.words["built-in"]
        reading = built_in.reading
        if own := self.words.get("project's"):
            # Each ruling counts as much as one of the contracts that the built-in model learned from.
            share = own.examples / (own.examples + built_in.examples)
            reading = Reading(*((1 - share) * a + share * b for a, b in zip(reading, own.reading, strict=True)))
        lengths = [len(clause.text) for clause in case.clauses]
        lead, *others = (
            case.clauses[index] for index in shortlist(built_in.scores, lengths, max(built_in.reading) > SURE)
        )
        first = focus(case.models, self.claim, lead) if reading.not_addressed < SURE else focus_at(lead, "")
        kind = "clause" if self.is_presence else "finding"
        return Basis(
            (first, *(focus_at(one, "") for one in others)), PRECEDENTS, reading, kind, {"precedents": logs(reading)}
        )

    def _project(self) -> Basis | None:
        """A few rulings do not find a clause by themselves, so the ranker helps."""
        case, own = self.case, self.words.get("project's")
        relevance = retrieve(case, self.claim)
        first = read_first(case, self.claim, relevance)
        if not first or not own or first.basis.kind == "Chinese":
            self.first, self.may_be_high = first, False
            return self.as_asked(first.basis) if first else None
        scores = own.scores + np.array([0.5 * math.log(relevance.get(c, 0) + 0.003) for c in case.clauses], np.float32)
        chosen = shortlist(scores, [len(clause.text) for clause in case.clauses], sure=False)
        passages = tuple(focus(case.models, self.claim, case.clauses[index]) for index in chosen)
        untaught = combine("statement, one reader", first.basis.signals)
        signals = {"precedents": logs(own.reading), "untrained": logs(untaught)}
        return Basis(passages, PRECEDENTS, own.reading, "project", signals)

    def evidence(self, basis: Basis, finding: Finding, earlier: Sequence[Step]) -> list[Evidence]:
        case = self.case
        found = [
            *super().evidence(basis, finding, earlier),
            *(self._said(name, own, finding) for name, own in self.words.items()),
        ]
        ruled = case.precedents.on(case.key_of(self.claim))
        nearest = self.ruling or max(
            ruled, key=lambda p: likeness(p.quote, basis.passages[0].clause.quote), default=None
        )
        if nearest:
            how = "adopted as" if nearest.adopted else "corrected to"
            content = f"Run {nearest.run_id} on {nearest.source} was {how} {nearest.finding.replace('_', ' ')}."
            found.append(case.computed("precedent", content))
        return found

    def _said(self, name: str, words: WordReading, finding: Finding) -> Evidence:
        own = words.reading.finding
        content = (
            f"The {name} precedents ({words.examples} contracts): {own.replace('_', ' ')} ({max(words.reading):.2f})."
        )
        if own != finding:
            return self.case.computed("precedents", content).but(note="outweighed by the other readings")
        return self.case.computed("precedents", content, side_of(own, bool(self.denied)))

    def conclude(self, said: Holds, after: Sequence[Step]) -> Plan:
        """A check may also ask for the clause's value, or for who has its right."""
        case, lead, draft = self.case, said.basis.passages[0], self.conclusion(said, after)
        is_found = said.finding == "supported" and not self.denied
        if is_found and self.check.value:
            if found := value.read_value(case, self.claim, lead, value.kinds_of(self.check.value)):
                step = yield value.answering(case, self.claim, found, after[:1])
                text = f"{found} ({case.name_of(lead.clause)})"
                draft = steps.conclusion(case, "supported", text, [step], answer=str(found), asks="value")
        elif is_found and self.check.right:
            right = read_right(case.models, self.check.right, lead.clause.text, case.contract_of(lead.clause).parties)
            if right and _is_confirmed(case.models.read([(lead.clause.text, right)])[0]):
                draft = draft.but(claim=sentence(f"{draft.claim} {right}"), answer=right)
        yield draft


def _is_confirmed(reading: Reading | None) -> bool:
    return bool(reading and reading.finding == "supported")
