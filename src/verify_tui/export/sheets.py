"""A review as a workbook, or as CSV. No cell is ever a formula."""

import csv
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from rich.cells import cell_len

from verify_tui import presentation as say
from verify_tui.schema import Evidence, Report

from . import wording
from .blocks import TONES, Cell
from .saved import SavedReview, SavedRow, SavedRun

MAX_CELL_CHARACTERS = 16_000  # Excel holds 32,767 UTF-16 units, and a rare Chinese character takes two
_MAX_LINES_SHOWN = 14
_CUT = "… [cut to fit the cell]"
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")
_FINDINGS = {
    "Contract": 28, "Check": 22, "Verdict": 11, "Confidence": 12, "Review": 11, "Finding": 14, "Answer": 20,
    "Conclusion": 50, "Evidence": 90, "Deciding words": 50, "Statement": 40, "Severity": 10, "Guidance": 40,
    "Steps": 90, "Assumptions": 40, "Warnings": 40, "Limitations": 60, "Rulings": 50, "Notice deadline": 16,
    "Flags": 30, "Source SHA-256": 70, "Model SHA-256": 78, "Run": 15,
}  # fmt: skip

_Fields = dict[str, str | Cell]  # by column


@dataclass(frozen=True)
class Sheet:
    name: str
    columns: list[tuple[str, int]]  # each heading, with its width in characters
    rows: Sequence[Sequence[Cell | date | float]]


def render_csv(review: SavedReview) -> bytes:
    return as_csv(_findings(review))


def render_xlsx(review: SavedReview) -> bytes:
    return as_workbook([_grid(review), _findings(review), _about(review)])


def as_csv(sheet: Sheet) -> bytes:
    stream = io.StringIO()
    writer = csv.writer(stream)
    writer.writerow(name for name, _ in sheet.columns)
    for row in sheet.rows:
        texts = (say.printable(cell.text) if isinstance(cell, Cell) else str(cell) for cell in row)
        writer.writerow(f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text for text in texts)
    return stream.getvalue().encode("utf-8-sig")  # without the mark, Excel guesses a local code page


def as_workbook(sheets: Sequence[Sheet]) -> bytes:
    from xlsxwriter import Workbook

    stream = io.BytesIO()
    with Workbook(stream, {"in_memory": True}) as book:
        plain = {"text_wrap": True, "valign": "top", "border": 1, "border_color": "#C9CED4"}
        looks = {tone: {"color": f"#{ink}", "bg_color": f"#{paper}"} for tone, (ink, paper) in TONES.items()}
        formats = {tone: book.add_format(plain | look) for tone, look in [("", {}), *looks.items()]}
        heading = book.add_format(plain | {"bold": True, "color": "#FFFFFF", "bg_color": "#1F3A5F"})
        bold = book.add_format({"bold": True})
        day = book.add_format(plain | {"num_format": "yyyy-mm-dd", "align": "left"})
        for sheet in sheets:
            page = book.add_worksheet(sheet.name)
            page.freeze_panes(1, 1)
            page.autofilter(0, 0, len(sheet.rows), len(sheet.columns) - 1)
            page.set_landscape()
            page.repeat_rows(0)
            page.set_row(0, _height([Cell(name) for name, _ in sheet.columns], sheet))
            for column, (name, width) in enumerate(sheet.columns):
                page.set_column(column, column, width)
                page.write_string(0, column, _fitted(name), heading)
            for number, row in enumerate(sheet.rows, 1):
                page.set_row(number, _height(row, sheet))
                for column, cell in enumerate(row):
                    if isinstance(cell, date):
                        page.write_datetime(number, column, cell, day)
                    elif not isinstance(cell, Cell):
                        page.write_number(number, column, cell, formats[""])
                    elif cell.bold:
                        page.write_rich_string(number, column, *_stretches(cell, bold), formats[cell.tone])
                    elif cell.text:
                        page.write_string(number, column, _fitted(cell.text), formats[cell.tone])
                    else:
                        page.write_blank(number, column, None, formats[""])
    return stream.getvalue()


def _height(row: Sequence[Cell | date | float], sheet: Sheet) -> int:
    """In points. Not every spreadsheet grows a row to fit its wrapped text."""
    lines = (
        sum(1 + int(cell_len(line) * 1.1 / width) for line in cell.text.split("\n")) if isinstance(cell, Cell) else 1
        for cell, (_, width) in zip(row, sheet.columns, strict=True)
    )
    return 15 * min(max(lines), _MAX_LINES_SHOWN) + 4


def _fitted(text: str) -> str:
    text = say.printable(text)
    if len(text) > MAX_CELL_CHARACTERS:
        return text[:MAX_CELL_CHARACTERS] + _CUT
    return f"{text} " if text.endswith("</r>") else text  # XlsxWriter takes <r>…</r> for its own XML


def _stretches(cell: Cell, bold: Any) -> list[Any]:
    """As XlsxWriter takes them: a format goes before its text, and no text is empty."""
    text, done = _fitted(cell.text), 0
    pieces: list[Any] = []
    for start, end in cell.bold:
        pieces += [text[done:start], bold, text[start:end]]
        done = end
    return [piece for piece in (*pieces, text[done:]) if piece != ""]


