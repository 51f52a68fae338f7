"""The contracts of one run, read together: which belong together, and what is in force."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property

from verify_tui.schema import Evidence

from ..text.clauses import Clause, joined
from ..text.sentences import sentences
from ..values.dates import spell
from ..values.derivation import Derivation
from ..values.law import Role, Stated, stated_in
from ..values.quantities import find_quantities
from ..values.sums import derive_amounts, stated_sums, sum_asked_for, total_asked_for
from . import amendments
from .amended_term import amended_term
from .cells import narrowed
from .changes import Change, changes_in, words_of
from .contract import Contract
from .conventions import Convention, find_conventions
from .defined_values import defined_values
from .names import reworded
from .part_names import name_of
from .parties import Party, is_named, our_party
from .precedence import Precedence, Ranking
from .row_totals import total_of_rows
from .selection import groups_named
from .term import Term

_ABOUT_THE_END = re.compile(r"(?i)\b(?:ends?|expir\w+|runs? (?:out|until|through|to)|lasts? until|until|terminates)\b")
_ANOTHER_AGREEMENT = re.compile(
    r"\b(?:[Aa]n?|[Tt]he|[Tt]hat|[Tt]heir|[Aa]ny) "
    r"(?P<name>(?:[\w-]+ ){1,4}?(?i:agreement|contract|lease|deed|guarantee))"
    r"(?:,? (?:dated|between|of) [^.;]{0,80}?)?(?:,? (?:which|that))?,? "
    r"(?:(?:is|was|shall|will|be|remains?) )*governed by"
)
_DELETED = "This no longer applies, as it was deleted:"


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
        """Each agreement, followed by its amendments, side letters and orders."""
        return amendments.group(self.contracts) or [[]]

    def is_term(self, clause: Clause) -> bool:
        """Whether it is in force: not replaced or deleted, and neither a recital nor a table of contents."""
        is_wording = bool(clause.body) and clause.passage.heading != "Contents"  # a note to software leaves no body
        return is_wording and clause not in self.changes and not self.is_recital(clause)

    def is_recital(self, clause: Clause) -> bool:
        """False where the contract makes its recitals part of its terms."""
        return clause in self.contract_of(clause).recitals

    @cached_property
    def _orders(self) -> list[Change]:
        return [change for group in self.groups if group for change in changes_in(group)]

    @cached_property
    def changes(self) -> dict[Clause, Change]:
        """What has been replaced or deleted, by the old clause. An amendment that is itself replaced is here too."""
        applied = [change for change in self._orders if change.applied]
        found = {change.old: change for change in applied}
        live = {change.new for change in found.values()}
        return found | {one.new: replace(found[one.old], old=one.new) for one in applied if one.new not in live}

    def amending(self, clause: Clause) -> list[Clause]:
        """Those that add to it, override it or change it in a way that code cannot apply. Both are to be read."""
        same = {clause, *self.replaced_by(clause)}
        found: list[Clause] = []
        for change in (change for change in self._orders if change.old in same):
            if not change.applied:
                found.append(change.new)
            elif change.kind != "edited":  # what was said of the old wording goes with it
                found.clear()
        return [one for one in dict.fromkeys(found) if one is not clause and one not in self.changes]

    @cached_property
    def _amended(self) -> dict[Clause, list[str]]:
        """For each amending clause, the text that it leaves in force and whatever else it says."""
        texts: dict[Clause, list[str]] = {}
        for change in self._orders:
            if self.changes.get(change.old) is change:
                texts.setdefault(change.new, []).append(change.text or f"{_DELETED} {change.old.text}")
        for clause, parts in texts.items():
            rest = words_of(clause)
            for words in (change.words for change in self._orders if change.new is clause and change.applied):
                rest = "" if words.startswith(rest) else rest.replace(words, "").strip()
            parts += [one for one in sentences(rest) if len(one.split()) > 4 and one.endswith(".")]
        return {clause: list(dict.fromkeys(parts)) for clause, parts in texts.items()}

    def part_of(self, clause: Clause) -> str:
        """How a sentence refers to the part that it stands in: "the Order Form", "Schedule 1", "the Agreement"."""
        return name_of(self.contract_of(clause).part_of[clause], self.group_of(clause))

    @cached_property
    def _rankings(self) -> dict[Contract, Ranking]:
        return {
            group[0]: Ranking(group, [c for contract in group for c in contract.clauses if c not in self.changes])
            for group in self.groups
        }

    def prevailing(self, first: Clause, second: Clause) -> Precedence | None:
        """Which wins if they conflict. None if they stand in one part, or if nothing settles it."""
        group = self.group_of(first)
        if self.contract_of(second) not in group or second in self.contract_of(first).part_of[first].clauses:
            return None
        # A clause that names the one it changes is more particular than any order of precedence.
        for change in reversed(self._orders):
            loser = second if change.new is first else first
            is_between = change.new in (first, second) and change.old in (loser, *self.replaced_by(loser))
            if is_between and change.kind != "added to" and not change.is_conditional:
                words = change.words if change.words in change.new.body else change.new.body
                return Precedence(change.new, loser, change.new, words)
        return self._rankings[group[0]].between(first, second)

    def named_in(self, claim: str) -> list[Contract]:
        """Those of the agreement that a claim names by a party, a title or a file. Else all."""
        return [contract for group in groups_named(claim, self.groups) for contract in group] or list(self.contracts)

    @cached_property
    def _conventions(self) -> dict[Contract, list[Convention]]:
        """A document's own come before those that it takes from its agreement."""
        own = {c: [one for one in find_conventions(c) if one.clause not in self.changes] for c in self.contracts}
        return {c: own[c] + own[group[0]] * (c is not group[0]) for group in self.groups for c in group}

    def _meant(self, clause: Clause, text: str) -> tuple[str, list[Clause]]:
        """Words of a clause as the contract means them, and the clauses that say so."""
        used: list[Convention] = []
        homes = {clause, *self.replaced_by(clause)}
        for convention in self._conventions[self.contract_of(clause)]:
            applies = convention.scope is None or not homes.isdisjoint(convention.scope)
            is_new = all(convention.subject != other.subject for other in used)
            if applies and is_new and (meant := convention.reword(text)) != text:
                text = meant
                used.append(convention)
        return text, [convention.clause for convention in used]

    def conventions(self, clauses: Iterable[Clause]) -> list[Clause]:
        """The clauses by which `text_of` reads these otherwise than they are written."""
        used = (self._meant(clause, " ".join(self._amended.get(clause, [clause.body])))[1] for clause in clauses)
        return list(dict.fromkeys(clause for some in used for clause in some))

    @cached_property
    def term(self) -> Term:
        changes = [change for change in self._orders if self.contract_of(change.new) in self.groups[0]]
        return amended_term(self.groups[0], changes, lambda clause, words: self._meant(clause, words)[0])

    def stated(self, group: Sequence[Contract], role: Role) -> list[tuple[Stated, Clause]]:
        """Where an agreement, as amended, names a place in this role."""
        written = [
            (stated, clause)
            for contract in group
            for stated, clause in contract.stated(role)
            if clause not in self._amended and (role == "incorporation" or self._is_own_choice(stated, clause))
        ]
        amended = [
            (stated, clause)
            for clause, parts in self._amended.items()
            for stated in stated_in(" ".join(part for part in parts if not part.startswith(_DELETED)))
            if stated.role == role and self.contract_of(clause) in group
        ]
        found = [mention for mention in written + amended if mention[1] not in self.changes]
        naming = {clause for _, clause in found}
        changed = {
            change.old
            for change in self._orders
            if change.new in naming and change.kind in ("edited", "replaced") and not change.is_conditional
        }
        return [mention for mention in found if mention[1] not in changed]

    def _is_own_choice(self, stated: Stated, clause: Clause) -> bool:
        """Not what a recital tells, nor the law of another agreement."""
        before = re.split(r"[.;] (?=[A-Z])", clause.text[: stated.start])[-1]
        if self.is_recital(clause) or re.search(r"(?i)\bwhereas\b", before):
            return False
        other = _ANOTHER_AGREEMENT.search(before)
        if not other or re.search(r"(?i)\bthis (?:\w+ ){0,3}(?:agreement|contract|lease|deed|amendment)\b", before):
            return True
        group = self.group_of(clause)
        name = re.sub(r"(?i)^(?:present|entire|whole|resulting|master|main|original|amended) ", "", other["name"])
        is_known = any(is_named(name, contract.document.text[:300]) for contract in group)
        return is_known or " " not in name or bool(re.search(r"(?i)\b(?:of|the|to|and|under|arbitration)\b", name))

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
        untouched = [clause for clause in clauses if clause not in self._amended]
        text, at = joined(untouched), 0
        for clause in sorted(untouched, key=lambda clause: (clause.document.path, clause.passage.start)):
            meant, _ = self._meant(clause, narrowed(claim, clause) if claim else clause.body)
            start = text.index(clause.body, at)
            text, at = text[:start] + meant + text[start + len(clause.body) :], start + len(meant)
        amended = (self._meant(c, " ".join(self._amended[c]))[0] for c in clauses if c in self._amended)
        return " ".join([text, *amended]).strip()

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
        standing = [clause for clause in self.clauses if clause not in self.changes]
        total = self.total_of_rows(claim) or total_asked_for(claim, standing) or sum_asked_for(claim, standing)
        dated = _ABOUT_THE_END.search(claim) and re.search(r"(?i)\b(?:term|agreement|contract|lease)\b", claim)
        end = self.term.end_date() if dated and any(q.kind == "date" for q in find_quantities(claim)) else None
        return [*(total.sources[-1:] if total else ()), *(end.sources[:1] if end else ())]

    def total_of_rows(self, claim: str) -> Derivation | None:
        return (
            total_of_rows(claim, [c for c in self.clauses if c not in self.changes]) if len(self.groups) == 1 else None
        )

    def derive(self, claim: str, clauses: Sequence[Clause], kinds: Collection[str]) -> list[Derivation]:
        """Values of these kinds that code can work out about the clauses."""
        if {"amount", "count"} & set(kinds) and (rows := self.total_of_rows(claim)):
            return [rows] if set(rows.sources) & set(clauses) else []
        found = list(defined_values(self.contract_of(clauses[0]), clauses[0], kinds))[:1]
        found = [one for one in found if one.sources[0] not in self.changes]
        alone = len(self.groups) == 1
        found += list(stated_sums(clauses[0]))[:2] if {"amount", "percentage"} & set(kinds) else []
        if "amount" in kinds:
            in_force = [c for contract in self.group_of(clauses[0]) for c in contract.clauses if c not in self.changes]
            length = self.term.length if alone else None
            total = sum_asked_for(claim, in_force)
            found += [total] if total and set(total.sources) & set(clauses) else []
            found += derive_amounts(clauses[0], in_force, claim, (length.quantity, length.clause) if length else None)
        if "date" in kinds and alone and _ABOUT_THE_END.search(claim) and not self.term.end:
            end = self.term.end_date()
            found += [end] if end and set(end.sources) & set(clauses) else []
        return found
