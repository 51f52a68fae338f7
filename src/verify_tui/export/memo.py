"""What a memo says, and in what order. The renderers decide only how it looks."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from verify_tui import presentation as say
from verify_tui.schema import Report, SourceId

from . import wording
from .blocks import Banner, Block, Bullets, Cell, Heading, Memo, Paragraph, Quote, Table
from .saved import SavedReview, SavedRow, SavedRun

_URGENT_FIRST = ("fail", "uncertain", "refused", "not addressed", "pass", "no", "yes", "answered")


def run_memo(run: SavedRun) -> Memo:
    outcome = run.outcome
    blocks = [
        Heading(1, "Verification memo"),
        Banner(wording.headline(run), wording.tone_of(outcome)),
        *_summary(run),
        Paragraph(", ".join(source.path for source in outcome.sources), "Checked against"),
        *([Paragraph(", ".join(outcome.party), "Acting for")] if outcome.party else []),
        *_grounds(run, level=2),
        *record(outcome.sources, outcome.models.items()),
        Paragraph(f"{outcome.id}, {wording.when(outcome.created)}", "Run"),
        Paragraph(wording.HOW_TO_READ),
    ]
    return Memo(f"Verification memo: {say.one_line(outcome.claim, 100)}", blocks)


def review_memo(review: SavedReview) -> Memo:
    title = f"Contract review: {review.playbook}" if review.playbook else "Contract review"
    columns = {"Contract": 27, "Results": 30, "Notice deadline": 15, "Flags": 28}
    overview = [
        [
            Cell(row.name),
            Cell(_tally([row], review)),
            Cell(str(row.deadline or "")),
            Cell(" ".join(wording.row_notes(row))),
        ]
        for row in review.rows
    ]
    blocks = [
        Heading(1, title),
        Banner(_tally(review.rows, review) or "Nothing was reviewed", "none"),
        *([Paragraph(", ".join(review.party), "Acting for")] if review.party else []),
        Paragraph(str(review.as_of), "Deadlines counted from"),
        Table(columns, overview),
        *(block for row in review.rows if not row.error for block in _contract(row, review)),
        *record([source for row in review.rows for source in row.sources], review.models),
        Paragraph(wording.HOW_TO_READ),
    ]
    return Memo(title, blocks)


def _tally(rows: Sequence[SavedRow], review: SavedReview) -> str:
    runs = [run for row in rows for run in row.cells.values()]
    kinds = Counter(say.result_of(run.outcome).kind for run in runs)
    unread = sum(bool(row.error) for row in rows)
    counts = {kind: kinds[kind] for kind in _URGENT_FIRST} | {
        "not run": len(review.checks) * (len(rows) - unread) - len(runs),
        "unreadable file" + "s" * (unread > 1): unread,
    }
    disputed = sum(run.state in ("rejected", "overturned") for run in runs)
    tally = ", ".join(f"{count:,} {name}" for name, count in counts.items() if count)
    return tally + (f" ({disputed:,} rejected or overturned on review)" if disputed else "")


def _contract(row: SavedRow, review: SavedReview) -> Iterator[Block]:
    yield Heading(2, row.name)
    if row.deadline:
        yield Paragraph(str(row.deadline), "Next notice deadline")
    yield from (Paragraph(note, "Note") for note in wording.row_notes(row))
    runs = dict(sorted(row.cells.items(), key=lambda cell: _URGENT_FIRST.index(say.result_of(cell[1].outcome).kind)))
    results = [
        [Cell(check), wording.verdict_cell(run), Cell(say.conclusion_after_result(run.outcome) if run else "")]
        for check in runs | review.checks
        for run in [runs.get(check)]
    ]
    yield Table({"Check": 22, "Verdict": 26, "Conclusion": 52}, results)
    for check, run in runs.items():
        yield Heading(3, check)
        yield Banner(wording.headline(run), wording.tone_of(run.outcome))
        yield from _summary(run)
        yield from _grounds(run, level=4)
        yield Paragraph(f"{run.outcome.id}, {wording.when(run.outcome.created)}", "Run")


def _summary(run: SavedRun) -> Iterator[Block]:
    """All that a reader who stops early must know."""
    outcome = run.outcome
    yield Paragraph(outcome.claim, "Question" if outcome.claim.endswith(("?", "？")) else "Claim")
    yield from (Paragraph(notice, "Note") for notice in run.notices)
    if not isinstance(outcome, Report):
        yield Paragraph(outcome.reason, "Why there is no verdict")
        return
    facts = {
        "Conclusion": outcome.conclusion,
        "Finding": say.spoken(outcome.finding).capitalize(),
        "Answer": outcome.answer,
        "Confidence": " ".join(wording.doubts(outcome)),
        "Severity": outcome.severity if outcome.verdict != "pass" else "",
        "Playbook guidance": outcome.guidance,
        "Review": "Not yet reviewed by a person." if run.state == "pending" else f"{run.state.capitalize()}.",
    }
    yield from (Paragraph(text, label) for label, text in facts.items() if text)
    if run.trail:
        yield Bullets(wording.rulings(run))


def _grounds(run: SavedRun, level: int) -> Iterator[Block]:
    outcome = run.outcome

    def listed(title: str, items: Sequence[str]) -> list[Block]:
        return [Heading(level, title), Bullets(items)] if items else []

    if isinstance(outcome, Report):
        yield from listed("Parts", [f"{say.spoken(part.finding).capitalize()}: {part.claim}" for part in outcome.parts])
        yield from listed("Suspects", [f"{one.service}: {one.reason} ({one.ref})" for one in outcome.suspects])
        yield Heading(level, "Evidence")
        worked_out = []
        for piece in outcome.evidence:
            if piece.type in ("rule", "calculation"):
                worked_out.append(f"{piece.content} ({piece.note or say.SIDES[piece.supports]})")
            else:
                yield Quote(wording.source_of(piece), *say.quoted(piece))
        if worked_out:
            yield Bullets(worked_out)
    if outcome.reasoning_steps:
        yield Heading(level, "Steps")
    for step in outcome.reasoning_steps:
        yield Paragraph(f"{step.claim} {step.reasoning}", wording.step_title(step))
        if notes := wording.step_notes(step):
            yield Bullets(notes)
    yield from listed("Assumptions", wording.assumptions(outcome))
    yield from listed("Limitations", outcome.limitations if isinstance(outcome, Report) else [])


def record(sources: Iterable[SourceId], models: Iterable[tuple[str, str]]) -> Iterator[Block]:
    used = [(source.path, source.sha256) for source in sources] + [(f"Model: {name}", sha) for name, sha in models]
    yield Heading(2, "Sources and models")
    yield Table({"Name": 32, "SHA-256": 68}, [[Cell(name), Cell(sha, code=True)] for name, sha in used])
