"""The commands for projects, precedents and the database."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from . import options

if TYPE_CHECKING:
    from verify_tui.workspace import Workspace


@click.group()
def project() -> None:
    """A project's sources and our names in it. Choose the project with --project."""


@project.command("list")
@options.as_json
@options.with_workspace()
def list_projects(workspace: "Workspace", as_json: bool) -> None:
    """List the projects."""
    from .output import table, write_json

    saved = workspace.projects
    found = [(name, saved.our_names(name), saved.sources(name)) for name in saved.names()]
    for name, ours, sources in found if as_json else []:
        write_json({"project": name, "our_names": ours, "sources": sources})
    if not as_json:
        table(
            [
                ("project", "our names", "sources"),
                *((name, ", ".join(ours), ", ".join(paths)) for name, ours, paths in found),
            ]
        )


@project.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(), metavar="PATH...")
@options.with_workspace()
def add(workspace: "Workspace", paths: tuple[str, ...]) -> None:
    """Add files or folders to the project's sources."""
    workspace.add_sources(paths)


@project.command()
@click.argument("names", nargs=-1)
@options.with_workspace()
def names(workspace: "Workspace", names: tuple[str, ...]) -> None:
    """Save our company's names, which stand in for --party. Give none to clear them."""
    workspace.projects.set_our_names(workspace.project, names)


@project.command()
@click.argument("file", type=click.Path())
@click.argument("agreement", required=False, type=click.Path(exists=True))
@options.with_workspace()
def regroup(workspace: "Workspace", file: str, agreement: str | None) -> None:
    """Review FILE as an amendment of AGREEMENT, or with none as a contract of its own."""
    workspace.regroup(file, agreement)


@project.command()
@click.argument("path", type=click.Path())
@click.confirmation_option(prompt="Delete this source's text and every run that read it or a copy of it?")
@options.with_workspace()
def remove(workspace: "Workspace", path: str) -> None:
    """Delete the text of a file or folder from the database, with the runs that read it. No file is touched."""
    from .output import write

    removed = workspace.delete_source(path)
    write(f"Deleted {removed.runs:,} run{'s' * (removed.runs != 1)}.", err=True)
    for other in removed.still_in:
        write(f"The project {other} has also read it, and keeps it until it is removed there too.", err=True)


@project.command()
@click.argument("name")
@click.confirmation_option(prompt="Delete this project with all its runs, rulings and text?")
@options.with_workspace()
def delete(workspace: "Workspace", name: str) -> None:
    """Delete a project with all its runs, rulings and text."""
    workspace.projects.delete(name)


@click.group()
def precedents() -> None:
    """Move what a project has learned from its rulings to another."""


@precedents.command("export")
@click.argument("target", type=click.Path(dir_okay=False, path_type=Path))
@options.with_workspace()
def export_precedents(workspace: "Workspace", target: Path) -> None:
    """Write the precedents to a file. It holds the full text of each ruled contract."""
    from verify_tui import export

    export.export_precedents(workspace, target)


@precedents.command("import")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@options.with_workspace()
def import_precedents(workspace: "Workspace", file: Path) -> None:
    """Add the precedents in a file to the project."""
    click.echo(f"Imported {workspace.history.import_precedents(file)} precedents.", err=True)


@click.command()
@click.argument("target", type=click.Path(dir_okay=False, path_type=Path))
@options.with_workspace()
def backup(workspace: "Workspace", target: Path) -> None:
    """Copy the database to a new file, safely even while it is in use. Open the copy with --db."""
    workspace.database.backup(target)


COMMANDS = [project, precedents, backup]
