"""What became of each alert, so that repeats and caps hold across restarts."""

from typing import NamedTuple

from .database import Database


class AlertRow(NamedTuple):
    payload: str  # identifies the file, as it stood, and the alert's place in it
    name: str
    fingerprint: str
    starts_at: str | None
    handled_at: str
    skipped: str | None
    run_id: str | None


class AlertLog:
    def __init__(self, database: Database, project: str) -> None:
        self._db = database
        self._project = project

    def rows(self) -> list[AlertRow]:
        sql = f"SELECT {', '.join(AlertRow._fields)} FROM alerts WHERE project = ? ORDER BY number"
        return [AlertRow(*row) for row in self._db.rows(sql, self._project)]

    def add(self, row: AlertRow) -> None:
        with self._db.transaction():
            self._db.insert("projects", "IGNORE", name=self._project)
            self._db.insert("alerts", project=self._project, **row._asdict())
