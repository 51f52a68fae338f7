"""Whether a clause favours one side: each side's rights and burdens, the exposure, and what is left open."""

import re
from collections.abc import Sequence

from verify_tui.chain import CannotDraft, Plan
from verify_tui.schema import Finding

from ..assertions import Judges
from ..case import Case
from ..coverage import side_of
from ..source.names import mentions, speaks_of_us
from ..source.parties import Party
from ..text.clauses import Clause
from ..text.words import keywords
from ..values.law_claims import LawClaim
from ..witnesses import PROVISIONS
from ..witnesses.excerpts import Focus, focus_at, sentences_of
from ..witnesses.provisions import Provision, provisions_in
from ..witnesses.requests import Request
from ..witnesses.retrieval import retrieve
from . import lists, steps, wording
from .law import Places

_WEIGHTS = {"right": 1, "no_duty": 1, "duty": -1, "prohibition": -1, "no_right": -1}
_AFFECTS = r"\b(?:for|to|towards?|against|favou?r(?:s|ing)?(?: of)?|benefits?|protects?) "
_MOST_SHOWN = 5
_CLEAR = 3  # counting terms is rough: it settles a clear case, and leaves a close one open


def our_side(case: Case, claim: str, needed: bool = True) -> Party:
    """The party for whom the question is asked. A name may also just say which contract or clause is meant."""
    contract = case.named_in(claim)[0]
    if (
        len(contract.parties) < 2
        or len({case.group_of(one.clauses[0])[0] for one in case.named_in(claim) if one.clauses}) > 1
    ):
        raise CannotDraft("Two sides of one contract could not be told apart. Ask about one party's duty or right.")
    named = mentions(claim, contract.parties)
    affected = [party for start, _, party in named if re.search(rf"(?i){_AFFECTS}(?:the )?$", claim[:start])]
    is_for_us = re.search(rf"(?i){_AFFECTS}(?:us|our|me|my)\b", claim) or (speaks_of_us(claim) and not affected)
    ours = case.ours(contract) if is_for_us or not named else (affected or [named[0][2]])[0]
    if ours not in contract.parties and needed:
        labels = ", ".join(party.label for party in contract.parties)
        raise CannotDraft(f"It is not known which party you are. Supply --party with one of: {labels}.")
    return ours if ours and ours in contract.parties else contract.parties[0]


def law_in_force(case: Case) -> str:
    stated = Places(case, LawClaim("law", (), ())).stated
    return f"the law of {next(iter(stated.values()))[0]}" if stated else "whichever law applies"


def _section(case: Case, claim: str, topic: str) -> list[Clause]:
    """The clause that the question names, with the others under its number or heading."""
    if numbered := lists.numbered(case, claim):
        return numbered[1]
    words = keywords(topic) - keywords("clause provision section terms")
    headed = [c for c in case.named_in(claim)[0].clauses if words and words <= keywords(c.passage.heading)]
    if headed:
        return [clause for clause in headed if clause.passage.heading == headed[0].passage.heading][:12]
    return [
        clause
        for clause, score in list(retrieve(case, f"What does the contract say on {topic}?").items())[:3]
        if score > 0.2
    ]


def plan(case: Case, claim: str, request: Request) -> Plan:
    ours = our_side(case, claim, needed=request.intent in ("against", "for"))
    section = [clause for clause in _section(case, claim, request.topic or claim) if case.is_term(clause)]
    parties = case.named_in(claim)[0].parties
    terms = [
        (focus_at(clause, stated.action.text), stated)
        for clause in section
        for text in sentences_of(clause)
        for stated in provisions_in(case.models, text)
        if stated.parties(parties)
    ]
    if not terms:
        raise CannotDraft(
            "No term on this names either side. Supply the clause's number, or ask about one duty or right."
        )
    earlier = yield from steps.who_we_are(case, claim)
    sided = [(passage, stated) for passage, stated in terms if not stated.is_mutual]
    drafts = {}
    for passage, stated in sided or terms:
        quoted, restated = (
            steps.quotation(case, passage, proposed_by=PROVISIONS),
            steps.restatement(case, passage, stated),
        )
        drafts[(restated or quoted).claim] = [restated, quoted] if restated else [quoted]
    for own in list(drafts.values())[:_MOST_SHOWN]:
        earlier.append((yield iter(own)))
    exposure = [one for clause in section for one in case.derive("", [clause], ["amount"])][:2]
    earlier += yield from steps.calculation(case, exposure, [], [], earlier[-1:])

    tilt = sum(_WEIGHTS[stated.kind] * (1 if ours in stated.parties(parties) else -1) for _, stated in sided)
    finding, leaning = _finding(request, tilt, bool(sided)), "treat both sides about alike"
    if abs(tilt) >= _CLEAR:
        leaning = f"{'favour' if tilt > 0 else 'weigh against'} {wording.called(ours)}"
    elif finding == "not_addressed":
        leaning = "lean too little to call"
    favourable = sum(_is_for(ours, stated, parties) for _, stated in sided)
    counted = f": {favourable} of {len(sided)} one-sided terms are in its favour" if abs(tilt) >= _CLEAR else ""
    opening = {"supported": "Yes. ", "contradicted": "No. "}.get(finding, "")
    amounts = "".join(f" {wording.sentence(f'{one.what} comes to {one.result}')}" for one in exposure)
    side, under = "neutral" if finding == "not_addressed" else side_of(finding), law_in_force(case)
    passages: dict[Clause, Focus] = {passage.clause: passage for passage, _ in reversed(sided or terms)}
    yield steps.conclusion(
        case,
        finding,
        f"{opening}The terms of {wording.names(case, reversed(passages))} {leaning}{counted}.{amounts}",
        earlier,
        evidence=[*(passage.evidence(side) for passage in reversed(passages.values())), *steps.sums_of(earlier, side)],
        assumptions=[
            f"These terms are enforceable as written under {under}.",
            *([f"The fixed sum is not struck down or reduced as a penalty under {under}."] if exposure else []),
            "No price or other concession elsewhere in the deal makes up for any imbalance.",
        ],
        asks=wording.asks(claim),
        assertion=Judges(tuple(steps.numbers(earlier))),
    )


def _is_for(ours: Party, stated: Provision, parties: Sequence[Party]) -> bool:
    return (_WEIGHTS[stated.kind] > 0) == (ours in stated.parties(parties))


def _finding(request: Request, tilt: int, is_sided: bool) -> Finding:
    if is_sided and abs(tilt) < _CLEAR:
        return "not_addressed"
    leaning = "even" if not is_sided else "for" if tilt > 0 else "against"
    holds = leaning != "even" if request.intent == "uneven" else leaning == request.intent
    return "supported" if holds != request.is_denied else "contradicted"
