"""A playbook over many contracts. Each result is saved as it is made, so a review that is stopped resumes."""

import hashlib
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from verify_tui.contracts.case import Case
from verify_tui.contracts.plans import Ask, drafters_for
from verify_tui.contracts.plans.parts import of_each
from verify_tui.contracts.plans.term import depends_on_today
from verify_tui.contracts.playbooks import Playbook, PlaybookCheck
from verify_tui.contracts.playbooks.precedents import Precedents
from verify_tui.contracts.source import amendments
from verify_tui.contracts.source.contract import Contract
from verify_tui.contracts.source.kinds import is_of_another_kind
from verify_tui.contracts.verify import ContractGrounds
from verify_tui.schema import Cancelled, Document, InputError, Outcome, Progress, Question, Refusal, SourceId

from .gathering import Gathered
from .run import Run, cleaned, new_question, perform, question_of
from .walk import Entry, PathLike, walk

if TYPE_CHECKING:
    from .workspace import Workspace

_VERSION = version("verify-tui")


@dataclass(eq=False)
class Row:
    """An agreement with its amendments, or a file that could not be read."""

    paths: list[Path]
    documents: list[Document] = field(default_factory=list)
    error: Refusal | None = None
    flags: list[str] = field(default_factory=list)
    deadline: date | None = None  # the next last day for giving notice
    cells: dict[str, Outcome] = field(default_factory=dict)  # by check id
    skipped: set[str] = field(default_factory=set)  # the checks that are for other kinds of contract

    @property
    def name(self) -> str:
        return self.paths[0].name + (f" +{len(self.paths) - 1}" if len(self.paths) > 1 else "")


@dataclass(frozen=True)
class Cell:
    row: Row
    outcome: Outcome
    reused: bool  # it was saved by an earlier review


