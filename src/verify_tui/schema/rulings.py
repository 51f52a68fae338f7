"""What people decide about a run. Both kinds are appended and never edited."""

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
    who: str
    when: str
