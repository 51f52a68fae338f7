"""The steps that several plans share."""

import re
from collections.abc import Generator, Iterator, Sequence

from verify_tui.chain import BELOW_HIGH, Plan, Proposal, Revisable
from verify_tui.inference.calibration import log_odds
from verify_tui.schema import Attempt, Draft, Evidence, Finding, Side, Step

from ..assertions import Calculates, Follows, IsParty, NothingElse, Quotes, Says, Unread
from ..case import Case
from ..source.names import speaks_of_us
from ..source.parties import name_pattern
from ..source.precedence import Precedence
from ..text.clauses import Clause
from ..values.comparison import Comparison
from ..values.derivation import Derivation
from ..witnesses import CODE, PLAN, PROVISIONS, RANKER
from ..witnesses.excerpts import Focus, focus_at
from ..witnesses.provisions import MODALS, Provision, provisions_in
from . import wording
from .wording import sentence

Steps = Generator[Proposal, Step, list[Step]]  # part of a plan; it returns its settled steps

_PLAINLY = 0.85  # a restatement that is less likely than this gives way to the source's own words


def numbers(steps: Sequence[Step]) -> list[int]:
    return sorted({step.number for step in steps})


def cited(case: Case, passage: Focus, supports: Side = "neutral") -> list[Evidence]:
    """A passage, with any text that it replaced and any clause that says how to read it."""
    replaced = f"replaced by {case.name_of(passage.clause)}"
    return [
        passage.evidence(supports),
        *(old.evidence(note=replaced) for old in case.replaced_by(passage.clause)),
        *(
            rule.evidence(note="says how to read it")
            for rule in case.conventions([passage.clause])
            if rule is not passage.clause
        ),
    ]


def who_we_are(case: Case, claim: str, always: bool = False) -> Steps:
    contract = case.named_in(claim)[0]
    ours = case.ours(contract) if always or speaks_of_us(claim) else None
    if not ours or ours not in contract.parties:
        return []
    # A party whose full name could not be read goes by the label, which stands further on.
    named = re.compile(name_pattern(ours.name), re.IGNORECASE).search(contract.document.text, ours.start)
    clauses = contract.clauses_between(*(named.span() if named else (ours.start, ours.start + 1)))
    who = wording.called(ours) + (f", {ours.name}" if ours.name != ours.label else "")
    step = yield Draft(
        type="observation",
        claim=sentence(f"we are {who}"),
        reasoning=f"Our names are {', '.join(case.our_names)}.",
        evidence=[focus_at(clause, ours.name).evidence() for clause in clauses],
        proposed_by=CODE,
        assertion=IsParty(ours.name, ours.label),
    )
    return [step]


def quotation(case: Case, passage: Focus, relation: str = "says", proposed_by: str = RANKER) -> Draft:
    return Draft(
        type="observation",
        claim=sentence(f"{case.name_of(passage.clause)} {relation}: {passage.quoted}"),
        evidence=cited(case, passage),
        proposed_by=proposed_by,
        assertion=Quotes((passage.gist,)),
    )


def restatement(case: Case, passage: Focus, stated: Provision) -> Draft | None:
    said, plain = (wording.provision(case, passage.clause, stated, marks) for marks in ("“”", ""))
    if not (said and plain) or case.replaced_by(passage.clause):
        return None
    return Draft(
        type="observation",
        claim=sentence(f"under {case.name_of(passage.clause)}, {said}"),
        evidence=cited(case, passage),
        proposed_by=PROVISIONS,
        assertion=Says(sentence(plain), (passage,), "provision", {"certainty": log_odds(stated.certainty)}, _PLAINLY),
    )


def observation(case: Case, claim: str, passage: Focus) -> Iterator[Draft]:
    """Who must or may do what, where the passage says that simply, and otherwise its own words."""
    start = passage.sentence.find(passage.gist)
    inside = [
        one
        for one in provisions_in(case.models, passage.sentence)
        if start <= one.action.start < start + len(passage.gist)
    ]
    told = [f"{one.party.text if one.party else ''} {MODALS[one.kind]} {one.action.text}" for one in inside]
    scores = case.models.rank(claim, told) if len(inside) > 1 else [1.0]
    if inside and (draft := restatement(case, passage, inside[scores.index(max(scores))])):
        yield draft
    yield quotation(case, passage)


