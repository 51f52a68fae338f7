"""Who may terminate or assign, and what a change of control sets off."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from ..sentences import sentences
from .parties import Party

Kind = Literal["termination", "assignment", "change-of-control"]
Consequence = Literal["notice", "consent", "termination", "prohibition"]
EITHER = "either party"


@dataclass(frozen=True)
class Right:
    holders: tuple[str, ...]
    follows: tuple[Consequence, ...]
    wording: str

    def __str__(self) -> str:
        return self.wording


def read_right(kind: Kind, text: str, parties: Sequence[Party]) -> Right | None:
    """What a clause of this kind gives, if code can read it."""
    names = "|".join([EITHER, *(re.escape(party.label) for party in parties)])
    if kind == "assignment":
        if re.search(r"(?i)neither party (?:may|shall) assign[^.]*without[^.]*consent", text):
            return Right((EITHER,), ("consent",), "Either party needs the other's consent to assign.")
    elif match := re.search(rf"(?i)({names}) may terminate this", text):
        holder = EITHER if match[1].lower() == EITHER else match[1]
        return Right((holder,), ("termination",), f"{holder[0].upper()}{holder[1:]} may terminate.")
    return None
