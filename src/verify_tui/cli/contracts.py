"""The app, and the commands that check claims and contracts."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from . import options

if TYPE_CHECKING:
    from verify_tui.workspace import Run, Workspace

_T = TypeVar("_T")


def offering_models(workspace: "Workspace", work: Callable[[], _T]) -> _T:
    """Do the work. If it needs the starter models and someone is there to ask, offer to fetch them."""
    from verify_tui.schema import ModelsMissing

    from .setup import pull_with_progress

    try:
        return work()
    except ModelsMissing as missing:
        lacking = list(missing.names)
        offer = (
            f"This needs starter models ({workspace.library.download_size(lacking)} from huggingface.co). Fetch them?"
        )
        if not (
            lacking and sys.stdin.isatty() and sys.stderr.isatty() and click.confirm(offer, default=True, err=True)
        ):
            raise
    pull_with_progress(workspace.library, lacking)
    return work()


@click.command()
@options.files
@click.option("--playbook", metavar="NAME|FILE", help="Open the grid, and review the files against this playbook.")
@click.option("--audit", "chain", type=click.Path(dir_okay=False), help="Audit this chain against the files.")
@options.with_workspace("party", "reasoner", "as_of")
def app(workspace: "Workspace", files: tuple[str, ...], playbook: str | None, chain: str | None) -> int:
    """Open the full-screen app. The word `app` can be left out."""
    if missing := next((file for file in files if not Path(file).exists()), None):
        raise click.UsageError(f"{missing!r} is not a file or a folder. If it is a command, put it before the options.")
    options.require_terminal()
    from verify_tui.tui import VerifyApp

    return options.run_app(VerifyApp(workspace, [Path(file) for file in files], playbook=playbook, chain=chain))


@click.command()
@click.argument("claim")
@options.files
@options.trace_ids
@options.window
@options.code_options
@options.as_json
@options.with_workspace("party", "reasoner", "as_of")
def check(
    workspace: "Workspace",
    claim: str,
    files: tuple[str, ...],
    trace_ids: tuple[str, ...],
    since: str | None,
    until: str | None,
    as_json: bool,
    **code: Any,
) -> int:
    """Check one claim or question. With no FILE, against the project's sources."""
    from .output import exit_code, show_run

    if not files and " " not in claim and len(claim) < 250 and Path(claim).is_file():
        raise click.UsageError("Give the claim first, and then the files.")
    scope = options.code_scope(workspace, **code)

    def run() -> "Run":
        if scope:
            return workspace.traces.expect(claim, workspace.traces.between(files, since, until), trace_ids, scope)
        return workspace.check(claim, files, trace_ids, since, until)

    return exit_code([offering_models(workspace, lambda: show_run(run(), as_json))])


@click.command()
@click.argument("text", type=click.Path(dir_okay=False, allow_dash=True))
@options.files
@options.export_run
@options.as_json
@options.with_workspace("party", "as_of")
def audit(workspace: "Workspace", text: str, files: tuple[str, ...], target: str | None, as_json: bool) -> int:
    """Check someone's TEXT sentence by sentence, or a chain of steps in JSON."""
    from .output import show_and_export

    return offering_models(
        workspace, lambda: show_and_export(workspace, workspace.audit(text, files), as_json, target, [text, *files])
    )


