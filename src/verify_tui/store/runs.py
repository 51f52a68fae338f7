"""Saved runs: their steps as they are made, their reports, and the search over them."""

import json
from dataclasses import dataclass
from pathlib import PurePath
from typing import Literal, NamedTuple

from verify_tui.schema import InputError, Outcome, Question, Refusal, Report, Step, StoreError

from .database import REMOVED, Database
from .rulings import Rulings

_SEVERITY = {"high": 1.0, "medium": 0.6, "low": 0.3}
INTERRUPTED = "The run has not finished: it was stopped, or is still going. Run it again."


class Ending(NamedTuple):
    """The fields of a report that its result is worded from. An older run may have only its verdict."""

    verdict: str
    asks: str
    finding: str
    answer: str | None
    passing: str | None  # joined with spaces


class RunSummary(NamedTuple):
    id: str
    project: str
    created: str
    claim: str
    check: str | None
    source: str
    verdict: str  # or "refused", or "unfinished"
    confidence: str | None
    review_state: str | None
    ending: Ending


@dataclass(frozen=True)
class RunFilter:
    project: str | None = None  # None means every project
    words: str = ""
    source: str = ""
    verdict: str | None = None
    state: str | None = None
    order: Literal["newest", "urgent"] = "newest"


class Runs:
    def __init__(self, database: Database) -> None:
        self._db = database

    def start(self, question: Question, work: str | None = None, learned: str | None = None) -> None:
        """`work` identifies the inputs, and `learned` the precedents, so that a review can skip what it has done."""
        source = ", ".join(PurePath(source.path).name for source in question.sources)
        with self._db.transaction():
            self._db.insert("projects", "IGNORE", name=question.project)
            self._db.insert(
                "runs",
                id=question.id,
                project=question.project,
                created=question.created,
                mode=question.mode,
                claim=question.claim,
                check_id=question.check,
                source=source,
                verdict="unfinished",
                words=f"{question.id} {question.claim} {question.check or ''} {source}".casefold(),
                work=work,
                learned=learned,
                queued=question.mode not in ("check", "terms")
                and not (question.mode == "review" and question.passing is None),
            )
            self._db.insert("reports", run_id=question.id, question=question.model_dump_json())
            for cited in question.sources:
                self._db.insert("run_sources", run_id=question.id, path=cited.path, text_id=cited.text_id)

    def enqueue(self, run_id: str) -> None:
        self._db.rows("UPDATE runs SET queued = 1 WHERE id = ?", run_id)

    def add_step(self, run_id: str, step: Step) -> None:
        self._db.insert("steps", run_id=run_id, number=step.number, step=step.model_dump_json())

    def finish(self, outcome: Outcome, spans: bytes | None = None, logs: bytes | None = None) -> None:
        usage = outcome.usage
        with self._db.transaction():
            if not self._db.change(
                "UPDATE reports SET original = ?, spans = ?, logs = ? WHERE run_id = ?",
                *(outcome.model_dump_json(), spans, logs, outcome.id),
            ):
                raise StoreError(REMOVED)
            self._db.rows("DELETE FROM steps WHERE run_id = ?", outcome.id)  # the report holds them now
            self._db.rows(
                "UPDATE runs SET verdict = 'refused', review_state = ?, words = words || ' ' || ?, "
                "model_calls = ?, tokens = ?, seconds = ? WHERE id = ?",
                "pending" if outcome.ok else None,
                (outcome.conclusion if isinstance(outcome, Report) else outcome.reason).casefold(),
                *(usage.model_calls, usage.prompt_tokens + usage.output_tokens, usage.seconds, outcome.id),
            )
            if isinstance(outcome, Report):
                self._index(outcome)

    def recompute(self, report: Report) -> None:
        """Keep a report as it stands after an assumption was marked. The original stays as it was."""
        with self._db.transaction():
            self._db.rows("UPDATE reports SET recomputed = ? WHERE run_id = ?", report.model_dump_json(), report.id)
            self._index(report)

    def _index(self, report: Report) -> None:
        doubt = {"low": 2, "medium": 1, "high": 0}[report.confidence] + 1 - report.chain_confidence
        urgency = doubt + _SEVERITY[report.severity or "medium"] * (1 if report.verdict == "pass" else 1.5)
        passing = None if report.passing is None else " ".join(report.passing)
        self._db.rows(
            "UPDATE runs SET verdict = ?, asks = ?, finding = ?, answer = ?, passing = ?, confidence = ?, urgency = ? "
            "WHERE id = ?",
            *(
                report.verdict,
                report.asks,
                report.finding,
                report.answer,
                passing,
                report.confidence,
                urgency,
                report.id,
            ),
        )

    def resolve(self, start: str) -> str:
        """The id that begins so."""
        found = self._db.rows("SELECT id FROM runs WHERE id >= ?1 AND id < ?1 || '~' LIMIT 2", start.strip().lower())
        if len(found) != 1 or not start.strip():
            raise InputError(f"{'Several runs have' if found else 'No run has'} an id that starts with {start!r}.")
        return str(found[0][0])

    def load(self, run_id: str, original: bool = False) -> Outcome:
        rows = self._db.rows(
            "SELECT question, original, recomputed, review_state FROM reports JOIN runs ON id = run_id WHERE id = ?",
            run_id,
        )
        if not rows:
            raise InputError(f"Run {run_id} has been deleted.")
        question, first, recomputed, state = rows[0]
        if first is None:
            steps = self._db.rows("SELECT step FROM steps WHERE run_id = ? ORDER BY number", run_id)
            settled = [Step.model_validate_json(step) for (step,) in steps]
            return Refusal(**json.loads(question), reason=INTERRUPTED, reasoning_steps=settled)
        if state is None:
            return Refusal.model_validate_json(first)
        report = Report.model_validate_json(first if original else recomputed or first)
        ruled = Rulings(self._db, report.project).sentence_states(run_id) if report.texts else {}
        parts = [part.but(review_state=ruled.get(number, "pending")) for number, part in enumerate(report.parts, 1)]
        rulings = Rulings(self._db, report.project)
        correction = rulings.last(run_id).correction(report.passing) if state == "rejected" else None
        return report.but(review_state=state, parts=parts, correction=correction)

    def telemetry(self, run_id: str) -> tuple[bytes | None, bytes | None]:
        """The cited spans and logs, with their context."""
        for spans, logs in self._db.rows("SELECT spans, logs FROM reports WHERE run_id = ?", run_id):
            return spans, logs
        raise InputError(f"Run {run_id} has been deleted.")

    def done_before(self, project: str, work: str, learned: str) -> Outcome | None:
        """A run of the same work that is still current, or that someone has ruled on."""
        run_id = self._db.value(
            "SELECT id FROM runs INDEXED BY runs_by_work WHERE work = ? AND project = ? AND verdict != 'unfinished' "
            "AND (learned = ? OR review_state IN ('adopted', 'rejected', 'doubtful')) "
            "ORDER BY review_state IN ('adopted', 'rejected') DESC, number DESC LIMIT 1",
            *(work, project, learned),
        )
        return self.load(run_id) if run_id else None

    def supersede(self, project: str, work: str) -> None:
        """Drop earlier runs of this work that nobody has touched, so that the queue asks about each cell once."""
        self._db.rows(
            "DELETE FROM runs INDEXED BY runs_by_work WHERE work = ? AND project = ? "
            "AND coalesce(review_state, 'pending') = 'pending' AND id NOT IN (SELECT run_id FROM marks)",
            *(work, project),
        )

    def find(self, wanted: RunFilter, limit: int, offset: int = 0) -> list[RunSummary]:
        tests = [("instr(words, ?)", word) for word in wanted.words.casefold().split()]
        given = {"project = ?": wanted.project, "verdict = ?": wanted.verdict, "review_state = ?": wanted.state}
        given["instr(lower(source), lower(?))"] = PurePath(wanted.source).name
        tests += [(test, value) for test, value in given.items() if value]
        # The lines of a sheet of terms are many, and are listed once someone has taken them up.
        tests.append(("(queued OR review_state != 'pending' OR mode != ?)", "terms"))
        tests += [("(queued OR review_state != ?)", "pending")] * (wanted.order == "urgent")
        rows = self._db.rows(
            "SELECT id, project, created, claim, check_id, source, verdict, confidence, review_state, "
            f"{', '.join(Ending._fields)} FROM runs WHERE {' AND '.join(test for test, _ in tests) or 1} "
            f"ORDER BY {'urgency' if wanted.order == 'urgent' else 'number'} DESC LIMIT ? OFFSET ?",
            *(value for _, value in tests),
            limit,
            offset,
        )
        split = -len(Ending._fields)
        return [self._corrected(RunSummary._make((*row[:split], Ending(*row[split:])))) for row in rows]

    def _corrected(self, run: RunSummary) -> RunSummary:
        passing = None if run.ending.passing is None else run.ending.passing.split()
        if run.review_state == "rejected" and (
            right := Rulings(self._db, run.project).last(run.id).correction(passing)
        ):
            ending = run.ending._replace(verdict=right.verdict, finding=right.finding, answer=right.answer)
            return run._replace(ending=ending)
        return run