def precedence(case: Case, rule: Precedence) -> Draft:
    passage = focus_at(rule.rule, rule.words)
    outcome = f"{case.name_of(rule.winner)} prevails over {case.name_of(rule.loser)}"
    return Draft(
        type="observation",
        claim=sentence(f"{outcome}, as {case.name_of(rule.rule)} says: {passage.quoted}"),
        evidence=[passage.evidence(), rule.loser.evidence(note=f"overridden by {case.name_of(rule.winner)}")],
        proposed_by=CODE,
        assertion=Quotes((passage.gist,), says_more=True),
    )


def calculation(
    case: Case,
    derivations: Sequence[Derivation],
    comparisons: Sequence[Comparison],
    clauses: Sequence[Clause],
    after: Sequence[Step],
) -> Steps:
    if not derivations and not comparisons:
        return []
    sources = dict.fromkeys([*clauses, *(source for derivation in derivations for source in derivation.sources)])
    lines = [*map(str, derivations), *map(str, comparisons)]
    assumptions = [text for d in derivations for text in d.assumptions] + [c.assumption for c in comparisons]
    step = yield Draft(
        type="calculation",
        claim=" ".join(map(sentence, lines)),
        reasoning="Code read these values from the text and worked in exact decimals.",
        evidence=[*(case.computed("calculation", line) for line in lines), *(c.evidence() for c in sources)],
        depends_on=numbers(after),
        assumptions=list(dict.fromkeys(filter(None, assumptions))),
        proposed_by=CODE,
        assertion=Calculates(tuple(derivations), tuple(comparisons)),
    )
    return [step]


def sums_of(steps: Sequence[Step], supports: Side) -> list[Evidence]:
    """The calculations among these steps, now that it is known which side they take."""
    return [piece.but(supports=supports) for step in steps for piece in step.evidence if piece.type == "calculation"]


def nothing_else(case: Case, said: NothingElse, text: str, extent: str, supports: Side, proposed_by: str) -> Revisable:
    """`extent` says how much was read, and by what means."""

    def revise(failure: Attempt) -> Draft | None:
        found = [piece for check in failure.verification.checks for piece in check.found]
        return against(case, found, proposed_by) if found else None

    search = case.computed("search", f"{extent} {text}", supports)
    nearest = [one.evidence(note="the nearest to an exception") for one in said.suspects[:1]]
    draft = Draft(
        type="observation",
        claim=text,
        reasoning=extent,
        evidence=[search, *nearest],
        proposed_by=proposed_by,
        assertion=said,
    )
    return Revisable(draft, revise)


def against(case: Case, evidence: Sequence[Evidence], proposed_by: str) -> Draft:
    source = wording.names(case, case.cited(evidence))
    return Draft(
        type="observation",
        claim=sentence(
            f"{source} may point the other way, and nothing settles which prevails: “{evidence[0].deciding}”"
        ),
        # A text search tests that the words are there, and not that they are an exception.
        evidence=[piece.but(credibility=min(piece.credibility, BELOW_HIGH)) for piece in evidence],
        proposed_by=proposed_by,
        assertion=Quotes((evidence[0].deciding,)),
    )


def conclusion(case: Case, finding: Finding, text: str, after: Sequence[Step], **rest: object) -> Draft:
    """The drafter believes it as far as it believes the weakest step beneath it."""
    quoted = case.cited([piece for step in after for piece in step.evidence])
    draft = Draft(
        type="conclusion",
        claim=sentence(text),
        depends_on=numbers(after),
        finding=finding,
        belief=min(step.own_confidence for step in after),
        proposed_by=PLAN,
        assertion=Follows(),
    ).but(**rest)
    return draft.but(assumptions=[*draft.assumptions, *case.not_yet_in_force(quoted)])


def unreadable(case: Case, nearest: Sequence[Clause]) -> Plan:
    why = "The models read English only, and code could not match the claim to the text."
    case.note(why)
    passage = focus_at(nearest[0] if nearest else case.clauses[0], "")
    step = yield quotation(case, passage, "is the nearest in its words, and says", CODE)
    yield conclusion(case, "undecided", f"The claim could not be decided. {why}", [step], belief=0, assertion=Unread())
