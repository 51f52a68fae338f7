"""Safetensors to GGUF without torch, for T5, BERT and Llama models.

The output matches llama.cpp's own converter; models/compare_with_reference.py checks that.
"""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gguf
import llama_cpp
import ml_dtypes  # noqa: F401 - importing it lets numpy hold bfloat16
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import load_file

from .vocabularies import add_bpe, add_unigram, add_wordpiece

Weights = NDArray[np.float32]
Config = dict[str, Any]

# llama.cpp has no use for these: it pools a BERT by its first token, and a T5's two stacks share one embedding.
_UNUSED = ("position_ids", "pooler.", "encoder.embed_tokens", "decoder.embed_tokens")


def fastest_format() -> str:
    """bfloat16 where this build has instructions for it; elsewhere it is emulated and 8-bit weights win."""
    return "BF16" if b"AVX512_BF16 = 1" in llama_cpp.llama_print_system_info() else "Q8_0"


def convert(
    folder: Path,
    target: Path,
    weight_format: str,
    adapter: Path | None = None,
    pretokenizer: str = "",
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> None:
    config = json.loads((folder / "config.json").read_bytes())
    kind = config["model_type"]
    writer = gguf.GGUFWriter(target, kind)
    writer.add_file_type(gguf.LlamaFileType[f"MOSTLY_{weight_format}"])
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    if kind == "t5":
        _describe_t5(writer, config)
        add_unigram(writer, folder, config["vocab_size"])
    elif kind == "bert":
        _describe_bert(writer, config)
        add_wordpiece(writer, folder)
    else:
        _describe_llama(writer, config)
        add_bpe(writer, folder, pretokenizer)

    names = gguf.get_tensor_name_map(
        gguf.MODEL_ARCH[kind.upper()], config.get("num_hidden_layers") or config["num_layers"]
    )
    tuning = load_file(adapter) if adapter else {}
    source = folder / "model.safetensors"
    with safe_open(source, "numpy") as file:
        keys = [key for key in file.keys() if not any(part in key for part in _UNUSED)]  # noqa: SIM118 - not a dict
    for done, key in enumerate(keys):
        progress(done, len(keys))
        weights = _tuned(_read(source, key), key, tuning)
        if kind == "llama":
            weights = _interleave_rotary(weights, key, config)
        # By its own name, BERT's classifier would be taken for the layer that comes before it.
        plain = key.removeprefix("bert.").replace("classifier.", "classifier.out_proj.")
        name = names.get_name(plain, try_suffixes=(".weight", ".bias"))
        assert name, f"no GGUF name for {key}"
        stored = _storage(name, weights, weight_format)
        writer.add_tensor(name, gguf.quantize(weights, stored), raw_dtype=stored)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _read(source: Path, key: str) -> Weights:
    """The file is mapped anew for each tensor, or all of it would end up in this process's memory."""
    with safe_open(source, "numpy") as file:
        weights: Weights = file.get_tensor(key).astype(np.float32)
    return weights


def _tuned(weights: Weights, key: str, tuning: dict[str, NDArray[Any]]) -> Weights:
    """An adapter replaces a tensor, or holds two low-rank factors to add to it. Its other tensors are ignored.

    It is merged here because llama.cpp applies no LoRA to T5's cross-attention output.
    """
    if key in tuning:
        return tuning[key].astype(np.float32)
    if f"{key}.down" in tuning:
        weights += tuning[f"{key}.up"].astype(np.float32) @ tuning[f"{key}.down"].astype(np.float32)
    return weights


def _storage(name: str, weights: Weights, weight_format: str) -> gguf.GGMLQuantizationType:
    if weights.ndim == 1 or name.startswith(("position_embd", "token_types")):
        return gguf.GGMLQuantizationType.F32
    if weights.shape[-1] % 32:  # too narrow for a quantised block
        return gguf.GGMLQuantizationType.F16
    return gguf.GGMLQuantizationType[weight_format]


def _interleave_rotary(weights: Weights, key: str, config: Config) -> Weights:
    """transformers rotates the two halves of a head, llama.cpp its neighbouring pairs."""
    if not key.endswith(("q_proj.weight", "k_proj.weight")):
        return weights
    heads = config["num_attention_heads" if "q_proj" in key else "num_key_value_heads"]
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


def _describe_t5(writer: gguf.GGUFWriter, config: Config) -> None:
    writer.add_context_length(config["n_positions"])
    writer.add_embedding_length(config["d_model"])
    writer.add_feed_forward_length(config["d_ff"])
    writer.add_block_count(config["num_layers"])
    writer.add_decoder_block_count(config["num_decoder_layers"])
    writer.add_head_count(config["num_heads"])
    writer.add_key_length(config["d_kv"])
    writer.add_value_length(config["d_kv"])
    writer.add_layer_norm_eps(config["layer_norm_epsilon"])
    writer.add_layer_norm_rms_eps(config["layer_norm_epsilon"])
    writer.add_relative_attn_buckets_count(config["relative_attention_num_buckets"])
    writer.add_decoder_start_token_id(config["decoder_start_token_id"])


def _describe_layers(writer: gguf.GGUFWriter, config: Config) -> None:
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])


def _describe_bert(writer: gguf.GGUFWriter, config: Config) -> None:
    _describe_layers(writer, config)
    writer.add_layer_norm_eps(config["layer_norm_eps"])
    writer.add_causal_attention(False)
    if "id2label" in config:
        writer.add_classifier_output_labels(list(config["id2label"].values()))
    writer.add_token_type_count(config["type_vocab_size"])


def _describe_llama(writer: gguf.GGUFWriter, config: Config) -> None:
    _describe_layers(writer, config)
    head_size = config["hidden_size"] // config["num_attention_heads"]
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_key_length(head_size)
    writer.add_value_length(head_size)
    writer.add_rope_dimension_count(head_size)
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_vocab_size(config["vocab_size"])
