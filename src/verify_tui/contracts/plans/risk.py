"""Overall risk for our side: one step for each head of risk, and every legal judgement an assumption."""

import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml

from verify_tui.chain import RELIABLE, CannotDraft, Plan
from verify_tui.inference.calibration import logs
from verify_tui.schema import Draft, Finding, Step

from ..assertions import Holds, Judges
from ..case import Case
from ..coverage import absence_credibility, listed, side_of
from ..values.law_claims import LawClaim
from ..witnesses import CHECKER
from ..witnesses.basis import Basis
from ..witnesses.excerpts import focus
from ..witnesses.judge import judge
from ..witnesses.requests import Request
from ..witnesses.retrieval import by_words, ranked
from . import steps, wording
from .balance import law_in_force, our_side
from .law import Places
from .wording import called, sentence

_MOST_RANKED = 8
_BEARS = 0.1


@dataclass(frozen=True)
class _Flag:
    claim: str
    is_serious: bool
    basis: Basis


@cache
def _heads() -> dict[str, list[dict[str, str]]]:
    return dict(yaml.safe_load(Path(__file__).with_name("risks.yaml").read_bytes()))


def _probe(case: Case, entry: dict[str, str], us: str, them: str) -> _Flag | None:
    """The likeliest clause on one risk, as the checker reads it. None if no clause bears on it."""
    claim, mirrored = (
        sentence(entry["claim"].format(us=first, them=second)) for first, second in ((us, them), (them, us))
    )
    relevance = ranked(case, [one for one in by_words(case, claim) if case.is_term(one[1])][:_MOST_RANKED])
    clause = max(relevance, key=lambda one: relevance[one], default=None)
    if clause is None or relevance[clause] < _BEARS:
        return None
    passage = focus(case.models, claim, clause)
    if not (own := judge(case, claim, [passage])):
        return None
    other = judge(case, mirrored, [passage]) if own.reading.finding == "supported" else None
    is_mutual = other and other.reading.supported > max(0.9, own.reading.supported - 0.03)
    bearing = math.log(relevance[clause] + 0.01)
    signals = {"alone": logs(own.reading), "together": logs(own.reading), "relevance": (bearing, bearing, 0)}
    return _Flag(
        claim,
        bool(entry.get("serious")) and not is_mutual,
        Basis((passage,), CHECKER, own.reading, "statement", signals),
    )


def _drafts(case: Case, head: str, flags: list[_Flag], us: str) -> list[Draft]:
    """The worst risks that the checker finds, and failing those the nearest clause's own words."""
    drafts = []
    for flag in [flag for flag in flags if flag.basis.reading.finding == "supported"][:2]:
        [passage] = flag.basis.passages
        source, grade = case.name_of(passage.clause), "a serious" if flag.is_serious else "an ordinary"
        drafts.append(
            Draft(
                type="inference",
                claim=f"{head.capitalize()}: {flag.claim} {sentence(f'{source} says: {passage.quoted}')}",
                evidence=steps.cited(case, passage),
                assumptions=[sentence(f"{source} is {grade} risk for {us}")],
                proposed_by=CHECKER,
                assertion=Holds(flag.claim, "supported", flag.basis, least=RELIABLE),
            )
        )
    quoted = steps.quotation(case, flags[0].basis.passages[0])
    assumed = sentence(f"the terms on {head} hold no serious risk for {us}")
    return [*drafts, quoted.but(claim=f"{head.capitalize()}: {quoted.claim}", assumptions=[assumed])]


def plan(case: Case, claim: str, request: Request) -> Plan:
    ours = our_side(case, claim)
    us, them = called(ours), called(next(party for party in case.named_in(claim)[0].parties if party != ours))
    earlier = yield from steps.who_we_are(case, claim, always=ours == case.ours(case.named_in(claim)[0]))
    confirmed: list[tuple[_Flag, Step]] = []
    silent, clear = [], absence_credibility(case)  # `clear` is the chance that no serious risk was passed over
    for head, entries in _heads().items():
        flags = [flag for entry in entries if (flag := _probe(case, entry, us, them))]
        flags.sort(
            key=lambda flag: (
                -flag.basis.reading.supported - flag.is_serious * (flag.basis.reading.finding == "supported")
            )
        )
        if not flags:
            silent.append(head)
            continue
        clear *= math.prod(1 - flag.basis.reading.supported for flag in flags if flag.is_serious)
        earlier.append(step := (yield iter(_drafts(case, head, flags, us))))
        confirmed += [
            (flag, step) for flag in flags if isinstance(step.assertion, Holds) and step.assertion.basis is flag.basis
        ]
    if (places := Places(case, LawClaim("law", (), ()))).stated:
        accepted = sentence(f"{law_in_force(case)} is acceptable to {us}, and enforces these terms as written")
        earlier.append((yield places.step().but(assumptions=[accepted])))
    else:
        silent.append("governing law")
    if not earlier:
        raise CannotDraft("No clause bears on any head of risk. Supply the whole contract, or ask about one term.")
    yield _conclusion(case, claim, request, us, earlier, confirmed, silent, clear)


def _conclusion(
    case: Case,
    claim: str,
    request: Request,
    us: str,
    earlier: list[Step],
    confirmed: list[tuple[_Flag, Step]],
    silent: list[str],
    clear: float,
) -> Draft:
    asked = request.intent
    serious = [flag for flag, _ in confirmed if flag.is_serious]
    shown = [flag for flag, _ in confirmed] if asked == "risks" or not serious else serious
    risks = [f"{flag.claim.rstrip('.')} ({case.name_of(flag.basis.passages[0].clause)})" for flag in shown]
    finding: Finding = "supported"
    if not serious and (clear < 0.5 or (asked == "risks" and not risks)):
        finding, text = (
            "not_addressed",
            f"No serious risk for {us} was confirmed, but too much is in doubt to call it low.",
        )
    else:
        is_yes = asked == "risks" or ((asked == "risky") == bool(serious)) != request.is_denied
        finding = "supported" if is_yes else "contradicted"
        level = f"The risk for {us} is serious" if serious else f"No serious risk for {us} was found"
        opening = "" if asked == "risks" else "Yes. " if is_yes else "No. "
        text = " ".join([f"{opening}{level}.", *map(sentence, risks)])
    side = "neutral" if finding == "not_addressed" else side_of(finding)
    aside = "about one risk, and not the whole"
    readings = [
        piece.but(supports="neutral", note=aside)
        for _, step in confirmed
        for piece in step.evidence
        if piece.type == "rule"
    ]
    draft = steps.conclusion(
        case,
        finding,
        text,
        earlier,
        evidence=[
            *(flag.basis.passages[0].evidence(side if serious or asked == "risks" else "neutral") for flag in shown),
            *readings,
        ],
        assumptions=[
            *([f"The contract has nothing on {listed(silent)}, and that is no risk."] if silent else []),
            f"Nothing beyond {listed([*_heads(), 'law'])} changes the picture.",
        ],
        answer="; ".join(risks) if asked == "risks" and risks else None,
        asks="value" if asked == "risks" else wording.asks(claim),
        assertion=Judges(tuple(steps.numbers(earlier))),
    )
    return draft if serious else draft.but(belief=clear)
