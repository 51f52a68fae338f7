"""The ranker's and the checker's reading of a claim: the likeliest clauses alone, and then the best in its context."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from verify_tui.inference.calibration import Signals, logs
from verify_tui.schema import Finding

from ..case import Case
from ..source.cells import row_for
from ..source.names import strangers
from ..source.precedence import Precedence
from ..text.clauses import Clause
from ..text.words import keywords
from ..values.comparison import same
from ..values.quantities import find_quantities
from . import CHECKER, CODE
from .basis import Basis
from .context import Related, cross_referenced, narrowing_definitions
from .contrasts import as_a_rule
from .exceptions import Search, search_exceptions
from .excerpts import Focus, excerpt, focus, refocus
from .judge import equal_in, judge
from .judgement import Judgement
from .same_act import SameAct, on_the_same_act
from .workings import rivals_of

_MOST_READ = 3
_MOST_OPPOSED = 2
_CONTEXT_CHARACTERS = 1_450
_BEARS = 0.2
_RELEVANCE_COUNTS = 0.5
_SIDES: tuple[Finding, ...] = ("supported", "contradicted")


@dataclass(frozen=True)
class FirstReading:
    basis: Basis
    judgement: Judgement  # of the passages together
    alone: Mapping[Focus, Judgement]
    says: Mapping[Finding, Mapping[Focus, float]]  # how strongly each passage by itself gives a finding
    related: list[Related]  # to the lead
    precedence: list[Precedence]
    at_odds: list[Focus]  # they repeat the lead with another figure, and nothing says which prevails
    same_act: list[SameAct]
    search: Search  # for exceptions
    gap: str  # why code rules a finding out


def read_first(case: Case, claim: str, relevance: Mapping[Clause, float]) -> FirstReading | None:
    """None if no likely clause can be read against the claim."""
    worded = case.worded_for(claim, case.named_in(claim)[0])
    rows = {row: sentence for contract in case.named_in(claim) for row, sentence in row_for(claim, contract)}
    alone = _read_alone(case, claim, worded, relevance, rows)
    if not alone:
        return None
    precedence = _settled(case, claim, alone, relevance)
    standing = {one: own for one, own in alone.items() if all(one.clause is not rule.loser for rule in precedence)}

    def weight(passage: Focus, finding: Finding) -> float:
        return float(alone[passage].reading.of(finding) * relevance[passage.clause] ** _RELEVANCE_COUNTS)

    def rank(one: Focus) -> float:
        said = max(
            weight(one, "supported"),
            0.8 * weight(one, "contradicted"),
            relevance[one.clause] / 2,
        )
        return said * (0.25 if case.is_recital(one.clause) else 1)

    lead = max(standing or alone, key=rank)
    same_act = on_the_same_act(case, worded, relevance) if not alone[lead].by_code else []
    deciding = [one.passage for one in same_act if one.finding]
    is_open = alone[lead].addressed < 0.5 and not precedence and all(one.clause is not lead.clause for one in deciding)
    if deciding and is_open and (own := judge(case, claim, deciding[:1])):
        lead, relevance = deciding[0], {**relevance, deciding[0].clause: max(relevance.values())}
        alone = standing = {one: read for one, read in alone.items() if one.clause is not lead.clause} | {lead: own}
    losers = [rule.loser for rule in precedence]
    related = [one for one in cross_referenced(case, worded, lead) if one.passage.clause not in losers]
    search = search_exceptions(case, lead, claim, alone[lead].reading.finding)
    opposed = [one for one in search.found if one.passage.clause not in losers][:_MOST_OPPOSED]
    group = case.group_of(lead.clause)  # a candidate from an unrelated contract must not be mixed in
    others = [
        one
        for one in standing
        if relevance[one.clause] > _BEARS and case.group_of(one.clause) == group and not case.is_recital(one.clause)
    ]
    sure, unsure = ([one.passage for one in related if one.overrides is wanted] for wanted in (True, False))
    defining = narrowing_definitions(case, worded, lead)
    passages = _fitting(case, claim, [lead, *sure, *defining, *(one.passage for one in opposed), *others, *unsure])
    given = tuple(rows[one.clause] for one in passages if one.clause in rows)
    # A sentence in which the checker saw nothing would only lend it figures to go wrong with.
    idle = [one.passage for one in opposed if one.is_idle and one.passage.clause not in (o.clause for o in others)]
    together = judge(case, claim, [one for one in passages if one not in idle], given) or alone[lead]
    if together.comparisons:
        passages = [one for one in passages if one not in idle or not find_quantities(one.sentence)]
    # A figure that is merely repeated shows little. One that code worked out is hardly met by chance.
    worked = [one.result for one in together.derivations]
    decisive = [
        one.holds
        for one in together.comparisons
        if one.holds is False or one.bound.operator != "=" or any(same(one.actual, result) for result in worked)
    ]
    by_figures = [bool(decisive) and all(decisive), not all(decisive)]
    bearing = math.log(relevance[lead.clause] + 0.01)
    signals: Signals = {
        # Code's guess at what lies past a limit is weaker than a plain reading, so it has a weight of its own.
        "alone": logs(alone[lead].reading) if not together.tested else (0, 0, 0),
        "together": logs(together.reading) if not together.tested else (0, 0, 0),
        "as a case": logs(together.reading) if together.tested else (0, 0, 0),
        "relevance": (bearing, bearing, 0),
        "rivals": [*(max((weight(one, side) for one in standing if one is not lead), default=0) for side in _SIDES), 0],
        "figures": [*by_figures[:: -1 if together.is_turned else 1], 0],
    }
    barred, gap = _ruled_out(case, claim, lead, related, precedence, together, alone[lead])
    is_settled = precedence or sure
    at_odds = [one for one in others if not is_settled and _restates_otherwise(claim, lead, one, alone)]
    proposer, kind = (CODE, "Chinese") if together.by_code else (CHECKER, "statement")
    basis = Basis(tuple(passages), proposer, together.reading, kind, signals, together.derivations, given, barred)
    if not together.is_turned:
        basis = replace(basis, compared=together.comparisons, tested=together.tested)
    says = {side: {one: weight(one, side) for one in standing} for side in _SIDES}
    for one in opposed:
        for side, share in one.weights.items():
            says[side][one.passage] = share * one.relevance**_RELEVANCE_COUNTS
    return FirstReading(basis, together, alone, says, related, precedence, at_odds, same_act, search, gap)


def _read_alone(
    case: Case, claim: str, worded: str, relevance: Mapping[Clause, float], rows: Mapping[Clause, str]
) -> dict[Focus, Judgement]:
    best = max(relevance.values(), default=0)
    likely = [clause for rank, (clause, score) in enumerate(relevance.items()) if rank < 2 or score > best / 25]
    passages = [focus(case.models, worded, clause) for clause in likely[:_MOST_READ]]
    passages[:1] = [refocus(case.models, worded, one, _SIDES) for one in passages[:1]]
    judged = ((one, judge(case, claim, [one], [rows[one.clause]] if one.clause in rows else [])) for one in passages)
    return {passage: judgement for passage, judgement in judged if judgement}


def _settled(
    case: Case, claim: str, alone: Mapping[Focus, Judgement], relevance: Mapping[Clause, float]
) -> list[Precedence]:
    """The conflicts between the clauses read that an order of precedence settles."""
    yes, no = ([one.clause for one, own in alone.items() if own.reading.finding == side] for side in _SIDES)
    # A clause on the same subject with another figure conflicts too, although it puts the rule in other words.
    no += [
        one.clause
        for one in alone
        if relevance[one.clause] > 0.5 and one.clause not in yes
        for figure in find_quantities(claim)
        if rivals_of(figure, claim, one.sentence) and not equal_in(one.clause.body, figure)
    ]
    return [rule for first in yes for second in dict.fromkeys(no) if (rule := case.prevailing(first, second))]


def _restates_otherwise(claim: str, lead: Focus, other: Focus, alone: Mapping[Focus, Judgement]) -> bool:
    """An exception brings words of its own for the case that it covers. A mere conflict brings none."""
    if {alone[lead].reading.finding, alone[other].reading.finding} != set(_SIDES) or "\t" in other.clause.quote:
        return False
    figures = [find_quantities(one.sentence) for one in (lead, other)]
    ours, theirs = (
        keywords(one.sentence) - keywords(" ".join(figure.text for figure in own))
        for one, own in zip((lead, other), figures, strict=True)
    )
    return all(figures) and bool(find_quantities(claim)) and len(ours ^ theirs) <= 1


def _fitting(case: Case, claim: str, wanted: list[Focus]) -> list[Focus]:
    chosen = wanted[:1]
    for passage in wanted[1:]:
        is_new = all(passage.clause is not one.clause for one in chosen)
        if is_new and len(excerpt(case, claim, [*chosen, passage])) <= _CONTEXT_CHARACTERS:
            chosen.append(passage)
    return chosen


def _ruled_out(
    case: Case,
    claim: str,
    lead: Focus,
    related: list[Related],
    precedence: list[Precedence],
    together: Judgement,
    alone: Judgement,
) -> tuple[dict[Finding, Finding], str]:
    """The findings that no model's reading can make right, and why."""
    neither: dict[Finding, Finding] = {"supported": "not_addressed", "contradicted": "not_addressed"}
    if unknown := strangers(claim, case.contracts):
        return neither, f"The source never mentions {', '.join(unknown)}."
    if case.is_recital(lead.clause) and not together.comparisons:
        return neither, "Only a recital speaks of it, and a recital is not a term."
    deleted = [old.text for old in case.replaced_by(lead.clause) if case.changes[old].kind == "deleted"]
    if any(old and old.finding == "supported" for old in case.models.read([(text, claim) for text in deleted])):
        return {"supported": "contradicted", "not_addressed": "contradicted"}, "The clause that said so was deleted."
    if together.is_incomparable:
        return neither, together.gap
    if together.gap and alone.gap:  # a value or a place is missing, and no model's "no" replaces the arithmetic
        is_refuted = together.reading.contradicted == 1
        return {"supported": "contradicted" if is_refuted else "not_addressed"}, together.gap
    if overridden := [rule for rule in precedence if rule.winner is lead.clause and alone.reading.supported < 0.5]:
        # What said so is overridden, so the contract is not merely silent.
        return {"not_addressed": "contradicted"}, f"It prevails over {case.name_of(overridden[0].loser)}."
    exception = next((one.passage for one in related if one.overrides), None)
    is_overridden = exception and re.search(r"(?i)notwithstanding|despite|not apply", exception.clause.body)
    rule = as_a_rule(claim, "" if is_overridden else lead.sentence) if exception else None
    if exception and rule and (general := judge(case, rule, [lead])) and general.reading.supported > 0.6:
        turned: dict[Finding, Finding] = {"supported": "contradicted", "not_addressed": "contradicted"}
        return turned, f"The claim allows no exception, and {case.name_of(exception.clause)} makes one."
    return {}, ""
