"""What the engine asks of anything that proposes steps."""

from collections.abc import Callable, Generator, Iterator, Sequence
from typing import NamedTuple, Protocol

from verify_tui.schema import Attempt, Draft, Step


class CannotDraft(Exception):
    """The drafter gives up, and the run is refused. The message says why, and what to supply."""


class Drafter(Protocol):
    claim: str  # the claim, or the part of one, that its chain is about

    def draft(self, steps: Sequence[Step]) -> Draft | None:
        """The step after these, or None if there is no more."""

    def redraft(self, steps: Sequence[Step], failure: Attempt) -> Draft | None:
        """Another try at a step that failed, or None if it has nothing better."""


class Revisable(NamedTuple):
    """A draft, and how to draft it again in the light of a failure."""

    draft: Draft
    revise: Callable[[Attempt], Draft | None]


# A plan yields each draft and is sent the settled step. It may yield an iterator of drafts instead, best first:
# the next one is taken when the one before it fails.
Proposal = Draft | Iterator[Draft] | Revisable
Plan = Generator[Proposal, Step, None]


def refuse(reason: str) -> Plan:
    """A plan that refuses from inside the engine, so that the run is recorded like any other."""
    yield from ()
    raise CannotDraft(reason)


class PlannedDrafter:
    """Drafts by following a plan written in code."""

    def __init__(self, claim: str, plan: Plan) -> None:
        self.claim = claim
        self._plan = plan
        self._revise: Callable[[Attempt], Draft | None] = lambda failure: None

    def draft(self, steps: Sequence[Step]) -> Draft | None:
        try:
            proposal = self._plan.send(steps[-1]) if steps else next(self._plan)
        except StopIteration:
            return None
        if isinstance(proposal, Revisable):
            self._revise = proposal.revise
            return proposal.draft
        alternatives = iter([proposal]) if isinstance(proposal, Draft) else proposal
        self._revise = lambda failure: next(alternatives, None)
        return next(alternatives, None)

    def redraft(self, steps: Sequence[Step], failure: Attempt) -> Draft | None:
        return self._revise(failure)
