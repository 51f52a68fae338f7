"""An audited text as it was written, with each sentence's result beside it."""

from collections.abc import Iterator, Sequence

from verify_tui import presentation as say
from verify_tui.schema import Part, Report

from . import wording
from .blocks import Banner, Block, Bullets, Heading, Marked, Memo, Paragraph, Piece
from .memo import record
from .saved import SavedRun, Stretch

_TONES = {"pass": "high", "uncertain": "medium", "fail": "low", None: "none"}
_HOW_TO_READ = (
    "Made with verify-tui. ✓ supported, ✗ contradicted, ∅ not in the source, ? not checkable, – an opinion, ↳ rests on "
    "a sentence that does not stand. Only a result marked adopted has been accepted by a person."
)


def marked_up(run: SavedRun) -> Memo:
    report = run.outcome
    assert isinstance(report, Report)
    audited = [source for source in report.sources if source.text_id in report.texts]
    title = f"Audit of {', '.join(source.path for source in audited)}"
    placed = {number for text in run.texts for _, numbers in text for number in numbers}
    elsewhere = [
        " ".join([f"{say.sentence_mark(part)} {number}. {part.claim}", *_comment(part, report)])
        for number, part in enumerate(report.parts, 1)
        if number not in placed and part.verdict
    ]
    blocks: list[Block] = [
        Heading(1, title),
        Banner(
            f"{say.result_of(report).mark} {report.conclusion.partition('. ')[0].rstrip('.')}", _TONES[report.verdict]
        ),
        Paragraph(", ".join(source.path for source in report.sources if source not in audited), "Checked against"),
        *([Paragraph(", ".join(report.party), "Acting for")] if report.party else []),
        *(Paragraph(notice, "Note") for notice in run.notices),
        *([Paragraph(f"{run.state.capitalize()}.", "Review")] if run.state != "pending" else []),
        Heading(2, "The text"),
        *(line for text in run.texts for line in _lines(text, report)),
        *([Bullets(elsewhere)] if elsewhere else []),
        *([Heading(2, "Rulings")] if run.trail else []),
        *([Bullets(wording.rulings(run))] if run.trail else []),
        Heading(2, "Limitations"),
        Bullets(report.limitations),
        *record(report.sources, report.models.items()),
        Paragraph(f"{report.id}, {wording.when(report.created)}", "Run"),
        Paragraph(_HOW_TO_READ),
    ]
    return Memo(title, blocks)


def _lines(text: Sequence[Stretch], report: Report) -> Iterator[Marked]:
    lines: list[list[Piece]] = [[]]
    for words, numbers in text:
        parts = {
            number: report.parts[number - 1] for number in numbers if report.parts[number - 1].status != "no_claim"
        }
        if parts:
            lines[-1].append(_piece(words, parts, report))
            continue
        first, *others = [words] if numbers else words.split("\n")
        lines[-1].append(Piece(first))
        lines += [[Piece(other)] for other in others]
    for pieces in ([piece for piece in line if piece.text] for line in lines):
        is_short = len(pieces) == 1 and len(pieces[0].text) < 80 and pieces[0].text[-1].isalnum()
        if pieces:
            yield Marked(pieces, is_short and not pieces[0].tone and ": " not in pieces[0].text)


def _piece(words: str, parts: dict[int, Part], report: Report) -> Piece:
    """Each of "a or b" in a rollback condition is a sentence of its own, in the same words."""
    gravest = min(parts.values(), key=lambda part: ["fail", "uncertain", "pass", None].index(part.verdict))
    is_open = gravest.review_state in ("rejected", "overturned", "doubtful") or (
        gravest.rests_on and not gravest.verdict
    )
    mark = " ".join(f"{say.sentence_mark(part)}{number}" for number, part in parts.items())
    comment = [line for part in parts.values() for line in _comment(part, report)]
    return Piece(words, "medium" if is_open else _TONES[gravest.verdict], mark, comment)


def _comment(part: Part, report: Report) -> list[str]:
    if not (part.verdict or part.rests_on or part.review_state != "pending"):
        return []
    assumed = [text for number in part.steps for text in report.reasoning_steps[number - 1].open_assumptions]
    return [f"{say.sentence_title(part)}.", part.conclusion, *(f"Assumed: {text}" for text in dict.fromkeys(assumed))]
