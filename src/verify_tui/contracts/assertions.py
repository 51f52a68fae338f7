"""What a planned step says, in a form that the verifier can test. A step without one of these is read as prose."""

from dataclasses import dataclass
from typing import Protocol

from verify_tui.inference import Reading
from verify_tui.schema import Finding

from .text.clauses import Clause
from .values.comparison import Comparison
from .values.derivation import Derivation


class Weighed(Protocol):
    """A claim held against the whole source."""

    claim: str
    method: str

    @property
    def reading(self) -> Reading | None:
        """Calibrated. None if the source could not be read."""

    def opposing(self, finding: Finding) -> list[Clause]:
        """The clauses, anywhere in the source, that speak against this finding."""


@dataclass(frozen=True)
class Bears:
    """The cited clause bears on the claim."""

    claim: str


@dataclass(frozen=True)
class Cites:
    """The step puts evidence on the table and asserts nothing beyond it."""


@dataclass(frozen=True)
class Qualifies:
    """The cited clauses include every exception to this one."""

    clause: Clause


@dataclass(frozen=True)
class Calculates:
    derivations: tuple[Derivation, ...]
    comparisons: tuple[Comparison, ...]


@dataclass(frozen=True)
class Answers:
    """The answer stands in the cited evidence."""

    answer: str


@dataclass(frozen=True)
class Finds:
    inquiry: Weighed
    finding: Finding


@dataclass(frozen=True)
class Searched:
    """Every clause that speaks against the finding is cited."""

    inquiry: Weighed
    finding: Finding


@dataclass(frozen=True)
class Follows:
    """The conclusion repeats the finding of a step that it depends on."""


@dataclass(frozen=True)
class Concludes:
    """A conclusion in prose, whose finding is about this claim."""

    claim: str
