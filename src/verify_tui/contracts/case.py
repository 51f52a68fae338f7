"""The contracts of one run, and all that its drafter and its verifier share."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field

from verify_tui.inference import Models
from verify_tui.schema import Evidence, Side
from verify_tui.schema.rulings import statement_key

from .playbooks.precedents import Precedents
from .source.deal import Deal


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

    def note_one_reader(self) -> None:
        if not self.models.has_second_reader:
            self.note("The second reader is not installed, so fewer witnesses tested this. Run: verify-tui models pull")

    def note(self, limitation: str) -> None:
        if limitation and limitation not in self.notes:
            self.notes.append(limitation)
