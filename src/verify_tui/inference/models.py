"""The model roles as plain calls, with their results remembered and their usage counted."""

import re
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from verify_tui.schema import Finding, Usage

from .catalogue import CUTTER, SECOND_READER
from .library import Library
from .process import WorkerProcess
from .prompts import HEADS, WORD
from .spelling import spelt_out

_CACHED_RESULTS = 50_000
_STOP_AFTER_A_FIGURE = re.compile(r"(?<=\d)\.$")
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


class Word(NamedTuple):
    """A word as the provision reader labels it. An empty label is none."""

    start: int
    end: int
    role: str
    frame: str
    figure: str
    certainty: float  # of its role


class Tagged(NamedTuple):
    words: list[Word]
    intent: str  # if the text is something that a user typed
    certainty: float  # of that


def readable(text: str) -> bool:
    """Whether the starter models have tokens for this text. They would answer about Chinese too, blindly."""
    return text.isascii() or len(_LATIN.findall(text)) >= 0.9 * len(_LETTER.findall(text))


def _as_shown(pair: tuple[str, ...]) -> tuple[str, ...]:
    """A full stop joins the last digits of a claim in one token, and they then look unlike the text's."""
    return spelt_out(pair[0]), _STOP_AFTER_A_FIGURE.sub("", spelt_out(pair[1]))


class Models:
    def __init__(self, library: Library, cancelled: threading.Event, threads: int = 0) -> None:
        self.library = library
        self.cancelled = cancelled
        self.usage = Usage()
        self.process = WorkerProcess(threads)
        self._results: dict[tuple[str, ...], Any] = {}

    def preload(self, roles: Sequence[str] = ("provisions", "ranker", "checker", SECOND_READER)) -> None:
        """Load those that are installed in the background, in the order that a claim needs them."""
        if installed := [role for role in roles if self.library.has(role)]:
            self.process.preload({role: str(self.library.path(role)) for role in installed})

    def read(self, pairs: Sequence[tuple[str, str]]) -> list[Reading | None]:
        """The checker's reading of each (text, claim). None where it cannot read them, or they are too long."""
        return [result and Reading(*result) for result in self._ask("checker", "run", pairs)]

    @property
    def has_second_reader(self) -> bool:
        return self.library.has(SECOND_READER)

    def read_again(self, text: str, claim: str) -> Reading | None:
        """The second reader's reading. None also if it is not installed."""
        [result] = self._ask(SECOND_READER, "run", [(text, claim)]) if self.has_second_reader else [None]
        return Reading(*result) if result else None

    def tag(self, text: str) -> Tagged | None:
        [labels] = self._ask("provisions", "run", [(text,)])
        if not labels:
            return None
        rows = zip(WORD.finditer(text), labels["role"], labels["frame"], labels["figure"], strict=False)
        words = [
            Word(*word.span(), HEADS["role"][role], HEADS["frame"][frame], HEADS["figure"][figure], certainty)
            for word, (role, certainty), (frame, _), (figure, _) in rows
        ]
        [(intent, certainty)] = labels["intent"]
        return Tagged(words, HEADS["intent"][intent], certainty)

    def answer(self, text: str, question: str) -> tuple[str, float] | None:
        """The checker's short answer and its probability, or None if it finds none. Look for it in the text."""
        [result] = self._ask("checker", "answer", [(text, question)])
        return (result[0], result[1]) if result and result[0] and result[1] > 0.02 else None

    def rank(self, claim: str, texts: Sequence[str]) -> list[float]:
        """The probability that each text bears on the claim, one way or the other."""
        return [score or 0.0 for score in self._ask("ranker", "run", [(text, claim) for text in texts])]

    def translate(self, sentence: str, grammar: str) -> list[tuple[str, float]]:
        """The translator's queries under a GBNF grammar, each with its probability, likeliest first."""
        [found] = self._ask("translator", "run", [(sentence, grammar)])
        return [(query, probability) for query, probability in found or ()]

    def cut(self, prompt: str) -> tuple[str, float] | None:
        """What the cutter writes, with its probability. None if it cannot read the prompt."""
        [found] = self._ask(CUTTER, "run", [(prompt,)])
        return (found[0], found[1]) if found else None

    def compare(self, sentence: str, wording: str) -> float:
        """The comparer's probability that the two say the same."""
        return float(self._ask("comparer", "run", [(wording, sentence)])[0] or 0)

    def generate(self, reasoner: Path, messages: list[dict[str, str]], grammar: str, seed: int = 0) -> str:
        """One reply of a chat model under a GBNF grammar: greedy for seed 0, else sampled."""
        return str(self._call("reasoner", reasoner, "run", messages=messages, grammar=grammar, seed=seed))

    def _ask(self, role: str, method: str, pairs: Sequence[tuple[str, ...]]) -> list[Any]:
        if len(self._results) > _CACHED_RESULTS:
            self._results.clear()
        new = [p for p in dict.fromkeys(pairs) if (role, method, *p) not in self._results and all(map(readable, p))]
        if new:
            shown = list(map(_as_shown, new)) if role in ("checker", SECOND_READER) else new
            results = self._call(role, self.library.require(role), method, pairs=shown)
            self._results.update({(role, method, *pair): result for pair, result in zip(new, results, strict=True)})
        return [self._results.get((role, method, *pair)) for pair in pairs]

    def _call(self, role: str, path: Path, method: str, **arguments: Any) -> Any:
        request = {"role": role, "path": str(path), "method": method, "arguments": arguments}
        reply = self.process.call(request, self.cancelled)
        self.usage = self.usage.but(**{name: getattr(self.usage, name) + used for name, used in reply["usage"].items()})
        return reply["result"]
