"""What an export is made from: results as they stand now, with folders and secrets taken out."""

from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from itertools import pairwise
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, TypeVar

from verify_tui.schema import AssumptionMark, Document, InputError, Outcome, Report, Ruling, SourceId
from verify_tui.schema.base import Record

from .masking import masked, rewritten, secrets_in

if TYPE_CHECKING:
    from verify_tui.workspace import Workspace
    from verify_tui.workspace.review import Review, Row

_R = TypeVar("_R", bound=Record)
Stretch = tuple[str, list[int]]  # of an audited text, with the numbers of the sentences that it is


@dataclass(frozen=True)
class SavedRun:
    outcome: Outcome
    trail: list[Ruling | AssumptionMark] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)  # about sources that have changed since
    places: dict[str, str] = field(default_factory=dict)  # the page and clause of each ref that a ruling names
    texts: list[list[Stretch]] = field(default_factory=list)  # each audited text

    @property
    def state(self) -> str:
        return self.outcome.review_state if isinstance(self.outcome, Report) else ""

    def as_json(self) -> dict[str, Any]:
        trail = [entry.model_dump(mode="json") for entry in self.trail]
        return self.outcome.model_dump(mode="json") | {"rulings": trail, "notices": self.notices}


@dataclass(frozen=True)
class SavedRow:
    name: str
    sources: list[SourceId]
    cells: dict[str, SavedRun]  # by check id; a check that was not run has none
    deadline: date | None = None
    flags: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    error: str = ""  # why the file could not be read
    skipped: Collection[str] = ()  # the checks that are for other kinds of contract


@dataclass(frozen=True)
class SavedReview:
    playbook: str
    checks: dict[str, str]  # the wording of each, by id
    rows: list[SavedRow]
    as_of: date
    party: list[str] = field(default_factory=list)
    with_chains: bool = False

    def name_of(self, check: str) -> str:
        """A typed question has only a number for an id."""
        return self.checks[check] if check.startswith("question-") else check

    @property
    def runs(self) -> list[SavedRun]:
        return [run for row in self.rows for run in row.cells.values()]

    @property
    def models(self) -> list[tuple[str, str]]:
        return list(dict.fromkeys(model for run in self.runs for model in run.outcome.models.items()))

    def as_json(self) -> dict[str, Any]:
        contracts = [
            {
                "name": row.name,
                "sources": [source.model_dump() for source in row.sources],
                "notice_deadline": row.deadline and row.deadline.isoformat(),
                "flags": row.flags,
                "notices": row.notices,
                "error": row.error or None,
                "results": [run.as_json() for run in row.cells.values()],
            }
            for row in self.rows
        ]
        about = {"playbook": self.playbook, "as_of": self.as_of.isoformat(), "party": self.party}
        return about | {"checks": self.checks, "contracts": contracts}


def sendable(record: _R, sources: list[SourceId], mask: bool, hidden: Collection[str] = ()) -> _R:
    data = rewritten(record.model_dump(), lambda text: _without_folders(text, sources))
    return record.model_validate(masked(data, hidden) if mask else data)


def saved_run(workspace: "Workspace", outcome: Outcome, mask: bool, notices: list[str]) -> SavedRun:
    trail = workspace.history.trail(outcome.id)
    places = {}
    for ref in (entry.ref for entry in trail if isinstance(entry, Ruling) and entry.ref):
        for document in workspace.history.documents(outcome):
            if span := document.locate(ref):
                label = document.passage_at(span[0]).label
                places[ref] = f"{document.name}, page {document.page_at(span[0])}" + (label and f", clause {label}")
    audited = workspace.history.audited(outcome)
    hidden = {word for document in audited for word in secrets_in(document.text)} if mask else set()
    texts = [
        [(masked(words, hidden) if mask else words, numbers) for words, numbers in _stretches(document, outcome)]
        for document in audited
    ]
    named = sendable(outcome, outcome.sources, mask, hidden).but(sources=_named(outcome.sources))
    return SavedRun(named, [sendable(entry, outcome.sources, mask, hidden) for entry in trail], notices, places, texts)


def _stretches(document: Document, outcome: Outcome) -> list[Stretch]:
    numbers: dict[tuple[int, int], list[int]] = {}
    for number, part in enumerate(outcome.parts if isinstance(outcome, Report) else (), 1):
        if span := document.locate(part.ref):
            numbers.setdefault(span, []).append(number)
    cuts = sorted({0, len(document.text), *(edge for span in numbers for edge in span)})
    return [(document.text[slice(*span)], numbers.get(span, [])) for span in pairwise(cuts)]


def saved_review(workspace: "Workspace", review: "Review", mask: bool) -> SavedReview:
    checks = {check.id: masked(check.text) if mask else check.text for check in review.playbook.checks}
    uses = Counter(row.paths[0].name for row in review.rows)
    rows = [_row(workspace, row, list(checks), mask, uses[row.paths[0].name] > 1) for row in review.rows]
    return SavedReview(review.playbook.name, checks, rows, workspace.as_of or date.today(), workspace.our_names)


def _row(workspace: "Workspace", row: "Row", checks: list[str], mask: bool, namesake: bool) -> SavedRow:
    name = " + ".join(path.name for path in row.paths)
    if row.error:
        return SavedRow(name, [], {}, error=sendable(row.error, row.error.sources, mask).reason)
    outcomes = {}
    for check in filter(row.cells.__contains__, checks):
        with suppress(InputError):  # what has been deleted since is not sent on
            outcomes[check] = workspace.history.load(row.cells[check].id)
    sources = [document.id for document in row.documents]
    notices = workspace.history.changed_sources(next(iter(outcomes.values()))) if outcomes else []
    cells = {check: saved_run(workspace, outcome, mask, []) for check, outcome in outcomes.items()}
    name += f" ({sources[0].sha256[:8]})" if namesake else ""  # its folder can no longer tell it apart
    return SavedRow(name, _named(sources), cells, row.deadline, row.flags, notices, skipped=row.skipped)


def _named(sources: list[SourceId]) -> list[SourceId]:
    return [source.but(path=PurePath(source.path).name) for source in sources]


def _without_folders(text: str, sources: list[SourceId]) -> str:
    for source in sources:
        if source.path in text:
            text = text.replace(source.path, PurePath(source.path).name)
    return text
