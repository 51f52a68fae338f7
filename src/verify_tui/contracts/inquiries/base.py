"""What every inquiry has, and the steps that several of them share."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Iterable, Iterator, Sequence

from verify_tui.chain import Plan
from verify_tui.inference import Reading
from verify_tui.schema import Draft, Evidence, Finding, Side, Step

from ..assertions import Calculates, Cites, Finds, Follows, Qualifies, Searched
from ..case import Case
from ..coverage import absence_credibility, listed
from ..source.qualifiers import Qualifier
from ..text.clauses import Clause
from ..values.comparison import Comparison
from ..values.derivation import Derivation

Steps = Generator[Draft | Iterator[Draft], Step, list[int]]  # part of a plan; it returns the numbers of its steps

VERBS: dict[Finding, str] = {
    "supported": "supports the claim",
    "contradicted": "contradicts the claim",
    "not_addressed": "does not settle the claim",
    "undecided": "could not be read against the claim",
}


def side_of(finding: Finding) -> Side:
    return "pass" if finding == "supported" else "neutral" if finding == "undecided" else "fail"


def opposite(finding: Finding) -> Finding:
    return "contradicted" if finding == "supported" else "supported"


def certain(finding: Finding, probability: float) -> Reading:
    """A reading with this much on one finding, and the rest shared out."""
    return Reading(*(probability if name == finding else (1 - probability) / 2 for name in Reading._fields))


def sentence(text: str) -> str:
    return text[0].upper() + text[1:] + ("" if text.endswith((".", "?", "。")) else ".")


class Inquiry(ABC):
    method = "weighed the readings"

    def __init__(self, case: Case, claim: str) -> None:
        self.case = case
        self.claim = claim
        self._quoted: list[Clause] = []

    @property
    @abstractmethod
    def reading(self) -> Reading | None: ...

    @abstractmethod
    def plan(self) -> Plan: ...

    def opposing(self, finding: Finding) -> list[Clause]:
        return []

    def names(self, clauses: Iterable[Clause]) -> str:
        names = list(dict.fromkeys(map(self.case.name_of, clauses)))
        if len(names) > 1 and len(self.case.contracts) == 1 and all(name.startswith("clause ") for name in names):
            return "clauses " + listed([name.removeprefix("clause ") for name in names])
        return listed(names)

    def quote(self, clause: Clause, supports: Side = "neutral") -> list[Evidence]:
        """A clause, with any text that it replaced."""
        note = f"replaced by {self.case.name_of(clause)}"
        self._quoted.append(clause)
        return [clause.evidence(supports), *(old.evidence(note=note) for old in self.case.replaced_by(clause))]

    def show_qualifiers(self, clause: Clause, qualifiers: Sequence[Qualifier], after: int) -> Steps:
        if not qualifiers:
            return []
        relations = "; ".join(f"{self.case.name_of(q.clause)} {q.relation}" for q in qualifiers)
        step = yield Draft(
            type="observation",
            claim=sentence(f"{self.case.name_of(clause)} does not stand alone: {relations}"),
            reasoning="Followed its cross-references and defined terms, and looked for clauses that override it.",
            evidence=[qualifier.clause.evidence() for qualifier in qualifiers],
            depends_on=[after],
            assertion=Qualifies(clause),
        )
        return [step.number]

    def show_calculations(
        self,
        derivations: Sequence[Derivation],
        comparisons: Sequence[Comparison],
        clauses: Sequence[Clause],
        supports: Side,
        after: Sequence[int],
    ) -> Steps:
        # An equality that holds says nothing about a claim that fails for another reason.
        comparisons = [c for c in comparisons if c.holds is not None and side_of(_finding_if(c.holds)) == supports]
        if not derivations and not comparisons:
            return []
        sources = dict.fromkeys([*clauses, *(source for derivation in derivations for source in derivation.sources)])
        lines = [*map(str, derivations), *map(str, comparisons)]
        assumptions = [text for d in derivations for text in d.assumptions] + [c.assumption for c in comparisons]
        step = yield Draft(
            type="calculation",
            claim=" ".join(map(sentence, lines)),
            reasoning="Code read these values from the text and worked in exact decimals.",
            evidence=[
                *(self.case.computed("calculation", line, supports) for line in lines),
                *(c.evidence() for c in sources),
            ],
            depends_on=list(after),
            assumptions=list(dict.fromkeys(filter(None, assumptions))),
            assertion=Calculates(tuple(derivations), tuple(comparisons)),
        )
        return [step.number]

    def show_search(self, finding: Finding, what: str) -> Steps:
        """Look through the whole source for anything that says otherwise."""
        total = f"{len(self.case.clauses):,} passages"
        if against := self.opposing(finding):
            claim = f"{self.names(against)} points the other way, and nothing settles which prevails"
            evidence = [clause.evidence(side_of(opposite(finding))) for clause in against]
        else:
            claim = f"nothing else in the {total} says otherwise"
            found = f"A search of all {total} for {what} found none."
            evidence = [self.case.computed("search", found, side_of(finding))]
        step = yield Draft(
            type="observation",
            claim=sentence(claim),
            reasoning=f"Searched the whole source for {what}.",
            evidence=evidence,
            assertion=Searched(self, finding),
        )
        return [step.number]

    def absence(self, what: str, nearest: Sequence[Clause], readings: Sequence[Evidence] = ()) -> Plan:
        """The chain for a source that says nothing on the matter."""
        found = f"A search of all {len(self.case.clauses):,} passages for {what} found none."
        search = self.case.computed("search", found, "fail", absence_credibility(self.case))
        closest = f" The nearest is {self.case.name_of(nearest[0])}." if nearest else ""
        step = yield Draft(
            type="observation",
            claim=f"No passage gives {what}.{closest}",
            reasoning="Searched the whole source, and read the likeliest passages.",
            evidence=[
                search,
                *readings,
                *(clause.evidence(note="near, but it does not settle the claim") for clause in nearest),
            ],
            assertion=Finds(self, "not_addressed"),
        )
        yield self.conclusion("not_addressed", f"The contract does not give {what}.{closest}", [step.number])

    def unreadable(self, why: str, nearest: Sequence[Clause]) -> Plan:
        self.case.note(why)
        step = yield Draft(
            type="observation",
            claim=sentence(f"{self.names(nearest)} may bear on the claim") if nearest else "No passage could be read.",
            reasoning=why,
            evidence=[clause.evidence() for clause in nearest] or [self.case.computed("search", why)],
            assertion=Cites(),
        )
        claim = f"The claim could not be decided. {why}"
        yield Draft(
            type="conclusion",
            claim=claim,
            depends_on=[step.number],
            finding="undecided",
            belief=0,
            assertion=Finds(self, "undecided"),
        )

    def conclusion(self, finding: Finding, text: str, after: Sequence[int], answer: str | None = None) -> Draft:
        return Draft(
            type="conclusion",
            claim=sentence(text),
            reasoning="It follows from the steps that it depends on.",
            depends_on=sorted(set(after)),
            assumptions=self.case.not_yet_in_force(self._quoted),
            finding=finding,
            answer=answer,
            belief=self.belief(finding),
            assertion=Follows(),
        )

    def belief(self, finding: Finding) -> float:
        """How sure the drafter itself is, before the verifier's other signals are weighed."""
        return min(self.reading.of(finding), 1.0) if self.reading else 0.0


def _finding_if(holds: bool) -> Finding:
    return "supported" if holds else "contradicted"
