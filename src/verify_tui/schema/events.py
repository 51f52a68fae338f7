"""What a run yields while it works."""

from .base import Record
from .reports import Outcome, Part, Question
from .steps import Attempt, Draft, Step


class Progress(Record):
    message: str


class Started(Record):
    question: Question


class Drafted(Record):
    """A draft is about to be checked. `failed` holds the earlier attempts at this step."""

    number: int
    draft: Draft
    failed: list[Attempt]


class Verified(Record):
    """A step is settled, whether or not it passed."""

    step: Step


class Outlined(Record):
    """The sentences of an audited text, before any is checked."""

    parts: list[Part]


class Settled(Record):
    """A sentence has its result."""

    number: int
    part: Part


class Finished(Record):
    outcome: Outcome


Event = Progress | Started | Drafted | Verified | Outlined | Settled | Finished
