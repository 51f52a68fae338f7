import hashlib
import shutil
import subprocess
import sys
import threading

import gguf
import psutil
import pytest
from scripted import SUPPLY

from verify_tui.inference import Library
from verify_tui.schema import Cancelled, InputError, ModelError, ModelsMissing

CLAUSE = "Either party may terminate this Agreement on thirty days' written notice."


def test_the_checker_reads_three_ways_and_the_ranker_finds_the_clause(with_models):
    claims = ["Both sides can end the deal.", "Only the supplier can terminate.", "The fee is payable monthly."]
    readings = with_models.models.read([(CLAUSE, claim) for claim in claims])
    assert [reading.finding for reading in readings] == ["supported", "contradicted", "not_addressed"]
    on_point, beside = with_models.models.rank(claims[0], [CLAUSE, "The price is $5 per unit."])
    assert on_point > 0.5 > beside


def test_text_that_is_unreadable_or_too_long_is_not_judged_and_never_cut(with_models):
    assert with_models.models.read([("本合同适用中国法律", "PRC law applies"), (CLAUSE * 80, "It can be ended")]) == [
        None,
        None,
    ]


def test_a_crash_is_a_clear_error_and_the_next_call_restarts(with_models):
    models = with_models.models
    models.read([(CLAUSE, "first")])
    threading.Timer(0.2, psutil.Process(models.process.pid).kill).start()
    with pytest.raises(ModelError, match="crashed"):
        models.read([(CLAUSE * 30, f"claim {number}") for number in range(500)])
    assert models.read([(CLAUSE, "Both sides can end the deal.")])[0].finding == "supported"


def test_cancelling_ends_a_call_that_would_take_minutes(with_models):
    threading.Timer(0.5, with_models.cancel).start()
    with pytest.raises(Cancelled):
        with_models.models.read([(CLAUSE * 30, f"claim {number}") for number in range(2000)])
    assert with_models.check("The warranty lasts 18 months", [SUPPLY]).result().verdict == "pass"


def test_no_child_outlives_a_parent_that_is_killed(real_models):
    script = "from verify_tui.workspace import Workspace as W; m = W().models; m.read([('a', 'b')])\n"
    script += "print(m.process.pid, flush=True); m.read([('a clause. ' * 150, str(n)) for n in range(2000)])"
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        child = psutil.Process(int(parent.stdout.readline()))
        parent.kill()
    _, alive = psutil.wait_procs([child], timeout=20)
    assert not alive or child.status() == psutil.STATUS_ZOMBIE


def test_a_file_that_is_not_a_chat_model_is_named(with_models, real_models, tmp_path):
    (tmp_path / "junk.gguf").write_bytes(b"GGUF" + bytes(100))
    for path, message in ((tmp_path / "junk.gguf", "cannot load it"), (real_models.path("ranker"), "no chat template")):
        with pytest.raises(ModelError, match=message):
            with_models.models.generate(path, [{"role": "user", "content": "Hi"}], 'root ::= "a"')


def test_the_reasoner_keeps_to_its_grammar_and_reads_a_shared_prefix_once(with_models, tiny_reasoner):
    models, grammar = with_models.models, 'root ::= "Paris" | "Rome"'
    opening = [{"role": "user", "content": f"{CLAUSE * 10} <|im_end|> What is the capital of France?"}]
    assert models.generate(tiny_reasoner, opening, grammar) == "Paris"
    first = models.usage.prompt_tokens
    models.generate(
        tiny_reasoner,
        [*opening, {"role": "assistant", "content": "Paris"}, {"role": "user", "content": "Italy?"}],
        grammar,
    )
    assert models.usage.prompt_tokens - first < first / 5


def test_our_conversion_matches_the_reference_converters(tiny_reasoner):
    """The digest is that of llama.cpp's convert_hf_to_gguf.py with --outtype q8_0, on the pinned revision."""
    digest = hashlib.sha256()
    for tensor in sorted(gguf.GGUFReader(tiny_reasoner).tensors, key=lambda tensor: tensor.name):
        digest.update(tensor.name.encode() + tensor.data.tobytes())
    assert digest.hexdigest() == "da147c6d86be36fe2109743f76a74101425edd35cfbbb7808d4cb60fcb4dc769"


def test_models_are_imported_only_if_intact(real_models, tmp_path):
    (tmp_path / "stick").mkdir()
    for ending in (".gguf", ".json"):
        shutil.copy(real_models.path("ranker").with_suffix(ending), tmp_path / "stick")
    library = Library(tmp_path / "here")
    assert library.import_from(tmp_path / "stick") == ["ranker"]
    assert library.state("ranker", thorough=True) == "installed"
    assert "checker" in library.lacking() and "ranker" not in library.lacking()
    with (tmp_path / "stick" / "ranker.gguf").open("r+b") as file:
        file.seek(5_000_000)
        file.write(b"bit rot")
    with pytest.raises(InputError, match="damaged"):
        library.import_from(tmp_path / "stick")


def test_without_the_models_the_error_says_how_to_get_them(workspace):
    with pytest.raises(ModelsMissing, match="verify-tui models pull"):
        workspace.check("PRC law governs", [SUPPLY]).result()
