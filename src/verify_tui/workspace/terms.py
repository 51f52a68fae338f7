"""A sheet of terms for each contract. Key terms are saved as they are found, and other lines once they are opened."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any

from verify_tui import presentation as say
from verify_tui.chain import Plan, PlannedDrafter
from verify_tui.contracts import terms as package
from verify_tui.contracts.case import Case
from verify_tui.contracts.playbooks import PlaybookCheck, load_playbook
from verify_tui.contracts.source.parties import our_party
from verify_tui.contracts.source.term import Fact, day_of
from verify_tui.contracts.terms import dates, provisions
from verify_tui.contracts.values.quantities import find_quantities
from verify_tui.contracts.verify import ContractGrounds
from verify_tui.schema import Evidence, InputError, Outcome, Progress, Question, Report

from .review import Cell, Review, Row, digest
from .run import Run, perform, question_of
from .walk import Entry, PathLike

if TYPE_CHECKING:
    from .workspace import Workspace

KEY_TERMS, DATES, DEADLINES = "Key terms", "Dates", "Deadlines that run from an event"
_PROVISIONS_AT_ONCE = 10


@dataclass(eq=False)
class Line:
    id: str
    section: str  # one of the three above, or a kind of provision
    title: str
    outcome: Outcome
    content: str = ""  # a provision's sentence
    parties: tuple[str, ...] = ()
    work: str = ""  # what it is saved under, if it has not been yet

    @property
    def source(self) -> Evidence | None:
        quotes = (piece for piece in getattr(self.outcome, "evidence", ()) if piece.type == "doc")
        return next(quotes, None) if getattr(self.outcome, "finding", "") != "not_addressed" else None

    @property
    def place(self) -> str:
        right = getattr(self.outcome, "correction", None)
        location = right.place if right else self.source.location if self.source else ""
        return say.place_in(location, self.outcome)

    @property
    def value(self) -> str:
        """As it stands, after any correction."""
        if not isinstance(self.outcome, Report):
            return "Not read"
        report = say.as_corrected(self.outcome)
        if say.result_of(report).kind == "rejected":
            return "Rejected"
        if report.finding == "not_addressed":
            return "None found"
        if report.verdict == "uncertain" and not self.content:
            return f"Uncertain; perhaps {report.answer}" if report.answer else "Uncertain"
        if report.correction:
            return report.answer or say.spoken(report.finding).capitalize()
        is_a_value = report.asks == "value" and not self.content
        quote = f"“{say.one_line(self.source.deciding)}”" if self.source else ""
        return self.content or (report.answer or "" if is_a_value else " ".join(filter(None, [report.answer, quote])))

    @property
    def confidence(self) -> str | None:
        """None once the model's result no longer stands."""
        return None if say.is_disputed(self.outcome) else getattr(self.outcome, "confidence", None)

    @property
    def mark(self) -> str:
        return say.LEVEL_MARKS.get(self.confidence or "", " ✎ " if say.is_disputed(self.outcome) else " ⊘ ")

    @property
    def text(self) -> str:
        named = (self.value, self.title) if self.section == DATES else (self.title, self.value)
        return (self.value if self.content else ": ".join(named)) + f" ({self.place})" * bool(self.place)

    @property
    def day(self) -> date | None:
        found = find_quantities(self.value) if self.section != DEADLINES or say.is_disputed(self.outcome) else ()
        return day_of(found[0]) if found else None

    def as_json(self) -> dict[str, Any]:
        about: dict[str, Any] = {"id": self.id, "ref": self.source and self.source.ref, "place": self.place}
        about |= {"confidence": self.confidence, "review_state": getattr(self.outcome, "review_state", None)}
        about["run"] = None if self.work else self.outcome.id
        if self.content:
            correction = self.value if say.is_disputed(self.outcome) else None
            return {
                "parties": list(self.parties),
                "kind": self.section,
                "content": self.content,
                "correction": correction,
            } | about
        steps = self.outcome.reasoning_steps if self.confidence else []
        about["words"] = say.one_line(self.source.deciding) if self.source else ""
        about["assumptions"] = [text for step in steps for text in step.open_assumptions]
        day = {"date": self.day and self.day.isoformat()} if self.section != KEY_TERMS else {}
        return {"title": self.title, "value": self.value} | day | about


@dataclass(eq=False)
class Sheet:
    row: Row
    lines: list[Line] = field(default_factory=list)
    is_whole: bool = False
    ours: str = ""  # what the contract calls us

    def section(self, *names: str) -> list[Line]:
        return [line for line in self.lines if line.section in names]

    def sections(self) -> dict[str, list[Line]]:
        """By heading. The provisions come party by party, ours first, and one on both sides stands under each."""
        found = {name: self.section(name) for name in (KEY_TERMS, DATES, DEADLINES)}
        parties = dict.fromkeys([self.ours, *(party for line in self.lines for party in line.parties)])
        for party, (kind, heading) in product(parties, provisions.KINDS.items()):
            found[f"{party}: {heading.lower()}"] = [line for line in self.section(kind) if party in line.parties]
        return {heading: lines for heading, lines in found.items() if lines}

    def as_json(self) -> dict[str, Any]:
        if self.row.error:
            return self.row.error.model_dump(mode="json")
        parts = {"key_terms": [KEY_TERMS], "dates": [DATES, DEADLINES], "provisions": list(provisions.KINDS)}
        about = {"ok": True, "sources": [one.id.model_dump() for one in self.row.documents], "flags": self.row.flags}
        lines = {name: [line.as_json() for line in self.section(*own)] for name, own in parts.items()}
        return about | lines | {"limitations": self.limitations}

    @property
    def limitations(self) -> list[str]:
        """Those of the contract as a whole, which a line made by code alone has too."""
        plain = self.section(DATES, DEADLINES, *provisions.KINDS) or self.lines
        return next((line.outcome.limitations for line in plain if isinstance(line.outcome, Report)), [])