@click.command()
@click.argument("paths", nargs=-1, type=options.FILE, metavar="PATH...")
@click.option("--playbook", metavar="NAME|FILE", help="nda, commercial, or your own YAML file.")
@click.option("--check", "checks", multiple=True, metavar="ID", help="Only this check. Can be repeated.")
@click.option(
    "--ask", "questions", multiple=True, metavar="QUESTION", help="Ask this of every contract. It needs no playbook."
)
@click.option(
    "--export", "target", type=click.Path(dir_okay=False), help="Also write .xlsx, .csv, .docx, .md, .html or .json."
)
@click.option("--chains", is_flag=True, help="Give a memo an appendix with every chain.")
@click.option(
    "--comments",
    type=click.Path(file_okay=False),
    metavar="FOLDER",
    help="Write the issues into a copy of each .docx, as Word comments.",
)
@options.as_json
@options.with_workspace("party", "as_of")
def review(
    workspace: "Workspace",
    paths: tuple[str, ...],
    playbook: str | None,
    checks: tuple[str, ...],
    questions: tuple[str, ...],
    target: str | None,
    chains: bool,
    comments: str | None,
    as_json: bool,
) -> int:
    """Run every check of a playbook on every file. Folders are walked, and finished work is not redone."""
    from collections import Counter

    from verify_tui.presentation import result_of
    from verify_tui.schema import Progress

    from .output import exit_code, outlive_the_reader, status, summary_line, write, write_json

    if not (playbook or questions):
        raise click.UsageError("Give --playbook, --ask or both.")
    if comments and not Path(comments).is_dir():
        raise click.UsageError(f"There is no folder {comments}.")
    if target:
        from verify_tui.export import check_target

        check_target(Path(target), True, [workspace.database.path, *map(Path, paths)])
        outlive_the_reader()
    job = workspace.review(playbook, paths, [name for listed in checks for name in listed.split(",")])
    for question in questions:
        job.add_question(question)

    def work() -> None:
        row = None
        for event in job:
            status()
            if isinstance(event, Progress):
                status(event.message)
                continue
            if as_json:
                write_json(event.outcome)
            elif event.row is not row:
                row = event.row
                notes = [*row.flags, *([f"next notice by {row.deadline}"] if row.deadline else [])]
                write(" + ".join(path.name for path in row.paths) + "".join(f" [{note}]" for note in notes), bold=True)
            if not as_json:
                write(summary_line(event.outcome), indent=2, hang=4)
            status(f"{job.done:,} of {job.total:,} checks, about {job.seconds_left or 0:,.0f} s left")
        status()

    offering_models(workspace, work)
    outcomes = job.outcomes_so_far()
    if target:
        from verify_tui.export import export_review

        export_review(workspace, job, Path(target), chains)
    if comments:
        from verify_tui.export import export_comments

        for told in export_comments(workspace, job, Path(comments)):
            write(told, hang=2, err=True)
    for note in job.notes:
        write(note, hang=2, err=True)
    counts = Counter(result_of(outcome).kind for outcome in outcomes)
    write(", ".join(f"{count:,} {kind}" for kind, count in counts.most_common()), err=True)
    return exit_code(outcomes)


@click.command()
@click.argument("file", type=options.FILE)
@options.as_json
@options.with_workspace()
def inspect(workspace: "Workspace", file: str, as_json: bool) -> None:
    """Show what was read from a file, and what was not."""
    from .output import write, write_json

    found = workspace.inspect(file)
    if as_json:
        write_json(found)
        return
    passages = found.pop("passages", [])
    for name, value in found.items():
        shown = ", ".join(map(str, value)) or "none" if isinstance(value, list) else value
        write(f"{name.replace('_', ' ')}: {shown}", hang=2)
    for passage in passages:
        write()
        write(f"page {passage['page']}" + (f", clause {passage['label']}" if passage["label"] else ""), bold=True)
        write(passage["text"], indent=2)


@click.command()
@click.argument("name", metavar="NAME|FILE")
def playbook(name: str) -> None:
    """Validate a playbook and print it. Redirect a built-in one to a file to start your own."""
    from verify_tui.contracts.playbooks import load_playbook, playbook_text
    from verify_tui.presentation import printable

    from .output import emit

    checks = load_playbook(name).checks
    emit(printable(playbook_text(name)).rstrip("\n"))
    click.echo(f"The playbook is valid, with {len(checks)} checks.", err=True)


COMMANDS = [app, check, review, audit, inspect, playbook]
