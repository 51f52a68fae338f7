"""One chain over both sources: read the commitment, measure it, pick the tier, apply the cap, work out the sum."""

import heapq
import re
from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

from verify_tui.chain import CannotDraft, Job, Plan, PlannedDrafter, Proposal, refuse
from verify_tui.contracts.case import Case
from verify_tui.contracts.coverage import listed
from verify_tui.contracts.plans.wording import asks as form_of
from verify_tui.contracts.plans.wording import sentence
from verify_tui.contracts.text.words import keywords
from verify_tui.contracts.verify import ContractGrounds
from verify_tui.contracts.witnesses import CODE, PLAN
from verify_tui.incidents.language.typed_rules import as_translation
from verify_tui.incidents.rules import evaluate, parse_rule
from verify_tui.incidents.verify.coverage import reservations
from verify_tui.incidents.verify.grounds import TraceGrounds
from verify_tui.incidents.verify.rule_steps import Compared, Measured
from verify_tui.schema import Draft, Evidence, Side, Step

from ..sorting import ABOUT_MEETING
from .asked import Sum, agreed, answered, is_of_another_kind
from .checks import Adds, Falls, LevelGrounds, Reads, Settles, value_of
from .commitments import CREDIT, NOT_TRAFFIC, RELIABILITY, SPEED, Commitment, commitments_in, unplaced
from .credits import OF_LEVELS, Credits, Tier, credits_in, marks_in, named_in
from .reckoning import Earned, applies, earned_by, reckoned, the_fee
from .traffic import Traffic, of_the_customer, rivals_of, rule_for, traffic_for
from .wording import Figure, Line, lines_of

MAX_COMMITMENTS = 5  # each takes a step
_APART = 3  # so many are each read in a step of their own
_CITED = 2
_SAME_SUBJECT = 3  # words in common
_SERVER_ERRORS = re.compile(r"(?i)\b[45]xx\b|server(?:-side)? (?:error|fault)|\bHTTP 5\d\d")
_NO_NAME = re.compile(r"\b(?:requests|calls|all|other than|GET|POST|PUT|PATCH|DELETE)\b")
_OF_A_DEBT = re.compile(r"(?i)\b(?:ow(?:e[sd]?|ing)|back|KPIs?|undertaking)\b")
_OF_MONEY = re.compile(r"(?i)dollars?|euros?|pounds?|money|amount|[$€£]")
_EXCLUDES = re.compile(r"(?i)\bexclu(?:de|sion)\w*|\b(?:not|no)\b[^.]{0,30}\b(?:count|appl)\w+|maintenance|disregard")
_EXCUSES = re.compile(r"(?i)maintenance|caused by|force majeure|attributable|result(?:s|ing)? from|outside")


def has_levels(case: Case, claim: str) -> bool:
    """Whether the contract has service levels, and the claim has a word for one or for what is owed."""
    is_worded_so = any(words.search(claim) for words in (SPEED, RELIABILITY, CREDIT, OF_LEVELS, _OF_A_DEBT))
    return is_worded_so and bool(commitments_in(lines_of(case)))


def check_level(claim: str, asks: str, case: Case, traces: TraceGrounds | None) -> Job:
    if not traces:
        why = "The contract says what was promised, and not what was delivered. Supply a trace export as well."
        return Job(claim, [PlannedDrafter(claim, refuse(why))], ContractGrounds(case))
    return Job(claim, [PlannedDrafter(claim, _Level(claim, asks, case, traces).plan())], LevelGrounds(case, traces))


@dataclass(frozen=True)
class _Result:
    commitment: Commitment
    traffic: Traffic
    step: Step
    doubts: tuple[str, ...]
    rivals: Mapping[str, Decimal]  # what other traffic, which may be meant, would give

    @property
    def value(self) -> Decimal:
        return value_of(self.step.assertion, self.commitment.limit)

    @property
    def is_met(self) -> bool:
        return self.commitment.limit.admits(self.value)

    def upsets(self, tiers: Sequence[Tier]) -> list[str]:
        def outcome(value: Decimal) -> object:
            is_met = self.commitment.limit.admits(value)
            return is_met or [applies(one, self.commitment, value) and (value if one.step else 1) for one in tiers]

        return [words for words, value in self.rivals.items() if outcome(value) != outcome(self.value)]

    @property
    def shown(self) -> Figure:
        places = Decimal("0.1" if self.commitment.limit.kind == "time" else "0.001")
        return replace(self.commitment.limit, value=Decimal(f"{self.value.quantize(places).normalize():f}"))


