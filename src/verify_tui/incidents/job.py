"""What every kind of incident review hands to the engine."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Protocol

from verify_tui.chain import Drafter, Grounds
from verify_tui.schema import LogRecord, Report, Span


class SpanGrounds(Grounds, Protocol):
    def context(self, refs: Iterable[str]) -> list[Span]:
        """The cited spans, with enough of their traces to draw a waterfall."""

    def context_logs(self, refs: Iterable[str]) -> list[LogRecord]:
        """The cited log records, and others of the cited traces."""


def _unchanged(report: Report) -> Report:
    return report


@dataclass(frozen=True)
class Job:
    """Pass `drafters` and `grounds` to `run_chains`, and its report to `finish`. A job runs once."""

    claim: str
    drafters: list[Drafter]
    grounds: SpanGrounds
    finish: Callable[[Report], Report] = _unchanged
