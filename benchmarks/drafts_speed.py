"""The key terms of 20 pages, and two drafts of them with ten edits, through each interface and from a cold start."""

import asyncio
import re
import subprocess
import tempfile
from pathlib import Path

import pexpect
from audit_speed import CONTRACT, over_mcp, timed
from common import COMMAND, scratch_workspace

from verify_tui.documents import read_document
from verify_tui.workspace.terms import KEY_TERMS

FIRST, TERMS, COMPARED = 1, 8, 8  # the targets, in seconds


def drafts_in(folder):
    """Five duties become rights, and five periods change."""
    text = read_document(CONTRACT, CONTRACT.read_bytes()).text
    edited = re.sub(
        r" shall provide | shall maintain | shall pay ", lambda m: m[0].replace("shall", "may"), text, count=5
    )
    edited = re.sub(r"thirty \(30\) days", "ten (10) days", edited, count=5)
    for name, words in (("before", text), ("after", edited)):
        (Path(folder) / f"{name}.txt").write_text(words, encoding="utf-8")
    return f"{folder}/before.txt", f"{folder}/after.txt"


def terms_in_python():
    """Yields once for each key term, and once more when the provisions are read too."""
    with scratch_workspace() as workspace:
        terms, seen = workspace.terms([CONTRACT]), 0
        for _ in terms:
            found = sum(len(sheet.section(KEY_TERMS)) for sheet in terms.sheets_so_far())
            yield from range(seen, found)
            seen = found
        yield None


def compared_in_python(before, after):
    with scratch_workspace(party=["Customer"]) as workspace:
        yield workspace.compare(before, after).result()


def by_command(folder, *arguments):
    with subprocess.Popen([COMMAND, *arguments, "--db", f"{folder}/command.db"], stdout=subprocess.PIPE) as process:
        yield from process.stdout


def measure():
    with tempfile.TemporaryDirectory() as folder:
        seconds, drafts = timed(terms_in_python()), drafts_in(folder)
        yield "The first key term, Python", seconds[0], FIRST, "s"
        yield "All key terms, Python", seconds[-2], TERMS, "s"
        yield "With every provision, Python", seconds[-1], TERMS, "s"
        yield "The first key term, command", timed(by_command(folder, "terms", CONTRACT))[0], FIRST, "s"
        app = pexpect.spawn(COMMAND, [str(CONTRACT), "--db", f"{folder}/app.db"], dimensions=(40, 120), timeout=120)
        yield "The first key term, app", timed(app.expect(words) for words in ["Parties"])[0], FIRST, "s"
        app.terminate(force=True)
        yield (
            "With every provision, MCP",
            asyncio.run(over_mcp(folder, "verify_terms", {"files": str(CONTRACT)})),
            TERMS,
            "s",
        )
        yield "Two drafts, Python", timed(compared_in_python(*drafts))[0], COMPARED, "s"
        yield (
            "Two drafts, command",
            timed(by_command(folder, "compare", *drafts, "--party", "Customer"))[-1],
            COMPARED,
            "s",
        )
        paths = dict(zip(("before", "after"), drafts, strict=True))
        yield "Two drafts, MCP, with no party", asyncio.run(over_mcp(folder, "verify_compare", paths)), COMPARED, "s"
