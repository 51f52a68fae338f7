"""The translator: the likeliest few queries for a sentence, under a grammar."""

import heapq
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import llama_cpp as llama
import numpy as np

from .engine import Engine, LlamaError

_TOKENS = 256
_LONGEST = 80
_MOST_TRIED = 5
_WORTH_TRYING = 0.01  # of the best query's probability
_Path = tuple[float, tuple[int, ...]]  # the negated probability, so that a heap gives the likeliest first


class Writer(Engine):
    """An encoder and a decoder that write text."""

    def __init__(self, path: str) -> None:
        # T5 aborts the process with flash attention on.
        super().__init__(path, _TOKENS, n_ctx=_TOKENS, flash_attn_type=llama.LLAMA_FLASH_ATTN_TYPE_DISABLED)
        if not llama.llama_model_has_encoder(self.model):
            raise LlamaError("it is not a model that rewrites sentences.")
        self.start = llama.llama_model_decoder_start_token(self.model)

    def encode(self, prompt: list[int]) -> bool:
        """False if it is too long."""
        if len(prompt) > _TOKENS:
            return False
        self.forget()
        self.evaluate(llama.llama_encode, [prompt])
        self.usage["model_calls"] += 1
        self.usage["prompt_tokens"] += len(prompt)
        return True

    def text_of(self, tokens: Sequence[int]) -> str:
        return b"".join(map(self.piece, tokens)).decode(errors="replace").strip()


class Translator(Writer):
    def run(self, pairs: Sequence[tuple[str, str]]) -> list[list[tuple[str, float]]]:
        """For each (sentence, GBNF grammar), queries with their probabilities, likeliest first."""
        return [self._search(self.tokenize(sentence, framed=True), grammar) for sentence, grammar in pairs]

    def _search(self, prompt: list[int], grammar: str) -> list[tuple[str, float]]:
        """Write the best query, then go on from the likeliest turnings that it did not take."""
        fresh = self.encode(prompt) and llama.llama_sampler_init_grammar(self.vocab, grammar.encode(), b"root")
        if not fresh:
            return []
        found: defaultdict[str, float] = defaultdict(float)
        turnings: list[_Path] = [(-1.0, ())]
        for _ in range(_MOST_TRIED):
            if not turnings or -turnings[0][0] < _WORTH_TRYING * max(found.values(), default=0):
                break
            sampler = llama.llama_sampler_clone(fresh)
            if written := self._finish(heapq.heappop(turnings), sampler, turnings):
                found[written[0]] += written[1]
            llama.llama_sampler_free(sampler)
        llama.llama_sampler_free(fresh)
        return sorted(found.items(), key=lambda pair: -pair[1])

    def _finish(self, path: _Path, sampler: Any, turnings: list[_Path]) -> tuple[str, float] | None:
        chance, tokens = -path[0], path[1]
        for token in tokens:
            if llama.llama_vocab_is_eog(self.vocab, token):
                return self.text_of(tokens[:-1]), chance
            llama.llama_sampler_accept(sampler, token)
        self.forget()
        self.evaluate(llama.llama_decode, [[self.start, *tokens]])
        while len(tokens) < _LONGEST:
            logits = self.logits(-1)
            odds = np.exp(logits - logits.max())
            odds /= odds.sum()  # over all tokens: wanting to write what the grammar forbids is a sign of doubt
            if not (allowed := self.allowed(sampler, logits, (8, 256))):
                break  # it began something for which the sentence has no placeholder
            token, *others = allowed[:3]
            for other in others:
                heapq.heappush(turnings, (-chance * float(odds[other]), (*tokens, other)))
            chance *= float(odds[token])
            if llama.llama_vocab_is_eog(self.vocab, token):
                return self.text_of(tokens), chance
            llama.llama_sampler_accept(sampler, token)
            tokens += (token,)
            self.evaluate(llama.llama_decode, [[token]], len(tokens))
            self.usage["output_tokens"] += 1
        return None
