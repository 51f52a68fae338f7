"""A value that the contract does not state, and that code works out from those it does."""

from dataclasses import dataclass

from ..text.clauses import Clause
from .quantities import Quantity


@dataclass(frozen=True)
class Derivation:
    what: str  # the subject of a sentence: "The Contract Price", "The end of the initial term"
    result: Quantity
    working: str  # "10,000 × USD 12.50", "1 April 2025 + 2 years"
    sources: tuple[Clause, ...]
    assumptions: tuple[str, ...] = ()
    stands_for: str = ""  # the source's words that come to this value: "20% of the Contract Price"

    def __str__(self) -> str:
        return f"{self.what}: {self.working} = {self.result}"

    def written_into(self, text: str) -> str:
        """The text as it would read if it stated the value, so that the checker need do no arithmetic."""
        if self.stands_for and self.stands_for in text:
            return f"{text.replace(self.stands_for, str(self.result), 1)} That is {self.stands_for}."
        return f"{text} {self.what} is {self.result}."
