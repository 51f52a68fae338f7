"""One call of a tool: what it may use, and how its runs become a result."""

import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from verify_tui.export.masking import masked, secrets_in
from verify_tui.presentation import verdict_of
from verify_tui.schema import Cancelled, Outcome, Progress, Verified
from verify_tui.workspace import Run, Workspace

from .access import Access
from .fitting import Json, fitted_result

_GRAVEST_FIRST = ("fail", "refused", "uncertain", "pass")  # as with exit codes


@dataclass(frozen=True)
class Call:
    workspace: Workspace
    access: Access
    cancelled: threading.Event
    tell: Callable[[str], None]  # sends progress

    def result(self, runs: Iterable[Run]) -> Json:
        outcomes = [self._finished(run) for run in runs]
        reports = [self.report(outcome) for outcome in outcomes]
        gravest = outcomes.index(min(outcomes, key=lambda one: _GRAVEST_FIRST.index(verdict_of(one))))
        return fitted_result(reports[gravest], reports)

    def report(self, outcome: Outcome) -> Json:
        report = outcome.model_dump(mode="json")
        if not self.masks:
            return report
        texts = self.workspace.history.audited(outcome)
        return dict(masked(report, {word for text in texts for word in secrets_in(text.text)}))

    @property
    def masks(self) -> bool:
        return self.workspace.settings.mask_secrets

    def _finished(self, run: Run) -> Outcome:
        self.follow(run)
        return run.result()

    def follow(self, events: Iterable[object]) -> None:
        for event in events:
            # A run clears the workspace's own flag as it starts, which would lose an early cancellation.
            if self.cancelled.is_set():
                raise Cancelled
            if isinstance(event, Progress | Verified):
                self.tell(event.message if isinstance(event, Progress) else f"Checked step {event.step.number}")
