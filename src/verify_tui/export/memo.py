"""What the memo on one run says, and in what order. The renderers decide only how it looks."""

from collections.abc import Iterable, Iterator, Sequence

from verify_tui import presentation as say
from verify_tui.schema import Report, SourceId

from . import wording
from .blocks import Banner, Block, Bullets, Cell, Heading, Memo, Paragraph, Quote, Table
from .saved import SavedRun


def run_memo(run: SavedRun) -> Memo:
    outcome = run.outcome
    blocks = [
        Heading(1, "Verification memo"),
        Banner(wording.headline(run), wording.tone_of(outcome)),
        *summary(run),
        Paragraph(", ".join(source.path for source in outcome.sources), "Checked against"),
        *([Paragraph(", ".join(outcome.party), "Acting for")] if outcome.party else []),
        *operations(run),
        *grounds(run, level=2),
        *record(outcome.sources, outcome.models.items()),
        Paragraph(f"{outcome.id}, {wording.when(outcome.created)}", "Run"),
        Paragraph(wording.HOW_TO_READ),
    ]
    return Memo(f"Verification memo: {say.one_line(outcome.claim, 100)}", blocks)


def summary(run: SavedRun) -> Iterator[Block]:
    """All that a reader who stops early must know."""
    outcome = run.outcome
    yield Paragraph(outcome.claim, "Question" if outcome.claim.endswith(("?", "？")) else "Claim")
    yield from (Paragraph(notice, "Note") for notice in run.notices)
    if not isinstance(outcome, Report):
        yield Paragraph(outcome.reason, "Why there is no verdict")
        return
    standing, is_set_aside = say.as_corrected(outcome), say.result_of(outcome).kind == "rejected"
    facts = {
        "Conclusion": wording.conclusion(outcome),
        "Finding": "" if is_set_aside else say.spoken(standing.finding).capitalize(),
        "Answer": "" if is_set_aside else standing.answer,
        "Confidence": "" if say.is_disputed(outcome) else " ".join(wording.doubts(outcome)),
        "Severity": outcome.severity if standing.verdict != "pass" else "",
        "Playbook guidance": outcome.guidance,
        "Review": "Not yet reviewed by a person."
        if run.state == "pending"
        else f"{'Corrected' if outcome.correction else run.state.capitalize()}.",
    }
    yield from (Paragraph(text, label) for label, text in facts.items() if text)
    if outcome.correction and outcome.correction.quote:
        yield Quote(outcome.correction.place, outcome.correction.quote)
    if run.trail:
        yield Bullets(wording.rulings(run))


def operations(run: SavedRun) -> Iterator[Block]:
    if changes := getattr(run.outcome, "operations", ()):
        heading, *rows = say.changes_table(changes)
        yield Heading(2, "Operations")
        yield Table(dict(zip(heading, (34, 14, 16, 18, 18), strict=True)), [list(map(Cell, row)) for row in rows])


def grounds(run: SavedRun, level: int) -> Iterator[Block]:
    outcome = run.outcome

    def listed(title: str, items: Sequence[str]) -> list[Block]:
        return [Heading(level, title), Bullets(items)] if items else []

    if isinstance(outcome, Report):
        yield from listed("Parts", [f"{say.spoken(part.finding).capitalize()}: {part.claim}" for part in outcome.parts])
        yield from listed("Suspects", [f"{one.service}: {one.reason} ({one.ref})" for one in outcome.suspects])
        yield Heading(level, "The model's evidence" if say.is_disputed(outcome) else "Evidence")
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
