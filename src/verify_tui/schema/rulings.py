"""What people decide about a run. Both kinds are appended and never edited."""

import hashlib
import re
from collections.abc import Collection, Sequence

from pydantic import Field

from .base import Record
from .reports import Correction, ReviewState, verdict_for
from .steps import Finding


class AssumptionMark(Record):
    step: int
    assumption: str
    verified: bool  # False means refuted
    note: str = ""
    who: str
    when: str


class Ruling(Record):
    state: ReviewState
    reason: str = ""
    finding: Finding | None = None  # the right finding, on a rejection
    ref: str | None = None  # the right clause, on a rejection
    answer: str | None = None  # the right value, on a rejection
    place: str = ""  # where the right clause stands, for people
    quote: str = ""  # and its words
    sentence: int | None = None  # of an audited text, if the ruling is on that alone
    who: str
    when: str

    def correction(self, passing: Collection[str] | None) -> Correction | None:
        if self.state != "rejected" or not self.finding:
            return None
        given = {name: getattr(self, name) for name in Correction.model_fields if name != "verdict"}
        return Correction(**given, verdict=verdict_for(self.finding, passing))


class Precedent(Record):
    """A ruled run, as an example for later ones."""

    run_id: str
    sentence: int | None = None  # of an audited text
    key: str  # of the claim or statement
    claim: str
    finding: Finding  # the right one
    adopted: bool
    reason: str = ""
    source: str  # the file's name
    text_id: str | None = None
    spans: list[tuple[int, int]] = Field(default_factory=list)  # where its evidence stands in that text
    quote: str = ""


def statement_key(statement: str, party: Sequence[str] = ()) -> str:
    """What precedents are filed under: the words, since rewording a check can reverse it, and who "we" are."""
    words = re.findall(r"\w+|[<>≤≥=%$€£¥]", statement.casefold())
    if {"we", "us", "our"}.intersection(words):
        words += sorted(name.casefold() for name in party)
    return hashlib.sha256(" ".join(words).encode()).hexdigest()[:16]
