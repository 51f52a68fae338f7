"""Steps that code can test: measurements, and what is inferred from them."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, TypeVar

from verify_tui.schema import Check, Finding, LogRecord, Span

R = TypeVar("R")  # what the verifier measures with


@dataclass(frozen=True)
class Found:
    figures: tuple[Any, ...]
    witnesses: Collection[Span | LogRecord] = ()  # all that a step may cite for it


@dataclass(frozen=True, kw_only=True)
class Fact(ABC, Generic[R]):
    figures: tuple[Any, ...] = field(repr=False)

    @abstractmethod
    def sentence(self) -> str: ...

    @abstractmethod
    def recount(self, second: R) -> Found:
        """The figures as the verifier finds them, without a look at the drafter's."""

    def objection(self) -> str | None:
        """Why the figures, even if right, do not show what the sentence says."""
        return None

    @cached_property
    def ref(self) -> str:
        """Names what was measured, and not the result."""
        return (
            f"measure:{type(self).__name__.lower()}:{hashlib.blake2s(ascii(self).encode(), digest_size=6).hexdigest()}"
        )


@dataclass(frozen=True, kw_only=True)
class Inference(ABC):
    finding: Finding | None = None
    assumptions: tuple[str, ...] = ()  # each holds the step at 0.8
    doubts: tuple[str, ...] = ()  # any of these makes the verdict uncertain

    @property
    def rests_on_absence(self) -> bool:
        """Whether more spans or logs could overturn it."""
        return self.finding == "supported"

    @property
    def answer(self) -> str | None:
        return None

    @property
    def shown_by(self) -> Fact[Any] | None:
        """The fact whose witnesses it may cite."""
        return None

    def tested(self, second: Any) -> Check | None:
        """What a second method makes of a judgement that does not simply follow from the earlier steps."""
        return None

    @abstractmethod
    def sentence(self) -> str: ...

    @abstractmethod
    def follows(self, bases: Sequence[object]) -> bool:
        """Whether the assertions of the steps that it depends on bear it out."""
