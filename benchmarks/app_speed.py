"""The app's own speed targets, through each interface. Every figure is the median of three runs."""

import asyncio
import json
import os
import subprocess
import tempfile
import time
from statistics import median

import pexpect
import psutil
from common import COMMAND, ROOT, SAMPLES, run_command, scratch_workspace

CONTRACT = SAMPLES / "saas_agreement.pdf"  # 20 pages
CLAIMS = (
    "The customer may hand the agreement to someone else without asking",
    "The provider has to tell the customer about a security incident",
    "Late invoices carry interest",
)


def in_a_terminal(claim, typing=0):
    """From launch to the first screen, then from Enter to the first step and the verdict, on a file never seen."""
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        app = pexpect.spawn(
            COMMAND, [str(CONTRACT), "--db", f"{folder}/new.db"], dimensions=(40, 120), encoding="utf-8"
        )
        app.delaybeforesend = None
        app.expect("State a claim|tate a claim")
        screen = time.perf_counter() - started
        app.send(f"\x1b[200~{claim}\x1b[201~")
        app.expect(claim[-10:])
        app.expect(pexpect.TIMEOUT, timeout=typing)
        started = time.perf_counter()
        app.send("\r")
        app.expect(r"1 \[\d\.\d\d\]")
        first_step = time.perf_counter() - started
        app.expect("PASS|FAIL|UNCERTAIN")
        verdict = time.perf_counter() - started
        process = psutil.Process(app.pid)
        memory = sum(one.memory_info().rss for one in (process, *process.children(recursive=True))) / 1e6
        app.terminate(force=True)
    return screen, first_step, verdict, memory


def seconds_for(*arguments):
    started = time.perf_counter()
    subprocess.run([COMMAND, *map(str, arguments)], capture_output=True)
    return time.perf_counter() - started


async def over_mcp(database):
    from mcp import Client, StdioServerParameters

    server = StdioServerParameters(
        command=COMMAND, args=["mcp", "--root", str(SAMPLES), "--db", database], env=dict(os.environ)
    )
    async with Client(server) as client:
        times = []
        for claim in ("The term is a year", *CLAIMS):
            started = time.perf_counter()
            result = await client.call_tool("verify.run", {"query": claim, "files": [str(CONTRACT)]})
            assert json.loads(result.content[0].text)["ok"]
            times.append(time.perf_counter() - started)
    return median(times[1:])


def measure():
    screen, first_step, verdict, memory = map(median, zip(*map(in_a_terminal, CLAIMS), strict=True))
    yield "TUI: first screen", screen, 1, "s"
    yield "TUI: first step", first_step, 0.7, "s"
    yield "TUI: verdict", verdict, 4, "s"
    _, first_step, verdict, _ = map(median, zip(*(in_a_terminal(claim, 6) for claim in CLAIMS), strict=True))
    yield "TUI: first step, after six seconds of typing", first_step, 0.7, "s"
    yield "TUI: verdict, after six seconds of typing", verdict, 4, "s"
    yield "TUI: memory, with the model process", memory, 3000, "MB"
    yield "CLI: check, from a cold start", median(run_command("check", claim, CONTRACT)[1] for claim in CLAIMS), 4, "s"
    with scratch_workspace() as workspace:
        usages = [workspace.check(claim, [CONTRACT]).result().usage for claim in ("The term is a year", *CLAIMS)][1:]
        yield "Python: a warm check", median(usage.seconds for usage in usages), 4, "s"
        yield (
            "Share of a warm check inside llama.cpp",
            median(100 * u.model_seconds / u.seconds for u in usages),
            85,
            "%",
        )
        database = str(workspace.database.path)
        yield "MCP: a warm check", asyncio.run(over_mcp(database)), 4, "s"
        quick = {
            "--help": ["--help"],
            "history": ["history", "--db", database],
            "assert on a small file": [
                "assert",
                "never { status = error }",
                ROOT / "sample_traces" / "checkout.json",
                "--db",
                database,
            ],
        }
        for name, arguments in quick.items():
            yield name, median(seconds_for(*arguments) for _ in range(3)), 0.3, "s"
    review = median(run_command("review", "--playbook", "nda", SAMPLES / "mutual_nda.pdf")[1] for _ in range(3))
    yield "CLI: 17 checks on an NDA, from a cold start", review, 3, "s"
