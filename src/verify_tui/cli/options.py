"""Options that several commands share, and the workspace that they describe."""

import functools
import sys
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from verify_tui.tui import VerifyApp
    from verify_tui.workspace import Workspace

Command = Callable[..., Any]
FILE = click.Path(allow_dash=True, readable=False)

_WORKSPACE_OPTIONS = {
    "db": click.option("--db", type=click.Path(dir_okay=False), help="The database file."),
    "project": click.option("--project", help="The project that runs belong to."),
    "party": click.option("--party", multiple=True, help="Who “we” are: a company's name or its role."),
    "reasoner": click.option(
        "--reasoner", metavar="FILE.gguf", help="A chat model, or its catalogue name, to draft the steps."
    ),
    "as_of": click.option(
        "--as-of", type=click.DateTime(["%Y-%m-%d"]), help="The day that deadlines count from (today)."
    ),
}

as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
export_run = click.option(
    "--export", "target", type=click.Path(dir_okay=False), help="Also write .html, .docx, .md or .json."
)
baseline = click.option(
    "--baseline", multiple=True, type=FILE, help="An export from when all was well. Can be repeated."
)
files = click.argument("files", nargs=-1, type=FILE, metavar="[FILE...]")
trace_ids = click.option(
    "--trace", "trace_ids", multiple=True, metavar="ID", help="Only this trace. Repeat it for a session."
)


def window(command: Command) -> Command:
    for name, words in (("--until", "before"), ("--since", "at or after")):
        text = f"Only the traces that start {words} this: 14:05 (UTC, on the export's day) or an ISO time."
        command = click.option(name, metavar="TIME", help=text)(command)
    return command


def windowed(command: Command) -> Command:
    """Add --since and --until, and pass the command only that part of its files."""

    @functools.wraps(command)
    def run(workspace: "Workspace", files: Any, since: str | None, until: str | None, **options: Any) -> Any:
        narrowed = workspace.traces.between(files, since, until) if since or until else files
        return command(workspace, files=narrowed, **options)

    return window(run)


def with_workspace(*extra: str) -> Callable[[Command], Command]:
    """Add --db, --project and these other options, and pass the command the workspace that they describe."""
    names = ("db", "project", *extra)

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def run(**options: Any) -> Any:
            from verify_tui.workspace import Workspace

            chosen = {name: options.pop(name) for name in names}
            if chosen.get("as_of"):
                chosen["as_of"] = chosen["as_of"].date()
            with Workspace(**chosen) as workspace:
                if sys.stdin and sys.stdin.isatty():
                    workspace.sources.ask_password = _ask_password
                return command(workspace, **options)

        return functools.reduce(lambda wrapped, name: _WORKSPACE_OPTIONS[name](wrapped), reversed(names), run)

    return decorate


def output_file(ending: str) -> Callable[[click.Context, click.Parameter, Path | None], Path | None]:
    """Insists on the ending, which catches a name that was left out."""

    def check(ctx: click.Context, parameter: click.Parameter, path: Path | None) -> Path | None:
        if path and path.suffix.lower() != ending:
            raise click.BadParameter(f"the name must end in {ending}")
        return path

    return check


def require_terminal() -> None:
    if not (sys.stdin.isatty() and sys.stderr.isatty()):  # Textual draws on stderr
        raise click.UsageError("The app needs a terminal. In a script, use `verify-tui check`.")


def run_app(app: "VerifyApp") -> int:
    app.run()
    return 2 if app.return_code else 0


def _ask_password(path: Path) -> str:
    from verify_tui.presentation import one_line

    prompt = f"Password for {one_line(path.name)} (Enter to give up)"
    return str(click.prompt(prompt, default="", show_default=False, hide_input=True, err=True))


def moment(ctx: click.Context, parameter: click.Parameter, text: str | None) -> datetime | None:
    """An ISO time. Traces are in UTC, so a time with no zone is too."""
    if text is None:
        return None
    try:
        parsed = datetime.fromisoformat(text)
    except ValueError:
        raise click.BadParameter("write a time such as 2026-03-01T14:30:00Z") from None
    return parsed if parsed.tzinfo else parsed.replace(tzinfo=UTC)


def code_options(command: Command) -> Command:
    command = click.option("--exclude", multiple=True, metavar="GLOB", help="Source files to leave out.")(command)
    command = click.option("--include", multiple=True, metavar="GLOB", help="Only these source files.")(command)
    return click.option("--code", type=click.Path(file_okay=False), help="A source folder, to cite files and lines.")(
        command
    )


def code_scope(workspace: "Workspace", code: str | None, include: tuple[str, ...], exclude: tuple[str, ...]) -> Any:
    if not code and (include or exclude):
        raise click.UsageError("--include and --exclude need --code.")
    return workspace.traces.code_scope(code, include, exclude) if code else None
