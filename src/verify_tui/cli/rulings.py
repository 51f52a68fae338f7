"""The commands for saved runs: finding them, ruling on them and sending them on."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from . import options

if TYPE_CHECKING:
    from verify_tui.store import RunSummary
    from verify_tui.workspace import Workspace

_STATES = ["pending", "adopted", "rejected", "doubtful", "overturned"]
_run = click.argument("run")


def _filters(command: options.Command) -> options.Command:
    for option in (
        options.as_json,
        click.option("--limit", type=click.IntRange(1), help="The most to list: 50 by default, and all with --json."),
        click.option("--all-projects", is_flag=True),
        click.option("--verdict", type=click.Choice(["pass", "fail", "uncertain", "refused", "unfinished"])),
        click.option("--source", default="", help="Part of a file's name."),
        click.argument("words", nargs=-1),
    ):
        command = option(command)
    return command


def _list(workspace: "Workspace", words: Sequence[str], limit: int | None, as_json: bool, **wanted: Any) -> None:
    from verify_tui.presentation import one_line, result_of

    from .output import table, write, write_json

    runs: list[RunSummary] = workspace.history.find(limit or (-1 if as_json else 50), words=" ".join(words), **wanted)
    if as_json:
        for run in runs:
            write_json(workspace.runs.load(run.id))
    elif not runs:
        write(f"No saved run matches in the project {workspace.project}.", err=True)
    else:
        rows = [
            (
                run.id,
                run.created[:16].replace("T", " "),
                f"{result.mark} {result.word}",
                run.confidence or "",
                run.review_state or "",
                one_line(run.source, 28),
                one_line(run.check or run.claim, 70),
            )
            for run in runs
            for result in [result_of(run.ending)]
        ]
        table([("run", "when (UTC)", "verdict", "confidence", "state", "source", "claim"), *rows])


@click.command()
@_filters
@click.option("--state", type=click.Choice(_STATES))
@options.with_workspace()
def history(workspace: "Workspace", **wanted: Any) -> None:
    """List saved runs, newest first. WORDS are searched for in claims, conclusions and file names."""
    _list(workspace, **wanted)


@click.command()
@_filters
@click.option("--state", type=click.Choice(_STATES), default="pending", show_default=True)
@click.option("--add", "added", multiple=True, metavar="RUN", help="First send this typed question to the queue.")
@options.with_workspace()
def queue(workspace: "Workspace", added: Sequence[str], **wanted: Any) -> None:
    """List the runs that await a ruling, the least certain and most severe first."""
    for run in added:
        workspace.history.enqueue(run)
    _list(workspace, order="urgent", **wanted)


@click.command()
@_run
@click.option("--original", is_flag=True, help="As it was before any assumption was marked.")
@options.as_json
@options.with_workspace()
def show(workspace: "Workspace", run: str, original: bool, as_json: bool) -> int:
    """Show a saved run with its rulings. The start of its id is enough."""
    from .output import exit_code, show_chains, show_verdict, write, write_json

    outcome = workspace.history.load(run, original)
    trail, notices = workspace.history.trail(run), workspace.history.changed_sources(outcome)
    if as_json:
        write_json(
            outcome.model_dump() | {"rulings": [entry.model_dump() for entry in trail], "changed_sources": notices}
        )
    else:
        write(outcome.claim, bold=True)
        show_chains(outcome)
        show_verdict(outcome, trail, notices)
    return exit_code([outcome])


@click.command()
@_run
@click.argument("state", type=click.Choice(_STATES[1:]))
@click.option("--reason", default="", help="Needed to reject or overturn.")
@click.option("--finding", type=click.Choice(["supported", "contradicted", "not_addressed"]), help="The right finding.")
@click.option("--answer", help="The right value. It then stands in place of the model's.")
@click.option("--clause", "ref", help="The right clause: its number, or a ref from `inspect`.")
@click.option("--sentence", type=click.IntRange(1), help="Only this sentence of an audited text.")
@options.as_json
@options.with_workspace()
def rule(workspace: "Workspace", run: str, as_json: bool, **ruling: Any) -> None:
    """Adopt, reject, doubt or overturn a verdict."""
    from .output import write, write_json

    report = workspace.history.rule(run, **ruling)
    what = f"Sentence {ruling['sentence']} of run" if ruling["sentence"] else "Run"
    write_json(report) if as_json else write(f"{what} {report.id} is {ruling['state']}.")


@click.command()
@_run
@click.argument("step", type=int)
@click.argument("state", type=click.Choice(["verified", "refuted"]))
@click.option("--number", type=click.IntRange(1), default=1, help="Which of the step's assumptions (the first).")
@click.option("--note", default="")
@options.as_json
@options.with_workspace()
def assumption(workspace: "Workspace", run: str, step: int, state: str, number: int, note: str, as_json: bool) -> None:
    """Mark a step's assumption verified or refuted, and recompute the report."""
    from .output import show_verdict, write, write_json

    report = workspace.history.mark(run, step, number, state == "verified", note)
    write_json(report) if as_json else show_verdict(report)
    if state == "refuted":
        write(f"To run it again without that assumption: verify-tui rerun {report.id}", err=True)


@click.command()
@_run
@options.files
@options.as_json
@options.with_workspace("reasoner", "as_of")
def rerun(workspace: "Workspace", run: str, files: tuple[str, ...], as_json: bool) -> int:
    """Run a claim again without its refuted assumptions, on its saved text or on these files."""
    from .output import exit_code, show_run

    return exit_code([show_run(workspace.rerun(run, files), as_json)])


@click.command()
@_run
@click.argument("target", type=click.Path(dir_okay=False))
@click.option("--keep-secrets", is_flag=True, help="Do not mask tokens, cookies and passwords.")
@options.with_workspace()
def export(workspace: "Workspace", run: str, target: str, keep_secrets: bool) -> None:
    """Write a run as a memo: TARGET ends in .docx, .md, .html or .json. For a grid, use `review --export`."""
    from verify_tui.export import export_run

    from .output import write

    export_run(workspace, run, Path(target), mask=False if keep_secrets else None)
    write(f"Wrote {target}", err=True)


@click.command()
@click.option("--all-projects", is_flag=True)
@options.as_json
@options.with_workspace()
def dashboard(workspace: "Workspace", all_projects: bool, as_json: bool) -> None:
    """Show how often verdicts are adopted, why they are rejected, and what runs cost."""
    from dataclasses import asdict

    from rich.console import Console

    from verify_tui.charts import draw_dashboard

    from .output import emit, write_json

    board = workspace.history.dashboard(all_projects)
    console = Console()
    with console.capture() as drawn:
        console.print(draw_dashboard(board))
    figures = {name: value for name, value in asdict(board).items() if name != "by_ending"}
    write_json(figures) if as_json else emit(drawn.get().rstrip())


COMMANDS = [history, queue, show, rule, assumption, rerun, export, dashboard]
