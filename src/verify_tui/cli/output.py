"""Printing results. They go to stdout; progress goes to stderr, and only when someone is watching."""

import json
import os
import re
import shutil
import sys
import textwrap
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import click

from verify_tui import presentation as say
from verify_tui.chain import level_of
from verify_tui.schema import (
    AssumptionMark,
    Change,
    Finished,
    Outcome,
    Outlined,
    Part,
    Refusal,
    Report,
    Ruling,
    Settled,
    Started,
    Step,
    Verified,
)
from verify_tui.workspace import Run, Workspace

COLOURS = {"high": "green", "medium": "yellow", "low": "red"}
_EXIT_CODES = {"pass": 0, "fail": 1, "uncertain": 3, "refused": 4}
_QUOTES_SHOWN = 6
_OPERATIONS_SHOWN = 20
_HAS_A_FILE_TO_WRITE = "verify_tui.has_a_file_to_write"


def exit_code(outcomes: Iterable[Outcome], gaps: bool = False) -> int:
    """The first of 2, 1, 4 and 3 that any of them had. With `gaps` in what was checked, it is 3 at best."""
    codes = {2 if isinstance(one, Refusal) and one.bad_input else _EXIT_CODES[say.verdict_of(one)] for one in outcomes}
    return next((code for code in (2, 1, 4, 3) if code in codes), _EXIT_CODES["uncertain" if gaps else "pass"])


def write(text: str = "", indent: int = 0, hang: int = 0, err: bool = False, **style: Any) -> None:
    """Wrapped for a terminal, and on one line for a pipe."""
    wrapped = _wrapped(say.one_line(text), indent, hang)
    emit(click.style(wrapped, **style) if style else wrapped, err)


def _wrapped(text: str, indent: int, hang: int = 0) -> str:
    width = min(shutil.get_terminal_size().columns, 120) if sys.stdout.isatty() else 10**6
    return textwrap.fill(text, width, initial_indent=" " * indent, subsequent_indent=" " * (indent + hang))


def write_quote(quote: say.Quoted, indent: int) -> None:
    """The deciding words are bold and underlined. A pipe has no styles, so there they get a line of their own."""
    if not (quote.deciding and sys.stdout.isatty()):
        write("".join(quote), indent, italic=True)
        if quote.deciding:
            write(f"Deciding words: {quote.deciding}", indent)
        return
    before, deciding, after = _wrapped("\0".join(quote), indent).split("\0")  # a quote has no control characters
    marked = re.sub(r"\S.*", lambda line: click.style(line[0], bold=True, underline=True), deciding)
    emit(click.style(before, italic=True) + marked + click.style(after, italic=True))


def write_json(value: Any) -> None:
    text = (
        value.model_dump_json()
        if hasattr(value, "model_dump_json")
        else json.dumps(value, ensure_ascii=False, default=str)
    )
    # JSON leaves some terminal controls raw.
    emit(text if text.isprintable() else json.dumps(json.loads(text)))


def emit(text: str, err: bool = False) -> None:
    try:
        click.echo(text, err=err)
    except BrokenPipeError:
        discard(2 if err else 1)
        context = click.get_current_context(silent=True)
        if not (context and context.meta.get(_HAS_A_FILE_TO_WRITE)):
            raise click.Abort from None


def outlive_the_reader() -> None:
    """Go on after `| head`. Otherwise an earlier run's file would pass for this one's."""
    click.get_current_context().meta[_HAS_A_FILE_TO_WRITE] = True