def _grid(review: SavedReview) -> Sheet:
    def result(run: SavedRun | None) -> Cell:
        cell = wording.verdict_cell(run)
        return replace(cell, text=f"{cell.text}\n{say.conclusion_after_result(run.outcome)}") if run else cell

    # A question that the analyst added has only a number for an id.
    checks = [(review.name_of(check), 36) for check in review.checks]
    rows: list[list[Cell | date]] = [
        [
            Cell(row.name),
            row.deadline or Cell(""),
            Cell("\n".join(wording.row_notes(row))),
            *(
                Cell(wording.SKIPPED) if check in row.skipped else result(row.cells.get(check))
                for check in review.checks
            ),
        ]
        for row in review.rows
    ]
    return Sheet("Grid", [("Contract", 28), ("Notice deadline", 16), ("Flags", 24), *checks], rows)


def _findings(review: SavedReview) -> Sheet:
    rows: list[list[Cell | date]] = []
    for row in review.rows:
        for fields in _fields_of_row(row, review):
            given = {name: fields.get(name, "") for name in _FINDINGS}
            cells = {name: field if isinstance(field, Cell) else Cell(field) for name, field in given.items()}
            cells["Confidence"] = replace(
                cells["Confidence"], tone=tone if (tone := cells["Confidence"].text) in TONES else ""
            )
            rows.append([(name == "Notice deadline" and row.deadline) or cell for name, cell in cells.items()])
    return Sheet("Findings", list(_FINDINGS.items()), rows)


def _fields_of_row(row: SavedRow, review: SavedReview) -> Iterator[_Fields]:
    if row.error:
        yield {"Contract": row.name, "Verdict": "unreadable", "Conclusion": row.error}
        return
    shared: _Fields = {
        "Contract": row.name,
        "Flags": "\n".join(wording.row_notes(row)),
        "Source SHA-256": "\n".join(source.sha256 for source in row.sources),
    }
    for check, statement in review.checks.items():
        result = _fields_of_run(row.cells[check]) if check in row.cells else {}
        yield {
            **shared,
            "Check": check,
            "Statement": statement,
            "Verdict": (wording.SKIPPED if check in row.skipped else wording.NOT_RUN).lower(),
            **result,
        }


def _fields_of_run(run: SavedRun) -> _Fields:
    outcome = run.outcome
    steps = (
        " ".join([f"{wording.step_title(step)}: {step.claim}", *wording.step_notes(step)])
        for step in outcome.reasoning_steps
    )
    fields: _Fields = {
        "Verdict": say.result_of(outcome).word,
        "Review": run.state,
        "Conclusion": wording.conclusion(outcome),
        "Severity": outcome.severity or "",
        "Guidance": outcome.guidance,
        "Steps": "\n".join(steps),
        "Assumptions": "\n".join(wording.assumptions(outcome)),
        "Rulings": "\n".join(wording.rulings(run)),
        "Model SHA-256": "\n".join(f"{name}: {sha}" for name, sha in outcome.models.items()),
        "Run": f"run {outcome.id}",  # a spreadsheet would read an id such as 12e345678901 as a number
    }
    if isinstance(outcome, Report):
        standing = say.as_corrected(outcome)
        fields |= {
            "Confidence": say.standing_of(outcome),
            "Finding": "" if say.result_of(outcome).kind == "rejected" else say.spoken(standing.finding),
            "Answer": "" if say.result_of(outcome).kind == "rejected" else standing.answer or "",
            "Evidence": _evidence(outcome.evidence),
            "Deciding words": "\n".join(filter(None, (say.excerpt(piece).deciding for piece in outcome.evidence))),
            "Warnings": "\n".join(wording.doubts(outcome)),
            "Limitations": "\n".join(outcome.limitations),
        }
    return fields


def _evidence(pieces: Sequence[Evidence]) -> Cell:
    text, bold = "", []
    for piece in pieces:
        before, deciding, after = say.excerpt(piece)
        text += f"{say.one_line(wording.source_of(piece))}: {before}"
        if deciding and len(text) + len(deciding) <= MAX_CELL_CHARACTERS:
            bold.append((len(text), len(text) + len(deciding)))
        text += f"{deciding}{after}\n"
    return Cell(text.removesuffix("\n"), bold=bold)


def _about(review: SavedReview) -> Sheet:
    facts = [
        ("Playbook", review.playbook),
        ("Acting for", ", ".join(review.party)),
        ("Deadlines counted from", str(review.as_of)),
        ("How to read this", wording.HOW_TO_READ),
        *((f"SHA-256 of {source.path}", source.sha256) for row in review.rows for source in row.sources),
        *((f"SHA-256 of the model {name}", sha) for name, sha in review.models),
    ]
    return Sheet("About", [("Item", 45), ("Value", 72)], [[Cell(name), Cell(text)] for name, text in facts if text])
