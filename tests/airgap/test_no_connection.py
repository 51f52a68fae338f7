"""Only fetching models and making a bundle use the network.

An audit hook sees Python's sockets, in child processes too. benchmarks/air_gap.sh also sees those of compiled code.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
NDA = str(ROOT / "sample_contracts" / "mutual_nda.pdf")
TRACES = str(ROOT / "sample_traces" / "checkout.json")
HOOK = """
import os, socket, sys

def refuse(event, arguments):
    internet = event == "socket.__new__" and arguments[1] != getattr(socket, "AF_UNIX", None)
    if internet or event.startswith(("socket.getaddrinfo", "socket.gethostby")):
        with open(os.path.join(os.path.dirname(__file__), "attempts"), "a") as attempts:
            print(event, file=attempts)
        os._exit(99)  # before anything is sent

sys.addaudithook(refuse)
"""


@pytest.fixture
def watched(tmp_path):
    """Runs a command, and gives its result and the connections that were tried."""
    (tmp_path / "sitecustomize.py").write_text(HOOK)
    attempts = tmp_path / "attempts"
    attempts.touch()

    def run(*arguments, models=tmp_path):
        variables = {"PYTHONPATH": tmp_path, "VERIFY_TUI_HOME": tmp_path, "VERIFY_TUI_MODELS": models}
        done = subprocess.run(
            [sys.executable, "-c", "from verify_tui.cli import main; main()", *arguments],
            env=os.environ | {name: str(value) for name, value in variables.items()},
            cwd=tmp_path,
            capture_output=True,
            encoding="utf-8",
        )
        return done, attempts.read_text()

    return run


def test_the_hook_sees_a_pull(watched):
    done, attempts = watched("models", "pull", "ranker")
    assert done.returncode == 99 and "socket." in attempts


def test_commands_without_models_open_no_connection(watched):
    done, _ = watched("assert", "never { status = error }", TRACES, "--json")
    run = json.loads(done.stdout)["id"]
    for command in (["inspect", NDA], ["export", run, "memo.docx"], ["history"], ["models", "list"]):
        done, attempts = watched(*command)
        assert (done.returncode, attempts) == (0, ""), done.stderr


def test_missing_models_are_not_fetched_unasked(watched):
    done, attempts = watched("check", "The recipient may share the information with its employees.", NDA)
    assert "models pull" in done.stderr and attempts == ""


def test_a_check_on_the_real_models_opens_no_connection(watched, real_models):
    claim = "The recipient may share the information with its employees."
    done, attempts = watched("check", claim, NDA, "--json", models=real_models.folder)
    assert json.loads(done.stdout)["usage"]["model_calls"] > 0 and attempts == ""
