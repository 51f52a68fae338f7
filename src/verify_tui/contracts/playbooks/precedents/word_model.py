"""A check's word model: it finds the passages that bear on the check, and reads a finding off them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from verify_tui.inference import Reading

from ...text.words import FEATURES, Features

Floats = NDArray[np.float32]

SURE = 0.95
_SHORTLIST_CHARACTERS = 1_800


@dataclass(frozen=True)
class Head:
    """Scores passages. A model has four: as evidence at all, for, against, and for rather than against."""

    columns: NDArray[np.int32]
    weights: Floats
    bias: float

    def scores(self, features: Features) -> Floats:
        if not len(self.columns):
            return np.full(len(features.sizes), self.bias, np.float32)
        dense = np.zeros(FEATURES, np.float32)
        dense[self.columns] = self.weights
        return features.dot(dense) + np.float32(self.bias)


def summarise(scores: Floats) -> Floats:
    """A whole contract in a few numbers, from each head's score for each passage."""
    bears, supports, contradicts, leans = scores
    best = np.argsort(-bears)[:3]
    attention = np.exp(bears[best] - bears[best[0]])
    runner_up = bears[best[min(1, len(best) - 1)]]
    lean = attention @ leans[best] / attention.sum()
    return np.array([bears[best[0]], runner_up, supports.max(), contradicts.max(), lean], np.float32)


@dataclass(frozen=True)
class WordModel:
    heads: tuple[Head, ...]
    judge: Floats  # one row for each finding: weights on the summary, then a bias
    examples: int

    def scores(self, features: Features) -> Floats:
        """Log odds: a row for each head, and a column for each passage."""
        return np.stack([head.scores(features) for head in self.heads])

    def judged(self, scores: Floats) -> Reading:
        """The finding for a whole contract."""
        logits = self.judge @ np.append(summarise(scores), 1)
        odds = np.exp(logits - logits.max())
        return Reading(*(odds / odds.sum()).tolist())

    def to_arrays(self) -> dict[str, NDArray[np.generic]]:
        return {
            "columns": np.concatenate([head.columns for head in self.heads]),
            "weights": np.concatenate([head.weights for head in self.heads]).astype(np.float16),
            "heads": np.array([(len(head.columns), head.bias) for head in self.heads]),
            "judge": self.judge,
            "examples": np.array([self.examples]),
        }

    @classmethod
    def from_arrays(cls, arrays: dict[str, NDArray[np.generic]]) -> "WordModel":
        sizes, biases = arrays["heads"].astype(float).T
        cuts = np.cumsum(sizes.astype(int))[:-1]
        columns = np.split(arrays["columns"].astype(np.int32), cuts)
        weights = np.split(arrays["weights"].astype(np.float32), cuts)
        heads = tuple(map(Head, columns, weights, biases.tolist()))
        return cls(heads, arrays["judge"].astype(np.float32), int(arrays["examples"].item()))


def shortlist(scores: Floats, lengths: Sequence[int], sure: bool) -> list[int]:
    """The passages that the checker reads for a check, best first. Where the words leave no doubt, one is enough."""
    first, *others = np.argsort(-scores)[:4].tolist()
    chosen, room = [first], _SHORTLIST_CHARACTERS - lengths[first]
    for index in [] if sure else others:
        if len(chosen) < 3 and lengths[index] <= room and scores[index] > min(scores[first], 0) - 2.5:
            chosen.append(index)
            room -= lengths[index]
    return chosen
