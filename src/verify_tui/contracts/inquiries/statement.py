"""A claim in free words: find the clause, read it with its exceptions, and look for anything that says otherwise."""

import math
import re
from collections.abc import Iterator
from functools import cached_property

from verify_tui.chain import Plan
from verify_tui.inference import Reading
from verify_tui.schema import Draft, Evidence, Finding

from ..assertions import Bears, Finds
from ..source.parties import is_named
from ..source.qualifiers import Qualifier, qualifiers_of
from ..text.clauses import Clause
from ..values.places import find_places
from ..values.quantities import find_quantities
from ..witnesses.calibration import Signals, combine, logs
from ..witnesses.contrasts import as_a_rule, negated, swapped
from ..witnesses.judge import Judgement
from .base import VERBS, Inquiry, opposite, sentence, side_of

_MOST_READ = 4
_CONTEXT_CHARACTERS = 2_000
_OPPOSES = 0.6
_OVERRULING = 0.6  # how often the other signals were right when they outweighed the checker's reading in context


class StatementInquiry(Inquiry):
    method = "weighed the ranker, the checker on the clause alone and in context, and rival clauses"
    ceiling = 1.0  # on the probability of any finding that the checker decides

    @cached_property
    def relevance(self) -> dict[Clause, float]:
        return dict(self.case.retrieve(self.claim))

    @cached_property
    def alone(self) -> dict[Clause, Judgement]:
        """Each likely clause, read by itself."""
        best = max(self.relevance.values(), default=0)
        likely = [c for rank, (c, score) in enumerate(self.relevance.items()) if rank < 2 or score > best / 25]
        judged = ((clause, self.case.judge(self.claim, [clause])) for clause in likely[:_MOST_READ])
        return {clause: judgement for clause, judgement in judged if judgement}

    def _weight(self, clause: Clause, finding: Finding) -> float:
        return float(self.alone[clause].reading.of(finding) * self.relevance[clause] ** 0.3)

    @cached_property
    def lead(self) -> Clause:
        """The clause that says most about the claim."""
        return max(
            self.alone,
            key=lambda c: max(
                self._weight(c, "supported"), 0.8 * self._weight(c, "contradicted"), self.relevance[c] / 4
            ),
        )

    @cached_property
    def qualifiers(self) -> list[Qualifier]:
        found = qualifiers_of(self.case.contract_of(self.lead), self.lead, self.claim)
        return [qualifier for qualifier in found if qualifier.clause not in self.case.changes]

    @cached_property
    def context(self) -> list[Clause]:
        """The lead, then as many of its qualifiers and of the other likely clauses as the checker can take at once."""
        chosen = [self.lead]
        # A clause that is merely another candidate may come from an unrelated contract, and must not be mixed in.
        others = [
            c for c in self.alone if self.relevance[c] > 0.2 and self.case.group_of(c) == self.case.group_of(self.lead)
        ]
        for clause in [*(qualifier.clause for qualifier in self.qualifiers), *others]:
            if clause not in chosen and sum(len(c.text) for c in (*chosen, clause)) <= _CONTEXT_CHARACTERS:
                chosen.append(clause)
        return chosen

    @cached_property
    def together(self) -> Judgement:
        return self.case.judge(self.claim, self.context) or self.alone[self.lead]

    @cached_property
    def strangers(self) -> list[str]:
        """Names in the claim that the source never uses."""
        claim = self.claim
        spans = [(p.start, p.end) for p in find_places(claim)] + [(q.start, q.end) for q in find_quantities(claim)]
        for start, end in spans:
            claim = claim[:start] + "x" * (end - start) + claim[end:]
        names = re.findall(r"(?<=[a-z,] )(?<!the )(?<!The )[A-Z][a-z]{2,}(?: [A-Z][a-z]+)*", claim)
        texts = [contract.document.text for contract in self.case.contracts]
        if any(re.search(r"\b[Ww]e (?:may|will|do|are)\b", text) for text in texts):
            return []  # terms that say "we" need not name their service
        return [name for name in names if not any(is_named(word, text) for word in name.split() for text in texts)]

    def _probe(self, claim: str | None) -> Reading | None:
        judgement = self.case.judge(claim, [self.lead]) if claim else None
        return judgement.reading if judgement else None

    @cached_property
    def exceptions(self) -> tuple[list[Clause], float] | None:
        """For a claim of "always": the clauses that make an exception to its rule, and how likely that is its rule."""
        if not (rule := as_a_rule(self.claim)):
            return None
        for clause in self.alone:
            found = qualifiers_of(self.case.contract_of(clause), clause, "")
            excepting = [q.clause for q in found if q.relation == "makes an exception to it"]
            judgement = self.case.judge(rule, [clause]) if excepting else None
            if judgement and judgement.reading.supported > 0.6:
                return excepting, 0.92 * judgement.reading.supported
        return None

    @cached_property
    def other_way_round(self) -> float:
        """How much better the clause supports the claim with its parties exchanged."""
        own = self.alone[self.lead].reading.supported
        contract = self.case.contract_of(self.lead)
        exchanged = (
            self._probe(swapped(self.case.worded_for(self.claim, contract), contract.parties)) if own < 0.9 else None
        )
        return max(exchanged.supported - own, 0) if exchanged else 0.0

    @cached_property
    def signals(self) -> Signals:
        relevance = math.log(self.relevance[self.lead] + 0.01)
        rivals = [clause for clause in self.alone if clause is not self.lead]
        sides: tuple[Finding, ...] = ("supported", "contradicted")
        opposed = self._probe(negated(self.claim))
        return {
            "alone": logs(self.alone[self.lead].reading),
            "together": logs(self.together.reading),
            "negated": logs((opposed.contradicted, opposed.supported, opposed.not_addressed)) if opposed else (0, 0, 0),
            "swapped": (0, self.other_way_round, 0),
            "relevance": (relevance, relevance, 0),
            "rivals": [*(max((self._weight(clause, side) for clause in rivals), default=0) for side in sides), 0],
        }

    @cached_property
    def reading(self) -> Reading | None:
        if not self.alone:
            return None
        if not self.together.method.startswith("the checker"):  # code alone decided, and gives its own figure
            return self.together.reading
        yes, no, unknown = combine("statement", self.signals)
        if self.together.gap and self.alone[self.lead].gap:  # code found that a value or a place is missing
            yes, unknown = 0.0, unknown + yes
        if self.together.uncompared and self.alone[self.lead].uncompared:  # no model's "no" replaces the arithmetic
            no = min(no, self.together.reading.contradicted)
            unknown = 1 - yes - no
        overruled = Reading(yes, no, unknown).finding not in ("not_addressed", self.together.reading.finding)
        if overruled and self.other_way_round < 0.5 and max(yes, no) > _OVERRULING:
            yes, no = (share * _OVERRULING / max(yes, no) for share in (yes, no))
            unknown = 1 - yes - no
        if self.exceptions:
            no = max(no, self.exceptions[1])
            yes, unknown = (share * (1 - no) / (yes + unknown) for share in (yes, unknown))
        if self.strangers:
            yes, no, unknown = 0.45 * yes, 0.45 * no, 1 - 0.45 * (yes + no)
        return Reading(yes, no, unknown).at_most(self.ceiling)

    def opposing(self, finding: Finding) -> list[Clause]:
        """Clauses that were not read together with the lead, and that speak for the other side about as strongly."""
        floor = max(_OPPOSES, 0.9 * self._weight(self.lead, finding))
        if self.exceptions and finding == "contradicted":  # the rule does not oppose its own exception
            return []
        return [c for c in self.alone if c not in self.context and self._weight(c, opposite(finding)) >= floor]

    def belief(self, finding: Finding) -> float:
        own = max(self.together.reading.of(finding), self.alone[self.lead].reading.of(finding))
        return min(max(own, super().belief(finding)), 1.0)

    def plan(self) -> Plan:
        if not self.alone:
            why = "The starter models read English only, and code could not match the claim to the text."
            yield from self.unreadable(why, list(self.relevance)[:2])
            return
        self.case.note(f"The source never mentions {', '.join(self.strangers)}." if self.strangers else "")
        if self.alone[self.lead].addressed < 0.5 and self.reading and self.reading.finding == "not_addressed":
            self.case.note(self.together.gap)
            yield from self.absence(
                "anything that settles the claim", self.context[:2], [self._checker_says("not_addressed")]
            )
            return
        found = yield Draft(
            type="observation",
            claim=sentence(f"{self.case.name_of(self.lead)} bears on the claim"),
            reasoning=(
                f"The ranker read {len(self.relevance)} passages, and the checker the {len(self.alone)} likeliest."
            ),
            evidence=self.quote(self.lead),
            assertion=Bears(self.claim),
        )
        steps = [found.number]
        steps += yield from self.show_qualifiers(self.lead, self.qualifiers, found.number)
        judged = self.together
        side = side_of(judged.reading.finding)
        steps += yield from self.show_calculations(judged.derivations, judged.comparisons, self.context, side, steps)
        inferred = yield self._inferences(steps)
        finding = inferred.assertion.finding
        steps = [inferred.number]
        if finding != "not_addressed":
            steps += yield from self.show_search(finding, "exceptions and conflicting clauses")
        self.case.note(judged.gap if finding == "not_addressed" else "")
        yield self.conclusion(finding, self._summary(finding), steps)

    def _inferences(self, after: list[int]) -> Iterator[Draft]:
        """First what the clause says by itself, then the other findings."""
        first = self.alone[self.lead].reading
        findings: list[Finding] = ["supported", "contradicted", "not_addressed"]
        findings.sort(key=lambda finding: (finding != first.finding, -(self.reading or first).of(finding)))
        for finding in findings:
            yield Draft(
                type="inference",
                claim=sentence(f"{self.names(self._deciding(finding)[:1])} {VERBS[finding]}"),
                reasoning=self.together.gap or sentence(f"{self.together.method}, on {self.names(self.context)}"),
                evidence=self._evidence(finding),
                depends_on=after,
                assumptions=self._assumptions(),
                assertion=Finds(self, finding),
            )

    def _deciding(self, finding: Finding) -> list[Clause]:
        """The clauses that carry a finding. Where the lead does not, its qualifiers turned it."""
        if self.exceptions and finding == "contradicted":
            return self.exceptions[0]
        agreeing = [c for c in self.alone if self.alone[c].reading.of(finding) > 0.7 and self.relevance[c] > 0.2]
        if self.alone[self.lead].reading.finding == finding or finding == "not_addressed":
            return [self.lead, *(clause for clause in agreeing if clause is not self.lead)]
        return agreeing or [clause for clause in self.context if clause is not self.lead] or [self.lead]

    def _evidence(self, finding: Finding) -> list[Evidence]:
        deciding = self._deciding(finding)
        side = "neutral" if finding == "not_addressed" else side_of(finding)
        evidence = [piece for clause in deciding for piece in self.quote(clause, side)]
        note = f"overridden or outweighed by {self.names(deciding)}"
        for clause in self.context:
            if clause not in deciding:
                overridden = clause in self.alone and self.alone[clause].reading.finding == opposite(finding)
                evidence.append(clause.evidence(note=note if overridden else "read as context"))
        return [*evidence, self._checker_says(finding)] if self.together.method.startswith("the checker") else evidence

    def _checker_says(self, finding: Finding) -> Evidence:
        own = self.together.reading
        content = (
            f"The checker's reading of {self.names(self.context)}: it {VERBS[own.finding]} ({own.of(own.finding):.2f})."
        )
        return self.case.computed("checker", content, side_of(finding) if own.finding == finding else "neutral")

    def _assumptions(self) -> list[str]:
        contract = self.case.contract_of(self.lead)
        missing = self.case.missing_attachments(
            r.label for r in contract.outline.references(self.lead.passage) if r.is_attachment and not r.passages
        )
        unread = [q.clause for q in self.qualifiers if q.overrides and q.clause not in self.context]
        return [
            *(self.together.assumptions if not self.together.comparisons else ()),
            *(f"{label}, which was not supplied, does not change {self.lead.name}." for label in missing[:2]),
            *(
                [sentence(f"{self.names(unread)} does not change this; it was too long to read with the rest")]
                if unread
                else []
            ),
        ]

    def _summary(self, finding: Finding) -> str:
        text = f"{self.names(self._deciding(finding)[:1])} {VERBS[finding]}"
        if self.exceptions and finding == "contradicted":
            return f"{text}: it makes an exception"
        decisive = [c for c in self.together.comparisons if c.holds is (finding == "supported")]
        if finding != "not_addressed" and decisive and (not decisive[0].holds or decisive[0].bound.operator != "="):
            return f"{text}: {decisive[0]}"
        return f"{sentence(text)} {self.together.gap}".strip()
