"""One reading of a text against a claim, with the figures that it turned on."""

from dataclasses import dataclass, replace

from verify_tui.inference import Reading

from ..values.comparison import Comparison
from ..values.derivation import Derivation


@dataclass(frozen=True)
class Judgement:
    reading: Reading
    comparisons: tuple[Comparison, ...] = ()
    tested: Comparison | None = None  # the asker's own figure, against the text's limit
    derivations: tuple[Derivation, ...] = ()
    gap: str = ""  # what keeps the text from supporting the claim
    assumptions: tuple[str, ...] = ()
    is_incomparable: bool = False  # the two figures measure different things, so neither refutes the other
    is_turned: bool = False  # the comparisons are of the opposite claim
    by_code: bool = False  # no model could read the text

    @property
    def addressed(self) -> float:
        return 1 - self.reading.not_addressed

    def turned(self) -> "Judgement":
        """Of the opposite claim."""
        yes, no, unknown = self.reading
        return replace(self, reading=Reading(no, yes, unknown), gap=self.gap * (no < 0.5), is_turned=True)

    def unsettled(self, gap: str) -> "Judgement":
        """The claim turns on a value that code cannot compare, so the checker's "no" may only be bad arithmetic."""
        no = self.reading.contradicted / 4
        return replace(self, reading=Reading(0.0, no, 1 - no), gap=gap)

    def unsupported(self, gap: str) -> "Judgement":
        """Whatever the checker thought, the text cannot support the claim."""
        yes, no, unknown = self.reading
        return replace(self, reading=Reading(0.0, no, unknown + yes), gap=self.gap or gap)
