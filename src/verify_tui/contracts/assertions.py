"""What a step says, as plain data that the verifier can test. A step without one of these is read as prose."""

from dataclasses import dataclass
from typing import NamedTuple

from verify_tui.inference.calibration import Clues
from verify_tui.schema import Finding

from .text.clauses import Clause
from .values.comparison import Comparison
from .values.derivation import Derivation
from .values.law_claims import LawClaim
from .values.places import Place
from .witnesses.basis import Basis
from .witnesses.excerpts import Focus


@dataclass(frozen=True)
class Quotes:
    """These words stand in the cited text, and that text has not been replaced."""

    words: tuple[str, ...]
    says_more: bool = False  # than the words, so that finding them does not test the step


@dataclass(frozen=True)
class IsParty:
    name: str
    label: str


@dataclass(frozen=True)
class Says:
    """The passages say this. `kind` names the fitted weights that join the proposer's clues to the test's."""

    statement: str
    passages: tuple[Focus, ...]
    kind: str
    clues: Clues
    least: float = 0.3  # it fails under this. A step with a plainer wording to fall back on asks for more


@dataclass(frozen=True)
class Calculates:
    derivations: tuple[Derivation, ...]
    comparisons: tuple[Comparison, ...]


@dataclass(frozen=True)
class Holds:
    """On the basis's passages, the claim has this finding."""

    claim: str
    finding: Finding
    basis: Basis
    may_be_high: bool = True
    least: float = 0.0
    turned: bool = False  # the run's claim is the opposite of this one


@dataclass(frozen=True)
class Answers:
    question: str
    answer: str
    passage: Focus
    clues: Clues
    worked: tuple[Derivation, ...] = ()


@dataclass(frozen=True)
class NoAnswer:
    clues: Clues


class Item(NamedTuple):
    text: str
    passage: Focus
    relevance: float
    certainty: float = 0  # the provision reader's, where it found the very party and act that were asked about


@dataclass(frozen=True)
class Lists:
    """Each item answers the question."""

    question: str
    items: tuple[Item, ...]


@dataclass(frozen=True)
class NothingElse:
    """No passage but those that were read speaks against the finding."""

    claim: str
    finding: Finding
    read: tuple[Clause, ...]
    clues: Clues
    turned: bool = False
    suspects: tuple[Focus, ...] = ()  # the sentences most like an exception, which the proposer passed over


@dataclass(frozen=True)
class Follows:
    """The conclusion has the finding of a step that it depends on."""


@dataclass(frozen=True)
class Locates:
    """The conclusion holds the places that an earlier step found against those that the claim names."""

    claimed: LawClaim
    places: tuple[Place, ...]


@dataclass(frozen=True)
class Accepts:
    """The conclusion holds an answer that earlier steps found against those that a playbook accepts."""

    accepted: tuple[str, ...]


@dataclass(frozen=True)
class Binds:
    """The sentence gives these parties a duty, a right or a prohibition."""

    names: tuple[str, ...]  # all that they are called
    kind: str
    sentence: str  # with its lead-in
    clues: Clues


@dataclass(frozen=True)
class Differs:
    """The earlier draft has the first words, and the later the second. Either may be empty."""

    before: str
    after: str


@dataclass(frozen=True)
class Matters:
    before: str
    after: str
    is_material: bool
    odds: float | None  # the word model's log odds that it is material. None where the kind of change settles it


@dataclass(frozen=True)
class Favours:
    before: str
    after: str
    is_better: bool  # for us
    clues: Clues  # each model's log odds that it is
    burden: int  # 1 if the words that changed burden us, -1 if they serve us, and else 0


@dataclass(frozen=True)
class Judges:
    """The conclusion is a legal judgement on these earlier steps, and rests on its assumptions."""

    steps: tuple[int, ...]


@dataclass(frozen=True)
class Cites:
    """Someone cites this number for the claims, rightly or not. `passage` says so, and `cited` has that number."""

    number: str
    claims: tuple[str, ...]
    passage: Focus
    cited: tuple[Clause, ...]
    is_right: bool


@dataclass(frozen=True)
class Misstates:
    """The passage says this, where someone gave another figure."""

    corrected: str
    passage: Focus


@dataclass(frozen=True)
class NotQuoted:
    """The source does not have all of these words."""

    pieces: tuple[str, ...]


@dataclass(frozen=True)
class Unread:
    """Nothing could be read against the claim."""


@dataclass(frozen=True)
class Concludes:
    """A conclusion in prose, whose finding is about this claim."""

    claim: str
