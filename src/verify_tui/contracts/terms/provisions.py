"""Every duty, right and prohibition of the parties, by sentence."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from verify_tui.chain import Plan
from verify_tui.inference.calibration import log_odds
from verify_tui.schema import Draft

from ..assertions import Binds
from ..case import Case
from ..coverage import listed
from ..plans import steps, wording
from ..source.names import mentions
from ..source.parties import Party
from ..text.clauses import Clause
from ..text.sentences import sentences
from ..witnesses import PROVISIONS
from ..witnesses.excerpts import Focus, focus_at, sentences_of
from ..witnesses.provisions import Provision, provisions_in

KINDS = {"duty": "Duties", "right": "Rights", "prohibition": "Prohibitions"}
_MAY_BIND = re.compile(
    r"(?i)\b(?:shall|will|must|may|can(?:not)?|agrees?|undertakes?|covenants?|entitled|rights?|option|grants?"
    r"|responsible|required|prohibited|permitted|reserves?|[ia](?:s|re) to)\b"
)
_SENT_TO = re.compile(
    r"\bbe (?:\w+ly )?(?:paid|delivered|returned|provided|sent|given|furnished|payable)\b[^,;]{0,30} to (?:the )?$"
)
_RECEIVES = re.compile(r"\b(?:paid|payable|due|owed|delivered|given) to (?:the )?$")
_INFINITIVE = re.compile(r"(?:\(?\w{1,4}[.)] )?(?:Not(?:,[^,]{0,80},)? to|To(?! the\b))\b")
_COVENANTS = re.compile(r"\b(?:agrees|covenants|undertakes)\b")
_WHICHEVER = re.compile(r"(?:other|such|that|prevailing|non-?\w+ing) [Pp]arty")
_ROLE = re.compile(r"(?!This|Such|Each|Any)[A-Z]\w+ Party|[Yy]ou|[Ww]e")
_READ_AT_ONCE = 130  # words; the reader stops at 256 tokens
_LEAD_IN_WORDS = 40


@dataclass(frozen=True)
class Bound:
    passage: Focus
    lead_in: str  # that the sentence continues
    kind: str
    parties: tuple[Party, ...]
    certainty: float

    @property
    def content(self) -> str:
        return " ".join(f"{self.lead_in} {self.passage.sentence}".split())

    @property
    def answer(self) -> str:
        return f"A {self.kind} of {listed([wording.called(party) for party in self.parties])}"


def provisions_of(case: Case) -> Iterator[Bound]:
    """In the order of the source. Of an amended clause, the new wording counts."""
    leading = {(clause.document.path, clause.passage.lead_in[1]) for clause in case.clauses if clause.passage.lead_in}
    covenant = ""  # "The Borrower agrees:", which later clauses go on from with "To pay …"
    for clause in filter(case.is_term, case.clauses):
        agreement, contract = case.group_of(clause)[0], case.contract_of(clause)
        parties = agreement.actors or contract.actors
        own = sentences_of(clause)
        for at, sentence in enumerate(own):
            leads_in = at == len(own) - 1 and (clause.document.path, clause.passage.end) in leading
            lead_in = _lead_in(clause) * (not at)
            if _INFINITIVE.match(lead_in or sentence):
                lead_in = f"{covenant} {lead_in}".strip()
            elif sentence.rstrip().endswith(":") and _COVENANTS.search(sentence):
                covenant = " ".join(sentence.split())
            if not (leads_in and len(re.split(_MAY_BIND, sentence)[-1].split()) < _LEAD_IN_WORDS // 4):
                yield from _in_sentence(case, clause, sentence, lead_in, parties)


def _lead_in(clause: Clause) -> str:
    words = clause.document.text[slice(*clause.passage.lead_in)].split() if clause.passage.lead_in else []
    return re.sub(r"^\(?\w{1,4}(?:\.\d+)*[.)] |^[\d.]+ ", "", " ".join(sentences(" ".join(words))[-1:]))


def _in_sentence(case: Case, clause: Clause, sentence: str, lead_in: str, parties: Sequence[Party]) -> Iterator[Bound]:
    own, leading = " ".join(sentence.split()), lead_in.split()
    # A lead-in names its party at its start. An item that is a sentence of its own takes nothing from it.
    leading = [*leading[: _LEAD_IN_WORDS - 8], *leading[_LEAD_IN_WORDS - 8 :][-8:]]
    stands_alone = own[0].isupper() and re.search(r"\b(?:shall|will|must|may)\b", own) and not own.startswith("If ")
    pieces = filter(_MAY_BIND.search, _pieces(own if stands_alone else " ".join([*leading, own])))
    found: dict[str, dict[Party, Provision]] = {}
    for stated in (one for piece in pieces for one in provisions_in(case.models, piece)):
        if stated.party and _RECEIVES.search(
            stated.sentence[: stated.party.start]
        ):  # who is paid is not the one to pay
            stated = replace(stated, party=None)
        kind = "prohibition" if stated.kind == "no_right" else stated.kind
        bound = _parties_of(stated, parties) if kind in KINDS else ()
        for party in sorted(bound, key=lambda one: one.start):
            found.setdefault(kind, {}).setdefault(party, stated)
    for kind, by_party in found.items():
        acts = (focus_at(clause, one.action.text) for one in by_party.values() if one.action.text in own)
        passage = next((one for one in acts if one.sentence == sentence), None) or focus_at(clause, sentence)
        certainty = max(one.certainty for one in by_party.values())
        yield Bound(passage, "" if stands_alone else lead_in, kind, tuple(by_party), certainty)


def _pieces(text: str) -> Iterator[str]:
    """A long sentence is cut at its semicolons and provisos, where it has them."""
    piece: list[str] = []
    for part in re.split(r"(?<=;) | (?=provided\b)", text):
        if piece and len(piece) + len(part.split()) > _READ_AT_ONCE:
            yield " ".join(piece)
            piece = []
        piece += part.split()
    yield from (" ".join(piece[at : at + _READ_AT_ONCE]) for at in range(0, len(piece), _READ_AT_ONCE))


def _parties_of(stated: Provision, known: Sequence[Party]) -> set[Party]:
    """A role that either side may have, such as the Receiving Party, is a party by that name."""
    main = [party for party in known if party.labels][:2] or known[:2]
    if not stated.party:  # what is to be paid or sent to one of two parties is the other's to send
        to = {party for start, _, party in mentions(stated.scope, main) if _SENT_TO.search(stated.scope[:start])}
        return set(main) - to if len(to) == 1 and stated.kind == "duty" else set()
    words = re.sub(r"(?i)^the ", "", stated.party.text)
    words = words.capitalize() if words in ("you", "we") else words
    if stated.is_mutual or _WHICHEVER.fullmatch(words):
        return {*main, *(party for party in known if party.labels and not party.is_blank)}
    return stated.parties(known) or ({Party(words, (words,), is_blank=True)} if _ROLE.fullmatch(words) else set())


def plan(case: Case, bound: Bound) -> Plan:
    source = case.name_of(bound.passage.clause)
    names = tuple(name for party in bound.parties for name in party.names)
    step = yield Draft(
        type="observation",
        claim=f"{bound.answer} stands in {source}: {bound.passage.quoted}.",
        evidence=steps.cited(case, bound.passage, "pass"),
        proposed_by=PROVISIONS,
        assertion=Binds(names, bound.kind, bound.content, {"certainty": log_odds(bound.certainty)}),
    )
    yield steps.conclusion(case, "supported", f"{bound.answer} ({source})", [step], answer=bound.answer, asks="value")
