"""Projects: their sources, and our names in them."""

import json
from collections.abc import Sequence

from .database import Database
from .removal import Removal


class Projects:
    def __init__(self, database: Database) -> None:
        self._db = database

    def names(self) -> list[str]:
        return [name for (name,) in self._db.rows("SELECT name FROM projects ORDER BY name")]

    def create(self, project: str) -> None:
        self._db.insert("projects", "IGNORE", name=project)

    def our_names(self, project: str) -> list[str]:
        return list(json.loads(self._db.value("SELECT our_names FROM projects WHERE name = ?", project) or "[]"))

    def set_our_names(self, project: str, names: Sequence[str]) -> None:
        self._db.rows(
            "INSERT INTO projects VALUES (?1, ?2) ON CONFLICT (name) DO UPDATE SET our_names = ?2",
            project,
            json.dumps(names, ensure_ascii=False),
        )

    def sources(self, project: str) -> list[str]:
        return [
            path
            for (path,) in self._db.rows("SELECT path FROM project_sources WHERE project = ? ORDER BY rowid", project)
        ]

    def add_sources(self, project: str, paths: Sequence[str]) -> None:
        with self._db.transaction():
            self.create(project)
            for path in paths:
                self._db.insert("project_sources", "IGNORE", project=project, path=path)

    def groupings(self, project: str) -> dict[str, str]:
        """The files that the analyst has placed: each with the agreement it amends, or with itself to stand alone."""
        rows = self._db.rows("SELECT path, lead FROM groupings WHERE project = ?", project)
        return {row["path"]: row["lead"] for row in rows}

    def regroup(self, project: str, path: str, lead: str) -> None:
        with self._db.transaction():
            self.create(project)
            self._db.insert("groupings", "REPLACE", project=project, path=path, lead=lead)

    def delete(self, project: str) -> None:
        Removal(self._db, project).delete_project()
