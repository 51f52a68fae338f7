"""The commands for a contract's terms, and for what changed between two drafts."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from . import options
from .contracts import offering_models

if TYPE_CHECKING:
    from verify_tui.workspace import Workspace
    from verify_tui.workspace.terms import Sheet


@click.command()
@options.files
@click.option("--line", metavar="ID", help="Show this line's chain, and save it so that it can be corrected.")
@click.option(
    "--export",
    "targets",
    multiple=True,
    type=click.Path(dir_okay=False),
    help="Also write a summary (.docx, .html, .md), a spreadsheet (.xlsx, .csv), a calendar (.ics) or .json.",
)
@options.as_json
@options.with_workspace("party", "as_of")
def terms(
    workspace: "Workspace", files: tuple[str, ...], line: str | None, targets: tuple[str, ...], as_json: bool
) -> int:
    """List each contract's key terms, dates, and each party's duties, rights and prohibitions."""
    from verify_tui.export import TERMS_ENDINGS, check_ending, export_terms
    from verify_tui.schema import Progress

    from .output import outlive_the_reader, show_chains, show_verdict, status, write, write_json

    for target in targets:
        check_ending(Path(target), TERMS_ENDINGS, [workspace.database.path, *files])
        outlive_the_reader()
    job, printed = workspace.terms(files), dict["Sheet", int]()

    def work() -> None:
        for event in job:
            status()
            for sheet in job.sheets_so_far() if not line else ():
                _show_news(sheet, printed, as_json)
            status(event.message if isinstance(event, Progress) else "")
        status()

    offering_models(workspace, work)
    if line and as_json:
        write_json(job.open(line))
    elif line:
        show_chains(outcome := job.open(line))
        show_verdict(outcome, workspace.history.trail(outcome.id))
    for target in targets:
        export_terms(workspace, job, Path(target))
    for note in job.notes:
        write(note, hang=2, err=True)
    return 2 if any(row.error for row in job.rows) else 0


def _show_news(sheet: "Sheet", printed: "dict[Sheet, int]", as_json: bool) -> None:
    """Key terms are printed as they are found, and the rest once the sheet is whole. -1 is for one that is done."""
    from verify_tui.workspace.terms import KEY_TERMS

    from .output import COLOURS, write, write_json

    done, is_over = printed.get(sheet, 0), sheet.is_whole or sheet.row.error
    if done < 0 or not (is_over or (len(sheet.section(KEY_TERMS)) > done and not as_json)):
        return
    printed[sheet] = -1 if is_over else len(sheet.section(KEY_TERMS))
    if as_json:
        write_json(sheet.as_json())
        return
    if not done:
        write(sheet.row.name + "".join(f" [{flag}]" for flag in sheet.row.flags), bold=True)
    if sheet.row.error:
        write(sheet.row.error.reason, indent=2)
    for heading, lines in sheet.sections().items() if is_over else [(KEY_TERMS, sheet.section(KEY_TERMS))]:
        if heading != KEY_TERMS:
            write(heading, indent=1, bold=True)
        for one in lines[done if heading == KEY_TERMS else 0 :]:
            write(f"{one.mark} {one.text} [{one.id}]", indent=2, hang=4, fg=COLOURS.get(one.confidence or ""))
    for limitation in sheet.limitations if is_over else ():
        write(limitation, indent=2, hang=2, dim=True)


@click.command()
@click.argument("before", type=options.FILE)
@click.argument("after", type=options.FILE)
@options.export_run
@options.as_json
@options.with_workspace("party", "as_of")
def compare(workspace: "Workspace", before: str, after: str, target: str | None, as_json: bool) -> int:
    """What changed between two drafts of a contract? Or did the fix work, between two exports or folders of them?"""
    from .output import show_and_export

    return offering_models(
        workspace,
        lambda: show_and_export(workspace, workspace.compare(before, after), as_json, target, [before, after]),
    )


COMMANDS = [terms, compare]
