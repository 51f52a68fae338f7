"""From a typed claim or a playbook's check to its plan. Both take this one path."""

import re
from dataclasses import dataclass
from pathlib import Path

from verify_tui.chain import CannotDraft, Drafter, Plan, PlannedDrafter

from ..case import Case
from ..playbooks import PlaybookCheck
from ..playbooks.precedents import builtin_model
from ..source.names import speaks_of_us
from ..text.words import keywords
from ..values.comparison import parse_limit
from ..values.law_claims import LawClaim
from ..witnesses.requests import Request, denied_thing, read_request
from . import accepted, balance, law, lists, risk, term, value
from .parts import split_claim
from .reasoner import ReasonerDrafter
from .statement import Statement
from .taught import Taught, kind_of_clause

_CAN_DO = (
    "This is not something that can be checked against the text. You can state a claim, or ask a yes/no question, "
    "for a value, for a list, for a clause by its number, whether a clause is one-sided, or about overall risk. "
    "For a summary of the key terms there is `terms`, or Ctrl+T in the app."
)
_OF_THIS_TEXT = re.compile(r"(?i)^(?:is this|this is) an? |\bth(?:is|e) (?:clause|provision|section|paragraph|text)\b")
_ONE_CLAUSE = 3  # passages; the readers read that many whole


@dataclass(frozen=True)
class Ask:
    text: str
    check: PlaybookCheck | None = None


def drafters_for(case: Case, ask: Ask, reasoner: Path | None = None) -> list[Drafter]:
    """One for each part of a typed claim. A check is never split."""
    parts = [ask] if ask.check else [Ask(part) for part in split_claim(ask.text)]
    return [
        ReasonerDrafter(case, part.text, reasoner)
        if reasoner and _is_for_a_reasoner(case, part.text)
        else PlannedDrafter(part.text, _plan(case, part))
        for part in parts
    ]


def _is_for_a_reasoner(case: Case, claim: str) -> bool:
    """Lists, legal judgements and refusals keep their plans, as no reading of one claim could test a reasoner's."""
    is_plain = read_request(case.models, claim).intent in ("claim", "value", "absent")
    return bool(case.clauses) and is_plain and not _lacks_our_side(case, claim)


def _plan(case: Case, ask: Ask) -> Plan:
    if not case.clauses:
        raise CannotDraft(
            "No text could be read: the pages are scans. Supply a copy with text, or install verify-tui[ocr]."
        )
    check = ask.check or PlaybookCheck.model_construct(id="", statement=ask.text)
    plan = _choose(case, ask.text, check)
    yield from accepted.held_against(plan, check.accept) if check.accept else plan


def _choose(case: Case, claim: str, check: PlaybookCheck) -> Plan:
    limit = parse_limit(check.limit) if check.limit else None
    is_built_in = bool(builtin_model(check.key)) and not (limit or check.accept) and len(case.groups) == 1
    if lack := _lacks_our_side(case, claim):
        raise CannotDraft(lack)
    places = law.Places(case, LawClaim("law", (), ())) if check.value == "law" else law.asked_about(case, claim)
    if places and (places.stated or not is_built_in):
        return law.plan(case, claim, places)
    if by_code := term.answer_to(case, claim):
        return value.plan(case, claim, limit=limit, by_code=by_code)
    is_ruled = len(case.groups) == 1 and case.precedents.on(case.key_of(claim))
    request = Request("claim") if is_built_in or check.clause else read_request(case.models, claim)
    thing = denied_thing(claim) if request.intent == "claim" and not check.id else ""
    if thing and all(keywords(thing).isdisjoint(clause.words) for clause in case.clauses):
        request = Request("absent", thing)  # no passage could say that there is none, so it is about the silence
    if not is_built_in and (check.value or limit or check.accept or request.intent == "value"):
        kind = limit.quantity.kind if limit else check.value or ""
        return value.plan(case, claim, value.kinds_of(kind), limit)
    if is_built_in or (is_ruled and request.intent in ("claim", "absent")):
        return Taught(case, claim, check).plan()
    match request.intent:
        case "cannot":
            raise CannotDraft(_CAN_DO)
        case "list":
            return lists.plan(case, claim)
        case "show" if shown := lists.numbered(case, claim):
            return lists.show(case, claim, *shown)
        case "show":
            return value.plan(case, claim)
        case "safe" | "risky" | "risks":
            return risk.plan(case, claim, request)
        case "against" | "for" | "uneven" | "even":
            return balance.plan(case, claim, request)
        case "absent" if request.topic and (known := kind_of_clause(request.topic)) and len(case.groups) == 1:
            return Taught(case, known.text, known, denied=(claim, request.topic)).plan()
        case "absent" if request.topic:
            present = f"There is a clause about {request.topic}."
            return Statement(case, present, is_presence=True, denied=(claim, request.topic)).plan()
    if _OF_THIS_TEXT.search(claim) and len(case.clauses) <= _ONE_CLAUSE:
        return Statement(case, claim, is_closed=True).plan()
    # A check is worded for every contract and so fits none closely. Until rulings teach it, it stays below high.
    return Statement(case, claim, is_presence=bool(check.clause), may_be_high=not check.id).plan()


def _lacks_our_side(case: Case, claim: str) -> str:
    """What to supply, if the claim says "we" and that is nobody."""
    if not speaks_of_us(claim) or re.search(r"(?i)\bour (?:contract|agreement|nda|lease)\b", claim):
        return ""
    says_we = r"\b[Ww]e (?:may|will|do|are|agree|shall)\b"
    if any(case.ours(contract) or re.search(says_we, contract.document.text) for contract in case.contracts):
        return ""
    labels = ", ".join(party.label for party in case.contracts[0].parties)
    cause = "None of our names is a party to this contract." if case.our_names else "It is not known who “we” are."
    return f"{cause} Supply --party with a party's name{f' ({labels})' if labels else ''}."
