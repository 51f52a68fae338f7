"""What a run was asked, and how it ended."""

from collections.abc import Collection
from typing import Literal

from pydantic import Field

from .base import Record
from .overview import OperationChange
from .steps import Asks, Evidence, Finding, Step

Verdict = Literal["pass", "fail", "uncertain"]
Level = Literal["high", "medium", "low"]
ReviewState = Literal["pending", "adopted", "rejected", "doubtful", "overturned"]
SentenceKind = Literal["claim", "condition", "opinion", "no_claim"]  # a condition, as for a rollback, must not be met
Status = Literal["supported", "contradicted", "not_in_source", "not_checkable", "opinion", "no_claim"]


class SourceId(Record):
    path: str
    sha256: str  # of the file
    text_id: str | None = None  # of a document's extracted text, which its refs point into
    window: tuple[str, ...] = ()  # the times from and until which an export was read; either may be empty


class Usage(Record):
    model_calls: int = 0
    prompt_tokens: int = 0
    output_tokens: int = 0
    model_seconds: float = 0.0
    seconds: float = 0.0


class Position(Record):
    """What a playbook wants of one check."""

    title: str
    wanted: str = ""  # in words that the other side may read
    fallback: str = ""  # wording to propose
    limit: str = ""
    accept: list[str] = Field(default_factory=list)


class Question(Record):
    """What a run is about. Known before its first step."""

    id: str
    claim: str
    mode: Literal[
        "check", "review", "audit", "assert", "diagnose", "docs", "recurrence", "compare", "alert", "terms"
    ] = "check"
    check: str | None = None
    passing: list[Finding] | None = None  # the findings that pass, for a playbook check
    severity: Level | None = None
    guidance: str = ""
    position: Position | None = None
    models: dict[str, str] = Field(default_factory=dict)  # the SHA-256 of each model that the run could use
    party: list[str] = Field(default_factory=list)  # the names that "we" stands for
    sources: list[SourceId]
    trace_ids: list[str] = Field(default_factory=list)  # the only traces that a claim was about
    texts: list[str] = Field(default_factory=list)  # the text id of each source that is audited, and so is no evidence
    project: str = "default"
    created: str = ""


class Downgrade(Record):
    from_: Level = Field(alias="from")
    to: Level
    reason: str


class Part(Record):
    """The result for one part of a compound claim, or for one sentence of an audited text."""

    claim: str
    finding: Finding = "undecided"
    verdict: Verdict | None = None  # None for what makes no claim
    confidence: Level | None = None
    conclusion: str = ""
    steps: list[int] = Field(default_factory=list)
    # The rest is for a sentence. Sentences are numbered from 1.
    kind: SentenceKind = "claim"
    status: Status | None = None  # None until it has been checked
    ref: str = ""
    read_as: list[str] = Field(default_factory=list)  # its claims, each worded to stand alone
    unchecked: list[str] = Field(default_factory=list)  # why some of them reached no conclusion
    follows_from: list[int] = Field(default_factory=list)
    rests_on: list[int] = Field(default_factory=list)  # those of the above that are false
    review_state: ReviewState = "pending"


class Suspect(Record):
    """Where a diagnosis would look first."""

    service: str
    ref: str  # of the span or log line that shows it best
    reason: str
    signal: str = ""  # its kind, such as "timeout" or "n_plus_one"
    fault: bool = True  # False if it is worth a look but fails nothing
    probability: float | None = None  # that the first suspect is the faulty service


class Endpoint(Record):
    name: str
    hit: int
    requests: int


class Impact(Record):
    """When a fault showed, and in which requests."""

    onset: str  # the start of the first request that it hit
    end: str  # and of the last
    saw_onset: bool  # whether enough sound traffic came before to call that its beginning
    saw_end: bool
    requests: int
    hit: int
    endpoints: list[Endpoint]  # those hit most


class Change(Record):
    """One difference between two drafts."""

    kind: Literal["added", "removed", "changed", "moved"]
    before: str | None  # the whole sentences
    after: str | None
    summary: str
    material: bool
    effect: Literal["better", "worse"] | None = None  # for our party
    where: str = ""  # its clause, in the later draft if it stands there
    confidence: Level = "low"
    steps: list[int] = Field(default_factory=list)


class Correction(Record):
    """What an analyst put in place of a result. The report's own fields keep what the model found."""

    verdict: Verdict
    finding: Finding
    answer: str | None = None
    place: str = ""
    quote: str = ""
    reason: str = ""
    who: str
    when: str


class Report(Question):
    ok: Literal[True] = True
    verdict: Verdict
    finding: Finding
    answer: str | None = None
    asks: Asks = "claim"
    conclusion: str
    confidence: Level
    claimed_confidence: Level
    reliability: Level
    chain_confidence: float
    downgrades: list[Downgrade]
    evidence: list[Evidence]
    reasoning_steps: list[Step]
    parts: list[Part] = Field(default_factory=list)
    suspects: list[Suspect] = Field(default_factory=list)  # likeliest first
    impact: Impact | None = None
    changes: list[Change] = Field(default_factory=list)  # between two drafts
    operations: list[OperationChange] = Field(default_factory=list)  # between two exports
    limitations: list[str] = Field(min_length=1)
    warnings: list[str]
    caveats: list[str]
    review_state: ReviewState = "pending"
    correction: Correction | None = None
    usage: Usage = Field(default_factory=Usage)


class Refusal(Question):
    ok: Literal[False] = False
    reason: str  # why there is no verdict, and what to supply
    bad_input: bool = False  # the file could not be read at all
    reasoning_steps: list[Step] = Field(default_factory=list)
    usage: Usage = Field(default_factory=Usage)


Outcome = Report | Refusal


def verdict_for(finding: Finding, passing: Collection[str] | None) -> Verdict:
    if finding == "undecided":
        return "uncertain"
    if passing is not None:
        return "pass" if finding in passing else "fail"
    return "pass" if finding == "supported" else "fail" if finding == "contradicted" else "uncertain"
