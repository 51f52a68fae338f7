"""From a typed claim to its inquiries: one for each part."""

import re

from verify_tui.chain import CannotDraft

from ..case import Case
from ..playbooks import PlaybookCheck
from ..playbooks.precedents import builtin_model
from ..source.names import mentions, speaks_of_us
from ..values.law_claims import parse_law_claim
from .absent import AbsenceInquiry, absent_thing
from .balance import BalanceInquiry, judgement_asked
from .base import Inquiry
from .law import LawInquiry
from .learned import LearnedInquiry
from .statement import StatementInquiry
from .term import term_inquiry
from .value import ValueInquiry

MAX_PARTS = 6
_AUXILIARY = (
    r"(?:is|are|was|were|has|have|must|may|can(?:not|['’]t)?|shall|will|does|do|won['’]t|(?:is|are|does|do)n['’]t)"
)
_VERB = (
    rf"\b(?:{_AUXILIARY}|applies|governs|pays?|owns|lasts|runs|renews|expires|ends|starts|gets|needs|keeps|bears|covers|"
    r"requires|allows|includes|go(?:es)?|splits?|takes|costs(?! (?:of|and))|receives|holds|carries|survives|provides)\b"
)
# A part after one of these may only finish the thought, as in "if it is late and the buyer objects".
_DEPENDENT = re.compile(
    r"(?i)\b(?:if|unless|when|where|until|between|both|that|which|who|whether|provided|because|after|once|even)\b"
)
_ASKS_FOR_VALUE = re.compile(
    r"(?i)^(?:(?:by|on|in|for|within|at|until|from|to|under) )?(?:what|which|who|whose|whom|how)\b|"
    r"^where (?:is|are|do|does|must|will|can|should)\b|"
    r"^(?:by |until )?when (?:is|are|was|do|does|did|must|will|can|should)\b"
    r"|多少|多久|多长|几[年天个]|何时|什么时候|哪[天一]"
)


def split_claim(claim: str) -> list[str]:
    """The parts of a compound claim, each a claim in itself. A claim is left whole wherever there is doubt."""
    parts: list[str] = []
    for piece in re.split(r"(?<=[a-z\d)%]{3}[.?]) (?=[A-Z])|; (?:and )?|[；。]|，并?且", claim):
        start = 0
        for joint in re.finditer(r",? (?:and|but) (?:also )?", piece):
            left, right = piece[start : joint.start()], piece[joint.end() :]
            verb = re.search(_VERB, left, re.IGNORECASE)
            if not verb or _DEPENDENT.search(left) or piece.rstrip().endswith("?"):
                continue
            if re.match(rf"{_AUXILIARY} ", right):  # "The licence is free and can be sublicensed"
                piece = piece[: joint.end()] + left[: verb.start()] + right
            elif not re.match(rf"(?!(?:it|its|they|their|this|that)\b)(?:[\w'’$%-]+ ){{1,6}}?{_VERB}", right):
                continue
            parts.append(left)
            start = joint.end()
            break
        parts += split_claim(piece[start:]) if start else [piece]
    parts = [part.strip() for part in parts if part.strip()]
    stands_alone = all(re.search(_VERB, part, re.IGNORECASE) or not part.isascii() for part in parts)
    scenario = claim.rstrip().endswith("?") and not all(part.endswith("?") for part in parts)
    refers_back = any(
        re.match(r"(?i)(?:it|they|this|that|these)\b(?! (?:contract|agreement))", part) for part in parts[1:]
    )
    return parts if 1 < len(parts) <= MAX_PARTS and stands_alone and not scenario and not refers_back else [claim]


def inquire(case: Case, claim: str) -> Inquiry:
    """Raises CannotDraft for a claim that cannot be grounded."""
    if asked := judgement_asked(claim):
        return BalanceInquiry(case, claim, asked)
    _require_our_side(case, claim)
    if law := _law_inquiry(case, claim):
        return law
    if _ASKS_FOR_VALUE.search(claim):
        return term_inquiry(case, claim) or ValueInquiry(case, claim)
    check = PlaybookCheck.model_construct(id="typed", statement=claim)
    if len(case.groups) == 1 and (builtin_model(check.key) or case.precedents.on(case.key_of(claim))):
        return LearnedInquiry(case, check)
    if thing := absent_thing(claim):
        return AbsenceInquiry(case, claim, thing)
    return StatementInquiry(case, claim)


def _require_our_side(case: Case, claim: str) -> None:
    for contract in case.contracts if speaks_of_us(claim) else ():
        if case.ours(contract) or re.search(r"\b[Ww]e (?:may|will|do|are|agree|shall)\b", contract.document.text):
            return
    if speaks_of_us(claim) and not re.search(r"(?i)\bour (?:contract|agreement|nda|lease)\b", claim):
        labels = ", ".join(party.label for party in case.contracts[0].parties)
        cause = "None of our names is a party to this contract." if case.our_names else "It is not known who “we” are."
        raise CannotDraft(f"{cause} Supply --party with a party's name{f' ({labels})' if labels else ''}.")


def _law_inquiry(case: Case, claim: str) -> LawInquiry | None:
    contract = case.contracts[0]
    worded = case.worded_for(claim, contract) if speaks_of_us(claim) else claim
    # The last word of "Acme is a Nevada company" is not the Company.
    named = [mention for mention in mentions(worded, contract.parties) if mention[0] < len(worded) / 2]
    party = named[0][2] if len(named) == 1 else None
    without_party = (
        worded[: named[0][0]] + re.sub(r"^,? ?(?:Inc|Ltd|LLC|Corp)?\.?", " ", worded[named[0][1] :])
        if party
        else worded
    )
    parsed = parse_law_claim(claim)
    if parsed is None or parsed.role == "incorporation":
        parsed = parse_law_claim(without_party) if party else None
        parsed = parsed if parsed and parsed.role == "incorporation" else None
    if parsed is None:
        return None
    inquiry = LawInquiry(case, claim, parsed, party)
    # Where code finds no such clause, the checker may still find one that is worded unusually.
    return inquiry if inquiry.stated or parsed.role in ("law", "seat") else None
