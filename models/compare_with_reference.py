"""Compare our converter with llama.cpp's own, tensor by tensor.

python convert_hf_to_gguf.py FOLDER --outtype q8_0 --outfile reference.gguf    # in a llama.cpp checkout
python models/compare_with_reference.py FOLDER reference.gguf [PRETOKENIZER]
"""

import sys
import tempfile
from pathlib import Path

import gguf
import numpy as np

from verify_tui.inference.convert import convert


def differences(ours, reference):
    """Tensors must be identical. Of the metadata, every key that we write must have the reference's value."""
    mine, theirs = ({tensor.name: tensor for tensor in file.tensors} for file in (ours, reference))
    yield from (f"tensor {name} is in one file only" for name in mine.keys() ^ theirs.keys())
    for name in mine.keys() & theirs.keys():
        if mine[name].tensor_type != theirs[name].tensor_type or not np.array_equal(mine[name].data, theirs[name].data):
            yield f"tensor {name} differs"
    # WordPiece ignores the pretokenizer's name, which the reference picks by a hash.
    ignored = {"GGUF.kv_count"} | ({"tokenizer.ggml.pre"} if "bert.block_count" in ours.fields else set())
    for key in ours.fields.keys() - ignored:
        if key not in reference.fields or ours.fields[key].contents() != reference.fields[key].contents():
            yield f"metadata {key} differs"


def main(folder, reference, pretokenizer=""):
    with tempfile.TemporaryDirectory() as scratch:
        target = Path(scratch) / "ours.gguf"
        convert(Path(folder), target, "Q8_0", pretokenizer=pretokenizer)
        ours = gguf.GGUFReader(target)
        found = list(differences(ours, gguf.GGUFReader(reference)))
        print("\n".join(found) or f"All {len(ours.tensors)} tensors and the metadata match.")
    return bool(found)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
