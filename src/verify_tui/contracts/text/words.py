"""Text as words: for searching a contract, and as features for the models that learn from rulings."""

import math
import re
import threading
import zlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import Stemmer
from numpy.typing import NDArray

FEATURES = 1 << 20

# Chinese has no spaces, so it is cut into overlapping pairs of characters.
_WORD = re.compile(r"[a-zß-ɏ]+|\d+|[$%]|(?=([\u4e00-\u9fff]{2}))")
_STOP_WORDS = frozenset(
    [
        "a",
        "an",
        "and",
        "ani",
        "are",
        "as",
        "at",
        "be",
        "been",
        "by",
        "can",
        "contract",
        "agreement",
        "do",
        "doe",
        "for",
        "from",
        "ha",
        "has",
        "have",
        "how",
        "if",
        "in",
        "is",
        "it",
        "its",
        "may",
        "must",
        "of",
        "on",
        "or",
        "our",
        "s",
        "shall",
        "that",
        "the",
        "their",
        "there",
        "this",
        "to",
        "under",
        "us",
        "was",
        "we",
        "what",
        "when",
        "which",
        "who",
        "will",
        "with",
    ]
)
_stemmer = Stemmer.Stemmer("english", 0)
_stemmer_lock = threading.Lock()  # a stemmer must not be shared between threads


@lru_cache(maxsize=100_000)
def _stem(word: str) -> str:
    with _stemmer_lock:
        return str(_stemmer.stemWord(word.replace("licence", "license")))


def stems(text: str) -> list[str]:
    return [_stem(match[1] or match[0]) for match in _WORD.finditer(text.lower())]


def keywords(text: str) -> set[str]:
    return set(stems(text)) - _STOP_WORDS


class SearchIndex:
    """BM25 over a list of texts."""

    def __init__(self, texts: Sequence[Sequence[str]]) -> None:
        self._size = len(texts)
        self._postings: dict[str, list[tuple[int, float]]] = defaultdict(list)
        average = sum(map(len, texts)) / max(len(texts), 1) or 1
        for index, words in enumerate(texts):
            damping = 1.2 * (0.4 + 0.6 * len(words) / average)
            for word, count in Counter(words).items():
                self._postings[word].append((index, count * 2.2 / (count + damping)))

    def rarity(self, word: str) -> float:
        found = len(self._postings.get(word, ()))
        return math.log(1 + (self._size - found + 0.5) / (found + 0.5))

    def __contains__(self, word: str) -> bool:
        return word in self._postings

    def scores(self, weights: dict[str, float]) -> list[float]:
        """A score for each text, given the weight of each word sought."""
        scores = [0.0] * self._size
        for word, weight in weights.items():
            worth = weight * self.rarity(word)
            for index, strength in self._postings.get(word, ()):
                scores[index] += worth * strength
        return scores


@lru_cache(maxsize=100_000)
def _hash(word: str) -> int:
    return zlib.crc32(b"#" if word.isdecimal() else word.encode())


class Features:
    """Which words and word pairs each passage has, hashed: a sparse matrix with one row for each passage."""

    def __init__(self, texts: Sequence[Sequence[str]]) -> None:
        rows = [self._row(words, index) for index, words in enumerate(texts)]
        self.sizes = np.array([len(row) for row in rows], dtype=np.int64)
        self.columns = np.concatenate(rows) if rows else np.zeros(0, np.int32)
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.scales = ((self.sizes + 20) ** -0.4).astype(np.float32)  # so that length alone earns little

    @staticmethod
    def _row(words: Sequence[str], index: int) -> NDArray[np.int32]:
        # The row's place is a feature too: titles, parties and dates come first.
        single = np.array([_hash(f"<{index.bit_length()}>"), *map(_hash, words)], dtype=np.int64)
        pairs = single[1:-1] * 1_000_003 + single[2:]
        return np.unique(np.concatenate([single, pairs]) % FEATURES).astype(np.int32)

    def row(self, index: int) -> NDArray[np.int32]:
        return self.columns[self.starts[index] : self.starts[index] + self.sizes[index]]

    def dot(self, weights: NDArray[np.float32]) -> NDArray[np.float32]:
        return np.add.reduceat(weights[self.columns], self.starts) * self.scales
