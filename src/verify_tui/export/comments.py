"""A review's issues as Word comments in a copy of the other side's file. They leave out our own guidance."""

import io
from pathlib import Path
from typing import Any

import docx
from docx.oxml.ns import qn
from docx.text.paragraph import Paragraph
from docx.text.run import Run

from verify_tui.presentation import one_line, words_in
from verify_tui.schema import Document, Report

from .issues import DEVIATION, Issue, issues_in
from .saved import SavedRow


def commented(path: Path, document: Document, row: SavedRow, author: str) -> tuple[bytes, int]:
    """The copy, and how many comments it got. What the contract lacks is said at its first paragraph."""
    copy: Any = docx.Document(str(path))
    paragraphs = [Paragraph(one, copy) for one in copy.element.body.iter(qn("w:p"))]
    pairs = {one: _pairs(" ".join(run.text for run in _runs(one))) for one in paragraphs if _runs(one)}
    count = 0
    for issue in (one for one in issues_in(row) if one.standing == DEVIATION):
        words, is_here = _words(issue, document, is_first=document.sha256 == row.sources[0].sha256)
        if is_here and pairs:
            wanted = _pairs(words)
            best = max(pairs, key=lambda one: len(pairs[one] & wanted) / (len(pairs[one] | wanted) ** 0.25 or 1))
            copy.add_comment(_runs(best), _comment(issue, bool(words)), one_line(author), "")
            count += 1
    copy.save(stream := io.BytesIO())
    return stream.getvalue(), count


def _runs(paragraph: Paragraph) -> list[Run]:
    """Also those inside a link or a tracked insertion."""
    return [Run(one, paragraph) for one in paragraph._p.xpath("./w:r[w:t] | ./w:ins/w:r[w:t] | ./w:hyperlink/w:r[w:t]")]


def _pairs(text: str) -> set[str]:
    """Stretches of letters, since Word may end a run inside a word."""
    letters = "".join(words_in(text)).casefold()
    return {letters[at : at + 12] for at in range(len(letters) - 11)}


def _words(issue: Issue, document: Document, is_first: bool) -> tuple[str, bool]:
    """Those that the issue is about, and whether it belongs in this one of the row's files."""
    report = issue.run.outcome
    assert isinstance(report, Report)
    if right := report.correction:
        if right.quote:
            return right.quote, right.quote[:200] in document.text
        if right.finding == "not_addressed":
            return "", is_first
    quote = next((piece for piece in report.evidence if piece.type == "doc"), None)
    if not quote or report.finding == "not_addressed":
        return "", is_first
    return quote.deciding or quote.content, bool(document.locate(quote.ref))


def _comment(issue: Issue, is_placed: bool) -> str:
    position = issue.position
    lines = [
        f"{position.title}: " + ("we cannot agree this as drafted." if is_placed else "please provide for this."),
        position.wanted and f"Our position: {position.wanted}",
        position.fallback and f"Proposed wording: {position.fallback}",
    ]
    return "\n".join(map(one_line, filter(None, lines)))
