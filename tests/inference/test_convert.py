import json

import gguf
import numpy as np
from safetensors.numpy import save_file

from verify_tui.inference.convert import convert

QUERY = "bert.encoder.layer.0.attention.self.query.weight"


def test_an_adapter_is_merged_and_its_own_head_is_left_out(tmp_path):
    sizes = ["max_position_embeddings", "hidden_size", "intermediate_size", "num_attention_heads", "type_vocab_size"]
    config = {"model_type": "bert", "num_hidden_layers": 1, "layer_norm_eps": 1e-12, "id2label": {"0": "score"}}
    (tmp_path / "config.json").write_text(json.dumps(config | dict.fromkeys(sizes, 2)))
    (tmp_path / "vocab.txt").write_text("[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\nword\n")
    ones = np.ones((2, 2), np.float32)
    save_file({QUERY: ones}, tmp_path / "model.safetensors")
    save_file({f"{QUERY}.up": ones, f"{QUERY}.down": ones, "head.weight": ones}, tmp_path / "adapter.safetensors")
    convert(tmp_path, tmp_path / "model.gguf", "Q8_0", tmp_path / "adapter.safetensors")
    [tensor] = gguf.GGUFReader(tmp_path / "model.gguf").tensors
    assert (tensor.name, tensor.data.tolist()) == ("blk.0.attn_q.weight", [[3, 3], [3, 3]])
