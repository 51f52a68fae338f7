"""A claim in free words: find the clause, read it with what qualifies it, decide, and look for anything against."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from verify_tui.chain import Plan, Proposal, Revisable
from verify_tui.inference import Reading
from verify_tui.inference.calibration import log_odds
from verify_tui.schema import Attempt, Draft, Evidence, Finding, Step

from ..assertions import Holds, NothingElse
from ..case import Case
from ..coverage import absence_credibility, side_of
from ..text.clauses import Clause
from ..witnesses import CODE, PROVISIONS, RANKER
from ..witnesses.basis import Basis
from ..witnesses.contrasts import is_sweeping
from ..witnesses.excerpts import Focus, focus
from ..witnesses.first_reading import FirstReading, read_first
from ..witnesses.judge import equal_in
from ..witnesses.retrieval import rounds
from . import breach, steps, wording
from .reason import reason_for
from .steps import Steps
from .wording import sentence

_PLAINLY_BEARS = 0.9  # such a clause is shown at once, while the ranker reads on
_TAKES_A_SIDE = 0.45
_SURELY_OPPOSES = 0.85
_MOST_SHOWN = 3
_FINDINGS: tuple[Finding, ...] = ("supported", "contradicted", "not_addressed")


@dataclass
class Statement:
    case: Case
    claim: str
    is_presence: bool = field(default=False, kw_only=True)  # a kind of clause is there or it is not
    is_closed: bool = field(default=False, kw_only=True)  # of what this very text does, silence is a no
    may_be_high: bool = field(default=True, kw_only=True)
    # Where the user denied this claim: their words, and the thing that they say is absent.
    denied: tuple[str, str] | None = field(default=None, kw_only=True)
    shown: dict[Clause, Step] = field(default_factory=dict, init=False)
    first: FirstReading | None = field(default=None, init=False)
    extent: str = field(default="", init=False)  # how much was read, and by what means

    @property
    def worded(self) -> str:
        return self.case.worded_for(self.claim, self.case.named_in(self.claim)[0])

    def plan(self) -> Plan:
        case = self.case
        earlier = yield from steps.who_we_are(case, self.claim)
        relevance = yield from self._find()
        self.first = first = read_first(case, self.claim, relevance)
        if first is None:
            yield from steps.unreadable(case, list(relevance)[:1])
            return
        self.extent = (
            f"Code searched all {len(case.clauses):,} passages by their words. "
            f"The ranker read {len(relevance)} and the checker {len(first.alone)}. For exceptions, "
            f"the ranker read {first.search.ranked} sentences and the checker {first.search.read}."
        )
        case.note(first.gap)
        earlier += yield from self._show(first)
        basis, judged = first.basis, first.judgement
        shown = case.text_of([one.clause for one in basis.passages if one.clause in self.shown])
        # An equality that holds says nothing that the quotation does not, unless the two are worded differently.
        comparisons = [
            c
            for c in (*judged.comparisons, judged.tested)
            if c and c.holds is not None and (not c.holds or str(c.actual) != str(c.bound))
            if judged.derivations or equal_in(shown, c.bound.quantity if c is judged.tested else c.actual)
        ]
        earlier += yield from steps.calculation(
            case, judged.derivations, comparisons, [one.clause for one in basis.passages], earlier
        )
        if len(earlier) + len(self.shown.keys() - {one.clause for one in basis.passages}) <= 5:
            linked = yield from breach.link(case, self.worded, basis.passages[0])
            basis = replace(basis, given=(*basis.given, *(text for step in linked for text in step.assumptions)))
            earlier += linked
        yield from self.decide(self.as_asked(basis), earlier, relevance)

    def as_asked(self, basis: Basis) -> Basis:
        if self.is_closed and basis.kind == "statement" and not basis.barred:
            reading = Reading(basis.reading.supported, 1 - basis.reading.supported, 0)
            return replace(basis, kind="closed", reading=reading, barred={"not_addressed": "contradicted"})
        if not self.is_presence:
            return basis
        barred: dict[Finding, Finding] = {"supported": "not_addressed"} if "supported" in basis.barred else {}
        return replace(basis, kind="presence" if basis.kind == "statement" else basis.kind, barred=barred)

    def _find(self) -> Generator[Proposal, Step, Mapping[Clause, float]]:
        relevance: Mapping[Clause, float] = {}
        for relevance in rounds(self.case, self.claim):
            best = next(iter(relevance), None)
            if best and not self.shown and relevance[best] > _PLAINLY_BEARS:
                passage = focus(self.case.models, self.worded, best)
                self.shown[best] = yield steps.observation(self.case, self.worded, passage)
        return relevance

    def _show(self, first: FirstReading) -> Steps:
        """The lead, what surely qualifies it, and any other passage that takes a side."""
        lead, *others = first.basis.passages
        related = {one.passage.clause: one for one in first.related}
        sided = [one.clause for own in first.says.values() for one, weight in own.items() if weight > _TAKES_A_SIDE]
        wanted = [
            lead,
            *(
                one
                for one in others
                if one.clause in sided or (one.clause in related and related[one.clause].overrides)
            ),
        ]
        for passage in wanted[:_MOST_SHOWN]:
            if passage.clause in related and passage.clause not in self.shown:
                name = self.case.name_of(lead.clause)
                relation = (
                    "also says" if name == self.case.name_of(passage.clause) else f"is read with {name}, and says"
                )
                self.shown[passage.clause] = yield steps.quotation(self.case, passage, relation, CODE)
            elif passage.clause not in self.shown or (passage is lead and not self._is_shown(lead)):
                self.shown[passage.clause] = yield steps.observation(self.case, self.worded, passage)
        settled = [self.shown[one.clause] for one in first.basis.passages if one.clause in self.shown]
        for rule in first.precedence[:1]:
            settled.append((yield steps.precedence(self.case, rule)))
        return settled

    def _is_shown(self, passage: Focus) -> bool:
        step = self.shown.get(passage.clause)
        return bool(step and step.evidence[0].deciding == passage.deciding)

    def decide(self, basis: Basis, earlier: Sequence[Step], relevance: Mapping[Clause, float] | None = None) -> Plan:
        """The deciding step, the search for anything against it, and the conclusion."""
        drafts = self._inferences(basis, earlier)

        def revise(failure: Attempt) -> Draft | None:
            nonlocal drafts
            missed = self.case.cited([piece for check in failure.verification.checks for piece in check.found])
            if missed and (first := read_first(self.case, self.claim, {missed[0]: 1.0})):
                self.first = first
                drafts = self._inferences(self.as_asked(first.basis), earlier)
            return next(drafts, None)

        inferred = yield Revisable(next(drafts), revise)
        said: Holds = inferred.assertion
        after = [inferred]
        if relevance and self.first and said.finding != "not_addressed" and said.basis.kind != "Chinese":
            after.append((yield self._search(said, self.first, relevance)))
        yield from self.conclude(said, after)

    def conclude(self, said: Holds, after: Sequence[Step]) -> Plan:
        yield self.conclusion(said, after)

    def _inferences(self, basis: Basis, earlier: Sequence[Step]) -> Iterator[Draft]:
        """The proposer's own finding first."""
        possible = [
            one for one in _FINDINGS if one not in basis.barred and not (self.is_presence and one == "contradicted")
        ]
        for finding in sorted(possible, key=lambda finding: -basis.reading.of(finding)):
            yield Draft(
                type="inference",
                claim=wording.found(self.case, self.claim, basis.passages[0].clause, finding),
                reasoning=(self.first and self.first.gap)
                or sentence(f"read {wording.names(self.case, (one.clause for one in basis.passages))}"),
                evidence=self.evidence(basis, finding, earlier),
                depends_on=steps.numbers(earlier),
                assumptions=self._assumptions(basis, finding),
                proposed_by=basis.proposer,
                assertion=Holds(self.claim, finding, basis, self.may_be_high, turned=bool(self.denied)),
            )

    def deciding(self, basis: Basis, finding: Finding) -> Focus:
        return reason_for(self.case, self.claim, self.first, basis, finding) if self.first else basis.passages[0]

    def evidence(self, basis: Basis, finding: Finding, earlier: Sequence[Step]) -> list[Evidence]:
        case, side = self.case, side_of(finding, bool(self.denied))
        if finding == "not_addressed":
            search = case.computed("search", f"{self.extent} None settles it.", side, absence_credibility(case))
            return [search, *(one.evidence(note="near, but it does not settle the claim") for one in basis.passages)]
        deciding = self.deciding(basis, finding)
        note = f"read with {case.name_of(deciding.clause)}, which decides"
        context = [one.evidence(note=note) for one in basis.passages if one.clause is not deciding.clause]
        return [*steps.cited(case, deciding, side), *context, *steps.sums_of(earlier, side)]

    def _assumptions(self, basis: Basis, finding: Finding) -> list[str]:
        case, lead = self.case, basis.passages[0].clause
        if finding == "not_addressed":
            return ["No clause has this effect in words that the search would not recognise."] if self.denied else []
        if not self.first:
            return []
        references = case.contract_of(lead).outline.references(lead.passage)
        missing = case.missing_attachments(r.label for r in references if r.is_attachment and not r.passages)
        read = {one.clause for one in basis.passages}
        overriding = [one.passage.clause for one in self.first.related if one.overrides]
        unread = [clause for clause in overriding if clause not in read]
        # Readers side with a rule against its exception too often for their word to be enough.
        passed_over = [c for c in overriding if c in read] if self.deciding(basis, finding).clause is lead else []
        return [
            *(self.first.judgement.assumptions if not self.first.judgement.comparisons else ()),
            *(
                sentence(f"{case.name_of(one.clause)} is for another case, or gives way: {one.quoted}")
                for one in self._outweighed(basis, finding)[:1]
            ),
            *([sentence(f"nothing in {wording.names(case, passed_over)} changes this")] if passed_over else []),
            *(f"{label}, which was not supplied, does not change {lead.name}." for label in missing[:2]),
            *(
                [sentence(f"{wording.names(case, unread)} does not change this; it was too long to read with the rest")]
                if unread
                else []
            ),
            *([sentence(f"{case.name_of(lead)}, a recital, is right")] if case.is_recital(lead) else []),
        ]

    def _outweighed(self, basis: Basis, finding: Finding) -> list[Focus]:
        """Exceptions that by themselves plainly say otherwise, and that the finding does not follow."""
        found = self.first.search.found if self.first else []
        against = [one.passage for one in found if one.opposes > _SURELY_OPPOSES and one.reading.finding != finding]
        return [one for one in against if one.clause is not self.deciding(basis, finding).clause]

    def _search(self, said: Holds, first: FirstReading, relevance: Mapping[Clause, float]) -> Proposal:
        case, side = self.case, side_of(said.finding, said.turned)
        read = [one.clause for one in said.basis.passages]
        other: Finding = "contradicted" if said.finding == "supported" else "supported"
        lead = said.basis.passages[0]
        floor = max(0.6, 0.9 * first.alone[lead].reading.of(said.finding) * relevance.get(lead.clause, 1) ** 0.3)
        settled = [*read, *(rule.loser for rule in first.precedence)]
        opposed = [
            one.evidence(side_of(other, said.turned))
            for one, own in first.alone.items()
            if (one.clause not in settled or one in first.at_odds)
            and case.is_term(one.clause)
            and (own.reading.of(other) * relevance.get(one.clause, 0) ** 0.3 >= floor or one in first.at_odds)
        ]
        if opposed and not self.is_presence:
            return steps.against(case, opposed, RANKER)
        elsewhere = [one for one in first.same_act if one.condition and one.passage.clause not in read][:2]
        seen = (*settled, *(one.clause for one in first.alone))
        rest = max((score for clause, score in relevance.items() if clause not in seen), default=0)
        clues = {"lead": log_odds(relevance.get(lead.clause, 1)), "best unread": log_odds(rest)}
        decides = self.deciding(said.basis, said.finding).clause
        limiting = (score for clause, score in first.search.limiting.items() if clause is not decides)
        clues["may limit it"] = log_odds(max(limiting, default=0))
        # Any one exception refutes a sweeping claim, so one that the search misses costs most there.
        clues["sweeping"] = said.finding == "supported" and first.search.is_partial and is_sweeping(self.claim)
        text = sentence(f"no passage beyond {wording.names(case, read)} makes an exception or says otherwise")
        if len(case.clauses) == 1:
            text = "The source has no other passage that could make an exception."
        for one in elsewhere if said.finding == "contradicted" else ():
            text += " " + sentence(f"{case.name_of(one.passage.clause)} is for another case: “{one.condition[:160]}”")
        searched = NothingElse(self.claim, said.finding, seen, clues, said.turned, self._suspects(said, first))
        return steps.nothing_else(case, searched, text, self.extent, side, RANKER)

    def _suspects(self, said: Holds, first: FirstReading) -> tuple[Focus, ...]:
        """What may yet be an exception to the finding, likeliest first."""
        read, deciding = [one.clause for one in said.basis.passages], self.deciding(said.basis, said.finding)
        opposed = [one.passage for one in first.search.found if not one.is_idle]
        weighed = [deciding.clause, *(rule.loser for rule in first.precedence)]
        weighed += [one.passage.clause for one in first.related] + [one.clause for one in opposed if one.clause in read]
        return tuple(one for one in (*first.search.cleared, *opposed) if one.clause not in weighed)

    def conclusion(self, said: Holds, after: Sequence[Step]) -> Draft:
        case, finding = self.case, said.finding
        passage = self.deciding(said.basis, finding)
        source, gap = case.name_of(passage.clause), self.first.gap if self.first else ""
        restated = self.shown.get(passage.clause)
        reason = (
            restated.claim
            if restated and restated.proposed_by == PROVISIONS and self._is_shown(passage)
            else sentence(f"{source} says: {passage.quoted}")
        )
        if finding == "not_addressed":
            lacks = self.denied[1] if self.denied else "this"
            opening = "Yes. " if self.denied else "No such clause. " if self.is_presence else "Not addressed. "
            text = f"{opening}{gap or f'No passage was found on {lacks}.'} The nearest is {source}."
        else:
            compared = [
                c
                for c in (self.first.judgement.comparisons if self.first else ())
                if c.holds is False and finding == "contradicted"
            ]
            worked = [sentence(str(one)) for one in (*said.basis.worked[:1], *compared[:1])]
            is_yes = (finding == "supported") != said.turned
            text = " ".join(filter(None, ["Yes." if is_yes else "No.", reason, *worked, gap]))
        if self.denied:
            finding = "contradicted" if finding == "supported" else "supported"
        return steps.conclusion(
            case, finding, text, after, asks=wording.asks(self.denied[0] if self.denied else self.claim)
        )
