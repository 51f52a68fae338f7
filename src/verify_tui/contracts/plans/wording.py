"""How steps and conclusions are put into sentences."""

import re
from collections.abc import Iterable

from verify_tui.schema import Asks, Finding

from ..case import Case
from ..coverage import listed
from ..source.names import mentions
from ..source.parties import Party
from ..text.clauses import Clause
from ..witnesses.contrasts import negated
from ..witnesses.provisions import Provision

_DENIED = {
    "can": "cannot",
    "may": "may not",
    "must": "need not",
    "is": "is not",
    "does": "does not",
    "will": "will not",
}
_JUST_A_MODAL = re.compile(r"(?i) (?!to )(?=.*\b(?:shall|will|may|must|can|cannot|not|to)\b)(?:\w+ ){1,6}")
_UNTOLD = re.compile(
    r"(?i)\b(?:if|unless|except|provided|subject to|without|until|only|upon|in the event|save|other than)\b"
)
_LONGEST = 320


def sentence(text: str) -> str:
    return text[0].upper() + text[1:] + ("" if text.endswith((".", "?", "。")) else ".")


def names(case: Case, clauses: Iterable[Clause]) -> str:
    own = list(dict.fromkeys(map(case.name_of, clauses)))
    if len(own) > 1 and len(case.contracts) == 1 and all(name.startswith("clause ") for name in own):
        return "clauses " + listed([name.removeprefix("clause ") for name in own])
    return listed(own)


def called(party: Party) -> str:
    """ "The Supplier", but "Acme"."""
    if party.label.lower() in ("we", "you"):
        return party.label.lower()
    is_role = party.labels and party.label.split()[0].lower() not in party.name.lower().split()
    return f"the {party.label}" if (is_role and not party.label.isupper()) or not party.is_named else party.label


def asks(claim: str) -> Asks:
    return "yes_no" if claim.rstrip().endswith(("?", "？", "吗")) else "claim"


def found(case: Case, claim: str, clause: Clause, finding: Finding) -> str:
    """The finding as a sentence about the parties, with "we" named."""
    contract = case.contract_of(clause)
    claim = case.worded_for(claim, contract).strip()
    for start, end, party in reversed(mentions(claim, contract.parties)):
        is_bare = claim[start:end] == party.label and not re.search(r"(?i)\b(?:the|an?|any|each) $", claim[:start])
        claim = (
            claim[:start] + called(party) + claim[end:] if is_bare and not re.match(r" [A-Z]", claim[end:]) else claim
        )
    named = mentions(claim, contract.parties)
    if finding == "not_addressed" and (kind := re.match(r"There is an? (clause .*?)\.?$", claim)):
        return f"So there is no {kind[1]}."
    if asks(claim) == "claim":
        denial = negated(claim) if finding == "contradicted" else None
        if denial and re.search(r"\b(?:cannot|may not)\b", denial) and not re.search(r"\d|\b(?:and|or)\b", denial):
            claim, finding = denial, "supported"
        keeps_capital = (named and not named[0][0]) or not re.match(r"[A-Z][a-z]* (?![A-Z][a-z]+ [A-Z])", claim)
        keeps_capital = keeps_capital or _is_defined(claim.split()[0], contract.document.text)
        plain = (claim if keeps_capital else claim[0].lower() + claim[1:]).rstrip(".")
        openings = {"supported": "so", "contradicted": "so it is not true that"}
        return sentence(f"{openings.get(finding, 'the contract does not say whether')} {plain}")
    inverted = re.fullmatch(rf"(?i)({'|'.join(_DENIED)}) (?:the )?", claim[: named[0][0]]) if named else None
    rest = claim[named[0][1] :].rstrip("?") if named else ""
    if inverted and rest.startswith(" ") and not re.search(r"(?i)\bno[t ]|n['’]t|[.?]", rest):
        subject, verb = called(named[0][2]), inverted[1].lower()
        if finding == "not_addressed":
            return f"The contract does not say whether {subject} {verb}{rest}."
        return f"So {subject} {verb if finding == 'supported' else _DENIED[verb]}{rest}."
    if finding == "not_addressed":
        return f"The contract does not answer “{claim}”"
    return f"So the answer to “{claim}” is {'yes' if finding == 'supported' else 'no'}."


def _is_defined(word: str, text: str) -> bool:
    """Whether the contract mostly writes this word with a capital inside a sentence."""
    written = re.findall(rf"(?<=[a-z,] )(?i:{re.escape(word)})\b", text)
    return 2 * written.count(word) > len(written)


def provision(case: Case, clause: Clause, stated: Provision, marks: str = "“”") -> str | None:
    """Who must or may do what. None unless that can be said shortly and leaves out no qualification."""
    party, action, text = stated.party, stated.action, stated.sentence
    actors = stated.parties(case.contract_of(clause).parties)
    if not party or stated.is_mutual or len(actors) != 1 or not _JUST_A_MODAL.fullmatch(text[party.end : action.start]):
        return None
    opening, closing = marks[:1], marks[1:]
    before = [frame for frame in stated.frames if frame.end <= party.start]
    end = max([action.end, *(frame.end for frame in stated.frames)])
    untold = [text[: before[0].start], text[before[-1].end : party.start]] if before else [text[: party.start]]
    if _UNTOLD.search(" ".join([*untold, text[end:]])) or re.match(r" ?\w", text[end:]):
        return None
    opener = text[before[0].start : before[-1].end] if before else ""
    condition = f"{opener[0].lower()}{opener[1:]}, " if before else ""
    said = f"{condition}{called(*actors)} {opening}{text[party.end + 1 : end]}{closing}"
    return " ".join(said.split()) if len(said) <= _LONGEST else None
