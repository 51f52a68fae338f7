"""Deleting sources and projects for good."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from verify_tui.schema import InputError

from .database import Database
from .texts import Texts

# How a report, as JSON, names the ruling on another run. A rejection's reason may quote that run's source.
_RULED_RUN = "json_extract(precedent, '$.run_id')"  # the column also has the number of a ruled sentence
_CITED_RULING = re.compile(
    r'Run (?P<id>[0-9a-f]{12}) on (?:[^"\\]|\\.)*? was (?P<how>adopted|corrected|rejected)'
    r'(?:(?<=rejected): (?:[^"\\]|\\.)*)?'
)


@dataclass
class Content:
    """What files hold, under whatever name."""

    checksums: set[str] = field(default_factory=set)
    text_ids: set[str] = field(default_factory=set)


class Removed(NamedTuple):
    runs: int
    still_in: list[str]  # the other projects that read the same content, and so keep it


class _Reading(NamedTuple):
    run_id: str
    project: str
    path: str
    sha256: str
    text_id: str | None


class Removal:
    def __init__(self, database: Database, project: str) -> None:
        self._db = database
        self._project = project

    def delete_project(self) -> None:
        with self._for_good():
            if not self._db.change("DELETE FROM projects WHERE name = ?", self._project):
                raise InputError(f"There is no project {self._project!r}.")

    def has_imported_texts(self) -> bool:
        """An imported precedent brings its text, and nothing that ties the text to a file."""
        sql = (
            f"SELECT 1 FROM precedents WHERE project = ? AND text_id NOT NULL AND {_RULED_RUN} NOT IN (SELECT id "
            f"FROM runs)"
        )
        return bool(self._db.value(sql, self._project))

    def delete_source(self, place: Path, on_disk: Content) -> Removed:
        """Delete every run that read a file at or under `place`, or a copy of one, since its report quotes it."""
        with self._for_good():
            readings = list(self._readings())
            ours = [reading for reading in readings if reading.project == self._project]
            placed = _within(place, {reading.path for reading in ours})
            content = self._content(on_disk, [reading for reading in ours if reading.path in placed], readings)
            same = [r for r in readings if r.sha256 in content.checksums or r.text_id in content.text_ids]
            gone = [r for r in ours if r.path in placed] + [r for r in same if r.project == self._project]
            run_ids = {reading.run_id for reading in gone}
            taught = self._db.rows(f"SELECT {_RULED_RUN}, text_id FROM precedents WHERE project = ?", self._project)
            ruled = {run_id for run_id, text_id in taught if run_id in run_ids or text_id in content.text_ids}
            # A copy that is still there stays a source of the project. The old name of a renamed file does not.
            old_names = {reading.path for reading in gone if not os.path.lexists(reading.path)}
            if not (self._forget_paths(place, old_names) or run_ids or ruled):
                raise InputError(f"The project {self._project} has no source {place}.")
            self._delete("precedents", _RULED_RUN, ruled)
            self._delete("runs", "id", run_ids)
            self._db.rows("DELETE FROM word_models WHERE project = ?", self._project)
            self._forget_rulings(run_ids | ruled)
            imported = self._db.rows("SELECT DISTINCT project, text_id FROM precedents")
            others = {r.project for r in same} | {name for name, text_id in imported if text_id in content.text_ids}
        return Removed(len(run_ids), sorted(others - {self._project}))

    @contextmanager
    def _for_good(self) -> Iterator[None]:
        try:
            with self._db.transaction():
                yield
                Texts(self._db).drop_unused()
        except InputError:
            self._db.scrub()  # there is nothing to delete, but an earlier removal may have been cut short
            raise
        self._db.scrub()

    def _readings(self) -> Iterator[_Reading]:
        for run_id, project, question in self._db.rows(
            "SELECT id, project, question FROM runs JOIN reports ON id = run_id"
        ):
            for source in json.loads(question)["sources"]:
                yield _Reading(run_id, project, source["path"], source["sha256"], source.get("text_id"))

    def _content(self, on_disk: Content, placed: list[_Reading], readings: list[_Reading]) -> Content:
        """What is at the place now, what was there when a run read it, and each text that was extracted from those."""
        checksums = (on_disk.checksums | {reading.sha256 for reading in placed}) - {""}
        extracted = [*((r.sha256, r.text_id) for r in readings), *self._db.rows("SELECT sha256, text_id FROM files")]
        text_ids = on_disk.text_ids | {text_id for sha256, text_id in extracted if text_id and sha256 in checksums}
        stored = text_ids & {text_id for (text_id,) in self._db.rows("SELECT id FROM texts")}
        # Scans that could not be read all have the same blank text, and are not copies of each other.
        return Content(checksums, {one for one in stored if Texts(self._db).fields(one)["text"].strip()})

    def _forget_paths(self, place: Path, old_names: set[str]) -> int:
        forgotten = 0
        for table, column in (("project_sources", "path"), ("groupings", "path"), ("groupings", "lead")):
            paths = self._column(table, column)
            forgotten += self._delete(table, column, _within(place, paths) | (old_names & paths))
        payloads = self._column("alerts", "payload")
        inside = (payload for payload in payloads if payload.startswith((f"{place}{os.sep}", f"{place}:")))
        return forgotten + self._delete("alerts", "payload", inside)

    def _forget_rulings(self, run_ids: set[str]) -> None:
        """Runs on other sources stay, without the name of the deleted source or the reason for its ruling."""

        def unnamed(cited: re.Match[str]) -> str:
            return f"A run that has since been deleted was {cited['how']}" if cited["id"] in run_ids else cited[0]

        for table, column in (("reports", "original"), ("reports", "recomputed"), ("steps", "step")):
            for row, text in self._db.rows(
                f"SELECT rowid, {column} FROM {table} WHERE {column} GLOB '*Run ???????????? on *' "
                "AND run_id IN (SELECT id FROM runs WHERE project = ?)",
                self._project,
            ):
                if (changed := _CITED_RULING.sub(unnamed, text)) != text:
                    self._db.rows(f"UPDATE {table} SET {column} = ? WHERE rowid = ?", changed, row)

    def _column(self, table: str, column: str) -> set[str]:
        return {value for (value,) in self._db.rows(f"SELECT {column} FROM {table} WHERE project = ?", self._project)}

    def _delete(self, table: str, column: str, values: Iterable[str]) -> int:
        sql = f"DELETE FROM {table} WHERE project = ? AND {column} = ?"
        return sum(self._db.change(sql, self._project, value) for value in values)


def _within(place: Path, paths: set[str]) -> set[str]:
    """Those that lie at or under a place, as they are spelt or once links are followed."""
    real = os.path.realpath(place)
    files = (path for path in paths if Path(path).is_absolute())  # not standard input or supplied text
    return {p for p in files if Path(p).is_relative_to(place) or Path(os.path.realpath(p)).is_relative_to(real)}
