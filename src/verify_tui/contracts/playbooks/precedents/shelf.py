"""The word models and precedents that a run may draw on."""

import hashlib
import io
from collections.abc import Sequence
from functools import cache
from typing import Any, Protocol

import numpy as np

from verify_tui.paths import shipped
from verify_tui.schema import Document, Precedent

from ...source.contract import Contract
from ...text.words import keywords
from .word_model import WordModel

_PARTS = ("columns", "weights", "heads", "judge", "examples")
_FEWEST_TO_TRAIN = 4
_MOST_TO_TRAIN = 500  # the newest; more would take longer than seconds and add little


class PrecedentSource(Protocol):
    """A project's rulings, and somewhere to keep what was learned from them."""

    def precedents(self, key: str | None = None) -> list[Precedent]: ...
    def document(self, text_id: str) -> Document: ...
    def word_model(self, key: str, fingerprint: str) -> bytes | None: ...
    def save_word_model(self, key: str, fingerprint: str, model: bytes) -> None: ...


@cache
def _builtin_arrays() -> Any:
    return np.load(shipped("precedents.npz"))


@cache
def builtin_model(key: str) -> WordModel | None:
    arrays = _builtin_arrays()
    return WordModel.from_arrays({p: arrays[f"{key}/{p}"] for p in _PARTS}) if f"{key}/judge" in arrays.files else None


def likeness(first: str, second: str) -> float:
    words, others = keywords(first), keywords(second)
    return len(words & others) / max(len(words | others), 1)


class Precedents:
    """A project's precedents as they stood when a run or a review began."""

    def __init__(self, source: PrecedentSource | None = None) -> None:
        self._source = source
        self._by_key: dict[str | None, list[Precedent]] = {}
        self._models: dict[str, WordModel | None] = {}
        self._contracts: dict[str, Contract] = {}

    def on(self, key: str | None) -> list[Precedent]:
        """Those on one statement, or with None all of them. Oldest first."""
        if key not in self._by_key:
            ruled = self._source.precedents(key) if self._source else []
            # A rejection that names no right finding can warn a reasoner, but teaches a check nothing.
            self._by_key[key] = [p for p in ruled if key is None or p.finding != "undecided"]
        return self._by_key[key]

    def nearest(self, claim: str, adopted: bool) -> Precedent | None:
        ruled = [p for p in self.on(None) if p.adopted == adopted and likeness(p.claim, claim) > 0.2]
        return max(reversed(ruled), key=lambda precedent: likeness(precedent.claim, claim), default=None)

    def fingerprint(self, key: str) -> str:
        """Changes with every ruling on this statement."""
        rulings = [(precedent.run_id, precedent.finding, precedent.spans) for precedent in self.on(key)]
        return hashlib.sha256(repr(rulings).encode()).hexdigest()[:16]

    def model(self, key: str) -> WordModel | None:
        """Trained from scratch on today's rulings, so that one that was overturned leaves no trace."""
        if key not in self._models:
            ruled = list({p.text_id: p for p in self.on(key) if p.text_id}.values())[-_MOST_TO_TRAIN:]
            self._models[key] = self._load_or_train(key, ruled) if len(ruled) >= _FEWEST_TO_TRAIN else None
        return self._models[key]

    def _load_or_train(self, key: str, ruled: Sequence[Precedent]) -> WordModel:
        assert self._source
        if saved := self._source.word_model(key, self.fingerprint(key)):
            return WordModel.from_arrays(dict(np.load(io.BytesIO(saved))))
        from .learning import Corpus, Label, fit  # scikit-learn takes most of a second to import

        contracts, labels = [], []
        for precedent in ruled:
            assert precedent.text_id
            if precedent.text_id not in self._contracts:
                self._contracts[precedent.text_id] = Contract(self._source.document(precedent.text_id))
            contract = self._contracts[precedent.text_id]
            cited = [clause for span in precedent.spans for clause in contract.clauses_between(*span)]
            contracts.append(contract.features)
            labels.append(Label(precedent.finding, [contract.position(clause.passage) for clause in cited]))
        arrays: dict[str, Any] = fit(Corpus(contracts), labels)[0].to_arrays()
        buffer = io.BytesIO()
        np.savez(buffer, **arrays)
        self._source.save_word_model(key, self.fingerprint(key), buffer.getvalue())
        return WordModel.from_arrays(arrays)
