"""One loaded GGUF model, over llama.cpp's C interface. The high-level class cannot run an encoder-decoder."""

import ctypes
import os
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import llama_cpp as llama
import numpy as np
import psutil
from numpy.typing import NDArray

_MAX_THREADS = 8  # models this small gain nothing from more
_CANDIDATE = np.dtype([("id", np.int32), ("logit", np.float32), ("p", np.float32)], align=True)


class LlamaError(Exception):
    pass


def _threads() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    physical = psutil.cpu_count(logical=False) or usable
    # Sibling threads slow a big CPU down, but a two-thread machine needs both.
    return int(os.environ.get("VERIFY_TUI_THREADS", 0)) or min(usable, max(physical, 2), _MAX_THREADS)


class Engine:
    def __init__(self, path: str, batch_size: int, **context_options: Any) -> None:
        self.path = path
        self.batch_size = batch_size
        self.usage: defaultdict[str, float] = defaultdict(int)
        llama.llama_backend_init()
        model_options = llama.llama_model_default_params()
        model_options.n_gpu_layers = -1 if llama.llama_supports_gpu_offload() else 0
        model = llama.llama_model_load_from_file(os.fsencode(path), model_options)
        if not model:
            raise LlamaError("llama.cpp cannot load it. It is damaged, cut off, or not a GGUF model.")
        self.model = model
        vocab = llama.llama_model_get_vocab(model)
        assert vocab
        self.vocab = vocab
        self.vocab_size = llama.llama_vocab_n_tokens(vocab)
        options = llama.llama_context_default_params()
        options.n_batch = options.n_ubatch = batch_size
        options.n_threads = options.n_threads_batch = _threads()
        for name, value in context_options.items():
            setattr(options, name, value)
        context = llama.llama_init_from_model(model, options)
        if not context:
            llama.llama_model_free(model)
            raise LlamaError("llama.cpp cannot make a context for it. There may be too little memory.")
        self.context = context
        self._batch = llama.llama_batch_init(batch_size, 0, 1)

    def close(self) -> None:
        llama.llama_batch_free(self._batch)
        llama.llama_free(self.context)
        llama.llama_model_free(self.model)

    def tokenize(self, text: str, framed: bool = False, control: bool = False) -> list[int]:
        """`framed` adds the model's start and end tokens. Only with `control` can text spell a control token."""
        data = text.encode(errors="replace")
        buffer = (llama.llama_token * (4 * len(data) + 8))()
        count = llama.llama_tokenize(self.vocab, data, len(data), buffer, len(buffer), framed, control)
        return list(buffer[:count])

    def piece(self, token: int) -> bytes:
        buffer = ctypes.create_string_buffer(256)
        length = llama.llama_token_to_piece(self.vocab, token, buffer, len(buffer), 0, True)
        return buffer.raw[:length]

    def evaluate(
        self, step: Callable[..., int], sequences: Sequence[Sequence[int]], position: int = 0, each: bool = False
    ) -> None:
        """Run llama_encode or llama_decode over sequences side by side, with output for their last or `each` token."""
        batch, index = self._batch, 0
        for sequence_id, tokens in enumerate(sequences):
            for offset, token in enumerate(tokens):
                batch.token[index] = token
                batch.pos[index] = position + offset
                batch.n_seq_id[index] = 1
                batch.seq_id[index][0] = sequence_id
                batch.logits[index] = each or offset == len(tokens) - 1
                index += 1
        batch.n_tokens = index
        started = time.perf_counter()
        status = step(self.context, batch)
        llama.llama_synchronize(self.context)
        self.usage["model_seconds"] += time.perf_counter() - started
        if status:
            raise LlamaError(f"llama.cpp could not evaluate the prompt (status {status}).")

    def logits(self, index: int) -> NDArray[np.float32]:
        return np.ctypeslib.as_array(llama.llama_get_logits_ith(self.context, index), (self.vocab_size,))

    def allowed(self, grammar: Any, logits: NDArray[np.float32], counts: Sequence[int]) -> list[int]:
        """The best tokens that a grammar allows. Testing a whole vocabulary is slow, so the favourites go first."""
        for count in (*counts, len(logits)):
            ids = np.argpartition(logits, -count)[-count:] if count > 1 else np.array([logits.argmax()])
            candidates = np.zeros(count, _CANDIDATE)
            candidates["id"], candidates["logit"] = ids, logits[ids]
            array = llama.llama_token_data_array(candidates.ctypes.data_as(llama.llama_token_data_p), count, -1, False)
            llama.llama_sampler_apply(grammar, ctypes.byref(array))
            if len(kept := candidates[np.isfinite(candidates["logit"])]):
                return [int(token) for token in kept["id"][np.argsort(-kept["logit"])]]
        return []

    def forget(self) -> None:
        llama.llama_memory_clear(llama.llama_get_memory(self.context), False)
