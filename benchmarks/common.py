"""What the benchmarks share."""

import json
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from verify_tui.workspace import Workspace

ROOT = Path(__file__).parents[1]
SAMPLES = ROOT / "sample_contracts"
COMMAND = str(Path(sys.executable).with_name("verify-tui"))


def lines_of(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]


@contextmanager
def scratch_workspace(**options):
    with tempfile.TemporaryDirectory() as folder, Workspace(Path(folder) / "scratch.db", **options) as workspace:
        yield workspace


def run_command(*arguments):
    """The JSON lines that the installed command prints, on a fresh database, and the seconds it took."""
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        done = subprocess.run(
            [COMMAND, *map(str, arguments), "--json", "--db", f"{folder}/scratch.db"], capture_output=True
        )
        seconds = time.perf_counter() - started
    if not done.stdout:
        sys.exit(done.stderr.decode())
    return [json.loads(line) for line in done.stdout.splitlines()], seconds


def share(marks):
    """A rate with the counts behind it."""
    marks = list(marks)
    return f"{sum(marks) / len(marks):.1%} ({sum(marks)} of {len(marks)})" if marks else "none"


def print_table(heading, rows):
    print("\n| " + " | ".join(heading) + " |\n|" + "---|" * len(heading))
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