class Review:
    """Iterate over it to do the work. `rows` is filled once the files are read, and each row's cells after that."""

    mode = "review"

    def __init__(self, workspace: "Workspace", playbook: Playbook, paths: Sequence[PathLike | Entry]) -> None:
        self.playbook = playbook
        self.rows: list[Row] = []
        self._workspace = workspace
        self.notes: list[str] = []  # the files that are no contracts, and so have no row
        self._given = [paths] if isinstance(paths, str | Path) else paths
        self._files = walk(self._given)
        self._seconds: list[float] = []
        self._typed: set[str] = set()  # columns that are plain claims, with no findings that pass

    @property
    def total(self) -> int:
        return sum(check.id not in row.skipped for row in self.rows if not row.error for check in self.playbook.checks)

    @property
    def done(self) -> int:
        ids = {check.id for check in self.playbook.checks}
        return sum(len(ids & row.cells.keys()) for row in self.rows)

    @property
    def seconds_left(self) -> float | None:
        recent = self._seconds[-300:]
        return (self.total - self.done) * sum(recent) / len(recent) if recent else None

    def outcomes(self) -> list[Outcome]:
        """Finish the review, and return every result in the order of the grid."""
        for _ in self:
            pass
        return self.outcomes_so_far()

    def outcomes_so_far(self) -> list[Outcome]:
        ids = [check.id for check in self.playbook.checks]
        return [one for row in self.rows for one in ([row.error] if row.error else map(row.cells.get, ids)) if one]

    def add_question(self, question: str) -> PlaybookCheck:
        """Add a column. Iterate again to fill it."""
        number = 1 + sum(check.id.startswith("question-") for check in self.playbook.checks)
        check = PlaybookCheck(id=f"question-{number}", statement=of_each(cleaned(question, limit=500)))
        self.playbook = self.playbook.but(checks=[*self.playbook.checks, check])
        self._typed.add(check.id)
        return check

    def start_over(self) -> None:
        """Make the next iteration look again at every cell, after regrouping or new rulings. Ruled cells are kept."""
        self.rows = []

    def __iter__(self) -> Iterator[Progress | Cell]:
        workspace = self._workspace
        workspace.cancelled.clear()
        workspace.models.preload()
        if not self.rows:
            yield from self._read()
            yield from (Cell(row, row.error, reused=False) for row in self.rows if row.error)
        precedents = Precedents(workspace.history.rulings)
        for row in self.rows:
            if waiting := self._waiting(row):
                case = replace(workspace.case(row.documents), precedents=precedents)
                case.groups = [list(case.contracts)]
                self._annotate(row, case)
                yield from self._fill(row, case, waiting)

    def _waiting(self, row: Row) -> list[PlaybookCheck]:
        return [check for check in self.playbook.checks if check.id not in {*row.cells, *row.skipped} and not row.error]

    def _fill(self, row: Row, case: Case, waiting: Sequence[PlaybookCheck]) -> Iterator[Progress | Cell]:
        row.skipped |= {
            one.id for one in waiting if one.applies_to and is_of_another_kind(case.contracts[0], one.applies_to)
        }
        for check in (one for one in waiting if one.id not in row.skipped):
            cell = self._cell(row, case.afresh(), check)
            row.cells[check.id] = cell.outcome
            yield cell

    def _read(self) -> Iterator[Progress]:
        workspace = self._workspace
        gathered, refused = Gathered(), {}
        for number, entry in enumerate(self._files, 1):
            if workspace.cancelled.is_set():
                raise Cancelled
            yield Progress(message=f"Reading {number} of {len(self._files)}: {entry.path.name}")
            try:
                gathered.add(entry, self._document, exports=False)
            except InputError as error:
                refused[entry.path] = str(error)
        refused |= {file.path: file.reason for file in gathered.unread if file.contract}
        if not refused:
            gathered.require(gathered.sources, self._given[0], "contract")
        self.notes = gathered.beside_contracts()
        groups = self._group([Contract(source) for source in gathered.sources if isinstance(source, Document)])
        rows = [Row([Path(c.document.path) for c in group], [c.document for c in group]) for group in groups]
        rows += [self._refused(path, reason) for path, reason in refused.items()]
        order = {entry.path: number for number, entry in enumerate(self._files)}
        self.rows = sorted(rows, key=lambda row: order.get(row.paths[0], 0))

    def _document(self, path: Path) -> Document:
        source = self._workspace.sources.open(path)
        if not isinstance(source, Document):
            raise InputError(f"{path.name} is a trace export, not a contract.")
        return source

    def _refused(self, path: Path, reason: str) -> Row:
        question = new_question(self.playbook.name, [], self._workspace.project, mode="review")
        about = question.but(sources=[SourceId(path=str(path).encode(errors="replace").decode(), sha256="")])
        return Row([path], error=Refusal(**dict(about), reason=reason, bad_input=True))

    def _group(self, contracts: list[Contract]) -> list[list[Contract]]:
        """As the contracts themselves say, except where the analyst has said otherwise."""
        placed = self._workspace.projects.groupings(self._workspace.project)
        groups = amendments.group([c for c in contracts if c.document.path not in placed])
        for contract in sorted(
            (c for c in contracts if c.document.path in placed),
            key=lambda c: placed[c.document.path] != c.document.path,
        ):
            home = next((g for g in groups if any(c.document.path == placed[contract.document.path] for c in g)), None)
            if home:
                home.append(contract)
            else:
                groups.append([contract])
        return groups

    def _annotate(self, row: Row, case: Case) -> None:
        agreement = case.contracts[0]
        row.flags = [
            *(["none of our names"] if case.our_names and not (case.ours(agreement) or self._side(case)) else []),
            *(["amends a missing agreement"] if amendments.is_amendment(agreement) else []),
            *(["unread pages"] if any(document.unread_pages for document in row.documents) else []),
        ]
        deadline = case.term.next_deadline(case.as_of, case.ours(agreement))
        row.deadline = deadline.result.dates[0][0] if deadline else None

    def _side(self, case: Case) -> str | None:
        ours = case.ours(case.contracts[0])
        return self.playbook.side_of([*case.our_names, *(ours.labels if ours else ())])

    def _cell(self, row: Row, case: Case, check: PlaybookCheck) -> Cell:
        workspace, started = self._workspace, time.perf_counter()
        passing = None if check.id in self._typed else check.passing(self._side(case))
        job = workspace.contract_job(
            check.text,
            case,
            drafters_for(case, Ask(check.text, check)),
            ContractGrounds(case, check.text),
            mode=self.mode,
            check=check.id,
            passing=passing,
            severity=check.severity,
            guidance=check.guidance,
            position=None if check.id in self._typed else check.stance(),
        )
        question = question_of(job, workspace.project)
        sources = [(document.path, document.text_id) for document in row.documents]
        inputs = digest(sources, _as_saved(check), passing, case.our_names, depends_on_today(check.text) and case.as_of)
        learned = digest(case.precedents.fingerprint(case.key_of(check.text)), question.models, _VERSION)
        if earlier := workspace.runs.done_before(workspace.project, inputs, learned):
            return Cell(row, earlier, reused=True)
        outcome = Run(perform(job, question, workspace)).result()
        # Until a run cites a text, any removal drops it. After that, only its own does, which ends the review.
        self._save([] if row.cells else row.documents, question, outcome, inputs, learned)
        self._seconds.append(time.perf_counter() - started)
        return Cell(row, outcome, reused=False)

    def _save(self, texts: Sequence[Document], question: Question, outcome: Outcome, work: str, learned: str) -> None:
        workspace = self._workspace
        with workspace.database.transaction():
            for document in texts:
                workspace.sources.keep(document)
            workspace.runs.supersede(workspace.project, work)
            workspace.runs.start(question, work, learned)
            workspace.runs.finish(outcome)


def _as_saved(check: PlaybookCheck) -> str:
    """A ruled result is found again by this, so a field that is not used must leave it as it was in format 1."""
    unused = {name for name in ("title", "accept", "position", "fallback", "applies_to") if not getattr(check, name)}
    return check.model_dump_json(exclude=unused)


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]
