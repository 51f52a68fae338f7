"""The commands for trace exports."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from . import options
from .contracts import offering_models

if TYPE_CHECKING:
    from verify_tui.schema import Span
    from verify_tui.workspace import Run, Workspace

Strings = tuple[str, ...]


def _shown(run: "Run", as_json: bool) -> int:
    from .output import exit_code, show_run

    return exit_code([show_run(run, as_json)])


@click.command("assert")
@click.argument("rule", metavar="RULE|RULES_FILE")
@options.files
@options.trace_ids
@click.option(
    "--junit",
    type=click.Path(dir_okay=False, path_type=Path),
    callback=options.output_file(".xml"),
    help="Also write JUnit XML to this file.",
)
@options.as_json
@options.with_workspace()
@options.windowed
def assert_(
    workspace: "Workspace", rule: str, files: Strings, trace_ids: Strings, junit: Path | None, as_json: bool
) -> int:
    """Test a rule, such as 'never { status = error }', or a file of rules. Loads no model."""
    from .output import exit_code, outlive_the_reader, show_run, summary_line, write

    if junit:
        from verify_tui.export import check_replaceable, export_junit

        check_replaceable(junit)
        outlive_the_reader()
    from_file = "{" not in rule and len(rule) < 250 and (" " not in rule or Path(rule).is_file())
    text = workspace.traces.rules_in(Path(rule)) if from_file else rule
    outcomes = []
    for run in workspace.traces.assert_rules(text, files, trace_ids, rule if from_file else "The rule"):
        if from_file and not as_json:
            write(summary_line(run.result()), hang=2)
        outcomes.append(run.result() if from_file and not as_json else show_run(run, as_json))
    if junit:
        export_junit(workspace, outcomes, junit)
    return exit_code(outcomes)


@click.command()
@options.files
@options.trace_ids
@options.baseline
@click.option(
    "--deployed-at", callback=options.moment, metavar="TIME", help="Say whether the fault is older than this."
)
@click.option("--version", help="Say whether the fault is older than this service version.")
@options.code_options
@options.export_run
@options.as_json
@options.with_workspace()
@options.windowed
def diagnose(
    workspace: "Workspace",
    files: Strings,
    trace_ids: Strings,
    baseline: Strings,
    deployed_at: datetime | None,
    version: str | None,
    target: str | None,
    as_json: bool,
    **code: Any,
) -> int:
    """The health check: did anything go wrong, and where did it start? The export of a fault is a postmortem draft."""
    from .output import show_and_export

    scope = options.code_scope(workspace, **code)
    run = workspace.traces.diagnose(files, trace_ids, baseline, deployed_at, version, scope)
    return show_and_export(workspace, run, as_json, target, baseline)


@click.command()
@click.argument("doc", type=options.FILE)
@options.files
@options.trace_ids
@options.code_options
@options.export_run
@options.as_json
@options.with_workspace()
@options.windowed
def runbook(
    workspace: "Workspace", doc: str, files: Strings, trace_ids: Strings, target: str | None, as_json: bool, **code: Any
) -> int:
    """Audit a runbook, a spec or a postmortem against the traces."""
    from .output import show_and_export

    def run() -> int:
        started = workspace.traces.against_docs([doc], files, trace_ids, options.code_scope(workspace, **code))
        return show_and_export(workspace, started, as_json, target, [doc])

    return offering_models(workspace, run)


@click.command()
@click.argument("signature")
@options.files
@click.option("--since", callback=options.moment, metavar="TIME", help="When the fix went out.")
@click.option("--version", help="The service version that has the fix.")
@options.as_json
@options.with_workspace()
def recurrence(
    workspace: "Workspace", signature: str, files: Strings, since: datetime | None, version: str | None, as_json: bool
) -> int:
    """Passes if a crash has not come back since a time or a version."""
    return _shown(workspace.traces.recurrence(signature, files, since, version), as_json)


@click.command()
@click.argument("selector")
@options.files
@click.option("--limit", type=click.IntRange(1), default=50, show_default=True)
@options.as_json
@options.with_workspace()
@options.windowed
def search(workspace: "Workspace", selector: str, files: Strings, limit: int, as_json: bool) -> None:
    """List the spans and log lines that match a selector, such as '{ duration > 1s }', or plain words."""
    from verify_tui.presentation import span_fields

    from .output import table, write, write_json

    exports = workspace.traces.open(files)
    found = workspace.traces.search(selector, exports, limit)
    for note in workspace.traces.left_out(exports):
        write(note, hang=2, err=True)
    for span in found if as_json else []:
        write_json(span_fields(span))
    if not as_json:
        table([("start (UTC)", "service", "name", "ms", "status", "ref"), *map(_hit, found)])


def _hit(span: "Span") -> Strings:
    from verify_tui import presentation as say
    from verify_tui.incidents.wording import instant

    start = say.time_of_day(instant(span.start_ns)) if span.start_ns else say.UNKNOWN
    if log := getattr(span, "record", None):
        return start, span.service, say.message_of(log)[:100], "log", log.level, span.ref
    took = say.UNKNOWN if "duration" in span.unknown else f"{span.duration_ns / 1e6:,.1f}"
    return start, span.service, span.name, took, span.status, span.ref


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False))
@options.files
@click.option(
    "--silences", type=click.Path(dir_okay=False), help="Alertmanager's silences, as JSON. Read again each round."
)
@click.option("--max-runs", type=click.IntRange(1), default=10, show_default=True, help="The most runs in one window.")
@click.option("--window", type=click.IntRange(1), default=10, show_default=True, help="In minutes.")
@click.option("--once", is_flag=True, help="Handle what is there, then exit.")
@click.option("--log", is_flag=True, help="List what was handled and skipped before, then exit.")
@options.as_json
@options.with_workspace()
def watch(
    workspace: "Workspace",
    folder: str,
    files: Strings,
    silences: str | None,
    once: bool,
    log: bool,
    as_json: bool,
    **cap: int,
) -> int:
    """Watch a folder for Alertmanager payloads, and verify each against the traces."""
    import time

    from verify_tui.workspace.alerts import AlertWatch

    from .output import exit_code, summary_line, write, write_json

    watcher = AlertWatch(
        workspace, Path(folder), files, Path(silences) if silences else None, cap["max_runs"], cap["window"]
    )
    while True:
        outcomes, gaps = [], False
        for entry in watcher.log() if log else watcher.poll(last=once):
            gaps |= entry.unverified
            outcomes += [entry.outcome] if entry.outcome else []
            if as_json:
                write_json(
                    entry.outcome or {"ok": False, "alert": entry.name, "skipped": True, "reason": entry.skipped}
                )
            else:
                write(
                    f"{entry.name}: " + (summary_line(entry.outcome) if entry.outcome else f"skipped: {entry.skipped}"),
                    hang=2,
                )
        if once or log:
            return 0 if log else exit_code(outcomes, gaps)
        time.sleep(2)


COMMANDS = [assert_, diagnose, runbook, recurrence, search, watch]
