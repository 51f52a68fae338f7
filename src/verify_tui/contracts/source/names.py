"""Rewording a claim so that it calls each party what the text does."""

import re
from collections.abc import Sequence

from .parties import Party, is_named, name_pattern

_WE = re.compile(r"\b(?:(?P<our>[Oo]urs?)(?P<firm> (?:company|side|firm))?|[Ww]e(?:[’']re)?|us)\b(?! law)")
_THEY = re.compile(
    r"(?i)\b(?:the|our) (?:counterparty|other (?:side|party))\b|^they\b|(?<=^can )they\b|(?<=^do )they\b"
)
_SINGULAR = {
    "are": "is",
    "have": "has",
    "do": "does",
    "don't": "doesn't",
    "own": "owns",
    "need": "needs",
    "pay": "pays",
    "get": "gets",
}


def speaks_of_us(claim: str) -> bool:
    return bool(_WE.search(claim))


def mentions(claim: str, parties: Sequence[Party]) -> list[tuple[int, int, Party]]:
    """Where a claim names a party. A short name that two parties share names neither."""
    owners: dict[str, set[Party]] = {}
    for party in parties:
        for name in party.names:
            owners.setdefault(name.lower(), set()).add(party)
    for party in parties:
        owners |= {label.lower(): {party} for label in party.labels}
    found: list[tuple[int, int, Party]] = []
    for name in sorted(owners, key=len, reverse=True):
        for match in re.finditer(name_pattern(name), claim, re.IGNORECASE) if len(owners[name]) == 1 else ():
            # "A Nevada company" does not name the Company, nor "about" a firm called About.
            common_word = (
                match[0].islower() and not re.search(r"(?i)\bthe $", claim[: match.start()]) and " " not in name
            )
            if not common_word and not any(start < match.end() and match.start() < end for start, end, _ in found):
                found.append((match.start(), match.end(), next(iter(owners[name]))))
    return sorted(found, key=lambda mention: mention[0])


def reworded(claim: str, text: str, parties: Sequence[Party], ours: Party | None) -> str:
    def name_of(party: Party) -> str:
        return next((name for name in party.names if is_named(name, text)), party.label)

    for start, end, party in reversed(mentions(claim, parties)):
        if not is_named(claim[start:end], text):
            claim = claim[:start] + name_of(party) + claim[end:]
    if ours is None or not speaks_of_us(claim):
        return claim
    others = [party for party in parties if party != ours]
    if len(others) == 1:
        claim = _THEY.sub(lambda _: name_of(others[0]), claim)
    claim = re.sub(r"\b([Ww]e) (\w+(?:'t)?)", lambda match: f"{match[1]} {_SINGULAR.get(match[2], match[2])}", claim)
    claim = re.sub(r"^(Are|Do|Have)(?= we\b)", lambda match: _SINGULAR[match[1].lower()].title(), claim)
    return _WE.sub(lambda match: _owning(name_of(ours)) if match["our"] and not match["firm"] else name_of(ours), claim)


def _owning(name: str) -> str:
    return name if name.endswith(("'s", "’s")) else f"{name}'s"