@dataclass
class _Level:
    claim: str
    asks: str
    case: Case
    traces: TraceGrounds

    @cached_property
    def lines(self) -> list[Line]:
        return lines_of(self.case)

    def plan(self) -> Plan:
        every = commitments_in(self.lines)
        chosen = self._chosen(every)
        asks = agreed(self.claim, self.asks)
        steps: list[Step] = []
        results: list[_Result] = []
        for group in [[one] for one in chosen] if len(chosen) <= _APART else [chosen]:
            steps.append(read := (yield self._commitments(group)))
            for commitment in group:
                results.append((yield from self._measure(commitment, read)))
                steps.append(results[-1].step)
        owed, doubts = None, [text for result in results for text in result.doubts]
        if not marks_in(self.claim) and not any(
            one.name and one.name.casefold() in self.claim.casefold() for one in chosen
        ):
            giving = {tier.line for own in credits_in(self.lines, every).tiers.values() for tier in own}
            others = [line for line in unplaced(self.lines, every) if line not in giving]
            others = [line for line in others if not is_of_another_kind(self.claim, line.text)]
            doubts += [
                f"{self._name(line).capitalize()} may be a commitment too, and code could not read it."
                for line in others[:1]
            ]
        credits = credits_in(self.lines, every) if asks not in ABOUT_MEETING else None
        for result in results:
            tiers = credits.tiers[result.commitment] if credits else []
            doubts += [f"The outcome differs if the commitment is about {words}." for words in result.upsets(tiers)[:1]]
        if credits:
            owed = yield from self._credit(results, credits, len(chosen) == len(every), steps)
            missed = [one.commitment for one in results if not one.is_met]
            unread = credits.unread_on(missed)[:1] if missed else []
            doubts += [f"Code could not place the figures in {self._name(line)}." for line in unread]
            if owed.is_owed and not owed.amount and _OF_MONEY.search(self.claim):
                doubts.append("No single monthly fee was found, so the amount is not known.")
        yield self._conclusion(asks, results, owed, steps, doubts)

    def _name(self, line: Line) -> str:
        return self.case.name_of(line.passage.clause)

    def _other_subject(self, every: Sequence[Commitment]) -> Line | None:
        """A term that shares more words with the claim than any commitment or credit does, such as one on notice."""
        parties = " ".join(f"{one.name} {one.label}" for own in self.case.contracts for one in own.parties)
        words, promised = keywords(self.claim) - keywords(parties), {one.line.passage for one in every}

        def is_of_a_level(line: Line) -> bool:
            is_worded_so = any(own.search(line.text) for own in (SPEED, RELIABILITY, OF_LEVELS))
            return bool(line.figures or line.passage in promised or is_worded_so)

        best = max(self.lines, key=lambda line: (len(words & keywords(line.text)), is_of_a_level(line)))
        return best if len(words & keywords(best.text)) >= _SAME_SUBJECT and not is_of_a_level(best) else None

    def _chosen(self, every: Sequence[Commitment]) -> list[Commitment]:
        """Those that the claim names, or else all."""
        can_do = "Traces can measure a commitment on latency, errors or availability."
        if not every or NOT_TRAFFIC.search(self.claim):
            raise CannotDraft(f"No such commitment that the traces could measure was found in the contract. {can_do}")
        if other := self._other_subject(every):
            raise CannotDraft(f"It seems to be about {self._name(other)}, which traces cannot show. {can_do}")
        marks = marks_in(self.claim)
        tiers = credits_in(self.lines, every).tiers if marks else {}
        giving = {one: {tier.line.passage.clause.passage.label for tier in own} for one, own in tiers.items()}
        numbered = [one for one in every if marks & (one.marks | giving.get(one, set()))]
        if marks and not numbered:
            raise CannotDraft(f"Code could not read {listed(sorted(marks))} as a commitment. {can_do}")
        every = numbered or every
        kinds = [is_speed for is_speed, words in ((True, SPEED), (False, RELIABILITY)) if words.search(self.claim)]
        by_name = [one for one in every if one.name and one.name.casefold() in self.claim.casefold()]
        fitting = by_name or [one for one in every if not kinds or one.is_of_speed in kinds]
        if not fitting:
            found = listed([f"{one.measure} ({self._name(one.line)})" for one in every])
            raise CannotDraft(f"The contract has no such commitment. Supply a claim about its {found}.")
        scopes = [_NO_NAME.sub("", traffic_for(one, self.lines, self.traces.exports[0]).words) for one in fitting]
        is_of_all = len(kinds) > 1 or len(by_name) > 1 or re.search(r"(?i)\b(?:all|any|total|every|both)\b", self.claim)
        chosen = fitting if is_of_all else named_in(self.claim, fitting, scopes) or fitting
        if len(chosen) > MAX_COMMITMENTS:
            raise CannotDraft(f"The contract has {len(chosen)} commitments. Supply a claim that names one.")
        return chosen

    def _commitments(self, group: Sequence[Commitment]) -> Draft:
        said = (f"under {self._name(one.line)}, {one.statement[0].lower()}{one.statement[1:]}" for one in group)
        return Draft(
            type="observation",
            claim=" ".join(map(sentence, said)),
            evidence=_quotes([one.line for one in group]),
            proposed_by=CODE,
            assertion=Reads(tuple((one.line, one.statement) for one in group)),
        )

    def _measure(self, commitment: Commitment, read: Step) -> Generator[Proposal, Step, _Result]:
        export = self.traces.exports[0]
        names = [party.name for contract in self.case.contracts for party in contract.parties]
        traffic = of_the_customer(traffic_for(commitment, self.lines, export), names, export)
        says_which = any(_SERVER_ERRORS.search(line.text) for line in self.lines)
        text, other = (rule_for(commitment, traffic, counts) for counts in (not says_which, False))
        rule = parse_rule(text)
        index = export.index_for(rule)
        words = {"success": f"{traffic.words} that did not fail", "errors": f"{traffic.words} that failed"}
        words["within"] = f"{traffic.words} answered within {commitment.detail} ms"
        translation = replace(as_translation(text, rule, index), about=words.get(commitment.metric, traffic.words))
        result = evaluate(rule, index)
        if traffic.is_absent or result.holds is None:
            raise CannotDraft(
                f"{export.label} has no {traffic.words}. Supply the traffic that {self._name(commitment.line)} covers."
            )
        assumptions, doubts = reservations(
            export, Compared(figures=(result.holds,), translation=translation), result.figures
        )
        cited = heapq.nlargest(
            _CITED, (index.spans[row] for row in result.witnesses[:10_000]), key=lambda s: s.duration_ns
        )
        draft = self.traces.measure(
            Measured(figures=(result.figures,), translation=translation), f"The rule: {text}.", cited
        )
        assumed = [*filter(None, [traffic.assumption]), *assumptions]
        if other != text and evaluate(parse_rule(other), index).figures != result.figures:
            assumed.append("A 4xx answer with an error behind it counts as a failure.")
        step = yield draft.but(depends_on=[read.number], assumptions=assumed)
        rivals = {}
        for rival in rivals_of(traffic, commitment, export):
            own = parse_rule(rule_for(commitment, rival, not says_which))
            if (found := evaluate(own, export.index_for(own))).holds is not None:
                rivals[rival.words] = value_of(
                    Measured(figures=(found.figures,), translation=translation), commitment.limit
                )
        return _Result(commitment, traffic, step, (*doubts, *filter(None, [traffic.doubt])), rivals)

    def _credit(
        self, results: Sequence[_Result], credits: Credits, is_whole: bool, steps: list[Step]
    ) -> Generator[Proposal, Step, Sum]:
        missed = [one for one in results if not one.is_met]
        if not missed:
            return Sum(None, None)
        earned = [earned_by(one.commitment, one.value, credits.tiers[one.commitment]) for one in missed]
        steps.append((yield self._tiers(missed, earned)))
        owed, working = reckoned(earned, credits, is_whole)
        fee, caps = the_fee(credits), credits.caps
        is_of_the_fee = any(one.kind == "percentage" for one in (*owed.tiers, *(cap for _, cap in caps)))
        stated = [(line, f"Credits for a month are limited to {_of_the_fee(cap)}.") for line, cap in caps]
        if fee and is_of_the_fee:
            stated.insert(0, (fee.line, f"The fee is {fee.amount} a {'year' if fee.months > 1 else 'month'}."))
        terms = " ".join(f"{said[:-1]} ({self._name(line)})." for line, said in stated)
        if stated:
            evidence, reads = _quotes([line for line, _ in stated]), Reads(tuple(stated))
            steps.append(
                (yield Draft(type="observation", claim=terms, evidence=evidence, proposed_by=CODE, assertion=reads))
            )
        capped = ("The cap applies, so the" if owed.is_capped else "That is under the cap, so the") if caps else "The"
        text = " ".join([*(f"{line}." for line in working), f"{capped} credit is {owed}."])
        adding = Draft(
            type="calculation",
            claim=text,
            reasoning="Code worked in exact decimals.",
            evidence=[self.case.computed("calculation", text)],
            depends_on=[step.number for step in steps[-1 - bool(stated) :]],
            assumptions=["The credits for different commitments are added together."] * (len(earned) > 1),
            proposed_by=CODE,
            assertion=Adds(tuple(working), str(owed), tuple(cap for line, cap in caps if not line.figures)),
        )
        steps.append((yield adding))
        return owed

    def _tiers(self, missed: Sequence[_Result], earned: Sequence[Earned]) -> Draft:
        told, limits, statements = [], [], []
        for result, one in zip(missed, earned, strict=True):
            tier, own = one.tier, result.commitment.limit
            gives = _of_the_fee(tier.credit) + (f" for each {tier.step} of shortfall" if tier.step else "")
            times = f", which is {one.times} of them" if tier.step else ""
            told.append(f"{result.shown} misses {own}{times}. For that, {self._name(tier.line)} gives {gives}.")
            limits.append((one.measured, tuple(x for x in tier.limits if x.kind == own.kind and not tier.by_margin)))
            statements.append((tier.line, f"There is a case in which a credit of {tier.credit} is given."))
        return Draft(
            type="inference",
            claim=" ".join(told),
            evidence=_quotes([one.tier.line for one in earned]),
            depends_on=[result.step.number for result in missed],
            proposed_by=CODE,
            assertion=Falls(tuple(limits), tuple(statements)),
        )

    def _conclusion(
        self, asks: str, results: Sequence[_Result], owed: Sum | None, steps: Sequence[Step], doubts: list[str]
    ) -> Draft:
        finding, answer = answered(self.claim, asks, {one.commitment: one.is_met for one in results}, owed)
        shown = [one for one in results if not one.is_met] or results
        told = [
            f"The {one.commitment.measure} of {one.traffic.words} was {one.shown}, and "
            f"{self._name(one.commitment.line)}"
            f" requires {one.commitment.bound}."
            for one in shown
        ]
        told += [f"The credit is {owed}." if owed.is_owed else "No credit is owed."] if owed else []
        told += ["That does not settle the claim's own figure."] * (finding == "undecided")
        opening = [] if answer or finding == "undecided" else ["Yes." if finding == "supported" else "No."]
        side: Side = "pass" if finding == "supported" else "fail" if finding == "contradicted" else "neutral"
        deciding = [one.commitment.line.passage.evidence() for one in shown] + [
            p for one in shown for p in one.step.evidence
        ]
        deciding += [piece for step in steps if isinstance(step.assertion, Falls | Adds) for piece in step.evidence]
        excusing = dict.fromkeys(
            self._name(line)
            for line in self.lines
            if _EXCUSES.search(line.text) and _EXCLUDES.search(f"{line.heading} {line.lead_in} {line.text}")
        )
        assumptions = [f"{self.traces.exports[0].label} stands for the whole period that the contract measures."]
        if excusing and not all(one.is_met for one in results):
            assumptions.append(f"No exclusion in {listed(list(excusing))} applies.")
        outcomes = tuple((one.step.assertion, one.commitment.limit, one.is_met) for one in results)
        return Draft(
            type="conclusion",
            claim=" ".join([*opening, *told]),
            evidence=[piece if piece.note else piece.but(supports=side) for piece in deciding],
            depends_on=[step.number for step in steps],
            assumptions=assumptions,
            finding=finding,
            answer=answer,
            asks="value" if answer else "yes_no" if form_of(self.claim) != "claim" else "claim",
            belief=min(step.own_confidence for step in steps),
            proposed_by=PLAN,
            assertion=Settles(outcomes, str(owed or ""), tuple(doubts)),
        )


def _of_the_fee(credit: Figure) -> str:
    return f"{credit} of the fee" if credit.kind == "percentage" else str(credit)


def _quotes(lines: Sequence[Line]) -> list[Evidence]:
    own = [line.passage.evidence() for line in lines]
    defining = (one.evidence(note="defines a term") for line in lines for one in line.definitions)
    return own + [piece for piece in {p.ref: p for p in defining}.values() if all(piece.ref != one.ref for one in own)]