def discard(descriptor: int) -> None:
    """From now on, so that Python does not try a failed write again as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)


def status(message: str = "") -> None:
    if sys.stderr.isatty():
        click.echo(
            f"\r\x1b[K{say.one_line(message, shutil.get_terminal_size().columns // 2 * 2 - 2)}", err=True, nl=False
        )


def table(rows: Sequence[Sequence[str]]) -> None:
    """The first row is the heading."""
    from rich.cells import cell_len

    cells = [[say.one_line(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    for number, row in enumerate(cells):
        line = "  ".join(
            cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)
        ).rstrip()
        emit(click.style(line, bold=number == 0))


def show_run(run: Run, as_json: bool) -> Outcome:
    """Print the steps as they are verified, or the sentences of a text as they are settled, and then the verdict."""
    sentences, of_drafts = 0, False
    for event in run:
        if isinstance(event, Started):
            of_drafts = event.question.mode == "compare" and bool(event.question.sources[0].text_id)
        elif isinstance(event, Verified) and of_drafts:
            status(f"Weighing change {event.step.part}")
        elif isinstance(event, Outlined):
            sentences = len(event.parts)
        elif isinstance(event, Settled) and not as_json:
            status()
            show_sentence(event.number, event.part)
            status(f"Checking sentence {event.number + 1} of {sentences}" * (event.number < sentences))
        elif isinstance(event, Verified) and not (as_json or sentences):
            show_step(event.step)
        elif isinstance(event, Finished):
            status()
            write_json(event.outcome) if as_json else show_verdict(event.outcome)
    return run.result()


def show_and_export(workspace: Workspace, run: Run, as_json: bool, target: str | None, in_use: Sequence[str]) -> int:
    if target:
        from verify_tui.export import check_target, export_run

        check_target(Path(target), False, [workspace.database.path, *in_use])
        outlive_the_reader()
    outcome = show_run(run, as_json)
    if target:
        export_run(workspace, outcome.id, Path(target))
    return exit_code([outcome])


def show_chains(outcome: Outcome) -> None:
    """All the steps of a saved run, under their sentences if it audited a text."""
    parts = outcome.parts if isinstance(outcome, Report) and outcome.texts else []
    for step in () if parts else outcome.reasoning_steps:
        show_step(step)
    for number, part in enumerate(parts, 1):
        write()
        show_sentence(number, part)
        for own in part.steps:
            show_step(outcome.reasoning_steps[own - 1])


def show_sentence(number: int, part: Part) -> None:
    colour = {"pass": "green", "fail": "red", "uncertain": "yellow"}.get(part.verdict or "")
    write(f"{say.sentence_mark(part)} {number}. {part.claim}", hang=5, fg=colour, dim=not colour)
    if part.verdict or part.rests_on or part.review_state != "pending":
        write(f"{say.sentence_title(part)}. {part.conclusion}", indent=5)


def show_changes(changes: Sequence[Change]) -> None:
    """Immaterial ones are folded to a line each, which still gives their changed words."""
    for number, change in enumerate(changes, 1):
        colour = {"worse": "red", "better": "green", None: "yellow"}[change.effect] if change.material else None
        write(
            f"{say.change_mark(change)} {number}. {say.change_title(change)}", hang=5, fg=colour, bold=change.material
        )
        write(change.summary, indent=5, dim=not change.material)
        is_cut = "more changes" in change.summary or "…" in change.summary
        for sign, marked in zip("−+", say.changed_words(change), strict=True):
            if marked and (change.material or is_cut) and change.kind != "moved":
                is_part = change.kind == "changed"
                write(
                    f"{sign} " + "".join(f"[{words}]" if own and is_part else words for words, own in marked),
                    indent=5,
                    hang=2,
                )


def show_step(step: Step) -> None:
    colour = COLOURS[level_of(step.confidence)]
    for attempt in step.attempts if step.verification.passed else step.attempts[:-1]:
        why = next(check for check in attempt.verification.checks if check.result == "failed")
        write(f"↻ {step.number}. Redrafted: “{attempt.draft.claim}” {say.check_line(why)}", hang=5, dim=True)
    write(f"{say.step_mark(step)} {step.number}. {step.claim} [{step.type}, {step.confidence:.2f}]", hang=5, fg=colour)
    for line in filter(None, (say.rule_line(step), say.witness_line(step))):
        write(line, indent=5, dim=True)
    for check in step.verification.checks:
        if check.result in ("failed", "unchecked"):
            write(f"{say.CHECK_MARKS[check.result]} {say.check_line(check)}", indent=5, hang=2)
    for number, assumption in enumerate(step.assumptions, 1):
        write(f"assumption {number} ({say.assumption_state(step, assumption)}): {assumption}", indent=5, hang=2)


def show_verdict(outcome: Outcome, trail: Sequence[Ruling | AssumptionMark] = (), notices: Sequence[str] = ()) -> None:
    show_changes(getattr(outcome, "changes", ()))
    if operations := getattr(outcome, "operations", ()):
        write()
        table([[say.one_line(cell, 70) for cell in row] for row in say.changes_table(operations[:_OPERATIONS_SHOWN])])
        write(f"and {len(operations[_OPERATIONS_SHOWN:]):,} more" * (len(operations) > _OPERATIONS_SHOWN), dim=True)
    write()
    if not isinstance(outcome, Report):
        write(say.badge(outcome), bold=True)
        write(outcome.reason)
        return
    emit(
        click.style(
            say.badge(outcome), bold=True, fg="blue" if say.is_disputed(outcome) else COLOURS[outcome.confidence]
        )
    )
    write(say.conclusion_after_result(outcome))
    if say.is_disputed(outcome):
        write(f"The model had found: {say.as_first_found(outcome)}", dim=True)
    _section("", [*notices, *say.lowerings(outcome), *filter(None, [outcome.guidance])])
    if outcome.texts or outcome.changes:  # each sentence has given its own evidence and doubts
        _section("Limitations", outcome.limitations)
        _section("Rulings", [say.trail_line(entry) for entry in trail])
        write()
        write(f"{say.usage_line(outcome.usage)}. For every step: verify-tui show {outcome.id}", dim=True)
        return
    _section("Parts", [f"{say.spoken(part.finding)}: {part.claim}" for part in outcome.parts])
    _section("Suspects", [f"{suspect.service}: {suspect.reason} [{suspect.ref}]" for suspect in outcome.suspects])
    write()
    write("Evidence", bold=True)
    for piece in outcome.evidence[:_QUOTES_SHOWN]:
        if piece.type in ("rule", "calculation"):
            write(f"- {piece.content} ({piece.note or say.SIDES[piece.supports]})", hang=2)
        else:
            write(f"- {say.evidence_title(piece)}", hang=2)
            write_quote(say.excerpt(piece, 240 if piece.supports == "neutral" else 0), indent=4)
    _section("Warnings", outcome.warnings)
    _section("Limitations", outcome.limitations)
    _section("Rulings", [say.trail_line(entry) for entry in trail])
    write()
    write(f"Run {outcome.id}, {outcome.review_state}; {say.usage_line(outcome.usage)}", dim=True)


def _section(title: str, lines: Sequence[str]) -> None:
    if lines and title:
        write()
        write(title, bold=True)
    for line in lines:
        write(f"- {line}" if title else line, hang=2 if title else 0)


def summary_line(outcome: Outcome) -> str:
    """One result of many."""
    result = say.result_of(outcome)
    if isinstance(outcome, Report):
        return (
            f"{result.mark} {result.word} ({say.standing_of(outcome)}) {outcome.check or outcome.claim}: "
            f"{say.conclusion_after_result(outcome)}"
        )
    return f"{result.mark} {result.word} {outcome.check or ''} {outcome.reason}"
