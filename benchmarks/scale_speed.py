"""Large inputs: does time grow no faster than the input, and does the screen still answer?"""

import asyncio
import tempfile
import time
from pathlib import Path
from statistics import median

import pypdf
from common import ROOT, SAMPLES, run_command, scratch_workspace

from verify_tui.incidents.reviews.layout import TraceBook
from verify_tui.schema import PlainSpan
from verify_tui.tui import VerifyApp
from verify_tui.tui.review_screen import ReviewScreen
from verify_tui.workspace.review import Row


def long_contract(data, pages, path):
    """Real contracts, one after another."""
    writer = pypdf.PdfWriter()
    for file in sorted((data / "commercial" / "files").iterdir(), key=lambda file: -file.stat().st_size):
        for page in pypdf.PdfReader(file).pages[: pages - len(writer.pages)]:
            writer.add_page(page)
    writer.write(path)
    return path


async def key_time(app, key, changed, presses=20):
    """From a key event to the screen being drawn again, in milliseconds."""
    from textual import events

    times = []
    for _ in range(presses):
        before, started = changed(), time.perf_counter()
        app.post_message(events.Key(key, key if len(key) == 1 else None))
        while changed() == before:
            await asyncio.sleep(0.001)
        drawn = asyncio.Event()
        app.call_after_refresh(drawn.set)
        await drawn.wait()
        times.append(1000 * (time.perf_counter() - started))
    return median(times)


async def on_screen(workspace):
    app, rows = VerifyApp(workspace, [SAMPLES / "saas_agreement.pdf"]), []
    async with app.run_test(size=(140, 45)) as pilot:
        await pilot.pause(0.5)
        await app.idle()
        app.main.check("The customer may hand the agreement to someone else without asking")
        await pilot.pause(0.1)
        rows.append(("Key press during a run", await key_time(app, "x", lambda: app.main.claim.cursor_position, 10)))
        await app.idle()

        pane = app.main.run_view.evidence
        spans = [
            PlainSpan(
                "1" * 32, f"{n + 1:016x}", f"{n // 5:016x}" if n else None, "svc", "op", "server", n, 10**6 - n, False
            )
            for n in range(100_000)
        ]
        pane.load([], TraceBook("large", spans, []))
        await app.idle()
        await pilot.pause()
        pane.waterfall.focus()
        rows.append(
            ("Page down in a trace of 100,000 spans", await key_time(app, "pagedown", lambda: pane.waterfall.cursor))
        )

        review = workspace.review("commercial", [SAMPLES / "hk_supply_agreement.pdf"])
        await asyncio.to_thread(review.outcomes)
        review.rows = [Row([Path(f"{number}.pdf")], cells=dict(review.rows[0].cells)) for number in range(1000)]
        await app.push_screen(grid := ReviewScreen(review))
        await app.idle()
        await pilot.pause(0.3)
        rows.append(
            ("Page down in a grid of 1,000 contracts", await key_time(app, "pagedown", lambda: grid.grid.cursor))
        )
        await app.pop_screen()

        fill_history(workspace, 100_000)
        app.action_history()
        await pilot.pause(0.5)
        box = app.screen.query_one("Input")
        rows.append(("Key press in a history of 100,000 runs", await key_time(app, "q", lambda: box.value, 10)))
        await app.idle()
    return [(what, milliseconds, 50, "ms") for what, milliseconds in rows]


def fill_history(workspace, count):
    workspace.database.rows(
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?) "
        "INSERT INTO runs (id, project, created, mode, claim, source, verdict, confidence, review_state, "
        "urgency, words) "
        "SELECT 'copy' || i, project, created, mode, claim, source, verdict, confidence, review_state, i % "
        "97, words || i "
        "FROM n, (SELECT * FROM runs LIMIT 1)",
        count,
    )


def measure(data):
    with tempfile.TemporaryDirectory() as folder:
        for pages, target in ((30, 8), (500, 8 * 500 / 30)):
            contract = long_contract(data, pages, Path(folder) / f"{pages}.pdf")
            yield (
                f"CLI: 41 checks on {pages} pages",
                run_command("review", "--playbook", "commercial", contract)[1],
                target,
                "s",
            )
        yield (
            "CLI: one claim on 500 pages",
            run_command("check", "Either side may walk away", contract)[1],
            4 * 500 / 20,
            "s",
        )
    with scratch_workspace() as workspace:
        workspace.check("checkout calls payment", [ROOT / "sample_traces" / "checkout.json"]).result()
        yield from asyncio.run(on_screen(workspace))
        for what, work in (
            ("Search", lambda: workspace.history.find(words="no such word")),
            ("Queue", workspace.history.queue),
            ("Dashboard", workspace.history.dashboard),
        ):
            started = time.perf_counter()
            work()
            yield (
                f"{what} over 100,000 runs, off the screen's thread",
                1000 * (time.perf_counter() - started),
                300,
                "ms",
            )
