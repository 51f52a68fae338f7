"""The contracts of one run, and all that its drafter and its verifier share."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field

from verify_tui.inference import Models, readable
from verify_tui.schema import Evidence, Side
from verify_tui.schema.rulings import statement_key

from .playbooks.precedents import Precedents
from .source.cells import is_another_row
from .source.deal import Deal
from .text.clauses import Clause
from .values.quantities import find_quantities
from .witnesses.chinese import judge_by_code
from .witnesses.judge import Judgement, equal_in, judge
from .witnesses.retrieval import retrieve


@dataclass(eq=False)
class Case(Deal):
    models: Models
    precedents: Precedents = field(default_factory=Precedents)
    unread_files: Sequence[str] = ()  # why each of a folder's other files could not be read
    notes: list[str] = field(default_factory=list)  # limitations met on the way
    _computed: dict[str, str] = field(default_factory=dict)

    def afresh(self) -> "Case":
        """For another run on the same contracts: what was read from them is kept, and the last run's notes are not."""
        case = copy(self)
        case.notes, case._computed = [], {}
        return case

    def key_of(self, statement: str) -> str:
        return statement_key(statement, self.our_names)

    def retrieve(self, claim: str) -> list[tuple[Clause, float]]:
        """The clauses in force that bear on a claim. One that was amended hands its place to the amendment."""
        wordings = [self.worded_for(claim, contract) for contract in self.contracts]
        relevance = dict.fromkeys(self.worked_from(claim), 0.99)
        for clause, score in retrieve(self.models, self.contracts, wordings):
            relevance.setdefault(self.changes[clause].new if clause in self.changes else clause, score)
        return [
            pair for pair in relevance.items() if not is_another_row(claim, pair[0], self.contract_of(pair[0]))
        ] or list(relevance.items())

    def judge(self, claim: str, clauses: Sequence[Clause]) -> Judgement | None:
        """None if neither the checker nor code can read them."""
        text = self.text_of(clauses, claim)
        claim = self.worded_for(claim, self.contract_of(clauses[0]), text)
        missing = {quantity.kind for quantity in find_quantities(claim) if not equal_in(text, quantity)}
        derivations = self.derive(claim, clauses, missing)
        if readable(text) and readable(claim):
            return judge(self.models, claim, text, derivations)
        return judge_by_code(claim, text, derivations)

    def computed(self, kind: str, content: str, supports: Side = "neutral", credibility: float = 1.0) -> Evidence:
        """Evidence that code or a model produced in this run. Only what is recorded here passes the reference check."""
        ref = next(
            (ref for ref, known in self._computed.items() if known == content), f"{kind}:{len(self._computed) + 1}"
        )
        self._computed[ref] = content
        evidence_type = "calculation" if kind == "calculation" else "rule"
        return Evidence.model_validate(
            {"type": evidence_type, "ref": ref, "content": content, "supports": supports, "credibility": credibility}
        )

    def content_at(self, ref: str) -> str | None:
        if found := self.locate(ref):
            contract, start, end = found
            return contract.document.text[start:end]
        return self._computed.get(ref)

    def note(self, limitation: str) -> None:
        if limitation and limitation not in self.notes:
            self.notes.append(limitation)
