"""The commands that set the app up: models, shell completion and the demo."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from . import options

if TYPE_CHECKING:
    from verify_tui.inference import Library
    from verify_tui.workspace import Workspace


def _library() -> "Library":
    from verify_tui.inference import Library
    from verify_tui.paths import models_folder

    return Library(models_folder())


def pull_with_progress(library: "Library", names: Sequence[str], portable: bool = False) -> None:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeRemainingColumn

    console = Console(stderr=True)
    columns = ("{task.description}", BarColumn(), TaskProgressColumn(), TimeRemainingColumn())
    for done, name in enumerate(names, 1):
        with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
            task = bar.add_task(name)
            library.pull(
                name,
                lambda what, done, total: bar.update(task, description=what, completed=done, total=total or None),  # noqa: B023 - used at once
                portable,
                then=names[done:],
            )
        console.print(f"{name} is installed.", highlight=False)


@click.group()
def models() -> None:
    """Fetch, list and import models."""


@models.command()
@click.argument("names", nargs=-1, metavar="[NAME...]")
@click.option("--starters", is_flag=True, help="Fetch the starter models, without the second reader.")
def pull(names: tuple[str, ...], starters: bool) -> None:
    """Fetch models from their publishers and convert them. With no NAME, the starters and then the second reader."""
    from verify_tui.inference import SECOND_READER, STARTERS

    library = _library()
    by_default = not (names or starters)
    asked = [*STARTERS, SECOND_READER] if by_default else [*(STARTERS if starters else ()), *names]
    wanted = [name for name in dict.fromkeys(asked) if library.state(name, thorough=True) != "installed"]
    last = [SECOND_READER] * (by_default and SECOND_READER in wanted)
    pull_with_progress(library, [name for name in wanted if name not in last])
    if last:
        size = library.download_size(last)
        click.echo(f"Contracts can be checked now. Next is the optional second reader ({size}).", err=True)
        pull_with_progress(library, last)
    if not wanted:
        click.echo("Already installed and intact.", err=True)


@models.command("list")
@options.as_json
def list_models(as_json: bool) -> None:
    """List the catalogue, and what is installed."""
    from verify_tui.inference import STARTERS, catalogue

    from .output import table, write, write_json

    library = _library()
    rows = [("name", "role", "state", "download", "licence", "from", "about")]
    for name, entry in catalogue().items():
        state, required = library.state(name), name in STARTERS
        shown = "optional" if state == "missing" and not required else state
        rows.append((name, entry.role, shown, library.download_size([name]), entry.licence, entry.repo, entry.about))
        if as_json:
            found = {"repo": entry.repo, "path": str(library.path(name)), "sha256": library.record(name).get("sha256")}
            write_json({"name": name, "role": entry.role, "state": state, "required": required, **found})
    if not as_json:
        table(rows)
        write(f"Models are kept in {library.folder}", err=True)


@models.command("import")
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def import_models(folder: Path) -> None:
    """Copy models from another machine's model folder, checking each."""
    click.echo(f"Imported {', '.join(_library().import_from(folder))}.", err=True)


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(ctx: click.Context, shell: str) -> None:
    """Print the script that turns on tab completion: eval "$(verify-tui completion bash)"."""
    from click.shell_completion import get_completion_class

    completer = get_completion_class(shell)
    assert completer
    click.echo(completer(ctx.find_root().command, {}, "verify-tui", "_VERIFY_TUI_COMPLETE").source())


@click.command()
@options.with_workspace()
def demo(workspace: "Workspace") -> int:
    """Open the samples with a short guided tour, on the real models."""
    from verify_tui.tui.tour import TourApp

    options.require_terminal()
    workspace.project, workspace.party, workspace.reasoner = "demo", ["Supplier"], ""
    return options.run_app(TourApp(workspace))


COMMANDS = [models, completion, demo]
