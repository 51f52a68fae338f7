"""Evidence, drafts and verified steps."""

from typing import Any, Literal

from pydantic import Field

from .base import Record

StepType = Literal["observation", "calculation", "inference", "conclusion"]
Finding = Literal["supported", "contradicted", "not_addressed", "undecided"]
Side = Literal["pass", "fail", "neutral"]
Asks = Literal["claim", "yes_no", "value"]  # a claim passes or fails; a question gets yes, no or its answer
CheckName = Literal["reference", "fact", "logic", "calculation", "sufficiency"]

MAX_DECIDING = 400  # characters


class Evidence(Record):
    type: Literal["doc", "trace", "log", "code", "calculation", "rule", "step"]
    ref: str
    content: str
    supports: Side = "neutral"
    credibility: float = Field(default=1.0, ge=0, le=1)
    location: str = ""  # for people: "supply.pdf, page 3, clause 14.1"
    note: str = ""  # why it is neutral, such as "overridden by its exception"
    deciding: str = Field(default="", max_length=MAX_DECIDING)  # the words within `content` that decide


class Check(Record):
    """The outcome of one of the five checks on one draft."""

    name: CheckName
    method: str
    # "skipped" has nothing to test. "unchecked" has something, but no way to test it.
    result: Literal["passed", "failed", "skipped", "unchecked"]
    detail: str
    probability: float = Field(default=1.0, ge=0, le=1)  # that the step is right, as far as this check can tell
    expected: str | None = None
    actual: str | None = None
    witness: str = ""  # who tested it; several are joined with " and "
    # What the witness itself read or found. The step takes it as evidence, so it is stored there.
    found: list[Evidence] = Field(default_factory=list, exclude=True)


class Verification(Record):
    passed: bool
    checks: list[Check]
    failed_checks: list[CheckName]
    verified_assumptions: list[str] = Field(default_factory=list)
    refuted_assumptions: list[str] = Field(default_factory=list)


class Draft(Record):
    """A proposed step. Nothing in it is trusted until the verifier has seen it."""

    type: StepType
    claim: str
    reasoning: str = ""
    evidence: list[Evidence] = Field(default_factory=list)
    depends_on: list[int] = Field(default_factory=list)
    assumptions: list[str] = Field(default_factory=list)
    proposed_by: str = ""  # the witness whose reading it is, and which may therefore not verify it
    # On a conclusion only. The belief sets `claimed_confidence` and never a step's confidence.
    finding: Finding | None = None
    answer: str | None = None
    asks: Asks = "claim"
    belief: float | None = Field(default=None, ge=0, le=1)
    # The claim in a form that code can test. Its type belongs to the field; None means plain prose.
    assertion: Any = Field(default=None, exclude=True, repr=False)


class Attempt(Record):
    """A draft that failed its checks."""

    draft: Draft
    verification: Verification


class Step(Draft):
    number: int
    part: int = 1  # which part of a compound claim its chain serves
    verification: Verification
    confidence: float = Field(ge=0, le=1)
    own_confidence: float = Field(ge=0, le=1)  # before assumptions and earlier steps lower it
    stale: bool = False  # it rests on a refuted assumption
    attempts: list[Attempt] = Field(default_factory=list)

    @property
    def open_assumptions(self) -> list[str]:
        settled = self.verification.verified_assumptions + self.verification.refuted_assumptions
        return [assumption for assumption in self.assumptions if assumption not in settled]
