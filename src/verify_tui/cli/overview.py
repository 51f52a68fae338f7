"""The command that shows what is in an export."""

import shutil
from pathlib import Path
from typing import TYPE_CHECKING

import click

from . import options

if TYPE_CHECKING:
    from verify_tui.schema import Outcome, Overview
    from verify_tui.workspace import Workspace

_ROWS_SHOWN = 15
_NAME_WIDTH = 70


@click.command()
@options.files
@options.baseline
@click.option(
    "--export",
    "target",
    type=click.Path(dir_okay=False),
    help="Also write a document (.docx, .html, .md), a spreadsheet (.xlsx, .csv) or .json.",
)
@options.as_json
@options.with_workspace()
@options.windowed
def overview(
    workspace: "Workspace", files: tuple[str, ...], baseline: tuple[str, ...], target: str | None, as_json: bool
) -> None:
    """Requests, errors and latency by service, operation, call and time, with the diagnosis."""
    from .output import outlive_the_reader, write_json

    if target:
        from verify_tui.export import check_target

        check_target(Path(target), True, [workspace.database.path, *baseline])
        outlive_the_reader()
    exports = workspace.traces.open(files)
    found, diagnosis = (
        workspace.traces.overview(exports),
        workspace.traces.diagnose(exports, baseline=baseline).result(),
    )
    if as_json:
        write_json(found.model_dump() | {"diagnosis": diagnosis.model_dump(mode="json")})
    else:
        _show(found, diagnosis)
    if target:
        from verify_tui.export import export_overview

        export_overview(workspace, found, diagnosis, Path(target))


def _show(found: "Overview", diagnosis: "Outcome") -> None:
    from verify_tui import presentation as say

    from .output import emit, table, write

    write(say.overview_extent(found), bold=True)
    for line in say.overview_charts(found, getattr(diagnosis, "impact", None), shutil.get_terminal_size().columns):
        emit(line)
    tables = {"Requests": [found.total]} | say.overview_tables(found)
    for heading, rows in tables.items():
        if not rows[0].start:  # the charts have shown those
            write()
            logs = ["error logs"] * (rows[0].error_logs is not None)
            cells = [
                [
                    say.one_line(say.traffic_name(row), _NAME_WIDTH),
                    *say.traffic_figures(row),
                    *[f"{row.error_logs}"] * len(logs),
                ]
                for row in rows[:_ROWS_SHOWN]
            ]
            table([(heading, *say.FIGURES, *logs), *cells])
            if rest := len(rows[_ROWS_SHOWN:]):
                write(f"and {rest:,} more, which --json and --export list", dim=True)
    write()
    write(f"Diagnosis: {say.badge(diagnosis)}", bold=True)
    write(say.conclusion_after_result(diagnosis))
    for note in (*found.limitations, *[f"For every step: verify-tui show {diagnosis.id}"] * diagnosis.ok):
        write(note, hang=2, dim=True)


COMMANDS = [overview]
