"""Saved runs, and what the analyst decides about them."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any

from verify_tui.chain import sentence_report, with_marks
from verify_tui.schema import (
    AssumptionMark,
    Document,
    Finding,
    InputError,
    Outcome,
    Part,
    Precedent,
    Question,
    Report,
    ReviewState,
    Ruling,
    Span,
)
from verify_tui.schema.rulings import statement_key
from verify_tui.store import Dashboard, Rulings, RunFilter, RunSummary, Texts, dashboard

from .run import cleaned, now

if TYPE_CHECKING:
    from verify_tui.schema import LogRecord

    from .workspace import Workspace

_PRECEDENTS_FORMAT = 1
_QUOTED = 1_500  # characters of the clause that a correction names


class History:
    def __init__(self, workspace: "Workspace") -> None:
        self._workspace = workspace
        self._runs = workspace.runs
        self._texts = Texts(workspace.database)

    @property
    def rulings(self) -> Rulings:
        return Rulings(self._workspace.database, self._workspace.project)

    def find(self, limit: int = 100, offset: int = 0, all_projects: bool = False, **wanted: Any) -> list[RunSummary]:
        """Newest first. Filter by `words`, `source`, `verdict` and `state`."""
        return self._runs.find(RunFilter(None if all_projects else self._workspace.project, **wanted), limit, offset)

    def queue(self, limit: int = 100, state: ReviewState = "pending", **wanted: Any) -> list[RunSummary]:
        """The least certain and most severe come first."""
        return self.find(limit, state=state, order="urgent", **wanted)

    def dashboard(self, all_projects: bool = False) -> Dashboard:
        return dashboard(self._workspace.database, None if all_projects else self._workspace.project)

    def load(self, run_id: str, original: bool = False) -> Outcome:
        """The start of an id is enough. `original` gives the report as it was before any assumption was marked."""
        return self._runs.load(self._runs.resolve(run_id), original)

    def trail(self, run_id: str) -> list[Ruling | AssumptionMark]:
        """Every ruling and mark, oldest first."""
        run_id = self._runs.resolve(run_id)
        entries: list[Ruling | AssumptionMark] = [*self.rulings.marks(run_id), *self.rulings.trail(run_id)]
        return sorted(entries, key=lambda entry: entry.when)

    def documents(self, outcome: Question) -> list[Document]:
        """The text that the run read, whatever has become of the files."""
        return [self._texts.load(s.text_id, s.path, s.sha256) for s in outcome.sources if s.text_id]

    def audited(self, outcome: Question) -> list[Document]:
        """The texts that it checked sentence by sentence."""
        return [one for one in self.documents(outcome) if one.text_id in outcome.texts] if outcome.texts else []

    def telemetry(self, outcome: Outcome) -> tuple[list[Span], list["LogRecord"]]:
        """The spans and logs that the run cited, with their context."""
        from verify_tui.telemetry import load_logs, load_spans

        spans, logs = self._runs.telemetry(outcome.id)
        return load_spans(spans) if spans else [], load_logs(logs) if logs else []

    def changed_sources(self, outcome: Outcome) -> list[str]:
        """A sentence for each file that is no longer what the run read."""
        notices = []
        for source in outcome.sources:
            path = Path(source.path)
            if path.is_absolute() and not path.is_file():
                notices.append(f"{path.name} has moved or been deleted since this run, which shows what it read then.")
            elif path.is_absolute() and checksum_of(path) != source.sha256:
                notices.append(f"{path.name} has changed since this run, which shows what it read then.")
        return notices

    def mark(self, run_id: str, step: int, assumption: int | str, verified: bool, note: str = "") -> Report:
        """Verify or refute an assumption, given by its text or its position from 1, and recompute the report."""
        with self._workspace.database.transaction():
            report = self._report(run_id, original=True)
            stated = next((one.assumptions for one in report.reasoning_steps if one.number == step), [])
            text = assumption if isinstance(assumption, str) else "".join(stated[max(assumption - 1, 0) : assumption])
            if text not in stated:
                raise InputError(f"Step {step} of run {report.id} has no assumption {assumption}.")
            if report.review_state == "adopted":
                raise InputError(f"Run {report.id} is adopted. Overturn it before changing what it rests on.")
            if any(step in part.steps and part.review_state == "adopted" for part in report.parts):
                raise InputError("That sentence is adopted. Overturn it before changing what it rests on.")
            who = self._workspace.settings.who
            mark = AssumptionMark(step=step, assumption=text, verified=verified, note=note, who=who, when=now())
            self.rulings.add_mark(report.id, mark)
            report = with_marks(report, self.rulings.marks(report.id))
            self._runs.recompute(report)
        return report

    def rule(
        self,
        run_id: str,
        state: ReviewState,
        reason: str = "",
        finding: Finding | None = None,
        ref: str | None = None,
        sentence: int | None = None,
        answer: str | None = None,
    ) -> Report:
        """A rejection may give the right finding and answer, and the right clause by its ref or its number.

        With `sentence`, the ruling is on that one sentence of an audited text.
        """
        if state in ("rejected", "overturned") and not reason.strip():
            raise InputError("Give a reason. It is kept with the ruling.")
        if state != "rejected" and (finding or ref or answer):
            raise InputError("Only a rejection takes a finding, an answer or a clause.")
        answer = cleaned(answer) if answer and answer.strip() else None
        with self._workspace.database.transaction():
            report = self._report(run_id)
            if sentence is not None and not (report.texts and 1 <= sentence <= len(report.parts)):
                raise InputError(f"Run {report.id} has no sentence {sentence}.")
            documents = [one for one in self.documents(report) if not sentence or one.text_id not in report.texts]
            ref = ref and self._ref_of(ref, documents)
            who = self._workspace.settings.who
            finding = finding or (_finding_with(answer, report) if answer else None)
            ruling = Ruling(
                state=state,
                reason=reason.strip(),
                finding=finding,
                ref=ref,
                answer=answer,
                sentence=sentence,
                who=who,
                when=now(),
            ).but(**_cited(ref, documents))
            ruled = _taught_by(report, report.parts[sentence - 1]) if sentence else report
            precedent = _precedent(ruled, ruling, documents) if ruled else None
            Rulings(self._workspace.database, report.project).add(report.id, ruling, precedent)
            return self._report(report.id)

    def enqueue(self, run_id: str) -> Report:
        """Send a typed question to the review queue, which otherwise holds only the results of a piece of work."""
        report = self._report(run_id)
        self._runs.enqueue(report.id)
        return report

    def adopt_all(self, run_ids: Sequence[str]) -> list[Report]:
        """Adopt those of these runs that are waiting for a ruling."""
        with self._workspace.database.transaction():
            outcomes = [self.load(run_id) for run_id in run_ids]
            waiting = [
                one for one in outcomes if isinstance(one, Report) and one.review_state in ("pending", "doubtful")
            ]
            return [self.rule(report.id, "adopted") for report in waiting]

    def export_precedents(self) -> str:
        """As JSON. It holds the whole text of each ruled contract, as a check learns from every clause."""
        precedents = self.rulings.precedents()
        texts = {p.text_id: self._texts.fields(p.text_id) for p in precedents if p.text_id}
        exported = {"format": _PRECEDENTS_FORMAT, "precedents": [p.model_dump() for p in precedents], "texts": texts}
        return json.dumps(exported, ensure_ascii=False)

    def import_precedents(self, path: Path) -> int:
        try:
            exported = json.loads(path.read_bytes())
            if exported["format"] > _PRECEDENTS_FORMAT:
                raise InputError(f"{path} was written by a newer verify-tui.")
            documents = {text_id: Texts.from_fields(fields) for text_id, fields in exported["texts"].items()}
            precedents = [Precedent.model_validate(fields) for fields in exported["precedents"]]
            for precedent in precedents:
                document = documents[precedent.text_id] if precedent.text_id else None
                spans = [*precedent.spans, *((p.start, p.end) for p in document.passages)] if document else []
                if document and (
                    document.text_id != precedent.text_id
                    or not spans
                    or not all(document.locate(document.ref(*s)) for s in spans)
                ):
                    raise ValueError(precedent.run_id)
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}.") from None
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            raise InputError(f"{path} is damaged, or was not written by `verify-tui precedents export`.") from None
        with self._workspace.database.transaction():
            for document in documents.values():
                self._texts.save(document)
            # A run of this very project keeps the ruling that it has now.
            new = [p for p in precedents if not self._runs.find(RunFilter(self._workspace.project, p.run_id), 1)]
            for precedent in new:
                self.rulings.add_precedent(precedent)
        return len(new)

    def _report(self, run_id: str, original: bool = False) -> Report:
        outcome = self.load(run_id, original)
        if not isinstance(outcome, Report):
            raise InputError(f"Run {outcome.id} has no verdict to rule on.")
        return outcome

    @staticmethod
    def _ref_of(clause: str, documents: Sequence[Document]) -> str:
        from verify_tui.documents import Outline

        for document in documents:
            if document.locate(clause):
                return clause
            if passages := Outline(document).clause(clause):
                return document.ref(passages[0].start, passages[-1].end)
        raise InputError(f"The run's sources have no clause {clause}.")


def checksum_of(path: Path) -> str | None:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None


def _cited(ref: str | None, documents: Sequence[Document]) -> dict[str, str]:
    for document in documents:
        if ref and (span := document.locate(ref)):
            label = document.passage_at(span[0]).label
            place = f"{document.name}, page {document.page_at(span[0])}" + (label and f", clause {label}")
            return {"place": place, "quote": document.text[slice(*span)][:_QUOTED]}
    return {}


def _finding_with(answer: str, report: Report) -> Finding:
    """What follows from the right answer."""
    from verify_tui.contracts.playbooks.acceptance import meets

    if report.position and (report.position.limit or report.position.accept):
        is_met = meets(answer, report.position.limit, report.position.accept)
    elif report.asks == "value" or report.mode == "terms":
        is_met = True
    else:
        is_met = {"yes": True, "no": False}.get(answer.lower().strip("."))
    if is_met is None:
        raise InputError(f"“{answer}” does not settle the finding. Give the right finding too.")
    return "supported" if is_met else "contradicted"


def _taught_by(report: Report, part: Part) -> Report | None:
    """A ruling on a sentence teaches only if the sentence is one claim. Of several, it may be about any."""
    is_one = part.kind == "claim" and len(part.read_as) == 1
    own = sentence_report(report, part, report.reasoning_steps) if is_one else None
    return own if own and not own.parts else None


def _precedent(report: Report, ruling: Ruling, documents: Sequence[Document]) -> Precedent | None:
    if ruling.state not in ("adopted", "rejected"):
        return None
    adopted = ruling.state == "adopted"
    # Agreeing that a run was uncertain does not say what the right finding is.
    settled = report.verdict != "uncertain" or report.finding == "not_addressed"
    finding = (report.finding if settled else "undecided") if adopted else ruling.finding or "undecided"
    sentences = [part.ref for part in report.parts if part.ref and part.verdict == report.verdict]
    quotes = [piece.ref for piece in report.evidence if piece.type == "doc"]
    refs = [ruling.ref] if ruling.ref else [*sentences, *quotes][:1]
    cited = [(document, span) for ref in refs for document in documents if (span := document.locate(ref))]
    document = cited[0][0] if cited else next(iter(documents), None)
    return Precedent(
        run_id=report.id,
        sentence=ruling.sentence,
        key=statement_key(report.claim, report.party),
        claim=report.claim,
        finding=finding,
        adopted=adopted,
        reason=ruling.reason,
        source=PurePath(document.path if document else report.sources[0].path).name,
        text_id=document.text_id if document else None,
        spans=[span for _, span in cited if finding != "not_addressed"],
        quote=next((document.text[slice(*span)] for document, span in cited), ""),
    )
