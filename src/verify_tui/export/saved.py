"""What an export is made from: results as they stand now, with folders and secrets taken out."""

from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from itertools import pairwise
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from verify_tui.schema import AssumptionMark, Document, InputError, LogRecord, Outcome, Report, Ruling, SourceId
from verify_tui.schema.base import Record

from .masking import masked, rewritten, secrets_in

if TYPE_CHECKING:
    from verify_tui.workspace import Workspace
    from verify_tui.workspace.review import Review, Row

_R = TypeVar("_R", bound=Record)
Stretch = tuple[str, list[int]]  # of an audited text, with the numbers of the sentences that it is


_BARS = 22


class Bar(NamedTuple):
    depth: int
    name: str
    start_ns: int  # from the start of its trace
    length_ns: int
    failed: bool
    is_cited: bool


@dataclass(frozen=True)
class SavedRun:
    outcome: Outcome
    trail: list[Ruling | AssumptionMark] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)  # about sources that have changed since
    places: dict[str, str] = field(default_factory=dict)  # the page and clause of each ref that a ruling names
    texts: list[list[Stretch]] = field(default_factory=list)  # each audited text
    waterfall: tuple[str, list[Bar]] | None = None  # the first suspect's trace, and its id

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
    rulings = [sendable(entry, outcome.sources, mask, hidden) for entry in trail]
    return SavedRun(named, rulings, notices, places, texts, _waterfall(workspace, outcome, mask))


def _waterfall(workspace: "Workspace", outcome: Outcome, mask: bool) -> tuple[str, list[Bar]] | None:
    """The way to the span that shows the fault, and the longest other spans."""
    if not (isinstance(outcome, Report) and outcome.suspects):
        return None
    from verify_tui.incidents.reviews.layout import TraceBook
    from verify_tui.incidents.rules.meanings import has_failed

    book, (_, _, cited, *_) = TraceBook("", *workspace.history.telemetry(outcome)), outcome.suspects[0].ref.split(":")
    trace = book.lay_out(book.trace_of(outcome.suspects[0].ref))
    rows = [(depth, item) for depth, item in trace.rows if not isinstance(item, LogRecord)]
    parents, way = {span.span_id: span.parent_id for _, span in rows}, [cited]
    while (above := parents.get(way[-1])) and above not in way:
        way.append(above)
    kept = sorted(rows, key=lambda row: (row[1].span_id not in way[:_BARS], -row[1].duration_ns))[:_BARS]
    shown = {id(span) for _, span in kept}
    bars = [
        Bar(depth, masked(name) if mask else name, start, span.duration_ns, has_failed(span), span.span_id == cited)
        for depth, span in rows
        if id(span) in shown
        for name, start in [(f"{span.service} {span.name}"[:160], max(span.start_ns - trace.start_ns, 0))]
    ]
    return (trace.id, bars) if bars and trace.start_ns else None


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
