"""The command that serves other programs."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from . import options

if TYPE_CHECKING:
    from verify_tui.workspace import Workspace


@click.command()
@click.option(
    "--root",
    "roots",
    multiple=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder that tools may read, besides the project's sources. Can be repeated.",
)
@options.with_workspace("party", "reasoner")
def mcp(workspace: "Workspace", roots: tuple[Path, ...]) -> None:
    """Serve the checks to an MCP client, on stdin and stdout."""
    from verify_tui.mcp import serve

    workspace.sources.ask_password = lambda path: None  # stdin belongs to the protocol
    serve(workspace, roots)


COMMANDS = [mcp]
