"""A run that is ready to start, whatever its field."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from verify_tui.schema import Report, Source

from .drafter import Drafter
from .sentences import Sentence
from .verifier import Grounds


def _unchanged(report: Report) -> Report:
    return report


@dataclass(frozen=True)
class Job:
    """Its drafters are used up, so it runs once."""

    claim: str
    drafters: Sequence[Drafter]
    grounds: Grounds
    finish: Callable[[Report], Report] = _unchanged
    sources: Sequence[Source] = ()
    about: Mapping[str, Any] = field(default_factory=dict)  # the other fields of its Question
    sentences: Sequence[Sentence] = ()  # of an audited text. Each brings its own drafters