class Terms(Review):
    """Iterate over it to do the work, or call `sheets()`."""

    mode = "terms"

    def __init__(self, workspace: "Workspace", paths: Sequence[PathLike | Entry]) -> None:
        super().__init__(workspace, load_playbook(str(Path(package.__file__).with_name("key_terms.yaml"))), paths)
        self._typed = {check.id for check in self.playbook.checks}
        self._sheets: dict[Row, Sheet] = {}

    def sheet_of(self, row: Row) -> Sheet:
        return self._sheets.setdefault(row, Sheet(row))

    def sheets_so_far(self) -> list[Sheet]:
        return list(map(self.sheet_of, self.rows))

    def sheets(self) -> list[Sheet]:
        self.outcomes()
        return self.sheets_so_far()

    def open(self, line: Line | str) -> Outcome:
        """A line's chain, saved so that it can be ruled on. The line may be given by its id."""
        wanted = (one for sheet in self.sheets_so_far() for one in sheet.lines if line in (one, one.id))
        if not (found := next(wanted, None)):
            raise InputError(f"There is no line {line}.")
        if found.work:
            fields = {name: getattr(found.outcome, name) for name in Question.model_fields}
            row = next(sheet.row for sheet in self.sheets_so_far() if found in sheet.lines)
            self._save(row.documents, Question(**fields), found.outcome, found.work, "")
            found.work = ""
        found.outcome = self._workspace.history.load(found.outcome.id)
        return found.outcome

    def reread(self, line: Line) -> None:
        """Take in a ruling on a line. The next iteration counts the dates again if it was a key term."""
        was = line.value
        self.open(line)
        for sheet in self.sheets_so_far():
            sheet.is_whole &= not (line in sheet.section(KEY_TERMS) and line.value != was)

    def _waiting(self, row: Row) -> list[PlaybookCheck]:
        return [] if row.error or self.sheet_of(row).is_whole else self.playbook.checks

    def _fill(self, row: Row, case: Case, waiting: Sequence[PlaybookCheck]) -> Iterator[Progress | Cell]:
        ours = our_party(case.contracts[0].actors, case.our_names)
        sheet = self._sheets[row] = Sheet(row, ours=ours.label if ours else "")
        for check in waiting:
            cell = self._cell(row, case.afresh(), check)
            row.cells[check.id] = cell.outcome
            sheet.lines.append(Line(check.id, KEY_TERMS, check.title, cell.outcome))
            yield cell
        diary, assumed = _as_corrected(case, row)
        for dated in dates.Diary(diary).dates():
            own = diary.afresh()
            plan = dates.plan(own, dated, assumed * bool(dated.derivation))
            line = self._line(own, f"When: {dated.title}", (dated.passage.clause.ref, dated.answer), plan)
            sheet.lines.append(replace(line, section=DATES if dated.day else DEADLINES, title=dated.title))
        for number, bound in enumerate(provisions.provisions_of(case)):
            if not number % _PROVISIONS_AT_ONCE:
                yield Progress(message=f"Reading {case.name_of(bound.passage.clause)}")
            own, labels = case.afresh(), tuple(party.label for party in bound.parties)
            claim = f"Whom does {case.name_of(bound.passage.clause)} bind or entitle?"
            line = self._line(
                own, claim, (bound.passage.clause.ref, bound.content, bound.kind), provisions.plan(own, bound)
            )
            if getattr(line.outcome, "finding", "") == "supported" or not line.work:
                sheet.lines.append(
                    replace(line, section=bound.kind, title=" and ".join(labels), content=bound.content, parties=labels)
                )
        sheet.is_whole = True
        yield Progress(message="")

    def _line(self, case: Case, claim: str, identity: tuple[str, ...], plan: Plan) -> Line:
        workspace, work = self._workspace, digest(claim, identity)
        if saved := workspace.runs.done_before(workspace.project, work, ""):
            return Line(work[:8], "", "", saved)
        job = workspace.contract_job(claim, case, [PlannedDrafter(claim, plan)], ContractGrounds(case), mode="terms")
        outcome = Run(perform(job, question_of(job, workspace.project), workspace)).result()
        return Line(work[:8], "", "", outcome, work=work)


def _as_corrected(case: Case, row: Row) -> tuple[Case, list[str]]:
    """The dates are counted from the analyst's values, where there are any."""
    own, assumed = case.afresh(), []
    for name, kind in (("start", "date"), ("end", "date"), ("renewal", "period"), ("notice", "period")):
        report = row.cells[name]
        if not (isinstance(report, Report) and say.is_disputed(report)):
            continue
        figures = [one for one in find_quantities(say.as_corrected(report).answer or "") if one.kind == kind]
        clause = (case.cited(report.evidence) or case.clauses)[0]
        fact = Fact(figures[0], clause) if figures and report.correction else None
        others: dict[str, Any] = {
            "start": {"effective": fact, "made": None},
            "end": {"length": None, "either_end": None, "extensions": ()},
            "notice": {"notices": ()},
        }
        own.term = replace(own.term, **{name: fact, **others.get(name, {})})
        assumed += [f"The analyst's correction to {fact.quantity} is right."] if fact else []
    return own, assumed
