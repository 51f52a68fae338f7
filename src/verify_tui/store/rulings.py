"""Rulings, marks on assumptions, and the precedents that rulings become."""

from verify_tui.schema import AssumptionMark, Document, InputError, Precedent, ReviewState, Ruling

from .database import Database
from .texts import Texts

TRANSITIONS: dict[ReviewState, tuple[ReviewState, ...]] = {
    "pending": ("adopted", "rejected", "doubtful"),
    "doubtful": ("adopted", "rejected"),
    "adopted": ("overturned",),
    "rejected": ("doubtful", "rejected"),
    "overturned": ("rejected", "doubtful"),
}


def _filed_as(run_id: str, sentence: int | None) -> str:
    return f"{run_id}/{sentence}" if sentence else run_id


class Rulings:
    """Those of one project."""

    def __init__(self, database: Database, project: str) -> None:
        self._db = database
        self._project = project

    def add(self, run_id: str, ruling: Ruling, precedent: Precedent | None) -> None:
        with self._db.transaction():
            what, state = f"Run {run_id}", self._db.value("SELECT review_state FROM runs WHERE id = ?", run_id)
            if ruling.sentence:
                what, state = (
                    f"Sentence {ruling.sentence}",
                    self.sentence_states(run_id).get(ruling.sentence, "pending"),
                )
            if ruling.state not in TRANSITIONS[state]:
                raise InputError(f"{what} is {state}, so it can only become {' or '.join(TRANSITIONS[state])}.")
            self._db.insert(
                "rulings", run_id=run_id, state=ruling.state, reason=ruling.reason, ruling=ruling.model_dump_json()
            )
            if not ruling.sentence:
                self._db.rows("UPDATE runs SET review_state = ? WHERE id = ?", ruling.state, run_id)
            ruled = _filed_as(run_id, ruling.sentence)
            self._db.rows("DELETE FROM precedents WHERE project = ? AND run_id = ?", self._project, ruled)
            if precedent:
                self.add_precedent(precedent)

    def trail(self, run_id: str) -> list[Ruling]:
        rows = self._db.rows("SELECT ruling FROM rulings WHERE run_id = ? ORDER BY number", run_id)
        return [Ruling.model_validate_json(ruling) for (ruling,) in rows]

    def last(self, run_id: str) -> Ruling:
        """Of a run that has been ruled on as a whole."""
        return [ruling for ruling in self.trail(run_id) if not ruling.sentence][-1]

    def sentence_states(self, run_id: str) -> dict[int, ReviewState]:
        return {ruling.sentence: ruling.state for ruling in self.trail(run_id) if ruling.sentence}

    def add_mark(self, run_id: str, mark: AssumptionMark) -> None:
        self._db.insert("marks", run_id=run_id, mark=mark.model_dump_json())

    def marks(self, run_id: str) -> list[AssumptionMark]:
        rows = self._db.rows("SELECT mark FROM marks WHERE run_id = ? ORDER BY number", run_id)
        return [AssumptionMark.model_validate_json(mark) for (mark,) in rows]

    def notes(self) -> tuple[list[AssumptionMark], list[str]]:
        """The marks and the rulings' reasons of the whole project that could say what something means, oldest first."""
        sql = (
            "SELECT {0} FROM {1} JOIN runs ON id = run_id WHERE project = ? "
            "AND ({0} LIKE '% means %' OR {0} LIKE '% is called %') ORDER BY {1}.number"
        )
        marks, reasons = (
            self._db.rows(sql.format(*own), self._project) for own in (("mark", "marks"), ("rulings.reason", "rulings"))
        )
        return [AssumptionMark.model_validate_json(mark) for (mark,) in marks], [reason for (reason,) in reasons]

    def add_precedent(self, precedent: Precedent) -> None:
        self._db.insert("projects", "IGNORE", name=self._project)
        self._db.insert(
            "precedents",
            "REPLACE",
            project=self._project,
            run_id=_filed_as(precedent.run_id, precedent.sentence),
            key=precedent.key,
            text_id=precedent.text_id,
            precedent=precedent.model_dump_json(),
        )

    def precedents(self, key: str | None = None) -> list[Precedent]:
        rows = self._db.rows(
            "SELECT precedent FROM precedents WHERE project = ?1 AND (?2 IS NULL OR key = ?2) ORDER BY number",
            *(self._project, key),
        )
        return [Precedent.model_validate_json(precedent) for (precedent,) in rows]

    def document(self, text_id: str) -> Document:
        return Texts(self._db).load(text_id)

    def word_model(self, key: str, fingerprint: str) -> bytes | None:
        sql = "SELECT model FROM word_models WHERE project = ? AND key = ? AND fingerprint = ?"
        model: bytes | None = self._db.value(sql, self._project, key, fingerprint)
        return model

    def save_word_model(self, key: str, fingerprint: str, model: bytes) -> None:
        self._db.insert("word_models", "REPLACE", project=self._project, key=key, fingerprint=fingerprint, model=model)
