"""Any chat model, writing under a grammar with its own chat template."""

import re
from typing import Any

import llama_cpp as llama
import numpy as np
from jinja2 import TemplateError
from llama_cpp.llama_chat_format import Jinja2ChatFormatter

from .engine import Engine, LlamaError

_CONTEXT = 4096
_MAX_REPLY = 400
_TEMPERATURE = 0.7


class Reasoner(Engine):
    def __init__(self, path: str) -> None:
        super().__init__(path, 512, n_ctx=_CONTEXT)
        template = llama.llama_model_chat_template(self.model, None)
        if not template or llama.llama_model_has_encoder(self.model):
            self.close()
            raise LlamaError("it has no chat template, so it cannot serve as a reasoner. Give a chat model.")
        start, end = (self._spelling(get(self.vocab)) for get in (llama.llama_vocab_bos, llama.llama_vocab_eos))
        self._format = Jinja2ChatFormatter(template.decode(), eos_token=end, bos_token=start)
        self._limit = min(_CONTEXT, llama.llama_model_n_ctx_train(self.model))
        self._cached: list[int] = []

    def run(self, messages: list[dict[str, str]], grammar: str, seed: int) -> str:
        prompt = self._prompt(messages)
        if len(prompt) + _MAX_REPLY > self._limit:
            raise LlamaError(f"the prompt of {len(prompt)} tokens does not fit its context of {self._limit}.")
        self._read(prompt)
        sampler = llama.llama_sampler_init_grammar(self.vocab, grammar.encode(), b"root")
        noise = np.random.default_rng(seed)
        reply = b""
        try:
            for _ in range(_MAX_REPLY):
                logits = self.logits(-1)
                if seed:  # the largest of these is a draw from the softmax
                    logits = logits / _TEMPERATURE + noise.gumbel(size=logits.shape).astype(np.float32)
                if not (allowed := self.allowed(sampler, logits, (1, 64))):
                    raise LlamaError("its vocabulary cannot write what the grammar asks for.")
                token = allowed[0]
                if llama.llama_vocab_is_eog(self.vocab, token):
                    break
                llama.llama_sampler_accept(sampler, token)
                reply += self.piece(token)
                self._append([token])
                self.usage["output_tokens"] += 1
        finally:
            llama.llama_sampler_free(sampler)
        self.usage["model_calls"] += 1
        return reply.decode(errors="replace")

    def _spelling(self, token: int) -> str:
        return self.piece(token).decode(errors="replace") if token >= 0 else ""

    def _prompt(self, messages: list[dict[str, str]]) -> list[int]:
        """The template is filled with markers, so that only its own text can spell a control token."""
        marked: Any = [{**message, "content": f"\ue000{index}\ue000"} for index, message in enumerate(messages)]
        try:
            layout = self._format(messages=marked, enable_thinking=False).prompt
        except (TemplateError, ValueError) as error:
            raise LlamaError(f"its chat template failed: {error}") from error
        tokens: list[int] = []
        for position, part in enumerate(re.split("\ue000(\\d+)\ue000", layout)):
            is_marker = position % 2
            tokens += self.tokenize(messages[int(part)]["content"]) if is_marker else self.tokenize(part, control=True)
        start = llama.llama_vocab_bos(self.vocab)
        return [start, *tokens] if llama.llama_vocab_get_add_bos(self.vocab) and tokens[0] != start else tokens

    def _read(self, prompt: list[int]) -> None:
        """Evaluate what the last call has not already."""
        shared = 0
        while shared < min(len(self._cached), len(prompt) - 1) and self._cached[shared] == prompt[shared]:
            shared += 1
        if not llama.llama_memory_seq_rm(llama.llama_get_memory(self.context), 0, shared, -1):
            self.forget()  # recurrent models cannot roll back
            shared = 0
        del self._cached[shared:]
        for start in range(shared, len(prompt), self.batch_size):
            self._append(prompt[start : start + self.batch_size])
        self.usage["prompt_tokens"] += len(prompt) - shared

    def _append(self, tokens: list[int]) -> None:
        self.evaluate(llama.llama_decode, [tokens], len(self._cached))
        self._cached += tokens
