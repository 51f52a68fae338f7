"""Which of several unrelated agreements a claim is about."""

import re
from collections.abc import Sequence
from pathlib import PurePath

from .contract import Contract
from .names import mentions
from .parties import is_named

_INSTRUMENT = r"(?:agreement|contract|lease|licen[cs]e|nda|deed|deal|file|document|terms|msa)"
_OTHER_NAMES = {"nda": r"non-?disclosure|confidentiality", "msa": r"master services?", "dpa": r"data pro\w+"}

Group = Sequence[Contract]


def groups_named(claim: str, groups: Sequence[Group]) -> list[Group]:
    """Empty unless a file's name, a party or a title sets some of them apart."""
    chosen = list(groups)
    for is_meant in (_by_file, _by_party, _by_title):
        chosen = [group for group in chosen if is_meant(claim, group, chosen)] or chosen
    return chosen if len(chosen) < len(groups) else []


def _by_file(claim: str, group: Group, groups: Sequence[Group]) -> bool:
    """ "supply_texas" can only be a file, but "supply" is also a word."""
    names = [PurePath(contract.document.name) for contract in group]
    written = [*(name.name for name in names), *(name.stem for name in names if re.search(r"_|\D\d", name.stem))]
    return any(re.search(rf"(?i)(?<![\w-]){re.escape(name)}(?![\w-])", claim) for name in written)


def _by_party(claim: str, group: Group, groups: Sequence[Group]) -> bool:
    """By a name that is not in every one of them. Any contract may have a "Supplier"."""
    for start, end, party in (one for contract in group for one in mentions(claim, contract.parties)):
        name = claim[start:end]
        is_shared = all(any(is_named(name, p.name) for contract in other for p in contract.parties) for other in groups)
        if party.is_named and is_named(name, party.name) and not is_shared:
            return True
    return False


def _by_title(claim: str, group: Group, groups: Sequence[Group]) -> bool:
    calls = re.finditer(
        rf"(?i)\b(?:the|our|this|that|my) ((?:(?!the |of |in )[\w&-]+ ){{0,3}}?{_INSTRUMENT}|dpa)\b", claim
    )
    words = {word for call in calls for word in call[1].lower().split()} - {"agreement", "contract", "terms", "deal"}
    return any(_has(group, word) and not all(_has(other, word) for other in groups) for word in words)


def _has(group: Group, word: str) -> bool:
    names = " ".join(f"{contract.title} {PurePath(contract.document.name).stem}" for contract in group)
    return is_named(word, names) or bool(word in _OTHER_NAMES and re.search(f"(?i){_OTHER_NAMES[word]}", names))
