"""Writing a model's tokenizer into its GGUF file."""

import json
from pathlib import Path

import gguf
from gguf import TokenType


def add_unigram(writer: gguf.GGUFWriter, folder: Path, size: int) -> None:
    """T5's SentencePiece vocabulary, padded to the size of the embedding."""
    from sentencepiece import sentencepiece_model_pb2

    model = sentencepiece_model_pb2.ModelProto.FromString((folder / "spiece.model").read_bytes())  # type: ignore[attr-defined]
    padding = range(len(model.pieces), size)
    writer.add_tokenizer_model("t5")
    writer.add_tokenizer_pre("default")
    writer.add_token_list([piece.piece for piece in model.pieces] + [f"[PAD{index}]" for index in padding])
    writer.add_token_scores([piece.score for piece in model.pieces] + [-10000.0] * len(padding))
    writer.add_token_types([piece.type for piece in model.pieces] + [TokenType.UNUSED] * len(padding))
    writer.add_add_space_prefix(model.normalizer_spec.add_dummy_prefix)
    writer.add_remove_extra_whitespaces(model.normalizer_spec.remove_extra_whitespaces)
    writer.add_precompiled_charsmap(model.normalizer_spec.precompiled_charsmap)
    writer.add_eos_token_id(model.trainer_spec.eos_id)
    writer.add_unk_token_id(model.trainer_spec.unk_id)
    writer.add_pad_token_id(model.trainer_spec.pad_id)
    writer.add_add_eos_token(True)


def add_wordpiece(writer: gguf.GGUFWriter, folder: Path) -> None:
    """BERT marks a word's later pieces with ##; llama.cpp marks its first piece with ▁."""
    tokens = (folder / "vocab.txt").read_text(encoding="utf-8").removesuffix("\n").split("\n")
    special = {name: tokens.index(f"[{name}]") for name in ("PAD", "UNK", "CLS", "SEP", "MASK")}
    control = set(special.values())
    writer.add_tokenizer_model("bert")
    writer.add_tokenizer_pre("default")
    writer.add_token_list(
        [
            token if index in control else token[2:] if token.startswith("##") else f"▁{token}"
            for index, token in enumerate(tokens)
        ]
    )
    writer.add_token_types(
        [TokenType.CONTROL if index in control else TokenType.NORMAL for index in range(len(tokens))]
    )
    writer.add_bos_token_id(special["CLS"])
    writer.add_eos_token_id(special["SEP"])
    writer.add_sep_token_id(special["SEP"])
    writer.add_unk_token_id(special["UNK"])
    writer.add_pad_token_id(special["PAD"])
    writer.add_mask_token_id(special["MASK"])


def add_bpe(writer: gguf.GGUFWriter, folder: Path, pretokenizer: str) -> None:
    """A byte-level BPE vocabulary, with its merges and chat template."""
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    ids = tokenizer["model"]["vocab"]
    control = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    tokens = sorted(ids, key=ids.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(pretokenizer)
    writer.add_token_list(tokens)
    writer.add_token_types([TokenType.CONTROL if token in control else TokenType.NORMAL for token in tokens])
    writer.add_add_space_prefix(False)
    writer.add_add_bos_token(False)
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer, quiet=True)
