"""The commands for machines with no network."""

from functools import partial
from pathlib import Path

import click

from . import options


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--ocr/--no-ocr", default=None, help="Include OCR for scans. By default, if it is installed here.")
@click.option("--second-reader/--no-second-reader", default=True, help="Include the second reader, as by default.")
def bundle(folder: Path, ocr: bool | None, second_reader: bool) -> None:
    """Gather the app, its wheels and the models, to install with no network on a machine like this one."""
    from verify_tui.airgap.bundle import make_bundle
    from verify_tui.airgap.install import this_machine
    from verify_tui.documents.ocr import is_installed
    from verify_tui.inference import Library
    from verify_tui.paths import models_folder

    from .output import write
    from .setup import pull_with_progress

    make_bundle(
        folder,
        Library(models_folder()),
        ocr=is_installed() if ocr is None else ocr,
        pull=partial(pull_with_progress, portable=True),
        say=partial(write, err=True),
        second_reader=second_reader,
    )
    machine = this_machine()
    installer = folder / "install.cmd" if machine["system"] == "Windows" else f"sh {folder / 'install.sh'}"
    write("The bundle is ready, for {system} on {architecture} with Python {python}.".format(**machine))
    write(f"Copy the folder there, and run: {installer} PREFIX")


@click.command()
@click.option("--db", type=click.Path(dir_okay=False), help="The database file.")
@options.as_json
def doctor(db: str | None, as_json: bool) -> int:
    """Say what is installed, intact and missing. Exits with 0 if the app can work, and 1 if it cannot."""
    from dataclasses import asdict

    from verify_tui.airgap.doctor import examine

    from .output import write, write_json

    styles = {"ok": ("✓", "green"), "absent": ("-", None), "warning": ("!", "yellow"), "failed": ("✗", "red")}
    checks = []
    for check in examine(db):
        checks.append(check)
        if not as_json:
            mark, colour = styles[check.state]
            write(f"{mark} {check.name}: {check.detail}", hang=2, fg=colour)
    failed = [check.name for check in checks if check.state == "failed"]
    if as_json:
        write_json({"ok": not failed, "checks": [asdict(check) for check in checks]})
    else:
        write(f"verify-tui needs attention: {', '.join(failed)}." if failed else "verify-tui can work.", bold=True)
    return 1 if failed else 0


COMMANDS = [bundle, doctor]
