"""The cutter mostly copies, so the words that follow in its prompt are tried several at a time."""

from collections.abc import Sequence

import llama_cpp as llama
import numpy as np

from .translator import Writer

_LONGEST = 160  # tokens
_GUESSED = 7


class Cutter(Writer):
    def run(self, pairs: Sequence[Sequence[str]]) -> list[tuple[str, float] | None]:
        """What it writes for each prompt, with its probability. The guesses change only how fast that comes."""
        return [self._write(self.tokenize(pair[0], framed=True)) for pair in pairs]

    def _write(self, prompt: list[int]) -> tuple[str, float] | None:
        if not self.encode(prompt):
            return None
        self.forget()
        tokens, chance = [self.start], 1.0
        while len(tokens) < _LONGEST:
            known = len(tokens) - 1
            guessed = _what_followed(tokens, prompt)
            self.evaluate(llama.llama_decode, [[tokens[-1], *guessed]], known, each=True)
            for at, guess in enumerate([*guessed, None]):
                logits = self.logits(at)
                token = int(logits.argmax())
                chance /= float(np.exp(logits - logits[token]).sum())
                if llama.llama_vocab_is_eog(self.vocab, token):
                    return self.text_of(tokens[1:]), chance
                tokens.append(token)
                self.usage["output_tokens"] += 1
                if token != guess:
                    break
            llama.llama_memory_seq_rm(llama.llama_get_memory(self.context), 0, len(tokens) - 1, -1)
        return None


def _what_followed(tokens: list[int], prompt: list[int]) -> list[int]:
    """Where the last tokens stand in the prompt. The sentence to cut is at its end."""
    for length in (3, 2, 1):
        for at in range(len(prompt) - 1, length - 1, -1):
            if prompt[at - length : at] == tokens[-length:]:
                return prompt[at : at + _GUESSED]
    return []
