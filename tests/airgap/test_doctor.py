import json
import os

import pytest
from click.testing import CliRunner

from verify_tui.airgap import doctor
from verify_tui.cli import cli
from verify_tui.inference import SECOND_READER, STARTERS, Library
from verify_tui.inference.library import sha256_of
from verify_tui.store import Database


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("VERIFY_TUI_HOME", str(tmp_path))
    monkeypatch.setenv("VERIFY_TUI_MODELS", str(tmp_path))
    monkeypatch.setattr(doctor, "is_installed", lambda: False)  # reading a scan takes seconds
    return tmp_path


def checks():
    return {check.name: check for check in doctor.examine()}


def test_with_no_models_it_fails_and_says_what_to_run():
    done = CliRunner().invoke(cli, ["doctor", "--json"], standalone_mode=False)
    report = json.loads(done.stdout)
    assert (done.return_value, report["ok"]) == (1, False)
    failed = {check["name"]: check["detail"] for check in report["checks"] if check["state"] == "failed"}
    assert list(failed) == list(STARTERS)
    assert "models pull checker" in failed["checker"]
    [second] = [check for check in report["checks"] if check["name"] == SECOND_READER]
    assert second["state"] == "absent" and "models pull second-reader" in second["detail"]


def test_a_changed_model_and_one_that_cannot_load_both_fail(home):
    library = Library(home)
    for name in ("checker", "ranker", SECOND_READER):
        (home / "new").write_text("not a model")
        library.install(name, home / "new", {"sha256": sha256_of(home / "new"), "bytes": 11})
    library.path("ranker").write_text("not a modem")
    found = checks()
    assert found["checker"].state == "failed" and "cannot load" in found["checker"].detail
    assert found["ranker"].state == "failed" and "is damaged" in found["ranker"].detail
    assert found[SECOND_READER].state == "warning" and "cannot load" in found[SECOND_READER].detail


def test_one_who_checks_only_traces_lacks_no_model_for_contracts(home):
    (home / "new").write_text("not a model")
    Library(home).install("translator", home / "new", {"sha256": sha256_of(home / "new"), "bytes": 11})
    found = checks()
    assert [found[name].state for name in ("checker", "cutter", "comparer")] == ["absent", "absent", "failed"]


def test_bad_settings_do_not_stop_the_other_checks(home):
    (home / "settings.toml").write_text("threads = 'many'")
    found = checks()
    assert [found[name].state for name in ("settings", "llama.cpp", "database")] == ["failed", "ok", "warning"]


def test_a_damaged_database_fails(home):
    path = home / "verify-tui.db"
    Database(path).close()
    path.write_bytes(path.read_bytes()[:-4096] + b"\xff" * 4096)
    found = checks()["database"]
    assert found.state == "failed" and "damaged" in found.detail


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such mode")
def test_a_database_that_others_can_read_is_a_warning(home):
    Database(home / "verify-tui.db").close()
    (home / "verify-tui.db").chmod(0o644)
    found = checks()["database"]
    assert found.state == "warning" and "chmod 600" in found.detail
