"""Kill the app at random points, and check that nothing it had shown is lost: python benchmarks/kills.py [KILLS]

It is killed in trace runs, contract runs, rulings, the first migration, and model downloads.
"""

import os
import random
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import psutil
from common import COMMAND, ROOT, SAMPLES

from verify_tui.inference import Library
from verify_tui.workspace import Workspace

# It prints each step, result and ruling as a face would show it.
_APP = """
import itertools, sys
from verify_tui.schema import Started, Verified
from verify_tui.workspace import Workspace
print("ready", flush=True)
workspace = Workspace(sys.argv[1])
for number in itertools.count():
    run = workspace.check(sys.argv[2].format(number + 1), [sys.argv[3]])
    for event in run:
        if isinstance(event, Started):
            run_id = event.question.id
        elif isinstance(event, Verified):
            print("step", run_id, event.step.number, flush=True)
    print("result", run_id, run.result().verdict, flush=True)
    print("ruling", run_id, workspace.history.rule(run_id, "adopted").review_state, flush=True)
"""
TRACE = ("every span took under {} s", ROOT / "sample_traces" / "checkout.json")
CONTRACT = ("The warranty lasts {} months", SAMPLES / "hk_supply_agreement.pdf")


def kill_after(seconds, command, **options):
    """What it had printed. Raises if a child process outlives it."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True, **options) as app:
        if command[0] == sys.executable:
            app.stdout.readline()
        time.sleep(seconds)
        children = psutil.Process(app.pid).children(recursive=True)
        app.send_signal(signal.SIGKILL)
        shown = app.stdout.read()
    deadline = time.monotonic() + 5
    while any(child.is_running() and _alive(child) for child in children):
        assert time.monotonic() < deadline, "a child process was left"
        time.sleep(0.02)
    return [line.split() for line in shown.split("\n")[:-1]]


def _alive(child):
    try:
        return child.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def check_saved(database, shown):
    with Workspace(database) as workspace:
        for kind, run_id, value in shown:
            saved = workspace.history.load(run_id)
            found = {
                "step": [str(s.number) for s in saved.reasoning_steps],
                "result": [getattr(saved, "verdict", "")],
                "ruling": [getattr(saved, "review_state", "")],
            }
            assert value in found[kind], f"a {kind} of run {run_id} was shown and lost"
    connection = sqlite3.connect(database)
    assert connection.execute("PRAGMA integrity_check").fetchone() == ("ok",)
    assert not connection.execute("PRAGMA foreign_key_check").fetchall()
    connection.close()


def main(kills=200):
    random.seed(0)
    done, checked = Counter(), 0
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for number in range(int(kills)):
            kind = random.choices(
                ["trace runs and rulings", "migrations", "contract runs", "downloads"], [10, 6, 3, 1]
            )[0]
            done[kind] += 1
            if kind == "downloads":
                library = Library(folder / f"models-{number}")
                kill_after(
                    random.uniform(0.3, 2),
                    [COMMAND, "models", "pull", "ranker"],
                    env=os.environ | {"VERIFY_TUI_MODELS": str(library.folder)},
                )
                assert library.state("ranker", thorough=True) in ("missing", "installed")
                continue
            database = folder / (f"new-{number}.db" if kind == "migrations" else "runs.db")
            longest = {"migrations": 0.2, "contract runs": 2}.get(kind, 1.5)
            command = [sys.executable, "-c", _APP, database, *(CONTRACT if kind == "contract runs" else TRACE)]
            shown = kill_after(random.uniform(0, longest), command)
            check_saved(database, shown)
            checked += len(shown)
        if done["downloads"]:  # an interrupted download can be finished
            library.pull("ranker", lambda *progress: None)
            assert library.state("ranker", thorough=True) == "installed"
    print(f"Killed in {dict(done)}. All {checked:,} steps, results and rulings shown were saved.")


if __name__ == "__main__":
    main(*sys.argv[1:])
