"""The starter models: the checker and the ranker."""

import math
from collections.abc import Iterator, Sequence

import llama_cpp as llama
import numpy as np

from ..prompts import LABELS, MAX_CHECKER_TOKENS, NO_ANSWER, answer_prompt, checker_prompt
from .engine import Engine, LlamaError

_SIDE_BY_SIDE = 8
_RANKER_TOKENS = 512
_ANSWER_TOKENS = 48


def _packs(prompts: Sequence[list[int]], size: int) -> Iterator[list[int]]:
    """Indexes of prompts to run together. Attention spans a whole pack, so only short prompts gain from sharing."""
    pack: list[int] = []
    for index, prompt in enumerate(prompts):
        if pack and (len(pack) == _SIDE_BY_SIDE or sum(len(prompts[i]) for i in pack) + len(prompt) > size):
            yield pack
            pack = []
        pack.append(index)
    if pack:
        yield pack


class Checker(Engine):
    def __init__(self, path: str) -> None:
        super().__init__(
            path,
            MAX_CHECKER_TOKENS,
            n_ctx=MAX_CHECKER_TOKENS,
            n_seq_max=_SIDE_BY_SIDE,
            kv_unified=True,
            flash_attn_type=llama.LLAMA_FLASH_ATTN_TYPE_DISABLED,  # T5 aborts the process with it on
        )
        if not llama.llama_model_has_encoder(self.model):
            raise LlamaError("it is not the checker model.")
        self._labels = [self.tokenize(label)[0] for label in LABELS]
        self._no_answer = self.tokenize(NO_ANSWER)[0]
        self._start = llama.llama_model_decoder_start_token(self.model)

    def run(self, pairs: Sequence[tuple[str, str]]) -> list[list[float] | None]:
        """Label probabilities for each (text, claim). A prompt that is too long gets None: it is never cut."""
        prompts = [self.tokenize(checker_prompt(text, claim), framed=True) for text, claim in pairs]
        fitting = [index for index, prompt in enumerate(prompts) if len(prompt) <= MAX_CHECKER_TOKENS]
        readings: list[list[float] | None] = [None] * len(pairs)
        for pack in _packs([prompts[index] for index in fitting], 256):
            self.forget()
            self.evaluate(llama.llama_encode, [prompts[fitting[index]] for index in pack])
            self.evaluate(llama.llama_decode, [[self._start]] * len(pack))
            for row, index in enumerate(pack):
                logits = self.logits(row)[self._labels].astype(float)
                odds = np.exp(logits - logits.max())
                readings[fitting[index]] = (odds / odds.sum()).tolist()
        self.usage["model_calls"] += len(fitting)
        self.usage["prompt_tokens"] += sum(len(prompts[index]) for index in fitting)
        return readings

    def answer(self, pairs: Sequence[tuple[str, str]]) -> list[tuple[str, float] | None]:
        """For each (text, question), the words that answer it and the probability of its least likely token."""
        return [self._write(self.tokenize(answer_prompt(*pair), framed=True)) for pair in pairs]

    def _write(self, prompt: list[int]) -> tuple[str, float] | None:
        if len(prompt) > MAX_CHECKER_TOKENS:
            return None
        self.forget()
        self.evaluate(llama.llama_encode, [prompt])
        self.usage["model_calls"] += 1
        self.usage["prompt_tokens"] += len(prompt)
        token, written, probability = self._start, b"", 1.0
        for position in range(_ANSWER_TOKENS):
            self.evaluate(llama.llama_decode, [[token]], position)
            logits = self.logits(0)
            odds = np.exp(logits - logits.max())
            total = odds.sum()
            if not position:  # its best answer is wanted even when it leans towards having none
                odds[self._no_answer] = 0
            token = int(odds.argmax())
            probability = min(probability, float(odds[token] / total))
            if llama.llama_vocab_is_eog(self.vocab, token):
                break
            written += self.piece(token)
            self.usage["output_tokens"] += 1
        return written.decode(errors="replace").strip(), probability


class Ranker(Engine):
    def __init__(self, path: str) -> None:
        super().__init__(
            path,
            _RANKER_TOKENS,
            n_ctx=_RANKER_TOKENS,
            n_seq_max=_SIDE_BY_SIDE,
            kv_unified=True,
            embeddings=True,
            pooling_type=llama.LLAMA_POOLING_TYPE_RANK,
            flash_attn_type=llama.LLAMA_FLASH_ATTN_TYPE_ENABLED,  # over twice as fast for heads this narrow
        )

    def run(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """Relevance of each (text, claim). A long text is read in windows and scores as its best one."""
        owners: list[int] = []
        prompts: list[list[int]] = []
        for index, (text, claim) in enumerate(pairs):
            *head, separator = self.tokenize(claim, framed=True)
            head = [*head[: _RANKER_TOKENS // 2], separator]
            body, room = self.tokenize(text), _RANKER_TOKENS - len(head) - 1
            for start in range(0, max(len(body), 1), room):
                owners.append(index)
                prompts.append([*head, *body[start : start + room], separator])
        scores = [0.0] * len(pairs)
        for pack in _packs(prompts, 256):
            self.evaluate(llama.llama_encode, [prompts[index] for index in pack])
            for row, index in enumerate(pack):
                logit = llama.llama_get_embeddings_seq(self.context, row)[0]
                scores[owners[index]] = max(scores[owners[index]], 1 / (1 + math.exp(-logit)))
        self.usage["model_calls"] += 1
        self.usage["prompt_tokens"] += sum(map(len, prompts))
        return scores
