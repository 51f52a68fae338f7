"""What one part of a claim was taken to mean."""

from dataclasses import dataclass
from typing import Literal

from ..rules import tree as t

EITHER_WAY = (True, False)


@dataclass(frozen=True)
class Reading:
    """Another way to take the same words. It matters only if it comes out differently."""

    rule: t.Rule
    meaning: str  # what the claim would then be about
    # The outcomes with which it makes the verdict uncertain. With any other it only adds an assumption.
    unsettles: tuple[bool, ...] = ()
    stricter: bool = False  # it adds a demand, so it has nothing to say against a rule that already fails
    choice: str = ""  # for another translation: the assumption by which the analyst picks one


@dataclass(frozen=True)
class Diagnosed:
    """What is asked of the diagnosis, about the spans that the rule finds."""

    asks: Literal["cause", "bottleneck", "healthy"]
    expected: t.Spanset | None = None
    denied: bool = False


@dataclass(frozen=True)
class Proposed:
    """What the translator made of the whole claim, as plain data for the verifier."""

    sentence: str  # with placeholders
    query: str
    probability: float
    picked: bool = False  # by the analyst


@dataclass(frozen=True)
class Translation:
    rule: t.Rule
    about: str  # the spans that the rule counts or tests, in words
    scope: t.Spanset = t.EVERY_SPAN  # if no span is in it, the traces do not address the claim
    rivals: tuple[Reading, ...] = ()
    assumptions: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()  # reasons not to trust an outcome that no single span proves
    misnamed: tuple[str, ...] = ()  # reasons not to trust even one that a span proves
    is_loose: bool = False  # one of its names is
    callee: t.Spanset | None = None  # an orphan among these may be the very call that was not found
    claim: str = ""
    wording: str = ""  # the rule in plain English
    diagnosed: Diagnosed | None = None
    proposed: Proposed | None = None  # None if it was typed as a rule, which passes only on complete traces
