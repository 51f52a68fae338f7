import gguf
import numpy as np
import pytest

from verify_tui.airgap.bundle import copy_models, make_bundle, models_to_carry, seal
from verify_tui.inference import SECOND_READER, STARTERS, Library
from verify_tui.inference.library import sha256_of
from verify_tui.schema import InputError, ModelError, VerifyError


def add_model(library, name, weight_format):
    library.folder.mkdir(parents=True, exist_ok=True)
    path, kind = library.folder / "new", gguf.GGMLQuantizationType[weight_format]
    writer = gguf.GGUFWriter(path, "bert")
    writer.add_tensor("weight", gguf.quantize(np.ones((2, 32), np.float32), kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    library.install(name, path, {"sha256": sha256_of(path), "bytes": path.stat().st_size})


def test_only_a_model_that_is_not_portable_is_fetched_and_only_once(tmp_path):
    library, cache, pulled = Library(tmp_path / "models"), Library(tmp_path / "cache"), []
    for name, weight_format in {"checker": "BF16", "ranker": "Q8_0", "smollm2-135m": "Q8_0"}.items():
        add_model(library, name, weight_format)

    def pull(into, names):
        pulled.extend(names)
        add_model(into, names[0], "Q8_0")

    for folder in (tmp_path / "first", tmp_path / "second"):
        copy_models(["checker", "ranker", "smollm2-135m"], library, cache, folder, pull, print)
        assert Library(tmp_path / "other").import_from(folder) == ["checker", "ranker", "smollm2-135m"]
        assert (folder / "checker.gguf").read_bytes() == cache.path("checker").read_bytes()
    assert pulled == ["checker"]


def test_the_second_reader_is_carried_unless_left_out_and_a_reasoner_only_if_pulled(tmp_path):
    library = Library(tmp_path)
    assert models_to_carry(library, second_reader=True) == [*STARTERS, SECOND_READER]
    for name in (SECOND_READER, "smollm2-1.7b"):
        add_model(library, name, "Q8_0")
    assert models_to_carry(library, second_reader=False) == [*STARTERS, "smollm2-1.7b"]


def no_network(library, names):
    raise ModelError("Cannot download.")


def test_a_folder_of_other_work_is_left_alone(tmp_path):
    (tmp_path / "models").mkdir()
    (tmp_path / "bundle.json").write_text('{"name": "another program"}')
    with pytest.raises(InputError, match="is not a bundle"):
        make_bundle(tmp_path, Library(tmp_path / "library"), False, no_network, print)


@pytest.mark.parametrize(("added", "error"), [([], "Cannot download"), (["mine.gguf"], "mine.gguf was added")])
def test_the_earlier_bundle_outlives_a_failure_and_is_not_replaced_once_added_to(tmp_path, added, error):
    target = tmp_path / "bundle"
    (target / "models").mkdir(parents=True)
    (target / "models" / "checker.gguf").touch()
    seal(target)
    for name in added:
        (target / "models" / name).touch()
    before = sorted(target.rglob("*"))
    with pytest.raises(VerifyError, match=error):
        make_bundle(target, Library(tmp_path / "library"), False, no_network, print)
    assert sorted(target.rglob("*")) == before
