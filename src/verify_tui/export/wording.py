"""The sentences that memos and sheets share."""

from verify_tui import presentation as say
from verify_tui.schema import Evidence, Outcome, Report, Ruling, Step

from .blocks import Cell
from .saved import SavedRow, SavedRun

NOT_RUN = "Not run"
SKIPPED = "Not for this kind of contract"
# It must differ from the closing in unsealed.py, or a memo whose seal was edited out would pass for an old one.
HOW_TO_READ = (
    "Made with verify-tui, which checks each step against the source before building on it. The finding is what the "
    "source says. The verdict is whether that bears out the claim or, in a playbook review, meets the playbook. "
    "Colour shows confidence. Only a result marked adopted has been accepted by a person."
)


def tone_of(outcome: Outcome) -> str:
    if not isinstance(outcome, Report):
        return "none"
    return "ruled" if outcome.correction else "none" if say.is_disputed(outcome) else outcome.confidence


def headline(run: SavedRun) -> str:
    """A ruling comes with the verdict, so that a rejected result is never read as standing."""
    outcome, result = run.outcome, say.result_of(run.outcome)
    if isinstance(outcome, Report) and say.is_disputed(outcome):
        return f"{result.mark} {result.title}" + (
            f", corrected by {outcome.correction.who}" if outcome.correction else " on review"
        )
    confidence = f", {outcome.confidence} confidence" if isinstance(outcome, Report) else ""
    ruled = f" ({run.state} on review)" if run.state not in ("", "pending") else ""
    return f"{result.mark} {result.title}{confidence}{ruled}"


def verdict_cell(run: SavedRun | None) -> Cell:
    return Cell(headline(run), tone_of(run.outcome)) if run else Cell(NOT_RUN)


def conclusion(outcome: Outcome) -> str:
    return (
        outcome.conclusion
        if isinstance(outcome, Report) and not say.is_disputed(outcome)
        else say.conclusion_after_result(outcome)
    )


def source_of(piece: Evidence) -> str:
    """The reader has no app to open, so a span or log line also gets the ids that find it."""
    title = say.evidence_title(piece)
    return f"{title}, {piece.ref}" if piece.type in ("trace", "log") and piece.location else title


def step_title(step: Step) -> str:
    basis = f", from {', '.join(map(str, step.depends_on))}" if step.depends_on else ""
    return f"Step {step.number} ({step.type}{basis}; {say.step_state(step)}, {step.confidence:.2f})"


def step_notes(step: Step) -> list[str]:
    """Its witnesses, the drafts that were turned down, and the checks that the last one did not pass."""
    redrafts = [
        f"An earlier draft was turned down: “{attempt.draft.claim}” It failed on {say.check_line(check)}"
        for attempt in (step.attempts if step.verification.passed else step.attempts[:-1])
        for check in [one for one in attempt.verification.checks if one.result == "failed"][:1]
    ]
    openings = {"failed": "Failed on", "unchecked": "Could not be checked for"}
    checks = [check for check in step.verification.checks if check.result in openings]
    faults = [f"{openings[check.result]} {say.check_line(check)}" for check in checks]
    return [*filter(None, [say.witness_line(step)]), *redrafts, *faults]


def assumptions(outcome: Outcome) -> list[str]:
    return [
        f"Step {step.number}, {say.assumption_state(step, assumption)}: {assumption}"
        for step in outcome.reasoning_steps
        for assumption in step.assumptions
    ]


def doubts(report: Report) -> list[str]:
    return [*say.lowerings(report), *report.warnings]


def rulings(run: SavedRun) -> list[str]:
    places = [run.places.get(entry.ref or "") if isinstance(entry, Ruling) else None for entry in run.trail]
    told = [
        say.trail_line(entry) + (f" The right clause is in {place}." if place else "")
        for entry, place in zip(run.trail, places, strict=True)
    ]
    if isinstance(run.outcome, Report) and say.is_disputed(run.outcome):
        told.append(f"The model had found: {say.as_first_found(run.outcome)}")
    return told


def row_notes(row: SavedRow) -> list[str]:
    flags = [f"{flag.capitalize()}." for flag in row.flags]
    return [*([f"Not reviewed. {row.error}"] if row.error else []), *flags, *row.notices]


def when(created: str) -> str:
    return created.replace("T", " ").replace("+00:00", " UTC")
