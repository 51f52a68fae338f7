"""`assert`, `diagnose`, `overview` and a question as whole commands, beside json.load and DuckDB. It takes a scale."""

import json
import random
import shutil
import subprocess
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path
from statistics import median

import psutil

SPANS = 1_000_000
SPANS_PER_TRACE = 10
TRACES_PER_BATCH = 100
SMALL_FILE_TARGET, QUESTION_TARGET = 0.3, 1.5
QUESTION = "which service has the most errors?"
RULE = "never { status = error }"
SERVICES = ("frontend", "checkout", "cart", "payment", "email")
JSON_LOAD = "import json, os, sys; held = json.load(open(sys.argv[1])); os._exit(0)"
DUCKDB = """import duckdb, sys
print(duckdb.execute('''
    SELECT count(*) FROM (SELECT unnest(scope.spans) AS span FROM (SELECT unnest(block.scopeSpans) AS scope FROM (
        SELECT unnest(resourceSpans) AS block FROM read_json(?, maximum_object_size = 1000000000))))
    WHERE span.status.code = 2''', [sys.argv[1]]).fetchall())"""


def _span(rng: random.Random, trace: str, ids: list[str], at: int, start: int) -> dict[str, object]:
    return {
        "traceId": trace,
        "spanId": ids[at],
        "parentSpanId": ids[(at - 1) // 2] if at else "",
        "name": f"GET /api/step/{at}",
        "kind": 2,
        "startTimeUnixNano": str(start + at * 10**6),
        "endTimeUnixNano": str(start + at * 10**6 + rng.randrange(10**6, 10**8)),
        "attributes": [
            {"key": "http.method", "value": {"stringValue": "GET"}},
            {"key": "http.status_code", "value": {"intValue": "200"}},
            {"key": "user.id", "value": {"stringValue": f"u{rng.randrange(10**6)}"}},
        ],
        "status": {"code": 2, "message": "timed out"} if rng.random() < 0.001 else {},
    }


def write_export(path: Path, spans: int) -> None:
    """One OTLP document, with a block for each service in each batch, as a collector writes them."""
    rng, traces = random.Random(1), max(1, spans // SPANS_PER_TRACE)
    with path.open("w") as file:
        file.write('{"resourceSpans":[')
        for first in range(0, traces, TRACES_PER_BATCH):
            batch: dict[str, list[object]] = {service: [] for service in SERVICES}
            for number in range(first, min(first + TRACES_PER_BATCH, traces)):
                trace, ids = rng.randbytes(16).hex(), [rng.randbytes(8).hex() for _ in range(SPANS_PER_TRACE)]
                for at in range(SPANS_PER_TRACE):
                    batch[SERVICES[at % len(SERVICES)]].append(_span(rng, trace, ids, at, 17 * 10**17 + number * 10**7))
            blocks = [
                {
                    "resource": {"attributes": [{"key": "service.name", "value": {"stringValue": service}}]},
                    "scopeSpans": [{"spans": own}],
                }
                for service, own in batch.items()
            ]
            file.write("," * bool(first) + json.dumps(blocks, separators=(",", ":"))[1:-1])
        file.write("]}")


def _run(*command: str | Path, exits: tuple[int, ...] = (0,)) -> tuple[float, float]:
    """Seconds, and the most megabytes that it was seen to hold."""
    peak, start = 0, time.perf_counter()
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            try:
                peak = max(peak, process.memory_info().rss)
            except psutil.Error:
                break
            time.sleep(0.005)
    if process.returncode not in exits:
        raise RuntimeError(f"{command[0]} ended with {process.returncode}")
    return time.perf_counter() - start, peak / 1e6


def measure(scale: float = 1.0) -> list[tuple[str, float, float, str]]:
    """What was measured, ours, theirs and the unit. DuckDB is left out unless it is installed."""
    program = shutil.which("verify-tui", path=Path(sys.executable).parent) or "verify-tui"
    spans = int(SPANS * scale)
    with tempfile.TemporaryDirectory() as folder:
        large, small, database = (Path(folder, name) for name in ("large.json", "small.json", "runs.db"))
        write_export(large, spans)
        write_export(small, 50)

        def ours(path: Path) -> tuple[float, float]:
            return _run(program, "assert", RULE, path, "--json", "--db", database, exits=(0, 1))

        quick = min(ours(small)[0] for _ in range(5))
        asking = (program, "check", QUESTION, "--json", "--db", database)
        question = median(_run(*asking, small, exits=(0, 1, 3))[0] for _ in range(5))
        seconds, memory = ours(large)
        loading, held = _run(sys.executable, "-c", JSON_LOAD, large)
        what = f"assert on {spans:,} spans"
        rows = [(f"{what}, against json.load", seconds, loading, "s"), (f"{what}, memory", memory, held, "MB")]
        rows.append((f"a question on {spans:,} spans, against json.load", _run(*asking, large)[0], loading, "s"))
        for name in ("diagnose", "overview"):
            taken, _ = _run(program, name, large, "--json", "--db", database, exits=(0, 1, 3))
            rows.append((f"{name} on {spans:,} spans, against json.load", taken, loading, "s"))
        if find_spec("duckdb"):
            rows.append((f"{what}, against DuckDB", seconds, _run(sys.executable, "-c", DUCKDB, large)[0], "s"))
    rows.append(("a question on 50 spans, against the target", question, QUESTION_TARGET, "s"))
    return [*rows, ("assert on 50 spans, against the target", quick, SMALL_FILE_TARGET, "s")]


if __name__ == "__main__":
    for name, mine, other, unit in measure(*map(float, sys.argv[1:2])):
        print(f"{name}: {mine:,.2f} {unit} against {other:,.2f} {unit}")
