"""The three model roles as plain calls, with their results remembered and their usage counted."""

import re
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from verify_tui.schema import Finding, Usage

from .library import Library
from .process import WorkerProcess
from .spelling import spelt_out

_CACHED_RESULTS = 50_000
_LETTER = re.compile(r"[^\W\d_]")
_LATIN = re.compile(r"[A-Za-zÀ-ɏ]")


class Reading(NamedTuple):
    """The probabilities that a text supports a claim, contradicts it, or does not address it."""

    supported: float
    contradicted: float
    not_addressed: float

    @property
    def finding(self) -> Finding:
        findings: tuple[Finding, ...] = ("supported", "contradicted", "not_addressed")
        return findings[self.index(max(self))]

    def of(self, finding: Finding) -> float:
        return float(getattr(self, finding, 0.0))

    def at_most(self, ceiling: float) -> "Reading":
        """The same finding, no surer than the ceiling. What it loses is shared by the other two."""
        excess = max(max(self) - ceiling, 0.0)
        return Reading(*(share - excess if share == max(self) else share + excess / 2 for share in self))


def readable(text: str) -> bool:
    """Whether the starter models have tokens for this text. They would answer about Chinese too, blindly."""
    return text.isascii() or len(_LATIN.findall(text)) >= 0.9 * len(_LETTER.findall(text))


class Models:
    def __init__(self, library: Library, cancelled: threading.Event, threads: int = 0) -> None:
        self.library = library
        self.cancelled = cancelled
        self.usage = Usage()
        self.process = WorkerProcess(threads)
        self._results: dict[tuple[str, ...], Any] = {}

    def preload(self) -> None:
        """Load the starter models in the background, if they are there."""
        if not self.library.lacking():
            self.process.preload({role: str(self.library.path(role)) for role in ("ranker", "checker")})

    def read(self, pairs: Sequence[tuple[str, str]]) -> list[Reading | None]:
        """The checker's reading of each (text, claim). None where it cannot read them, or they are too long."""
        return [result and Reading(*result) for result in self._ask("checker", "run", pairs)]

    def answer(self, text: str, question: str) -> tuple[str, float] | None:
        """The checker's short answer and its probability, or None if it finds none. Look for it in the text."""
        [result] = self._ask("checker", "answer", [(text, question)])
        return (result[0], result[1]) if result and result[0] and result[1] > 0.02 else None

    def rank(self, claim: str, texts: Sequence[str]) -> list[float]:
        """The probability that each text bears on the claim, one way or the other."""
        return [score or 0.0 for score in self._ask("ranker", "run", [(text, claim) for text in texts])]

    def generate(self, reasoner: Path, messages: list[dict[str, str]], grammar: str, seed: int = 0) -> str:
        """One reply of a chat model under a GBNF grammar: greedy for seed 0, else sampled."""
        return str(self._call("reasoner", reasoner, "run", messages=messages, grammar=grammar, seed=seed))

    def _ask(self, role: str, method: str, pairs: Sequence[tuple[str, str]]) -> list[Any]:
        if len(self._results) > _CACHED_RESULTS:
            self._results.clear()
        new = [p for p in dict.fromkeys(pairs) if (role, method, *p) not in self._results and all(map(readable, p))]
        if new:
            shown = [tuple(map(spelt_out, pair)) for pair in new] if role == "checker" else new
            results = self._call(role, self.library.require(role), method, pairs=shown)
            self._results.update({(role, method, *pair): result for pair, result in zip(new, results, strict=True)})
        return [self._results.get((role, method, *pair)) for pair in pairs]

    def _call(self, role: str, path: Path, method: str, **arguments: Any) -> Any:
        request = {"role": role, "path": str(path), "method": method, "arguments": arguments}
        reply = self.process.call(request, self.cancelled)
        self.usage = self.usage.but(**{name: getattr(self.usage, name) + used for name, used in reply["usage"].items()})
        return reply["result"]
