"""The contracts of one run, read together: which belong together, and what is in force."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property

from verify_tui.schema import Evidence

from ..text.clauses import Clause, joined
from ..values.dates import spell
from ..values.derivation import Derivation
from ..values.law import Role, Stated, stated_in
from ..values.quantities import find_quantities
from ..values.sums import derive_amounts, total_asked_for
from . import amendments
from .cells import narrowed
from .contract import Contract
from .names import reworded
from .parties import Party, is_named, our_party
from .term import Term, find_term

_ABOUT_THE_END = re.compile(r"(?i)\b(?:ends?|expir\w+|runs? (?:out|until|through|to)|lasts? until|until|terminates)\b")


@dataclass(eq=False)
class Deal:
    contracts: Sequence[Contract]
    our_names: Sequence[str] = field(default=(), kw_only=True)
    as_of: date = field(default_factory=date.today, kw_only=True)

    @cached_property
    def clauses(self) -> list[Clause]:
        return [clause for contract in self.contracts for clause in contract.clauses]

    @cached_property
    def groups(self) -> list[list[Contract]]:
        """Each agreement, followed by its amendments."""
        return amendments.group(self.contracts) if len(self.contracts) > 1 else [list(self.contracts)]

    @cached_property
    def changes(self) -> dict[Clause, amendments.Change]:
        """What amendments have replaced, by the old clause. An amendment that is itself replaced is here too."""
        found: dict[Clause, amendments.Change] = {}
        for agreement, *later in self.groups:
            for change in (
                one for amendment in (agreement, *later) for one in amendments.changes(amendment, agreement)
            ):
                if change.kind == "added to":
                    continue
                earlier = found.get(change.old)
                if earlier and earlier.new is not change.new and change.kind != "edited":
                    found[earlier.new] = replace(change, old=earlier.new)
                found[change.old] = change
        return found

    @cached_property
    def _amended(self) -> dict[Clause, str]:
        """For each amending clause, the text that it leaves in force."""
        texts: dict[Clause, list[str]] = {}
        for change in self.changes.values():
            if change.text:
                texts.setdefault(change.new, []).append(change.text)
        return {clause: " ".join(dict.fromkeys(parts)) for clause, parts in texts.items()}

    @cached_property
    def term(self) -> Term:
        return find_term([clause for contract in self.groups[0] for clause in contract.clauses])

    def stated(self, group: Sequence[Contract], role: Role) -> list[tuple[Stated, Clause]]:
        """Where an agreement, as amended, names a place in this role."""
        written = [m for contract in group for m in contract.stated(role) if m[1] not in self._amended]
        amended = [
            (stated, clause)
            for clause, text in self._amended.items()
            for stated in stated_in(text)
            if stated.role == role and self.contract_of(clause) in group
        ]
        return [mention for mention in written + amended if mention[1] not in self.changes]

    def not_yet_in_force(self, clauses: Iterable[Clause]) -> list[str]:
        """An assumption for each amendment among these clauses that takes effect after the day asked about."""
        later = [c for c in dict.fromkeys(map(self.contract_of, clauses)) if all(c is not g[0] for g in self.groups)]
        starts = [(contract, amendments.effective_date(contract)) for contract in later]
        return [
            f"The claim is about the time from {spell(day)}, when {contract.document.name} takes effect."
            for contract, day in starts
            if day and day > self.as_of
        ]

    def contract_of(self, clause: Clause) -> Contract:
        return next(contract for contract in self.contracts if contract.document is clause.document)

    def group_of(self, clause: Clause) -> list[Contract]:
        contract = self.contract_of(clause)
        return next(group for group in self.groups if contract in group)

    def ours(self, contract: Contract) -> Party | None:
        """Us, as a party that the preamble defines or else by a name that the text uses."""
        unlisted = (Party(name) for name in self.our_names if is_named(name, contract.document.text))
        return our_party(contract.parties, self.our_names) or next(unlisted, None)

    def name_of(self, clause: Clause) -> str:
        return clause.name + (f" of {clause.document.name}" if len(self.contracts) > 1 else "")

    def worded_for(self, claim: str, contract: Contract, text: str = "") -> str:
        return reworded(claim, text, contract.parties, self.ours(contract))

    def replaced_by(self, clause: Clause) -> list[Clause]:
        return [old for old, change in self.changes.items() if change.new is clause]

    def missing_attachments(self, labels: Iterable[str]) -> list[str]:
        """Those of these schedules that were not supplied as files of their own either."""
        return [label for label in labels if not any(other.outline.is_attachment(label) for other in self.contracts)]

    def text_of(self, clauses: Sequence[Clause], claim: str = "") -> str:
        """What the checker reads. An amending clause is read as the clause that it leaves in force."""
        untouched = joined([clause for clause in clauses if clause not in self._amended])
        for row in (clause for clause in clauses if claim and "\t" in clause.quote):
            untouched = untouched.replace(row.body, narrowed(claim, row))
        return " ".join([untouched, *(self._amended[clause] for clause in clauses if clause in self._amended)]).strip()

    def locate(self, ref: str) -> tuple[Contract, int, int] | None:
        return next(((contract, *span) for contract in self.contracts if (span := contract.document.locate(ref))), None)

    def cited(self, evidence: Sequence[Evidence]) -> list[Clause]:
        """The clauses that these quotes stand in."""
        places = (place for piece in evidence if (place := self.locate(piece.ref)))
        return list(dict.fromkeys(c for contract, start, end in places for c in contract.clauses_between(start, end)))

    def worked_from(self, claim: str) -> list[Clause]:
        """For a value that only code can supply, the clause to start from. No search would find what is not written."""
        if len(self.groups) > 1:
            return []
        total = total_asked_for(claim, [clause for clause in self.clauses if clause not in self.changes])
        dated = _ABOUT_THE_END.search(claim) and re.search(r"(?i)\b(?:term|agreement|contract|lease)\b", claim)
        end = self.term.end_date() if dated and any(q.kind == "date" for q in find_quantities(claim)) else None
        return [*(total.sources[-1:] if total else ()), *(end.sources[:1] if end else ())]

    def derive(self, claim: str, clauses: Sequence[Clause], kinds: Collection[str]) -> list[Derivation]:
        """Values of these kinds that code can work out about the clauses."""
        found: list[Derivation] = []
        alone = len(self.groups) == 1
        if "amount" in kinds:
            in_force = [c for contract in self.group_of(clauses[0]) for c in contract.clauses if c not in self.changes]
            length = self.term.length if alone else None
            found += derive_amounts(clauses[0], in_force, claim, (length.quantity, length.clause) if length else None)
        if "date" in kinds and alone and _ABOUT_THE_END.search(claim) and not self.term.end:
            end = self.term.end_date()
            found += [end] if end and set(end.sources) & set(clauses) else []
        return found
