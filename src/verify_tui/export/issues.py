"""The memo on a review: a list of issues, the worst first, that can be sent as it is."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from verify_tui import presentation as say
from verify_tui.schema import Position, Report

from . import wording
from .blocks import Banner, Block, Cell, Heading, Memo, Paragraph, Table, cell_of
from .memo import grounds, record, summary
from .saved import SavedReview, SavedRow, SavedRun

DEVIATION, TO_CHECK, ACCEPTABLE, NOTED = "Deviation", "To check", "Acceptable", "Noted"
_LOOKS = {DEVIATION: ("✗", "low"), TO_CHECK: ("?", "medium"), ACCEPTABLE: ("✓", "high"), NOTED: ("→", "none")}
_SEVERITIES = ("high", "medium", "low")
_FINDINGS = 3  # a check that passes all of them states no preference
_HOW_TO_READ = (
    "Made with verify-tui. A deviation departs from the playbook, and what is acceptable meets it. What is to check "
    "could not be settled. Only a result marked adopted or corrected has been looked at by a person."
)


class Issue(NamedTuple):
    run: SavedRun
    standing: str
    position: Position
    clause: str  # its number, or its page
    found: str  # what the contract says

    @property
    def assurance(self) -> str:
        outcome = self.run.outcome
        if not isinstance(outcome, Report) or say.is_disputed(outcome):
            return say.standing_of(outcome) if isinstance(outcome, Report) else ""
        return "adopted" if outcome.review_state == "adopted" else f"{outcome.confidence} confidence"


def issues_in(row: SavedRow) -> list[Issue]:
    """The worst first."""
    issues = [_issue(run) for run in row.cells.values()]
    return sorted(
        issues,
        key=lambda one: (list(_LOOKS).index(one.standing), _SEVERITIES.index(one.run.outcome.severity or "medium")),
    )


def _issue(run: SavedRun) -> Issue:
    outcome, verdict = run.outcome, say.verdict_of(run.outcome)
    position = outcome.position or Position(title=outcome.claim)
    has_a_view = outcome.passing is not None and len(outcome.passing) < _FINDINGS
    if not isinstance(outcome, Report):
        return Issue(run, TO_CHECK, position, "", outcome.reason)
    is_open = verdict == "uncertain" and say.result_of(outcome).kind != "not addressed"
    standing = (
        TO_CHECK
        if is_open or run.state == "doubtful"
        else NOTED
        if not has_a_view
        else DEVIATION
        if verdict == "fail"
        else ACCEPTABLE
    )
    if say.is_disputed(outcome):
        place = outcome.correction.place if outcome.correction else ""
        answer = say.result_of(outcome).answer
        return Issue(
            run,
            standing,
            position,
            say.place_in(place, outcome),
            f"{answer}. " * bool(answer) + wording.conclusion(outcome),
        )
    if outcome.finding == "not_addressed":
        return Issue(
            run,
            standing,
            position,
            "",
            f"The contract has nothing on this: {outcome.claim}"
            if standing == DEVIATION
            else "Nothing was found on this.",
        )
    place = next((piece.location for piece in outcome.evidence if piece.type == "doc"), "")
    # A bare yes or no answers the check's own wording, which the reader has only where the title is made of its id.
    is_of_the_id = position.title.casefold() == (outcome.check or "").replace("-", " ").casefold()
    is_kept = outcome.position is None or is_of_the_id
    found = outcome.conclusion if is_kept else outcome.conclusion.removeprefix("Yes. ").removeprefix("No. ")
    return Issue(run, standing, position, say.place_in(place, outcome), found)


def review_memo(review: SavedReview) -> Memo:
    title = f"Contract review: {review.playbook}" if review.playbook else "Contract review"
    overview = [
        [
            Cell(row.name),
            Cell(_tally([row], review)),
            Cell(str(row.deadline or "")),
            Cell(" ".join(wording.row_notes(row))),
        ]
        for row in review.rows
    ]
    read = [row for row in review.rows if not row.error]
    blocks = [
        Heading(1, title),
        Banner(_tally(review.rows, review) or "Nothing was reviewed", "none"),
        *([Paragraph(", ".join(review.party), "Acting for")] if review.party else []),
        Paragraph(str(review.as_of), "Deadlines counted from"),
        *[Table({"Contract": 27, "Results": 30, "Notice deadline": 15, "Flags": 28}, overview)]
        * (len(overview) > 1 or not read),
        *(block for row in read for block in _contract(row, review)),
        *(block for row in read if review.with_chains for block in _chains(row)),
        *record([source for row in review.rows for source in row.sources], review.models if review.with_chains else ()),
        Paragraph(_HOW_TO_READ),
    ]
    return Memo(title, blocks)


def _tally(rows: Sequence[SavedRow], review: SavedReview) -> str:
    found = Counter(issue.standing for row in rows for issue in issues_in(row))
    unread = sum(bool(row.error) for row in rows)
    counts = {name.lower() + "s" * (name == DEVIATION and found[name] > 1): found[name] for name in _LOOKS} | {
        "not run": sum(len(_not_run(row, review)) for row in rows if not row.error),
        "unreadable file" + "s" * (unread > 1): unread,
    }
    return ", ".join(f"{count:,} {name}" for name, count in counts.items() if count)


def _not_run(row: SavedRow, review: SavedReview) -> list[str]:
    return [check for check in review.checks if check not in row.cells and check not in row.skipped]


def _contract(row: SavedRow, review: SavedReview) -> Iterator[Block]:
    yield Heading(2, row.name)
    if row.deadline:
        yield Paragraph(str(row.deadline), "Next notice deadline")
    yield from (Paragraph(note, "Note") for note in wording.row_notes(row))
    issues = issues_in(row)
    if open_ones := [one for one in issues if one.standing in (DEVIATION, TO_CHECK)]:
        yield Heading(3, "Issues")
        rows = [
            [
                _named(one),
                Cell(one.found),
                Cell(one.position.wanted or one.run.outcome.guidance),
                Cell(one.position.fallback),
            ]
            for one in open_ones
        ]
        if any(one.position.fallback for one in open_ones):
            yield Table({"Issue": 21, "The problem": 35, "Our position": 19, "Fallback wording": 25}, rows)
        else:
            yield Table({"Issue": 24, "The problem": 48, "Our position": 28}, [own[:3] for own in rows])
    if rest := [one for one in issues if one not in open_ones]:
        yield Heading(3, "Other points")
        yield Table(
            {"Point": 38, "What the contract says": 62},
            [[_named(one), Cell(say.one_line(one.found, 240).replace("……", "…"))] for one in rest],
        )
    for label, checks in ((wording.NOT_RUN, _not_run(row, review)), (wording.SKIPPED, sorted(row.skipped))):
        yield from [Paragraph(", ".join(map(review.name_of, checks)), label)] * bool(checks)


def _named(issue: Issue) -> Cell:
    mark, tone = _LOOKS[issue.standing]
    severity = (
        f"{issue.run.outcome.severity} priority" if issue.standing == DEVIATION and issue.run.outcome.severity else ""
    )
    facts = ", ".join(filter(None, [f"{mark} {issue.standing}", severity, issue.assurance]))
    return cell_of(
        [(issue.position.title, True), (f" ({issue.clause})" * bool(issue.clause) + f"\n{facts}", False)], tone
    )


def _chains(row: SavedRow) -> Iterator[Block]:
    yield Heading(2, f"Appendix: the chains for {row.name}")
    for issue in issues_in(row):
        run = issue.run
        yield Heading(3, issue.position.title)
        yield Banner(", ".join(filter(None, [issue.standing, issue.assurance])), _LOOKS[issue.standing][1])
        yield from summary(run)
        yield from grounds(run, level=4)
        yield Paragraph(f"{run.outcome.id}, {wording.when(run.outcome.created)}", "Run")
