"""A 12-sentence summary of 20 pages, and a question on traces, through each interface, once and from a cold start."""

import asyncio
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

import pexpect
from common import COMMAND, ROOT, SAMPLES, scratch_workspace

from verify_tui.schema import Settled

CONTRACT, EXPORT = SAMPLES / "saas_agreement.pdf", ROOT / "sample_traces" / "checkout.json"
QUESTION = "which service has the most errors?"
SUMMARY = """
The agreement runs for three years. It renews automatically for one-year periods unless a party gives 90 days'
notice. The Customer may have up to 250 users. Invoices are due within 45 days, and late amounts bear interest
at 1% per month. The Provider may raise the fee by no more than 5% at renewal. Each party's liability is
capped at twelve months of fees. The Provider must carry $2,000,000 of general liability insurance. Either
party may terminate for a material breach that is not cured within 30 days. The Customer has ten Business Days
to test each deliverable. The Provider must put its source code in escrow. The agreement is governed by Texas
law. These terms are fairly standard.
""".replace("\n", " ").strip()
FIRST, WHOLE, ASKED = 4, 30, 1.5  # the targets, in seconds


def timed(work):
    """The seconds from the start to each thing that it yields."""
    started = time.perf_counter()
    return [time.perf_counter() - started for _ in work]


def in_python():
    with scratch_workspace() as workspace:
        yield from (event for event in workspace.audit_text(SUMMARY, [CONTRACT]) if isinstance(event, Settled))


def by_command(folder):
    (text := Path(folder) / "summary.txt").write_text(SUMMARY)
    command = [COMMAND, "audit", text, CONTRACT, "--db", f"{folder}/command.db"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        yield from process.stdout


def in_the_app(folder, file, pasted, key, *awaited):
    """From the key that starts it, after six seconds in which someone would find and paste the text."""
    app = pexpect.spawn(
        COMMAND, [str(file), "--db", f"{folder}/app.db"], dimensions=(40, 120), encoding="utf-8", timeout=120
    )
    app.expect("tate a claim")
    app.send(f"\x1b[200~{pasted}\x1b[201~")
    app.expect(pexpect.TIMEOUT, timeout=6)
    app.send(key)
    seconds = timed(app.expect(words) for words in awaited)
    app.terminate(force=True)
    return seconds


async def over_mcp(folder, tool, arguments):
    from mcp import Client, StdioServerParameters

    options = ["mcp", "--root", str(ROOT), "--root", folder, "--db", f"{folder}/mcp.db"]
    async with Client(StdioServerParameters(command=COMMAND, args=options, env=dict(os.environ))) as client:
        started = time.perf_counter()
        assert json.loads((await client.call_tool(tool, arguments)).content[0].text)["ok"]
        return time.perf_counter() - started


def asked_in_python():
    with scratch_workspace() as workspace:
        yield workspace.check(QUESTION, [EXPORT]).result()


def measure():
    with tempfile.TemporaryDirectory() as folder:
        for face, seconds in {
            "Python": timed(in_python()),
            "command": timed(by_command(folder)),
            "app": in_the_app(folder, CONTRACT, SUMMARY, "\x13", "1 of 12 sentences", "Sentences: "),
        }.items():
            yield f"An audit's first sentence, {face}", seconds[0], FIRST, "s"
            yield f"All of it, {face}", seconds[-1], WHOLE, "s"
        audit, asked = {"text": SUMMARY, "files": str(CONTRACT)}, {"query": QUESTION, "files": str(EXPORT)}
        yield "All of it, MCP", asyncio.run(over_mcp(folder, "verify_audit", audit)), WHOLE, "s"
        yield "A question on traces, Python", timed(asked_in_python())[0], ASKED, "s"
        yield "The same, app", in_the_app(folder, EXPORT, QUESTION, "\r", "→ [^●]*●")[0], ASKED, "s"
        yield "The same, MCP", asyncio.run(over_mcp(folder, "verify_run", asked)), ASKED, "s"
