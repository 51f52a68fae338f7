"""The provision reader: llama.cpp gives each token's vector, and our small output layers label it."""

from collections.abc import Sequence
from functools import cache

import llama_cpp as llama
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from verify_tui.paths import shipped

from ..prompts import HEADS, MAX_TAGGED_TOKENS, WORD
from .engine import Engine

Floats = NDArray[np.float32]


class Tagger(Engine):
    def __init__(self, path: str) -> None:
        super().__init__(
            path,
            MAX_TAGGED_TOKENS,
            n_ctx=MAX_TAGGED_TOKENS,
            embeddings=True,
            pooling_type=llama.LLAMA_POOLING_TYPE_NONE,
            flash_attn_type=llama.LLAMA_FLASH_ATTN_TYPE_ENABLED,
        )
        with safe_open(shipped("provisions.safetensors"), "numpy") as file:
            self._heads = {
                name: [file.get_tensor(f"head.{name}.{part}").astype(np.float32) for part in ("weight", "bias")]
                for name in HEADS
            }
        self._first, self._separator = self.tokenize("", framed=True)
        self._pieces = cache(self.tokenize)

    def run(self, pairs: Sequence[Sequence[str]]) -> list[dict[str, list[tuple[int, float]]]]:
        """For each text, by head: the likeliest label of each word with its probability. Later words get none."""
        return [self._tagged(text) for text, *_ in pairs]

    def _tagged(self, text: str) -> dict[str, list[tuple[int, float]]]:
        tokens: list[int] = []
        starts: list[int] = []
        for pieces in map(self._pieces, WORD.findall(text)):
            if len(tokens) + len(pieces) > MAX_TAGGED_TOKENS - 2:
                break
            starts.append(len(tokens) + 1)
            tokens += pieces
        vectors = self._vectors(tokens)
        rows = {"role": starts, "frame": starts, "figure": starts, "intent": [0]}
        return {
            name: [(int(odds.argmax()), round(float(odds.max()), 3)) for odds in self._odds(name, vectors[own])]
            for name, own in rows.items()
        }

    def _vectors(self, tokens: list[int]) -> Floats:
        """The mean of all the tokens' vectors, which stands for the whole text, and then each token's own."""
        framed = [self._first, *tokens, self._separator]
        self.evaluate(llama.llama_encode, [framed])
        self.usage["model_calls"] += 1
        self.usage["prompt_tokens"] += len(framed)
        shape = (len(framed), llama.llama_model_n_embd(self.model))
        vectors = np.ctypeslib.as_array(llama.llama_get_embeddings(self.context), shape)
        return np.vstack([vectors.mean(0), vectors[1:]])

    def _odds(self, head: str, vectors: Floats) -> Floats:
        weight, bias = self._heads[head]
        logits = vectors @ weight.T + bias
        odds = np.exp(logits - logits.max(-1, keepdims=True))
        return np.asarray(odds / odds.sum(-1, keepdims=True))
