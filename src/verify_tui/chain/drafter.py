"""What the engine asks of anything that proposes steps."""

from collections.abc import Generator, Iterator, Sequence
from typing import Protocol

from verify_tui.schema import Attempt, Draft, Step


class CannotDraft(Exception):
    """The drafter gives up, and the run is refused. The message says why, and what to supply."""


class Drafter(Protocol):
    claim: str  # the claim, or the part of one, that its chain is about

    def draft(self, steps: Sequence[Step]) -> Draft | None:
        """The step after these, or None if there is no more."""

    def redraft(self, steps: Sequence[Step], failure: Attempt) -> Draft | None:
        """Another try at a step that failed, or None if it has nothing better."""


# A plan yields each draft and is sent the settled step. It may yield an iterator of drafts instead, best first:
# the next one is taken when the one before it fails.
Plan = Generator[Draft | Iterator[Draft], Step, None]


class PlannedDrafter:
    """Drafts by following a plan written in code."""

    def __init__(self, claim: str, plan: Plan) -> None:
        self.claim = claim
        self._plan = plan
        self._alternatives: Iterator[Draft] = iter(())

    def draft(self, steps: Sequence[Step]) -> Draft | None:
        try:
            proposal = self._plan.send(steps[-1]) if steps else next(self._plan)
        except StopIteration:
            return None
        self._alternatives = iter([proposal]) if isinstance(proposal, Draft) else proposal
        return next(self._alternatives, None)

    def redraft(self, steps: Sequence[Step], failure: Attempt) -> Draft | None:
        return next(self._alternatives, None)
