"""What people decide about a run. Both kinds are appended and never edited."""

import hashlib
import re
from collections.abc import Sequence

from pydantic import Field

from .base import Record
from .reports import ReviewState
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
    sentence: int | None = None  # of an audited text, if the ruling is on that alone
    who: str
    when: str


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
