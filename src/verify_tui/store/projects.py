"""Projects: their sources, our names in them, and deleting either for good."""

import json
from collections.abc import Sequence

from verify_tui.schema import InputError

from .database import Database
from .texts import Texts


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
            "INSERT INTO projects VALUES (?1, ?2) ON CONFLICT DO UPDATE SET our_names = ?2", project, json.dumps(names)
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
        with self._db.transaction():
            if not self._db.rows("DELETE FROM projects WHERE name = ? RETURNING name", project):
                raise InputError(f"There is no project {project!r}.")
            Texts(self._db).drop_unused()
        self._db.scrub()

    def delete_source(self, project: str, path: str) -> int:
        """Delete a source with every run that read it, since their reports quote it. Returns how many runs went."""
        citing = "SELECT run_id FROM run_sources WHERE path = ?2"
        with self._db.transaction():
            self._db.rows(f"DELETE FROM precedents WHERE project = ?1 AND run_id IN ({citing})", project, path)
            runs = self._db.rows(
                f"DELETE FROM runs WHERE project = ?1 AND id IN ({citing}) RETURNING id", project, path
            )
            listed = self._db.rows(
                "DELETE FROM project_sources WHERE project = ? AND path = ? RETURNING path", project, path
            )
            if not runs and not listed:
                raise InputError(f"The project {project} has no source {path}.")
            self._db.rows("DELETE FROM groupings WHERE project = ?1 AND ?2 IN (path, lead)", project, path)
            self._db.rows("DELETE FROM word_models WHERE project = ?", project)
            Texts(self._db).drop_unused()
        self._db.scrub()
        return len(runs)
