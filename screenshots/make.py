"""Take the screenshots from the real app on the real models: python screenshots/make.py

Needs rsvg-convert, the DejaVu fonts and a Chinese font, to turn Textual's SVG into PNG.
"""

import asyncio
import re
import subprocess
import tempfile
from pathlib import Path

from verify_tui.tui import VerifyApp
from verify_tui.workspace import Workspace

HERE = Path(__file__).parent
CONTRACTS = HERE.parent / "sample_contracts"
SUPPLY = CONTRACTS / "hk_supply_agreement.pdf"


async def settle(pilot):
    for _ in range(3):
        await pilot.pause(0.3)
        await pilot.app.idle()


async def shoot(
    name, database, files, size, claim="", keys=(), theme="textual-dark", party=(), earlier=None, **options
):
    with Workspace(database, party=party) as workspace:
        app = VerifyApp(workspace, files, **options)
        async with app.run_test(size=size) as pilot:
            app.theme = theme
            await settle(pilot)
            if claim:
                app.main.check(claim)
                await settle(pilot)
            if earlier:
                app.compare_with(earlier)
                await settle(pilot)
            for key in keys:
                await pilot.press(*key.split())
                await settle(pilot)
            svg = app.export_screenshot(title="verify-tui")
    # Without this, the renderer drops spaces and looks for a web font.
    svg = re.sub(r"font-family: Fira Code, monospace", 'font-family: "DejaVu Sans Mono"', svg)
    svg = svg.replace("<text ", '<text xml:space="preserve" ')
    subprocess.run(["rsvg-convert", "-o", HERE / f"{name}.png"], input=svg.encode(), check=True)


async def main(database):
    await shoot("audit", database, [SUPPLY], (110, 34), keys=["ctrl+n"], chain=str(CONTRACTS / "hk_cloud_answer.json"))
    await shoot("summary", database, [SUPPLY], (160, 40), keys=["n"], chain=str(CONTRACTS / "hk_chatbot_summary.md"))
    await shoot("terms", database, [SUPPLY], (130, 36), keys=["ctrl+t", "down down down down"], party=["Supplier"])
    theirs = CONTRACTS / "drafts" / "hk_supply_their_draft.md"
    await shoot("compare", database, [theirs], (130, 44), keys=["down"], party=["Supplier"], earlier=SUPPLY)
    await shoot("small-light", database, [SUPPLY], (80, 24), "Liability is capped in all cases", theme="textual-light")
    await shoot("chinese", database, [CONTRACTS / "lease_zh.txt"], (100, 28), "押金为6万元")
    await shoot(
        "trace",
        database,
        [HERE.parent / "sample_traces" / "checkout.json"],
        (130, 34),
        "checkout never triggers a refund",
    )
    await shoot(
        "overview", database, [HERE.parent / "benchmarks" / "exports" / "tickets.json.xz"], (120, 40), keys=["ctrl+t"]
    )
    await shoot(
        "wide",
        database,
        [SUPPLY],
        (200, 60),
        "Is the breach clause unfavourable to us?",
        ["ctrl+n", "v", "enter"],
        party=["Supplier"],
    )
    await shoot(
        "grid",
        database,
        sorted(CONTRACTS.glob("*.pdf")),
        (130, 20),
        keys=["right " * 18, "down down up"],
        playbook="commercial",
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(main(Path(folder) / "screenshots.db"))
